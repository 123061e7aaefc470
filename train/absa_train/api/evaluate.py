"""`absa-eval`."""

from collections.abc import Sequence
from json import dumps
from pathlib import Path
from typing import Any

import pandas as pd

from absa_corpora.errors import format_option, require_choice
from absa_corpora.loading.corpus_loader import load_labelled_corpus, resolve_corpora
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.schema.input_options import CorpusArgument
from absa_corpora.storage.atomic_writes import write_text
from absa_corpora.utils.logging import log_warnings
from absa_train.config.settings import SETTING_NAMES
from absa_train.evaluation.comparison import compare_systems, group_systems
from absa_train.evaluation.results import EvaluationResult
from absa_train.modeling.run import RunArgument, resolve_runs
from absa_train.prediction.predictor import Predictor
from absa_train.reporting.error_report import write_error_report
from absa_train.reporting.plots import check_figure_suffix, plot_reliability, plot_sweep
from absa_train.reporting.tables import Table, build_score_tables

RunArguments = RunArgument | Predictor | Sequence[RunArgument | Predictor]


def evaluate(runs: RunArguments, tests: CorpusArgument | list[CorpusArgument], **options: Any) -> pd.DataFrame:
    """Score runs on test sets.

    Args:
        runs: Runs or grids. Runs that differ only in their seed are one system.
        tests: Labelled corpora or probes.
        **options: The keyword arguments of `compare`.

    Returns:
        A row for each test set and system, with each score's mean and, for several seeds, standard deviation.

    Raises:
        InputError: A run or a test set is invalid.
        ExecutionError: The device ran out of memory.
    """
    rows = [
        {"test": test_name, "run": system, "seeds": len(scores["accuracy"]["values"])}
        | {metric: score["mean"] for metric, score in scores.items()}
        | {f"{metric}_sd": score["sd"] for metric, score in scores.items() if score["sd"] is not None}
        for test_name, test in compare(runs, tests, **options)["tests"].items()
        for system, scores in test["scores"].items()
    ]
    return pd.DataFrame(rows)


def compare(
    runs: RunArguments,
    tests: CorpusArgument | list[CorpusArgument],
    *,
    json: str | Path | None = None,
    html: str | Path | None = None,
    markdown: str | Path | None = None,
    latex: str | Path | None = None,
    plot: str | Path | None = None,
    against: str = "alpha",
    reliability: str | Path | None = None,
    device: str = "auto",
    precision: str = "auto",
) -> EvaluationResult:
    """Score runs on test sets, and compare each system with the first.

    Args:
        runs: Runs or grids. Runs that differ only in their seed are one system.
        tests: Labelled corpora or probes. A bare name or directory stands for its test split.
        json: A file for the result.
        html: A file for a page with the tables, the confusion matrices and the errors.
        markdown: A file for the tables as Markdown.
        latex: A file for the tables as LaTeX.
        plot: A .svg, .png or .pdf file for a plot of the scores.
        against: The setting on the plot's x-axis.
        reliability: A .svg, .png or .pdf file for a plot of accuracy against confidence.
        device: "auto", "cpu" or "cuda".
        precision: "auto", "bf16" or "fp32".

    Returns:
        The systems, the scores of each seed, the differences with their intervals, and the notices.

    Raises:
        InputError: A run or a test set is invalid, or an output would overwrite an input.
        ExecutionError: The device ran out of memory.
    """
    items = runs if isinstance(runs, Sequence) and not isinstance(runs, str) else [runs]
    arguments, sources = [item.run if isinstance(item, Predictor) else item for item in items], resolve_corpora(tests)
    resolved_runs = [run for argument in arguments for run in resolve_runs(argument)]
    check_output_paths(
        [json, html, markdown, latex, plot, reliability], [*arguments, *(r.path for r in resolved_runs), *sources]
    )
    require_choice(format_option("against"), against, SETTING_NAMES)
    for path in filter(None, [plot, reliability]):
        check_figure_suffix(Path(path))
    corpora = (load_labelled_corpus(source, "test") for source in sources)
    result, predictions = compare_systems(group_systems(resolved_runs), corpora, device, precision)
    log_warnings(result["notices"])
    if json:
        write_text(Path(json), dumps(result, indent=2) + "\n")
    if html:
        write_error_report(Path(html), result, predictions)
    for table_path, format_table in ((markdown, Table.format_markdown), (latex, Table.format_latex)):
        if table_path:
            write_text(Path(table_path), "\n".join(map(format_table, build_score_tables(result["tests"]))))
    if plot:
        plot_sweep(result, against, Path(plot))
    if reliability:
        plot_reliability(result["tests"], Path(reliability))
    return result
