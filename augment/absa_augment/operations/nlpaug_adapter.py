"""Use any nlpaug augmenter as an operation that preserves spans."""

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from absa_augment.language.negation import is_negation
from absa_augment.operations.base import Operation, OperationContext
from absa_augment.operations.keyed_random import KeyedRandom
from absa_augment.operations.perturbations import create_perturbation
from absa_augment.schema.edits import Edit
from absa_corpora.utils.random_state import seed_global_generators

_TOKEN = re.compile(r"\w+|[^\w\s]")
_MAX_ATTEMPTS = 3


def adapt_augmenter(augmenter: Any) -> Operation:
    """The augmenter gets the whole text, and its changes to editable words become edits.

    Its changes of spacing and case are ignored, so "don't" does not become "don ' t".
    """

    def sample_edits(context: OperationContext, _word_count: int, random: KeyedRandom) -> list[Edit]:
        text, protected_words = context.sentence.text, set(context.words) - set(context.editable_words)
        for _ in range(_MAX_ATTEMPTS):
            result = text
            # Some augmenters raise these exceptions on a short text.
            with seed_global_generators(random.randrange(2**32)), suppress(ValueError, IndexError):
                result = augmenter.augment(text)
            edits = [
                edit
                for edit in _diff_tokens(text, result if isinstance(result, str) else next(iter(result), text))
                if not context.sentence.overlaps_aspect(edit.start, edit.end)
                and not any(start < edit.end and edit.start < end for start, end, _ in protected_words)
                and not (context.protect and any(map(is_negation, edit.text.lower().split())))
            ]
            if edits:
                return edits
        return []

    return create_perturbation(sample_edits)


def _diff_tokens(old_text: str, new_text: str) -> Iterator[Edit]:
    old, new = list(_TOKEN.finditer(old_text)), list(_TOKEN.finditer(new_text))
    matcher = SequenceMatcher(None, [t[0].lower() for t in old], [t[0].lower() for t in new], autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = old[old_start:old_end], new[new_start:new_end]
        added_text = new_text[added[0].start() : added[-1].end()] if added else ""
        if tag == "replace" and len(removed) == len(added):
            yield from (Edit(*token.span(), word[0]) for token, word in zip(removed, added, strict=True))
        elif tag == "replace":
            yield Edit(removed[0].start(), removed[-1].end(), added_text)
        elif tag == "delete":
            start, end = removed[0].start(), removed[-1].end()
            follows_space = old_text[start - 1 : start] == " "
            yield Edit(start - follows_space, end + (not start and old_text[end : end + 1] == " "), "")
        elif tag == "insert" and old:
            offset = old[old_start - 1].end() if old_start else old[0].start()
            yield Edit(offset, offset, f" {added_text}" if old_start else f"{added_text} ")
