import numpy as np
import pytest

from absa_train.config.settings import Settings
from absa_train.data.sampler import ExampleSampler
from absa_train.recipes.registry import resolve_recipe
from support.runs import build_trainer


def build_sampler(shards, **options):
    settings = Settings(**options)
    return ExampleSampler(shards, resolve_recipe(settings.recipe).build(settings), settings)


def list_instances(sampler):
    return [instance for shard in sampler.index.iter_instance_batches() for instance in shard]


def test_each_distinct_text_is_encoded_once_per_step(shards, encoder):
    trainer = build_trainer(shards, encoder, recipe="crr")
    views, batch, seen = trainer.sampler.sample_views(0), trainer.sampler.sample_batches(0, 32)[0], []
    trainer.model.register_forward_pre_hook(lambda _, inputs: seen.append(int(inputs[0].segments.max())))
    with trainer.open_step() as step:
        trainer.train_batch(step, views, batch)
    rows = list_instances(trainer.sampler)
    texts = {rows[row].text for view in views.values() for row in view[batch].ravel()}
    assert seen == [len(texts)] and len(texts) < 2 * len(batch)


@pytest.mark.parametrize("size", [1, 7, 32, 1000])
def test_an_epoch_holds_every_example_once(shards, size):
    sampler = build_sampler(shards, recipe="baseline")
    batches = sampler.sample_batches(0, size)
    assert sorted(np.concatenate(batches)) == list(range(len(sampler))) and len(batches) == -(-len(sampler) // size)
    assert all(0 < len(batch) <= size + 2 for batch in batches)
    assert not np.array_equal(np.concatenate(batches), np.concatenate(sampler.sample_batches(1, size)))


def test_variants_are_fresh_each_epoch_and_belong_to_their_example(shards):
    sampler = build_sampler(shards, recipe="crr")
    sampled = np.hstack([sampler.sample_views(epoch)["variant"] for epoch in range(4)])
    assert np.mean([len(set(rows)) for rows in sampled]) > 3.9
    assert (sampler.sample_views(0)["anchor"][:, 0] == sampler.original_rows).all()
    terms = np.array([instance.term for instance in list_instances(sampler)])
    assert (terms[sampled[:, 0]] == terms[sampler.original_rows]).all()


@pytest.mark.parametrize("views", [4, 8, 16])
def test_clean_takes_distinct_views(shards, views):
    rows = build_sampler(shards, recipe="clean", views=views).sample_views(0)["variant"]
    assert rows.shape[1] == views and (rows >= 0).sum(1).max() >= 0.75 * views
    assert len(set(rows[rows >= 0])) == (rows >= 0).sum()


def test_robust_anchors_have_the_label_of_their_mixed_variant(shards):
    sampler = build_sampler(shards, recipe="robust")
    views = sampler.sample_views(0)
    mixed, anchor = views["mixed"][:, 0], views["anchor"][:, 0]
    assert (sampler.index.polarity_indices[mixed] == sampler.index.polarity_indices[anchor]).all()
    assert (
        0.1
        < (sampler.index.polarity_indices[mixed] != sampler.index.polarity_indices[sampler.original_rows]).mean()
        < 0.5
    )
