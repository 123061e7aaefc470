"""One update, however it is divided among processes."""

import sys

import pytest

from absa_train import train
from absa_train.modeling.run import Run
from support.commands import run_launcher
from support.runs import DETERMINISTIC_OPTIONS, assert_same_weights


@pytest.mark.parametrize(("launcher", "recipe", "size"), [("torchrun", "robust", 3), ("accelerate", "clean", 16)])
def test_two_processes_make_the_update_of_one(tmp_path, shards, tiny_encoder, launcher, recipe, size):
    """With three aspects a batch the ranks' shares differ, and one rank often has none."""
    options = DETERMINISTIC_OPTIONS | {"model": tiny_encoder, "recipe": recipe, "batch_size": size, "select": "last"}
    (one,) = train(shards, tmp_path / "one", lr=1e-3, **options)
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    run_launcher(launcher, "-m", "absa_train", shards, "-o", tmp_path / "two", "--lr", "1e-3", "--seed", "0,1", *flags)
    two = Run.open(tmp_path / "two/seed0")
    assert (one.metadata["processes"], two.metadata["processes"]) == (1, 2)
    assert_same_weights(one.path, two.path, 5e-5)
    for first, second in zip(one.read_metrics(), two.read_metrics(), strict=True):
        for key in ("loss", "dev_accuracy", "dev_loss"):
            assert second[key] == pytest.approx(first[key], rel=1e-4, abs=1e-7)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the threads' names from /proc")
def test_no_gloo_thread_outlives_training(tmp_path, shards, tiny_encoder):
    """One that is still there when the interpreter exits aborts the process now and then."""
    script = tmp_path / "script.py"
    script.write_text(
        "import pathlib, sys, absa_train\n"
        "absa_train.train(*sys.argv[1:3], model=sys.argv[3], epochs=1, fraction=0.15)\n"
        "names = [path.read_text() for path in pathlib.Path('/proc/self/task').glob('*/comm')]\n"
        "assert not any('gloo' in name for name in names), names\n"
    )
    run_launcher("torchrun", script, shards, tmp_path / "run", tiny_encoder)
    assert Run.open(tmp_path / "run").metadata["processes"] == 2
