"""Train a T5-small benepar parser on NLTK's Penn Treebank sample, and save it in the layout of benepar's releases.

    python benchmarks/train_benepar.py out/benepar

It stands in for `benepar_en3` where that cannot be downloaded. The sample is a tenth of the released model's data.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from benepar import decode_chart, nkutil, ptb_unescape
from benepar.parse_chart import ChartParser
from nltk import Tree
from nltk.corpus import treebank

from absa_augment.analysis.parsers.benepar import patch_t5_tokenizer
from absa_augment.language.resources import install_nltk_data
from absa_train.runtime.device import select_runtime


class Example(NamedTuple):
    tree: Tree
    words: list[str]
    space_after: list[bool]

    def pos(self) -> list[tuple[str, str]]:
        return list(self.tree.pos())


def build_example(tree: Tree) -> Example:
    escaped = tree.leaves()
    return Example(Tree("TOP", [tree]), ptb_unescape.ptb_unescape(escaped), ptb_unescape.guess_space_after(escaped))


def remove_traces(tree: Tree) -> Tree | None:
    if isinstance(tree[0], str):
        return None if tree.label() == "-NONE-" else tree
    children = [child for child in map(remove_traces, tree) if child]
    return Tree(tree.label().replace("=", "-").replace("|", "-").split("-")[0], children) if children else None


def create_parser(examples: Sequence[Example], encoder: str, width: int) -> Any:
    hparams = nkutil.HParams(
        **{"use_pretrained": True, "pretrained_model": encoder, "use_chars_lstm": False, "use_encoder": True},
        **{"d_model": width, "num_layers": 2, "num_heads": 8, "d_kv": width // 8, "d_ff": 2 * width},
        **{"encoder_max_len": 512, "d_label_hidden": width // 4, "d_tag_hidden": width // 4},
        **{"morpho_emb_dropout": 0.1, "relu_dropout": 0.1, "residual_dropout": 0.1, "attention_dropout": 0.1},
        **{"predict_tags": True, "tag_loss_scale": 5.0, "force_root_constituent": True},
    )
    tags = sorted({tag for each in examples for _, tag in each.pos()})
    labels = decode_chart.ChartDecoder.build_vocab([each.tree for each in examples])
    with patch_t5_tokenizer():
        return ChartParser({tag: index for index, tag in enumerate(["UNK", *tags])}, labels, None, hparams)


def train_parser(parser: Any, examples: Sequence[Example], epochs: int, learning_rate: float) -> None:
    ordered = sorted(examples, key=lambda each: len(each.words))
    groups = [ordered[first : first + 16] for first in range(0, len(ordered), 16)]
    batches = [parser.encode_and_collate_subbatches(group, 10_000)[0][1] for group in groups]
    parser.pretrained_model.shared.requires_grad_(False)
    optimizer = torch.optim.AdamW(
        [p for p in parser.parameters() if p.requires_grad], learning_rate, (0.9, 0.98), fused=True
    )
    steps = epochs * len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(20 * (step + 1) / steps, 1 - step / steps))
    encode, runtime = parser.forward, select_runtime("cpu", "auto")

    def forward(batch: dict[str, Any]) -> list[torch.Tensor]:
        with runtime.autocast():
            return [scores.float() for scores in encode(batch)]

    parser.forward = forward
    parser.train()
    for epoch in range(epochs):
        total = 0.0
        for batch in random.Random(epoch).sample(batches, len(batches)):
            loss = parser.compute_loss(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parser.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            total += loss.item() / len(batches)
        print(f"epoch {epoch + 1}: loss {total:.2f}", flush=True)
    del parser.forward


def save_parser(parser: Any, directory: Path) -> None:
    parser.pretrained_model.config.benepar = parser.config
    parser.pretrained_model.config.save_pretrained(directory)
    parser.retokenizer.tokenizer.save_pretrained(directory)
    torch.save(parser.state_dict(), directory / "benepar_model.bin")


def compute_bracket_f1(parser: Any, examples: Sequence[Example]) -> float:
    shared = total = 0
    for each, tree in zip(examples, parser.parse(examples, subbatch_max_tokens=500), strict=True):
        gold, predicted = (set(decode_chart.get_labeled_spans(one)) for one in (each.tree, tree))
        shared, total = shared + 2 * len(gold & predicted), total + len(gold) + len(predicted)
    return 100 * shared / total


def main() -> None:
    argument_parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    argument_parser.add_argument("output", type=Path)
    argument_parser.add_argument("--trees", type=Path, help="a file with a bracketed tree on each line")
    argument_parser.add_argument("--encoder", default="google-t5/t5-small")
    argument_parser.add_argument("--width", type=int, default=512)
    argument_parser.add_argument("--epochs", type=int, default=4)
    argument_parser.add_argument("--lr", type=float, default=5e-4)
    arguments = argument_parser.parse_args()
    if arguments.trees:
        trees = map(Tree.fromstring, arguments.trees.read_text("utf-8").splitlines())
    else:
        install_nltk_data(("corpora/treebank",))
        trees = treebank.parsed_sents()
    torch.manual_seed(0)
    examples = [build_example(tree) for tree in map(remove_traces, trees) if tree]
    examples = [each for each in examples if len(each.words) <= 40]
    parser, test_count = create_parser(examples, arguments.encoder, arguments.width), min(200, len(examples) // 2)
    train_parser(parser, examples[:-test_count], arguments.epochs, arguments.lr)
    save_parser(parser, arguments.output)
    f1 = compute_bracket_f1(parser, examples[-test_count:])
    print(f"labelled bracket F1 on {test_count} held-out sentences: {f1:.1f}")


if __name__ == "__main__":
    main()
