"""Infer from a table's header which column has which role."""

import re
from collections.abc import Sequence
from string import digits
from typing import Any

from absa_corpora.errors import InputError, format_option
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import is_filled

SPAN_ROLES = ("text", "aspect", "start", "end")

# A column that has the role's own name takes precedence over the other names, which are equivalent.
_NAMES_BY_ROLE = {
    "text": "text sentence review reviewtext reviewbody sentencetext rawtext content comment body tweet feedback "
    "reviews sentences comments",
    "aspect": "aspect aspectterm term target span aspectname aspecttext targetterm entity aspects",
    "start": "start from begin startindex startchar charstart startoffset startpos fromindex aspectstart aspectfrom "
    "spanstart",
    "end": "end to stop endindex endchar charend endoffset endpos toindex aspectend aspectto spanend",
    "polarity": "polarity sentiment label labels sentimentlabel sentimentpolarity",
    "ordinal": "ordinal occurrence",
    "category": "category aspectcategory",
    "review": "reviewid rid docid documentid",
    "implicit": "implicit implicitsentiment",
    "group": "testgroup",
    "strategy": "teststrategy",
}
_ROLE_BY_NAME = {name: role for role, names in _NAMES_BY_ROLE.items() for name in names.split()}
_ASPECT_WORD, _LABEL_WORD = "(?:aspect|term|target|span|entity)", "(?:label|sentiment|polarity)"
_ASPECT_LABEL = re.compile(f"{_ASPECT_WORD}+(?:level)?{_LABEL_WORD}+|{_LABEL_WORD}(?:of|for)?{_ASPECT_WORD}+")
_ROW_ID = re.compile(r".*id|indexlevel\d|unnamed0")  # pandas saves its index under the last two
_ASPECT_ID = re.compile(f"(?:{_ASPECT_WORD}|category|topic|feature|attribute)+id")


class HeaderError(InputError):
    """A header whose roles cannot be assigned. `reason` is the message without the table's name."""

    def __init__(self, table_name: object, reason: str) -> None:
        super().__init__(table_name, reason)
        self.table_name, self.reason = table_name, reason

    def __str__(self) -> str:
        return f"{self.table_name}: {self.reason}"


def get_default_role(column_name: object) -> str | None:
    key = _normalize_name(column_name)
    return _ROLE_BY_NAME.get(key) or ("polarity" if len(key) < 50 and _ASPECT_LABEL.fullmatch(key) else None)


def score_header(cells: Sequence[Any], options: Input) -> tuple[int, int]:
    """Return the number of roles that `cells` name and, if there are none, the number of filled cells up to 2."""
    role_by_name = {_normalize_name(name): role for role, name in options.parse_columns().items() if name}
    roles = {role_by_name.get(key) or get_default_role(key) for key in map(_normalize_name, cells)} - {None}
    return len(roles), 0 if roles else min(sum(map(is_filled, cells)), 2)


def assign_roles(table_name: object, header: Sequence[Any], options: Input) -> dict[str, int]:
    """Return the column index of each role.

    Raises:
        HeaderError: A role is missing or ambiguous, or aspects would be lost.
    """
    keys, explicit_names = [_normalize_name(cell) for cell in header], options.parse_columns()
    listing = ", ".join(repr(str(cell)[:30]) for cell in header[:30] if is_filled(cell))
    index_by_role: dict[str, int] = {}
    required_roles = ("text",) if options.ignores_aspects else SPAN_ROLES
    for role, name in explicit_names.items():
        if name and _normalize_name(name) not in keys:
            raise HeaderError(
                table_name, f"there is no column {name!r} among {listing}. Correct {format_option('columns')}."
            )
        if name:
            index_by_role[role] = list(header).index(name) if name in header else keys.index(_normalize_name(name))
    for role in ("text", "review") if options.aspects else _NAMES_BY_ROLE:
        indices = [i for i, key in enumerate(keys) if get_default_role(key) == role and i not in index_by_role.values()]
        aspect_labels = [i for i in indices if _ASPECT_LABEL.fullmatch(keys[i])]  # preferred to a review's own label
        indices = aspect_labels or [i for i in indices if keys[i] == role] or indices
        if role not in explicit_names and indices:
            if len(indices) > 1 and (role in required_roles or (role == "polarity" and not options.for_prediction)):
                raise HeaderError(
                    table_name,
                    f"both {header[indices[0]]!r} and {header[indices[1]]!r} could be the {role}. "
                    f"Choose with {format_option('columns', f'{role}=NAME')}.",
                )
            index_by_role[role] = indices[0]
    if "text" not in index_by_role:
        raise HeaderError(
            table_name,
            f"no column is known as the text among {listing}. Name it with {format_option('columns', 'text=NAME')}.",
        )
    if options.ignores_aspects or "aspect" in explicit_names:
        return index_by_role
    unused = {key: header[i] for i, key in enumerate(keys) if key and i not in index_by_role.values()}
    for key, name in unused.items():
        if key[-1].isdigit() and get_default_role(key.rstrip(digits)) == "aspect":
            raise HeaderError(
                table_name,
                f"column {name!r} holds further aspects, which would be lost. Give one row per aspect, or choose one "
                f"column with {format_option('columns', 'aspect=NAME')}.",
            )
    has_unknown_column = any(not _ROW_ID.fullmatch(key) or _ASPECT_ID.fullmatch(key) for key in unused)
    if has_unknown_column and not options.accepts_texts and not index_by_role.keys() & {"aspect", "category", "start"}:
        raise HeaderError(
            table_name,
            f"no column is known as the aspect among {listing}. Name it with {format_option('columns', 'aspect=NAME')}"
            f", or label whole texts with {format_option('columns', 'aspect=')}"
            + f", or list terms with {format_option('aspects')}" * options.for_prediction
            + ".",
        )
    return index_by_role


def _normalize_name(name: Any) -> str:
    return re.sub(r"[\W_]", "", str(name).casefold()) if is_filled(name) else ""
