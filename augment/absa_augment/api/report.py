"""`report` and `show`: variants beside their sources, as a page and in a notebook."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from absa_augment.reporting.variant_pages import DISPLAYED_COLUMNS, render_notebook_table, render_report
from absa_corpora.errors import InputError, require_positive
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.storage.atomic_writes import write_text


class HtmlFragment(NamedTuple):
    html: str

    def _repr_html_(self) -> str:
        return self.html


def show(rows: pd.DataFrame, limit: int = 50) -> HtmlFragment:
    """Display shard rows in a notebook, with their edits highlighted.

    Args:
        rows: Rows of `pandas.read_parquet(shards)`.
        limit: The number of rows to display.

    Returns:
        An object that a notebook renders as HTML.

    Raises:
        InputError: A column of the shards is missing.
    """
    if missing := [name for name in DISPLAYED_COLUMNS if name not in rows]:
        raise InputError(f"rows has no column {missing[0]!r}. Give rows of pandas.read_parquet(shards).")
    return HtmlFragment(render_notebook_table(rows.head(limit), len(rows)))


def report(shards: str | Path, output: str | Path, *, limit: int = 5000) -> None:
    """Write a self-contained HTML page with each variant beside its source.

    Args:
        shards: A directory from `mix` or `probe`.
        output: The file to write.
        limit: With more rows than this, the page has an equal sample of each operation.

    Raises:
        InputError: `shards` is not a finished directory of shards, or `output` would overwrite an input.
    """
    require_positive("limit", limit)
    check_output_paths([output], [shards])
    write_text(Path(output), render_report(Path(shards), limit))
