"""Explanations as an HTML page, and in a terminal."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from absa_corpora.reporting.pages import render_template
from absa_corpora.reporting.terminal import print_line
from absa_corpora.storage.atomic_writes import write_text
from absa_corpora.utils.logging import escape_control_characters
from absa_train.prediction.explanation import Explanation


def write_saliency_page(path: Path, explanations_by_run: Mapping[str, Sequence[Explanation]]) -> None:
    """Write one self-contained page, with a column for each run."""
    rows = zip(*explanations_by_run.values(), strict=True)
    write_text(path, render_template("absa_train.reporting", "saliency.html", runs=explanations_by_run, rows=rows))


def print_explanations(explanations_by_run: Mapping[str, Sequence[Explanation]]) -> None:
    from rich.console import Console
    from rich.text import Text

    for row in zip(*explanations_by_run.values(), strict=True):
        for run, (aspect, prediction, segments) in zip(explanations_by_run, row, strict=True):
            line = Text("  ")
            for text, weight, in_aspect in segments:
                style = f"black on rgb(255,{255 - round(115 * weight**2)},{255 - round(255 * weight**2)})"
                line.append(escape_control_characters(text), style=f"bold underline {style}" if in_aspect else style)
            top = sorted(segments, key=lambda segment: -segment.weight)[:5]
            print_line(f"{aspect.term or 'The text'} is {prediction or 'not in the text'} to {run}")
            Console().print(line, soft_wrap=True)
            print_line("  most salient: " + ", ".join(f"{s.text.strip()} {s.weight:.2f}" for s in top if s.weight))
