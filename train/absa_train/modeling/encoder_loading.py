"""Load a Hugging Face encoder and its tokenizer, and refuse one that would silently give wrong vectors."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from absa_corpora.errors import InputError
from absa_train.runtime.host_memory import limit_kernel_caches, retain_freed_memory

_DROPOUT_KEYS = ("hidden_dropout_prob", "attention_probs_dropout_prob", "dropout", "attention_dropout")
_MIN_VOCABULARY_SIZE = 10


def load_encoder(name: str, dropout: float, use_safetensors: bool | None = None) -> tuple[Any, Any]:
    """Return the encoder `name` in fp32, with every dropout at the rate `dropout`, and its tokenizer.

    Raises:
        InputError: It does not load, has a decoder, or lacks its tokenizer's files or some of its weights.
    """
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    retain_freed_memory()
    limit_kernel_caches()
    try:
        with silence_transformers():
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            config.update({key: dropout for key in _DROPOUT_KEYS if hasattr(config, key)})
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            encoder, loading_info = AutoModel.from_pretrained(
                name,
                config=config,
                dtype=torch.float32,
                trust_remote_code=False,
                use_safetensors=use_safetensors,
                attn_implementation=None,
                ignore_mismatched_sizes=True,
                output_loading_info=True,
            )
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0][:160]
        if "tiktoken" in str(error):  # transformers tries that format after it fails to read a SentencePiece model
            cause = "a SentencePiece tokenizer needs the packages sentencepiece and protobuf, and an intact file"
        raise InputError(f"The model {name} did not load ({cause}). Give a Hugging Face name or a directory.") from None
    if config.is_encoder_decoder:
        raise InputError(f"The model {name} has a decoder. Give an encoder, such as FacebookAI/roberta-base.")
    _check_tokenizer(name, tokenizer, encoder)
    unloaded = [*loading_info["missing_keys"], *(key for key, *_ in loading_info["mismatched_keys"])]
    if unloaded := sorted(key for key in unloaded if not key.startswith("pooler.")):
        raise InputError(
            f"The model {name} has no weights that fit {len(unloaded)} of its parameters, such as {unloaded[0]}, "
            "which would be random. Save it with save_pretrained, or give another model."
        )
    return encoder, tokenizer


def get_hub_revision(name: str) -> str | None:
    """Return the commit hash of the hub model `name` that was loaded, or None for a local directory."""
    from huggingface_hub import try_to_load_from_cache

    path = None if Path(name).is_dir() else try_to_load_from_cache(name, "config.json")
    return Path(path).parent.name if isinstance(path, str) else None


def _check_tokenizer(name: str, tokenizer: Any, encoder: Any) -> None:
    """With no tokenizer files, transformers builds a tokenizer of special tokens alone."""
    if len(tokenizer) - len(tokenizer.get_added_vocab()) < _MIN_VOCABULARY_SIZE:
        raise InputError(f"The model {name} has no tokenizer files. Save its tokenizer there with save_pretrained.")
    if tokenizer.vocab_size > (row_count := getattr(encoder.config, "vocab_size", tokenizer.vocab_size)):
        raise InputError(
            f"The model {name} has {row_count} embeddings, but a tokenizer of {tokenizer.vocab_size} tokens. "
            "Save it with its own tokenizer."
        )


@contextmanager
def silence_transformers() -> Iterator[None]:
    """Hide the report on the unused pretraining head, and the bars for reading and writing weights."""
    from transformers.utils import logging

    level, has_progress_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if has_progress_bars:
            logging.enable_progress_bar()
