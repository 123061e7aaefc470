"""The executor's capture, verification and fallback, on a CPU with simulated graphs. test_gpu.py has real ones."""

from contextlib import nullcontext
from unittest.mock import Mock

import pytest
import torch

from absa_train.data.collator import Collator
from absa_train.training import cuda_graph_step
from absa_train.training.cuda_graph_step import CudaGraphExecutor
from support.runs import build_trainer


@pytest.fixture(autouse=True)
def simulated_cuda(monkeypatch):
    for name in ("Stream", "current_stream", "graph_pool_handle", "get_sync_debug_mode", "set_sync_debug_mode"):
        monkeypatch.setattr(torch.cuda, name, Mock())
    monkeypatch.setattr(torch.cuda, "stream", nullcontext)
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda _: torch.get_rng_state())
    monkeypatch.setattr(torch.cuda, "set_rng_state", lambda state, _: torch.set_rng_state(state))
    monkeypatch.setattr(torch.Tensor, "pin_memory", lambda tensor: tensor)


class SimulatedExecutor(CudaGraphExecutor):
    """As a graph does, a replay reads only the captured input buffers and writes only the captured output."""

    def __init__(self, fault):
        super().__init__(torch.device("cpu"))
        self.fault, self.replay_count = fault, 0

    def _capture(self, function, inputs):
        if self.fault == "capture fails":
            raise RuntimeError("operation not permitted when stream is capturing")
        output = torch.empty(0)

        def replay():
            self.replay_count += 1
            result = function(inputs) + (self.fault == "replay gives another output")
            output.resize_as_(result).copy_(result)
            if self.fault == "replay updates twice":
                function(inputs)

        return cuda_graph_step._CapturedStep(Mock(replay=replay), inputs, output)


def train_epoch(executor, shards, model, token_budget):
    trainer = build_trainer(shards, model, lr=1e-3)
    trainer.graphs, trainer.model.token_budget, losses = executor, token_budget, []
    trainer.collator = Collator(trainer.sampler, trainer.tokens, trainer.labels, trainer.model.layout, 32, True)
    with trainer.open_step() as step:
        for index, batch in enumerate(trainer.sampler.sample_batches(0, 32)):
            step.optimizer.set_progress((index + 1) / 20)
            losses.append(trainer.train_batch(step, trainer.sampler.sample_views(0), batch))
    return losses, trainer.model.state_dict()


@pytest.mark.parametrize("token_budget", [10**6, 1000], ids=["whole batches", "micro-batches"])
@pytest.mark.parametrize("fault", [None, "capture fails", "replay updates twice", "replay gives another output"])
def test_no_update_is_lost_or_repeated(shards, tiny_encoder, caplog, fault, token_budget):
    executor = SimulatedExecutor(fault)
    actual, expected = (train_epoch(each, shards, tiny_encoder, token_budget) for each in (executor, None))
    torch.testing.assert_close(actual, expected, rtol=0, atol=0)
    assert caplog.text.count("without CUDA graphs") == (fault is not None)
    assert (executor.replay_count > executor.graph_count > 0) == executor.enabled == (fault is None)
