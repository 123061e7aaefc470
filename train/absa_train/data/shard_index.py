"""The rows of a directory of shards as integer arrays. Shards are read one at a time, to bound memory."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.schema.records import POLARITIES
from absa_corpora.storage.shards import read_shards
from absa_train.data.tokenization import Instance

_INDEX_COLUMNS = ["example_id", "sentence_id", "view_id", "parent_view_id", "split", "op", "variant", "polarity"]


class ShardIndex:
    """The originals and the rows of `ops`, numbered consecutively across the shards.

    The arrays have an item per row, and a last item of −1, so that the row −1 (none) maps to −1.

    Attributes:
        originals: The ids and split of each original, indexed by its row.
        op_indices: Indices into `ops`.
        variant_indices: The shards' `variant` column.
        polarity_indices: Indices into POLARITIES.
        original_rows: The row of each row's original.
        parent_rows: The row of each row's parent.
        has_spans: Whether a training row has a span.
        categories: The aspects of the training rows that have no span.
    """

    def __init__(self, directory: Path, ops: Sequence[str]) -> None:
        self._directory, self.ops = directory, sorted({ORIGINAL, *ops})
        originals, arrays, row_count = [], [], 0
        self.has_spans, self.categories = False, set[str]()
        for table in read_shards(directory, [*_INDEX_COLUMNS, "aspect", "start"], ops=self.ops):
            rows = table.select(_INDEX_COLUMNS).to_pandas().set_axis(range(row_count, row_count + len(table)))
            originals.append(rows.loc[rows.op == ORIGINAL, ["example_id", "sentence_id", "split"]])
            arrays.append(self._encode_rows(rows))
            row_count += len(table)
            training_rows = table.filter(pc.field("split") == "train")
            self.has_spans |= training_rows["start"].null_count < len(training_rows)
            self.categories.update(training_rows.filter(pc.field("start").is_null())["aspect"].unique().to_pylist())
        self.categories.discard("")
        self.originals, self.row_count = pd.concat(originals), row_count
        columns = np.concatenate([*arrays, np.full((1, arrays[0].shape[1]), -1, np.int32)]).T
        self.op_indices, self.variant_indices, self.polarity_indices, self.original_rows, self.parent_rows = columns

    def iter_instance_batches(self) -> Iterator[list[Instance]]:
        """Yield the rows' texts and aspects in order, one shard at a time."""
        columns = ["text", "aspect", "start", "end"]
        for table in read_shards(self._directory, columns, ops=self.ops):
            yield list(map(Instance, *table.select(columns).to_pydict().values()))

    def iter_texts(self, original_rows: np.ndarray) -> Iterator[str]:
        """Yield the texts of these originals."""
        is_selected, offset = np.isin(self.originals.index, original_rows), 0
        for table in read_shards(self._directory, ["text"], ops=[ORIGINAL]):
            yield from table["text"].filter(is_selected[offset : offset + len(table)]).unique().to_pylist()
            offset += len(table)

    def _encode_rows(self, rows: pd.DataFrame) -> np.ndarray:
        """Return [rows, 5] for one shard, which holds all rows of its sentences."""
        views = pd.MultiIndex.from_frame(rows[["example_id", "view_id"]])
        parents = views.get_indexer(pd.MultiIndex.from_frame(rows[["example_id", "parent_view_id"]]))
        originals = rows.index.to_series().where(rows.op == ORIGINAL).groupby(rows.example_id).transform("max")
        ops, polarities = pd.Index(self.ops).get_indexer(rows.op), pd.Index(POLARITIES).get_indexer(rows.polarity)
        columns = [ops, rows.variant, polarities, originals.fillna(-1), np.append(rows.index, -1)[parents]]
        return np.column_stack(columns).astype(np.int32)
