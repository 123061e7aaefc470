"""Figures: each loss term per epoch, and a score against a setting."""

import base64
import io
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from absa_corpora.errors import require_choice
from absa_corpora.storage.atomic_writes import replace_atomically
from absa_train.config.settings import SETTING_NAMES
from absa_train.evaluation.results import EvaluationResult, TestSetResult
from absa_train.modeling.run_metadata import EpochMetrics


def plot_losses(history: Sequence[EpochMetrics], path: Path) -> None:
    curves = {name: {record["epoch"]: [record["loss"][name]] for record in history} for name in history[0]["loss"]}
    plot_curves(curves, "epoch", "mean loss, before its weight", path)


def check_figure_suffix(path: Path) -> None:
    require_choice(f"The suffix of {path}", path.suffix.lower(), (".svg", ".png", ".pdf"))


def plot_sweep(result: EvaluationResult, setting: str, path: Path) -> None:
    """Plot an evaluation's accuracy or ARS against `setting`, with a curve for each combination of the others."""
    settings_by_system = {name: system["settings"] for name, system in result["systems"].items()}
    varying_names = [
        name
        for name in SETTING_NAMES
        if name not in (setting, "seed") and len({str(each.get(name)) for each in settings_by_system.values()}) > 1
    ]
    curves: dict[str, dict[Any, list[float]]] = defaultdict(lambda: defaultdict(list))
    for test_name, test in result["tests"].items():
        for system, scores in test["scores"].items():
            metric, settings = "ars" if "ars" in scores else "accuracy", settings_by_system[system]
            label = ", ".join([f"{test_name} {metric}", *(f"{name} {settings.get(name)}" for name in varying_names)])
            value = settings.get(setting)
            curves[label][value if isinstance(value, int | float) else str(value)] += scores[metric]["values"]
    plot_curves(curves, setting, "score", path)


def plot_reliability(tests: Mapping[str, TestSetResult], path: Path) -> None:
    with replace_atomically(path) as temporary_path:
        _draw_reliability(tests).savefig(temporary_path)


def encode_reliability_plot(tests: Mapping[str, TestSetResult]) -> str:
    """Return the plot as a data URL."""
    _draw_reliability(tests).savefig(buffer := io.BytesIO(), format="png")
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def _draw_reliability(tests: Mapping[str, TestSetResult]) -> Any:
    """Draw accuracy against confidence for each test set and system. A marker's area shows its share of the rows."""
    axes = _create_axes("confidence, %", "accuracy, %")
    axes.axline((100, 100), slope=1, color="grey", linestyle=":")
    for test_name, test in tests.items():
        for system, bins in test["reliability"].items():
            x_values, y_values = [each["confidence"] for each in bins], [each["accuracy"] for each in bins]
            label = system if len(tests) == 1 else f"{system}, {test_name}"
            (line,) = axes.plot(x_values, y_values, label=_escape_label(label))
            total = sum(each["count"] for each in bins)
            axes.scatter(
                x_values, y_values, [10 + 300 * each["count"] / total for each in bins], color=line.get_color()
            )
    axes.legend()
    return axes.figure


def _create_axes(x_label: str, y_label: str) -> Any:
    from matplotlib.figure import Figure

    axes = Figure(figsize=(6, 3.6), layout="constrained").subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(alpha=0.3)
    return axes


def _escape_label(label: str) -> str:
    return label.replace("$", r"\$")


def plot_curves(curves: Mapping[str, Mapping[Any, Sequence[float]]], x_label: str, y_label: str, path: Path) -> None:
    """Plot each curve's mean at each x, with an error bar of one standard deviation if it has several values."""
    axes = _create_axes(x_label, y_label)
    for label, points in curves.items():
        x_values = sorted(points, key=lambda x: (isinstance(x, str), x))
        means = [statistics.mean(points[x]) for x in x_values]
        deviations = [statistics.stdev(points[x]) if len(points[x]) > 1 else 0 for x in x_values]
        axes.errorbar(list(map(str, x_values)), means, deviations, marker="o", label=_escape_label(label))
    axes.legend()
    with replace_atomically(path) as temporary_path:
        axes.figure.savefig(temporary_path)
