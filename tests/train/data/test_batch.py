import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from absa_train.data.batch import build_batch
from absa_train.data.sequence_packing import Layout
from support.small_models import build_random_tokens


@given(st.lists(st.integers(3, 150), min_size=1, max_size=40), st.booleans(), st.sampled_from([None, 3]))
def test_each_sequence_is_laid_out_once_and_whole(lengths, packed, static_pool_width):
    tokens = build_random_tokens(lengths, False)
    batch = build_batch(
        tokens, np.arange(2 * len(lengths)), Layout(0, packed, 150, static_pool_width), torch.device("cpu")
    )
    assert (batch.segments > 0).sum() == sum(lengths)
    for number, length in enumerate(lengths):
        mask = batch.segments == number + 1
        assert mask.any(1).sum() == 1 and batch.positions[mask].tolist() == list(range(length))
        assert batch.ids[mask].tolist() == tokens.ids[tokens.offsets[number] :][:length].tolist()
