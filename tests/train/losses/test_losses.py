"""Each expected value is derived from the probabilities, in the comment beside it."""

import pytest
import torch
from pytest import approx

from absa_train.config.settings import Settings
from absa_train.losses import consistency, cross_entropy, fit_alphas, instrumental
from absa_train.recipes import LossInputs, ViewOutput
from absa_train.recipes.registry import resolve_recipe

P, Q, R = [0.5, 0.25, 0.25], [0.1, 0.8, 0.1], [0.2, 0.2, 0.6]


def build_logits(*rows):
    return (torch.tensor(rows).log() + 3).requires_grad_()


def test_cross_entropy_leaves_out_what_is_masked():
    value = cross_entropy(build_logits(P, Q, R), torch.tensor([0, 1, -1]), torch.tensor([True, True, False]))
    assert value.item() == approx(0.45815, abs=1e-5)  # −(ln .5 + ln .8) / 2


@pytest.mark.parametrize(
    ("divergence", "expected"),
    [
        ("kl", 0.74300),  # .5 ln 5 + .25 ln .3125 + .25 ln 2.5
        ("reverse-kl", 0.67795),  # .1 ln .2 + .8 ln 3.2 + .1 ln .4
        ("js", 0.16516),  # with m = (.3, .525, .175): (.15910 + .17115) / 2
    ],
)
def test_consistency_has_gradients_on_both_sides(divergence, expected):
    anchor, variant = build_logits(P), build_logits(Q)
    value = consistency(anchor, variant, divergence=divergence)
    value.backward()
    assert value.item() == approx(expected, abs=1e-4)
    assert anchor.grad.abs().sum() > 0.1 and variant.grad.abs().sum() > 0.1


def test_stage_one_is_least_squares():
    original = torch.tensor([[1.0, 0], [0, 2]])
    views = torch.tensor([[[2.0, 5], [1, 0], [9, 9]], [[7, 1], [9, 9], [9, 9]]])
    mask = torch.tensor([[True, True, False], [True, False, False]])
    assert fit_alphas(original, views, mask).tolist() == approx([0.8, 1, 1])  # (2 + 2) / (1 + 4), 1 / 1, and no data


def test_the_papers_iv_loss():
    # .5·Q − 2·R = (−.35, 0, −1.15), whose norm is 1.20208, once for (1, 2) and once for (2, 1)
    value = instrumental(build_logits([P, Q, R]), torch.tensor([1, 2, 0.5]), form="paper")
    assert value.item() == approx(2.40416, abs=1e-4)


def test_the_released_iv_loss():
    # 2·P − Q = (.9, −.3, .4), and its negative for the other view: (.81 + .09 + .16) / 2 / 3
    mask = torch.tensor([[True, True, False]])
    assert instrumental(build_logits([P, Q, R]), torch.tensor([1, 2, 7.0]), mask).item() == approx(0.176667, abs=1e-5)
    # With every α = 1 the gaps are (.35, −.25, −.1), (−.25, .575, −.325), (−.1, −.325, .425): .99 / 2 / 9
    assert instrumental(build_logits([P, Q, R]), torch.ones(3)).item() == approx(0.055, abs=1e-5)


@pytest.mark.parametrize("form", ["code", "paper"])
def test_identical_or_missing_views_cost_nothing_and_give_finite_gradients(form):
    logits = build_logits([P, P, P], [P, Q, R])
    value = instrumental(logits, torch.ones(3), torch.tensor([[True] * 3, [True, False, False]]), form)
    value.backward()
    assert value.item() == approx(0, abs=1e-7) and logits.grad.isfinite().all()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"recipe": "baseline"}, 0.69315),  # −ln .5
        ({"recipe": "adv"}, 1.49787),  # −(ln .5 + ln .1) / 2
        ({"recipe": "crr", "alpha": 3}, 5.22474),  # −ln .5 − ln .1 + 3 × .74300
        ({"recipe": "clean", "beta": 0.6}, 0.79915),  # −ln .5 + .6 × .176667
    ],
)
def test_recipes_sum_their_terms(settings, expected):
    original, variant = (ViewOutput(build_logits([each]), torch.tensor([[0]])) for each in (P, Q))
    inputs = LossInputs(
        {"original": original, "anchor": original, "variant": variant}, {"alphas": torch.tensor([1, 2.0])}
    )
    total = sum(
        term.weight * term.compute(inputs)
        for term in resolve_recipe(settings["recipe"]).build(Settings(**settings)).terms
    )
    assert total.item() == approx(expected, abs=1e-4)
