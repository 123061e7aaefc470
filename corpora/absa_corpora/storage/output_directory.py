"""An output directory that looks complete only when it is, and never overwrites other work."""

import json
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from absa_corpora.errors import InputError, format_option
from absa_corpora.storage.atomic_writes import write_text
from absa_corpora.utils.hashing import hash_values

STAGING_DIRECTORY, PUBLICATION_RECORD = "_partial", "_written.json"
_LOCK_FILE, _STAGED_PARAMETERS = "_lock", "_plan.json"
_MAX_VALUE_LENGTH = 60
# Format 1 does not record the kind of output, so it is derived from a key of each command's job parameters.
_KIND_BY_KEY = {"recipe": "a run", "shares": "a split corpus", "dev": "training shards", "inputs": "a probe"}


def list_published_files(directory: Path) -> list[str]:
    """Return the names of the files that an `OutputDirectory` published in `directory`."""
    return list(_read_json(directory / PUBLICATION_RECORD).get("files", []))


def remove_path(path: Path) -> None:
    """Remove a file, a link or a directory tree, if it exists."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def is_unfinished(directory: Path) -> bool:
    """Whether an `OutputDirectory` was started in `directory`, and has not published a complete result."""
    names = list_published_files(directory)
    return (directory / STAGING_DIRECTORY).is_dir() and not (names and (directory / names[-1]).exists())


class OutputDirectory:
    """A context manager for a directory that one process writes through `staging_directory`, and then publishes.

    With equal `job_parameters`, the staged files of an interrupted process are kept. Staged files whose names start
    with `_` or a dot are not published.

    Args:
        path: The directory.
        job_parameters: Everything that determines the result. `job_hash` is its hash.
        marker_name: The file that marks the directory as complete. It is removed first and published last.
        overwrite: Replace the output of other job parameters.
        is_intact: Verifies the content of a published directory.

    Attributes:
        is_published: This job has published its result before.
        is_finished: In addition, all its files exist and pass `is_intact`.
    """

    def __init__(
        self,
        path: Path,
        job_parameters: Mapping[str, Any],
        marker_name: str,
        overwrite: bool,
        is_intact: Callable[[Path], bool] = Path.exists,
    ) -> None:
        self.path, self.staging_directory = path, path / STAGING_DIRECTORY
        self.job_parameters: dict[str, Any] = json.loads(json.dumps(job_parameters))
        self.job_hash = hash_values(self.job_parameters)
        self._marker_name, self._overwrite, self._is_intact = marker_name, overwrite, is_intact
        self._lock = FileLock(path / _LOCK_FILE)
        self.is_published = self.is_finished = False

    def __enter__(self) -> Self:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file. Give a directory to write to.")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"{self.path}: another process is writing here. Wait, or use another directory.") from None
        try:
            self._prepare_staging_directory()
        except BaseException:
            self._release_lock()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        is_unused = [file.name for file in self.staging_directory.glob("*")] == [_STAGED_PARAMETERS]
        if self.is_finished or (is_unused and ((self.path / PUBLICATION_RECORD).exists() or self._is_empty())):
            shutil.rmtree(self.staging_directory, ignore_errors=True)
        self._release_lock()

    def publish(self, *hidden_names: str, keeps_previous: bool = False) -> None:
        """Replace the published files by the staged ones and `hidden_names`, or with `keeps_previous`, add to them."""
        names = [file.name for file in self.staging_directory.iterdir() if not file.name.startswith(("_", "."))]
        names = self._sort_names([*names, *hidden_names, *([] if keeps_previous else [self._marker_name])])
        previous_names = list_published_files(self.path)
        for name in names:
            if name not in previous_names and (self.path / name).exists():
                raise InputError(f"{self.path / name} was not written by robust-absa. Move it away, and run again.")
        for name in names if keeps_previous else [self._marker_name, *previous_names]:
            if Path(name).name not in ("", ".."):
                remove_path(self.path / Path(name).name)
        all_names = self._sort_names([*names, *previous_names]) if keeps_previous else names
        write_text(self.path / PUBLICATION_RECORD, json.dumps({"plan": self.job_parameters, "files": all_names}))
        for name in names:
            (self.staging_directory / name).replace(self.path / name)
        shutil.rmtree(self.staging_directory)

    def _sort_names(self, names: list[str]) -> list[str]:
        return sorted(set(names), key=lambda name: (name == self._marker_name, name))

    def _prepare_staging_directory(self) -> None:
        record = _read_json(self.path / PUBLICATION_RECORD)
        published, staged = record.get("plan"), _read_json(self.staging_directory / _STAGED_PARAMETERS)
        kind = _identify_kind(self.job_parameters)
        if other_kinds := {_identify_kind(parameters) for parameters in (published, staged) if parameters} - {kind}:
            raise InputError(
                f"{self.path} holds {other_kinds.pop()}, which cannot be replaced by {kind}. Use another directory."
            )
        if not self._overwrite:
            self.is_published = published == self.job_parameters and (self.path / self._marker_name).exists()
            is_complete = self.is_published and all((self.path / name).exists() for name in record["files"])
            self.is_finished = is_complete and self._is_intact(self.path)
            self._require_same_job(published if self.is_published else staged or published)
        if staged != self.job_parameters:
            shutil.rmtree(self.staging_directory, ignore_errors=True)
            write_text(self.staging_directory / _STAGED_PARAMETERS, json.dumps(self.job_parameters))

    def _require_same_job(self, previous: dict[str, Any] | None) -> None:
        requested, remedy = self.job_parameters, f"Use another directory, or set {format_option('overwrite', True)}."
        if previous and previous != requested:
            keys = [key for key in previous | requested if previous.get(key) != requested.get(key)]
            raise InputError(
                f"Output directory '{self.path}' was written with {_format_parameters(previous, keys)}, but "
                f"{_format_parameters(requested, keys)} was requested. {remedy}"
            )
        if not previous and not self._is_empty():
            raise InputError(f"Output directory '{self.path}' is not empty. {remedy}")

    def _is_empty(self) -> bool:
        return {file.name for file in self.path.iterdir()} <= {_LOCK_FILE, STAGING_DIRECTORY}

    def _release_lock(self) -> None:
        self._lock.release()
        with suppress(OSError):
            (self.path / _LOCK_FILE).unlink(missing_ok=True)
            self.path.rmdir()


def _identify_kind(job_parameters: dict[str, Any]) -> str:
    return next((kind for key, kind in _KIND_BY_KEY.items() if key in job_parameters), "other output")


def _format_parameters(job_parameters: dict[str, Any], keys: list[str]) -> str:
    values = (repr(job_parameters.get(key)) for key in keys)
    abbreviated = (value if len(value) <= _MAX_VALUE_LENGTH else f"<hash {hash_values(value)[:6]}>" for value in values)
    return ", ".join(map("{}={}".format, keys, abbreviated))


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return {}
