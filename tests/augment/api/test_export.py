import pandas as pd
import pytest

from absa_augment import export, mix
from absa_augment.cli import app as augment_app
from absa_corpora import read, read_corpus
from support.commands import invoke_app
from support.corpora import build_row


@pytest.mark.parametrize("name", ["a.csv", "a.apc", "a.seg"])
def test_an_export_reads_back_as_the_training_rows(tmp_path, shards, name):
    assert invoke_app(augment_app, "export", shards, "-o", tmp_path / name).exit_code == 0
    rows, columns = pd.read_parquet(shards).query("split == 'train'"), ["text", "aspect", "start", "polarity"]
    assert read(tmp_path / name)[columns].to_numpy().tolist() == rows[columns].to_numpy().tolist()


def test_exported_text_stays_text_and_keeps_its_spans(tmp_path):
    rows = [
        build_row("=1+1 tea", "tea"),
        build_row("@shop\nis good", "@shop"),
        build_row("Good tea", "tea") | {"start": None, "end": None},
    ]
    rows[2] |= {"aspect": None, "category": "tea"}
    mix(pd.DataFrame(rows), tmp_path / "out", ops="none", dev_fraction=0)
    assert (export(tmp_path / "out", tmp_path / "a.csv"), export(tmp_path / "out", tmp_path / "a.txt")) == (3, 2)
    assert list(pd.read_csv(tmp_path / "a.csv").text)[:2] == ["'=1+1 tea", "'@shop\nis good"]
    assert read_corpus(tmp_path / "a.csv").sentences == read_corpus(pd.DataFrame(rows)).sentences
    assert (tmp_path / "a.txt").read_text() == "=1+1 $T$\ntea\nPositive\n$T$ is good\n@shop\nPositive\n"
