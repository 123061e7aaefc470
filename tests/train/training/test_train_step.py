"""What a CUDA graph needs from the training step, tested without a GPU."""

from dataclasses import replace

import pytest
import torch
from torch._subclasses.fake_tensor import DataDependentOutputException, DynamicOutputShapeException, FakeTensorMode

from absa_train.config.settings import BUILT_IN_RECIPES
from absa_train.recipes import LossTerm
from support.runs import build_trainer, collate_epoch

every_recipe = pytest.mark.parametrize("recipe", BUILT_IN_RECIPES)
both_heads = pytest.mark.parametrize("head", ["span", "pair"])


def run_on_fake_tensors(trainer):
    """Fake tensors have no values, so reading one on the host, or deriving a shape from one, raises."""
    inputs = collate_epoch(trainer, static_shapes=True)[0]
    with trainer.open_step() as step, FakeTensorMode(allow_non_fake_inputs=True):
        return step(inputs)


@every_recipe
@both_heads
def test_padded_and_unpadded_steps_have_equal_losses_and_gradients(shards, tiny_encoder, recipe, head):
    trainer = build_trainer(shards, tiny_encoder, recipe=recipe, head=head, dropout=0)
    padded, unpadded = (collate_epoch(trainer, static_shapes)[-1] for static_shapes in (True, False))
    assert len(padded.labels) > len(unpadded.labels) and padded.batch.ids.shape != unpadded.batch.ids.shape
    results = []
    with trainer.open_step() as step:
        for inputs in (padded, unpadded):
            trainer.model.zero_grad()
            results.append([step.accumulate_gradients(inputs)[1], *(each.grad for each in step.optimizer.parameters)])
    torch.testing.assert_close(*results)


@every_recipe
@both_heads
def test_the_step_has_no_host_synchronization_or_data_dependent_shape(shards, tiny_encoder, recipe, head):
    trainer = build_trainer(shards, tiny_encoder, "bf16", recipe=recipe, head=head)
    assert run_on_fake_tensors(trainer).shape == (len(trainer.recipe.terms),)


@pytest.mark.parametrize(
    ("compute", "error"),
    [
        (lambda logits: logits.sum() * logits.max().item(), DataDependentOutputException),
        (lambda logits: logits[logits > 0].sum(), DynamicOutputShapeException),
    ],
)
def test_fake_tensors_detect_a_loss_that_cannot_be_captured(shards, tiny_encoder, compute, error):
    trainer = build_trainer(shards, tiny_encoder)
    term = LossTerm("custom", 1, lambda inputs: compute(inputs.views["original"].logits))
    trainer.recipe = replace(trainer.recipe, terms=(term,))
    with pytest.raises(error):
        run_on_fake_tensors(trainer)
