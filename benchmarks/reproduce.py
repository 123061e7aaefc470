"""Run the experiments behind a table of CRR or CLEAN: mix, train, score.

    python benchmarks/reproduce.py crr-table2 [--dry-run]
    python benchmarks/reproduce.py docs           # write docs/results.md from benchmarks/results/

Each job's scores are saved as it ends, and finished jobs are skipped. Several copies can run at once, on one
GPU or core each: they divide the jobs.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

import absa_augment
import absa_train
from absa_corpora import read
from absa_corpora.cli.application import handle_cli_errors
from absa_corpora.reporting.terminal import print_table
from absa_corpora.storage.atomic_writes import write_text
from absa_corpora.utils.logging import logger
from absa_train.config.grid import expand_grid
from absa_train.modeling.run import Run
from experiments import EXPERIMENTS, SWEEPS, Job
from results_page import build_experiment_tables, plot_experiment_sweep, render_page

RESULTS = Path(__file__).with_name("results")
DERIVED_TESTS = ("probe-", "polar-")


def prepare_corpus(corpus: str, work_directory: Path) -> Path:
    """Return the shards of a corpus X, or what a prefix asks for.

    unreversed-X is shards with distractors alone, probe-X a probe of X's test part, and polar-X that part without
    its neutral aspects.
    """
    kind, source = corpus.split("-", 1) if corpus.startswith((*DERIVED_TESTS, "unreversed-")) else ("", corpus)
    path = work_directory / "data" / (f"{corpus}.parquet" if kind == "polar" else corpus)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(work_directory / "data" / f"{source}.lock"):
        if not kind:
            absa_augment.mix(source, path)
        elif kind == "unreversed":
            absa_augment.mix(source, path, ops="distract")
        elif kind == "polar":
            read(f"{source}:test").query("polarity in ['positive', 'negative']").to_parquet(path)
        elif not (path / "_manifest.json").exists():
            absa_augment.probe(source, path, aspectset=absa_augment.build_aspectset(source))
    return path


def train_job(job: Job, work_directory: Path) -> list[Run]:
    start: dict[str, Any] = {"extract": False}
    if job.init:
        with create_lock(job.init, work_directory):
            train_job(job.init, work_directory)
        start["init"] = work_directory / job.init.name
    return absa_train.train(
        prepare_corpus(job.corpus, work_directory), work_directory / job.name, **job.settings, **start
    )


def score_job(job: Job, runs: list[Run], work_directory: Path) -> dict[str, Any]:
    tests = [
        str(prepare_corpus(test, work_directory)) if test.startswith(DERIVED_TESTS) else test for test in job.tests
    ]
    test_results = absa_train.compare(work_directory / job.name, tests)["tests"].values()
    scores = {
        test: {metric: [round(value, 2) for value in each["values"]] for metric, each in system_scores.items()}
        | {f"{strategy}_coverage": [round(share, 2)] for strategy, share in result["coverage"].items()}
        for test, result in zip(job.tests, test_results, strict=True)
        for system_scores in result["scores"].values()
    }
    return {
        "settings": runs[0].settings
        | {"seed": [run.settings["seed"] for run in runs], "init": job.init and job.init.name},
        **{
            key: value
            for key, value in runs[0].metadata.items()
            if key in ("runtime", "versions", "alphas", "coverage")
        },
        "chosen_epoch": [run.metadata["epoch"] for run in runs],
        "dev_accuracy": [round(run.metadata["dev_accuracy"] or 0, 2) for run in runs],
        "scores": scores,
    }


def create_lock(job: Job, work_directory: Path, timeout: float = -1) -> FileLock:
    (work_directory / job.name).parent.mkdir(parents=True, exist_ok=True)
    return FileLock(work_directory / f"{job.name}.lock", timeout)


def run_experiment(name: str, work_directory: Path, results: Path) -> None:
    for job in EXPERIMENTS[name]:
        path = results / f"{job.name}.json"
        try:
            with create_lock(job, work_directory, timeout=0):
                if not path.exists():
                    logger.info("Job %s", job.name)
                    write_text(
                        path,
                        json.dumps(
                            score_job(job, train_job(job, work_directory), work_directory), separators=(",", ":")
                        )
                        + "\n",
                    )
        except Timeout:
            logger.info("Another process has %s.", job.name)
    for table in build_experiment_tables(EXPERIMENTS[name], results):
        print_table(*table)
    if name in SWEEPS:
        plot_experiment_sweep(EXPERIMENTS[name], results, SWEEPS[name], work_directory / f"{name}.svg")
        print(f"Wrote {work_directory / name}.svg")


def list_runs(name: str) -> None:
    for job in EXPERIMENTS[name]:
        for settings in (each for seeds in expand_grid(job.settings) for each in seeds):
            values = " ".join(f"{key}={getattr(settings, key)}" for key in job.settings)
            print(
                f"{name}: {job.name}: {job.corpus} -> {', '.join(job.tests)}: {values}"
                + (f" init={job.init.name}" if job.init else "")
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("experiments", nargs="+", choices=[*EXPERIMENTS, "all", "docs"])
    parser.add_argument("--dry-run", action="store_true", help="list the runs, and do nothing")
    parser.add_argument("--work", type=Path, default=Path("out/reproduce"), help="where shards and runs go")
    parser.add_argument("--results", type=Path, default=RESULTS, help="where each job's scores go")
    parser.add_argument("--page", type=Path, default=RESULTS.parents[1] / "docs/results.md", help="what `docs` writes")
    arguments = parser.parse_args()
    with handle_cli_errors():
        for name in EXPERIMENTS if "all" in arguments.experiments else arguments.experiments:
            if name == "docs":
                if not arguments.dry_run:
                    write_text(arguments.page, render_page(arguments.results))
            elif arguments.dry_run:
                list_runs(name)
            else:
                run_experiment(name, arguments.work, arguments.results)


if __name__ == "__main__":
    main()
