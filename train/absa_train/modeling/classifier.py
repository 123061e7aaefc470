"""The classifier: an encoder, pooling over each aspect's tokens, and a head."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from absa_corpora.utils.logging import logger
from absa_train.data.batch import Batch, build_batch
from absa_train.data.sequence_packing import Layout
from absa_train.data.tokenization import AspectTokenizer, TokenizedInstances
from absa_train.modeling.compatibility import select_unpacked_forward, supports_precision
from absa_train.modeling.encoders import select_packed_forward
from absa_train.runtime.device import Runtime
from absa_train.runtime.host_memory import release_freed_memory

_INFERENCE_TOKENS_PER_BATCH = {"cpu": 1024, "cuda": 16_384}
_BF16_LOGIT_MARGIN = 0.3  # with MiniLM, bf16 changes the gap between the top two logits by up to 0.05


class Classifier(nn.Module):
    """`span` max-pools the aspect's tokens (Dai et al. 2021). `pair` takes the first token, as BERT-SPC does.

    In training, a batch whose `Batch.estimate_cost` is over `token_budget` is encoded a few rows at a time, and each
    chunk's activations are recomputed in the backward pass.
    """

    def __init__(
        self, encoder: Any, tokenizer: Any, head: str, labels: Sequence[str], max_tokens: int, dropout: float
    ) -> None:
        super().__init__()
        self.encoder, self.tokenizer, self.head_type, self.labels = encoder, tokenizer, head, tuple(labels)
        self.token_budget = 2**62
        width = encoder.config.hidden_size
        self.head = nn.Sequential(
            nn.Linear(width, width), nn.Tanh(), nn.Dropout(dropout), nn.Linear(width, len(labels))
        )
        if pooler := getattr(encoder, "pooler", None):
            if head == "pair" and isinstance(dense := getattr(pooler, "dense", pooler), nn.Linear):
                self.head[0].load_state_dict(dense.state_dict())
            encoder.pooler = nn.Identity()
        position_count = getattr(encoder.config, "max_position_embeddings", 0)
        reserved_count = 1 + getattr(getattr(encoder, "embeddings", None), "padding_idx", -1)
        max_tokens = min(max_tokens, position_count - reserved_count) if position_count > 0 else max_tokens
        self.aspect_tokenizer = AspectTokenizer(tokenizer, head, max_tokens)
        packed_forward = select_packed_forward(encoder)
        self.run_encoder = packed_forward or select_unpacked_forward(encoder)
        self.layout = Layout(tokenizer.pad_token_id or 0, packed_forward is not None, max_tokens)

    def move_to(self, runtime: Runtime) -> Runtime:
        """Move the model to the runtime's device. Return the runtime, in fp32 if the encoder fails in bf16."""
        self.to(runtime.device)
        if self.layout.is_packed or runtime.precision == "fp32":
            return runtime
        if supports_precision(self.encoder, self.run_encoder, runtime):
            return runtime
        logger.info("The encoder (%s) does not run in bf16, so it runs in fp32.", self.encoder.config.model_type)
        return runtime._replace(precision="fp32")

    def compute_features(self, batch: Batch) -> Tensor:
        if self.training and batch.estimate_cost() > self.token_budget:
            release_freed_memory()
            vectors = torch.cat([self._encode_with_recomputation(each) for each in batch.split_rows(self.token_budget)])
        else:
            vectors = self.run_encoder(self.encoder, batch)
        pooled = vectors.index_select(0, batch.pools.flatten()).unflatten(0, batch.pools.shape).amax(1)
        return pooled.index_select(0, batch.pool_indices).float()

    def _encode_with_recomputation(self, batch: Batch) -> Tensor:
        """The reentrant form records no graph. A graph's small nodes would fragment the heap to twice the peak."""
        dummy_input = torch.empty(0, device=batch.ids.device, requires_grad=True)  # that form needs one with a gradient
        return checkpoint(lambda _: self.run_encoder(self.encoder, batch), dummy_input, use_reentrant=True)

    def forward(self, batch: Batch) -> Tensor:
        features = self.compute_features(batch)
        with torch.autocast(features.device.type, enabled=False):
            return self.head(features)

    def infer_logits(self, tokens: TokenizedInstances, instances: np.ndarray, runtime: Runtime) -> Tensor:
        """Return [instances, classes], on the CPU.

        bf16 rounding varies with the batch, so an instance whose top two logits are close is recomputed in fp32.
        """
        logits = self._infer(self, tokens, instances, runtime)
        is_close = logits.topk(2).values.diff()[:, 0].abs() < _BF16_LOGIT_MARGIN
        if runtime.precision == "bf16" and is_close.any():
            logits[is_close] = self._infer(
                self, tokens, instances[is_close.numpy()], runtime._replace(precision="fp32")
            )
        return logits

    def infer_features(self, tokens: TokenizedInstances, instances: np.ndarray, runtime: Runtime) -> Tensor:
        """Return the pooled vectors, [instances, width], on the CPU."""
        return self._infer(self.compute_features, tokens, instances, runtime)

    @torch.no_grad()
    def _infer(
        self, function: Callable[[Batch], Tensor], tokens: TokenizedInstances, instances: np.ndarray, runtime: Runtime
    ) -> Tensor:
        """Apply `function` to batches of texts of similar length."""
        self.eval()
        sequences = tokens.sequence_indices[instances]
        lengths = np.diff(tokens.offsets)[sequences] * tokens.window_counts[instances]
        order = np.lexsort((sequences, lengths))
        costs = np.cumsum(lengths[order] * (np.diff(sequences[order], prepend=-1) != 0))
        batches = np.split(
            order, np.flatnonzero(np.diff(costs // _INFERENCE_TOKENS_PER_BATCH[runtime.device.type])) + 1
        )
        with runtime.autocast():  # around all batches, so that the weights are cast once
            outputs = [function(build_batch(tokens, instances[each], self.layout, runtime.device)) for each in batches]
        return torch.cat(outputs).cpu()[torch.from_numpy(np.argsort(order))]
