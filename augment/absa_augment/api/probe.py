"""`probe`: an ARTS-style test set from any labelled corpus."""

from pathlib import Path

import pandas as pd

from absa_augment.operations.phrase_pool import select_phrases
from absa_augment.operations.registry import OperationRegistry
from absa_augment.pipeline.aspectset import AspectSet, write_phrases
from absa_augment.pipeline.corpus_analysis import check_language
from absa_augment.pipeline.corpus_store import open_corpus_store
from absa_augment.pipeline.executor import TaskExecutor
from absa_augment.pipeline.job import AugmentationJob
from absa_augment.pipeline.shard_writer import get_pool_path, write_augmented_shards
from absa_corpora.loading.corpus_loader import resolve_corpus
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.schema.input_options import CorpusArgument
from absa_corpora.storage.manifest import MANIFEST_FILE, CorpusSummary, Manifest, read_manifest
from absa_corpora.storage.output_directory import OutputDirectory
from absa_corpora.storage.shards import are_shards_intact
from absa_corpora.utils.logging import logger


def probe(
    corpus: CorpusArgument,
    output: str | Path,
    *,
    aspectset: str | Path | pd.DataFrame,
    seed: int = 0,
    workers: int = 1,
    scheduler: str | None = None,
    overwrite: bool = False,
) -> Manifest:
    """Write each aspect of a test set with its RevTgt, RevNon, AddDiff and AddSame variants.

    Args:
        corpus: The labelled test set. A bare name or directory stands for its test split.
        output: The directory to write.
        aspectset: The AspectSet of the training data. Only its reserved phrases are used, which `mix` never adds.
        seed: The same input and seed give the same rows.
        workers: The number of processes.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        overwrite: Replace another probe in `output`.

    Returns:
        The manifest of `output`.

    Raises:
        InputError: An input is invalid or not English, or `output` holds other files.
        ExecutionError: A resource could not be installed, or the workers were lost.
    """
    source = resolve_corpus(corpus)
    check_output_paths([output], [source, aspectset], are_directories=True)
    phrase_source, registry = AspectSet(aspectset), OperationRegistry(["revtgt", "revnon", "adddiff", "addsame"])
    with TaskExecutor(workers, scheduler) as executor, open_corpus_store(source, "test") as store:
        job = AugmentationJob(registry=registry, variant_count=1, seed=seed, skips_foreign_texts=check_language(store))
        name, phrases = store.corpus.name, select_phrases(phrase_source, lambda key: key not in store, reserved=True)
        if not phrases:
            logger.warning("The AspectSet has no reserved phrase from outside %s. Build it from training data.", name)
        job_parameters = job.describe([store], phrases)
        with OutputDirectory(Path(output), job_parameters, MANIFEST_FILE, overwrite, are_shards_intact) as directory:
            if not directory.is_finished:
                write_phrases(get_pool_path(directory), [phrases], {})
                summary = CorpusSummary(corpora=[name], phrases=len(phrases), left_out=store.count_omitted_aspects({}))
                write_augmented_shards(directory, store.iter_records(split="test"), len(store), job, summary, executor)
    return read_manifest(Path(output))
