"""The optimizer and its learning rate schedule."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from absa_train.config.settings import Settings
from absa_train.modeling.classifier import Classifier

_WARM_UP_FRACTION = 0.1


class _RestrictedEmbedding(nn.Module):
    """An embedding table restricted to some token ids."""

    def __init__(self, full_table: nn.Embedding, ids: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(full_table.weight.detach()[ids])
        self.row_indices = torch.zeros(full_table.num_embeddings, dtype=torch.long, device=ids.device)
        self.row_indices[ids] = torch.arange(len(ids), device=ids.device)
        self.padding_index = None if full_table.padding_idx is None else int(self.row_indices[full_table.padding_idx])

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(self.row_indices[ids], self.weight, self.padding_index)


@contextmanager
def restrict_embeddings(model: Classifier, ids: np.ndarray, settings: Settings) -> Iterator[None]:
    """Hide the embeddings of tokens that the data never uses from the optimizer, and restore the table on exit.

    Their gradient is always zero and AdamW does not decay the table, so no update changes. A step's cost does:
    the table is half of MiniLM's weights, and a corpus uses a fifth of it. Adam's L2 term moves every row.
    """
    full_table = model.encoder.get_input_embeddings()
    if type(full_table) is not nn.Embedding or (settings.optimizer == "adam" and settings.weight_decay):
        yield
        return
    is_used = np.zeros(full_table.num_embeddings, bool)
    is_used[ids] = is_used[[model.layout.pad_id, full_table.padding_idx or 0]] = True
    used_ids = torch.from_numpy(np.flatnonzero(is_used)).to(full_table.weight.device)
    restricted_table = _RestrictedEmbedding(full_table, used_ids)
    model.encoder.set_input_embeddings(restricted_table)
    try:
        yield
    finally:
        full_table.weight.data[used_ids] = restricted_table.weight.data
        model.encoder.set_input_embeddings(full_table)


class Optimizer:
    """Gradient clipping and fused AdamW or Adam, with all state in device tensors so that a CUDA graph can replay it.

    AdamW decays the matrices only. Adam's L2 term covers every parameter, as in CLEAN's code.
    """

    def __init__(self, model: Classifier, settings: Settings) -> None:
        self._settings, embeddings = settings, model.encoder.get_input_embeddings().weight
        decayed, undecayed = list[Tensor](), list[Tensor]()
        for parameter in filter(lambda parameter: parameter.requires_grad, model.parameters()):
            is_decayed = settings.optimizer == "adam" or (parameter.ndim > 1 and parameter is not embeddings)
            (decayed if is_decayed else undecayed).append(parameter)
        self.parameters: list[Tensor] = decayed + undecayed
        self._groups = (slice(len(decayed)), settings.weight_decay), (slice(len(decayed), None), 0.0)
        self._learning_rate = torch.zeros((), device=embeddings.device)
        self.state = {
            "exp_avg": list(map(torch.zeros_like, self.parameters)),
            "exp_avg_sq": list(map(torch.zeros_like, self.parameters)),
            "step": [torch.zeros_like(self._learning_rate) for _ in self.parameters],
        }
        self.updated_tensors = [[parameter.detach() for parameter in self.parameters], *self.state.values()]

    def set_progress(self, progress: float) -> None:
        """Set the learning rate for a step at `progress`, the completed fraction of the run."""
        assert self._settings.lr
        linear_factor = min(progress / _WARM_UP_FRACTION, (1 - progress) / (1 - _WARM_UP_FRACTION))
        self._learning_rate.fill_(self._settings.lr * (linear_factor if self._settings.schedule == "linear" else 1))

    @torch.no_grad()
    def step(self) -> None:
        """Update `parameters` from their `grad`. The kernel divides by `grad_scale`, so clipping needs no pass."""
        gradients, grad_scale = [torch.zeros_like(p) if p.grad is None else p.grad for p in self.parameters], None
        if self._settings.clip:
            grad_scale = ((nn.utils.get_total_norm(gradients, foreach=True) + 1e-6) / self._settings.clip).clamp(min=1)
        for group, weight_decay in self._groups:
            adam(
                self.parameters[group],
                gradients[group],
                self.state["exp_avg"][group],
                self.state["exp_avg_sq"][group],
                [],
                self.state["step"][group],
                fused=True,
                grad_scale=grad_scale,
                decoupled_weight_decay=self._settings.optimizer == "adamw",
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=self._learning_rate,
                weight_decay=weight_decay,
                eps=1e-8,
                maximize=False,
            )
