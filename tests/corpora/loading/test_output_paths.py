"""No command's output may be, contain or replace one of its inputs, or another kind of output."""

import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from absa_augment import mix, split
from absa_augment.cli import app as augment_app
from absa_corpora import InputError
from absa_corpora.loading.corpus_loader import resolve_corpora
from absa_corpora.loading.named_corpora import fetch_file
from absa_corpora.loading.output_paths import check_output_paths
from absa_train import compare, train
from absa_train.cli.evaluate import app as evaluate_app
from absa_train.cli.predict import app as predict_app
from absa_train.cli.train import app as train_app
from support.paths import FORMAT1

# Each command: its app, its arguments, its output options, and its inputs.
COMMANDS = {
    "check": (augment_app, "check parts --test a.jsonl", "-o", "parts a.jsonl"),
    "split": (augment_app, "split parts --overwrite", "-o", "parts"),
    "build-aspectset": (augment_app, "build-aspectset parts:train", "-o", "parts"),
    "mix": (
        augment_app,
        "mix parts --dev a.jsonl --exclude b.jsonl --aspectset set.parquet --overwrite",
        "-o",
        "parts a.jsonl b.jsonl set.parquet",
    ),
    "probe": (augment_app, "probe parts --aspectset set.parquet --overwrite", "-o", "parts set.parquet"),
    "report": (augment_app, "report shards", "-o", "shards"),
    "export": (augment_app, "export shards", "-o", "shards"),
    "train": (
        train_app,
        "shards --init run --model model --config a.toml --overwrite",
        "-o",
        "shards run model a.toml",
    ),
    "eval": (
        evaluate_app,
        "run --test parts --test shards --test a.jsonl",
        "--json --html --markdown --latex --plot",
        "run parts shards a.jsonl",
    ),
    "predict": (predict_app, "run parts --aspects a.txt --versus run2", "-o --html", "run run2 parts a.txt"),
}


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    directory = tmp_path / "inputs"
    split("sample", directory / "parts")
    monkeypatch.chdir(directory)
    for name, source in {"shards": "shards", "run": "run", "run2": "run", "model": "run"}.items():
        shutil.copytree(FORMAT1 / source, name)
    for name in ("_written.json", "run.json"):
        Path("model", name).unlink()
    shutil.copy(FORMAT1 / "aspectset.parquet", "set.parquet")
    for name in ("a.jsonl", "b.jsonl"):
        shutil.copy(fetch_file("sample/test.jsonl"), name)
    Path("a.txt").write_text("tea\n")
    Path("a.toml").write_text("epochs = 1\n")
    return directory


def read_tree(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def list_aliases(path, link_directory):
    """The path, its parent, each file in it, and links to them."""
    link_directory.mkdir(exist_ok=True)
    for index, target in enumerate([path, path.parent, *path.glob("*")]):
        link = link_directory / f"{path.name}-{index}-{target.name}"
        link.symlink_to(target)
        yield from (target, link)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_pair_of_input_and_output_is_refused(tmp_path, inputs, command):
    app, arguments, output_options, input_names = COMMANDS[command]
    before = read_tree(inputs)
    for output in (alias for name in input_names.split() for alias in list_aliases(inputs / name, tmp_path / "links")):
        for option in output_options.split():
            result = CliRunner().invoke(app, [*arguments.split(), option, str(output)])
            assert result.exit_code == 1 and "Write to another path" in result.stderr, (option, output)
    assert read_tree(inputs) == before


def test_an_input_that_is_a_link_protects_its_target(tmp_path, inputs):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/train.jsonl").symlink_to(inputs / "a.jsonl")
    (tmp_path / "hard.jsonl").hardlink_to(inputs / "a.jsonl")
    for source in (tmp_path / "corpus", tmp_path / "corpus/train.jsonl", tmp_path / "hard.jsonl"):
        with pytest.raises(InputError, match="is also an input"):
            check_output_paths(["a.jsonl"], [source])


@pytest.mark.parametrize(
    ("outputs", "sources", "message"),
    [
        (["parts/test.jsonl"], [], "belongs to the stored output"),
        (["parts/test-predictions.csv"], ["parts"], "would be read as part of it"),
        (["a.md", "./a.md"], [], "two outputs"),
        ([fetch_file("sample/test.jsonl")], ["sample"], "is also an input"),
    ],
)
def test_other_conflicts_are_refused(inputs, outputs, sources, message):
    with pytest.raises(InputError, match=message):
        check_output_paths(outputs, resolve_corpora(sources))


def test_reports_can_be_written_and_rewritten_beside_inputs(inputs):
    for output in ("run/scores.html", "parts/scores.html", "shards/_scores.html", "sample") * 2:
        compare("run", ["parts", "shards", "sample"], html=output)
        assert Path(output).read_text().startswith("<!")


def test_overwrite_replaces_only_the_same_kind_of_output(inputs, probe):
    shutil.copytree(probe, "probe")
    Path("unfinished/_partial").mkdir(parents=True)
    Path("unfinished/_partial/_plan.json").write_text('{"recipe": "robust"}')
    before = read_tree(inputs)
    writers = {
        "parts": lambda output: split("sample", output, overwrite=True),
        "shards": lambda output: mix("sample", output, ops="none", overwrite=True),
        "run": lambda output: train(FORMAT1 / "shards", output, overwrite=True),
    }
    for kind, write in writers.items():
        for output in {*writers, "probe", "run" if kind == "run" else "unfinished"} - {kind}:
            with pytest.raises(InputError, match="cannot be replaced by"):
                write(output)
    assert read_tree(inputs) == before
