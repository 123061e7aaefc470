"""Resolve a corpus argument, once, into a `CorpusSource`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from absa_corpora.errors import InputError, format_option
from absa_corpora.loading.corpus_source import (
    CorpusSource,
    FileSource,
    LoadedSource,
    NamedSource,
    ShardSource,
    TableSource,
)
from absa_corpora.loading.named_corpora import NAMED_CORPORA
from absa_corpora.loading.split_discovery import discover_splits
from absa_corpora.schema.input_options import CorpusArgument, Input
from absa_corpora.schema.records import Corpus
from absa_corpora.storage.manifest import MANIFEST_FILE, read_manifest


def resolve_corpus(argument: CorpusArgument) -> CorpusSource:
    """Identify what `argument` refers to. A name takes precedence over a directory, which `./name` selects.

    Raises:
        InputError: It does not exist, or is a directory whose files cannot be assigned to splits.
    """
    options = argument if isinstance(argument, Input) else Input(argument)
    if isinstance(corpus := options.corpus, Corpus):
        return LoadedSource(corpus.name, options, corpus=corpus)
    if not isinstance(corpus, str | os.PathLike):
        datasets = _get_datasets(corpus)
        name, splits = f"The {type(corpus).__name__}", list(filter(None, datasets))
        return TableSource(name, options, splits, tables_by_split=datasets or {None: corpus})
    name, split = _parse_split_suffix(os.fspath(corpus))
    if name in NAMED_CORPORA:
        options = Input(
            name, aspects=options.aspects, for_prediction=options.for_prediction, raw_texts=options.raw_texts
        )
        return NamedSource(name, options, list(NAMED_CORPORA[name].files), split)
    if ((path := Path(name)) / MANIFEST_FILE).exists():
        return ShardSource(name, options, list(read_manifest(path)["splits"]), split)
    if path.is_dir():
        paths = discover_splits(path)
        return FileSource(name, options, list(filter(None, paths)), split, paths_by_split=paths)
    if not path.is_file():
        raise InputError(f"{corpus}: no such file, directory or corpus. The names are: {', '.join(NAMED_CORPORA)}.")
    if split:
        raise InputError(f"{corpus}: a file has no splits. Remove ':{split}'.")
    return FileSource(name, options, paths_by_split={None: [path]})


def resolve_corpora(arguments: CorpusArgument | list[CorpusArgument]) -> list[CorpusSource]:
    """Resolve one argument, or each of a list or tuple."""
    return list(map(resolve_corpus, arguments if isinstance(arguments, list | tuple) else [arguments]))


def load_labelled_corpus(source: CorpusSource, default_split: str) -> Corpus:
    corpus = source.load(default_split)
    require_labels(corpus.name, any(aspect.polarity for _, aspect in corpus.iter_instances()))
    return corpus


def require_labels(corpus_name: str, has_labels: bool) -> None:
    if not has_labels:
        raise InputError(
            f"{corpus_name}: no aspect has a label. Give each a polarity, or set "
            f"{format_option('columns', 'polarity=NAME')}."
        )


def _get_datasets(corpus: Any) -> dict[str | None, Any]:
    """Return the Datasets of a DatasetDict by split, or nothing for any other table."""
    items = corpus.items() if isinstance(corpus, Mapping) else ()
    return {"dev" if split == "validation" else split: table for split, table in items if hasattr(table, "features")}


def _parse_split_suffix(argument: str) -> tuple[str, str | None]:
    name, _, split = argument.rpartition(":")
    return (name, split) if name and split in ("train", "dev", "test") else (argument, None)
