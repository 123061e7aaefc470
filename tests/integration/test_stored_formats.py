"""What users have stored must open in every later version. `format1` was made from `sample`, and is never rewritten."""

import pandas as pd
import pytest

from absa_augment import export, mix, report
from absa_corpora import read
from absa_train import Predictor, evaluate, train
from support.paths import FORMAT1


def test_an_aspectset_still_gives_its_phrases(tmp_path):
    mix("sample", tmp_path, aspectset=FORMAT1 / "aspectset.parquet", ops="adddiff", variants=1)
    added = {each["aspect"].lower() for row in pd.read_parquet(tmp_path).added for each in row}
    assert len(added) > 50 and added <= set(pd.read_parquet(FORMAT1 / "aspectset.parquet").aspect.str.lower())


def test_shards_still_open_with_every_row(tmp_path):
    rows = pd.read_parquet(FORMAT1 / "shards")
    assert [len(read(FORMAT1 / "shards", part)) for part in ("train", "dev")] == [338, 37]
    assert set(rows.example_id) == set(read("sample").example_id)
    assert export(FORMAT1 / "shards", tmp_path / "a.csv") == (rows.split == "train").sum()
    report(FORMAT1 / "shards", tmp_path / "a.html")
    assert "reverse+distract" in (tmp_path / "a.html").read_text("utf-8")


def test_a_run_still_predicts_scores_and_initializes_training(tmp_path):
    stored = pd.read_csv(FORMAT1 / "predictions.csv")
    actual = Predictor(FORMAT1 / "run", precision="fp32").predict(stored[["text", "aspect", "start", "end"]])
    pd.testing.assert_frame_equal(actual, stored, check_dtype=False, atol=1e-4)
    assert evaluate(FORMAT1 / "run", FORMAT1 / "shards", precision="fp32").accuracy[0] == pytest.approx(100 * 14 / 37)
    (run,) = train(FORMAT1 / "shards", tmp_path, init=FORMAT1 / "run", recipe="crr", epochs=1)
    assert (run.metadata["examples"], run.metadata["coverage"]) == (338, {"adddiffmix": 1})
