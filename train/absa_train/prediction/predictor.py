"""Predict with a trained run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from absa_corpora.errors import InputError, format_option
from absa_corpora.loading.corpus_frames import build_aspect_frame
from absa_corpora.loading.corpus_loader import resolve_corpus
from absa_corpora.loading.corpus_source import CorpusSource
from absa_corpora.schema.input_options import CorpusArgument
from absa_corpora.schema.records import POLARITIES, Aspect
from absa_corpora.schema.rows import Row
from absa_corpora.storage.tables import append_columns, build_frame
from absa_corpora.utils.hashing import hash_values
from absa_corpora.utils.logging import log_warnings
from absa_corpora.validation.corpus_stream import assign_repeat_indices
from absa_train.data.tokenization import Instance
from absa_train.modeling.run import RunArgument, resolve_best_run
from absa_train.modeling.serialization import load_classifier
from absa_train.prediction.extractor import AspectExtractor
from absa_train.prediction.inputs import Entry, batch_entries, configure_source, format_notices
from absa_train.runtime.device import select_runtime, translate_runtime_errors


class Predictor:
    """A run, loaded once to predict many times.

    Args:
        run: The directory of a run or a grid, or the result of `train`. Of several seeds, the best on dev is used.
        device: "auto", "cpu" or "cuda".
        precision: "auto", "bf16" or "fp32".

    Raises:
        InputError: `run` is not a finished and intact run, or `device` is not available.
    """

    def __init__(self, run: RunArgument, *, device: str = "auto", precision: str = "auto") -> None:
        self.run = resolve_best_run(run)
        if not set(self.run.metadata["labels"]) <= set(POLARITIES):
            raise InputError(f"{self.run.path} is a tagger. Give the directory of its run.")
        self._requested_runtime = select_runtime(device, precision)
        self.model = load_classifier(self.run)
        self.runtime = self.model.move_to(self._requested_runtime)
        self._categories = {category.casefold(): category for category in self.run.categories}

    @cached_property
    def extractor(self) -> AspectExtractor:
        """The run's tagger, which is loaded on first use. Raises InputError if it has none."""
        if not (tagger := self.run.tagger):
            reason = "without one" if "has_spans" in self.run.metadata else "before runs had one"
            raise InputError(
                f"{self.run.path} cannot extract aspects: that needs a tagger, and it was trained {reason}. Train "
                f"again with {format_option('extract', True)}, list the terms with {format_option('aspects')}, "
                f"or predict each whole text with {format_option('columns', 'aspect=')}."
            )
        return AspectExtractor(tagger, self._requested_runtime)

    def predict(
        self, corpus: CorpusArgument, aspects: Sequence[str] | None = None, *, extract: bool = False
    ) -> pd.DataFrame:
        """Predict the polarity of each aspect. If the corpus has only texts, their aspects are extracted.

        Args:
            corpus: A corpus, which needs no labels, or a list of texts. A bare name stands for its test split.
            aspects: Terms whose every mention is an aspect, instead of extraction.
            extract: Ignore the corpus's own aspects, and extract them.

        Returns:
            One row per aspect, in input order: its prediction, each polarity's probability, and its other columns.
            The index is that of the input's row, for a DataFrame, a Series or a list of texts. A review with no
            aspect gives no row, and an aspect that the run cannot locate gets nulls.

        Raises:
            InputError: The corpus is invalid, or needs a tagger that the run does not have.
            ExecutionError: The device ran out of memory.
        """
        source = configure_source(resolve_corpus(corpus), self.run, aspects, extract)
        return self.predict_source(source)[0]

    def predict_source(self, source: CorpusSource) -> tuple[pd.DataFrame, list[tuple[str, Aspect]]]:
        """Return the result of `predict` for a source from `configure_source`, and the instance of each row."""
        corpus, counts = source.open("test"), Counter[str]()
        entries = [
            each for batch in batch_entries(list(corpus.iter_entries())) for each in self.find_aspects(batch, counts)
        ]
        rows, aspects = [row for row, _ in entries], assign_repeat_indices(aspect for _, aspect in entries)
        entries = list(zip(rows, aspects, strict=True))
        frame = self.predict_entries(entries, counts)
        log_warnings([*corpus.notices, *format_notices(corpus.name, counts)])
        table = source.options.corpus
        if isinstance(table, list | tuple) and any(isinstance(item, str) for item in table):
            table = pd.Series(table)
        if isinstance(table, pd.DataFrame | pd.Series):
            frame.index = table.index[[row.source_location.position for row in rows]]
        return frame, [(row.text, aspect) for row, aspect in entries]

    def find_aspects(self, entries: Sequence[Entry], counts: Counter[str]) -> list[tuple[Row, Aspect]]:
        """Return `entries` with each raw text replaced by its extracted aspects. `counts` is for `format_notices`."""
        texts = list(dict.fromkeys(row.text for row, _ in entries if row.is_raw))
        spans_by_text = dict(zip(texts, self.extractor.extract_spans(texts) if texts else (), strict=True))
        results = []
        for row, aspect in entries:
            if aspect:
                results.append((row, aspect))
            elif row.is_raw:
                counts.update(reviews=1, empty_reviews=not spans_by_text[row.text])
                spans = ((row.text[start:end], start, end) for start, end in spans_by_text[row.text])
                results += [(row, Aspect(*span, key=hash_values(row.text, *span))) for span in spans]
        return results

    def predict_entries(self, entries: Sequence[tuple[Row, Aspect]], counts: Counter[str]) -> pd.DataFrame:
        """Return the table of predictions. `counts` is for `format_notices`."""
        instances = [(row.text, aspect) for row, aspect in entries]
        probabilities, frame = self.compute_probabilities(instances), build_aspect_frame(instances)
        frame["prediction"] = pd.Series(select_labels(probabilities), dtype="str")
        frame[[f"p_{name}" for name in POLARITIES]] = probabilities
        counts.update(aspects=len(frame), unlocated_aspects=int(frame.prediction.isna().sum()))
        return append_columns(frame, build_frame([row.extra_columns for row, _ in entries]))

    @translate_runtime_errors()
    def compute_probabilities(self, instances: Iterable[tuple[str, Aspect]]) -> np.ndarray:
        """Return [instances, 3], in the order of POLARITIES, scaled by the run's temperature.

        A class that the training data lacked gets 0. An aspect that the run cannot locate gets NaN throughout.
        """
        resolved = [self.resolve_instance(text, aspect) for text, aspect in instances]
        probabilities = np.full((len(resolved), len(POLARITIES)), np.nan)
        if len(indices := np.flatnonzero([instance is not None for instance in resolved])):
            tokens = self.model.aspect_tokenizer.tokenize(list(filter(None, resolved)))
            logits = self.model.infer_logits(tokens, np.arange(len(indices)), self.runtime).double()
            probabilities[indices] = 0
            columns = [POLARITIES.index(name) for name in self.model.labels]
            probabilities[np.ix_(indices, columns)] = (
                (logits / self.run.metadata.get("temperature", 1)).softmax(1).numpy()
            )
            probabilities[indices[tokens.is_located == 0]] = np.nan
        return probabilities

    def resolve_instance(self, text: str, aspect: Aspect) -> Instance | None:
        """Return the model's input, or None for a `span` run and an aspect with no span that is no trained category."""
        instance = Instance(text, aspect.term, aspect.start, aspect.end)
        if self.model.head_type == "pair" or not instance.is_category:
            return instance
        category = self._categories.get(aspect.term.casefold())
        return instance._replace(term=category) if category else None


def select_labels(probabilities: np.ndarray) -> list[str | None]:
    """Return the most probable polarity of each row, or None for a row of NaN."""
    is_null = np.isnan(probabilities[:, 0]).tolist()
    return [None if null else POLARITIES[i] for null, i in zip(is_null, probabilities.argmax(1).tolist(), strict=True)]
