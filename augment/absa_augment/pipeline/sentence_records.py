"""The unit of work: a text with all its aspects."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from absa_augment.schema.opinions import SentenceOpinions
from absa_corpora.errors import InputError
from absa_corpora.schema.records import Aspect, Sentence
from absa_corpora.validation.corpus_stream import assign_repeat_indices

MAX_ASPECTS_PER_TEXT = 100
_MEAN_CHARACTERS_PER_RECORD = 400  # the limit for a full batch, counting the text once per aspect


class SentenceRecord(NamedTuple):
    """`sentence_id` is a hash of the exact text, and `key` its `hash_sentence`."""

    sentence_id: str
    key: str
    sentence: Sentence
    split: str | None = None
    opinions: SentenceOpinions | None = None


def batch_records(records: Iterable[SentenceRecord], max_size: int) -> Iterator[list[SentenceRecord]]:
    """Yield up to `max_size` records at a time, and fewer if they are long, as each aspect's row repeats its text."""
    batch: list[SentenceRecord] = []
    character_count = 0
    for record in records:
        batch.append(record)
        character_count += len(record.sentence.text) * len(record.sentence.aspects)
        if len(batch) == max_size or character_count > _MEAN_CHARACTERS_PER_RECORD * max_size:
            yield batch
            batch, character_count = [], 0
    if batch:
        yield batch


def separate_repeated_aspects(corpus_name: str, text: str, aspects: list[Aspect]) -> Iterator[tuple[int, Sentence]]:
    """Yield (repeat index, sentence). Each repeat of an aspect goes to another copy of the sentence.

    A copy has the other aspects with no label, so that their spans are preserved. One with no label is omitted.
    """
    copies: dict[int, dict[tuple[int, int, str], Aspect]] = {}
    for aspect in assign_repeat_indices(aspects):
        copies.setdefault(aspect.repeat_index, {})[aspect.start or 0, aspect.end or 0, aspect.term] = aspect
    if len(copies[0]) > MAX_ASPECTS_PER_TEXT:
        raise InputError(
            f"{corpus_name}: the text {text[:40]!r}… has {len(copies[0])} aspects, and the limit is "
            f"{MAX_ASPECTS_PER_TEXT}. Split it into paragraphs."
        )
    for index, aspect_by_span in copies.items():
        if any(aspect.polarity for aspect in aspect_by_span.values()):
            unlabelled = {span: aspect._replace(polarity=None) for span, aspect in copies[0].items()} if index else {}
            yield index, Sentence(text, tuple(aspect for _, aspect in sorted((unlabelled | aspect_by_span).items())))
