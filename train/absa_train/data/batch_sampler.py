"""The interface of a trainer's data, and its division into batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from torch import Tensor

from absa_train.config.settings import Settings
from absa_train.data.tokenization import AspectTokenizer, TokenizedInstances


class BatchSampler(ABC):
    """A row is a pooled range of tokens with a label. An example is a training row with its views.

    Attributes:
        row_count: The number of rows.
        original_rows: The row of each example.
        dev_rows: The rows that are scored after each epoch.
    """

    row_count: int
    original_rows: np.ndarray
    dev_rows: np.ndarray
    _seed: int
    _sentence_indices: np.ndarray  # of each example, in ascending order

    def __len__(self) -> int:
        return len(self.original_rows)

    @abstractmethod
    def tokenize_rows(self, tokenizer: AspectTokenizer) -> Iterator[TokenizedInstances]:
        """Yield the tokens of all rows, in order."""

    @abstractmethod
    def encode_labels(self, class_names: Sequence[str]) -> np.ndarray:
        """Return each row's index into `class_names`, or −1 to ignore it, and a last −1 for the row −1."""

    @abstractmethod
    def sample_views(self, epoch: int) -> dict[str, np.ndarray]:
        """Return each view's rows, [examples, slots]."""

    def compute_dev_f1(self, logits: Tensor) -> float | None:
        """Return the span F1 of the logits of `dev_rows`, if the rows are words."""
        return None

    def sample_batches(self, epoch: int, batch_size: int) -> list[np.ndarray]:
        """Shuffle the sentences, and split about every `batch_size` examples, never inside a sentence that fits."""
        ranks = np.random.default_rng([self._seed, 1, epoch]).permutation(len(self))[self._sentence_indices]
        order = np.argsort(ranks, kind="stable")
        starts = np.searchsorted(ranks[order], ranks[order])
        boundaries = np.arange(batch_size, len(self), batch_size)
        return np.split(order, np.where(boundaries - starts[boundaries] < batch_size, starts[boundaries], boundaries))

    def get_max_batch_length(self, batch_size: int) -> int:
        """Return an upper bound on the example count of any batch from `sample_batches`."""
        return min(batch_size + min(int(np.bincount(self._sentence_indices).max()), batch_size) - 1, len(self))

    def partition_batch(self, batch: np.ndarray, part_count: int) -> list[np.ndarray]:
        """Split the indices of `batch` into parts of about equal size, between sentences. Some may be empty."""
        starts = np.append(np.flatnonzero(np.diff(self._sentence_indices[batch], prepend=-1)), len(batch))
        boundaries = np.arange(1, part_count) * len(batch) / part_count
        return np.split(np.arange(len(batch)), starts[np.abs(starts - boundaries[:, None]).argmin(1)])


def subsample_sentences(sentences: np.ndarray, settings: Settings) -> np.ndarray:
    """Return a seeded `settings.fraction` of `sentences`, in random order."""
    shuffled = np.random.default_rng([settings.seed, 2]).permutation(sentences)
    return shuffled[: max(1, round(settings.fraction * len(sentences)))]
