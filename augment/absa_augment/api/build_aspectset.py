"""`build-aspectset`: parse a corpus, and select each labelled aspect's phrase."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from absa_augment.analysis.parsers.registry import DEFAULT_PARSER, PARSER_NAMES, ParserSpec
from absa_augment.language.lexicon import load_resource_versions
from absa_augment.pipeline.aspectset import AspectSetMetadata, write_phrases
from absa_augment.pipeline.corpus_analysis import analyze_records, check_language
from absa_augment.pipeline.corpus_store import open_corpus_store
from absa_augment.pipeline.executor import TaskExecutor
from absa_augment.schema.phrases import Phrase
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.errors import InputError, format_option, require_choice
from absa_corpora.loading.corpus_loader import resolve_corpus
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.schema.input_options import CorpusArgument


def build_aspectset(corpus: CorpusArgument, output: str | Path | None = None, **options: Any) -> pd.DataFrame:
    """Build the AspectSet of a corpus.

    Args:
        corpus: The labelled corpus. A bare name or directory stands for its train split.
        output: A Parquet file to write it to as well.
        **options: The keyword arguments of `write_aspectset`.

    Returns:
        One row per phrase. Its `attrs` are the result of `write_aspectset`.

    Raises:
        InputError: The corpus is invalid, is not English or gives no phrase.
        ExecutionError: A resource could not be installed, or the workers were lost.
    """
    with tempfile.TemporaryDirectory() as directory:
        path = output or Path(directory, "aspectset.parquet")
        metadata = write_aspectset(corpus, path, **options)
        frame = pd.read_parquet(path)
    frame.attrs = metadata
    return frame


def write_aspectset(
    corpus: CorpusArgument,
    output: str | Path,
    *,
    parser: str = "spacy",
    parser_model: str = "benepar_en3",
    workers: int = 1,
    scheduler: str | None = None,
) -> AspectSetMetadata:
    """Write the AspectSet of a corpus, without holding it in memory.

    Args:
        corpus: The labelled corpus. A bare name or directory stands for its train split.
        output: The Parquet file to write.
        parser: "spacy" or "benepar".
        parser_model: The name or directory of benepar's model.
        workers: The number of processes.
        scheduler: The address of a Dask scheduler, whose workers are used instead.

    Returns:
        The counts of phrases and skipped aspects, and the versions that produced them.

    Raises:
        InputError: The corpus is invalid, is not English or gives no phrase.
        ExecutionError: A resource could not be installed, or the workers were lost.
    """
    require_choice(format_option("parser"), parser, PARSER_NAMES)
    source = resolve_corpus(corpus)
    check_output_paths([output], [source, parser_model])
    spec = DEFAULT_PARSER if parser == DEFAULT_PARSER.name else ParserSpec(parser, parser_model)
    with TaskExecutor(workers, scheduler) as executor, open_corpus_store(source, "train") as store:
        check_language(store)
        metadata = AspectSetMetadata(
            corpus=store.corpus.name,
            sha256=store.corpus.sha256,
            parser=f"{spec.name} {Path(spec.model).name}".strip(),
            resources=load_resource_versions(),
            phrases=Counter(),
            skipped=Counter(),
        )

        def iter_phrase_batches() -> Iterator[list[Phrase]]:
            for _, analyses in analyze_records(store.iter_records(), len(store), spec, False, executor):
                results = [result for analysis in analyses for result in analysis.phrase_results]
                metadata["skipped"].update(result.value for result in results if isinstance(result, SkipReason))
                yield (phrases := [result for result in results if isinstance(result, Phrase)])
                metadata["phrases"].update(phrase.polarity for phrase in phrases)
            if not metadata["phrases"]:
                reasons = ", ".join(f"{reason} ({count})" for reason, count in metadata["skipped"].most_common())
                raise InputError(
                    f"{store.corpus.name}: no aspect gave a phrase: {reasons}. Use reviews with aspect spans."
                )

        write_phrases(Path(output), iter_phrase_batches(), metadata)
    return metadata
