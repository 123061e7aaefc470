import json

from typer.testing import CliRunner

from absa_train.cli.train import app as train_app
from absa_train.modeling.run import Run


def test_a_grid_picks_on_dev_keeps_the_winners_and_skips_what_is_done(tmp_path, shards, encoder):
    (tmp_path / "a.toml").write_text(
        f"model = {json.dumps(encoder)}\nrecipe = 'baseline'\nepochs = 9\nfraction = 0.5\n"
    )
    arguments = [str(shards), "-o", str(tmp_path / "grid"), "--config", str(tmp_path / "a.toml"), "--epochs", "3"]
    arguments += ["--lr", "1e-9,1e-3", "--seed", "0", "1"]
    assert CliRunner().invoke(train_app, arguments).exit_code == 0
    kept = sorted(path.parent.name for path in tmp_path.glob("grid/*/model.safetensors"))
    assert (
        kept == json.loads((tmp_path / "grid/grid.json").read_text())["winners"] == ["lr0.001_seed0", "lr0.001_seed1"]
    )
    assert (
        len(Run.open(tmp_path / "grid/lr1e-09_seed1").read_metrics()) == 3 and (tmp_path / "grid/sweep-lr.svg").exists()
    )
    again = CliRunner().invoke(train_app, arguments)
    assert again.exit_code == 0 and "Epoch" not in again.stderr
