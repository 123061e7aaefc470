"""The file that describes a finished directory of shards. See docs/formats.md."""

from pathlib import Path
from typing import NotRequired, TypedDict

from absa_corpora.storage.versioned_json import read_versioned_json

MANIFEST_FILE = "_manifest.json"


class ShardMetadata(TypedDict):
    file: str
    rows: int
    sha256: str


class OperationCounts(TypedDict):
    """An operation's written rows, and its skipped rows by reason, most frequent first."""

    written: int
    skipped: dict[str, int]


class CorpusSummary(TypedDict):
    """The input of a job. `left_out` counts the aspects that gave no row, by reason."""

    corpora: list[str]
    left_out: dict[str, int]
    parser: NotRequired[str | None]
    phrases: NotRequired[int]


class Manifest(CorpusSummary):
    """`splits` counts the original rows. `unlabelled` is the file of texts and spans that give no row.

    The file also holds the job parameters, such as `seed`.
    """

    splits: dict[str, int]
    operations: dict[str, OperationCounts]
    shards: list[ShardMetadata]
    unlabelled: NotRequired[ShardMetadata]


def read_manifest(directory: Path) -> Manifest:
    return read_versioned_json(directory / MANIFEST_FILE, Manifest, "`absa-augment mix` or `probe`")
