"""Build the training step's input tensors on the host."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from absa_train.data.batch import Batch, build_batch
from absa_train.data.batch_sampler import BatchSampler
from absa_train.data.sequence_packing import Layout
from absa_train.data.tokenization import TokenizedInstances
from absa_train.runtime.device import copy_to_device


class StepInputs(NamedTuple):
    """One micro-batch. `labels` and `encoded_mask` are [examples, slots], and cover the whole batch.

    A label is −1 where the slot is empty. `encoded_mask` is True for the slots whose text is in `batch`.
    """

    batch: Batch
    labels: Tensor
    encoded_mask: Tensor

    def flatten(self) -> tuple[Tensor, ...]:
        return *self.batch, self.labels, self.encoded_mask

    def to(self, device: torch.device) -> "StepInputs":
        *batch, labels, encoded_mask = (copy_to_device(tensor, device) for tensor in self.flatten())
        return StepInputs(Batch(*batch), labels, encoded_mask)


class Collator:
    """With `static_shapes`, inputs are padded so that only the token grid's shape varies, and over few values.

    `labels` holds the class index of each shard row.
    """

    def __init__(
        self,
        sampler: BatchSampler,
        tokens: TokenizedInstances,
        labels: np.ndarray,
        layout: Layout,
        batch_size: int,
        static_shapes: bool,
    ) -> None:
        self._sampler = sampler
        self._tokens, self._labels, self._layout, self._min_example_count = tokens, labels, layout, 0
        if static_shapes:
            self._layout = layout._replace(static_pool_width=int((tokens.pool_ends - tokens.pool_starts).max()))
            self._min_example_count = sampler.get_max_batch_length(batch_size)

    def collate_micro_batches(
        self, views: dict[str, np.ndarray], batch: np.ndarray, part: np.ndarray, token_budget: int
    ) -> list[StepInputs]:
        """As `collate`, with `part` split between sentences until each piece is within `token_budget`, or is one."""
        inputs = self.collate(views, batch, part)
        if (count := math.ceil(inputs.batch.estimate_cost() / token_budget)) == 1:
            return [inputs]
        pieces = [part[piece] for piece in self._sampler.partition_batch(batch[part], count) if len(piece)]
        if len(pieces) < 2:
            return [inputs]
        return [each for piece in pieces for each in self.collate_micro_batches(views, batch, piece, token_budget)]

    def collate(self, views: dict[str, np.ndarray], batch: np.ndarray, part: np.ndarray) -> StepInputs:
        """Return the inputs that encode the examples `batch[part]`, with each distinct text once."""
        rows = np.hstack([view[batch] for view in views.values()])
        rows = np.pad(rows, ((0, max(self._min_example_count - len(rows), 0)), (0, 0)), constant_values=-1)
        encoded_mask = np.zeros_like(rows, bool)
        encoded_mask[part] = rows[part] >= 0
        instances = np.where(encoded_mask, rows, rows[part[0] if len(part) else 0, 0])
        token_batch = build_batch(self._tokens, instances.ravel(), self._layout, torch.device("cpu"))
        return StepInputs(token_batch, torch.from_numpy(self._labels[rows]), torch.from_numpy(encoded_mask))
