"""Tokenize each distinct text once, and find each aspect's tokens."""

import tempfile
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Encoding, Tokenizer

from absa_corpora.errors import InputError, format_option
from absa_train.data.windowing import WindowedText

_CHUNK_SIZE = 4096


class Instance(NamedTuple):
    text: str
    term: str
    start: int | None
    end: int | None

    @property
    def is_category(self) -> bool:
        return bool(self.term) and self.start is None


@dataclass(frozen=True)
class TokenizedInstances:
    """Token sequences, concatenated. Sequence s is `ids[offsets[s] : offsets[s + 1]]`.

    Instance i pools the tokens from `pool_starts[i]` to `pool_ends[i]` of each of the `window_counts[i]` sequences
    that start at `sequence_indices[i]`. `is_located[i]` is 0 if the tokenizer drops its aspect. The whole text is
    then pooled.
    """

    ids: np.ndarray
    types: np.ndarray
    offsets: np.ndarray
    sequence_indices: np.ndarray
    pool_starts: np.ndarray
    pool_ends: np.ndarray
    window_counts: np.ndarray
    is_located: np.ndarray

    @classmethod
    def concatenate(cls, parts: Iterable["TokenizedInstances"]) -> "TokenizedInstances":
        """`ids` and `types` are memory-mapped temporary files, so they need not fit in memory."""
        lengths, columns, sequence_count = [np.zeros(1, np.int64)], [], 0
        with tempfile.TemporaryFile() as ids_file, tempfile.TemporaryFile() as types_file:
            for part in parts:
                ids_file.write(part.ids.tobytes())
                types_file.write(part.types.tobytes())
                lengths.append(np.diff(part.offsets))
                pools = part.pool_starts, part.pool_ends, part.window_counts, part.is_located
                columns.append(np.stack([part.sequence_indices + sequence_count, *pools]).astype(np.int32))
                sequence_count += len(lengths[-1])
            ids, types = np.memmap(ids_file, np.int32, "r"), np.memmap(types_file, np.int8, "r")
        return cls(np.asarray(ids), np.asarray(types), np.concatenate(lengths).cumsum(), *np.hstack(columns))


class _PoolLocation(NamedTuple):
    """`window_starts` is empty for a text that fits one sequence. `start` and `end` index into a sequence."""

    window_starts: tuple[int, ...]
    start: int
    end: int
    is_located: bool


class AspectTokenizer:
    """`span` encodes the text alone and pools the aspect. `pair` encodes text and aspect, and takes the first token.

    `span` encodes a category after its text, and pools it there. A text over `max_tokens` is split into windows.
    """

    def __init__(self, tokenizer: Any, head: str, max_tokens: int) -> None:
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise InputError(
                f"{tokenizer.name_or_path} has no fast tokenizer, which spans need. "
                f"Use another {format_option('model')}."
            )
        self._tokenizer = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a review is ordinary text
        self._is_pair_head, self.max_tokens = head == "pair", max_tokens

    def tokenize(self, instances: Sequence[Instance]) -> TokenizedInstances:
        index_by_sequence: dict[Hashable, int] = {}
        ids: list[np.ndarray] = []
        types: list[np.ndarray] = []
        lengths: list[int] = []
        columns = np.zeros((len(instances), 5), np.int64)
        for first_index, chunk in _split_chunks(instances):
            inputs = list(dict.fromkeys(map(self._get_input, chunk)))
            encodings = dict(zip(inputs, self._tokenizer.encode_batch(inputs), strict=True))
            windowed_texts = {key: self._build_windows(encoding) for key, encoding in encodings.items()}
            new_sequences: list[tuple[Sequence[int], Sequence[int]]] = []
            for index, instance in enumerate(chunk, first_index):
                encoding, windows = encodings[text_input := self._get_input(instance)], windowed_texts[text_input]
                window_starts, start, end, is_located = self._locate_pool(encoding, windows, instance)
                sequences = list(map(windows.get_sequence, window_starts)) if windows else []
                key = tuple(window_ids.tobytes() for window_ids, _ in sequences) or text_input
                if key not in index_by_sequence:  # variants of a long text share the windows that no edit changes
                    index_by_sequence[key] = len(lengths) + len(new_sequences)
                    windows_as_lists = [(each.tolist(), each_types.tolist()) for each, each_types in sequences]
                    new_sequences += windows_as_lists or [(encoding.ids, encoding.type_ids)]
                columns[index] = index_by_sequence[key], start, end, len(window_starts) or 1, is_located
            lengths += [len(sequence) for sequence, _ in new_sequences]
            ids.append(np.fromiter(chain.from_iterable(sequence for sequence, _ in new_sequences), np.int32))
            types.append(np.fromiter(chain.from_iterable(type_ids for _, type_ids in new_sequences), np.int8))
        return TokenizedInstances(np.concatenate(ids), np.concatenate(types), np.cumsum([0, *lengths]), *columns.T)

    def encode_texts(self, texts: list[str]) -> list[Encoding]:
        return list(self._tokenizer.encode_batch(texts))

    def get_character_ranges(self, instance: Instance) -> list[list[tuple[int, int] | None]]:
        """For each token of each of the instance's sequences, return its range in the text, or None if it has none."""
        encoding = self._tokenizer.encode_batch([self._get_input(instance)])[0]
        ranges = [
            span if segment == 0 else None
            for span, segment in zip(encoding.offsets, encoding.sequence_ids, strict=True)
        ]
        if not (windows := self._build_windows(encoding)):
            return [ranges]
        window_starts = self._locate_pool(encoding, windows, instance).window_starts
        return [[ranges[index] for index in windows.get_indices(start)] for start in window_starts]

    def _get_input(self, instance: Instance) -> str | tuple[str, str]:
        is_pair = instance.term and (self._is_pair_head or instance.start is None)
        return (instance.text, instance.term) if is_pair else instance.text

    def _build_windows(self, encoding: Encoding) -> WindowedText | None:
        return WindowedText(encoding, self.max_tokens) if len(encoding) > self.max_tokens else None

    def _locate_pool(self, encoding: Encoding, windows: WindowedText | None, instance: Instance) -> _PoolLocation:
        if self._is_pair_head and not windows:
            return _PoolLocation((), 0, 1, True)
        span = _find_aspect_tokens(encoding, instance)
        if self._is_pair_head and windows:
            return _PoolLocation((windows.center_on(*span),) if span else windows.starts, 0, 1, True)
        aspect_tokens = _find_category_tokens(encoding) if instance.is_category else span
        pooled, is_located = aspect_tokens or (0, len(encoding)), bool(aspect_tokens or not instance.term)
        if not windows:
            return _PoolLocation((), *pooled, is_located)
        starts = (windows.select_shared(*span),) if span else windows.starts
        return _PoolLocation(starts, *windows.translate_span(starts[0], *pooled), is_located)


def _split_chunks(instances: Sequence[Instance]) -> Iterable[tuple[int, Sequence[Instance]]]:
    """Yield (first index, chunk). Long texts make shorter chunks, as an `Encoding` takes 100 bytes a token."""
    costs = np.cumsum([1 + len(instance.text) // 256 for instance in instances])
    bounds = [0, *(np.flatnonzero(np.diff(costs // _CHUNK_SIZE)) + 1).tolist(), len(instances)]
    return ((start, instances[start:end]) for start, end in pairwise(bounds))


def _find_category_tokens(encoding: Encoding) -> tuple[int, int] | None:
    indices = [index for index, segment in enumerate(encoding.sequence_ids) if segment == 1]
    return (indices[0], indices[-1] + 1) if indices else None


def _find_aspect_tokens(encoding: Encoding, instance: Instance) -> tuple[int, int] | None:
    """Return the range of the tokens that overlap the instance's span, or None if there are none."""
    if instance.start is None or instance.end is None:
        return None
    positions = range(instance.start, instance.end)
    first = next((token for p in positions if (token := encoding.char_to_token(p)) is not None), None)
    if first is None:
        return None
    last = next(token for p in reversed(positions) if (token := encoding.char_to_token(p)) is not None)
    while last + 1 < len(encoding) and encoding.token_to_chars(last + 1) == encoding.token_to_chars(last):
        last += 1  # one character may be several byte tokens
    return first, last + 1
