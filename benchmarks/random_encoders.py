"""Encoders with the shapes of public models and random weights, for machines with no network."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import AutoModel, PreTrainedTokenizerFast, RobertaConfig


def build_config(layer_count: int, width: int, head_count: int) -> RobertaConfig:
    shape = {"hidden_size": width, "intermediate_size": 4 * width, "num_attention_heads": head_count}
    return RobertaConfig.from_dict(
        shape | {"num_hidden_layers": layer_count, "max_position_embeddings": 514, "type_vocab_size": 1}
    )


def train_tokenizer(texts: Iterable[str]) -> Any:
    """Return a BPE tokenizer of up to 6,000 tokens, with RoBERTa's special tokens."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    special_tokens = ["<s>", "<pad>", "</s>", "<unk>"]
    tokenizer.train_from_iterator(
        texts, trainers.BpeTrainer(vocab_size=6000, special_tokens=special_tokens, show_progress=False)
    )
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>")


def write_tiny_encoder(directory: Path, texts: Iterable[str], layer_count: int = 1) -> None:
    train_tokenizer(texts).save_pretrained(directory)
    AutoModel.from_config(build_config(layer_count, 64, 1)).save_pretrained(directory)
