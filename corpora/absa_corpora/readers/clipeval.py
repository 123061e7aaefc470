"""CLIPEval as CLEAN's authors released it: a line of text, then a line with its label. There is no aspect."""

from collections.abc import Iterator
from pathlib import Path

from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row, SourceLocation

_LABELS = {"0": "positive", "1": "neutral", "2": "negative"}


def read_rows(path: Path, _: Input) -> Iterator[Row]:
    lines = path.read_text("utf-8-sig").rstrip().split("\n")
    for index in range(0, len(lines), 2):
        yield Row(SourceLocation("line", index + 1), lines[index], label=_LABELS[lines[index + 1].strip()])
