"""The global random states belong to the caller, but libraries and user code draw from them."""

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def preserve_random_state() -> Iterator[None]:
    """Restore Python's global random state on exit."""
    state = random.getstate()
    try:
        yield
    finally:
        random.setstate(state)


@contextmanager
def seed_global_generators(seed: int) -> Iterator[None]:
    """Seed the global generators of Python, NumPy and, if it is imported, torch. Restore their states on exit."""
    import numpy as np

    with ExitStack() as stack:
        stack.enter_context(preserve_random_state())
        stack.callback(np.random.set_state, np.random.get_state())
        random.seed(seed)
        np.random.seed(seed)
        if torch := sys.modules.get("torch"):
            devices = range(torch.cuda.device_count() if torch.cuda.is_initialized() else 0)
            stack.enter_context(torch.random.fork_rng(devices))
            for generator in (torch.default_generator, *(torch.cuda.default_generators[index] for index in devices)):
                generator.manual_seed(seed)
        yield
