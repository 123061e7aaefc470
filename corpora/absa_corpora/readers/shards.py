"""A directory written by `mix` or `probe`, read as a corpus."""

from collections.abc import Iterator
from pathlib import Path

from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.schema.rows import Row, SourceLocation
from absa_corpora.storage.shards import read_shards

_COLUMNS = ["example_id", "op", "text", "aspect", "start", "end", "polarity"]


def read_rows(directory: Path, split: str) -> Iterator[Row]:
    """Yield the originals of the train or dev split, or all rows of a probe (the test split), with their groups."""
    for table in read_shards(directory, _COLUMNS, split=split, ops=None if split == "test" else [ORIGINAL]):
        for example_id, op, text, term, start, end, label in zip(*table.to_pydict().values(), strict=True):
            row = Row(SourceLocation("example", example_id), text, term, start, end, label, is_category=start is None)
            yield row._replace(group=example_id, strategy=op) if split == "test" else row
