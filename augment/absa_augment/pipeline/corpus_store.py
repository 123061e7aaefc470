"""A corpus in a temporary SQLite database, so that one of any size can be grouped by text and read repeatedly."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from absa_augment.pipeline.sentence_records import SentenceRecord, separate_repeated_aspects
from absa_corpora.errors import ExecutionError
from absa_corpora.loading.corpus_loader import require_labels
from absa_corpora.loading.corpus_source import CorpusSource
from absa_corpora.schema.records import POLARITIES, Aspect, Corpus
from absa_corpora.schema.rows import is_filled
from absa_corpora.storage.shards import UnlabelledSpan
from absa_corpora.utils.garbage_collection import pause_garbage_collection
from absa_corpora.utils.hashing import hash_sentence, hash_values
from absa_corpora.utils.logging import log_warnings
from absa_corpora.validation.corpus_stream import CorpusStream

type KeyFilter = Callable[[str], bool]  # a predicate on a sentence key


@contextmanager
def open_corpus_store(source: CorpusSource, default_split: str) -> Iterator[CorpusStore]:
    try:
        with closing(sqlite3.connect("")) as database:
            yield CorpusStore(database, source.open(default_split))
    except sqlite3.OperationalError as error:
        raise ExecutionError(
            f"The temporary copy of the corpus failed ({error}). Set TMPDIR to a disk with free space."
        ) from None


class CorpusStore:
    """A row of the table `texts` holds consecutive aspects that share a text. `reviews` maps keys to review ids."""

    @pause_garbage_collection()
    def __init__(self, database: sqlite3.Connection, corpus: CorpusStream | Corpus) -> None:
        self.database, self.corpus = database, corpus
        self._labelled_count = self._unlabelled_count = 0
        database.execute("CREATE TABLE reviews (key, review)")
        database.execute("CREATE TABLE unlabelled (key, text, start, end)")
        database.execute("CREATE TABLE texts (id, key, text, aspects, negative, neutral, positive)")
        database.executemany("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?)", self._iter_table_rows())
        require_labels(corpus.name, self._labelled_count > 0)
        database.execute("CREATE INDEX by_key ON texts (key, id)")
        log_warnings(corpus.notices)

    def __len__(self) -> int:
        return int(self.database.execute("SELECT count(*) FROM (SELECT DISTINCT key, id FROM texts)").fetchone()[0])

    def __contains__(self, key: str) -> bool:
        return self.database.execute("SELECT 1 FROM texts WHERE key = ?", [key]).fetchone() is not None

    @property
    def has_review_ids(self) -> bool:
        return self.database.execute("SELECT 1 FROM reviews").fetchone() is not None

    def iter_records(
        self, key_filter: KeyFilter = lambda _: True, split: str | None = None
    ) -> Iterator[SentenceRecord]:
        """Yield each labelled text with its aspects from anywhere in the corpus, in order of first occurrence."""
        rows = self.database.execute(
            """SELECT first.id, first.key, first.text, other.aspects
            FROM texts first CROSS JOIN texts other USING (key, id)
            WHERE first.rowid = (SELECT min(rowid) FROM texts WHERE key = first.key AND id = first.id)
            ORDER BY first.rowid, other.rowid"""
        )
        for (text_id, key, text), group in groupby(rows, itemgetter(0, 1, 2)):
            if key_filter(key):
                aspects = _decode_aspects(map(itemgetter(3), group))
                for index, sentence in separate_repeated_aspects(self.corpus.name, text, aspects):
                    yield SentenceRecord(f"{text_id}-{index}" if index else text_id, key, sentence, split)

    def iter_unlabelled_spans(self, key_filter: KeyFilter, split: str) -> Iterator[UnlabelledSpan]:
        """Yield each span with no label, and each text with no aspect, whose offsets are None."""
        rows = self.database.execute("SELECT DISTINCT * FROM unlabelled ORDER BY 1, 2, 3, 4")
        return ((split, text, start, end) for key, text, start, end in rows if key_filter(key))

    def get_keys(self) -> set[str]:
        return {key for (key,) in self.database.execute("SELECT key FROM texts UNION SELECT key FROM unlabelled")}

    def count_omitted_aspects(self, keys_by_reason: Mapping[str, set[str]]) -> dict[str, int]:
        """Count the aspects that give no row, by reason. `keys_by_reason` has the sentences that are omitted whole."""
        conflict_count, counted_keys = self.corpus.conflict_count, set[str]()
        counts = {"conflict": conflict_count, "unlabelled": self._unlabelled_count - conflict_count}
        for reason, keys in keys_by_reason.items():
            counts[reason] = sum(map(self._count_labelled_aspects, keys - counted_keys))
            counted_keys |= keys
        return counts

    def sample_texts(self, count: int, key_filter: KeyFilter = lambda _: True) -> dict[str, str]:
        """Return up to `count` texts by key. Keys are hashes, so the lowest are an unbiased sample."""
        rows = self.database.execute("SELECT key, min(text) FROM texts GROUP BY key ORDER BY key")
        return dict(islice(((key, text) for key, text in rows if key_filter(key)), count))

    def _count_labelled_aspects(self, key: str) -> int:
        rows = self.database.execute("SELECT aspects FROM texts WHERE key = ?", [key])
        return sum(bool(aspect.polarity) for aspect in _decode_aspects(blob for (blob,) in rows))

    def _iter_table_rows(self) -> Iterator[tuple[Any, ...]]:
        for text, entries in groupby(self.corpus.iter_entries(), lambda entry: entry[0].text):
            key, aspects, labels = hash_sentence(text), [], []
            for row, aspect in entries:
                if not (aspect and aspect.polarity):
                    span = (aspect.start, aspect.end) if aspect else (None, None)
                    self.database.execute("INSERT INTO unlabelled VALUES (?, ?, ?, ?)", [key, text, *span])
                if not aspect:
                    continue
                aspects.append((aspect.term, aspect.start, aspect.end, aspect.polarity, aspect.key))
                if aspect.polarity:
                    labels.append(aspect.polarity)
                if is_filled(row.review_id):
                    review_hash = hash_values(str(row.review_id).strip())
                    self.database.execute("INSERT INTO reviews VALUES (?, ?)", [key, review_hash])
            self._labelled_count += len(labels)
            self._unlabelled_count += len(aspects) - len(labels)
            if aspects:
                yield hash_values(text), key, text, marshal.dumps(aspects), *map(labels.__contains__, POLARITIES)


def _decode_aspects(blobs: Iterable[bytes]) -> list[Aspect]:
    return [Aspect(*fields) for blob in blobs for fields in marshal.loads(blob)]
