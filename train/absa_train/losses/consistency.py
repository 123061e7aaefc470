"""CRR's consistency term (Liu et al. 2023, equation 3 and table 8)."""

import math

import torch
from torch import Tensor

from absa_corpora.utils.type_checking import check_type
from absa_train.config.settings import Divergence
from absa_train.losses.masking import compute_masked_mean


def consistency(anchor: Tensor, variant: Tensor, mask: Tensor | None = None, divergence: str = "kl") -> Tensor:
    """Compute KL(p(y|x) ‖ p(y|xᵃ)), its reverse or the Jensen-Shannon divergence, with gradients through both sides.

    Args:
        anchor: [..., classes], the logits of x.
        variant: [..., classes], the logits of a version of x that has the same label.
        mask: [...], True for the items to average over. The default is all.
        divergence: "kl", "reverse-kl" or "js".

    Returns:
        The mean, a scalar.

    Raises:
        InputError: `divergence` is not known.
    """
    check_type(divergence, Divergence, "divergence")
    p, q = anchor.log_softmax(-1), variant.log_softmax(-1)
    if divergence == "js":
        mixture = torch.logaddexp(p, q) - math.log(2)
        return compute_masked_mean((_compute_kl(p, mixture) + _compute_kl(q, mixture)) / 2, mask)
    return compute_masked_mean(_compute_kl(p, q) if divergence == "kl" else _compute_kl(q, p), mask)


def _compute_kl(log_p: Tensor, log_q: Tensor) -> Tensor:
    return (log_p.exp() * (log_p - log_q)).sum(-1)
