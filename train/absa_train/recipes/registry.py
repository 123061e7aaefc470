"""Resolve the `recipe` and `code` arguments to a recipe's definition."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from absa_corpora.errors import InputError, format_option, require_choice
from absa_corpora.utils.fingerprint import compute_fingerprint
from absa_corpora.utils.user_code import CodeFile, translate_user_errors
from absa_train.config.settings import BUILT_IN_RECIPES, Settings
from absa_train.recipes import built_in
from absa_train.recipes.base import LossInputs, LossTerm, Recipe


class RecipeDefinition(NamedTuple):
    """`fingerprint` is a hash of a user's code, or None for a built-in recipe."""

    name: str
    build: Callable[[Settings], Recipe]
    fingerprint: str | None = None

    def describe_job(self) -> dict[str, str]:
        """Return the job parameter that keeps changed code from resuming an earlier run."""
        return {"code": self.fingerprint} if self.fingerprint else {}


def resolve_recipe(recipe: Any, code: str | Path | None = None) -> RecipeDefinition:
    """`recipe` is a built-in name, a name in the file `code`, a `Recipe`, or a function from `Settings` to one.

    Raises:
        InputError: A name is unknown or ambiguous, or `recipe` uses nothing from `code`.
    """
    if code is not None:
        code_file = CodeFile.read(code)
        definitions = code_file.load_definitions()
        names = code_file.list_callables() + [name for name, value in definitions.items() if isinstance(value, Recipe)]
        if not isinstance(recipe, str) or not _is_recipe(definitions.get(recipe)):
            raise InputError(
                f"{format_option('recipe')} is {recipe!r}, which {code} does not define. "
                f"Name one of: {', '.join(names)}."
            )
        name, value, fingerprint = recipe, definitions[recipe], code_file.fingerprint
    elif _is_recipe(recipe):
        function = getattr(recipe, "func", recipe)  # of a functools.partial
        name, value = getattr(function, "__name__", "custom").strip("<>"), recipe
        fingerprint = compute_fingerprint(name, recipe)
    else:
        require_choice(format_option("recipe"), recipe, BUILT_IN_RECIPES)
        return RecipeDefinition(recipe, getattr(built_in, recipe))
    if name in BUILT_IN_RECIPES:
        raise InputError(f"The recipe {name!r} has the name of a built-in one. Rename it.")
    return RecipeDefinition(name, partial(_build_user_recipe, name, value), fingerprint)


def _is_recipe(value: Any) -> bool:
    return callable(value) or isinstance(value, Recipe)


def _build_user_recipe(name: str, definition: Any, settings: Settings) -> Recipe:
    with translate_user_errors(f"The recipe {name!r}"):
        recipe = definition(settings) if callable(definition) else definition
    if not isinstance(recipe, Recipe):
        raise InputError(f"The recipe {name!r} returned {recipe!r:.60}. Return an absa_train.recipes.Recipe.")
    setup = recipe.setup and translate_user_errors(f"The setup of {name!r}", torch.OutOfMemoryError)(recipe.setup)
    return replace(
        recipe, terms=[t._replace(compute=partial(_compute_user_term, t)) for t in recipe.terms], setup=setup
    )


def _compute_user_term(term: LossTerm, inputs: LossInputs) -> Tensor:
    with translate_user_errors(f"The loss term {term.name!r}", torch.OutOfMemoryError):
        loss = term.compute(inputs)
    if not isinstance(loss, Tensor) or loss.ndim:
        description = f"a tensor of shape {list(loss.shape)}" if isinstance(loss, Tensor) else f"{loss!r:.40}"
        raise InputError(f"The loss term {term.name!r} returned {description}. Return a scalar tensor.")
    return loss
