import numpy as np
import pytest
import torch

from absa_augment import mix
from absa_corpora import ExecutionError, InputError
from absa_train import train
from absa_train.modeling import encoders
from support.corpora import join_sample_reviews
from support.runs import DETERMINISTIC_OPTIONS, build_trainer


@pytest.mark.parametrize("has_terms", [True, False])
def test_a_token_budget_bounds_the_activations_and_keeps_the_update(tmp_path, tiny_encoder, monkeypatch, has_terms):
    reviews = join_sample_reviews(sentence_count=12).head(120)
    mix(reviews if has_terms else reviews[["text", "polarity"]].drop_duplicates("text"), tmp_path, ops="swap")
    run_layers, token_counts, results = encoders._run_layers, [], []

    def count_tokens(encoder, hidden, batch, *arguments):
        token_counts[-1].append(batch.ids.numel())
        return run_layers(encoder, hidden, batch, *arguments)

    monkeypatch.setattr(encoders, "_run_layers", count_tokens)
    for token_budget in (10**6, 100):
        token_counts.append([])
        trainer = build_trainer(tmp_path, tiny_encoder, recipe="clean", ops="swap", dropout=0, max_tokens=32)
        trainer.model.token_budget, token_counts[-1] = token_budget, []
        with trainer.open_step() as step:
            losses = trainer.train_batch(
                step, trainer.sampler.sample_views(0), trainer.sampler.sample_batches(0, 32)[0]
            )
        results.append([losses, *(10 * moment for moment in step.optimizer.state["exp_avg"])])
    assert max(token_counts[1]) <= 100 < 300 < max(token_counts[0])
    torch.testing.assert_close(*results, atol=1e-5, rtol=1e-3)


def test_recomputed_chunks_reuse_their_dropout(shards, tiny_encoder):
    """The gradient's inner product with a small weight change must predict the change of the loss."""
    trainer = build_trainer(shards, tiny_encoder, recipe="baseline", dropout=0.5)
    batch, trainer.model.token_budget, losses = trainer.sampler.sample_batches(0, 32)[0], 100, []
    inputs = trainer.collator.collate(trainer.sampler.sample_views(0), batch, np.arange(len(batch)))
    with trainer.open_step() as step:
        weight = trainer.model.encoder.encoder.layer[0].output.dense.weight
        for _ in range(2):
            torch.manual_seed(0)
            trainer.model.zero_grad()
            losses.append(step.accumulate_gradients(inputs)[1].item())
            gradient = weight.grad
            weight.data += 0.01 * gradient / gradient.norm()
    assert losses[1] - losses[0] == pytest.approx(0.01 * gradient.norm().item(), rel=0.1)


def limit_memory(token_count, monkeypatch):
    """Raise the GPU's out-of-memory error when the encoder trains on more than `token_count` tokens at once."""
    run_layers = encoders._run_layers

    def run_with_limit(encoder, hidden, batch, *arguments):
        if encoder.training and batch.ids.numel() > token_count:
            raise torch.OutOfMemoryError
        return run_layers(encoder, hidden, batch, *arguments)

    monkeypatch.setattr(encoders, "_run_layers", run_with_limit)


@pytest.mark.parametrize("options", [{"recipe": "robust"}, {"recipe": "clean", "iv_form": "paper"}])
def test_out_of_memory_gives_the_same_gradients_in_parts(shards, tiny_encoder, monkeypatch, options):
    results = []
    for token_count in (10_000, 100):
        trainer = build_trainer(shards, tiny_encoder, **DETERMINISTIC_OPTIONS | options)
        limit_memory(token_count, monkeypatch)
        with trainer.open_step() as step:
            terms = trainer.train_batch(step, trainer.sampler.sample_views(0), trainer.sampler.sample_batches(0, 32)[0])
        results.append([terms, *(10 * moment for moment in step.optimizer.state["exp_avg"])])  # the clipped gradients
    assert trainer.model.token_budget < 200
    torch.testing.assert_close(*results, atol=1e-5, rtol=1e-3)


def test_a_non_finite_loss_or_exhausted_memory_stops_with_a_message(tmp_path, shards, tiny_encoder, monkeypatch):
    with pytest.raises(InputError, match="no longer finite"):
        train(shards, tmp_path / "run", model=tiny_encoder, alpha=1e39, **DETERMINISTIC_OPTIONS)
    limit_memory(1, monkeypatch)
    with pytest.raises(ExecutionError, match="ran out of memory"):
        train(shards, tmp_path / "run", model=tiny_encoder, **DETERMINISTIC_OPTIONS)
    assert not (tmp_path / "run").exists()
