"""Tokenize a tagger's segments, with one instance per word."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from absa_train.data.tokenization import AspectTokenizer, TokenizedInstances

_MAX_POOLED_TOKENS = 3


def tokenize_words(
    tokenizer: AspectTokenizer, texts: Sequence[str], word_lists: Sequence[Sequence[tuple[int, int]]]
) -> TokenizedInstances:
    """Each word pools its first tokens. `word_lists` has the character ranges of the words to encode in each text.

    A sequence over the token limit is halved. A word that has no token, such as a control character, is not located.
    """
    pending, ids, lengths, columns = list(zip(texts, word_lists, strict=True)), [], list[int](), []
    encodings = tokenizer.encode_texts([text[words[0][0] : words[-1][1]] for text, words in pending])
    stack = list(zip(pending, encodings, strict=True))[::-1]
    while stack:
        (text, words), encoding = stack.pop()
        if len(encoding) > tokenizer.max_tokens and len(words) > 1:
            halves = words[len(words) // 2 :], words[: len(words) // 2]
            half_encodings = tokenizer.encode_texts([text[half[0][0] : half[-1][1]] for half in halves])
            stack += [((text, half), each) for half, each in zip(halves, half_encodings, strict=True)]
            continue
        offsets = np.array(encoding.offsets[: tokenizer.max_tokens], int).reshape(-1, 2) + words[0][0]
        indices, ranges = np.flatnonzero(offsets[:, 1] > offsets[:, 0]), np.array(words)
        first = np.searchsorted(offsets[indices, 1], ranges[:, 0], "right")
        token_counts = np.searchsorted(offsets[indices, 0], ranges[:, 1]) - first
        starts = np.where(token_counts > 0, np.append(indices, 0)[first], 0)
        ends, ones = starts + token_counts.clip(1, _MAX_POOLED_TOKENS), np.ones_like(starts)
        columns.append(np.stack([ones * len(lengths), starts, ends, ones, token_counts > 0]))
        ids.append(encoding.ids[: tokenizer.max_tokens] or [0])
        lengths.append(len(ids[-1]))
    flat_ids = np.fromiter(chain.from_iterable(ids), np.int32)
    return TokenizedInstances(flat_ids, np.zeros(len(flat_ids), np.int8), np.cumsum([0, *lengths]), *np.hstack(columns))
