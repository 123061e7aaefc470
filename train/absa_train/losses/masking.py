"""Averaging when some examples lack a view."""

from torch import Tensor


def compute_masked_mean(values: Tensor, mask: Tensor | None) -> Tensor:
    """Return the mean of the values where `mask` is True, or 0 if there are none. It does not synchronize a GPU."""
    if mask is None:
        return values.mean()
    return values.masked_fill(~mask, 0).sum() / mask.sum().clamp(min=1)
