"""Shard rows that were filtered in pandas, written back as shards."""

import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from absa_augment import export, report
from absa_corpora import InputError, write_shards
from absa_corpora.storage import shard_tables
from absa_corpora.storage.manifest import read_manifest
from absa_train import evaluate, train
from support.paths import FORMAT1

ROWS = pd.read_parquet(FORMAT1 / "shards")
KEY = ["example_id", "view_id"]


@settings(max_examples=10)
@given(st.integers(0, 2**16), st.floats(0.2, 1))
def test_any_subset_in_any_order_reads_back_with_each_sentence_in_one_shard(tmp_path, monkeypatch, seed, fraction):
    monkeypatch.setattr(shard_tables, "SENTENCES_PER_SHARD", 100)
    rows = ROWS.sample(frac=fraction, random_state=seed)
    manifest = write_shards(rows.assign(score=1), tmp_path, overwrite=True)
    actual = pd.read_parquet(tmp_path)
    pd.testing.assert_frame_equal(*(frame.sort_values(KEY, ignore_index=True) for frame in (actual, rows)))
    assert (actual.sentence_id != actual.sentence_id.shift()).sum() == actual.sentence_id.nunique()
    sentence_counts = [pd.read_parquet(tmp_path / shard["file"]).sentence_id.nunique() for shard in manifest["shards"]]
    assert len(sentence_counts) == 3 and sum(sentence_counts) == actual.sentence_id.nunique()
    assert {op: counts["written"] for op, counts in manifest["operations"].items()} == rows.op.value_counts().to_dict()


def test_train_names_the_function_and_every_command_takes_its_output(tmp_path, tiny_encoder, caplog):
    rows = ROWS[(ROWS.op != "distract") & (ROWS.op != "reverse") & (ROWS.text.str.len() % 5 > 0)]
    with pytest.raises(InputError, match=r"absa_corpora\.write_shards\(frame, directory\)"):
        train(rows, tmp_path / "run")
    write_shards(rows, shards := tmp_path / "shards")
    assert "with no original row" in caplog.text
    (run,) = train(shards, tmp_path / "run", model=tiny_encoder, recipe="crr", ops="reverse+distract", epochs=1)
    assert run.metadata["examples"] == len(rows.query("op == 'original' and split == 'train'"))
    assert export(shards, tmp_path / "a.csv") == (rows.split == "train").sum()
    report(shards, tmp_path / "a.html")
    assert "reverse+distract" in (tmp_path / "a.html").read_text("utf-8")
    with pytest.raises(InputError, match="overwrite=True"):
        write_shards(ROWS, shards)


def test_a_filtered_probe_is_a_probe(tmp_path, probe):
    write_shards(pd.read_parquet(probe).query("op != 'revnon'"), tmp_path)
    scores = evaluate(FORMAT1 / "run", tmp_path)
    assert "revtgt_accuracy" in scores and "revnon_accuracy" not in scores


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS.drop(columns="view_id"), "no column 'view_id'"),
        (ROWS.assign(start=ROWS.start + 0.5), "column types"),
        (ROWS.assign(text=ROWS.text.str.upper()), r"text\[start:end\] is not the aspect"),
        (ROWS.assign(polarity=ROWS.polarity.replace("neutral", "neu")), "whose polarity is not"),
        (ROWS.assign(op=ROWS.op.where(ROWS.index != 7)), "1 row with a missing value, first at index 7"),
        (ROWS.assign(split=ROWS.split.where(ROWS.index != 0, "dev")), "more than one split"),
        (pd.concat([ROWS, ROWS.head(2)]), "2 rows with a repeated example_id"),
        (ROWS[ROWS.op == "swap"], "Keep the originals"),
        (ROWS.head(0), "Keep the originals"),
    ],
    ids=range(9),
)
def test_invalid_rows_are_refused_and_nothing_is_written(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        write_shards(rows, tmp_path / "shards")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("change", [{"shards": [{"file": "a"}]}, {"splits": None}, {"operations": {"swap": 3}}])
def test_a_manifest_that_does_not_match_its_schema_is_refused(tmp_path, change):
    (tmp_path / "_manifest.json").write_text(json.dumps(read_manifest(FORMAT1 / "shards") | change))
    with pytest.raises(InputError, match="the file is corrupt"):
        read_manifest(tmp_path)
