"""A tagger's training data: every word of the shards' original sentences, with its tag."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from torch import Tensor

from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.storage.shards import read_shards, read_unlabelled_spans
from absa_inference.extraction.segmentation import split_segments
from absa_inference.extraction.tags import TAGS, compute_f1, decode_word_ranges, encode_tags
from absa_train.config.settings import Settings
from absa_train.data.batch_sampler import BatchSampler, subsample_sentences
from absa_train.data.partial_labels import TaggedSegment, mask_unlabelled_mentions
from absa_train.data.tokenization import AspectTokenizer, TokenizedInstances
from absa_train.data.word_tokenization import tokenize_words

_SEGMENTS_PER_CHUNK = 4096


class WordSampler(BatchSampler):
    """An example is a word, and a batch holds whole segments.

    Attributes:
        texts: The training texts.
        segment_count: The number of training segments.
        label_rate: The estimated share of the aspects that the corpus labels.
    """

    def __init__(self, shards: Path, settings: Settings) -> None:
        self._seed, spans_by_split = settings.seed, _read_spans(shards)
        self.texts = sorted(subsample_sentences(np.array(sorted(spans_by_split["train"]), object), settings))
        segments = [each for text in self.texts for each in _tag_text(text, spans_by_split["train"][text])]
        self.segment_count, self.label_rate = len(segments), mask_unlabelled_mentions(segments)
        training_word_count = sum(len(segment.words) for segment in segments)
        self._segments = segments + [each for item in spans_by_split["dev"].items() for each in _tag_text(*item)]
        self._tags = np.array([*chain.from_iterable(segment.tags for segment in self._segments), -1], np.int64)
        self._segment_indices = np.repeat(np.arange(len(self._segments)), [len(each.words) for each in self._segments])
        self.row_count, self._sentence_indices = len(self._segment_indices), self._segment_indices[:training_word_count]
        self.original_rows, self.dev_rows = np.split(np.arange(self.row_count), [training_word_count])

    def tokenize_rows(self, tokenizer: AspectTokenizer) -> Iterator[TokenizedInstances]:
        for first in range(0, len(self._segments), _SEGMENTS_PER_CHUNK):
            texts, word_lists, _ = zip(*self._segments[first : first + _SEGMENTS_PER_CHUNK], strict=True)
            yield tokenize_words(tokenizer, texts, word_lists)

    def encode_labels(self, class_names: Sequence[str]) -> np.ndarray:
        return self._tags

    def sample_views(self, epoch: int) -> dict[str, np.ndarray]:
        return {ORIGINAL: self.original_rows[:, None]}

    def compute_dev_f1(self, logits: Tensor) -> float:
        predicted, expected = (
            set(map(tuple, decode_word_ranges(probabilities, self._segment_indices[self.dev_rows], 0.5).tolist()))
            for probabilities in (logits.softmax(1).numpy(), np.eye(len(TAGS))[self._tags[self.dev_rows]])
        )
        return compute_f1(predicted, expected)


def _read_spans(shards: Path) -> dict[str, dict[str, set[tuple[int, int]]]]:
    """Return the spans of each text, by split. A text with no aspect has an empty set."""
    spans_by_split: dict[str, dict[str, set[tuple[int, int]]]] = defaultdict(dict)
    columns = ["split", "text", "start", "end"]
    for table in chain(read_shards(shards, columns, ops=[ORIGINAL]), read_unlabelled_spans(shards)):
        for split, text, start, end in zip(*table.select(columns).to_pydict().values(), strict=True):
            spans_by_split[split].setdefault(text, set()).update([] if start is None else [(start, end)])
    return spans_by_split


def _tag_text(text: str, spans: set[tuple[int, int]]) -> Iterator[TaggedSegment]:
    return (TaggedSegment(text, segment.words, encode_tags(segment.words, spans)) for segment in split_segments(text))
