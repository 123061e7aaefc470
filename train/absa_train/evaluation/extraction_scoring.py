"""Score extraction: term F1, end-to-end F1, and how many extracted pairs survive in a probe's variants."""

import statistics
from collections import Counter, defaultdict

from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.schema.records import Corpus
from absa_corpora.schema.rows import Row, SourceLocation
from absa_inference.extraction.tags import compute_f1
from absa_train.prediction.inputs import batch_entries
from absa_train.prediction.predictor import Predictor, select_labels

_Span = tuple[str, int | None, int | None]  # text, start, end


def score_extraction(predictor: Predictor, corpus: Corpus) -> dict[str, float]:
    """Return no scores if the run has no tagger, or the corpus no spans. The F1 scores are over the originals."""
    instances = [((text, a.start, a.end), a) for text, a in corpus.iter_instances() if a.start is not None]
    if not (instances and predictor.run.tagger):
        return {}
    polarities = _extract_pairs(predictor, list(dict.fromkeys(row.text for row, _ in corpus.iter_entries())))
    original_texts = {row.text for row, _ in corpus.iter_entries() if row.strategy in (None, ORIGINAL)}
    originals = [(span, aspect) for span, aspect in instances if aspect.strategy in (None, ORIGINAL)]
    predicted_spans = {span for span in polarities if span[0] in original_texts}
    expected_pairs = {(span, aspect.polarity) for span, aspect in originals if aspect.polarity}
    unlabelled_spans = {span for span, _ in originals} - {span for span, _ in expected_pairs}
    scores = {
        "term_f1": compute_f1(predicted_spans, {span for span, _ in originals}),
        "end_to_end_f1": compute_f1({(s, polarities[s]) for s in predicted_spans - unlabelled_spans}, expected_pairs),
    }
    extracted_groups = {
        a.group for span, a in originals if a.group and a.polarity and polarities.get(span) == a.polarity
    }
    outcomes = defaultdict[str, list[bool]](list)
    for span, aspect in instances:
        if aspect.group in extracted_groups and aspect.strategy != ORIGINAL:
            outcomes[f"{aspect.strategy}_term_survival"].append(span in polarities)
            outcomes[f"{aspect.strategy}_pair_survival"].append(polarities.get(span) == aspect.polarity)
    return scores | {name: 100 * statistics.fmean(values) for name, values in outcomes.items()}


def _extract_pairs(predictor: Predictor, texts: list[str]) -> dict[_Span, str | None]:
    batches = batch_entries((Row(SourceLocation("row", i), text, is_raw=True), None) for i, text in enumerate(texts))
    instances = [(row.text, aspect) for batch in batches for row, aspect in predictor.find_aspects(batch, Counter())]
    labels = select_labels(predictor.compute_probabilities(instances))
    return {(text, aspect.start, aspect.end): label for (text, aspect), label in zip(instances, labels, strict=True)}
