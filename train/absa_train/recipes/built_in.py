"""The recipes of BUILT_IN_RECIPES. As in a user's file, each is the function of that name."""

from torch import Tensor

from absa_corpora.errors import InputError, format_option
from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.utils.logging import logger
from absa_train.config.settings import Settings
from absa_train.losses import fit_alphas, instrumental
from absa_train.recipes.base import FeatureEncoder, LossInputs, LossTerm, ParentView, Recipe, SampledView
from absa_train.recipes.terms import create_consistency_term, create_cross_entropy_term

_STAGE_ONE_EXAMPLE_COUNT = 2000
_ORIGINAL_TERM = create_cross_entropy_term("ce", ORIGINAL)


def baseline(settings: Settings) -> Recipe:
    _refuse_view_settings(settings)
    return Recipe(terms=[_ORIGINAL_TERM], is_separable=True)


def adv(settings: Settings) -> Recipe:
    return _create_augmentation_recipe(settings, "adddiffmix")


def cad(settings: Settings) -> Recipe:
    return _create_augmentation_recipe(settings, "revtgt")


def crr(settings: Settings) -> Recipe:
    return Recipe(
        views=[_create_variant_view(settings, "adddiffmix"), ParentView("anchor", "variant")],
        terms=[
            _ORIGINAL_TERM,
            create_cross_entropy_term("ce_variant", "variant"),
            create_consistency_term("anchor", "variant", settings.alpha, settings.divergence),
        ],
        label_preserving_views=["variant"],
        is_separable=True,
    )


def clean(settings: Settings) -> Recipe:
    def fit_stage_one(encode_views: FeatureEncoder) -> dict[str, Tensor]:
        """Fit an α for each slot. The first is the original's, which is 1."""
        features, mask = encode_views([ORIGINAL, "variant"], _STAGE_ONE_EXAMPLE_COUNT)
        alphas = fit_alphas(features[:, 0], features, mask)
        logger.info("Stage 1: α = %s", ", ".join(f"{alpha:.4f}" for alpha in alphas[1:].tolist()))
        return {"alphas": alphas}

    def compute_stage_two(inputs: LossInputs) -> Tensor:
        output = inputs.concatenate_views(ORIGINAL, "variant")
        return instrumental(output.logits, inputs.constants["alphas"], output.mask, settings.iv_form)

    return Recipe(
        views=[_create_variant_view(settings, "swap", "delete", "insert", "synonym")],
        terms=[_ORIGINAL_TERM, LossTerm("iv", settings.beta, compute_stage_two)],
        setup=fit_stage_one,
        label_preserving_views=["variant"],
        is_separable=True,
    )


def robust(settings: Settings) -> Recipe:
    _refuse_view_settings(settings)
    return Recipe(
        views=[
            SampledView("reversed", "reverse"),
            SampledView("mixed", "distract,reverse+distract"),
            ParentView("anchor", "mixed"),
        ],
        terms=[
            _ORIGINAL_TERM,
            create_cross_entropy_term("ce_reversed", "reversed", weight=0.5),
            create_cross_entropy_term("ce_mixed", "mixed"),
            create_consistency_term("anchor", "mixed", settings.alpha, settings.divergence),
        ],
        allows_missing_views=True,
        select="last",  # dev accuracy plateaus while the reversals are still being learnt
        is_separable=True,
    )


def _create_augmentation_recipe(settings: Settings, default_op: str) -> Recipe:
    terms = [create_cross_entropy_term("ce", ORIGINAL, "variant")]
    return Recipe(views=[_create_variant_view(settings, default_op)], terms=terms, is_separable=True)


def _create_variant_view(settings: Settings, *default_ops: str) -> SampledView:
    ops = settings.ops or default_ops
    return SampledView("variant", ops, settings.views or len(ops))


def _refuse_view_settings(settings: Settings) -> None:
    if settings.ops or settings.views:
        raise InputError(
            f"The recipe {settings.recipe} has fixed views. Omit {format_option('ops')} and {format_option('views')}, "
            f"or use {format_option('recipe', 'adv')}."
        )
