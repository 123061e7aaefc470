"""The device that a model runs on, and its precision."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError
from torch import Tensor

from absa_corpora.errors import ExecutionError, InputError, format_option
from absa_corpora.utils.type_checking import check_type
from absa_train.config.settings import Device, Precision


class Runtime(NamedTuple):
    """With bf16, matrix products are in bfloat16. Weights, the optimizer, normalization and losses stay in fp32."""

    device: torch.device
    precision: str

    def autocast(self, cache_enabled: bool = True) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, self.precision == "bf16", cache_enabled)

    def __str__(self) -> str:
        return f"{self.device.type} in {self.precision}"


def select_runtime(device: str = "auto", precision: str = "auto") -> Runtime:
    """`auto` selects CUDA if there is a GPU, and bf16 if the hardware computes it natively."""
    check_type(device, Device, format_option("device"))
    check_type(precision, Precision, format_option("precision"))
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError(
            f"{format_option('device')} is 'cuda', but torch finds no GPU. Use 'cpu', or a CUDA build of torch."
        )
    if device == "cpu" or not torch.cuda.is_available():
        device, has_bf16 = "cpu", torch.cpu.get_capabilities().get("avx512_bf16", False)
    else:
        device, has_bf16 = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    return Runtime(torch.device(device), precision if precision != "auto" else "bf16" if has_bf16 else "fp32")


def copy_to_device(tensor: Tensor, device: torch.device) -> Tensor:
    """Copy a host tensor to `device`. From pinned memory, the copy does not wait for the GPU's queued work."""
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def is_out_of_memory(error: RuntimeError) -> bool:
    """torch has an exception type for a GPU's memory, and only a message for the CPU's."""
    return isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error)


@contextmanager
def translate_runtime_errors() -> Iterator[None]:
    """Raise ExecutionError for exhausted memory, and OSError for safetensors' error on a full disk."""
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise ExecutionError(
            f"The device ran out of memory, even for the smallest batch. Free some, or use a smaller "
            f"{format_option('model')} or {format_option('max_tokens')}, or another {format_option('device')}."
        ) from None
    except SafetensorError as error:
        raise OSError(f"The weights could not be written or read ({error}). Check the disk, and run again.") from None
