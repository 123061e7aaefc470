"""Expand options that have several values into a grid of settings."""

from itertools import product
from typing import Any

from absa_corpora.errors import InputError, format_option, require_choice
from absa_train.config.settings import SETTING_NAMES, Settings

GRID_AXES = ("lr", "alpha", "beta", "seed")


def expand_grid(options: dict[str, Any]) -> list[list[Settings]]:
    """Return every combination of the values of GRID_AXES, each as a list with one item per seed."""
    for name in options:
        require_choice("A setting", name, SETTING_NAMES)
    axes: dict[str, list[Any]] = {}
    for name in GRID_AXES:
        value = options.get(name, getattr(Settings, name))
        axes[name] = list(dict.fromkeys(value)) if isinstance(value, list | tuple | range) else [value]
        if not axes[name]:
            raise InputError(f"{format_option(name)} has no value. Give one or more.")
    seeds = axes.pop("seed")
    points = (options | dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    return [[Settings(**point | {"seed": seed}) for seed in seeds] for point in points]
