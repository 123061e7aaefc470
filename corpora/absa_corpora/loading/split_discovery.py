"""Assign the files of a user's directory to the splits of a corpus."""

import re
from collections import defaultdict
from pathlib import Path

from absa_corpora.errors import InputError
from absa_corpora.storage.output_directory import is_unfinished
from absa_corpora.utils.logging import logger

_DATA_SUFFIXES = frozenset(
    ".csv .tsv .txt .xlsx .xlsm .xls .ods .json .jsonl .ndjson .parquet .xml .gold .seg .raw .dat .apc".split()
)
_SPLIT_PATTERNS = {
    split: re.compile(rf"(?<![a-z])({words})(set|data)?(?![a-z])")
    for split, words in {"train": "train|training", "dev": "dev|val|valid|validation", "test": "test|testing"}.items()
}


def discover_splits(directory: Path) -> dict[str | None, list[Path]]:
    """Group the data files by the split in their names. If no name has one, all are under the key None."""
    if is_unfinished(directory):
        raise InputError(f"{directory}: the command that writes it has not finished. Run that command again.")
    paths_by_split: dict[str | None, list[Path]] = defaultdict(list)
    for path in _list_data_files(directory):
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(path.relative_to(directory))).lower()
        splits = [split for split, pattern in _SPLIT_PATTERNS.items() if pattern.search(name)]
        paths_by_split[splits[0] if len(splits) == 1 else None].append(path)
    if not paths_by_split:
        raise InputError(f"{directory}: the directory has no data file. See docs/data.md for the formats.")
    if len(paths_by_split) > 1 and None in paths_by_split:
        raise InputError(
            f"{paths_by_split[None][0]}: the name does not say train, dev or test, as the other files' names do. "
            "Rename or move it."
        )
    return dict(paths_by_split)


def is_hidden(relative_path: Path) -> bool:
    return any(name.startswith((".", "_", "~$")) for name in relative_path.parts)


def has_data_name(path: Path) -> bool:
    return path.suffix.lower() in _DATA_SUFFIXES and not re.match(r"(?i)readme|licen[cs]e|.*\.rejects", path.name)


def _list_data_files(directory: Path) -> list[Path]:
    paths = [p for p in sorted(directory.rglob("*")) if p.is_file() and not is_hidden(p.relative_to(directory))]
    if ignored_names := [path.name for path in paths if not has_data_name(path)]:
        logger.warning("%s: these are not read as data: %s", directory, ", ".join(ignored_names[:8]))
    return list(filter(has_data_name, paths))
