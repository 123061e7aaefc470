import json
import shutil

import numpy as np
import pytest
import torch

from absa_corpora import Aspect
from absa_train import Predictor
from absa_train.evaluation.calibration import compute_calibration_error, compute_reliability
from absa_train.evaluation.scoring import TestSetScorer
from absa_train.modeling.calibration import fit_temperature


def test_the_error_is_the_weighted_gap_of_the_bins():
    bins = compute_reliability(np.array([0.92, 0.98, 1.0, 0.9, 0.5, np.nan]), np.array([1, 1, 1, 0, 0, 0], bool))
    assert [each["count"] for each in bins] == [1, 4]
    assert compute_calibration_error(bins) == pytest.approx((50 + 4 * (95 - 75)) / 5)


def test_per_class_scores():
    scorer = TestSetScorer([("a", Aspect("a", polarity=label)) for label in ["positive"] * 3 + ["negative"]])
    scores = scorer.compute_scores(np.array(["positive", "negative", "none", "negative"]))
    assert [scores[f"positive_{key}"] for key in ("precision", "recall", "f1")] == pytest.approx([100, 100 / 3, 50])
    assert scores["negative_precision"] == 50 and "neutral_recall" not in scores


def test_the_temperature_recovers_the_scale_of_the_logits_and_is_cautious_on_few_examples():
    generator = torch.Generator().manual_seed(0)
    logits = 2 * torch.randn(20_000, 3, generator=generator)
    labels = torch.multinomial(logits.softmax(1), 1, generator=generator)[:, 0]
    assert fit_temperature(3 * logits, labels) == pytest.approx(3, rel=0.03)
    confidence = (5 * torch.eye(3) / fit_temperature(5 * torch.eye(3), torch.arange(3))).softmax(1).max()
    assert 0.8 < confidence < 0.9


def test_prediction_applies_the_stored_temperature(tmp_path, run):
    metadata = json.loads((run / "run.json").read_text())
    assert 0.25 < metadata.pop("temperature") < 16
    for name, change in {"scaled": {"temperature": 2}, "raw": {}}.items():
        (shutil.copytree(run, tmp_path / name) / "run.json").write_text(json.dumps(metadata | change))
    scaled, raw = (Predictor(tmp_path / name, precision="fp32").predict("sample") for name in ("scaled", "raw"))
    log_odds = [np.log(frame.p_positive / frame.p_negative).to_numpy() for frame in (scaled, raw)]
    assert 2 * log_odds[0] == pytest.approx(log_odds[1])
