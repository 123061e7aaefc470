"""The encoder's input tensors for some instances."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from absa_train.data.sequence_packing import Layout, pack_sequences
from absa_train.data.tokenization import TokenizedInstances
from absa_train.runtime.device import copy_to_device


class Batch(NamedTuple):
    """`ids`, `types`, `positions` and `segments` are [rows, length]; attention stays within a segment, and 0 pads.

    `pooled_token_indices` holds the flat indices of the tokens whose vectors are needed. `pools` is
    [pools, pool width]: indices into those, with a short aspect's last index repeated. `pool_indices` holds the
    pool of each instance.
    """

    ids: Tensor
    types: Tensor
    positions: Tensor
    segments: Tensor
    pooled_token_indices: Tensor
    pools: Tensor
    pool_indices: Tensor

    def estimate_cost(self) -> int:
        """Return the token count, weighted for the memory of attention, which doubles a token's in a row of 160."""
        return self.ids.numel() * (160 + self.ids.shape[1]) // 160

    def split_rows(self, max_cost: int) -> Iterator["Batch"]:
        """Yield consecutive chunks of rows within `max_cost`, or of one row, each with its own pooled tokens."""
        row_count, width = self.ids.shape
        step, pooled = max(max_cost * row_count // self.estimate_cost(), 1), self.pooled_token_indices
        for first in range(0, row_count, step):
            ids, types, positions, segments = (grid[first : first + step] for grid in self[:4])
            indices = pooled[(pooled >= first * width) & (pooled < (first + step) * width)] - first * width
            yield Batch(ids, types, positions, segments, indices, self.pools, self.pool_indices)


def build_batch(tokens: TokenizedInstances, instances: np.ndarray, layout: Layout, device: torch.device) -> Batch:
    """Each distinct sequence is included once, however many of `instances` pool from it."""
    pool_indices = np.arange(len(instances))
    if not layout.static_pool_width:
        instances, pool_indices = np.unique(instances, return_inverse=True)
    window_counts = tokens.window_counts[instances, None]
    windows = tokens.sequence_indices[instances, None] + np.minimum(np.arange(window_counts.max()), window_counts - 1)
    sequences, window_sequences = np.unique(windows, return_inverse=True)
    offsets = tokens.offsets[sequences]
    lengths = tokens.offsets[sequences + 1] - offsets
    start_indices, row_count, width = pack_sequences(lengths, layout)
    positions = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    source, target = np.repeat(offsets, lengths) + positions, np.repeat(start_indices, lengths) + positions
    segments = np.repeat(np.arange(len(lengths)) + 1, lengths)
    grids = np.zeros((4, row_count * width), np.int64)
    grids[0] = layout.pad_id
    grids[:, target] = tokens.ids[source], tokens.types[source], positions, segments
    pool_starts, pool_ends = tokens.pool_starts[instances], tokens.pool_ends[instances]
    pool_width = min(layout.static_pool_width or int((pool_ends - pool_starts).max()), width)
    token_offsets = np.minimum(pool_starts[:, None] + np.arange(pool_width), pool_ends[:, None] - 1)
    pools = (start_indices[window_sequences, None] + token_offsets[:, None]).reshape(len(instances), -1)
    if layout.static_pool_width:
        pooled_token_indices = np.arange(row_count * width)
    else:
        pooled_token_indices, pools = np.unique(pools, return_inverse=True)
    arrays = *grids.reshape(4, row_count, width), pooled_token_indices, pools, pool_indices
    return Batch(*(copy_to_device(torch.from_numpy(array), device) for array in arrays))
