"""The AspectSet's Parquet file. See docs/formats.md."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from absa_augment.schema.phrases import Phrase
from absa_corpora.errors import InputError
from absa_corpora.schema.records import POLARITIES
from absa_corpora.storage.atomic_writes import replace_atomically
from absa_corpora.storage.shards import build_table
from absa_corpora.storage.versioned_json import FORMAT_VERSION, require_supported_version

_METADATA_KEY = b"robust_absa"
_REMEDY = "Write one with `absa-augment build-aspectset`."
_SCHEMA = pa.schema([(name, pa.int32() if name in ("start", "end") else pa.string()) for name in Phrase._fields])
_REQUIRED_COLUMNS = [name for name in Phrase._fields if name != "lead"]


class AspectSetMetadata(TypedDict):
    """`phrases` counts the phrases by polarity, and `skipped` the aspects with no phrase by reason."""

    corpus: str
    sha256: str
    parser: str
    resources: dict[str, str]
    phrases: Counter[str]
    skipped: Counter[str]


class AspectSet:
    """The phrases of a DataFrame, or of a file, which is read in batches. The user may have edited either.

    Attributes:
        corpus_name: The corpus that it was built from, if that is recorded.
        parser_name: The parser that built it, if that is recorded.
    """

    def __init__(self, source: str | Path | pd.DataFrame) -> None:
        self._source = source
        if isinstance(source, str | Path):
            if not Path(source).is_file():
                raise InputError(f"{source}: no such file. {_REMEDY}")
            try:
                file_metadata = pq.read_metadata(source)
                metadata = json.loads((file_metadata.metadata or {}).get(_METADATA_KEY, "{}"))
            except pa.ArrowException, OSError, ValueError:
                raise InputError(f"{source}: not a valid Parquet file. {_REMEDY}") from None
            require_supported_version(Path(source), metadata.get("format_version", FORMAT_VERSION))
            self._name, columns = str(source), file_metadata.schema.names
        else:
            self._name, columns, metadata = "The AspectSet", source.columns, source.attrs
        self.corpus_name: str | None = metadata.get("corpus")
        self.parser_name: str | None = metadata.get("parser")
        if missing := [name for name in _REQUIRED_COLUMNS if name not in columns]:
            raise InputError(f"{self._name}: not an AspectSet, as it has no column {missing[0]!r}. {_REMEDY}")

    def __iter__(self) -> Iterator[Phrase]:
        for index, row in enumerate(self._iter_rows()):
            lead = row.get("lead")
            phrase = Phrase._make([*(row[name] for name in _REQUIRED_COLUMNS), lead if isinstance(lead, str) else ""])
            if not _is_valid(phrase):
                raise InputError(
                    f"{self._name}, row {index}: {phrase.phrase!r} needs a polarity, a source_text, and integer "
                    "offsets with phrase[start:end] == aspect. Correct or remove the row."
                )
            yield phrase

    def _iter_rows(self) -> Iterator[dict[str, Any]]:
        if not isinstance(self._source, str | Path):
            yield from self._source.to_dict("records")
            return
        try:
            with pq.ParquetFile(self._source) as file:
                for batch in file.iter_batches(4096):
                    yield from batch.to_pylist()
        except pa.ArrowException, OSError:
            raise InputError(f"{self._name}: not a valid Parquet file. {_REMEDY}") from None


def write_phrases(path: Path, batches: Iterable[Sequence[Phrase]], metadata: Mapping[str, Any]) -> None:
    """`metadata` is read after the last batch, so the iterator may update it."""
    with (
        replace_atomically(path) as temporary_path,
        pq.ParquetWriter(temporary_path, _SCHEMA, compression="zstd") as file,
    ):
        for batch in batches:
            file.write_table(build_table(batch, _SCHEMA))
        file.add_key_value_metadata({_METADATA_KEY: json.dumps({"format_version": FORMAT_VERSION, **metadata})})


def _is_valid(phrase: Phrase) -> bool:
    text, aspect, start, end, polarity, *_ = phrase
    has_types = [type(value) for value in phrase] == [str, str, int, int, str, str, str]
    return has_types and 0 <= start < end <= len(text) and text[start:end] == aspect and polarity in POLARITIES
