"""`absa-train`."""

import os
from pathlib import Path
from typing import Any

from absa_corpora.errors import InputError
from absa_corpora.loading.output_paths import check_output_paths
from absa_train.config.config_files import read_config
from absa_train.config.grid import expand_grid
from absa_train.config.settings import Settings
from absa_train.modeling.run import Run
from absa_train.recipes.registry import resolve_recipe
from absa_train.runtime.distributed import initialize_process_group
from absa_train.training.grid_search import search_grid
from absa_train.training.single_run import train_run


@initialize_process_group()
def train(
    shards: str | Path,
    output: str | Path,
    *,
    config: str | Path | None = None,
    code: str | Path | None = None,
    overwrite: bool = False,
    **options: Any,
) -> list[Run]:
    """Train a run, or a grid of runs. An interrupted call with the same arguments is resumed.

    Args:
        shards: A directory from `absa_augment.mix` or `absa_corpora.write_shards`.
        output: The directory to write.
        config: A TOML file of settings, or the name of a preset.
        code: A Python file that defines the recipe which `recipe` names. See docs/extending.md.
        overwrite: Replace another run in `output`.
        **options: The settings in docs/training.md, which take precedence over `config`. `seed`, `lr`, `alpha` and
            `beta` may be lists. `recipe` may be a `Recipe`, or a function from the settings to one.

    Returns:
        The run, or the runs of the setting that is best on dev, one per seed.

    Raises:
        InputError: The shards, a setting, the recipe or the model is invalid, or `output` holds other files.
        ExecutionError: The device ran out of memory.
    """
    if not isinstance(shards, str | os.PathLike):
        raise InputError(
            f"shards is a {type(shards).__name__}. Give a directory. To train on shard rows that you filtered, first "
            "write them with absa_corpora.write_shards(frame, directory). For labelled reviews, use absa_augment.mix."
        )
    options = (read_config(config) if config else {}) | options
    definition = resolve_recipe(options.get("recipe", Settings.recipe), code)
    grid = expand_grid(options | {"recipe": definition.name})
    check_output_paths(
        [output],
        [shards, config, code, grid[0][0].init, grid[0][0].model, grid[0][0].extract_model],
        are_directories=True,
    )
    if len(grid) == len(grid[0]) == 1:
        return [train_run(Path(shards), Path(output), definition, grid[0][0], overwrite)]
    return search_grid(Path(shards), Path(output), definition, grid, overwrite)
