"""Cross-entropy."""

from torch import Tensor

from absa_train.losses.masking import compute_masked_mean


def cross_entropy(logits: Tensor, labels: Tensor, mask: Tensor | None = None) -> Tensor:
    """Compute the mean of −log p(y|x).

    Args:
        logits: [..., classes].
        labels: [...], the class indices.
        mask: [...], True for the items to average over. The default is all.

    Returns:
        A scalar, which is 0 if `mask` is False everywhere.
    """
    log_probabilities = logits.log_softmax(-1).gather(-1, labels.clamp(min=0).unsqueeze(-1)).squeeze(-1)
    return compute_masked_mean(-log_probabilities, mask)
