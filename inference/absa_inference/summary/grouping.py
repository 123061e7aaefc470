"""Assign each term to one topic.

A term only ever joins a term made of its own words, so all terms of an automatic topic share a word, and none chain.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from unicodedata import normalize

from absa_inference.summary import word_lists

WHOLE_TEXT_TOPIC = "(whole text)"
MAX_PARENT_WORDS = 4
MIN_HEAD_FREQUENCY_RATIO = 1 / 3

Words = tuple[str, ...]

_SEPARATOR = re.compile(r"['’]s\b|[\s\-‐–—_/,.;:!?'’\"“”()\[\]]+")  # not "#", so FOOD#PRICES is one word
_UNINFLECTED_WORDS = frozenset(word_lists.UNINFLECTED_WORDS.split())


@lru_cache(maxsize=100_000)
def _stem_word(word: str) -> str:
    """Return a form that the singular and the plural share, such as "batteri"."""
    word = word_lists.SPELLINGS.get(word, word)
    if len(word) > 2 and word.endswith("s") and not word.endswith("ss") and word not in _UNINFLECTED_WORDS:
        word = word_lists.SPELLINGS.get(word[:-1], word[:-1])
    if word.endswith("se") and word[:-1] in _UNINFLECTED_WORDS:  # "lenses"
        return word[:-1]
    if len(word) > 3 and word.endswith(("ie", "oe", "sse", "xe", "che", "she")):
        return word[:-1]
    return word[:-1] + "i" if len(word) > 2 and word[-1] == "y" and word[-2] not in "aeou" else word


def _split_words(term: str) -> Words:
    words = _SEPARATOR.split(normalize("NFKC", term).casefold())
    return tuple(_stem_word(word) for word in words if word) or tuple(term.split())


_ATTRIBUTES = frozenset(_split_words(word_lists.ATTRIBUTES))
_MODIFIERS = frozenset(_split_words(word_lists.MODIFIERS))
_QUANTITIES = frozenset(_split_words(word_lists.QUANTITIES)) | _ATTRIBUTES
_PREPOSITIONS = frozenset(_split_words(word_lists.PREPOSITIONS))
_NON_PARENTS = frozenset(_split_words(word_lists.AMBIGUOUS_WORDS)) | (_MODIFIERS - _ATTRIBUTES)


def compute_term_key(term: str) -> str:
    """Return a key that ignores letter case, plurals, spaces and punctuation."""
    return "".join(_split_words(term))


def assign_topics(term_counts: Mapping[str, int], topic_by_key: Mapping[str, str]) -> dict[str, str]:
    """Return the topic of each term.

    Args:
        term_counts: The number of mentions of each term.
        topic_by_key: The user's topics, by `compute_term_key`. A term that joins a mapped term gets its topic.
    """
    keys, subject_keys, subject_words, subject_counts = {}, {}, dict[str, Words](), Counter[str]()
    for term, count in term_counts.items():
        words = _split_words(term)
        subject = _extract_subject(words)
        keys[term], subject_keys[term] = "".join(words), (key := "".join(subject))
        subject_counts[key] += count
        # Of "touch pad" and "touchpad", the spelling with fewer words decides.
        subject_words[key] = min(subject, subject_words.get(key, subject), key=lambda each: (len(each), each))
    roots: dict[str, str] = {}
    for key in sorted(subject_words, key=len):  # a parent's key is shorter, so its root is already known
        parents = () if key in topic_by_key else _iter_parents(subject_words[key], subject_counts)
        roots[key] = next((roots[parent] for parent in parents), key)
    topics, terms_by_root = {}, defaultdict(list)
    for term, key in keys.items():
        root = roots[subject_keys[term]]
        if topic := topic_by_key.get(key) or topic_by_key.get(root):
            topics[term] = topic
        else:
            terms_by_root[root].append(term)
    for root, terms in terms_by_root.items():
        names = [term for term in terms if keys[term] == root or len(_split_words(term)) == 1] or terms
        name = min(names, key=lambda term: (-term_counts[term], len(term), term.swapcase(), term))
        topics.update(dict.fromkeys(terms, " ".join(name.split()) or WHOLE_TEXT_TOPIC))
    return topics


def _extract_subject(words: Words) -> Words:
    """Remove the words that leave the subject as it is: "the quality of the sound" and "sound quality" give "sound"."""
    start, end = 0, len(words)
    for index in range(1, len(words) - 1):
        if words[index] == "of" and words[index - 1] in _QUANTITIES:
            start = index + 1
        elif words[index] in _PREPOSITIONS and index > start and words[index - 1 : index + 1] != ("built", "in"):
            end = index
            break
    while end - start > 1 and words[start] in _MODIFIERS:
        start += 1
    while end - start > 1 and words[end - 1] in _ATTRIBUTES and "".join(words[start : end - 1]) not in _NON_PARENTS:
        end -= 1
    return words[start:end]


def _iter_parents(words: Words, counts: Counter[str]) -> Iterator[str]:
    """Yield the keys in `counts` that `words` can join, best first: its last words, its first words, its base form."""
    count, lengths = counts["".join(words)], range(min(len(words) - 1, MAX_PARENT_WORDS), 0, -1)
    candidates = [("".join(words[-length:]), count * MIN_HEAD_FREQUENCY_RATIO) for length in lengths]
    candidates += [("".join(words[:length]), count) for length in lengths]
    if (
        len(words) == 1
        and words[0] not in _UNINFLECTED_WORDS
        and (match := re.fullmatch(r"(.{3,})(ing|(?<!e)ed)", words[0]))
    ):
        base = match[1]  # "priced", "printing", "fitting"
        candidates += [(_stem_word(form), 1) for form in (base + "e", base, re.sub(r"(.)\1$", r"\1", base))]
    for key, min_count in candidates:
        if counts[key] >= min_count and key not in _NON_PARENTS and not key.isdigit():
            yield key
