"""Temperature scaling (Guo et al. 2017)."""

import torch
from torch import Tensor

_TEMPERATURES = torch.logspace(-2, 4, 241, base=2)


def fit_temperature(logits: Tensor, labels: Tensor) -> float:
    """Return the divisor of `logits`, [examples, classes], that minimises the cross-entropy. A label of −1 is ignored.

    The labels are smoothed as Platt's are, so that a small dev set with no error does not give certainty.
    """
    logits, labels = logits[labels >= 0].double(), labels[labels >= 0]
    if not len(labels):
        return 1.0
    smoothing = 1 / (len(labels) + 2)
    losses = [
        torch.nn.functional.cross_entropy(logits / each, labels, label_smoothing=smoothing) for each in _TEMPERATURES
    ]
    return round(_TEMPERATURES[torch.stack(losses).argmin()].item(), 3)
