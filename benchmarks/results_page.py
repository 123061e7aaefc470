"""Tables from the saved scores of jobs, and docs/results.md."""

import json
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template
from scipy.stats import spearmanr

from absa_train.evaluation.results import STRATEGY_NAMES, summarize_scores
from absa_train.reporting.plots import plot_curves
from absa_train.reporting.tables import Table, format_score
from experiments import DOMAINS, RECIPES, Job

_HEADLINE = ("accuracy", "macro_f1", "ars", "ese_accuracy", "ise_accuracy", "revnon_macro_f1")


class Results:
    """Scores by job, with the seeds of one job together. A name is a job's, less its seed."""

    def __init__(self, directory: Path) -> None:
        self.values: dict[tuple[str, str, str], list[float]] = defaultdict(list)
        for path in sorted(directory.glob("*/*.json")):
            for test, scores in json.loads(path.read_bytes())["scores"].items():
                for metric, values in scores.items():
                    self.values[remove_seed_suffix(f"{path.parent.name}/{path.stem}"), test, metric] += values

    def format_cell(self, name: str, test: str, metric: str) -> str:
        values = self.values.get((name, test, metric))
        return format_score(summarize_scores(values) if values else None)

    def compute_mean(self, name: str, test: str, metric: str) -> float:
        return statistics.mean(self.values[name, test, metric])

    def count_seeds(self, name: str, test: str) -> int:
        return len(self.values[name, test, "accuracy"])

    def compute_rank_correlation(self, domain: str, recipes: Sequence[str] = RECIPES) -> float:
        """Spearman's, between the recipes' ARS on ARTS and on the probe."""
        tests = f"arts-{domain}", f"probe-semeval14-{domain}"
        scores = ([self.compute_mean(f"minilm/{domain}-{recipe}", test, "ars") for recipe in recipes] for test in tests)
        return float(spearmanr(*scores).statistic)


def remove_seed_suffix(name: str) -> str:
    return re.sub(r"-seed\d+$", "", name)


def build_experiment_tables(jobs: Sequence[Job], directory: Path) -> Iterator[Table]:
    """For each test set, every figure that the papers' tables give."""
    results = Results(directory)
    strategies = [f"{name}_{part}" for name in list(STRATEGY_NAMES)[:3] for part in ("original", "accuracy")]
    for test in dict.fromkeys(test for job in jobs for test in job.tests):
        names = list(dict.fromkeys(remove_seed_suffix(job.name) for job in jobs if test in job.tests))
        for metric_names in (_HEADLINE, strategies):
            if metrics := [m for m in metric_names if any((name, test, m) in results.values for name in names)]:
                yield Table(
                    test, ["job", *metrics], [[n, *(results.format_cell(n, test, m) for m in metrics)] for n in names]
                )


def plot_experiment_sweep(jobs: Sequence[Job], directory: Path, setting: str, path: Path) -> None:
    results = Results(directory)
    curves: dict[str, dict[Any, list[float]]] = defaultdict(dict)
    for job in jobs:
        for test, metric in zip(job.tests, ("accuracy", "ars"), strict=False):
            if values := results.values.get((job.name, test, metric)):
                curves[f"{test} {metric}"][job.settings[setting]] = values
    plot_curves(curves, setting, "score", path)


def render_page(directory: Path) -> str:
    source = Path(__file__).with_name("results.md.jinja").read_text("utf-8")
    template = Template(source, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    return template.render(r=Results(directory), domains=DOMAINS, recipes=RECIPES)
