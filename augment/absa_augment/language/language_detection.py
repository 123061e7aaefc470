"""Detect languages other than English, which the parser and the word lists would process wrongly with no error."""

import re
from collections import Counter
from collections.abc import Sequence

lazy import py3langid

from absa_augment.language.lexicon import look_up_word
from absa_augment.language.lexicon_entry import LexiconEntry
from absa_augment.language.negation import is_negation
from absa_augment.language.word_lists.function_words import FUNCTION_WORDS
from absa_corpora.errors import InputError, format_option
from absa_corpora.utils.logging import logger

LANGUAGE_SAMPLE_SIZE = 500
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_ERROR_THRESHOLD, _WARNING_THRESHOLD = 0.3, 0.03


def detect_foreign_language(text: str) -> str | None:
    """Return the code of the text's language, or None for English.

    Language identifiers are unreliable on short texts, so one is used only if a quarter of the words are unknown.
    """
    words = _WORD.findall(text[:1000].lower().replace("’", "'"))
    if 4 * sum(not _is_english(word) for word in words) < len(words) or not words:
        return None
    code = str(py3langid.classify(text[:1000])[0])
    is_short = len(words) < 4 and text.isascii()
    return None if code in ("en", "zxx") or is_short else code  # zxx: no language, such as model numbers


def require_english(corpus_name: str, texts: Sequence[str]) -> bool:
    """Return whether over 3% of `texts` look like another language. Raise InputError above 30%."""
    code_by_text = {text: code for text in texts if (code := detect_foreign_language(text))}
    if (share := len(code_by_text) / len(texts)) > _WARNING_THRESHOLD:
        ((code, _),) = Counter(code_by_text.values()).most_common(1)
        example = next(text for text in code_by_text if code_by_text[text] == code)
        message = (
            f"{corpus_name}: {share:.0%} of the texts do not look like English, such as {example[:60]!r} ({code})."
        )
        if share > _ERROR_THRESHOLD:
            raise InputError(
                f"{message} Augmentation is for English only. Keep the English rows, or write only the originals "
                f"with `mix` and {format_option('ops', 'none')}."
            )
        logger.warning("%s They get no variants. `absa-augment check` lists them.", message)
    return share > _WARNING_THRESHOLD


def _is_english(word: str) -> bool:
    return word in FUNCTION_WORDS or is_negation(word) or look_up_word(word.removesuffix("'s")) != LexiconEntry()
