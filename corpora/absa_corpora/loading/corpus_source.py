"""A resolved corpus argument, with one class for each kind: files, a name, shards, a table or a loaded corpus."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from absa_corpora.errors import InputError
from absa_corpora.loading.named_corpora import NAMED_CORPORA, fetch_file, find_published_reader, get_local_path
from absa_corpora.readers import shards, tables
from absa_corpora.readers.formats import FileFormat, Reader, describe_format, detect_reader
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.records import Corpus
from absa_corpora.storage.manifest import MANIFEST_FILE
from absa_corpora.storage.output_directory import list_published_files
from absa_corpora.utils.hashing import hash_file, hash_values
from absa_corpora.validation.corpus_stream import CorpusStream


@dataclass(frozen=True)
class CorpusSource(ABC):
    """The result of `resolve_corpus`. No row has been read.

    Attributes:
        name: The argument without its ":SPLIT" suffix.
        options: The reading options.
        stored_splits: The splits that the corpus has. It is empty for a single file or table.
        selected_split: The split that the suffix names.
    """

    name: str
    options: Input
    stored_splits: Sequence[str] = ()
    selected_split: str | None = None

    @property
    def splits(self) -> Sequence[str]:
        """The splits that the argument stands for. It is empty if the argument names one."""
        return () if self.selected_split else self.stored_splits

    @abstractmethod
    def open(self, default_split: str) -> CorpusStream | Corpus:
        """Open `selected_split`, or `default_split` if none is selected and the corpus has splits."""

    def load(self, default_split: str, strict: bool = True) -> Corpus:
        """Read the split that `open` chooses into memory. See `CorpusStream.iter_entries` for `strict`."""
        corpus = self.open(default_split)
        return corpus if isinstance(corpus, Corpus) else corpus.collect(strict)

    def list_paths(self) -> list[Path]:
        """Return the local files or directories of the corpus."""
        return []

    def describe_formats(self, default_split: str) -> list[FileFormat]:
        return []

    def with_options(self, **changes: Any) -> Self:
        return replace(self, options=replace(self.options, **changes))

    def select_split(self, split: str) -> Self:
        """Return the source of another split, whose invalid rows go to their own file."""
        rejects = Path(self.options.rejects).with_suffix(f".{split}.csv")
        return replace(self, selected_split=split).with_options(rejects=rejects)

    def find_test_split(self) -> "CorpusSource | None":
        """Return the test split that belongs with this source, to read its texts. It may have no labels."""
        if self.selected_split == "test" or "test" not in self.stored_splits:
            return None
        columns = self.options.parse_columns() | {"polarity": ""}
        return self.select_split("test").with_options(columns=columns, for_prediction=True)

    def _choose_split(self, default_split: str) -> str | None:
        if not (self.selected_split or self.stored_splits):
            return None
        if (split := self.selected_split or default_split) not in self.stored_splits:
            available = ", ".join(f"{self.name}:{each}" for each in self.stored_splits) or "files that name no split"
            raise InputError(f"{self.name} has no {split} split. It has: {available}.")
        return split


class _FileBackedSource(CorpusSource):
    def open(self, default_split: str) -> CorpusStream:
        split = self._choose_split(default_split)
        name, paths = f"{self.name}:{split}" if split else self.name, self._fetch_files(split)
        hashes = {file_name: hash_file(path) for file_name, path in paths.items()}
        files = ((key, _select_reader(path, hashes[key])(path, self.options)) for key, path in paths.items())
        sha256 = hash_values(*hashes.values()) if len(paths) > 1 else next(iter(hashes.values()))
        return CorpusStream(name, files, sha256, self.options)

    def describe_formats(self, default_split: str) -> list[FileFormat]:
        paths = self._fetch_files(self._choose_split(default_split)).values()
        return [describe_format(path, _select_reader(path, hash_file(path))) for path in paths]

    @abstractmethod
    def _fetch_files(self, split: str | None) -> dict[str, Path]:
        """Return the split's files, by the names that messages use."""


@dataclass(frozen=True, kw_only=True)
class FileSource(_FileBackedSource):
    """A file, or a directory of files. Files that belong to no split are under the key None."""

    paths_by_split: Mapping[str | None, Sequence[Path]]

    def list_paths(self) -> list[Path]:
        return [Path(self.name)]

    def find_test_split(self) -> CorpusSource | None:
        """For a file that `split` wrote, this is the `test.jsonl` in the same directory."""
        if not (path := Path(self.name).resolve()).is_file():
            return super().find_test_split()
        test_path = path.with_name("test.jsonl")
        if path == test_path or not {path.name, test_path.name} <= set(list_published_files(path.parent)):
            return None
        return FileSource(str(test_path), Input(test_path), paths_by_split={None: [test_path]})

    def _fetch_files(self, split: str | None) -> dict[str, Path]:
        return {str(path): path for path in self.paths_by_split[split]}


class NamedSource(_FileBackedSource):
    """An entry of NAMED_CORPORA. A file is downloaded when its split is opened."""

    def list_paths(self) -> list[Path]:
        return list(map(get_local_path, NAMED_CORPORA[self.name].files.values()))

    def _fetch_files(self, split: str | None) -> dict[str, Path]:
        return {f"{self.name}:{split}": fetch_file(NAMED_CORPORA[self.name].files[str(split)])}


class ShardSource(CorpusSource):
    """A directory from `mix` or `probe`. Training shards give their dev split where a test split is the default."""

    def open(self, default_split: str) -> CorpusStream:
        uses_dev = default_split == "test" and "test" not in self.stored_splits
        split, path = str(self._choose_split("dev" if uses_dev else default_split)), Path(self.name)
        name = f"{self.name}:{split}"
        return CorpusStream(
            name, [(name, shards.read_rows(path, split))], hash_file(path / MANIFEST_FILE), self.options
        )

    def list_paths(self) -> list[Path]:
        return [Path(self.name)]


@dataclass(frozen=True, kw_only=True)
class TableSource(CorpusSource):
    """A table in memory, under the key None, or the tables of a DatasetDict."""

    tables_by_split: Mapping[str | None, Any]

    def open(self, default_split: str) -> CorpusStream:
        table = self.tables_by_split[self._choose_split(default_split)]
        name = f"The {type(table).__name__}"
        return CorpusStream(name, [(name, tables.read_table(name, table, self.options))], "", self.options)


@dataclass(frozen=True, kw_only=True)
class LoadedSource(CorpusSource):
    corpus: Corpus

    def open(self, default_split: str) -> CorpusStream | Corpus:
        if self.options.raw_texts != "always":
            return self.corpus
        return CorpusStream(self.name, [(self.name, [*self.corpus.rows, *self.corpus.text_rows])], "", self.options)


def _select_reader(path: Path, sha256: str) -> Reader:
    return find_published_reader(sha256) or detect_reader(path)
