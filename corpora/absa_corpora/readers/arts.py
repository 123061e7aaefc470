"""ARTS: its JSON files, and the CSV of published predictions that holds the only copy of MAMS-ARTS."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from absa_corpora.schema.input_options import Input
from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.schema.rows import Row, SourceLocation

_STRATEGY_BY_SUFFIX = {"": ORIGINAL, "1": "revtgt", "2": "revnon", "3": "adddiff", "4": "adddiff"}


def convert_entries(entries: dict[str, dict[str, Any]]) -> Iterator[Row]:
    """Xu et al.'s files have this layout too, with no offsets and no variants. TOWE's list each sentence's terms."""
    if all(isinstance(entry.get("term_list"), dict) for entry in entries.values()):
        terms = ((entry, key, fields) for entry in entries.values() for key, fields in entry["term_list"].items())
        entries = {key: entry | fields if isinstance(fields, dict) else entry for entry, key, fields in terms}
    has_variants = any("_adv" in key for key in entries)
    for key, entry in entries.items():
        text, term, start, end, label = map(entry.get, ("sentence", "term", "from", "to", "polarity"))
        row = Row(SourceLocation("key", key), text, term, start, end, label, extra_columns={"id": key}, is_lenient=True)
        if "term" not in entry:
            yield row._replace(error_message="there is no 'term'. An ARTS entry needs sentence, term and polarity.")
        else:
            yield _assign_group(row, key) if has_variants else row


def read_results(path: Path, _: Input) -> Iterator[Row]:
    """The file has no offsets, so a term that occurs twice is taken at its first occurrence."""
    with path.open(encoding="utf-8", newline="") as file:
        for entry in csv.DictReader(file):
            location = SourceLocation("id", entry["id"])
            row = Row(location, entry["sentence"], entry["term"], label=entry["gold_label"], is_lenient=True)
            yield _assign_group(row, entry["id"])


def _assign_group(row: Row, key: str) -> Row:
    group, _, suffix = key.partition("_adv")
    if suffix not in _STRATEGY_BY_SUFFIX:
        return row._replace(error_message="the strategy is not known. End a variant's key in _adv1, _adv2 or _adv3.")
    return row._replace(group=group, strategy=_STRATEGY_BY_SUFFIX[suffix], review_id=group)
