"""The logger of all packages, and the formatting of users' text for a terminal."""

import logging
import re
from collections.abc import Iterable

logger = logging.getLogger("robust_absa")

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def log_warnings(messages: Iterable[str]) -> None:
    for message in messages:
        logger.warning(message)


def escape_control_characters(value: object) -> str:
    """Return `str(value)` with backslash escapes for the characters that a terminal would interpret."""
    return _CONTROL_CHARACTER.sub(lambda match: repr(match[0])[1:-1], str(value))


def format_row_count(count: int) -> str:
    return f"{count:,} {'row' if count == 1 else 'rows'}"
