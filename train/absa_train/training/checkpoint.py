"""The state of an unfinished run, in one safetensors file, and the signals that request it."""

import json
import signal
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from absa_corpora.storage.atomic_writes import replace_atomically
from absa_train.modeling.run_metadata import EpochMetrics
from absa_train.training.optimizer import Optimizer


@dataclass
class TrainingState:
    """The field names are stored keys. `step`, `seconds` and `sums`, of each loss term, count within the epoch.

    The data order and the learning rate follow from `epoch` and `step`.
    """

    epoch: int = 0
    step: int = 0
    seconds: float = 0.0
    sums: list[float] = field(default_factory=list)
    history: list[EpochMetrics] = field(default_factory=list)
    best_epoch: int = 0


def save_checkpoint(
    path: Path, state: TrainingState, model: nn.Module, best_weights: dict[str, Tensor], optimizer: Optimizer
) -> None:
    groups = {"model": model.state_dict(), "best": best_weights, "random": {"cpu": torch.get_rng_state()}}
    for index in range(len(optimizer.parameters)):
        groups[f"optimizer{index}"] = {name: tensors[index] for name, tensors in optimizer.state.items()}
    if (device := next(model.parameters()).device).type == "cuda":
        groups["random"]["cuda"] = torch.cuda.get_rng_state(device)
    tensors = {
        f"{group}/{name}": value.contiguous() for group, values in groups.items() for name, value in values.items()
    }
    with replace_atomically(path) as temporary_path:
        save_file(tensors, temporary_path, {"state": json.dumps(asdict(state))})


def load_checkpoint(path: Path, model: nn.Module, optimizer: Optimizer) -> tuple[TrainingState, dict[str, Tensor]]:
    """Restore the weights, the optimizer and the random state. Return the state and the best weights so far."""
    groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
    with safe_open(path, "pt") as file:
        state = TrainingState(**json.loads(file.metadata()["state"]))
        for key in file.keys():  # noqa: SIM118
            group, name = key.split("/")
            groups[group][name] = file.get_tensor(key).clone()
    model.load_state_dict(groups["model"])
    for name, tensors in optimizer.state.items():
        for index, tensor in enumerate(tensors):
            tensor.copy_(groups[f"optimizer{index}"].get(name, tensor))  # absent before a parameter's first gradient
    torch.set_rng_state(groups["random"]["cpu"])
    if "cuda" in groups["random"]:
        torch.cuda.set_rng_state(groups["random"]["cuda"])
    return state, groups["best"]


@contextmanager
def defer_signals() -> Iterator[list[int]]:
    """Collect SIGINT and SIGTERM in a list, for the loop to handle between steps. On exit, raise the first."""
    received: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous_handlers = {number: signal.signal(number, lambda each, _: received.append(each)) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
