"""Loss terms that several recipes use."""

from torch import Tensor

from absa_train.losses import consistency, cross_entropy
from absa_train.recipes.base import LossInputs, LossTerm


def create_cross_entropy_term(name: str, *views: str, weight: float = 1.0) -> LossTerm:
    """Create a cross-entropy term.

    Args:
        name: The term's name in the log.
        *views: The names of the views over whose filled slots it is averaged.
        weight: The term's weight.

    Returns:
        The term.
    """

    def compute_loss(inputs: LossInputs) -> Tensor:
        output = inputs.concatenate_views(*views)
        return cross_entropy(output.logits, output.labels, output.mask)

    return LossTerm(name, weight, compute_loss)


def create_consistency_term(anchor: str, variant: str, weight: float = 1.0, divergence: str = "kl") -> LossTerm:
    """Create CRR's consistency term.

    Args:
        anchor: The name of a view.
        variant: The name of a view that has the same labels.
        weight: The term's weight, α.
        divergence: "kl", "reverse-kl" or "js", which is also the term's name.

    Returns:
        The term, averaged over the slots that both views fill.
    """

    def compute_loss(inputs: LossInputs) -> Tensor:
        first, second = inputs.views[anchor], inputs.views[variant]
        return consistency(first.logits, second.logits, first.mask & second.mask, divergence)

    return LossTerm(divergence, weight, compute_loss)
