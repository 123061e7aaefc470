import json
import subprocess
import sys

import pandas as pd
import pytest

from absa_inference.cli.summarize import app
from support.commands import invoke_app


@pytest.fixture
def path(tmp_path):
    aspects = ["fan", "fans", "[red]lid\x1b[2J", "cord", *(f"part{index}" for index in range(30))]
    predictions = ["negative"] * 3 + [None] + ["positive"] * 30
    frame = pd.DataFrame({"text": aspects, "aspect": aspects, "prediction": predictions, "product": None})
    frame.to_parquet(tmp_path / "mentions.parquet")
    return tmp_path / "mentions.parquet"


def test_the_command_prints_tables_and_writes_its_outputs(path, tmp_path):
    (tmp_path / "topics.csv").write_text("fan,Cooling")
    options = ["-o", tmp_path / "a.html", "--json", tmp_path / "a.json", "--topics", tmp_path / "topics.csv"]
    result = invoke_app(app, path, *options, "--by", "product")
    rows = [line.split() for line in result.stdout.splitlines()]
    assert result.exit_code == 0 and "1 of 34" in result.stderr and "20 of 32" in result.stdout
    assert "Cooling 2 2 0 0 100% (34%-100%)".split() in rows and ["Cooling", "(missing)"] in [row[:2] for row in rows]
    assert r"[red]lid\x1b[2J" in result.stdout and "\x1b" not in result.stdout
    assert json.loads((tmp_path / "a.json").read_text())[0]["topic"] == "Cooling"
    assert "Cooling" in (tmp_path / "a.html").read_text("utf-8")


def test_a_file_with_no_rows_needs_no_output(path):
    pd.read_parquet(path).head(0).to_parquet(path)
    result = invoke_app(app, path, "--by", "product")
    assert (result.exit_code, result.stdout) == (0, "Reviews: 0. Mentions: 0. Topics: 0.\n")


def test_an_error_is_one_line(path):
    result = invoke_app(app, path, "-o", path)
    assert result.exit_code == 1 and result.stderr.count("\n") == 1 and "output (--output)" in result.stderr


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "absa_inference.cli.summarize", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "--topics" in result.stdout and "typer" in modules and not modules & {"pandas", "numpy", "pyarrow"}
