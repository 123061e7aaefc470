from absa_train.config.config_files import PRESET_DIRECTORY, read_config
from absa_train.config.grid import expand_grid


def test_presets_are_the_papers_settings():
    grids = {path.stem: expand_grid(read_config(path.stem)) for path in PRESET_DIRECTORY.iterdir()}
    assert (len(grids["crr"]), len(grids["crr"][0])) == (9, 5)
    clean = {name: (grid[0][0].beta, grid[0][0].views) for name, grid in grids.items() if name != "crr"}
    assert clean == {"clean-laptop": (0.4, 4), "clean-restaurant": (0.6, 8), "clean-clipeval": (0.3, 4)}
