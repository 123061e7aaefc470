import json
import shutil

import numpy as np
from pytest import approx
from safetensors.torch import load_file, save_file
from typer.testing import CliRunner

from absa_train import compare
from absa_train.cli.evaluate import app as evaluate_app
from support.runs import remove_checksums


def test_runs_side_by_side_in_every_form(tmp_path, baseline, run, probe):
    outputs = [
        f"--{kind}={tmp_path}/out.{end}"
        for kind, end in {"json": "json", "markdown": "md", "latex": "tex", "plot": "svg"}.items()
    ]
    result = CliRunner().invoke(
        evaluate_app, [str(baseline), str(run), "--test", "sample", "--test", str(probe), *outputs]
    )
    assert result.exit_code == 0 and "RevTgt" in result.stdout and "seen in training" not in result.stderr
    actual = json.loads((tmp_path / "out.json").read_text())["tests"][f"{probe}:test"]
    first, second = (scores["ars"] for scores in actual["scores"].values())
    assert (len(first["values"]), second["sd"]) == (2, None) and first["sd"] == approx(np.std(first["values"], ddof=1))
    assert actual["differences"][str(run)]["ars"]["mean"] == approx(second["mean"] - first["mean"])
    assert second["mean"] > first["mean"]
    displayed = f"{first['mean']:.2f} ± {first['sd']:.2f}"
    assert displayed in result.stdout and displayed in (tmp_path / "out.md").read_text()
    assert displayed.replace("±", r"$\pm$") in (tmp_path / "out.tex").read_text()
    assert "<svg" in (tmp_path / "out.svg").read_text()


def test_notices_of_overlap_and_of_a_class_never_predicted(tmp_path, run):
    copy = remove_checksums(shutil.copytree(run, tmp_path / "run"))
    head = load_file(copy / "head.safetensors")
    head["3.bias"][1] = -100
    save_file(head, copy / "head.safetensors")
    overlap, missing_class = compare(copy, "sample:train")["notices"]
    assert "220 of its 244 sentences were seen in training" in overlap and "never predicts neutral" in missing_class
