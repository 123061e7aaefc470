"""Groups of rows that must stay in one split."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components


def find_connected_rows(columns: Sequence[Sequence[Any]]) -> np.ndarray:
    """Return a group index per row. Rows with an equal, non-empty cell in any of `columns` share a group."""
    links = []
    for column in columns:
        first_row: dict[str, int] = {}
        cells = ("" if cell is None else str(cell).strip() for cell in column)
        links += [(row, first_row.setdefault(cell, row)) for row, cell in enumerate(cells) if cell]
    graph = coo_array((np.ones(len(links)), np.array(links).T), shape=(len(columns[0]),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1])


def assign_groups_to_splits(label_counts: np.ndarray, order: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return a split index per group. In `order`, each group goes to the split that most lacks its labels.

    `label_counts` is [groups, labels], and `shares` is [splits].
    """
    target_counts = shares[:, None] * label_counts.sum(0)
    assigned_counts, split_indices = np.zeros_like(target_counts), np.zeros(len(label_counts), int)
    for group in order:
        counts = label_counts[group]
        split_indices[group] = (((assigned_counts + counts / 2) / target_counts) @ counts).argmin()
        assigned_counts[split_indices[group]] += counts
    return split_indices
