"""The cache of downloaded corpora and word resources."""

import os
from contextlib import suppress
from pathlib import Path

from absa_corpora.errors import ExecutionError


def get_cache_directory() -> Path:
    if directory := os.environ.get("ABSA_CACHE"):
        return Path(directory)
    import platformdirs  # GPU hosts do not have it, or pooch

    return platformdirs.user_cache_path("robust-absa")


def set_cache_permissions(path: Path) -> None:
    """Make a file or a tree as readable as the cache directory, and writable by its owner alone, as NLTK requires.

    An entry of another account, or on a read-only disk, is not changed.
    """
    mode = get_cache_directory().stat().st_mode & 0o755 | 0o700
    with suppress(OSError):
        for entry in (path, *path.rglob("*")):
            entry.chmod(mode if entry.is_dir() else mode & 0o644)


def get_corpus_cache_directory() -> Path:
    return get_cache_directory() / "corpora"


def download_corpus_file(url: str, sha256: str, relative_path: str) -> Path:
    """Return the cached copy of `url`, after downloading it if it is missing or does not match `sha256`."""
    import pooch

    path = get_corpus_cache_directory() / relative_path
    downloader = pooch.create(path.parent, "", registry={path.name: sha256}, urls={path.name: url}, retry_if_failed=2)
    try:
        downloader.fetch(path.name)
    except (OSError, ValueError) as error:
        raise ExecutionError(
            f"{url} could not be downloaded and verified ({type(error).__name__}). "
            f"Save it as DIRECTORY/{relative_path} and set ABSA_DATA=DIRECTORY."
        ) from None
    set_cache_permissions(path)
    return path
