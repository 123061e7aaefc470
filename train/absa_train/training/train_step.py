"""One optimizer step as a function of tensors: forward, loss terms, backward, clipping and the update.

Nothing here reads a tensor's value on the host or has a shape that depends on one, so a CUDA graph can capture it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import torch
from torch import Tensor

from absa_train.data.collator import StepInputs
from absa_train.modeling.classifier import Classifier
from absa_train.recipes import LossInputs, Recipe, ViewOutput
from absa_train.runtime.device import Runtime, copy_to_device
from absa_train.runtime.distributed import all_reduce_sum, get_world_size
from absa_train.training.optimizer import Optimizer

StepFunction = Callable[[StepInputs], Tensor]
StepState = Sequence[Sequence[Tensor]]
"""The tensors that a step function modifies in place, in groups of one kind, such as the weights."""
StepExecutor = Callable[[StepFunction, StepInputs, StepState], Tensor]
"""Calls a step function on host inputs."""


class TrainStep:
    """The step of every recipe, on every device.

    Args:
        model: The classifier, on `runtime.device`.
        optimizer: The optimizer of its parameters. The caller sets its learning rate before each step.
        recipe: The recipe whose loss terms to sum.
        slot_counts: The number of slots of each view, in the order of the columns of `StepInputs.labels`.
        constants: The result of the recipe's setup.
        runtime: The device and precision.

    Attributes:
        exchanges_logits: The ranks sum their logits before the loss, as a recipe that is not separable needs. Each
            rank must then run exactly one micro-batch.
    """

    def __init__(
        self,
        model: Classifier,
        optimizer: Optimizer,
        recipe: Recipe,
        slot_counts: Mapping[str, int],
        constants: Mapping[str, Tensor],
        runtime: Runtime,
    ) -> None:
        self.model, self.optimizer, self._terms, self._slot_counts = model, optimizer, recipe.terms, slot_counts
        self._constants, self._runtime = {name: value.to(runtime.device) for name, value in constants.items()}, runtime
        self._term_weights = torch.tensor([float(term.weight) for term in recipe.terms], device=runtime.device)
        self.exchanges_logits = not recipe.is_separable and get_world_size() > 1

    def __call__(self, inputs: StepInputs) -> Tensor:
        """Update the parameters from one whole batch, and return its unweighted loss terms."""
        self.model.zero_grad()
        _, losses = self.accumulate_gradients(inputs)
        self.optimizer.step()
        self.model.zero_grad()
        return losses

    def run_micro_batches(self, micro_batches: Sequence[StepInputs], execute: StepExecutor) -> Tensor:
        """Make the update of `__call__` from this rank's micro-batches and those of the other ranks.

        A separable loss term is a sum over examples, divided by a count over the whole batch. So with zero logits for
        the other examples, the micro-batches' gradients sum to exactly the batch's.
        """
        parameters, gradient_sum = self.optimizer.parameters, self._gradient_sum.zero_()
        for parameter, gradient in zip(parameters, gradient_sum.split([p.numel() for p in parameters]), strict=True):
            parameter.grad = gradient.view_as(parameter)
        logits = torch.stack(
            [execute(self._run_micro_batch, inputs, [[gradient_sum]]) for inputs in micro_batches]
        ).sum(0)
        for tensor in (logits, gradient_sum):
            all_reduce_sum(tensor)
        losses = self._compute_losses(logits, copy_to_device(micro_batches[0].labels, logits.device))
        self.optimizer.step()
        self.model.zero_grad()
        return losses

    def execute_eagerly(self, function: StepFunction, inputs: StepInputs, _state: StepState = ()) -> Tensor:
        """The `StepExecutor` that uses no graph."""
        return function(inputs.to(self._runtime.device))

    def accumulate_gradients(self, inputs: StepInputs) -> tuple[Tensor, Tensor]:
        """Add the weighted loss's gradient to each `grad`. Return the logits [examples, slots, classes] and terms."""
        with self._runtime.autocast(cache_enabled=False):  # a cached cast would be left out of a captured graph
            logits = self.model(inputs.batch)
        logits = batch_logits = logits.view(*inputs.labels.shape, -1) * inputs.encoded_mask[..., None]
        if self.exchanges_logits:
            all_reduce_sum(batch_logits := logits.detach().clone())
            batch_logits = torch.where(inputs.encoded_mask[..., None], logits, batch_logits)
        losses = self._compute_losses(batch_logits, inputs.labels)
        losses.backward(self._term_weights)
        return logits.detach(), losses.detach()

    @cached_property
    def _gradient_sum(self) -> Tensor:
        """One buffer for all gradients, at an address that a graph can keep, and for a single all-reduce."""
        return torch.zeros(sum(map(Tensor.numel, self.optimizer.parameters)), device=self._runtime.device)

    def _run_micro_batch(self, inputs: StepInputs) -> Tensor:
        return self.accumulate_gradients(inputs)[0]

    def _compute_losses(self, logits: Tensor, labels: Tensor) -> Tensor:
        sizes = list(self._slot_counts.values())
        views = map(ViewOutput, logits.split(sizes, 1), labels.split(sizes, 1))
        loss_inputs = LossInputs(dict(zip(self._slot_counts, views, strict=True)), self._constants)
        return torch.stack([term.compute(loss_inputs) for term in self._terms])
