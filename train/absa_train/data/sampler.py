"""Sample each epoch's batches, and each example's rows for each view."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from absa_corpora.errors import InputError, format_option
from absa_corpora.schema.operation_names import ORIGINAL, OperationChain
from absa_corpora.schema.records import POLARITIES
from absa_corpora.storage.manifest import read_manifest
from absa_corpora.utils.logging import logger
from absa_train.config.settings import Settings
from absa_train.data.batch_sampler import BatchSampler, subsample_sentences
from absa_train.data.shard_index import ShardIndex
from absa_train.data.tokenization import AspectTokenizer, TokenizedInstances
from absa_train.recipes import ParentView, Recipe, SampledView


class ExampleSampler(BatchSampler):
    """An example is one labelled training aspect. Rows are those of `index`, and −1 stands for no row."""

    def __init__(self, shards: Path, recipe: Recipe, settings: Settings) -> None:
        self._recipe, self._seed = recipe, settings.seed
        if "train" not in read_manifest(shards)["splits"]:
            raise InputError(f"{shards} is a probe, which is for absa-eval. Train on the output of `absa-augment mix`.")
        ops = [op for view in recipe.views if isinstance(view, SampledView) for op in view.list_ops()]
        self.index = ShardIndex(
            shards, [prefix.name for op in ops for prefix in OperationChain.parse(op).list_prefixes()]
        )
        originals, self.row_count = self.index.originals, self.index.row_count
        self.dev_rows = originals.index[originals.split == "dev"].to_numpy()
        examples = originals[originals.split == "train"].sort_values(["sentence_id", "example_id"])
        examples = examples[
            examples.sentence_id.isin(subsample_sentences(examples.sentence_id.unique().to_numpy(), settings))
        ]
        self.original_rows = examples.index.to_numpy()
        self._sentence_indices = pd.factorize(examples.sentence_id)[0]
        self._variant_rows = {op: self._tabulate_variants(op) for op in ops}
        self._check_coverage(shards, settings.recipe)
        self._check_labels(settings.recipe)

    @property
    def coverage(self) -> dict[str, float]:
        """The share of the examples that have a variant of each operation."""
        return {op: float((rows[:, 0] >= 0).mean()) for op, rows in self._variant_rows.items()}

    def sample_views(self, epoch: int) -> dict[str, np.ndarray]:
        """Return each view's rows, [examples, slots]. A sentence's examples take the same variants, to share texts."""
        rounds = np.random.default_rng([self._seed, 0]).integers(0, 2**16, len(self))[self._sentence_indices] + epoch
        views = {ORIGINAL: self.original_rows[:, None]}
        for view in self._recipe.views:
            if isinstance(view, ParentView):
                views[view.name] = self.index.parent_rows[views[view.child]]
            elif view.count < len(tables := [self._variant_rows[op] for op in view.list_ops()]):
                views[view.name] = _select_round_robin(np.hstack(tables), rounds, view.count)
            else:
                counts = map(len, np.array_split(range(view.count), len(tables)))
                selections = [_select_round_robin(table, rounds, n) for table, n in zip(tables, counts, strict=True)]
                views[view.name] = np.hstack(selections)
        return views

    def tokenize_rows(self, tokenizer: AspectTokenizer) -> Iterator[TokenizedInstances]:
        return map(tokenizer.tokenize, filter(None, self.index.iter_instance_batches()))

    def encode_labels(self, class_names: Sequence[str]) -> np.ndarray:
        classes = np.array([class_names.index(name) if name in class_names else -1 for name in POLARITIES])
        return np.append(classes, -1)[self.index.polarity_indices]

    def _tabulate_variants(self, op: str) -> np.ndarray:
        """Return [examples, variants], with each example's rows of `op` padded by −1."""
        rows = np.flatnonzero(self.index.op_indices == self.index.ops.index(op))
        examples = pd.Index(self.original_rows).get_indexer(self.index.original_rows[rows])
        order = np.lexsort((self.index.variant_indices[rows], examples))[np.count_nonzero(examples < 0) :]
        rows, examples = rows[order], examples[order]
        columns = np.arange(len(rows)) - np.searchsorted(examples, examples)
        table = np.full((len(self), columns.max(initial=0) + 1), -1)
        table[examples, columns] = rows
        return table

    def _check_coverage(self, shards: Path, recipe_name: str) -> None:
        if coverage := self.coverage:
            logger.info(
                "Share of examples with each view: %s", ", ".join(f"{op} {s:.0%}" for op, s in coverage.items())
            )
        if missing := ",".join(op for op, share in coverage.items() if not share):
            if not self._recipe.allows_missing_views:
                raise InputError(
                    f"{shards} has no {missing} rows, which the recipe {recipe_name} needs. Run `mix` with "
                    f"{format_option('ops', missing)}, whose summary says why rows are skipped, or use another recipe."
                )
            used = ", ".join([ORIGINAL, *(op for op, share in coverage.items() if share)])
            logger.warning(
                "%s has no %s rows, so the recipe %s trains only on: %s.", shards, missing, recipe_name, used
            )

    def _check_labels(self, recipe_name: str) -> None:
        polarities, parent_rows = self.index.polarity_indices, self.index.parent_rows
        for view in self._recipe.views:
            is_checked = view.name in self._recipe.label_preserving_views
            for op in view.list_ops() if isinstance(view, SampledView) and is_checked else ():
                rows = self._variant_rows[op][parent_rows[self._variant_rows[op]] >= 0]
                if (polarities[rows] != polarities[parent_rows[rows]]).any():
                    raise InputError(
                        f"The operation {op} changes labels, which the recipe {recipe_name} holds fixed. "
                        f"Use {format_option('recipe', 'cad')}."
                    )


def _select_round_robin(table: np.ndarray, rounds: np.ndarray, count: int) -> np.ndarray:
    """Select `count` distinct rows of each example in `table`, advancing by `count` in each round."""
    table = np.take_along_axis(table, np.argsort(table < 0, axis=1, kind="stable"), 1)
    row_counts, slots = (table >= 0).sum(1, keepdims=True), np.arange(count)
    columns = (rounds[:, None] * count + slots) % np.maximum(row_counts, 1)
    return np.where(slots < row_counts, np.take_along_axis(table, columns, 1), -1)
