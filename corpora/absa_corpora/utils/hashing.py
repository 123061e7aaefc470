"""Stable hashes, and the one definition of "the same sentence"."""

import hashlib
import re
import unicodedata
from pathlib import Path

_BRACKET_NAME = re.compile(r"-[lr][rsc]b-")
_NON_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_NON_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())


def hash_values(*values: object) -> str:
    """Return 16 hex digits from the `str` of each value, which are equal on every machine and in every process."""
    return hashlib.blake2b("\x1f".join(map(str, values)).encode(errors="surrogatepass"), digest_size=8).hexdigest()


def hash_sentence(text: str) -> str:
    """Return the sentence key: equal for texts that differ only in case, spacing, punctuation or `-LRB-` spellings."""
    folded = _BRACKET_NAME.sub("", unicodedata.normalize("NFKC", text).casefold())
    key = folded.encode(errors="surrogatepass").translate(None, _ASCII_NON_ALPHANUMERIC).decode(errors="surrogatepass")
    return hash_values((key if key.isascii() else _NON_ALPHANUMERIC.sub("", key)) or text.strip())


def hash_file(path: Path) -> str:
    """Return the file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def matches_checksum(path: Path, sha256: str) -> bool:
    return path.is_file() and hash_file(path) == sha256
