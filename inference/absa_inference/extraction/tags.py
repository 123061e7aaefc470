"""Convert between aspect spans and a tag per word."""

from collections.abc import Iterable, Sequence, Set

import numpy as np

from absa_inference.extraction.segmentation import Segment

TAGS = ("outside", "begin", "inside")
OUTSIDE, BEGIN, INSIDE = range(len(TAGS))


def encode_tags(words: Sequence[tuple[int, int]], spans: Iterable[tuple[int, int]]) -> list[int]:
    """Return each word's tag. A span covers every word that it overlaps. Of overlapping spans, the longest is kept."""
    tags = [OUTSIDE] * len(words)
    for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
        indices = [index for index, word in enumerate(words) if word[0] < end and start < word[1]]
        if indices and not any(tags[index] for index in indices):
            tags[indices[0] : indices[-1] + 1] = [BEGIN] + [INSIDE] * (len(indices) - 1)
    return tags


def decode_word_ranges(probabilities: np.ndarray, segment_indices: np.ndarray, threshold: float) -> np.ndarray:
    """Return [aspects, 2]: the indices of each aspect's first and last word.

    Args:
        probabilities: [words, tags].
        segment_indices: [words]. An aspect does not cross segments.
        threshold: A word is in an aspect if its probability of BEGIN or INSIDE is above this.
    """
    is_aspect = 1 - probabilities[:, OUTSIDE] > threshold
    continues = is_aspect & np.roll(is_aspect, 1) & (np.diff(segment_indices, prepend=-1) == 0)
    continues &= probabilities[:, INSIDE] > probabilities[:, BEGIN]
    return np.column_stack(
        [np.flatnonzero(is_aspect & ~continues), np.flatnonzero(is_aspect & ~np.roll(continues, -1))]
    )


def decode_spans(
    texts: Sequence[str], segments: Sequence[Segment], probabilities: np.ndarray, threshold: float
) -> list[list[tuple[int, int]]]:
    """Return each text's aspects as character ranges, in order. A span with no letter or digit is dropped."""
    words = [(segment.text_index, *word) for segment in segments for word in segment.words]
    segment_indices = np.repeat(np.arange(len(segments)), [len(segment.words) for segment in segments])
    spans: list[list[tuple[int, int]]] = [[] for _ in texts]
    for first, last in decode_word_ranges(probabilities, segment_indices, threshold).tolist():
        (text_index, start, _), end = words[first], words[last][2]
        if any(map(str.isalnum, texts[text_index][start:end])):
            spans[text_index].append((start, end))
    return spans


def compute_f1(predicted: Set[object], expected: Set[object]) -> float:
    """Return the F1 of exact matches, as a percentage."""
    return 200 * len(predicted & expected) / (len(predicted) + len(expected) or 1)
