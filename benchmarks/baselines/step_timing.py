"""Time any trainer the same way: from its first optimizer step, over the next few, and then stop it."""

import json
import time
from collections.abc import Callable

import torch
from torch.optim.optimizer import register_optimizer_step_post_hook


class _TimingFinished(BaseException):
    pass


def measure_step_time(train: Callable[[], object], step_count: int, warm_up_count: int = 1) -> float:
    times: list[float] = []
    count = 0

    def record_step(*_: object) -> None:
        nonlocal count
        count += 1
        if count in (warm_up_count, warm_up_count + step_count):
            if torch.cuda.is_available():
                torch.cuda.synchronize()
            times.append(time.perf_counter())
        if len(times) == 2:
            raise _TimingFinished

    with register_optimizer_step_post_hook(record_step):
        try:
            train()
        except _TimingFinished:
            return (times[1] - times[0]) / step_count
    raise RuntimeError(f"training ended after {count} steps; time fewer")


def report_seconds(seconds: float, aspect_count: int = 0) -> None:
    print("\n" + json.dumps({"seconds": seconds, "aspect_count": aspect_count}))
