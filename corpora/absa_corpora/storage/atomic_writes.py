"""Write a file so that an interrupted write leaves the earlier version."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from absa_corpora.errors import InputError


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block raises no exception."""
    if path.is_dir():
        raise InputError(f"{path} is a directory. Give the path of a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f"_{secrets.token_hex(4)}.{path.name}")
    try:
        yield temporary_path
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replace_atomically(path) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8")
