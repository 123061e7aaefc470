"""Probe an encoder that has no packed forward pass, to find how it can be run correctly."""

from typing import Any

import torch

from absa_corpora.errors import InputError
from absa_train.data.batch import Batch
from absa_train.modeling.encoders import Forward, run_padded, run_unpadded
from absa_train.runtime.device import Runtime

# These mix tokens by convolution, Fourier transform or pooling. With some weights, the probe would miss it.
_PADDING_SENSITIVE = ("convbert", "fnet", "funnel")
_PROBE_LENGTH = 11


@torch.no_grad()
def select_unpacked_forward(encoder: Any) -> Forward:
    """Return `run_padded`, or `run_unpadded` if padding changes the encoder's output.

    Raises:
        InputError: The encoder cannot encode a sequence of token ids.
    """
    try:
        padded, unpadded = (run(encoder.eval(), _build_probe(encoder)) for run in (run_padded, run_unpadded))
    except Exception as error:  # each architecture fails in its own way
        cause = str(error).strip().partition("\n")[0][:160]
        raise InputError(
            f"The model {encoder.name_or_path} ({encoder.config.model_type}) is not supported: it fails on a short "
            f"text ({cause}). Give another encoder."
        ) from None
    is_invariant = torch.dist(padded, unpadded) <= 1e-4 * unpadded.norm()
    return run_padded if is_invariant and encoder.config.model_type not in _PADDING_SENSITIVE else run_unpadded


@torch.no_grad()
def supports_precision(encoder: Any, forward: Forward, runtime: Runtime) -> bool:
    """Whether `forward` gives finite vectors under the runtime's autocast."""
    try:
        with runtime.autocast():
            return bool(forward(encoder.eval(), _build_probe(encoder)).isfinite().all())
    except RuntimeError:
        return False


def _build_probe(encoder: Any) -> Batch:
    """One sequence, followed by padding."""
    positions = torch.arange(2 * _PROBE_LENGTH, device=encoder.device)[None]
    segments, pooled = (positions < _PROBE_LENGTH).long(), positions[0, :_PROBE_LENGTH]
    ids = torch.where(segments > 0, 5 + positions, getattr(encoder.config, "pad_token_id", None) or 0)
    return Batch(ids, torch.zeros_like(ids), positions * segments, segments, pooled, pooled[None], pooled[:1])
