"""Arrange sequences of given lengths in a grid of rows."""

from typing import NamedTuple

import numpy as np

_MIN_DYNAMIC_WIDTH, _MIN_PACKED_WIDTH, _MIN_PADDED_WIDTH = 48, 128, 64


class Layout(NamedTuple):
    """How sequences are arranged.

    `is_packed` lets several sequences share a row. `max_length` is the encoder's limit on a sequence. If
    `static_pool_width` is set, to the token count of the longest aspect, batches are padded to a few static shapes.
    """

    pad_id: int
    is_packed: bool
    max_length: int = 512
    static_pool_width: int | None = None


class Grid(NamedTuple):
    """`start_indices` has the index of each sequence's first token in the flattened grid."""

    start_indices: np.ndarray
    row_count: int
    width: int


def pack_sequences(lengths: np.ndarray, layout: Layout) -> Grid:
    """Attention costs more in long rows, so of a few widths near the longest sequence, the smallest grid is used."""
    if layout.static_pool_width:
        return _pack_static(lengths, layout)
    max_length, total = int(lengths.max()), int(lengths.sum())
    if not layout.is_packed:
        return Grid(np.arange(len(lengths)) * max_length, len(lengths), max_length)
    min_width = max(max_length, min(total, _MIN_DYNAMIC_WIDTH))
    row_counts = total // min_width, max(total // min_width - 1, 1)
    widths = {min_width, *(-(-total // row_count) + slack for row_count in row_counts for slack in (0, 1))}
    return min((_pack_first_fit(lengths, width) for width in sorted(widths)), key=lambda g: g.row_count * g.width)


def _pack_first_fit(lengths: np.ndarray, width: int) -> Grid:
    """First-fit decreasing."""
    start_indices, row_lengths = np.zeros(len(lengths), np.int64), list[int]()
    for index in np.argsort(-lengths, kind="stable").tolist():
        length = int(lengths[index])
        row = next((row for row, used in enumerate(row_lengths) if used + length <= width), len(row_lengths))
        if row == len(row_lengths):
            row_lengths.append(0)
        start_indices[index] = row * width + row_lengths[row]
        row_lengths[row] += length
    return Grid(start_indices, len(row_lengths), width)


def _pack_static(lengths: np.ndarray, layout: Layout) -> Grid:
    """Round the width up to a power of two, and the row count up to three significant bits."""
    width = 1 << int(lengths.max() - 1).bit_length()
    if layout.is_packed:
        start_indices, row_count, width = _pack_first_fit(lengths, max(width, _MIN_PACKED_WIDTH))
    else:
        width = min(max(width, _MIN_PADDED_WIDTH), layout.max_length)
        start_indices, row_count = np.arange(len(lengths)) * width, len(lengths)
    unit = 1 << max(row_count.bit_length() - 3, 0)
    return Grid(start_indices, -(-row_count // unit) * unit, width)
