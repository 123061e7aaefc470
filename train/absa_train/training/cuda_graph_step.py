"""Replay the training step from one CUDA graph per input shape, so that the GPU does not wait for kernel launches."""

import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

import torch
from torch import Tensor

from absa_corpora.utils.logging import logger
from absa_train.data.collator import StepInputs
from absa_train.training.train_step import StepFunction, StepState

_RELATIVE_TOLERANCE = 2e-2  # atomic additions and bf16 rounding make two runs of one step differ


class _CapturedStep(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: StepInputs
    output: Tensor

    def replay(self) -> Tensor:
        self.graph.replay()
        return self.output.clone()  # the graphs share a memory pool, so another's replay may overwrite `output`


class CudaGraphExecutor:
    """A `StepExecutor` that captures each step function once per input shape.

    The first batch of a shape runs eagerly, as the warm-up. The second is captured, and the replay is compared with
    an eager step from the same weights and random state. If either fails, `enabled` becomes False, and that batch
    and all later ones run eagerly. No update is lost or repeated.
    """

    def __init__(self, device: torch.device) -> None:
        self.enabled = True
        self._device, self._stream = device, torch.cuda.Stream(device)
        self._memory_pool = torch.cuda.graph_pool_handle()
        self._captured: dict[Hashable, _CapturedStep | None] = {}  # None after the warm-up

    @property
    def graph_count(self) -> int:
        return sum(captured is not None for captured in self._captured.values())

    def __call__(self, function: StepFunction, inputs: StepInputs, state: StepState) -> Tensor:
        """Return `function(inputs)`. `inputs` are on the host, and `function` modifies only `state`."""
        key = function, *(tensor.shape for tensor in inputs.flatten())
        if captured := self._captured.get(key):
            for buffer, tensor in zip(captured.inputs.flatten(), inputs.flatten(), strict=True):
                buffer.copy_(tensor.pin_memory(), non_blocking=True)
            return captured.replay()
        inputs = inputs.to(self._device)
        if not self.enabled:
            return function(inputs)
        with self._use_capture_stream():
            if key not in self._captured:
                self._captured[key] = None
                return function(inputs)
            try:
                self._captured[key], output = self._capture_and_verify(function, inputs, state)
                return output
            except Exception as error:  # a user's loss term can raise any type
                self.disable(str(error).partition("\n")[0] or type(error).__name__)
        return function(inputs)

    def disable(self, reason: str) -> None:
        """Release the graphs and their memory, and run every later step eagerly."""
        logger.warning("Training continues without CUDA graphs: %s", reason)
        self.enabled = False
        self._captured.clear()

    def _capture_and_verify(
        self, function: StepFunction, inputs: StepInputs, state: StepState
    ) -> tuple[_CapturedStep, Tensor]:
        """Take one step by replay. On an exception, `state` and the random state are as they were before the call."""
        random_state = torch.cuda.get_rng_state(self._device)
        snapshot = [[(tensor, tensor.clone()) for tensor in group] for group in state]

        def restore_state() -> None:
            torch.cuda.set_rng_state(random_state, self._device)
            for tensor, saved in chain(*snapshot):
                tensor.copy_(saved)

        def summarize_step(output: Tensor) -> list[Tensor]:
            """The output, and each group's change. One tensor's may be all noise, as an attention key's bias is."""
            return [output, *(torch.stack([torch.dist(*pair) for pair in group]).norm() for group in snapshot)]

        try:
            with _forbid_synchronization():
                expected = summarize_step(function(inputs))
            captured = self._capture(function, inputs)
            restore_state()
            actual = summarize_step(output := captured.replay())
            if not all(
                torch.dist(a, e) <= _RELATIVE_TOLERANCE * e.norm() for a, e in zip(actual, expected, strict=True)
            ):
                raise RuntimeError("the first replay differs from the eager step.")
        except Exception:
            restore_state()
            raise
        return captured, output

    def _capture(self, function: StepFunction, inputs: StepInputs) -> _CapturedStep:
        graph = torch.cuda.CUDAGraph()
        try:
            with _capture_into(graph, self._memory_pool):
                return _CapturedStep(graph, inputs, function(inputs))
        except Exception:
            # An invalidated capture leaves the random generator in capture mode, until another capture ends.
            with _capture_into(torch.cuda.CUDAGraph(), None):
                torch.zeros(1, device=self._device)
            raise

    @contextmanager
    def _use_capture_stream(self) -> Iterator[None]:
        main_stream = torch.cuda.current_stream(self._device)
        self._stream.wait_stream(main_stream)
        try:
            with torch.cuda.stream(self._stream):
                yield
        finally:
            main_stream.wait_stream(self._stream)


@contextmanager
def _capture_into(graph: torch.cuda.CUDAGraph, memory_pool: Any) -> Iterator[None]:
    """Unlike `torch.cuda.graph`, this does not empty the allocator's cache, or change the current stream."""
    graph.capture_begin(memory_pool, capture_error_mode="thread_local")  # NCCL's watchdog thread polls events
    try:
        yield
    finally:
        graph.capture_end()


@contextmanager
def _forbid_synchronization() -> Iterator[None]:
    """Raise where a step reads a device value on the host. During a capture, that would invalidate the stream."""
    mode = torch.cuda.get_sync_debug_mode()
    with warnings.catch_warnings(action="ignore"):  # torch announces that this mode is a prototype
        torch.cuda.set_sync_debug_mode("error")
    try:
        yield
    finally:
        torch.cuda.set_sync_debug_mode(mode)
