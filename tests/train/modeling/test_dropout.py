import pytest
import torch

from absa_train.modeling.dropout import apply_dropout


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = apply_dropout(torch.ones(400_001), 0.3, True)
    for lane in range(4):
        assert (dropped[lane::4] == 0).float().mean().item() == pytest.approx(0.3, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.005)
