"""Parse each sentence once, and keep only what the operations need from the parse."""

from collections.abc import Sequence
from typing import NamedTuple

from absa_augment.analysis.parsers.registry import ParserSpec, load_parser
from absa_augment.language.resources import load_spacy
from absa_augment.schema.opinions import SentenceOpinions
from absa_augment.schema.phrases import Phrase
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.schema.records import Sentence
lazy from absa_augment.analysis.opinions.reversal_planning import plan_reversals
lazy from absa_augment.analysis.phrase_selection import select_phrase

_CHARACTERS_PER_BATCH = 12_000  # the parser's memory grows with its batch
_MAX_CACHED_LEMMAS = 100_000


class SentenceAnalysis(NamedTuple):
    """`phrase_results` has, for each labelled aspect, its phrase or the reason why there is none."""

    phrase_results: tuple[Phrase | SkipReason, ...]
    opinions: SentenceOpinions | None

    @property
    def phrases(self) -> list[Phrase]:
        return [result for result in self.phrase_results if isinstance(result, Phrase)]


def analyze_sentences(
    sentences: Sequence[Sentence], parser: ParserSpec | None, detect_opinions: bool
) -> list[SentenceAnalysis]:
    """Select phrases unless `parser` is None, and detect opinions if `detect_opinions` is True.

    By default spaCy caches every new word, so its memory would grow with the corpus.
    """
    lemma_cache = load_spacy().get_pipe("lemmatizer").cache  # type: ignore[attr-defined]
    if len(lemma_cache) > _MAX_CACHED_LEMMAS:
        lemma_cache.clear()
    with load_spacy().memory_zone():
        return _analyze_batch(sentences, parser, detect_opinions)


def _analyze_batch(
    sentences: Sequence[Sentence], parser: ParserSpec | None, detect_opinions: bool
) -> list[SentenceAnalysis]:
    parse_spans = load_parser(parser) if parser else None
    texts = [sentence.text for sentence in sentences]
    batch_size = max(1, _CHARACTERS_PER_BATCH * len(texts) // sum(map(len, texts)))
    docs = list(load_spacy().pipe(texts, batch_size=batch_size))
    span_lists = [
        [span for span in doc.sents if sentence.overlaps_aspect(span.start_char, span.end_char)]
        for sentence, doc in zip(sentences, docs, strict=True)
    ]
    tree_iterator = iter(parse_spans([span for spans in span_lists for span in spans]) if parse_spans else ())
    analyses = []
    for sentence, doc, spans in zip(sentences, docs, span_lists, strict=True):
        results: tuple[Phrase | SkipReason, ...] = ()
        if parse_spans:
            trees = [next(tree_iterator) for _ in spans]
            results = tuple(select_phrase(sentence, aspect, trees) for aspect in sentence.aspects if aspect.polarity)
        analyses.append(SentenceAnalysis(results, plan_reversals(sentence, doc) if detect_opinions else None))
    return analyses
