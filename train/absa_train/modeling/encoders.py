"""Run a Hugging Face encoder over a batch, and return the last layer's vectors of the pooled tokens.

Only the families in `_PACKED_FORWARDS` are packed, as each is tested against its own plain forward pass. Any
other encoder runs on padded rows, or one sequence at a time.
"""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from absa_train.data.batch import Batch
from absa_train.modeling.dropout import apply_dropout

Forward = Callable[[Any, Batch], Tensor]


class _Layer(NamedTuple):
    """The modules of a post-norm transformer layer, in the order that they run."""

    query_key_value: tuple[nn.Linear, nn.Linear, nn.Linear]
    attention_output: nn.Linear
    attention_norm: nn.Module
    intermediate: nn.Linear
    activation: nn.Module
    output: nn.Linear
    output_norm: nn.Module


def select_packed_forward(encoder: Any) -> Forward | None:
    config = encoder.config
    is_absolute = getattr(config, "position_embedding_type", "absolute") == "absolute"
    return _PACKED_FORWARDS.get(config.model_type) if is_absolute and not getattr(config, "is_decoder", False) else None


def run_padded(encoder: Any, batch: Batch) -> Tensor:
    attention_mask = (batch.segments == batch.segments[:, :1]).long()  # a row of padding attends to itself
    inputs = {"input_ids": batch.ids, "attention_mask": attention_mask}
    if (
        getattr(encoder.config, "type_vocab_size", 0) > 1
        and "token_type_ids" in inspect.signature(encoder.forward).parameters
    ):
        inputs["token_type_ids"] = batch.types
    return encoder(**inputs).last_hidden_state.flatten(0, 1).index_select(0, batch.pooled_token_indices)


def run_unpadded(encoder: Any, batch: Batch) -> Tensor:
    """Encode each row alone, without its padding, for an encoder whose output depends on padding."""
    width, rows = batch.ids.shape[1], []
    for row, length in enumerate((batch.segments > 0).sum(1).tolist()):
        length = length or width  # a row of padding
        ids, types, positions, segments = (grid[row : row + 1, :length] for grid in batch[:4])
        single = Batch(ids, types, positions, segments, torch.arange(length, device=ids.device), *batch[5:])
        rows.append(nn.functional.pad(run_padded(encoder, single), (0, 0, 0, width - length)))
    return torch.cat(rows).index_select(0, batch.pooled_token_indices)


def _run_bert(encoder: Any, batch: Batch) -> Tensor:
    embeddings, config = encoder.embeddings, encoder.config
    offset = 0 if config.model_type == "bert" else embeddings.padding_idx + 1  # RoBERTa starts after its padding index
    hidden = embeddings.word_embeddings(batch.ids) + embeddings.position_embeddings(batch.positions + offset)
    hidden = hidden + embeddings.token_type_embeddings(batch.types.clamp(max=config.type_vocab_size - 1))
    hidden = apply_dropout(embeddings.LayerNorm(hidden), config.hidden_dropout_prob, encoder.training)
    rates = config.attention_probs_dropout_prob, config.hidden_dropout_prob, config.hidden_dropout_prob
    return _run_layers(encoder, hidden, batch, list(map(_get_bert_modules, encoder.encoder.layer)), rates)


def _get_bert_modules(layer: Any) -> _Layer:
    attention, intermediate, output = layer.attention, layer.intermediate, layer.output
    return _Layer(
        (attention.self.query, attention.self.key, attention.self.value),
        *(attention.output.dense, attention.output.LayerNorm),
        *(intermediate.dense, intermediate.intermediate_act_fn, output.dense, output.LayerNorm),
    )


def _run_distilbert(encoder: Any, batch: Batch) -> Tensor:
    embeddings, config = encoder.embeddings, encoder.config
    hidden = embeddings.word_embeddings(batch.ids) + embeddings.position_embeddings(batch.positions)
    hidden = apply_dropout(embeddings.LayerNorm(hidden), config.dropout, encoder.training)
    rates = config.attention_dropout, 0.0, config.dropout
    return _run_layers(encoder, hidden, batch, list(map(_get_distilbert_modules, encoder.transformer.layer)), rates)


def _get_distilbert_modules(layer: Any) -> _Layer:
    attention, ffn = layer.attention, layer.ffn
    return _Layer(
        (attention.q_lin, attention.k_lin, attention.v_lin),
        *(attention.out_lin, layer.sa_layer_norm),
        *(ffn.lin1, ffn.activation, ffn.lin2, layer.output_layer_norm),
    )


def _run_layers(
    encoder: Any, hidden: Tensor, batch: Batch, layers: list[_Layer], rates: tuple[float, float, float]
) -> Tensor:
    """Run post-norm transformer layers on the encoder's own weights.

    After the last attention, tokens are independent, so the rest of that layer runs on the pooled tokens alone.
    """
    rates = rates if encoder.training else (0.0, 0.0, 0.0)
    mask = _convert_to_additive_mask(_build_segment_mask(batch), _get_compute_dtype(hidden))
    hidden, head_count = hidden.flatten(0, 1), encoder.config.num_attention_heads
    run_layer = getattr(encoder, "compiled_layer", _run_layer) if encoder.training else _run_layer
    for layer in layers:
        selects_tokens = layer is layers[-1] and len(batch.pooled_token_indices) < len(hidden)
        hidden = run_layer(
            layer, hidden, mask, head_count, rates, batch.pooled_token_indices if selects_tokens else None
        )
    return hidden


def compile_layers(encoder: Any) -> None:
    """Train through one compiled layer function, which every layer and shape reuses. Other encoders compile whole."""
    if select_packed_forward(encoder) in (_run_bert, _run_distilbert):
        encoder.compiled_layer = torch.compile(_run_layer, dynamic=True)
    else:
        encoder.compile(dynamic=True)


def _run_layer(
    layer: _Layer,
    hidden: Tensor,
    mask: Tensor,
    head_count: int,
    rates: tuple[float, float, float],
    output_indices: Tensor | None,
) -> Tensor:
    """Map `hidden`, [rows × length, width], to the layer's output at `output_indices`, or at every token for None."""
    attention_rate, projection_rate, output_rate = rates
    shape = len(mask), mask.shape[-1], head_count, -1
    inputs = hidden.to(mask.dtype)
    query, key, value = [linear(inputs).view(shape).transpose(1, 2) for linear in layer.query_key_value]
    context = _compute_attention(query, key, value, mask, attention_rate).transpose(1, 2).reshape(len(hidden), -1)
    if output_indices is not None:
        hidden, context = hidden.index_select(0, output_indices), context.index_select(0, output_indices)
    hidden = layer.attention_norm(hidden + apply_dropout(layer.attention_output(context), projection_rate))
    output = layer.output(layer.activation(layer.intermediate(hidden)))
    return layer.output_norm(hidden + apply_dropout(output, output_rate))


def _compute_attention(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, rate: float) -> Tensor:
    if query.is_cuda or not rate:
        return scaled_dot_product_attention(query, key, value, mask, rate)
    scores = ((query * query.shape[-1] ** -0.5) @ key.transpose(2, 3)).add_(mask)
    return apply_dropout(scores.softmax(-1), rate) @ value


def _run_modernbert(encoder: Any, batch: Batch) -> Tensor:
    """Given one mask, ModernBERT would drop its sliding window, so it gets one for each kind of layer."""
    full_mask = _build_segment_mask(batch)
    distances = (batch.positions[:, None, :, None] - batch.positions[:, None, None, :]).abs()
    sliding_mask = full_mask & (distances <= encoder.config.sliding_window)
    dtype = _get_compute_dtype(encoder.get_input_embeddings().weight)
    masks = {
        "full_attention": _convert_to_additive_mask(full_mask, dtype),
        "sliding_attention": _convert_to_additive_mask(sliding_mask, dtype),
    }
    output = encoder(input_ids=batch.ids, position_ids=batch.positions, attention_mask=masks)
    return output.last_hidden_state.flatten(0, 1).index_select(0, batch.pooled_token_indices)


def _build_segment_mask(batch: Batch) -> Tensor:
    return batch.segments[:, None, :, None] == batch.segments[:, None, None, :]


def _convert_to_additive_mask(allowed: Tensor, dtype: torch.dtype) -> Tensor:
    return torch.zeros_like(allowed, dtype=dtype).masked_fill_(~allowed, -torch.inf)


def _get_compute_dtype(tensor: Tensor) -> torch.dtype:
    device_type = tensor.device.type
    return torch.get_autocast_dtype(device_type) if torch.is_autocast_enabled(device_type) else tensor.dtype


_PACKED_FORWARDS: dict[str, Forward] = {
    "bert": _run_bert,
    "roberta": _run_bert,
    "xlm-roberta": _run_bert,
    "distilbert": _run_distilbert,
    "modernbert": _run_modernbert,
}
