"""The result of an evaluation as tables, for the terminal, Markdown or LaTeX."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from absa_corpora.schema.records import POLARITIES
from absa_train.evaluation.results import STRATEGY_NAMES, UNSCORED_STRATEGY, ScoreSummary, TestSetResult

_METRIC_NAMES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "ars": "ARS",
    "ece": "ECE",
    "term_f1": "term F1",
    "end_to_end_f1": "end-to-end F1",
    "ese_accuracy": "ESE accuracy",
    "ese_macro_f1": "ESE F1",
    "ise_accuracy": "ISE accuracy",
    "ise_macro_f1": "ISE F1",
}
_LATEX_ESCAPES = {
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "±": r"$\pm$",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def format_markdown(self) -> str:
        header, *rows = (
            "| " + " | ".join(map(_escape_markdown, cells)) + " |\n" for cells in [self.header, *self.rows]
        )
        separator = "|---" + "|--:" * (len(self.header) - 1) + "|\n"
        return f"{_escape_markdown(self.title)}\n\n{header}{separator}{''.join(rows)}"

    def format_latex(self) -> str:
        """The result needs the booktabs package."""
        header, *rows = (" & ".join(map(_escape_latex, cells)) + r" \\" for cells in [self.header, *self.rows])
        begin = rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}"
        body = [begin, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
        return "\n".join([r"\begin{table}", rf"\caption{{{_escape_latex(self.title)}}}", *body, "\\end{table}\n"])


def build_score_tables(tests: Mapping[str, TestSetResult]) -> Iterator[Table]:
    for test_name, test in tests.items():
        first_system = next(iter(test["scores"]))
        metrics = [metric for metric in _METRIC_NAMES if any(metric in scores for scores in test["scores"].values())]
        yield Table(
            f"{test_name} ({test['instances']} instances)",
            ["run", "seeds", *(_METRIC_NAMES[metric] for metric in metrics)],
            [
                [
                    system,
                    str(len(scores["accuracy"]["values"])),
                    *(format_score(scores.get(metric)) for metric in metrics),
                ]
                for system, scores in test["scores"].items()
            ],
        )
        yield Table(
            f"{test_name}: by class",
            ["class", "run", "precision", "recall", "F1"],
            [
                [name, system, *(format_score(scores[f"{name}_{key}"]) for key in ("precision", "recall", "f1"))]
                for name in POLARITIES
                for system, scores in test["scores"].items()
                if f"{name}_recall" in scores
            ],
        )
        survival_rows = [
            [name, system, *(format_score(scores[f"{strategy}_{key}_survival"]) for key in ("term", "pair"))]
            for strategy, name in STRATEGY_NAMES.items()
            for system, scores in test["scores"].items()
            if f"{strategy}_term_survival" in scores
        ]
        if survival_rows:
            header = ["strategy", "run", "term", "term and polarity"]
            yield Table(f"{test_name}: extracted pairs that survive in the variants", header, survival_rows)
        if test["coverage"]:
            yield Table(
                f"{test_name}: accuracy by strategy",
                ["strategy", "coverage", "run", "originals", "variants", "difference"],
                [
                    [STRATEGY_NAMES[strategy], f"{share:.0f}%", system]
                    + [format_score(scores.get(f"{strategy}_{key}")) for key in ("original", "accuracy", "difference")]
                    for strategy, share in test["coverage"].items()
                    for system, scores in test["scores"].items()
                    if share or strategy != UNSCORED_STRATEGY
                ],
            )
        if differences := test["differences"]:
            yield Table(
                f"{test_name}: gain over {first_system}, with a 95% paired bootstrap interval",
                ["run", *(_METRIC_NAMES[metric] for metric in next(iter(differences.values())))],
                [
                    [system, *("{mean:+.2f} ({low:+.2f} to {high:+.2f})".format(**gain) for gain in gains.values())]
                    for system, gains in differences.items()
                ],
            )


def format_score(score: ScoreSummary | None) -> str:
    if score is None:
        return "–"
    return f"{score['mean']:.2f}" + ("" if score["sd"] is None else f" ± {score['sd']:.2f}")


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_|<>\[\]]", r"\\\g<0>", " ".join(text.split()))


def _escape_latex(text: str) -> str:
    escaped = re.sub(r"[\\^~±<>&%$#_{}]", lambda match: _LATEX_ESCAPES.get(match[0], "\\" + match[0]), text)
    return escaped.replace("–", "--")
