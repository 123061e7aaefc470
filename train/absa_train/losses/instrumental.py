"""CLEAN's two stages of instrumental-variable learning (Wang et al. 2022, section 3)."""

import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from absa_corpora.utils.type_checking import check_type
from absa_train.config.settings import InstrumentalForm
from absa_train.losses.masking import compute_masked_mean


def fit_alphas(original: Tensor, views: Tensor, mask: Tensor) -> Tensor:
    """Stage 1: fit the αᵢ that minimise Σ‖M(x_zᵢ) − αᵢ·M(x)‖², which are Σ⟨M(x_zᵢ), M(x)⟩ / Σ‖M(x)‖².

    Args:
        original: [examples, width], the vectors M(x).
        views: [examples, views, width], the vectors M(x_zᵢ).
        mask: [examples, views], True where the example has the view.

    Returns:
        [views]. A view that no example has gets 1.
    """
    products = (torch.einsum("evw,ew->ev", views, original) * mask).sum(0)
    norms = (original.square().sum(-1, keepdim=True) * mask).sum(0)
    return torch.where(norms > 0, products / norms, 1.0)


def instrumental(logits: Tensor, alphas: Tensor, mask: Tensor | None = None, form: str = "code") -> Tensor:
    """Stage 2: compute the instrumental-variable loss, on y = softmax(logits).

    Args:
        logits: [examples, views, classes]. View 0 is the original.
        alphas: [views], from `fit_alphas`. The original's is 1.
        mask: [examples, views], True where the example has the view. The default is all.
        form: "paper" is Σ over perturbations i≠j of ‖αⱼ·yᵢ − αᵢ·yⱼ‖, averaged over examples. "code" is the authors'
            released form, to which their β values belong: SmoothL1(yᵢ·mean(α₋ᵢ), αᵢ·mean(y₋ᵢ)) for each view and the
            original, averaged over classes, views and examples.

    Returns:
        A scalar.

    Raises:
        InputError: `form` is not known.
    """
    check_type(form, InstrumentalForm, "form")
    mask = torch.ones_like(logits[..., 0], dtype=torch.bool) if mask is None else mask
    y, alpha = logits.softmax(-1) * mask[..., None], (alphas * mask)[..., None]
    if form == "paper":
        scaled = y[:, 1:, None] * alpha[:, None, 1:]
        distances = torch.linalg.vector_norm(scaled - scaled.transpose(1, 2), dim=-1)
        return compute_masked_mean(distances.sum((1, 2)), mask[:, 0])
    other_counts = (mask.sum(1) - 1)[:, None, None]
    other_y, other_alpha = ((x.sum(1, keepdim=True) - x) / other_counts.clamp(min=1) for x in (y, alpha))
    return compute_masked_mean(
        smooth_l1_loss(y * other_alpha, alpha * other_y, reduction="none").mean(-1), mask & (other_counts[..., 0] > 0)
    )
