"""The interface of every recipe, built-in or the user's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from absa_corpora.errors import InputError, require_choice
from absa_corpora.schema.operation_names import ORIGINAL, split_operation_names
from absa_corpora.utils.type_checking import check_type
from absa_train.config.settings import EpochSelection


@dataclass(frozen=True)
class SampledView:
    """`count` variants of each example, divided evenly among `ops`. Each epoch takes the next ones in the shards.

    If `count` is below the number of operations, they alternate.
    """

    name: str
    ops: str | Sequence[str]
    count: int = 1

    def list_ops(self) -> list[str]:
        return split_operation_names(self.ops)


@dataclass(frozen=True)
class ParentView:
    """The rows from which those of the view `child` were made: originals, or for `a+b` the variants of `a`."""

    name: str
    child: str


class ViewOutput(NamedTuple):
    """One view in one step.

    Attributes:
        logits: [examples, slots, classes]. They are 0 in an empty slot.
        labels: [examples, slots]. They are −1 in an empty slot: a missing variant, or padding.
    """

    logits: Tensor
    labels: Tensor

    @property
    def mask(self) -> Tensor:
        """[examples, slots], True where the slot is filled."""
        return self.labels >= 0


class LossInputs(NamedTuple):
    """The input of a loss term: each view by name, including "original", and the result of `Recipe.setup`."""

    views: Mapping[str, ViewOutput]
    constants: Mapping[str, Tensor]

    def concatenate_views(self, *names: str) -> ViewOutput:
        """Return the views `names`, concatenated along the slots."""
        return ViewOutput(*(torch.cat(parts, 1) for parts in zip(*(self.views[name] for name in names), strict=True)))


class LossTerm(NamedTuple):
    """`compute` returns a scalar, which is logged under `name` and multiplied by `weight`."""

    name: str
    weight: float
    compute: Callable[[LossInputs], Tensor]


FeatureEncoder = Callable[[Sequence[str], int], tuple[Tensor, Tensor]]
"""Maps view names and a maximum example count to pooled vectors, [examples, slots, width], and their mask."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The views and loss terms of a training run.

    Attributes:
        terms: The loss is their weighted sum.
        views: The views in addition to "original".
        setup: Called before training, with the initial encoder. Its result is `LossInputs.constants`.
        label_preserving_views: The recipe is refused if a row of these views does not have its parent's label.
        allows_missing_views: Train with a warning, instead of refusing, if an operation has no rows.
        select: The default of the setting `select`.
        is_separable: Every term is a sum over examples, divided by a count of labels. The gradient can then be
            accumulated over micro-batches, which is faster than recomputing activations.

    Raises:
        InputError: There is no term, a name is repeated or unknown, or a value has the wrong type.
    """

    terms: Sequence[LossTerm]
    views: Sequence[SampledView | ParentView] = ()
    setup: Callable[[FeatureEncoder], Mapping[str, Tensor]] | None = None
    label_preserving_views: Sequence[str] = ()
    allows_missing_views: bool = False
    select: EpochSelection = "best"
    is_separable: bool = False

    def __post_init__(self) -> None:
        if not self.terms or not all(isinstance(term, LossTerm) and callable(term.compute) for term in self.terms):
            raise InputError(f"Recipe.terms is {self.terms!r:.80}. Give a list of LossTerm(name, weight, function).")
        view_names = [ORIGINAL]
        for view in self.views:
            if isinstance(view, ParentView):
                require_choice(f"The child of the view {view.name!r}", view.child, view_names)
            elif not (isinstance(view, SampledView) and view.list_ops() and view.count >= 1):
                raise InputError(f"Recipe.views has {view!r:.80}. Give a SampledView with ops, or a ParentView.")
            view_names.append(view.name)
        for name in self.label_preserving_views:
            require_choice("Recipe.label_preserving_views", name, view_names)
        for term in self.terms:
            check_type(term.weight, float, f"The weight of the loss term {term.name!r}")
        for field, names in {"views": view_names, "terms": [term.name for term in self.terms]}.items():
            if len(set(names)) < len(names):
                raise InputError(f"Recipe.{field} has the names {names}. Make them distinct.")
