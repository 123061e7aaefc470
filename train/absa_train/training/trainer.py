"""A model with its tokenized data: one update from a batch, and inference on shard rows. It names no recipe."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from absa_corpora.utils.logging import logger
from absa_corpora.utils.progress import track_progress
from absa_train.config.settings import Settings
from absa_train.data.batch_sampler import BatchSampler
from absa_train.data.collator import Collator
from absa_train.data.tokenization import TokenizedInstances
from absa_train.modeling.classifier import Classifier
from absa_train.modeling.encoders import compile_layers
from absa_train.recipes import Recipe
from absa_train.runtime.device import Runtime, is_out_of_memory
from absa_train.runtime.distributed import all_reduce_sum, get_rank, get_world_size
from absa_train.training.cuda_graph_step import CudaGraphExecutor
from absa_train.training.optimizer import Optimizer, restrict_embeddings
from absa_train.training.train_step import TrainStep

_TOKEN_BUDGETS = {"cpu": 4096, "cuda": 32_768}  # per micro-batch, as `Batch.estimate_cost` counts
_MIN_TOKEN_BUDGET = 64


class Trainer:
    def __init__(
        self, model: Classifier, sampler: BatchSampler, recipe: Recipe, settings: Settings, runtime: Runtime
    ) -> None:
        self.model, self.sampler, self.recipe, self.settings, self.runtime = model, sampler, recipe, settings, runtime
        self.tokens = TokenizedInstances.concatenate(self._tokenize_rows())
        self.labels = sampler.encode_labels(model.labels)
        self.constants = recipe.setup(self._encode_views) if recipe.setup else {}
        model.token_budget = _TOKEN_BUDGETS[runtime.device.type]
        use_graphs = runtime.device.type == "cuda" and settings.cuda_graphs
        self.graphs = CudaGraphExecutor(runtime.device) if use_graphs else None
        self.collator = Collator(sampler, self.tokens, self.labels, model.layout, settings.batch_size, use_graphs)
        if settings.compile:
            compile_layers(model.encoder)

    @contextmanager
    def open_step(self) -> Iterator[TrainStep]:
        """Yield the training step, with a new optimizer. The model's state is complete again on exit."""
        with restrict_embeddings(self.model, self.tokens.ids, self.settings):
            slot_counts = {name: rows.shape[1] for name, rows in self.sampler.sample_views(0).items()}
            optimizer = Optimizer(self.model.train(), self.settings)
            yield TrainStep(self.model, optimizer, self.recipe, slot_counts, self.constants, self.runtime)

    def train_batch(self, step: TrainStep, views: dict[str, np.ndarray], batch: np.ndarray) -> Tensor:
        """Make one update from the examples in `batch`, divided among all ranks, and return its loss terms.

        If the device runs out of memory, the graphs are released. After that, the token budget is halved each time.
        """
        rank_part = self.sampler.partition_batch(batch, get_world_size())[get_rank()]
        while True:
            if self.recipe.is_separable:
                micro_batches = self.collator.collate_micro_batches(views, batch, rank_part, self.model.token_budget)
            else:  # over the budget, the model recomputes its activations
                micro_batches = [self.collator.collate(views, batch, rank_part)]
            cost = max(inputs.batch.estimate_cost() for inputs in micro_batches)
            can_capture = cost <= self.model.token_budget and not step.exchanges_logits
            execute = self.graphs if self.graphs and can_capture else step.execute_eagerly
            try:
                if len(micro_batches) == get_world_size() == 1:
                    return execute(step, micro_batches[0], step.optimizer.updated_tensors)
                return step.run_micro_batches(micro_batches, execute)
            except RuntimeError as error:
                # A retry on one rank would repeat an exchange that the other ranks have completed.
                if not is_out_of_memory(error) or self.model.token_budget < _MIN_TOKEN_BUDGET or step.exchanges_logits:
                    raise
            if self.graphs and self.graphs.enabled:
                self.graphs.disable("the GPU is out of memory.")
            else:
                self.model.token_budget = min(self.model.token_budget, cost) // 2
                logger.warning("Out of memory. The update is now made %d tokens at a time.", self.model.token_budget)

    def infer_dev_set(self) -> tuple[Tensor, Tensor] | None:
        """Return the logits and labels of the dev rows, or None if there are none. Every rank must call it."""
        if not len(rows := self.sampler.dev_rows):
            return None
        return self._infer_on_all_ranks(self.model.infer_logits, rows), torch.from_numpy(self.labels[rows])

    def _tokenize_rows(self) -> Iterator[TokenizedInstances]:
        with track_progress("Tokenizing", self.sampler.row_count) as advance:
            for tokens in self.sampler.tokenize_rows(self.model.aspect_tokenizer):
                yield tokens
                advance(len(tokens.sequence_indices))

    def _infer_on_all_ranks(
        self, infer: Callable[[TokenizedInstances, np.ndarray, Runtime], Tensor], rows: np.ndarray
    ) -> Tensor:
        """Divide `rows` among the ranks, and return every row's result on each."""
        indices = np.array_split(np.arange(len(rows)), get_world_size())[get_rank()]
        local_results = infer(self.tokens, rows[indices] if len(indices) else rows[:1], self.runtime)
        results = local_results.new_zeros(len(rows), local_results.shape[1])
        results[torch.from_numpy(indices)] = local_results[: len(indices)]
        all_reduce_sum(results)
        return results

    def _encode_views(self, names: Sequence[str], max_example_count: int) -> tuple[Tensor, Tensor]:
        """The `FeatureEncoder` of the recipe's setup. An empty slot gets its original's vector."""
        examples, views = (
            np.concatenate(self.sampler.sample_batches(0, 1))[:max_example_count],
            self.sampler.sample_views(0),
        )
        rows = np.hstack([views[name] for name in names])[examples]
        filled_rows = np.where(rows < 0, self.sampler.original_rows[examples, None], rows)
        features = self._infer_on_all_ranks(self.model.infer_features, filled_rows.ravel())
        return features.view(*rows.shape, -1), torch.from_numpy(rows >= 0)
