import json
import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
import torch
from safetensors.torch import load_file

from absa_train import Predictor, mentions
from absa_train.cli.predict import app as predict_app
from support.commands import invoke_app
from support.corpora import read_jsonl, write_jsonl
from support.paths import CASES, FORMAT1, HARD_SPANS
from support.runs import remove_checksums

PROBABILITIES = ["p_negative", "p_neutral", "p_positive"]


def test_each_row_comes_back_once_in_order_predicted_from_its_own_span(tmp_path, run):
    rows = [{key: row[key] for key in ("text", "aspect", "start", "end")} for row in read_jsonl(HARD_SPANS)]
    rows += rows[:1]
    assert (
        invoke_app(predict_app, run, write_jsonl(tmp_path / "a.jsonl", rows), "-o", tmp_path / "p.parquet").exit_code
        == 0
    )
    frame = pd.read_parquet(tmp_path / "p.parquet")
    assert list(frame) == ["example_id", "text", "aspect", "start", "end", "prediction", *PROBABILITIES]
    assert frame[["text", "aspect", "start", "end"]].to_dict("records") == rows and frame.example_id.is_unique
    assert frame[PROBABILITIES].sum(axis=1).to_numpy() == pytest.approx(1)
    assert frame.p_positive[0] > frame.p_positive[1] and frame.p_positive[0] == frame.p_positive.iloc[-1]
    assert frame.prediction[frame.aspect == "espresso"].item() == "positive"


def test_a_csv_of_predictions_predicts_the_same_rows(tmp_path, run):
    for source, output in ((CASES / "formula.csv", "first.csv"), (tmp_path / "first.csv", "second.parquet")):
        assert invoke_app(predict_app, run, source, "-o", tmp_path / output).exit_code == 0
    expected = Predictor(run).predict(CASES / "formula.csv").iloc[:, :9]
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "second.parquet").iloc[:, :9], expected)


def test_text_with_every_occurrence_of_each_aspect(run):
    frame = Predictor(run).predict(mentions("Foodies love Food, and food.", ["FOOD"]))
    assert list(zip(frame.aspect, frame.start, strict=True)) == [("Food", 13), ("food", 23)]
    lines = invoke_app(predict_app, run, "--text", "The soup was lovely.", "--aspect", "soup").stdout.splitlines()
    assert any(line.split()[:3] == ["soup", "4", "positive"] for line in lines)


def test_a_copied_run_predicts_offline_without_the_language_tools(tmp_path, run):
    shutil.copytree(run, tmp_path / "run")
    absent = ["spacy", "nltk", "benepar", "nlpaug", "lemminflect", "pooch", "platformdirs", "absa_augment"]
    code = f"import sys; sys.modules.update(dict.fromkeys({absent})); from absa_train.cli.predict import app; app()"
    command = [sys.executable, "-c", code, "run", "sample", "-o", "é.jsonl"]
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": "empty", "PYTHONIOENCODING": "ascii"}
    subprocess.run(command, check=True, cwd=tmp_path, env=os.environ | offline)
    assert len(read_jsonl(tmp_path / "é.jsonl")) == 122


def test_invalid_requests(tmp_path, run):
    corpus = shutil.copy(HARD_SPANS, tmp_path / "a.jsonl")
    for arguments, message in [
        ([run], "Give either a corpus"),
        ([tmp_path, "sample"], "it has no run.json"),
        ([run, corpus, "-o", corpus], "is also an input"),
        ([run, corpus, "-o", tmp_path / "p.doc"], "Use one of: .parquet"),
    ]:
        result = invoke_app(predict_app, *arguments)
        assert result.exit_code == 1 and message in result.stderr
    assert corpus.read_bytes() == HARD_SPANS.read_bytes()


def test_other_columns_their_order_and_duplicates_are_kept(tmp_path, run):
    rows = "Zip;Review;Aspect;label;prediction\n007;Good tea.;tea;4;a\n=1;Bad soup.;soup;5;b\n007;Good tea.;tea;4;c\n"
    (tmp_path / "a.csv").write_text(rows)
    assert invoke_app(predict_app, run, tmp_path / "a.csv", "-o", tmp_path / "p.csv").exit_code == 0
    frame = pd.read_csv(tmp_path / "p.csv", dtype=str)
    assert frame[["Zip", "label", "input_prediction"]].to_numpy().tolist() == [
        ["007", "4", "a"],
        ["'=1", "5", "b"],
        ["007", "4", "c"],
    ]
    inputs = pd.DataFrame({"text": "Good tea.", "aspect": "tea", "n": pd.array([2**60 + 1, None])}, index=["x", "y"])
    pd.testing.assert_series_equal(Predictor(run).predict(inputs).n, inputs.n)


def test_raw_reviews_are_scored_at_every_mention_of_the_terms(tmp_path, run):
    (tmp_path / "terms.txt").write_bytes("tea\r\n\r\nGreen  Tea\r\ncafé\r\n".encode("utf-8-sig"))
    texts = ["Green tea, then TEA.", "Steak only, sadly.", "A café."]
    pd.DataFrame({"stars": [5, 1, 3], "review": texts}).to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "a.txt").write_text("\n".join(texts))
    assert "--aspects" in invoke_app(predict_app, FORMAT1 / "run", tmp_path / "a.csv").stderr
    for name in ("a.txt", "a.csv"):
        result = invoke_app(
            predict_app, run, tmp_path / name, "--aspects", tmp_path / "terms.txt", "-o", tmp_path / "p.parquet"
        )
        frame = pd.read_parquet(tmp_path / "p.parquet")
        assert (
            list(frame.aspect) == ["Green tea", "TEA", "café"] and "in 1 row, the text mentions none" in result.stderr
        )
    assert list(frame.stars) == ["5", "5", "3"]


def test_nothing_in_a_run_directory_is_executed(tmp_path, run):
    copy = remove_checksums(shutil.copytree(run, tmp_path / "run"))
    (copy / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for name, entry in [("config.json", "AutoModel"), ("tokenizer_config.json", "AutoTokenizer")]:
        named = {"auto_map": {entry: "own.Own" if entry == "AutoModel" else ["own.Own"] * 2, "AutoConfig": "own.Own"}}
        (copy / name).write_text(json.dumps(json.loads((copy / name).read_text()) | named))
    assert len(Predictor(copy).predict("sample")) == 122 and not (tmp_path / "ran").exists()
    torch.save(load_file(copy / "model.safetensors"), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    assert "did not load" in invoke_app(predict_app, copy, "sample").stderr
