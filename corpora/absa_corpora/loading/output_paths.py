"""The one check, before any work, that a command's outputs leave its inputs and all stored results as they are."""

import os
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from absa_corpora.errors import InputError
from absa_corpora.loading.corpus_source import CorpusSource
from absa_corpora.loading.split_discovery import has_data_name, is_hidden
from absa_corpora.storage.manifest import MANIFEST_FILE
from absa_corpora.storage.output_directory import PUBLICATION_RECORD, STAGING_DIRECTORY, list_published_files

_MODEL_MARKERS = ("run.json", "grid.json", "config.json")


def check_output_paths(
    outputs: Iterable[str | Path | None], inputs: Iterable[object], *, are_directories: bool = False
) -> None:
    """Raise InputError if an output is, contains, replaces or would become part of an input. Links are followed.

    Args:
        outputs: The files to write, or with `are_directories`, the directories. None is ignored.
        inputs: Corpus sources, and paths of runs, models and other files. Values that name no local path are ignored.
        are_directories: Whether the outputs are directories that will hold data files.
    """
    output_paths = [Path(output) for output in outputs if output is not None]
    input_paths = [path for source in inputs for path in _list_input_paths(source) if path.exists()]
    for first, second in combinations(output_paths, 2):
        if first.resolve() == second.resolve():
            raise InputError(f"{first} is given for two outputs. Give each its own path.")
    for output in output_paths:
        for path in input_paths:
            if conflict := _find_conflict(output, path, are_directories):
                raise InputError(f"{output} {conflict}. Write to another path.")
        for path in (output, output.resolve()):
            names = list_published_files(path.parent)
            if names and path.name in (*names, PUBLICATION_RECORD, STAGING_DIRECTORY):
                raise InputError(f"{output} belongs to the stored output in {path.parent}. Write to another path.")


def _list_input_paths(value: object) -> list[Path]:
    if isinstance(value, CorpusSource):
        return value.list_paths()
    return [Path(value)] if isinstance(value, str | os.PathLike) else []


def _find_conflict(output: Path, input_path: Path, is_directory: bool) -> str | None:
    if output.exists():
        members = _list_members(input_path) if input_path.is_dir() else []
        for path in (input_path, *members):
            if output.samefile(path):
                return "is also an input"
            if output.is_dir() and any(map(output.samefile, _list_ancestors(path))):
                return f"contains the input {path}"
    root = input_path.resolve()
    for path in (output.resolve(), output.parent.resolve() / output.name):
        if root in path.parents and not is_hidden(path.relative_to(root)) and not _is_model(root):
            if (root / MANIFEST_FILE).exists():
                return f"is among the shards of {input_path}, where it would break pandas.read_parquet"
            if is_directory or has_data_name(path):
                return f"is inside the corpus {input_path}, and would be read as part of it"
    return None


def _list_members(directory: Path) -> list[Path]:
    """The files that are read from an input directory. Reports that were saved there earlier are not among them."""
    if _is_model(directory):
        paths = [directory / name for name in list_published_files(directory)] or list(directory.iterdir())
        paths += [file for path in paths if _is_model(path) for file in path.iterdir()]
    else:
        paths = list(filter(has_data_name, directory.rglob("*")))
    return [path for path in paths if path.is_file()]


def _list_ancestors(path: Path) -> set[Path]:
    """The directories that hold `path`, or the target of a link on the way to it."""
    return {*path.resolve().parents, path.absolute().parent.resolve(), *path.absolute().parent.resolve().parents}


def _is_model(directory: Path) -> bool:
    return any((directory / name).exists() for name in _MODEL_MARKERS)
