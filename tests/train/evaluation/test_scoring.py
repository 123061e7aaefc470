import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from absa_corpora import Aspect, Input
from absa_corpora.readers import arts
from absa_corpora.validation.corpus_stream import CorpusStream
from absa_train.evaluation.scoring import TestSetScorer
from support.markers import needs_data


def build_scorer(*rows):
    return TestSetScorer(
        [("text", Aspect("a", polarity=label, group=group, strategy=strategy)) for group, strategy, label in rows]
    )


@needs_data
@pytest.mark.parametrize(
    ("domain", "ars", "accuracy"), [("laptop", 53.29, 78.53), ("rest", 59.29, 86.70), ("mams", 64.37, 85.10)]
)
def test_the_published_bert_pt_scores(domain, ars, accuracy):
    path = Path(os.environ["ABSA_DATA"], f"arts/output/{domain}_results.csv")
    corpus = CorpusStream(domain, [(domain, arts.read_results(path, None))], "", Input(path)).collect()
    scores = TestSetScorer(corpus.list_labelled_instances()).compute_scores(pd.read_csv(path).bert_pt.to_numpy())
    assert (scores["ars"], scores["adddiff_original"]) == approx((ars, accuracy), abs=0.005)


def test_a_group_is_right_only_if_every_member_is():
    test = build_scorer(
        *[("1", "original", "positive"), ("1", "revtgt", "negative"), ("1", "adddiff", "positive")],
        *[("2", "original", "negative"), ("2", "adddiff", "negative"), ("2", "addsame", "negative")],
    )
    scores = test.compute_scores(np.array(["positive", "positive", "positive", "negative", "negative", "positive"]))
    assert (scores["ars"], scores["accuracy"], scores["macro_f1"]) == approx((50, 80, 80))
    assert (scores["revtgt_original"], scores["revtgt_accuracy"], scores["revtgt_difference"]) == (100, 0, -100)
    assert scores["addsame_accuracy"] == 0
    assert test.compute_coverage() == {"revtgt": 50, "revnon": 0, "adddiff": 100, "addsame": 50}


def test_explicit_and_implicit_slices():
    marks = [True, True, False, False, False]
    test = TestSetScorer([(str(n), Aspect("a", polarity="positive", implicit=mark)) for n, mark in enumerate(marks)])
    scores = test.compute_scores(np.array(["positive", "neutral", "positive", "positive", "positive"]))
    assert (scores["ise_accuracy"], scores["ese_accuracy"]) == (50, 100) and "ars" not in scores


def test_the_bootstrap_is_paired_and_as_wide_as_theory_says():
    test = build_scorer(*((str(number), "original", "positive") for number in range(400)))
    first, second = (np.where(np.arange(400) < count, "positive", "negative") for count in (200, 240))
    gain = test.compute_differences([first], [second, second])["ars"]
    assert (gain["mean"], gain["low"], gain["high"]) == approx((10, 7.06, 12.94), abs=0.3)  # 1.96 √(.1 × .9 / 400)
    assert test.compute_differences([first], [first])["accuracy"] == {"mean": 0, "low": 0, "high": 0}
