import numpy as np

from absa_augment import mix
from absa_train.config.settings import BUILT_IN_RECIPES
from support.markers import needs_data
from support.runs import build_trainer, collate_epoch


@needs_data
def test_an_epoch_of_laptop_has_at_most_eight_shapes(tmp_path, encoder):
    mix("semeval14-laptop", tmp_path)
    for recipe in BUILT_IN_RECIPES:
        for head in ("span", "pair"):
            epoch = collate_epoch(build_trainer(tmp_path, encoder, recipe=recipe, head=head), static_shapes=True)
            assert len({tuple(tensor.shape for tensor in inputs.flatten()) for inputs in epoch}) <= 8
            assert np.mean([(inputs.batch.segments > 0).float().mean() for inputs in epoch]) > 0.8
