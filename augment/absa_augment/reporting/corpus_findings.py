"""The problems that `check` reports in valid rows."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from absa_augment.language.language_detection import detect_foreign_language
from absa_augment.pipeline.sentence_records import MAX_ASPECTS_PER_TEXT
from absa_corpora.schema.records import Corpus
from absa_corpora.schema.rows import SourceLocation
from absa_corpora.utils.hashing import hash_sentence

_MAX_WORD_COUNT = 380  # about 512 tokens


class Finding(NamedTuple):
    kind: str
    location: SourceLocation
    detail: str


def find_repeated_aspects(corpus: Corpus) -> Iterator[Finding]:
    first_locations: dict[tuple[object, ...], dict[str | None, SourceLocation]] = {}
    for row, aspect in corpus.iter_aspect_rows():
        location_by_label = first_locations.setdefault((row.text, aspect.term, aspect.start, aspect.end), {})
        if aspect.polarity in location_by_label:
            yield Finding(
                "duplicate", row.source_location, f"{aspect.term!r} repeats {location_by_label[aspect.polarity]}"
            )
        elif aspect.polarity and (label := next(filter(None, location_by_label), None)):
            detail = f"{aspect.term!r} is {aspect.polarity}, but {label} at {location_by_label[label]}"
            yield Finding("conflicting labels", row.source_location, detail)
        location_by_label.setdefault(aspect.polarity, row.source_location)


def find_unusual_texts(corpus: Corpus) -> Iterator[Finding]:
    aspect_counts = Counter(text for text, _ in {(text, aspect.key) for text, aspect in corpus.iter_instances()})
    for text, location in _get_first_locations(corpus).items():
        if (word_count := len(text.split())) > _MAX_WORD_COUNT:
            detail = f"{word_count:,} words: most encoders will see a window around each aspect"
            yield Finding("over-long text", location, detail)
        if aspect_counts[text] > MAX_ASPECTS_PER_TEXT:
            detail = f"{aspect_counts[text]}, and augmentation takes {MAX_ASPECTS_PER_TEXT}"
            yield Finding("too many aspects", location, detail)
        if code := detect_foreign_language(text):
            yield Finding("may not be English", location, f"{text[:80]} ({code})")


def find_shared_sentences(first: Corpus, second: Corpus) -> Iterator[Finding]:
    """Yield the texts of `second` that are also in `first`."""
    location_by_key = {hash_sentence(text): location for text, location in _get_first_locations(first).items()}
    for text, location in _get_first_locations(second).items():
        if first_location := location_by_key.get(hash_sentence(text)):
            yield Finding(f"overlap with {first.name}", location, f"as at {first_location}: {text[:80]}")


def _get_first_locations(corpus: Corpus) -> dict[str, SourceLocation]:
    locations: dict[str, SourceLocation] = {}
    for row in corpus.rows:
        locations.setdefault(row.text, row.source_location)
    return locations
