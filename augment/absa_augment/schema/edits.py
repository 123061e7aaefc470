"""The one function that changes a sentence's text. Operations only propose the edits."""

from collections.abc import Iterable
from typing import NamedTuple

from absa_corpora.schema.records import Aspect, Sentence

Range = tuple[int, int]


class Edit(NamedTuple):
    """Replace the characters from `start` to `end` by `text`.

    Attributes:
        aspects: The aspects that `text` adds, with offsets into `text`.
    """

    start: int
    end: int
    text: str
    aspects: tuple[Aspect, ...] = ()


class AspectOverlapError(ValueError):
    """An edit overlaps the span of an aspect."""


def apply_edits(
    sentence: Sentence, edits: Iterable[Edit], previous_ranges: Iterable[Range] = ()
) -> tuple[Sentence, list[Range]]:
    """Return the edited sentence, with the added aspects last, and the changed ranges of its text.

    `previous_ranges` are the ranges of `sentence` that earlier edits changed. They are merged into the result.

    Raises:
        AspectOverlapError: An edit overlaps an aspect.
        ValueError: Two edits overlap, or one is outside the text.
    """
    text, sorted_edits = sentence.text, sorted(edits)
    fragments: list[str] = []
    changed_ranges: list[Range] = []
    added_aspects: list[Aspect] = []
    position = shift = 0
    for start, end, replacement, new_aspects in sorted_edits:
        if not position <= start <= end <= len(text):
            raise ValueError(f"edits overlap each other, or are outside the text: {sorted_edits}")
        fragments += text[position:start], replacement
        changed_ranges.append((start + shift, start + shift + len(replacement)))
        if new_aspects:
            added_aspects += [_shift_aspect(aspect, start + shift) for aspect in new_aspects]
        shift += len(replacement) - end + start
        position = end
    aspects = []
    for aspect in sentence.aspects:
        shift = 0
        aspect_start, aspect_end = aspect.start, aspect.end
        if aspect_start is not None and aspect_end is not None:
            for start, end, replacement, _ in sorted_edits:
                if start >= aspect_end:
                    break
                if end > aspect_start:
                    raise AspectOverlapError(f"an edit overlaps the aspect {aspect.term!r}: {sorted_edits}")
                shift += len(replacement) - end + start
        aspects.append(_shift_aspect(aspect, shift) if shift else aspect)
    if previous_ranges:
        moved = ((_map_offset(start, sorted_edits), _map_offset(end, sorted_edits)) for start, end in previous_ranges)
        changed_ranges = _merge_ranges([*changed_ranges, *moved])
    fragments.append(text[position:])
    return Sentence("".join(fragments), tuple(aspects + added_aspects)), changed_ranges


def _shift_aspect(aspect: Aspect, shift: int) -> Aspect:
    assert aspect.start is not None and aspect.end is not None
    return Aspect(aspect.term, aspect.start + shift, aspect.end + shift, *aspect[3:])


def _map_offset(offset: int, edits: list[Edit]) -> int:
    """Return the offset in the edited text. One inside a replaced range maps to the end of the replacement."""
    preceding_edits = [edit for edit in edits if edit.start < offset]
    shift = sum(len(edit.text) - edit.end + edit.start for edit in preceding_edits)
    return max([offset, *(edit.end for edit in preceding_edits)]) + shift


def _merge_ranges(ranges: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
