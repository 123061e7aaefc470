import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from absa_augment import mix
from absa_augment.cli import app as augment_app
from absa_augment.operations.built_in import DEFAULT_OPERATIONS
from absa_augment.operations.phrase_pool import is_reserved
from absa_augment.pipeline import shard_writer
from absa_augment.pipeline.aspectset import AspectSet
from absa_corpora import InputError, read_corpus
from absa_corpora.utils.hashing import hash_sentence
from support.commands import invoke_app
from support.corpora import SAMPLE_ROWS, build_row, write_jsonl


def read_sorted_rows(directory):
    frame = pd.read_parquet(directory).drop(columns=["added", "edits"])
    return frame.sort_values(["example_id", "op", "variant"]).reset_index(drop=True)


def find_used_phrases(directory, phrases):
    frame = pd.read_parquet(directory)
    added = "\n".join(
        r.text[edit["start"] : edit["end"]] for r in frame.itertuples() if len(r.added) for edit in r.edits
    )
    return {phrase for phrase in phrases if len(phrase.phrase.split()) > 3 and phrase.phrase.lower() in added.lower()}


def test_pandas_opens_the_directory_and_the_manifest_counts_every_row(shards):
    frame, manifest = pd.read_parquet(shards), json.loads((shards / "_manifest.json").read_text())
    assert set(frame.op) == {"original", *DEFAULT_OPERATIONS}
    assert frame.op.value_counts().to_dict() == {op: n["written"] for op, n in manifest["operations"].items()}
    for op in DEFAULT_OPERATIONS:
        counts = manifest["operations"][op]
        assert counts["written"] + sum(counts["skipped"].values()) == 4 * manifest["splits"]["train"]
    assert (frame.op == "original").sum() == len(SAMPLE_ROWS)
    assert (frame.sentence_id != frame.sentence_id.shift()).sum() == frame.sentence_id.nunique()
    assert pq.read_metadata(shards / "part-00000.parquet").row_group(0).column(0).compression == "ZSTD"
    variants = frame[frame.op != "original"]
    parents = variants.merge(frame, left_on=["example_id", "parent_view_id"], right_on=["example_id", "view_id"])
    assert (
        len(parents) == len(variants)
        and (parents.op_y == parents.op_x.map(lambda op: op.rpartition("+")[0] or "original")).all()
    )


def test_dev_is_stratified_and_gives_training_nothing(shards, aspectset):
    frame = pd.read_parquet(shards)
    train, dev = (frame[frame.split == split] for split in ("train", "dev"))
    shares = [part[part.op == "original"].polarity.value_counts(normalize=True) for part in (train, dev)]
    assert (shares[0] - shares[1]).abs().max() < 0.08
    assert not set(map(hash_sentence, dev.source_text)) & set(map(hash_sentence, train.source_text))
    phrases = list(AspectSet(aspectset))
    used = find_used_phrases(shards, phrases)
    assert len(used) > 50 and any(phrase.source_text in set(dev.text) for phrase in phrases)
    assert {p.phrase.lower() for p in used} <= {p.phrase.lower() for p in phrases if p.source_text in set(train.text)}


def test_dev_and_exclude_match_sentences_loosely(tmp_path, aspectset):
    dev = write_jsonl(tmp_path / "dev.jsonl", [build_row("the RAMEN was rich, and deeply satisfying", "RAMEN")])
    excluded = write_jsonl(
        tmp_path / "x.jsonl", [build_row("Our waiter was rude from the moment we sat down !", "waiter")]
    )
    manifest = mix(
        "sample", tmp_path / "out", aspectset=aspectset, ops=["adddiff"], variants=8, dev=dev, exclude=[excluded]
    )
    train = pd.read_parquet(tmp_path / "out").query("split == 'train'")
    assert not train.text.str.contains("ramen was rich|waiter was rude").any()
    assert (manifest["left_out"]["excluded"], manifest["left_out"]["in the dev set"], manifest["splits"]["dev"]) == (
        1,
        1,
        1,
    )


def test_rows_depend_only_on_input_options_and_seed(tmp_path, shards, aspectset):
    reordered = write_jsonl(tmp_path / "a.jsonl", SAMPLE_ROWS[1::2][::-1] + SAMPLE_ROWS[::2])
    command = [Path(sys.executable).with_name("absa-augment"), "mix", reordered, "-o", tmp_path / "a", "--workers", "2"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    pd.testing.assert_frame_equal(read_sorted_rows(tmp_path / "a"), read_sorted_rows(shards))
    for seed in (0, 1):
        mix("sample", tmp_path / str(seed), ops=["swap"], seed=seed)
    assert set(read_sorted_rows(tmp_path / "0").text) < set(read_sorted_rows(shards).text)
    assert set(read_sorted_rows(tmp_path / "1").text) - set(read_sorted_rows(shards).text)


def test_an_interrupted_job_keeps_its_finished_shards(tmp_path, monkeypatch):
    monkeypatch.setattr(shard_writer, "SENTENCES_PER_SHARD", 100)
    mix("sample", tmp_path / "whole", ops=["swap"])
    write_shard, written = shard_writer.write_shard, []

    def fail_once(path, table):
        written.append(table[0][0].as_py())
        if len(written) == 2:
            raise OSError("No space left on device")
        write_shard(path, table)

    monkeypatch.setattr(shard_writer, "write_shard", fail_once)
    with pytest.raises(OSError, match="No space"):
        mix("sample", tmp_path / "out", ops=["swap"])
    assert all(file.name.startswith("_") for file in (tmp_path / "out").iterdir())
    mix("sample", tmp_path / "out", ops=["swap"])
    assert written.count(written[0]) == 1
    pd.testing.assert_frame_equal(read_sorted_rows(tmp_path / "out"), read_sorted_rows(tmp_path / "whole"))


@pytest.mark.parametrize("name", ["part-00000.parquet", "_manifest.json"])
def test_running_again_repairs_a_truncated_file(tmp_path, name):
    mix("sample", tmp_path, ops="swap")
    content = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(content[:-20])
    mix("sample", tmp_path, ops="swap")
    assert (tmp_path / name).read_bytes() == content


def test_repeated_and_spanless_rows_are_kept(tmp_path, aspectset):
    rows = [build_row("The tea was good.", "tea")] * 2 + [
        {"text": "We went home at last.", "aspect": "NULL", "polarity": "neutral"}
    ]
    mix(write_jsonl(tmp_path / "a.jsonl", rows), tmp_path / "out", aspectset=aspectset, dev_fraction=0)
    frame = pd.read_parquet(tmp_path / "out")
    assert frame[frame.op == "original"].example_id.nunique() == 3
    assert {"adddiffmix", "swap"} <= set(frame[frame.start.isna()].op)


def test_a_probe_is_grouped_and_uses_phrases_that_mix_never_does(probe, shards, aspectset):
    aspects = [aspect for _, aspect in read_corpus(probe).iter_instances()]
    assert {aspect.strategy for aspect in aspects} == {"original", "revtgt", "revnon", "adddiff", "addsame"}
    assert len({aspect.group for aspect in aspects}) == len(read_corpus("sample").list_labelled_instances())
    phrases = list(AspectSet(aspectset))
    phrases = [one for one in phrases if not any(one.phrase in other.phrase != one.phrase for other in phrases)]
    probed, trained = find_used_phrases(probe, phrases), find_used_phrases(shards, phrases)
    assert len(probed) > 10 and all(map(is_reserved, probed)) and not probed & trained


def test_an_aspectset_from_another_corpus_is_noticed(tmp_path, aspectset, caplog):
    mix("sample", tmp_path / "own", aspectset=aspectset, ops=["adddiff"])
    assert "another corpus" not in caplog.text
    mix("sample:test", tmp_path / "other", aspectset=aspectset, ops=["adddiff"])
    assert "come from another corpus (sample:train)" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["missing.xml"], "no such file"),
        (["sample", "--ops", "swop"], "'swop' is not known"),
        (["sample", "--ops", "swap+revtgt"], "must come first"),
        (["sample", "--variants", "0"], "Give 1 or more"),
        (["sample", "--aspectset", __file__], "not a valid Parquet file"),
        (["sample", "--dev", "sample:train"], "every sentence is in dev (--dev)"),
    ],
)
def test_invalid_input_gets_one_line_and_leaves_nothing(tmp_path, options, message):
    result = CliRunner().invoke(augment_app, ["mix", *options, "-o", str(tmp_path / "out")])
    assert result.exit_code == 1 and message in result.stderr and result.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_an_overlong_text_is_refused(tmp_path):
    with pytest.raises(InputError, match="the limit is 50,000"):
        mix(write_jsonl(tmp_path / "a.jsonl", [build_row("tea " * 13_000, "tea")]), tmp_path / "out")


def test_reading_options_reach_the_command_and_other_labels_are_other_work(tmp_path):
    (tmp_path / "a.csv").write_text("Words;Thing;label\nGood tea;tea;1\nBad soup;soup;0\n;tea;1\n")
    command = [
        "mix",
        tmp_path / "a.csv",
        "-o",
        tmp_path / "out",
        "--ops",
        "none",
        "--columns",
        "text=Words,aspect=Thing",
    ]
    assert (
        "line 4: the text is" in invoke_app(augment_app, *command, "--labels", "neg,pos").stderr
        and not (tmp_path / "out").exists()
    )
    assert invoke_app(augment_app, *command, "--labels", "neg,pos", "--skip-invalid").exit_code == 0
    assert list(pd.read_csv(tmp_path / "out.rejects.csv").place) == ["line 4"]
    assert (
        "was written with inputs=" in invoke_app(augment_app, *command, "--labels", "pos,neg", "--skip-invalid").stderr
    )


def test_too_many_aspects_are_refused_before_any_parsing(tmp_path):
    terms = [f"tea {number:03}" for number in range(101)]
    text = " and the ".join(terms)
    with pytest.raises(InputError, match="101 aspects, and the limit is 100"):
        mix(pd.DataFrame([build_row(text, term) for term in terms]), tmp_path / "out", ops="swap")
