"""Recipes that a user defines, from Python and in a file."""

import itertools
from dataclasses import replace

import pytest
import torch

from absa_corpora import InputError
from absa_train import evaluate, train
from absa_train.cli.train import app
from absa_train.modeling.run import Run
from absa_train.recipes import LossTerm, ParentView, Recipe, SampledView, built_in, create_cross_entropy_term
from absa_train.training import epoch_loop
from absa_train.training.trainer import Trainer
from support.commands import invoke_app, run_launcher
from support.runs import DETERMINISTIC_OPTIONS, assert_same_weights, build_trainer

CROSS_ENTROPY = create_cross_entropy_term("ce", "original")
# The term depends on the whole batch, so it is not a sum over examples.
CODE = """from absa_train.recipes import LossTerm, Recipe, create_cross_entropy_term

def compute_imbalance(inputs):
    view = inputs.views["original"]
    mean = (view.logits.softmax(-1) * view.mask[..., None]).sum((0, 1)) / view.mask.sum()
    return (mean * mean.log()).sum()

def balanced(settings):
    terms = [create_cross_entropy_term("ce", "original"), LossTerm("imbalance", settings.alpha, compute_imbalance)]
    return Recipe(terms=terms)
"""


def create_recipe(weight):
    return Recipe(
        terms=[CROSS_ENTROPY, LossTerm("norm", weight, lambda inputs: inputs.views["original"].logits.norm())]
    )


def test_a_users_copy_of_a_built_in_recipe_gives_its_weights(tmp_path, shards, tiny_encoder):
    options = DETERMINISTIC_OPTIONS | {"model": tiny_encoder}
    (expected,) = train(shards, tmp_path / "built-in", recipe="clean", **options)
    (actual,) = train(shards, tmp_path / "copy", recipe=lambda settings: built_in.clean(settings), **options)
    assert_same_weights(actual.path, expected.path)


def test_a_file_gives_a_grid_that_is_scored_without_it(tmp_path, shards, tiny_encoder):
    (code := tmp_path / "recipe.py").write_text(CODE)
    arguments = [shards, "-o", tmp_path / "grid", "--model", tiny_encoder, "--epochs", 1, "--code", code]
    assert "Name one of: compute_imbalance, balanced" in invoke_app(app, *arguments).stderr
    arguments += ["--recipe", "balanced", "--alpha", "0,50", "--seed", "0,1"]
    assert invoke_app(app, *arguments).exit_code == 0 and "Epoch" not in invoke_app(app, *arguments).stderr
    losses = [Run.open(tmp_path / f"grid/alpha{alpha}.0_seed0").read_metrics()[0]["loss"] for alpha in (0, 50)]
    assert losses[1]["imbalance"] < losses[0]["imbalance"]
    code.write_text(CODE.replace("mean.log()", "mean"))
    assert "was written with code=" in invoke_app(app, *arguments).stderr
    code.unlink()
    assert evaluate(tmp_path / "grid", "sample").seeds.tolist() == [2]


def test_a_run_resumes_with_the_same_recipe_and_refuses_another(tmp_path, shards, tiny_encoder, monkeypatch):
    options = DETERMINISTIC_OPTIONS | {"model": tiny_encoder}
    train(shards, tmp_path / "uninterrupted", recipe=create_recipe(1), **options)
    train_batch, call_counter = Trainer.train_batch, itertools.count()

    def fail_once(*arguments):
        if next(call_counter) == 3:
            raise MemoryError
        return train_batch(*arguments)

    monkeypatch.setattr(Trainer, "train_batch", fail_once)
    monkeypatch.setattr(epoch_loop, "CHECKPOINT_INTERVAL_SECONDS", 0)
    with pytest.raises(MemoryError):
        train(shards, tmp_path / "resumed", recipe=create_recipe(1), **options)
    with pytest.raises(InputError, match="was written with code="):
        train(shards, tmp_path / "resumed", recipe=create_recipe(2), **options)
    train(shards, tmp_path / "resumed", recipe=create_recipe(1), **options)
    assert next(call_counter) == 4 + 1
    assert_same_weights(tmp_path / "resumed", tmp_path / "uninterrupted")
    train(shards, tmp_path / "other", recipe=create_recipe(2), seed=1, **options)
    assert evaluate([tmp_path / "resumed", tmp_path / "other"], "sample").seeds.tolist() == [1, 1]


def test_a_term_over_the_whole_batch_has_the_same_gradient_at_any_token_budget(shards, tiny_encoder):
    def compute_gradients(recipe, token_budget):
        trainer = build_trainer(shards, tiny_encoder, recipe=recipe, dropout=0)
        trainer.model.token_budget = token_budget
        with trainer.open_step() as step:
            trainer.train_batch(step, trainer.sampler.sample_views(0), trainer.sampler.sample_batches(0, 32)[0])
        return torch.cat([10 * moment.flatten() for moment in step.optimizer.state["exp_avg"]])

    recipe = create_recipe(0.1)
    expected = compute_gradients(recipe, 10**6)
    assert torch.dist(compute_gradients(recipe, 100), expected) < 1e-4 * expected.norm()
    assert torch.dist(compute_gradients(replace(recipe, is_separable=True), 100), expected) > 1e-2 * expected.norm()


def test_two_processes_make_the_update_of_one_for_a_term_over_the_whole_batch(tmp_path, shards, tiny_encoder):
    (code := tmp_path / "recipe.py").write_text(CODE)
    options = DETERMINISTIC_OPTIONS | {"model": tiny_encoder, "code": code, "recipe": "balanced", "alpha": 20}
    options |= {"lr": 1e-3, "batch_size": 3, "select": "last"}
    train(shards, tmp_path / "one", **options)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    run_launcher("torchrun", "-m", "absa_train", shards, "-o", tmp_path / "two", *flags)
    assert_same_weights(tmp_path / "one", tmp_path / "two", 1e-4)


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (lambda _: None, "returned None"),
        (lambda _: Recipe(terms=[]), "Give a list of LossTerm"),
        (lambda _: Recipe(terms=[CROSS_ENTROPY] * 2), "Make them distinct"),
        (lambda _: Recipe(terms=[CROSS_ENTROPY], views=[ParentView("anchor", "absent")]), "'absent' is not known"),
        (Recipe(terms=[CROSS_ENTROPY], views=[SampledView("variant", "absent")]), "has no absent rows"),
        (Recipe(terms=[create_cross_entropy_term("ce", "absent")]), "The loss term 'ce' raised KeyError: 'absent'"),
        (Recipe(terms=[LossTerm("a", 1, lambda inputs: inputs.views["original"].logits)]), "Return a scalar tensor"),
        (Recipe(terms=[LossTerm("a", 1, lambda _: 1 / 0)]), r"ZeroDivisionError.*test_user_recipes.py, line \d+"),
    ],
)
def test_an_invalid_recipe_is_refused_with_its_cause(tmp_path, shards, tiny_encoder, recipe, message):
    with pytest.raises(InputError, match=message):
        train(shards, tmp_path / "run", model=tiny_encoder, recipe=recipe)
    assert not (tmp_path / "run").exists()
