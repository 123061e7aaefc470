"""SemEval XML: the aspect terms of 2014, which MAMS and SCAPT also use, and the opinions of 2015 and 2016."""

from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from absa_corpora.errors import InputError
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row, SourceLocation
from absa_corpora.validation.spans import MAX_TEXT_LENGTH

_MAX_DEPTH, _BLOCK_SIZE, _MAX_TAG_LENGTH = 50, 2**16, 2**20
_COLUMN_ROLES = {"polarity": "polarity", "category": "category", "review": "review_id"}


def read_rows(path: Path, options: Input) -> Iterator[Row]:
    """A file of 2014 gives its categories only if it has no terms."""
    tag_sets = [] if options.ignores_aspects else [("aspectTerm", "Opinion"), ("aspectCategory",)]
    for tags in tag_sets + [("sentence",)] * options.accepts_texts:
        if not all(row.has_no_aspects for row in _Parser(path, tags).iter_rows()):
            yield from _Parser(path, tags).iter_rows()
            return


class _Parser:
    """Yields a row per element in `tags`. It uses expat, as ElementTree has no line numbers and expands entities."""

    def __init__(self, path: Path, tags: tuple[str, ...]) -> None:
        self._path, self._tags, self._expat = path, tags, expat.ParserCreate()
        self._open_tags: list[str] = []
        self._text = ""
        self._ids: dict[str, str] = {}
        self._pending_elements: list[tuple[int, dict[str, str]]] = []
        self._finished_rows: list[Row] = []
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._handle_start_tag
        self._expat.EndElementHandler = self._handle_end_tag
        self._expat.CharacterDataHandler = self._handle_characters
        self._expat.EntityDeclHandler = lambda name, *_: self._raise_error(
            f"entity {name!r} is declared. Replace it by its text."
        )

    def iter_rows(self) -> Iterator[Row]:
        with self._path.open("rb") as file:
            block = file.read(_BLOCK_SIZE).lstrip(b"\r\n\t ")
            while True:
                try:
                    self._expat.Parse(block, not block)
                except InputError:
                    raise
                except (expat.ExpatError, LookupError, ValueError) as error:
                    raise InputError(f"{self._path}: the XML is not well formed ({error}). Correct it there.") from None
                yield from self._finished_rows
                self._finished_rows.clear()
                if not block:
                    return
                if file.tell() - self._expat.CurrentByteIndex > _MAX_TAG_LENGTH:
                    self._raise_error("a tag has over a million characters. Correct it.")
                block = file.read(_BLOCK_SIZE)

    def _raise_error(self, message: str) -> None:
        raise InputError(f"{self._path}, line {self._expat.CurrentLineNumber}: {message}")

    def _handle_start_tag(self, tag: str, attributes: dict[str, str]) -> None:
        self._open_tags.append(tag)
        if len(self._open_tags) > _MAX_DEPTH:
            self._raise_error(f"elements are nested over {_MAX_DEPTH} deep. Use SemEval's layout.")
        if tag == "Review":
            self._ids = {"review_id": attributes.get("rid", "")}
        elif tag == "sentence":
            self._text = ""
            self._ids = self._ids | {"sentence_id": attributes.get("id", "")}
        if tag in self._tags:
            if "sentence" not in self._open_tags:
                self._raise_error(f"the {tag} is outside any sentence. Give the file with sentence labels (subtask 1).")
            self._pending_elements.append((self._expat.CurrentLineNumber, attributes))

    def _handle_characters(self, data: str) -> None:
        if "text" in self._open_tags and len(self._text) <= MAX_TEXT_LENGTH:
            self._text += data

    def _handle_end_tag(self, tag: str) -> None:
        self._open_tags.pop()
        if tag == "sentence":
            self._finished_rows += [self._build_row(*element) for element in self._pending_elements]
            if not self._pending_elements:
                self._finished_rows.append(
                    self._build_row(self._expat.CurrentLineNumber, {})._replace(has_no_aspects=True)
                )
            self._pending_elements.clear()

    def _build_row(self, line_number: int, attributes: dict[str, str]) -> Row:
        term, implicit = attributes.get("term", attributes.get("target", "NULL")), attributes.get("implicit_sentiment")
        is_category = term == "NULL" and "term" not in attributes and "sentence" not in self._tags
        return Row(
            SourceLocation("line", line_number),
            self._text,
            attributes.get("category") if is_category or "sentence" in self._tags else term,
            attributes.get("from"),
            attributes.get("to"),
            attributes.get("polarity"),
            is_category=is_category,
            review_id=self._ids.get("review_id"),
            implicit=None if implicit is None else implicit.lower() == "true",
            extra_columns={key: value for key, value in self._ids.items() if value}
            | {key: attributes[key] for key in ("category", "polarity") if key in attributes},
            column_roles=_COLUMN_ROLES,
        )
