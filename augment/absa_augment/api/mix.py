"""`mix`: from a labelled corpus to training shards."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from absa_augment.analysis.parsers.registry import DEFAULT_PARSER
from absa_augment.operations.base import Requirements
from absa_augment.operations.phrase_pool import MAX_PHRASE_COUNT, select_phrases
from absa_augment.operations.registry import resolve_operations
from absa_augment.pipeline.aspectset import AspectSet, write_phrases
from absa_augment.pipeline.corpus_analysis import analyze_records, check_language
from absa_augment.pipeline.corpus_store import CorpusStore, KeyFilter, open_corpus_store
from absa_augment.pipeline.dev_split import select_dev_keys
from absa_augment.pipeline.executor import TaskExecutor
from absa_augment.pipeline.job import AugmentationJob
from absa_augment.pipeline.shard_writer import get_pool_path, write_augmented_shards
from absa_augment.schema.opinions import SentenceOpinions
from absa_augment.schema.phrases import Phrase
from absa_corpora.errors import InputError, format_option, require_positive
from absa_corpora.loading.corpus_loader import resolve_corpora, resolve_corpus
from absa_corpora.loading.corpus_source import CorpusSource
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.schema.input_options import CorpusArgument
from absa_corpora.schema.rows import RejectedRow
from absa_corpora.storage.manifest import MANIFEST_FILE, CorpusSummary, Manifest, read_manifest
from absa_corpora.storage.output_directory import OutputDirectory
from absa_corpora.storage.shards import are_shards_intact
from absa_corpora.utils.hashing import hash_sentence, hash_values
from absa_corpora.utils.logging import log_warnings, logger


def mix(
    corpus: CorpusArgument,
    output: str | Path,
    *,
    aspectset: str | Path | pd.DataFrame | None = None,
    ops: str | Sequence[Any] | None = None,
    code: str | Path | None = None,
    variants: int = 4,
    dev: CorpusArgument | None = None,
    dev_fraction: float = 0.1,
    exclude: CorpusArgument | list[CorpusArgument] = (),
    protect: bool = True,
    seed: int = 0,
    workers: int = 1,
    scheduler: str | None = None,
    overwrite: bool = False,
) -> Manifest:
    """Write a corpus and its variants as shards. An interrupted call with the same arguments is resumed.

    No sentence of the dev set, the corpus's test split or `exclude` contributes to a training row.

    Args:
        corpus: The labelled corpus. A bare name or directory stands for its train split.
        output: The directory to write.
        aspectset: The phrases to add. By default they are extracted from `corpus`.
        ops: Names of operations, "default", "none", and your own functions, classes or nlpaug augmenters.
        code: A Python file whose operations `ops` can name. See docs/extending.md.
        variants: The number of draws of each operation.
        dev: The dev set. The default is the corpus's dev split, or else `dev_fraction` of its reviews.
        dev_fraction: The share of the reviews to hold out if there is no dev set.
        exclude: Corpora whose sentences must not be trained on.
        protect: Keep perturbations from changing negations and opinion words.
        seed: The same input, options and seed give the same rows.
        workers: The number of processes.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        overwrite: Replace other shards in `output`.

    Returns:
        The manifest of `output`.

    Raises:
        InputError: An input or an operation is invalid, or `output` holds other files.
        ExecutionError: A resource could not be installed, or the workers were lost.
    """
    require_positive("variants", variants)
    if not 0 <= dev_fraction < 1:
        raise InputError(f"{format_option('dev_fraction')} is {dev_fraction}. Give a share from 0 to below 1.")
    registry = resolve_operations(ops, code)
    source, exclude_sources = resolve_corpus(corpus), resolve_corpora(exclude)
    dev_source = None if dev is None else resolve_corpus(dev)
    check_output_paths([output], [source, dev_source, aspectset, code, *exclude_sources], are_directories=True)
    phrase_source = None if aspectset is None else AspectSet(aspectset)
    if not dev_source and "dev" in source.splits:
        dev_source = source.select_split("dev")
    with ExitStack() as stack:
        executor = stack.enter_context(TaskExecutor(workers, scheduler))
        store = stack.enter_context(open_corpus_store(source, "train"))
        dev_store = stack.enter_context(open_corpus_store(dev_source, "dev")) if dev_source else store
        has_foreign_texts = registry.needs_english and check_language(store)
        job = AugmentationJob(
            registry=registry, variant_count=variants, seed=seed, protect=protect, skips_foreign_texts=has_foreign_texts
        )
        excluded_keys = _read_excluded_keys(source, exclude_sources)
        if dev_source:
            dev_keys = dev_store.get_keys()
            held_out_keys = dev_keys | excluded_keys | _hash_rejected_rows(dev_store.corpus.rejected_rows)
        else:
            dev_keys = select_dev_keys(store, dev_fraction, seed, lambda key: key not in excluded_keys)
            held_out_keys = dev_keys | excluded_keys

        def is_training_key(key: str) -> bool:
            return key not in held_out_keys

        def is_dev_key(key: str) -> bool:
            return key in dev_keys and key not in excluded_keys

        if not next(store.iter_records(is_training_key), None):
            raise InputError(
                f"{store.corpus.name}: every sentence is in {format_option('dev')}, {format_option('exclude')} or the "
                "test split. Give other corpora."
            )
        phrases = (
            select_phrases(_warn_of_other_corpus(phrase_source, store), is_training_key) if phrase_source else None
        )
        stores = [store, dev_store] if dev_source else [store]
        job_parameters = job.describe(stores, phrases) | {"dev": "given" if dev_source else dev_fraction}
        if not dev_source and store.has_review_ids:
            job_parameters["dev_unit"] = "review"
        job_parameters["exclude"] = hash_values(*sorted(excluded_keys))
        directory = OutputDirectory(Path(output), job_parameters, MANIFEST_FILE, overwrite, are_shards_intact)
        if not stack.enter_context(directory).is_finished:
            opinions, pool_path = dict[str, SentenceOpinions | None](), get_pool_path(directory)
            if pool_path.exists():
                phrases = list(AspectSet(pool_path))
            else:
                if phrases is None:
                    phrases, opinions = _extract_phrases(store, is_training_key, registry.requirements, executor)
                write_phrases(pool_path, [phrases], {})
            records = chain(
                (
                    r._replace(opinions=opinions.get(r.sentence_id))
                    for r in store.iter_records(is_training_key, "train")
                ),
                dev_store.iter_records(is_dev_key, "dev"),
            )
            unlabelled_spans = chain(
                store.iter_unlabelled_spans(is_training_key, "train"),
                dev_store.iter_unlabelled_spans(is_dev_key, "dev"),
            )
            omitted_keys = {"excluded": excluded_keys, "in the dev set": dev_keys if dev_source else set()}
            summary = CorpusSummary(
                corpora=[each.corpus.name for each in stores],
                parser=phrase_source.parser_name if phrase_source else DEFAULT_PARSER.name,
                phrases=len(phrases),
                left_out=store.count_omitted_aspects(omitted_keys),
            )
            write_augmented_shards(directory, records, sum(map(len, stores)), job, summary, executor, unlabelled_spans)
    return read_manifest(Path(output))


def _read_excluded_keys(source: CorpusSource, exclude_sources: list[CorpusSource]) -> set[str]:
    """Return the sentence keys of `exclude_sources`, and of the test split of `source`."""
    keys: set[str] = set()
    for corpus in (each.open("test") for each in exclude_sources):
        keys.update(hash_sentence(row.text) for row, _ in corpus.iter_entries())
        keys |= _hash_rejected_rows(corpus.rejected_rows)
        log_warnings(corpus.notices)
    if test_source := source.find_test_split():
        keys.update(map(hash_sentence, test_source.open("test").iter_texts()))
    return keys


def _hash_rejected_rows(rejected_rows: Sequence[RejectedRow]) -> set[str]:
    """A held-out sentence must stay out of training even if `skip_invalid` dropped its row."""
    return {hash_sentence(row.text) for _, row, _ in rejected_rows if isinstance(row.text, str)}


def _extract_phrases(
    store: CorpusStore, key_filter: KeyFilter, requirements: Requirements, executor: TaskExecutor
) -> tuple[list[Phrase], dict[str, SentenceOpinions | None]]:
    """Parse enough sentences to fill the pool. Also return their opinions by id, so that none is parsed twice."""
    phrases, opinions = list[Phrase](), dict[str, SentenceOpinions | None]()
    if requirements.phrases:
        keys = set(store.sample_texts(MAX_PHRASE_COUNT // 2, key_filter))
        records = store.iter_records(keys.__contains__)
        for batch, analyses in analyze_records(records, len(keys), DEFAULT_PARSER, requirements.opinions, executor):
            phrases += [phrase for analysis in analyses for phrase in analysis.phrases]
            opinions |= {
                record.sentence_id: analysis.opinions for record, analysis in zip(batch, analyses, strict=True)
            }
    return select_phrases(phrases, key_filter), opinions


def _warn_of_other_corpus(aspectset: AspectSet, store: CorpusStore) -> Iterator[Phrase]:
    """Yield the phrases, and then log how many of their sources are not in `store`."""
    total_count = external_count = 0
    for phrase in aspectset:
        total_count += 1
        external_count += hash_sentence(phrase.source_text) not in store
        yield phrase
    if external_count:
        logger.warning(
            "%d of the AspectSet's %d phrases come from another corpus (%s), not from %s.",
            *(external_count, total_count, aspectset.corpus_name or "not recorded", store.corpus.name),
        )
