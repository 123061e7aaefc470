"""Train a grid of settings and seeds, and select a setting on dev."""

import statistics
from collections import defaultdict
from pathlib import Path

from absa_corpora.errors import InputError
from absa_corpora.storage.manifest import read_manifest
from absa_corpora.storage.output_directory import OutputDirectory
from absa_corpora.storage.versioned_json import write_versioned_json
from absa_corpora.utils.logging import logger
from absa_train.config.grid import GRID_AXES
from absa_train.config.settings import Settings
from absa_train.modeling.run import Run
from absa_train.modeling.run_metadata import GRID_FILE, GridMetadata
from absa_train.recipes.registry import RecipeDefinition
from absa_train.reporting.plots import plot_curves
from absa_train.runtime.distributed import is_main_process, share_output_directory
from absa_train.training.run_writer import hash_shards
from absa_train.training.single_run import train_run


def search_grid(
    shards: Path, output: Path, definition: RecipeDefinition, grid: list[list[Settings]], overwrite: bool
) -> list[Run]:
    """Train each run of `grid`, from `expand_grid`, and return the best setting's runs. Only those keep weights."""
    if len(grid) > 1 and "dev" not in read_manifest(shards)["splits"]:
        raise InputError(f"{shards} has no dev rows to select a setting on. Run `absa-augment mix` with a dev set.")
    axes = [name for name in GRID_AXES if name != "seed" and len({getattr(seeds[0], name) for seeds in grid}) > 1]
    job_parameters = {name: value for name, value in grid[0][0].describe_job().items() if name not in ("seed", *axes)}
    job_parameters |= {"shards": hash_shards(shards)} | definition.describe_job()

    def train_point(settings: Settings, is_candidate: bool) -> Run:
        path = output / "_".join(f"{name}{getattr(settings, name)}" for name in [*axes, "seed"])
        return train_run(shards, path, definition, settings, overwrite and is_candidate, is_candidate)

    with share_output_directory(directory := OutputDirectory(output, job_parameters, GRID_FILE, overwrite)):
        results: list[list[Run]] = []
        for number, seeds in enumerate(grid, 1):
            logger.info("Setting %d of %d, with %d seeds.", number, len(grid), len(seeds))
            results.append([train_point(settings, is_candidate=True) for settings in seeds])
            best_runs = max(results, key=_compute_selection_score)
            for run in (run for runs in results if runs is not best_runs for run in runs if is_main_process()):
                run.delete_weights()
        winners = [train_point(settings, is_candidate=False) for settings in grid[results.index(best_runs)]]
        if is_main_process():
            accuracies = {run.path.name: run.metadata["dev_accuracy"] for runs in results for run in runs}
            metadata = GridMetadata(winners=[run.path.name for run in winners], dev_accuracy=accuracies)
            write_versioned_json(directory.staging_directory / GRID_FILE, metadata)
            for axis in axes:
                _plot_axis(results, axis, axes, directory.staging_directory / f"sweep-{axis}.svg")
            directory.publish()
    return winners


def _compute_selection_score(runs: list[Run]) -> tuple[float, float]:
    """Return the mean dev accuracy over the seeds, and the negated mean dev loss, which breaks ties."""
    accuracy = statistics.mean(run.metadata["dev_accuracy"] or 0 for run in runs)
    return round(accuracy, 9), -statistics.mean(run.metadata["dev_loss"] or 0 for run in runs)


def _plot_axis(results: list[list[Run]], axis: str, axes: list[str], path: Path) -> None:
    curves: dict[str, dict[float, list[float]]] = defaultdict(dict)
    for runs in results:
        settings = runs[0].settings
        label = ", ".join(f"{other} {settings[other]:g}" for other in axes if other != axis) or settings["recipe"]
        curves[label][settings[axis]] = [run.metadata["dev_accuracy"] or 0 for run in runs]
    plot_curves(curves, axis, "dev accuracy", path)
