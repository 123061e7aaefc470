"""Variants beside their sources, with the edits and the aspect highlighted."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from absa_corpora.reporting.pages import Highlight, highlight_text, render_template
from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.storage.manifest import read_manifest
from absa_corpora.storage.shards import read_shards

DISPLAYED_COLUMNS = [
    "op",
    "text",
    "aspect",
    "start",
    "end",
    "polarity",
    "source_text",
    "source_polarity",
    "added",
    "edits",
]
_MAX_SAMPLED_SHARDS, _MAX_PAGE_CHARACTERS = 40, 10_000_000


class _HighlightedRow(NamedTuple):
    row: Any
    source: Markup
    variant: Markup


def render_notebook_table(rows: pd.DataFrame, total: int) -> str:
    return render_template("absa_augment.reporting", "notebook.html", rows=list(_highlight_rows(rows)), total=total)


def render_report(directory: Path, max_row_count: int) -> str:
    """Return the page for a directory of shards. Above `max_row_count`, it has an equal sample of each operation."""
    manifest = read_manifest(directory)
    row_counts = {op: counts["written"] for op, counts in manifest["operations"].items() if counts["written"]}
    row_counts = {op: count for op, count in row_counts.items() if op != ORIGINAL} or row_counts
    if (total := sum(row_counts.values())) <= max_row_count:
        rows = _sample_rows(directory, list(row_counts), total, None)
    else:
        rows = _sample_rows(directory, list(row_counts), max(1, max_row_count // len(row_counts)), _MAX_SAMPLED_SHARDS)
    rows = rows[rows.text.str.len().cumsum() <= _MAX_PAGE_CHARACTERS]
    highlighted = list(_highlight_rows(rows if len(rows) < total else rows.sort_index()))
    values = {"name": directory, "manifest": manifest, "rows": highlighted, "total": total}
    return render_template("absa_augment.reporting", "report.html", **values)


def _sample_rows(directory: Path, ops: list[str], rows_per_op: int, max_shard_count: int | None) -> pd.DataFrame:
    """Reservoir sampling: keep each operation's rows that have the lowest random priority."""
    offset, sample = 0, pd.DataFrame()
    for table in read_shards(directory, DISPLAYED_COLUMNS, ops=ops, max_shard_count=max_shard_count):
        priorities = table.select(["op"]).to_pandas().assign(priority=np.random.default_rng(offset).random(len(table)))
        selected = priorities.sort_values("priority").groupby("op").head(rows_per_op)
        rows = table.take(selected.index.to_numpy()).to_pandas().assign(priority=selected.priority.to_numpy())
        sample = pd.concat([sample, rows.set_axis(selected.index + offset)])
        offset, sample = offset + len(table), sample.sort_values("priority").groupby("op").head(rows_per_op)
    return sample


def _highlight_rows(rows: pd.DataFrame) -> Iterator[_HighlightedRow]:
    for row in rows[DISPLAYED_COLUMNS].itertuples(index=False):
        edits = [Highlight(edit["start"], edit["end"], "edit") for edit in row.edits]
        aspect = [] if pd.isna(row.start) else [Highlight(int(row.start), int(row.end), "aspect")]
        added = [Highlight(each["start"], each["end"], "added") for each in row.added]
        source = highlight_text(row.source_text, list(_align_to_source(row.source_text, row.text, edits, aspect)))
        yield _HighlightedRow(row, source, highlight_text(row.text, edits + aspect + added))


def _align_to_source(source: str, text: str, edits: list[Highlight], aspect: list[Highlight]) -> Iterator[Highlight]:
    """Yield the removed ranges and the aspect in `source`, where the unedited segments of `text` occur in order."""
    boundaries, position = [0, *(offset for edit in edits for offset in (edit.start, edit.end)), len(text)], 0
    for index, (start, end) in enumerate(zip(boundaries[::2], boundaries[1::2], strict=True)):
        source_start = len(source) - (end - start) if index == len(edits) else source.find(text[start:end], position)
        if source_start > position:
            yield Highlight(position, source_start, "removed")
        shift = source_start - start
        yield from (Highlight(a.start + shift, a.end + shift, a.css_class) for a in aspect if start <= a.start < end)
        position = end + shift
