import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from absa_augment import mix
from absa_corpora import InputError
from absa_train import Predictor, compare, mentions, train
from absa_train.cli.train import app as train_app
from absa_train.modeling.run import Run
from support.corpora import SAMPLE_ROWS, write_jsonl
from support.runs import assert_same_weights


@pytest.mark.parametrize("head", ["span", "pair"])
@pytest.mark.parametrize(
    ("recipe", "terms"),
    [
        ("baseline", ["ce"]),
        ("adv", ["ce"]),
        ("cad", ["ce"]),
        ("crr", ["ce", "ce_variant", "kl"]),
        ("clean", ["ce", "iv"]),
        ("robust", ["ce", "ce_reversed", "ce_mixed", "kl"]),
    ],
)
def test_every_recipe_learns_with_either_head(tmp_path, shards, encoder, recipe, terms, head):
    (run,) = train(
        shards, tmp_path, model=encoder, recipe=recipe, head=head, epochs=3, fraction=0.5, batch_size=16, lr=3e-4
    )
    first, _, last = run.read_metrics()
    assert list(last["loss"]) == terms and all(value > 0 for value in last["loss"].values())
    assert last["loss"]["ce"] < first["loss"]["ce"]
    accuracies = [record["dev_accuracy"] for record in run.read_metrics()]
    assert run.metadata["dev_accuracy"] == (accuracies[-1] if recipe == "robust" else max(accuracies))
    scores = compare(tmp_path, shards)["tests"][f"{shards}:dev"]["scores"][str(tmp_path)]
    assert scores["accuracy"]["mean"] == pytest.approx(run.metadata["dev_accuracy"])
    assert len(run.metadata["alphas"]) == (4 if recipe == "clean" else 0)
    assert all(0.7 < alpha < 1.1 and alpha != 1 for alpha in run.metadata["alphas"])
    assert (tmp_path / "losses.svg").stat().st_size > 1000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--recipe", "crr"], "has no adddiffmix rows, which the recipe crr needs"),
        (["--recipe", "clean"], "has no delete,insert,synonym rows"),
        (["--recipe", "crr", "--ops", "revtgt"], "changes labels"),
        (["--recipe", "best"], "recipe (--recipe): 'best' is not known"),
        (["--lr", "fast"], "--lr is 'fast'"),
        (["--epochs", "0"], "epochs (--epochs) is 0"),
        (["--config", "nothing"], "The presets are: clean-clipeval"),
        (["--recipe", "baseline", "--model", "./no/such/directory"], "did not load"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_nothing(tmp_path, options, message):
    mix("sample", tmp_path / "shards", ops=["swap", "revtgt"], variants=1)
    result = CliRunner().invoke(train_app, [str(tmp_path / "shards"), "-o", str(tmp_path / "run"), *options])
    assert result.exit_code == 1 and message in result.stderr.splitlines()[-1]
    assert not (tmp_path / "run").exists()


def test_robust_trains_on_what_there_is_and_says_so(tmp_path, encoder, caplog):
    mix("sample", tmp_path / "shards", ops=[])
    (run,) = train(tmp_path / "shards", tmp_path / "run", model=encoder, recipe="robust", epochs=1, fraction=0.2)
    assert "trains only on: original" in caplog.text
    assert [name for name, value in run.read_metrics()[0]["loss"].items() if value] == ["ce"]


def test_corrupt_or_newer_shards_are_refused(tmp_path, shards):
    copy = Path(shutil.copytree(shards, tmp_path / "shards"))
    (copy / "part-00000.parquet").write_bytes((shards / "part-00000.parquet").read_bytes()[:-9])
    with pytest.raises(InputError, match=r"part-00000\.parquet: the shard is missing or has changed"):
        train(copy, tmp_path / "run")
    (copy / "_manifest.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="format 2 is newer"):
        train(copy, tmp_path / "run")


def test_transfer_starts_from_the_run_and_keeps_its_training_keys(tmp_path, run):
    mix("sample:test", tmp_path / "shards", ops=[])
    (moved,) = train(
        tmp_path / "shards", tmp_path / "run", init=run, recipe="baseline", fraction=0.1, epochs=1, lr=1e-9
    )
    assert_same_weights(run, moved.path, 1e-6)
    assert (
        len(moved.read_training_keys() - Run.open(run).read_training_keys()) == 7
        and moved.read_training_keys() > Run.open(run).read_training_keys()
    )


@pytest.mark.parametrize(("aspect", "head"), [(None, "span"), ("overall#quality", "pair")])
def test_two_class_data_with_no_spans(tmp_path, encoder, aspect, head):
    rows = [
        {"text": r["text"], "aspect": aspect, "polarity": r["polarity"]}
        for r in SAMPLE_ROWS[:80]
        if r["polarity"] != "neutral"
    ]
    mix(write_jsonl(tmp_path / "a.jsonl", rows), tmp_path / "shards")
    (run,) = train(tmp_path / "shards", tmp_path / "run", model=encoder, recipe="clean", epochs=1)
    assert (run.settings["head"], run.metadata["labels"]) == (head, ["negative", "positive"])
    (actual,) = Predictor(run).predict(mentions("We had a lovely time.", [aspect] if aspect else [])).itertuples()
    assert actual.p_neutral == 0 and actual.p_negative + actual.p_positive == pytest.approx(1)
