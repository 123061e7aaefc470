"""The loss terms. Each is a function of logits, so it also works in another training loop."""

from absa_train.losses.consistency import consistency
from absa_train.losses.cross_entropy import cross_entropy
from absa_train.losses.instrumental import fit_alphas, instrumental

__all__ = ["consistency", "cross_entropy", "fit_alphas", "instrumental"]
