"""Time and memory on a million sentences, with one worker and two. Use a quiet machine, and about an hour.

    python benchmarks/scale.py million workers rows [--sentences N] [--words N]

The sentences are those of SemEval and MAMS that have up to `--words` words, repeated. Each ends in a number of its
own, so no two are the same and the vocabulary never stops growing.
"""

import argparse
import json
import math
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import absa_augment
from absa_corpora import read_corpus
from absa_corpora.reporting.terminal import print_table
from absa_corpora.storage.manifest import MANIFEST_FILE, read_manifest
from absa_corpora.storage.versioned_json import write_versioned_json
from speed import BIN, Timing, time_command

OPS = "adddiffmix,swap,delete,insert"  # these need no parse, whose cost build-aspectset shows


def write_corpus(path: Path, count: int, words: int) -> Path:
    names = "semeval14-laptop", "semeval14-restaurant", "mams"
    short = [s for name in names for s in read_corpus(name, "train").sentences if len(s.text.split()) <= words]
    with path.open("w", encoding="utf-8") as file:
        for number, (text, aspects) in enumerate(islice(cycle(short), count)):
            for aspect in aspects:
                row = dict(zip(("aspect", "start", "end", "polarity"), aspect, strict=False))
                file.write(json.dumps({"text": f"{text} {number}", **row}) + "\n")
    return path


def time_augmentation(corpus: Path, shards: Path, workers: int, *options: object) -> Iterator[tuple[str, Timing]]:
    aspectset, command = shards.with_suffix(".parquet"), BIN / "absa-augment"
    yield (
        "build-aspectset",
        time_command(command, "build-aspectset", corpus, "-o", aspectset, "--workers", workers, threads=1),
    )
    options = "--aspectset", aspectset, "--workers", workers, *options
    yield "mix", time_command(command, "mix", corpus, "-o", shards, *options, threads=1)


def time_million_sentences(arguments: argparse.Namespace, work_directory: Path) -> None:
    for count in (arguments.sentences // 10, arguments.sentences):
        corpus, shards = (
            write_corpus(work_directory / "corpus.jsonl", count, arguments.words),
            work_directory / f"shards{count}",
        )
        table = [
            [name, *timing.format_cells(), f"{count / timing.seconds:,.0f}"]
            for name, timing in time_augmentation(
                corpus, shards, 1, "--ops", OPS, "--variants", 1, "--dev-fraction", 0.01
            )
        ]
        report = time_command(BIN / "absa-augment", "report", shards, "-o", work_directory / "report.html", threads=1)
        title = f"{count:,} sentences, {sum(shard['rows'] for shard in read_manifest(shards)['shards']):,} rows"
        print_table(
            title, ["", "seconds", "GB", "sentences a second"], [*table, ["report", *report.format_cells(), ""]]
        )


def time_row_loading(arguments: argparse.Namespace, work_directory: Path) -> None:
    """The trainer loads every row, from shards listed again and again, and takes 100 steps with a one-layer encoder."""
    import random_encoders  # here, as torch's memory would count towards every later command's peak

    texts = (sentence.text for sentence in read_corpus("semeval14-restaurant", "train").sentences)
    random_encoders.write_tiny_encoder(encoder := work_directory / "encoder", texts)
    corpus = write_corpus(work_directory / "corpus.jsonl", 5000, arguments.words)
    manifest = absa_augment.mix(corpus, shards := work_directory / "rows", ops=OPS, dev_fraction=0)
    row_count = sum(shard["rows"] for shard in manifest["shards"])
    copies = math.ceil(10 * arguments.sentences / row_count)
    write_versioned_json(shards / MANIFEST_FILE, manifest | {"shards": manifest["shards"] * copies})
    timing = time_command(
        sys.executable, "-m", "baselines.absa_trainer", shards, encoder, "adv", "fp32", 100, OPS, threads=1
    )
    print_table(f"Training on {copies * row_count:,} rows", ["seconds to step 100", "GB"], [timing.format_cells()])


def time_workers(arguments: argparse.Namespace, work_directory: Path) -> None:
    corpus = write_corpus(work_directory / "corpus.jsonl", arguments.sentences // 20, arguments.words)
    one, two = (dict(time_augmentation(corpus, work_directory / f"workers{count}", count)) for count in (1, 2))
    table = [
        [n, *one[n].format_cells(), *two[n].format_cells(), f"{one[n].seconds / two[n].seconds:.2f}x"] for n in one
    ]
    print_table(
        f"{arguments.sentences // 20:,} sentences", ["", "one worker, s", "GB", "two, s", "GB each", "ratio"], table
    )


def main() -> None:
    parts = {"million": time_million_sentences, "workers": time_workers, "rows": time_row_loading}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--words", type=int, default=4)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work_directory:
        for name in arguments.parts:
            parts[name](arguments, Path(work_directory))


if __name__ == "__main__":
    main()
