"""JSON files that have a format version and a typed schema."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from absa_corpora.errors import InputError
from absa_corpora.storage.atomic_writes import write_text
from absa_corpora.storage.output_directory import is_unfinished
from absa_corpora.utils.type_checking import check_type

FORMAT_VERSION = 1


def read_versioned_json[T](path: Path, schema: type[T], command: str) -> T:
    """Return the content of `path`, which `command` writes as the last file of its directory.

    Raises:
        InputError: The file is missing, has a newer format, or does not match the TypedDict `schema`.
    """
    if not path.is_file():
        if is_unfinished(path.parent):
            raise InputError(f"{path.parent}: it is unfinished, and has no {path.name}. Run {command} again to resume.")
        cause = f"it has no {path.name}" if path.parent.is_dir() else "no such directory"
        raise InputError(f"{path.parent}: {cause}. Give a directory that {command} has finished writing.")
    try:
        content = json.loads(path.read_bytes())
        if (version := int(content["format_version"])) <= FORMAT_VERSION:
            check_type(content, schema, path.name)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: the file is corrupt. Write the directory again with {command}.") from error
    require_supported_version(path, version)
    return cast(T, content)


def require_supported_version(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: format {version} is newer than this version can read. Upgrade robust-absa.")


def write_versioned_json(path: Path, content: Mapping[str, Any]) -> None:
    write_text(path, json.dumps({"format_version": FORMAT_VERSION, **content}, indent=2) + "\n")
