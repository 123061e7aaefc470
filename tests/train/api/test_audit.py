import pandas as pd
import pytest

from absa_corpora import InputError, read
from absa_train import audit
from absa_train.cli.audit import app
from absa_train.training import cross_validation
from support.commands import invoke_app


def test_flipped_labels_come_first_with_their_location_and_columns(tmp_path, encoder):
    frame = read("sample").assign(is_flipped=lambda rows: (rows.index % 20 == 0) & (rows.polarity != "neutral"))
    opposite = frame.polarity.map({"positive": "negative", "negative": "positive"})
    frame.assign(polarity=frame.polarity.mask(frame.is_flipped, opposite)).to_parquet(tmp_path / "a.parquet")
    suspects = audit(tmp_path / "a.parquet", folds=3, model=encoder, epochs=6, lr=3e-4)
    assert len(suspects) == len(frame) and suspects.p_label.is_monotonic_increasing
    assert suspects.is_flipped[: len(frame) // 4].sum() > 0.6 * frame.is_flipped.sum()
    assert list(suspects.location) == [
        f"row {index}" for index in frame.index[pd.Index(frame.example_id).get_indexer(suspects.example_id)]
    ]


def test_no_sentence_is_in_its_own_training_data_and_finished_folds_are_kept(tmp_path, tiny_encoder, monkeypatch):
    train_run, dev_texts = cross_validation.train_run, []

    def fail_once(shards, *arguments):
        rows = pd.read_parquet(shards)
        assert rows.groupby("text").split.nunique().max() == 1
        dev_texts.append(set(rows.text[rows.split == "dev"]))
        if len(dev_texts) == 2:
            raise MemoryError
        return train_run(shards, *arguments)

    monkeypatch.setattr(cross_validation, "train_run", fail_once)
    arguments = ["sample", "-o", tmp_path / "a.csv", "--folds", 2, "--model", tiny_encoder, "--epochs", 1]
    assert invoke_app(app, *arguments).exit_code == 1 and "most suspect of 375" in invoke_app(app, *arguments).stdout
    assert len(dev_texts) == 3 and dev_texts[0] ^ dev_texts[2] == set(read("sample").text)
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
    with pytest.raises(InputError, match="more than the number of sentences"):
        audit(read("sample").head(3), folds=4)
