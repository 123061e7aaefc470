"""Write sentences and their variants as a directory of shards, with its manifest."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypedDict

from absa_augment.analysis.analyzer import analyze_sentences
from absa_augment.language.language_detection import detect_foreign_language
from absa_augment.operations.base import OperationContext
from absa_augment.operations.phrase_pool import PhrasePool
from absa_augment.pipeline.aspectset import AspectSet
from absa_augment.pipeline.executor import TaskExecutor
from absa_augment.pipeline.job import AugmentationJob
from absa_augment.pipeline.sentence_records import SentenceRecord, batch_records
from absa_augment.pipeline.variant_generator import VariantGenerator
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.errors import ExecutionError
from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.storage.atomic_writes import replace_atomically, write_text
from absa_corpora.storage.manifest import MANIFEST_FILE, CorpusSummary, Manifest, OperationCounts, ShardMetadata
from absa_corpora.storage.output_directory import OutputDirectory
from absa_corpora.storage.shards import (
    SENTENCES_PER_SHARD,
    SHARD_SCHEMA,
    UNLABELLED_FILE,
    UnlabelledSpan,
    build_table,
    format_shard_name,
    write_shard,
    write_unlabelled_spans,
)
from absa_corpora.storage.versioned_json import write_versioned_json
from absa_corpora.utils.garbage_collection import pause_garbage_collection
from absa_corpora.utils.hashing import hash_file, matches_checksum
from absa_corpora.utils.logging import logger
from absa_corpora.utils.progress import track_progress


class _ShardResult(TypedDict):
    """Staged beside each finished shard, so that an interrupted job keeps it. The counts are by operation."""

    shard: ShardMetadata
    written: Mapping[str, int]
    skipped: Mapping[str, Mapping[str, int]]


def get_pool_path(directory: OutputDirectory) -> Path:
    """Return the file from which the workers read the phrases. They cache it by name, so that has the job's hash."""
    return directory.staging_directory.absolute() / f"_pool-{directory.job_hash}.parquet"


def write_augmented_shards(
    directory: OutputDirectory,
    records: Iterable[SentenceRecord],
    record_count: int,
    job: AugmentationJob,
    summary: CorpusSummary,
    executor: TaskExecutor,
    unlabelled_spans: Iterable[UnlabelledSpan] | None = None,
) -> None:
    """Write the shards that are not staged yet, then the manifest, and publish `directory`.

    Workers write to temporary names, so one that outlives its command cannot corrupt a later command's shard.
    """
    staging_directory, pool_path = directory.staging_directory, get_pool_path(directory)
    result_paths, split_counts = list[Path](), Counter[Any]()

    def iter_pending_tasks() -> Iterator[tuple[tuple[Path, Path, int], tuple[Any, ...]]]:
        for index, batch in enumerate(batch_records(records, SENTENCES_PER_SHARD)):
            split_counts.update(record.split for record in batch for a in record.sentence.aspects if a.polarity)
            name = format_shard_name(index)
            result_paths.append(result_path := staging_directory / f"_{name}.json")
            if result_path.exists() and matches_checksum(
                staging_directory / name, _read_result(result_path)["shard"]["sha256"]
            ):
                advance(len(batch))
            else:
                temporary_path = pool_path.with_name(f"_{directory.job_hash}-{name}")
                yield (temporary_path, result_path, len(batch)), (temporary_path, name, batch, pool_path, job)

    if finished_count := len(list(staging_directory.glob("_*.parquet.json"))):
        logger.info("Resuming after %d finished shards.", finished_count)
    with track_progress("Writing", record_count) as advance:
        for (temporary_path, result_path, size), result in executor.map_tasks(_generate_shard, iter_pending_tasks()):
            temporary_path.replace(staging_directory / result["shard"]["file"])
            write_text(result_path, json.dumps(result))
            advance(size)
    results = list(map(_read_result, result_paths))
    operations = {op: _sum_counts(op, results) for op in [ORIGINAL, *(chain.name for chain in job.registry.chains)]}
    manifest = Manifest(**summary, splits=split_counts, operations=operations, shards=[r["shard"] for r in results])
    if unlabelled_spans is not None:
        manifest["unlabelled"] = write_unlabelled_spans(staging_directory, unlabelled_spans)
    write_versioned_json(staging_directory / MANIFEST_FILE, directory.job_parameters | manifest)
    directory.publish(*([] if unlabelled_spans is None else [UNLABELLED_FILE]))


def _read_result(path: Path) -> _ShardResult:
    result: _ShardResult = json.loads(path.read_bytes())
    return result


def _sum_counts(op: str, results: Sequence[_ShardResult]) -> OperationCounts:
    skipped: Counter[str] = Counter()
    for result in results:
        skipped.update(result["skipped"].get(op, {}))
    return {"written": sum(r["written"].get(op, 0) for r in results), "skipped": dict((+skipped).most_common())}


def _generate_shard(
    path: Path, name: str, records: Sequence[SentenceRecord], pool_path: Path, job: AugmentationJob
) -> _ShardResult:
    """Write the shard `name` to `path`. Dev records get no variants. A record is parsed only if it has no opinions."""
    if not pool_path.exists():
        raise ExecutionError(
            f"A worker cannot access {pool_path.parent}. Write to a directory that all machines share, at one path."
        )
    requirements = job.registry.requirements
    unparsed = [record for record in records if requirements.opinions and record.split != "dev" and not record.opinions]
    analyses = analyze_sentences([record.sentence for record in unparsed], None, True) if unparsed else []
    opinions_by_id = {record.sentence_id: a.opinions for record, a in zip(unparsed, analyses, strict=True)}
    generator, pool = VariantGenerator(job), _load_pool(pool_path) if requirements.phrases else None
    with pause_garbage_collection(), replace_atomically(path) as temporary_path:
        for sentence_id, _, sentence, split, opinions in records:
            targets = tuple([index for index, aspect in enumerate(sentence.aspects) if aspect.polarity])
            context = OperationContext(
                sentence, targets, job.protect, pool, opinions or opinions_by_id.get(sentence_id)
            )
            generator.add_original(context, sentence_id, split)
            if split == "dev":
                continue
            if job.skips_foreign_texts and detect_foreign_language(sentence.text):
                generator.skip_variants(SkipReason.NOT_ENGLISH)
            else:
                generator.add_variants()
        write_shard(temporary_path, build_table(generator.rows, SHARD_SCHEMA))
        shard = ShardMetadata(file=name, rows=len(generator.rows), sha256=hash_file(temporary_path))
    return {"shard": shard, "written": generator.written_counts, "skipped": generator.skipped_counts}


@lru_cache(maxsize=1)
def _load_pool(path: Path) -> PhrasePool:
    return PhrasePool(AspectSet(path))
