"""Keep a corpus that labels only some of its aspects from teaching a tagger that the others are none."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from absa_inference.extraction.tags import BEGIN, INSIDE, OUTSIDE

IGNORED = -1
_MIN_COMPLETE_LABEL_RATE = 0.7


class TaggedSegment(NamedTuple):
    """`words` are character ranges in `text`, and `tags` has an item for each."""

    text: str
    words: list[tuple[int, int]]
    tags: list[int]


def mask_unlabelled_mentions(segments: Sequence[TaggedSegment]) -> float:
    """Estimate the share of aspects that are labelled. If it is low, set unlabelled mentions to IGNORED, in place.

    An unlabelled mention is an untagged occurrence of a term that is labelled elsewhere.

    Returns:
        The estimate: for a labelled mention, the mean share of its term's other occurrences that are labelled.
    """
    word_lists = [tuple(text[start:end].lower() for start, end in words) for text, words, _ in segments]
    label_counts = Counter(
        term for words, segment in zip(word_lists, segments, strict=True) for term in _iter_terms(words, segment.tags)
    )
    lengths_by_word = defaultdict[str, set[int]](set)
    for term in label_counts:
        lengths_by_word[term[0]].add(len(term))
    mentions = [
        (term, tags, index)
        for words, (_, _, tags) in zip(word_lists, segments, strict=True)
        for index, word in enumerate(words)
        for length in lengths_by_word.get(word, ())
        if (term := words[index : index + length]) in label_counts and set(tags[index : index + length]) == {OUTSIDE}
    ]
    occurrence_counts = label_counts + Counter(term for term, _, _ in mentions)
    repeated = {term: count for term, count in label_counts.items() if occurrence_counts[term] > 1}
    rates = (count * (count - 1) / (occurrence_counts[term] - 1) for term, count in repeated.items())
    label_rate = sum(rates) / sum(repeated.values()) if repeated else 1.0
    if label_rate < _MIN_COMPLETE_LABEL_RATE:
        for term, tags, index in mentions:
            if label_counts[term] >= 0.25 * label_rate * occurrence_counts[term]:  # not a common word labelled once
                tags[index : index + len(term)] = [IGNORED] * len(term)
    return label_rate


def _iter_terms(words: tuple[str, ...], tags: list[int]) -> Iterator[tuple[str, ...]]:
    for start in (index for index, tag in enumerate(tags) if tag == BEGIN):
        yield words[start : next((index for index in range(start + 1, len(tags)) if tags[index] != INSIDE), len(tags))]
