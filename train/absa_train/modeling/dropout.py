"""Dropout that is cheap on a CPU."""

import torch
from torch import Tensor


def apply_dropout(x: Tensor, rate: float, training: bool = True) -> Tensor:
    """On a CPU torch draws a double for each element. Here 64 random bits serve four, which is several times faster."""
    if not training or not rate:
        return x
    if x.device.type != "cpu" or torch.compiler.is_compiling():
        return torch.nn.functional.dropout(x, rate)
    bits = torch.empty((x.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
    threshold = round(rate * 2**16)
    keep_mask = torch.ge(bits.view(torch.int16)[: x.numel()], threshold - 2**15).view(torch.uint8)
    return x * keep_mask.view(x.shape).to(x.dtype).div_(1 - threshold / 2**16)
