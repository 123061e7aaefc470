import pytest
import torch

from absa_train.modeling import encoders
from support.small_models import FAMILIES, assert_packed_logits_match_padded_logits, build_small_model

CPU = torch.device("cpu")


@pytest.mark.parametrize("head", ["span", "pair"])
@pytest.mark.parametrize("family", [*FAMILIES, "mpnet"])
def test_batched_logits_and_gradients_are_those_of_the_plain_encoder(family, head):
    model = build_small_model(family, head)
    assert model.layout.is_packed == (family in FAMILIES)
    assert_packed_logits_match_padded_logits(model, model.layout, CPU)


@pytest.mark.parametrize("family", [*FAMILIES, "mpnet"])
def test_static_shapes_give_the_logits_and_gradients_of_the_plain_encoder(family):
    model = build_small_model(family, "span")
    assert_packed_logits_match_padded_logits(model, model.layout._replace(static_pool_width=5), CPU)


def test_attention_with_dropout_is_attention():
    query, key, value = torch.randn(3, 2, 2, 5, 8)
    mask = torch.zeros(2, 1, 5, 5).masked_fill(torch.eye(5, dtype=torch.bool), -torch.inf)
    torch.testing.assert_close(
        encoders._compute_attention(query, key, value, mask, 1e-9),
        encoders._compute_attention(query, key, value, mask, 0),
    )
