"""The shard format: one row is one labelled aspect in one version of its sentence. See docs/formats.md."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from absa_corpora.errors import InputError
from absa_corpora.storage.manifest import ShardMetadata, read_manifest
from absa_corpora.utils.hashing import hash_file, matches_checksum

SENTENCES_PER_SHARD = 1000
UNLABELLED_FILE = "_unlabelled.parquet"
UnlabelledSpan = tuple[str, str, int | None, int | None]  # split, text, start, end

_RANGE_FIELDS = [("start", pa.int32()), ("end", pa.int32())]
SHARD_SCHEMA = pa.schema(
    [
        ("example_id", pa.string()),
        ("sentence_id", pa.string()),
        ("view_id", pa.string()),
        ("parent_view_id", pa.string()),
        ("split", pa.string()),
        ("op", pa.string()),
        ("variant", pa.int32()),
        ("text", pa.string()),
        ("aspect", pa.string()),
        *_RANGE_FIELDS,
        ("polarity", pa.string()),
        ("source_text", pa.string()),
        ("source_polarity", pa.string()),
        ("added", pa.list_(pa.struct([("aspect", pa.string()), *_RANGE_FIELDS, ("polarity", pa.string())]))),
        ("edits", pa.list_(pa.struct(_RANGE_FIELDS))),
    ]
)
_UNLABELLED_SCHEMA = pa.schema([("split", pa.string()), ("text", pa.string()), *_RANGE_FIELDS])


def format_shard_name(index: int) -> str:
    return f"part-{index:05}.parquet"


def write_shard(path: Path, table: pa.Table) -> None:
    pq.write_table(table, path, compression="zstd", use_dictionary=False)


def build_table(rows: Sequence[tuple[Any, ...]], schema: pa.Schema) -> pa.Table:
    """Convert tuples whose fields are in the order of `schema`."""
    return pa.Table.from_batches([pa.RecordBatch.from_struct_array(pa.array(rows, pa.struct(schema)))], schema)


def read_shards(
    directory: Path,
    columns: list[str],
    *,
    split: str | None = None,
    ops: Sequence[str] | None = None,
    max_shard_count: int | None = None,
) -> Iterator[pa.Table]:
    """Yield the rows of `split` and `ops` in each shard of the manifest, or in `max_shard_count` evenly spaced ones.

    Raises:
        InputError: A shard does not match its checksum.
    """
    shards = read_manifest(directory)["shards"]
    filters = [(name, "in", values) for name, values in [("split", split and [split]), ("op", ops)] if values]
    for shard in shards[:: math.ceil(len(shards) / max_shard_count) if max_shard_count else 1]:
        yield pq.read_table(_verify_file(directory, shard), columns=columns, filters=filters or None)


def write_unlabelled_spans(directory: Path, rows: Iterable[UnlabelledSpan]) -> ShardMetadata:
    """Write the spans that have no label, and with null offsets, the texts that have no aspect."""
    path, row_count = directory / UNLABELLED_FILE, 0
    with pq.ParquetWriter(path, _UNLABELLED_SCHEMA, compression="zstd") as writer:
        for batch in batched(rows, 10_000):
            writer.write_table(build_table(batch, _UNLABELLED_SCHEMA))
            row_count += len(batch)
    return ShardMetadata(file=path.name, rows=row_count, sha256=hash_file(path))


def read_unlabelled_spans(directory: Path) -> Iterator[pa.Table]:
    """Yield the table of `write_unlabelled_spans`, if the shards have one."""
    if metadata := read_manifest(directory).get("unlabelled"):
        yield pq.read_table(_verify_file(directory, metadata))


def are_shards_intact(directory: Path) -> bool:
    """Whether the manifest is readable, and every file that it lists matches its checksum."""
    try:
        manifest = read_manifest(directory)
        for metadata in filter(None, [*manifest["shards"], manifest.get("unlabelled")]):
            _verify_file(directory, metadata)
    except InputError:
        return False
    return True


def _verify_file(directory: Path, metadata: ShardMetadata) -> Path:
    if not matches_checksum(path := directory / Path(metadata["file"]).name, metadata["sha256"]):
        raise InputError(
            f"{path}: the shard is missing or has changed. Copy it again, or rerun `mix`. To train on rows that "
            "you filtered, write them with absa_corpora.write_shards(frame, directory)."
        )
    return path
