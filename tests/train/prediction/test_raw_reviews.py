"""Reviews with no aspects, in every form, in memory and streamed to a file."""

import json

import pandas as pd
import pytest

from absa_corpora import Input, InputError, read
from absa_train import Predictor, predict
from absa_train.cli.predict import app
from absa_train.prediction import inputs
from support.commands import invoke_app
from support.corpora import write_jsonl

REVIEWS = ["The soup was lovely, but the service was terrible.", "We left.", "", "Awful battery life. Great screen!"]
EXPECTED = [("soup", "positive"), ("service", "negative"), ("battery life", "negative"), ("screen", "positive")]
FRAME = pd.DataFrame({"review_id": range(4), "Review Text": REVIEWS, "category": "Shops", "label": 5})
FILES = {
    "a.csv": FRAME.to_csv(index=False),
    "a.jsonl": FRAME.to_json(orient="records", lines=True),
    "a.txt": "\r\n".join(REVIEWS),
    "a.xml": "<s>" + "".join(f"<sentence><text>{text}</text></sentence>" for text in REVIEWS) + "</s>",
}


@pytest.fixture(scope="module")
def predictor(run):
    return Predictor(run)


def list_pairs(frame):
    assert all(row.text[row.start : row.end] == row.aspect for row in frame.itertuples())
    return list(zip(frame.aspect, frame.prediction, strict=True))


def test_texts_in_memory_give_mentions_with_their_index_and_a_count_of_the_others(predictor, caplog):
    frame = predictor.predict(REVIEWS)
    assert list_pairs(frame) == EXPECTED and list(frame.index) == [0, 0, 3, 3]
    assert "1 of 3 reviews mention no aspect" in caplog.text and "the text is blank: row 2" in caplog.text
    assert list(predictor.predict(pd.Series(REVIEWS, list("abcd"))).index) == list("aadd")
    assert list(predictor.predict(FRAME).review_id) == [0, 0, 3, 3]
    assert list(predictor.predict(["We left."])) == list(frame)


@pytest.mark.parametrize("name", FILES)
def test_a_file_needs_no_option(tmp_path, run, name):
    (tmp_path / name).write_text(FILES[name], newline="")
    assert invoke_app(app, run, tmp_path / name, "-o", tmp_path / "out.parquet").exit_code == 0
    assert list_pairs(pd.read_parquet(tmp_path / "out.parquet")) == EXPECTED
    assert {path.name for path in tmp_path.iterdir()} == {name, "out.parquet"}


def test_an_empty_aspect_column_name_predicts_whole_texts(predictor, run):
    assert list(predictor.predict(Input(REVIEWS[:2], columns="aspect=")).aspect) == ["", ""]
    assert "service" in invoke_app(app, run, "--text", REVIEWS[0]).stdout
    assert "service" not in invoke_app(app, run, "--text", REVIEWS[0], "--columns", "aspect=").stdout


def test_a_review_of_many_sentences_gives_the_aspects_of_its_sentences(predictor):
    texts = list(read("sample", "test").text.unique())
    assert list(predictor.predict([" ".join(texts)]).aspect) == list(predictor.predict(texts).aspect)
    assert list(predictor.predict("sample", extract=True).aspect) == list(predictor.predict(texts).aspect)


@pytest.mark.parametrize("suffix", [".parquet", ".csv", ".jsonl"])
def test_batches_with_different_columns_and_types_give_one_table(tmp_path, predictor, run, monkeypatch, suffix):
    extras = [{"n": None, "mixed": 1}, {"n": 2**60 + 1, "mixed": "a"}, {"n": 3, "late": True}]
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": REVIEWS[0]} | extra for extra in extras])
    predict(run, path, tmp_path / f"one{suffix}")
    monkeypatch.setattr(inputs, "_CHARACTERS_PER_BATCH", 1)
    assert predict(run, path, tmp_path / f"many{suffix}").row_count == 6
    read_table = {".parquet": pd.read_parquet, ".csv": pd.read_csv}.get(suffix, lambda p: pd.read_json(p, lines=True))
    frames = [read_table(tmp_path / f"{name}{suffix}") for name in ("one", "many")]
    pd.testing.assert_frame_equal(*frames, atol=0.02)
    assert list(frames[1].example_id) == list(predictor.predict(path).example_id) and frames[1].example_id.is_unique


def test_an_interrupted_job_keeps_its_batches_unless_the_input_changed(tmp_path, run, monkeypatch):
    monkeypatch.setattr(inputs, "_CHARACTERS_PER_BATCH", 1)
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": REVIEWS[0], "shop": 1}] * 4)
    predict(run, path, tmp_path / "expected.csv")
    predict_entries, call_counts = Predictor.predict_entries, []

    def fail_on_third_batch(*arguments):
        call_counts[-1] += 1
        if len(call_counts) % 2 and call_counts[-1] == 3:
            raise MemoryError
        return predict_entries(*arguments)

    monkeypatch.setattr(Predictor, "predict_entries", fail_on_third_batch)
    for shop in (1, 2):
        call_counts.append(0)
        with pytest.raises(MemoryError):
            predict(run, path, tmp_path / f"{shop}.csv")
        assert not (tmp_path / f"{shop}.csv").exists()
        call_counts.append(0)
        predict(run, write_jsonl(path, [{"text": REVIEWS[0], "shop": shop}] * 4), tmp_path / f"{shop}.csv")
    assert call_counts == [3, 2, 3, 4] and (tmp_path / "1.csv").read_bytes() == (tmp_path / "expected.csv").read_bytes()
    assert set(pd.read_csv(tmp_path / "2.csv").shop) == {2}


def test_an_invalid_last_row_is_refused_before_any_prediction(tmp_path, run, monkeypatch):
    monkeypatch.setattr(Predictor, "find_aspects", None)
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": REVIEWS[0]}) + "\n{")
    with pytest.raises(InputError, match="line 2"):
        predict(run, tmp_path / "a.jsonl", tmp_path / "out.csv")
