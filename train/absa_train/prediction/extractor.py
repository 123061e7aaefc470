"""Find the aspects of raw reviews with a run's tagger."""

from collections.abc import Sequence

import numpy as np

from absa_inference.extraction.segmentation import Segment, split_segments
from absa_inference.extraction.tags import OUTSIDE, TAGS, decode_spans
from absa_train.data.word_tokenization import tokenize_words
from absa_train.modeling.run import Run
from absa_train.modeling.serialization import load_classifier
from absa_train.runtime.device import Runtime, translate_runtime_errors


class AspectExtractor:
    def __init__(self, tagger: Run, runtime: Runtime) -> None:
        self._model = load_classifier(tagger)
        self._runtime, self._threshold = self._model.move_to(runtime), 0.5

    def extract_spans(self, texts: Sequence[str]) -> list[list[tuple[int, int]]]:
        """Return each text's aspects as character ranges, in order. Each sentence is tagged on its own."""
        segments = [segment for index, text in enumerate(texts) for segment in split_segments(text, index)]
        if not segments:
            return [[] for _ in texts]
        return decode_spans(texts, segments, self._compute_probabilities(texts, segments), self._threshold)

    @translate_runtime_errors()
    def _compute_probabilities(self, texts: Sequence[str], segments: Sequence[Segment]) -> np.ndarray:
        segment_texts, word_lists = [texts[each.text_index] for each in segments], [each.words for each in segments]
        tokens = tokenize_words(self._model.aspect_tokenizer, segment_texts, word_lists)
        logits = self._model.infer_logits(tokens, np.arange(len(tokens.is_located)), self._runtime)
        return np.where(tokens.is_located[:, None], logits.softmax(1).numpy(), np.eye(len(TAGS))[OUTSIDE])
