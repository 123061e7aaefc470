import pandas as pd
import pytest

from absa_corpora import read_corpus
from absa_train import Predictor, evaluate
from absa_train.evaluation.extraction_scoring import score_extraction
from support.corpora import build_row

TEXT = "The soup was lovely, but the service was terrible."  # the run extracts soup and service, with these polarities


def test_a_conflict_counts_for_terms_only_and_a_text_with_no_aspect_for_precision(run):
    rows = [build_row(TEXT, "soup", "conflict"), build_row(TEXT, "service", "negative"), build_row(TEXT, "lovely")]
    scores = score_extraction(Predictor(run), read_corpus([*rows, {"text": "The screen is great."}]))
    assert scores == pytest.approx({"term_f1": 100 * 2 * 2 / (3 + 3), "end_to_end_f1": 100 * 2 * 1 / (2 + 2)})


def test_survival_counts_the_variants_of_the_pairs_that_the_original_gives(run):
    rows = [
        ("a", "original", TEXT, "soup", "positive"),
        ("a", "revtgt", TEXT + " Yes.", "soup", "negative"),
        ("a", "adddiff", TEXT + " No.", "soup", "positive"),
        ("b", "original", TEXT, "service", "positive"),
        ("b", "adddiff", TEXT + " No.", "terrible", "positive"),
    ]
    frame = pd.DataFrame(rows, columns=["test_group", "test_strategy", "text", "aspect", "polarity"])
    scores = score_extraction(Predictor(run), read_corpus(frame))
    assert [scores[f"{name}_{key}_survival"] for name in ("revtgt", "adddiff") for key in ("term", "pair")] == [
        100,
        0,
        100,
        100,
    ]
    assert (scores["term_f1"], scores["end_to_end_f1"]) == (100, 50)


def test_only_a_run_with_a_tagger_has_extraction_scores(tmp_path, baseline, run, probe):
    scores = evaluate([baseline, run], ["sample", probe], reliability=tmp_path / "a.svg", markdown=tmp_path / "a.md")
    assert scores.term_f1.notna().tolist() == [False, True, False, True] and scores.term_f1[1] > 70
    assert scores.adddiff_term_survival[3] > 70 and "<svg" in (tmp_path / "a.svg").read_text()
    assert all(
        title in (tmp_path / "a.md").read_text() for title in ("end-to-end F1", "that survive", "by class", "ECE")
    )
