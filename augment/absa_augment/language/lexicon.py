"""A cached table of word properties, so that no operation opens WordNet or the vectors."""

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from absa_augment.language.lexicon_entry import LexiconEntry
from absa_augment.language.negation import is_negation
from absa_augment.language.resources import install_resource
from absa_augment.language.text import WORD
from absa_augment.language.word_lists.function_words import FUNCTION_WORDS
lazy from absa_augment.language.lexicon_builder import LexiconBuilder

LEXICON_VERSION = 3  # increment with any change to the builder's output


class _LexiconFile(NamedTuple):
    """Entries stay as JSON text until they are looked up, which shortens start-up."""

    resource_versions: dict[str, str]
    json_by_word: dict[str, str]


@lru_cache(maxsize=200_000)
def look_up_word(word: str) -> LexiconEntry:
    line = _load_lexicon().json_by_word.get(word.lower())
    return LexiconEntry(*json.loads(line)) if line else LexiconEntry()


def load_resource_versions() -> dict[str, str]:
    """Return the versions of the lexicon and its sources, after building it if it is not cached."""
    return _load_lexicon().resource_versions


def extract_stems(text: str) -> frozenset[str]:
    """Return the content words of `text`, in a form that ignores case and number."""
    words = (part for word in WORD.findall(text.lower()) for part in word.replace("/", "-").split("-"))
    return frozenset(map(_stem_word, words)) - {""}


def decapitalize_text(text: str) -> str:
    """Lower the first letter, unless the first word is a name, an acronym or "I"."""
    match = WORD.match(text)
    if not match or match[0][1:] != match[0][1:].lower() or match[0].lower().replace("’", "'").split("'")[0] == "i":
        return text
    word = match[0].lower().replace("’", "'")
    is_common = word in FUNCTION_WORDS or is_negation(word) or look_up_word(word).is_common
    return text[0].lower() + text[1:] if is_common and len(text[0].lower()) == 1 else text


@lru_cache(maxsize=200_000)
def _stem_word(word: str) -> str:
    word = word.removesuffix("'s").removesuffix("’s")
    return "" if word in FUNCTION_WORDS else (look_up_word(word).singular or word).rstrip("iesy") or word


@cache
def _load_lexicon() -> _LexiconFile:
    directory = install_resource(f"lexicon-{LEXICON_VERSION}", [_write_lexicon])
    header, *lines = (directory / "words.tsv").read_text("utf-8").splitlines()
    return _LexiconFile(json.loads(header), dict(line.split("\t") for line in lines))


def _write_lexicon(directory: Path) -> None:
    builder = LexiconBuilder()
    lines = [f"{word}\t{json.dumps(entry, separators=(',', ':'))}" for word, entry in builder.build_entries().items()]
    header = json.dumps({"lexicon": str(LEXICON_VERSION), **builder.get_source_versions()})
    (directory / "words.tsv").write_text("\n".join([header, *lines]), "utf-8")
