"""Read the user's mapping of terms to topics."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from absa_corpora.errors import InputError, format_option
from absa_corpora.readers.text import read_text
from absa_inference.summary.grouping import compute_term_key

TopicMapping = Mapping[str, str | Iterable[str]] | str | Path

_TERM_HEADERS = set(map(compute_term_key, ("term", "aspect", "aspect term", "word", "keyword", "phrase", "from")))
_TOPIC_HEADERS = set(map(compute_term_key, ("topic", "topic name", "group", "category", "theme", "to")))


def load_topic_mapping(topics: TopicMapping) -> dict[str, str]:
    """Return the topic of each term key. A topic's name is one of its terms, unless that term is mapped elsewhere."""
    topic_by_key, name_by_key = dict[str, str](), dict[str, str]()
    try:
        entries = _read_entries(Path(topics)) if isinstance(topics, str | Path) else dict(topics).items()
        for term, topic in _iter_pairs(entries):
            topic = name_by_key.setdefault(compute_term_key(topic), topic)
            if (previous := topic_by_key.setdefault(compute_term_key(term), topic)) != topic:
                raise InputError(f"the term {term!r} is mapped to both {previous!r} and {topic!r}. Keep one.")
    except (ValueError, TypeError, OSError, csv.Error) as error:
        raise InputError(f"{format_option('topics')}: {error}") from None
    return name_by_key | topic_by_key


def _read_entries(path: Path) -> list[Any]:
    text = read_text(path).strip()
    if path.suffix.lower() == ".json":
        try:  # objects become tuples of pairs, so that a repeated key is not lost
            entries = json.loads(text, object_pairs_hook=tuple)
        except json.JSONDecodeError as error:
            raise InputError(f"{path} is not valid JSON: {error}.") from None
        if not isinstance(entries, list | tuple):
            raise InputError(f'{path} holds no mapping. Write {{"term": "topic"}}.')
        is_records = isinstance(entries, list)
        return [_parse_record(entry) if is_records and isinstance(entry, tuple) else entry for entry in entries]
    tables = (
        [
            cells
            for row in csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
            if (cells := [cell.strip() for cell in row if cell.strip()])
        ]
        for delimiter in "\t;,"
    )
    rows = max(tables, key=lambda table: (sum(len(row) == 2 for row in table), sum(map(len, table))))
    header = list(map(compute_term_key, rows[0])) if rows else []
    for step in (1, -1):
        if len(header) == 2 and header[::step][0] in _TERM_HEADERS and header[::step][1] in _TOPIC_HEADERS:
            return [row[::step] for row in rows[1:]]
    return rows


def _parse_record(pairs: tuple[tuple[str, Any], ...]) -> tuple[Any, Any]:
    record = {compute_term_key(name): value for name, value in pairs}
    terms = record.get("term", record.get("aspect"))
    return record.get("topic"), terms if isinstance(terms, list) else [terms]


def _iter_pairs(entries: Iterable[Any]) -> Iterator[tuple[str, str]]:
    """Yield each (term, topic). An entry is a (term, topic) or a (topic, terms)."""
    for entry in entries:
        message = f"{entry!r:.100} is not a term and its topic, or a topic and a list of its terms."
        if not isinstance(entry, list | tuple) or len(entry) != 2 or not isinstance(entry[1], Iterable):
            raise InputError(message)
        for term, topic in [entry] if isinstance(entry[1], str) else [(term, entry[0]) for term in entry[1]]:
            if not all(isinstance(value, str) and value.strip() for value in (term, topic)):
                raise InputError(message)
            yield term.strip(), topic.strip()
