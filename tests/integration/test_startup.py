import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "module", ["absa_augment.cli", *(f"absa_train.cli.{name}" for name in ("train", "evaluate", "predict", "audit"))]
)
def test_commands_start_without_heavy_imports(module):
    code = f"import sys, {module}; print({{'torch', 'spacy', 'numpy', 'pyarrow'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads libgomp's settings")
def test_idle_openmp_threads_do_not_spin():
    environment = {key: value for key, value in os.environ.items() if "OMP_" not in key}
    command = [sys.executable, "-c", "from absa_train import train"]
    result = subprocess.run(command, env=environment | {"OMP_DISPLAY_ENV": "verbose"}, capture_output=True, text=True)
    assert "GOMP_SPINCOUNT = '0'" in result.stderr
