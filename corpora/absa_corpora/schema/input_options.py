"""A corpus argument, and the options that resolve a file's ambiguities."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, Literal

from absa_corpora.errors import InputError, format_option, require_choice

CorpusArgument = Any
"""A path, a corpus's name, a pandas DataFrame, a Hugging Face Dataset, a `Corpus`, or an `Input` of one of them."""

_ROLES = ("text", "aspect", "start", "end", "polarity", "ordinal", "category", "review")
_ROLE_SYNONYMS = {"label": "polarity", "term": "aspect"}


@dataclass(frozen=True)
class Input:
    """A corpus with its reading options. Every function that takes a corpus accepts one. See docs/data.md.

    Args:
        corpus: A path, a name, a DataFrame or a Dataset.
        columns: The column name of each role, as a mapping or as "text=Body,aspect=Topic".
        labels: The polarity of each label, as a mapping, a list or "0=negative,1=positive".
        occurrence: "first", "all" or "in-order", for a repeated term with no offsets.
        sheet: The sheet of a workbook.
        skip_invalid: Write invalid rows to `rejects`, and continue without them.
        rejects: The CSV file for invalid rows.
        aspects: Terms to search for in raw texts.
        for_prediction: Ignore unknown labels, and accept terms that are not in their text.
        raw_texts: When a row is a text to extract aspects from: "no-aspects" if its file has none, "no-terms"
            also if it has only a category column and no polarities, and "always" to ignore its aspects.

    Raises:
        InputError: `occurrence` is not one of its values.
    """

    corpus: CorpusArgument
    _: KW_ONLY
    columns: Mapping[str, str] | str | None = None
    labels: Mapping[Any, str] | Sequence[str] | str | None = None
    occurrence: str | None = None
    sheet: str | None = None
    skip_invalid: bool = False
    rejects: str | Path = "rejects.csv"
    aspects: Sequence[str] | None = None
    for_prediction: bool = False
    raw_texts: Literal["never", "no-aspects", "no-terms", "always"] = "never"

    def __post_init__(self) -> None:
        if self.occurrence:
            require_choice(format_option("occurrence"), self.occurrence, ("first", "all", "in-order"))

    @property
    def ignores_aspects(self) -> bool:
        """Whether only the texts are read, whatever other columns there are."""
        return bool(self.aspects) or self.raw_texts == "always"

    @property
    def accepts_texts(self) -> bool:
        """Whether a file with no aspects is read as texts to find aspects in."""
        return bool(self.aspects) or self.raw_texts != "never"

    def parse_columns(self) -> dict[str, str]:
        """Return `columns` as the column name of each role. An empty name means that no column has the role."""
        pairs = parse_pairs("columns", self.columns, "text=Body,aspect=Topic").items()
        name_by_role = {_ROLE_SYNONYMS.get(role.lower(), role.lower()): name for role, name in pairs}
        for role in name_by_role:
            require_choice(f"A role in {format_option('columns')}", role, _ROLES)
        return name_by_role


def parse_pairs(parameter: str, value: Mapping[Any, str] | str | None, example: str) -> dict[str, str]:
    """Parse a mapping, or a string of the form "a=b,c=d"."""
    if not isinstance(value, str):
        return {str(key): item or "" for key, item in (value or {}).items()}
    pairs = [pair.partition("=") for pair in value.split(",") if pair.strip()]
    if not all(separator for _, separator, _ in pairs):
        raise InputError(f"{format_option(parameter)} is {value!r}. Give pairs, such as {example}.")
    return {key.strip(): item.strip() for key, _, item in pairs}
