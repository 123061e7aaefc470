"""A recipe is data: the views of an example to load, and the weighted loss terms to sum. See docs/extending.md."""

from absa_train.recipes.base import LossInputs, LossTerm, ParentView, Recipe, SampledView, ViewOutput
from absa_train.recipes.terms import create_consistency_term, create_cross_entropy_term

__all__ = [
    "LossInputs",
    "LossTerm",
    "ParentView",
    "Recipe",
    "SampledView",
    "ViewOutput",
    "create_consistency_term",
    "create_cross_entropy_term",
]
