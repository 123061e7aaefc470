"""Encoders with random weights, which need no network, and a comparison of batched with unbatched logits."""

import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast, RobertaConfig

from absa_corpora import POLARITIES, read
from absa_train.data.batch import build_batch
from absa_train.data.tokenization import TokenizedInstances
from absa_train.modeling.classifier import Classifier

FAMILIES = ["bert", "roberta", "xlm-roberta", "distilbert", "modernbert"]


def build_small_model(family, head):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 4, "vocab_size": 100}
    special = dict.fromkeys(["bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 2)
    config = AutoConfig.for_model(family, **sizes, **special, pad_token_id=1, initializer_range=0.2)
    vocabulary = Tokenizer(models.WordLevel({"[UNK]": 0, "[PAD]": 1}, "[UNK]"))
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=vocabulary, pad_token="[PAD]")
    return Classifier(AutoModel.from_config(config), tokenizer, head, POLARITIES, 512, 0.1).eval()


def build_random_tokens(lengths, pair):
    """Two instances in each sequence."""
    random = np.random.default_rng(0)
    sequence = np.repeat(np.arange(len(lengths)), 2)
    first = np.zeros_like(sequence) if pair else random.integers(0, np.array(lengths)[sequence] - 2)
    types = np.concatenate([(np.arange(length) >= length - 2) & pair for length in lengths]).astype(np.int8)
    last = first + (1 if pair else random.integers(1, 4, len(first)))
    ids, ones = random.integers(3, 100, sum(lengths)), np.ones_like(first)
    return TokenizedInstances(ids, types, np.cumsum([0, *lengths]), sequence, first, last, ones, ones)


def compute_padded_logits(model, tokens, device):
    """One sequence at a time, through the encoder's own forward pass."""
    rows = []
    for sequence, first, last in zip(tokens.sequence_indices, tokens.pool_starts, tokens.pool_ends, strict=True):
        indices = slice(tokens.offsets[sequence], tokens.offsets[sequence + 1])
        inputs = {"input_ids": torch.tensor(tokens.ids[None, indices], device=device)}
        if getattr(model.encoder.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = torch.tensor(tokens.types[None, indices], device=device).long()
        rows.append(model.encoder(**inputs).last_hidden_state[0, first:last].amax(0))
    return model.head(torch.stack(rows))


def assert_packed_logits_match_padded_logits(model, layout, device):
    tokens = build_random_tokens([150, 7, 70, 12, 60, 3, 131, 25], model.head_type == "pair")
    model.to(device)
    results = []
    for logits in (
        model(build_batch(tokens, np.arange(16), layout, device)),
        compute_padded_logits(model, tokens, device),
    ):
        gradients = torch.autograd.grad(logits.square().sum(), list(model.parameters()), materialize_grads=True)
        results.append((logits, *gradients))
    torch.testing.assert_close(results[0], results[1], atol=3e-4, rtol=1e-3)


def write_tiny_encoder(directory, layer_count=1):
    """Write an encoder of width 64, with a BPE tokenizer that is trained on the sample."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer, special_tokens = pre_tokenizers.Whitespace(), ["<s>", "<pad>", "</s>", "<unk>"]
    trainer = trainers.BpeTrainer(vocab_size=6000, special_tokens=special_tokens, show_progress=False)
    tokenizer.train_from_iterator(read("sample").text.unique(), trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(directory)
    sizes = {"hidden_size": 64, "intermediate_size": 256, "num_attention_heads": 1, "num_hidden_layers": layer_count}
    torch.manual_seed(0)
    config = RobertaConfig(**sizes, vocab_size=6000, max_position_embeddings=514, type_vocab_size=1)
    AutoModel.from_config(config).save_pretrained(directory)
