"""The ranks that torchrun or accelerate started for one run. Without a launcher there is one, and no communication."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

import torch
import torch.distributed as dist
from torch import Tensor

from absa_corpora.errors import ExecutionError
from absa_corpora.storage.output_directory import OutputDirectory
from absa_corpora.utils.logging import logger


@contextmanager
def initialize_process_group() -> Iterator[None]:
    """Join the process group, if a launcher started several ranks. Only the main process logs below ERROR."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "MASTER_ADDR" not in os.environ or dist.is_initialized():
        yield
        return
    # Optimizers import this module, whose default arguments reference any group that exists by then. Gloo's threads
    # would outlive the group, and could abort the interpreter as it exits.
    import_module("torch.distributed.nn")
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)))
    dist.init_process_group("cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo")
    previous_level = logger.level
    logger.setLevel(previous_level if is_main_process() else logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(previous_level)
        dist.destroy_process_group()


def get_world_size() -> int:
    return dist.get_world_size() if dist.is_available() and dist.is_initialized() else 1


def get_rank() -> int:
    return dist.get_rank() if get_world_size() > 1 else 0


def is_main_process() -> bool:
    return get_rank() == 0


def all_reduce_sum(tensor: Tensor) -> None:
    """Replace `tensor` by its sum over all ranks."""
    if get_world_size() > 1:
        dist.all_reduce(tensor)


def all_reduce_any(*flags: bool) -> list[bool]:
    """Return the element-wise OR of `flags` across all ranks. Blocks until every rank calls it."""
    if get_world_size() == 1:
        return list(flags)
    all_reduce_sum(sums := torch.tensor(flags, dtype=torch.int32))
    return list(map(bool, sums.tolist()))


@contextmanager
def share_output_directory(directory: OutputDirectory) -> Iterator[None]:
    """Enter `directory` on the main process, which alone writes to it, and broadcast its state to the other ranks."""
    with directory if is_main_process() else nullcontext():
        directory.is_published, directory.is_finished = all_reduce_any(directory.is_published, directory.is_finished)
        if all_reduce_any(not directory.staging_directory.is_dir())[0]:
            raise ExecutionError(
                f"{directory.path}: not every rank can access it. Use a directory that all hosts share."
            )
        yield
    all_reduce_any(False)
