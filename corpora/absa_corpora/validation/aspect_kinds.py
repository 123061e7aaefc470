"""Decide what a file's aspects are (terms, categories or whole texts), so that one row cannot change the task."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from absa_corpora.errors import InputError, format_option
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.rows import Row, is_filled
from absa_corpora.validation.labels import LABEL_WORDS
from absa_corpora.validation.matching import find_term_spans
from absa_corpora.validation.spans import MAX_TEXT_LENGTH

_SAMPLE_SIZE = 1000
_BLANK_ASPECT_ERROR = "the aspect is blank, but other rows have one. Fill it in, or write NULL for a whole text."


def classify_rows(file_name: str, rows: Iterable[Row], options: Input) -> Iterator[Row]:
    """Yield `rows`, as categories if none of the first 1,000 declares one, has offsets or has its aspect in its text.

    A row with a blank aspect among rows with aspects is invalid, if it has a label or a prediction is requested.
    """
    if options.aspects:
        yield from rows
        return
    if options.raw_texts == "always":
        yield from (next(group)._replace(is_raw=True) for _, group in groupby(rows, _identify_review))
        return
    iterator = iter(rows)
    first_rows = list(islice(iterator, _SAMPLE_SIZE))
    sample = [row for row in first_rows if not row.has_no_aspects]
    if options.raw_texts == "no-terms" and sample and all(map(_is_categorized_review, sample)):
        yield from (row._replace(is_raw=True) for row in chain(first_rows, iterator))
        return
    has_aspects = any(map(_has_aspect, sample))
    has_terms = any(not row.is_category and (is_filled(row.start) or _is_in_text(row.term, row)) for row in sample)
    is_categorical = has_aspects and not has_terms and not any(row.is_category for row in sample)
    if has_aspects and not has_terms and not options.parse_columns().keys() & {"aspect", "category"}:
        _refuse_unread_term_column(file_name, sample)
    blank_row = None
    for row in chain(first_rows, iterator):
        if row.has_no_aspects:
            pass
        elif _has_aspect(row):
            if blank_row:
                raise InputError(
                    f"{file_name}, {blank_row.source_location}: the aspect is blank, but {row.source_location} has "
                    "one. Fill it in."
                )
            if is_categorical and not row.is_category and not is_filled(row.start):
                row = row._replace(is_category=True, notice="no aspect is in its text, so each is read as a category")
        elif not (row.is_category or row.error_message) and (is_filled(row.label) or options.for_prediction):
            if has_aspects:
                row = row._replace(error_message=_BLANK_ASPECT_ERROR)
            else:
                blank_row, row = blank_row or row, row._replace(is_raw=options.raw_texts != "never")
        yield row


def _identify_review(row: Row) -> object:
    """Consecutive rows that give the aspects of one text are one review. A row with no aspect is its own."""
    return (row.text, row.review_id) if _has_aspect(row) or row.is_category else row.source_location


def _is_categorized_review(row: Row) -> bool:
    """With no polarity and no column of terms, a `category` column is taken to be that of the product."""
    roles = row.column_roles.keys() & {"category", "aspect", "start"}
    return roles == {"category"} and not is_filled(row.start) and str(row.label).strip().lower() not in LABEL_WORDS


def _has_aspect(row: Row) -> bool:
    return is_filled(row.term) or (is_filled(row.start) and not row.is_category)


def _is_in_text(cell: object, row: Row) -> bool:
    if not (isinstance(cell, str) and isinstance(row.text, str) and len(cell) <= len(row.text) <= MAX_TEXT_LENGTH):
        return False
    return is_filled(cell) and bool(find_term_spans(row.text, cell.strip()))


def _refuse_unread_term_column(file_name: str, sample: list[Row]) -> None:
    """Raise if a column that has no role holds a short phrase of the text in nearly every row."""
    roles = sample[0].column_roles
    for name in sample[0].extra_columns if "start" not in roles else ():
        cells = [(cell, row) for row in sample[:50] if is_filled(cell := row.extra_columns.get(name))]
        term_count = sum(_is_in_text(cell, row) and 2 * len(str(cell)) < len(row.text) for cell, row in cells)
        if name not in roles.values() and term_count >= max(2, 0.9 * len(cells)):
            category = roles.get("aspect") or roles.get("category")
            raise InputError(
                f"{file_name}: column {category!r} holds categories, and column {name!r} holds words of the text. To "
                f"read those as terms, set {format_option('columns', f'aspect={name}')}. For the categories, set "
                f"{format_option('columns', f'category={category}')}."
            )
