"""Convert the labels of one file to polarities."""

import re
from collections.abc import Mapping
from typing import Any

from absa_corpora.errors import InputError, format_option, require_choice
from absa_corpora.schema.input_options import Input, parse_pairs
from absa_corpora.schema.records import NEGATIVE, NEUTRAL, POLARITIES, POSITIVE

CONFLICT = "conflict"
_LABEL_BY_WORD = {word: label for label in POLARITIES for word in (label, label[:3])} | {CONFLICT: CONFLICT, "": None}
LABEL_WORDS = frozenset(filter(None, _LABEL_BY_WORD))
_LABEL_BY_SIGN = {"-1": NEGATIVE, "0": NEUTRAL, "1": POSITIVE}
_NUMBER = re.compile(r"\+?(-?\d{1,9})(?:[.,]0*)?")
_EXAMPLE = "0=negative,1=neutral,2=positive"


class LabelParser:
    """Numbers are read as -1/0/1 only if the file has a -1 and no other number, which `check_numbers` verifies."""

    def __init__(self, options: Input) -> None:
        labels = options.labels
        if isinstance(labels, str) and "=" not in labels:
            labels = labels.split(",")
        mapping = labels if labels is None or isinstance(labels, str | Mapping) else dict(enumerate(labels))
        self._label_by_word = dict(_LABEL_BY_WORD)
        for key, name in parse_pairs("labels", mapping, _EXAMPLE).items():
            require_choice(f"A polarity in {format_option('labels')}", _normalize_label(name), _LABEL_BY_WORD)
            self._label_by_word[_normalize_label(key)] = _LABEL_BY_WORD[_normalize_label(name)]
        self._infers_numbers, self._ignores_unknown = not labels, options.for_prediction
        self._seen_numbers: set[str] = set()

    def parse_label(self, cell: Any) -> str | None:
        """Return a polarity, CONFLICT, or None for no label."""
        if type(cell) is str and cell in self._label_by_word:
            return self._label_by_word[cell]
        word = _normalize_label(cell)
        if word in self._label_by_word or self._ignores_unknown:
            return self._label_by_word.get(word)
        if self._infers_numbers and _NUMBER.fullmatch(word):
            self._seen_numbers.add(word)
            return _LABEL_BY_SIGN.get(word)
        raise InputError(
            f"polarity {cell!r:.40} is not known. Use negative, neutral, positive or conflict, or set "
            f"{format_option('labels')}."
        )

    def check_numbers(self, file_name: str) -> None:
        """After the last row, raise InputError if the numeric labels are ambiguous."""
        numbers = self._seen_numbers
        if numbers and not ("-1" in numbers and numbers <= _LABEL_BY_SIGN.keys()):
            example = "0=negative,1=positive" if numbers <= {"0", "1"} else _EXAMPLE
            raise InputError(
                f"{file_name}: the labels {'/'.join(sorted(numbers, key=int)[:10])} could stand for any polarity. "
                f"Map them, as in {format_option('labels', example)}."
            )


def _normalize_label(cell: Any) -> str:
    text = "" if cell is None else str(cell).strip().lower().replace("−", "-")
    return match[1] if (match := _NUMBER.fullmatch(text)) else text
