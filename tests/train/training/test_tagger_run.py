import pytest

from absa_augment import mix
from absa_corpora import InputError, read
from absa_train import Predictor, train
from absa_train.training import single_run
from support.paths import FORMAT1
from support.runs import DETERMINISTIC_OPTIONS, assert_same_weights


def test_the_tagger_changes_no_polarity_weight_and_can_be_added_later(tmp_path, shards, tiny_encoder, monkeypatch):
    options = DETERMINISTIC_OPTIONS | {"model": tiny_encoder, "dropout": 0.1}
    (default,) = train(shards, tmp_path / "default", **options)
    (later,) = train(shards, tmp_path / "later", extract=False, **options)
    assert_same_weights(default.path, later.path)
    with pytest.raises(InputError, match=r"trained without one.*--extract"):
        Predictor(later).predict(["Good tea."])
    monkeypatch.setattr(single_run, "_train_classifier", None)
    assert_same_weights(train(shards, tmp_path / "later", **options)[0].tagger.path, default.tagger.path)
    with pytest.raises(InputError, match="has a tagger of"):
        train(shards, tmp_path / "later", extract_model=FORMAT1 / "run", **options)
    monkeypatch.undo()
    assert not train(shards, tmp_path / "later", extract=False, overwrite=True, **options)[0].tagger


def test_a_failure_in_the_tagger_keeps_the_classifier_and_publishes_nothing(
    tmp_path, shards, tiny_encoder, monkeypatch
):
    options = DETERMINISTIC_OPTIONS | {"model": tiny_encoder, "recipe": "baseline", "extract_model": FORMAT1 / "run"}
    with monkeypatch.context() as patches, pytest.raises(TypeError):
        patches.setattr(single_run, "train_tagger", None)
        train(shards, tmp_path, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["_partial"]
    monkeypatch.setattr(single_run, "_train_classifier", None)
    assert train(shards, tmp_path, **options)[0].tagger.settings["model"] == str(FORMAT1 / "run")


def test_a_grid_trains_taggers_for_its_winners_and_other_recipes_on_request(tmp_path, shards, tiny_encoder):
    options = DETERMINISTIC_OPTIONS | {"model": tiny_encoder}
    (winner,) = train(shards, tmp_path / "grid", lr=[1e-9, 1e-3], **options)
    assert list(tmp_path.glob("grid/*/tagger")) == [winner.tagger.path]
    assert not train(shards, tmp_path / "crr", recipe="crr", **options)[0].tagger
    assert train(shards, tmp_path / "crr", recipe="crr", extract=True, **options)[0].tagger


def test_a_corpus_with_no_spans_trains_no_tagger_and_predicts_whole_texts(tmp_path, tiny_encoder):
    mix(read("sample")[["text", "polarity"]].drop_duplicates("text"), tmp_path / "shards", ops="none")
    options = DETERMINISTIC_OPTIONS | {"model": tiny_encoder}
    with pytest.raises(InputError, match="no training aspect with a span"):
        train(tmp_path / "shards", tmp_path / "run", extract=True, **options)
    predictions = Predictor(train(tmp_path / "shards", tmp_path / "run", **options)).predict(["Good tea."])
    assert list(predictions.aspect) == [""] and predictions.prediction.notna().all()


def test_a_format_1_run_says_why_it_cannot_extract():
    with pytest.raises(InputError, match="trained before runs had one"):
        Predictor(FORMAT1 / "run").predict(["Good tea."])
