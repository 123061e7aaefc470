"""Validate rows as they are read. Every dropped or corrected row is reported."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from absa_corpora.errors import InputError
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.records import Aspect, Corpus, Sentence
from absa_corpora.schema.rows import RejectedRow, Row, SourceLocation, is_filled
from absa_corpora.utils.garbage_collection import pause_garbage_collection
from absa_corpora.utils.hashing import hash_values
from absa_corpora.utils.logging import format_row_count
from absa_corpora.validation.aspect_kinds import classify_rows
from absa_corpora.validation.labels import CONFLICT, LabelParser
from absa_corpora.validation.rejected_rows import MAX_REJECTED_ROWS, build_rejection_error, write_rejected_rows
from absa_corpora.validation.spans import LocatedSpans, locate_aspect, locate_terms, validate_text

_MAX_LISTED_LOCATIONS = 8


class CorpusStream:
    """One pass over `files`, which are (file name, rows). After it, the attributes are those of a `Corpus`."""

    def __init__(self, name: str, files: Iterable[tuple[str, Iterable[Row]]], sha256: str, options: Input) -> None:
        self.name, self.sha256, self.content_hash, self.conflict_count = name, sha256, "", 0
        self.notices: list[str] = []
        self.rejected_rows: list[RejectedRow] = []
        self._files, self._options, self._row_count_by_term = files, options, Counter[str]()

    def iter_texts(self) -> Iterator[str]:
        """Yield the text of every row, without validating spans or labels."""
        return (row.text for _, rows in self._files for row in rows if isinstance(row.text, str))

    @pause_garbage_collection()
    def collect(self, strict: bool = True) -> Corpus:
        """Read all rows into a `Corpus`, merging consecutive rows with equal `text`. See `iter_entries`."""
        all_entries = list(self.iter_entries(strict))
        entries = [(row, aspect) for row, aspect in all_entries if aspect]
        text_rows = [row for row, aspect in all_entries if not aspect]
        rows, aspects = tuple(row for row, _ in entries), assign_repeat_indices(aspect for _, aspect in entries)
        groups = groupby(zip(rows, aspects, strict=True), lambda entry: entry[0].text)
        sentences = tuple(Sentence(text, tuple(aspect for _, aspect in group)) for text, group in groups)
        hashes = self.sha256, self.content_hash
        return Corpus(
            self.name, sentences, *hashes, self.conflict_count, tuple(self.notices), rows, self.rejected_rows, text_rows
        )

    def iter_entries(self, strict: bool = True) -> Iterator[tuple[Row, Aspect | None]]:
        """Yield each valid aspect with its row, and None with a row that gives only a text. `repeat_index` is 0.

        If `strict` is False, record invalid rows in `rejected_rows` and do not raise.
        """
        content_hash, label_counts = hashlib.blake2b(digest_size=8), Counter[str | None]()
        has_raw_texts = False
        for file_name, rows in self._files:
            for row, (spans, _), label in self._validate_file(file_name, rows, strict):
                has_raw_texts |= row.is_raw
                if (row.has_no_aspects or row.is_raw) and not spans and is_filled(row.text):
                    yield row, None
                polarity = None if label == CONFLICT else label
                for span in spans:
                    key = hash_values(row.text, *span)
                    label_counts[label] += 1
                    content_hash.update(f"{key}{label or ''}".encode())
                    yield row, Aspect(*span, polarity, key, 0, row.group, row.strategy, row.implicit)
        self.content_hash, self.conflict_count = content_hash.hexdigest(), label_counts[CONFLICT]
        if not self._options.for_prediction:
            suffix = "are left out of training and scoring."
            if self.conflict_count:
                self.notices.append(f"{self.name}: {self.conflict_count} 'conflict' instances {suffix}")
            if 0 < label_counts[None] < label_counts.total() - self.conflict_count:
                self.notices.append(f"{self.name}: {label_counts[None]} aspects have no polarity, and {suffix}")
        if strict:
            self._finalize_validation(bool(label_counts.total() or has_raw_texts or self._options.aspects))

    def _validate_file(
        self, file_name: str, rows: Iterable[Row], strict: bool
    ) -> Iterator[tuple[Row, LocatedSpans, str | None]]:
        options, label_parser = self._options, LabelParser(self._options)
        notice_counts, notice_locations = Counter[str](), defaultdict[str, list[SourceLocation]](list)
        for row in classify_rows(file_name, rows, options):
            try:
                if row.error_message:
                    raise InputError(row.error_message)
                located = self._locate_spans(row)
                label = None if options.ignores_aspects else label_parser.parse_label(row.label)
            except InputError as error:
                self.rejected_rows.append(RejectedRow(file_name, row, str(error)))
                if strict and not options.skip_invalid and len(self.rejected_rows) == MAX_REJECTED_ROWS:
                    raise build_rejection_error(self.name, self.rejected_rows) from None
                continue
            if notice := located.notice or row.notice:
                notice_counts[notice] += 1
                if notice_counts[notice] <= _MAX_LISTED_LOCATIONS:
                    notice_locations[notice].append(row.source_location)
            yield row, located, label
        label_parser.check_numbers(file_name)
        for notice, count in notice_counts.items():
            locations = ", ".join(map(str, notice_locations[notice])) + " …" * (count > _MAX_LISTED_LOCATIONS)
            self.notices.append(f"{file_name}: in {format_row_count(count)}, {notice}: {locations}")

    def _locate_spans(self, row: Row) -> LocatedSpans:
        options, previous_row_count = self._options, 0
        if options.aspects:
            return locate_terms(row.text, options.aspects)
        if row.is_raw or row.has_no_aspects:
            if is_filled(row.text):
                validate_text(row.text)
            return LocatedSpans([], "the text is blank" if row.is_raw and not is_filled(row.text) else None)
        if options.occurrence == "in-order":
            key = hash_values(repr((row.review_id, row.text, row.term)))
            previous_row_count = self._row_count_by_term[key]
            self._row_count_by_term[key] += 1
        return locate_aspect(
            row, options.occurrence, previous_row_count, options.for_prediction or row.group is not None
        )

    def _finalize_validation(self, has_result: bool) -> None:
        if self.rejected_rows and not (self._options.skip_invalid and has_result):
            raise build_rejection_error(self.name, self.rejected_rows)
        if not has_result:
            raise InputError(f"{self.name}: no aspects found. See docs/data.md for the layouts that can be read.")
        if self.rejected_rows:
            path = write_rejected_rows(self.rejected_rows, Path(self._options.rejects))
            self.notices.append(f"{self.name}: skipped {format_row_count(len(self.rejected_rows))}. See {path}.")


def assign_repeat_indices(aspects: Iterable[Aspect]) -> Iterator[Aspect]:
    """Number the aspects that share a `key`, so that each has its own `example_id`."""
    last_indices: dict[str, int] = {}
    for aspect in aspects:
        last_indices[aspect.key] = index = last_indices.get(aspect.key, -1) + 1
        yield aspect._replace(repeat_index=index) if index else aspect
