"""The input of prediction: its reading options, batches and notices."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from absa_corpora.errors import InputError, format_option
from absa_corpora.loading.corpus_source import CorpusSource
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.records import Aspect, Corpus
from absa_corpora.schema.rows import Row, SourceLocation
from absa_corpora.validation.corpus_stream import CorpusStream
from absa_corpora.validation.matching import find_longest_matches, find_term_spans
from absa_corpora.validation.spans import validate_text
from absa_train.modeling.run import Run

Entry = tuple[Row, Aspect | None]

_CHARACTERS_PER_BATCH, _CHARACTERS_PER_ENTRY = 400_000, 50


def configure_source(
    source: CorpusSource, run: Run, aspects: str | Sequence[str] | None = None, extract: bool = False
) -> CorpusSource:
    """Set the options with which `run` reads a corpus. The arguments are those of `Predictor.predict`.

    A file with no aspects is raw texts, unless `columns` says that it has none or the run was trained on no terms.
    """
    columns = source.options.parse_columns()
    source = source.with_options(for_prediction=True)
    if aspects is not None:
        terms = [term.strip() for term in ([aspects] if isinstance(aspects, str) else aspects) if term.strip()]
        if not terms or extract:
            raise InputError(f"{format_option('aspects')} must list a term, and excludes {format_option('extract')}.")
        return source.with_options(aspects=terms)
    if extract:
        return source.with_options(raw_texts="always")
    if columns.keys() & {"aspect", "category"} or not run.metadata.get("has_spans", True):
        return source
    can_predict_categories = run.categories or run.settings["head"] == "pair"
    return source.with_options(raw_texts="no-terms" if run.tagger and not can_predict_categories else "no-aspects")


def batch_entries(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Yield batches of a bounded size. Consecutive entries that share a text stay together, to be encoded once."""
    batch, size = list[Entry](), 0
    for entry in entries:
        is_new_text = not batch or entry[0].text != batch[-1][0].text
        if size > _CHARACTERS_PER_BATCH * (1 if is_new_text else 2):
            yield batch
            batch, size = [], 0
        batch.append(entry)
        size += _CHARACTERS_PER_ENTRY + len(entry[0].text) * is_new_text
    if batch:
        yield batch


def format_notices(corpus_name: str, counts: Counter[str]) -> Iterator[str]:
    if count := counts["empty_reviews"]:
        yield f"{corpus_name}: {count:,} of {counts['reviews']:,} reviews mention no aspect, and give no row."
    if count := counts["unlocated_aspects"]:
        yield f"{corpus_name}: {count:,} of {counts['aspects']:,} aspects are not in their text, and get no prediction."


def mentions(text: str, aspects: str | Sequence[str] = ()) -> Corpus:
    """Build a corpus from one text.

    Args:
        text: The text.
        aspects: Each occurrence of these terms is an aspect. One that does not occur is a category.

    Returns:
        A corpus for `Predictor.predict` or `explain`. With no `aspects`, its one aspect is the whole text.

    Raises:
        InputError: The text or a term is blank, or the text is too long.
    """
    terms = list(dict.fromkeys(map(str.strip, [aspects] if isinstance(aspects, str) else aspects)))
    if "" in terms:
        raise InputError("aspects (--aspect) has an empty term. Give a word of the text, or none for the whole text.")
    matches, rows, location = find_longest_matches(validate_text(text), terms), [], SourceLocation("argument", "text")
    for term in terms:
        rows += [Row(location, text, text[start:end], start, end) for start, end, matched in matches if matched == term]
        if not find_term_spans(text, term):
            rows.append(Row(location, text, term, is_category=True))
    return CorpusStream("input", [("input", rows or [Row(location, text)])], "", Input(text)).collect()
