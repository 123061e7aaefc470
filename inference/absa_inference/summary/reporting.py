"""Format a summary as JSON and as an HTML page."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from absa_corpora.reporting.pages import Highlight, highlight_text, render_template
from absa_corpora.schema.records import POLARITIES
from absa_inference.summary.aggregation import Summary

MAX_PAGE_TOPICS = 1000
MAX_PAGE_TOPICS_WITH_BREAKDOWN = 300
MAX_PAGE_VALUES = 12
MAX_HEATMAP_TOPICS = 8


def iter_json_lines(summary: Summary) -> Iterator[str]:
    """Yield a JSON list with one topic on each line."""
    breakdown_records = _iter_records(summary.breakdown)
    value_counts = np.bincount(summary.breakdown.index, minlength=len(summary.topics)).tolist()
    yield "["
    for index, record in enumerate(_iter_records(summary.topics)):
        if summary.by is not None:
            record["breakdown"] = list(islice(breakdown_records, value_counts[index]))
        yield "," * (index > 0) + "\n" + json.dumps(record, ensure_ascii=False)
    yield "\n]\n"


def render_page(summary: Summary) -> str:
    max_topic_count = MAX_PAGE_TOPICS if summary.by is None else MAX_PAGE_TOPICS_WITH_BREAKDOWN
    topics = list(_iter_records(summary.topics.head(max_topic_count)))
    totals = summary.breakdown.groupby("value", dropna=False)[["negative", "mentions"]].sum().reset_index()
    is_monthly = bool(totals.value.dropna().str.fullmatch(r"\d{4}-\d\d").all())
    values = [record["value"] for record in _select_values(totals, is_monthly)]
    for index, rows in summary.breakdown.loc[: max_topic_count - 1].groupby(level=0):
        topics[index] |= {"breakdown": _select_values(rows, is_monthly), "value_count": len(rows)}
        if index < MAX_HEATMAP_TOPICS:
            cells = {record["value"]: record for record in _iter_records(rows[rows.value.isin(values)])}
            topics[index]["cells"] = list(map(cells.get, values))
    return render_template(
        "absa_inference.summary",
        "summary.html",
        summary=summary,
        topics=topics,
        totals={name: int(summary.topics[name].sum()) for name in ("mentions", *POLARITIES)},
        values=values,
        value_count=len(totals),
        is_monthly=is_monthly,
        polarities=POLARITIES,
        highlight_quote=_highlight_quote,
    )


def _highlight_quote(quote: dict[str, Any]) -> str:
    return highlight_text(quote["text"], [Highlight(quote["start"], quote["end"], "aspect")] if quote["end"] else [])


def _select_values(rows: pd.DataFrame, is_monthly: bool) -> list[dict[str, Any]]:
    """Return the latest months, or the values with the most negative mentions, and then the missing value."""
    present = rows[rows.value.notna()]
    if is_monthly:
        present = present.tail(MAX_PAGE_VALUES)
    else:
        present = present.sort_values(["negative", "mentions"], ascending=False).head(MAX_PAGE_VALUES)
    return [*_iter_records(present), *_iter_records(rows[rows.value.isna()])]


def _iter_records(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    names = frame.columns.tolist()
    for row in frame.itertuples(index=False, name=None):
        record = dict(zip(names, row, strict=True))
        if "value" in record and not isinstance(record["value"], str):
            record["value"] = None
        yield record
