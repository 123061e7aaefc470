"""Overlapping windows over a text that has more tokens than the encoder takes."""

import numpy as np
from tokenizers import Encoding


class WindowedText:
    """A window is a run of the text's tokens, with the special tokens and any second segment of the encoding.

    A window's `start` counts the text's tokens. A span is a range of the encoding's tokens. The windows at `starts`
    cover the text and overlap by a fifth, so an aspect has about a tenth of a window of context on each side.
    """

    def __init__(self, encoding: Encoding, max_tokens: int) -> None:
        segments = np.array([-1 if segment is None else segment for segment in encoding.sequence_ids])
        self._ids, self._types = np.array(encoding.ids, np.int32), np.array(encoding.type_ids, np.int8)
        self._text_indices = np.flatnonzero(segments == 0)
        self._fixed_indices = np.append(np.flatnonzero(segments < 0), np.flatnonzero(segments == 1)[: max_tokens // 4])
        self._size = min(max_tokens - len(self._fixed_indices), len(self._text_indices))
        self._last_start = len(self._text_indices) - self._size
        self.length = self._size + len(self._fixed_indices)
        self.starts = (*range(0, self._last_start, max(self._size - self._size // 5, 1)), self._last_start)

    def get_indices(self, start: int) -> np.ndarray:
        """Return the indices, in the encoding, of the tokens of the window at `start`."""
        return np.sort(np.append(self._fixed_indices, self._text_indices[start : start + self._size]))

    def get_sequence(self, start: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the token ids and token types of the window at `start`."""
        indices = self.get_indices(start)
        return self._ids[indices], self._types[indices]

    def center_on(self, first: int, last: int) -> int:
        """Return the start of the window whose center is nearest to that of the span."""
        center = (first + last) // 2 - int(self._text_indices[0])
        return min(max(center - self._size // 2, 0), self._last_start)

    def select_shared(self, first: int, last: int) -> int:
        """Return the one of `starts` that is best centered on the span. If that truncates the span, center a window."""
        centered = self.center_on(first, last)
        start = min(self.starts, key=lambda start: abs(start - centered))
        pooled_first, pooled_last = self.translate_span(start, first, last)
        return start if pooled_last - pooled_first == last - first else centered

    def translate_span(self, start: int, first: int, last: int) -> tuple[int, int]:
        """Return the span's range within the window at `start`."""
        window_first, window_last = np.searchsorted(self.get_indices(start), [first, last]).tolist()
        return window_first, window_last
