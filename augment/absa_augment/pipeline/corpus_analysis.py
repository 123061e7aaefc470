"""Check the language of a stored corpus, and parse it on the workers."""

from collections.abc import Iterable, Iterator

from absa_augment.analysis.analyzer import SentenceAnalysis, analyze_sentences
from absa_augment.analysis.parsers.registry import ParserSpec
from absa_augment.language.language_detection import LANGUAGE_SAMPLE_SIZE, require_english
from absa_augment.language.lexicon import load_resource_versions
from absa_augment.pipeline.corpus_store import CorpusStore
from absa_augment.pipeline.executor import TaskExecutor
from absa_augment.pipeline.sentence_records import SentenceRecord, batch_records
from absa_corpora.utils.progress import track_progress

_RECORDS_PER_TASK = 500


def check_language(store: CorpusStore) -> bool:
    """Return whether some of the texts are not English, and raise InputError if many are.

    This also installs the word resources in this process, so that the workers do not all try to.
    """
    load_resource_versions()
    return require_english(store.corpus.name, list(store.sample_texts(LANGUAGE_SAMPLE_SIZE).values()))


def analyze_records(
    records: Iterable[SentenceRecord], total: int, parser: ParserSpec, detect_opinions: bool, executor: TaskExecutor
) -> Iterator[tuple[list[SentenceRecord], list[SentenceAnalysis]]]:
    """Yield batches of `records` with their analyses. `total` is their number, for the progress bar."""
    batches = batch_records(records, _RECORDS_PER_TASK)
    tasks = ((batch, ([record.sentence for record in batch], parser, detect_opinions)) for batch in batches)
    with track_progress("Parsing", total) as advance:
        for batch, analyses in executor.map_tasks(analyze_sentences, tasks):
            yield batch, analyses
            advance(len(batch))
