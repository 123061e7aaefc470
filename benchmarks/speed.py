"""Time robust-absa beside its peers, on the same encoder, data, batch size and threads. Use a quiet machine.

    make install .venv-pyabsa
    python benchmarks/speed.py train predict extract augment commands scaling [--model NAME] [--steps N]

Every baseline runs in a separate process, whose peak memory is given too.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from absa_corpora import read_corpus
from absa_corpora.reporting.terminal import print_table
from absa_corpora.storage.manifest import read_manifest
from experiments import DOMAINS, MINILM

BENCHMARKS, BIN = Path(__file__).parent, Path(sys.executable).parent
COMMANDS = ("absa-augment", "absa-train", "absa-eval", "absa-predict")


class Timing(NamedTuple):
    seconds: float
    gigabytes: float
    aspect_count: int = 0

    def format_cells(self) -> list[str]:
        return [f"{self.seconds:.2f}", f"{self.gigabytes:.2f}"]


def time_command(*command: object, is_self_timed: bool = False, threads: int | None = None) -> Timing:
    """Return the whole command's time, or the time that it reports."""
    environment = os.environ | {"PYTHONPATH": str(BENCHMARKS)} | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start_time = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, env=environment)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start_time
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{errors.read()[-3000:]}")
        result = (
            json.loads(re.findall(r'{"seconds":.*?}', output.read())[-1]) if is_self_timed else {"seconds": seconds}
        )
    return Timing(gigabytes=usage.ru_maxrss / 2**20, **result)


def time_baseline(name: str, *arguments: object, python: object = sys.executable, threads: int | None = None) -> Timing:
    return time_command(python, "-m", f"baselines.{name}", *arguments, is_self_timed=True, threads=threads)


def write_corpus(path: Path, sources: Sequence[str], limit: int | None = None, copies: int = 1) -> Path:
    """Each further copy of a text ends in its timing number, so that none can be served from another."""
    rows = (
        {
            "text": text + f" ({copy})" * bool(copy),
            **dict(zip(("aspect", "start", "end", "polarity"), aspect, strict=False)),
        }
        for copy in range(copies)
        for source in sources
        for text, aspect in read_corpus(source).list_labelled_instances()
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in islice(rows, limit)), "utf-8")
    return path


def write_mixed_shards(corpus: str, work_directory: Path) -> Path:
    time_command(BIN / "absa-augment", "mix", corpus, "-o", work_directory / corpus)
    return work_directory / corpus


def train_minimal_run(model: str, work_directory: Path) -> Path:
    """A run to predict with. Its speed does not depend on how well it is trained."""
    directory, options = work_directory / "run", ["--recipe", "baseline", "--epochs", "1", "--fraction", "0.1"]
    time_command(
        BIN / "absa-train", write_mixed_shards("sample", work_directory), "-o", directory, "--model", model, *options
    )
    return directory


def time_training(arguments: argparse.Namespace, work_directory: Path) -> None:
    for domain in DOMAINS:
        shards = write_mixed_shards(f"semeval14-{domain}", work_directory)
        corpus = write_corpus(work_directory / "train.jsonl", [f"{shards}:train"])
        peers = {
            "PyABSA fp32": time_baseline(
                "pyabsa_trainer", corpus, arguments.model, arguments.steps, python=arguments.pyabsa
            ),
            **{
                f"Trainer {p}": time_baseline("hf_trainer", shards, arguments.model, p, arguments.steps)
                for p in arguments.precision
            },
        }
        ours = {
            f"{recipe} {precision}": time_baseline(
                "absa_trainer", shards, arguments.model, recipe, precision, arguments.steps
            )
            for recipe in ("baseline", "crr", "robust")
            for precision in arguments.precision
        }
        steps = read_manifest(shards)["splits"]["train"] / 32
        rows = [
            [
                name,
                *timing._replace(seconds=timing.seconds * steps).format_cells(),
                *(f"{p.seconds / timing.seconds:.1f}x" for p in peers.values()),
            ]
            for name, timing in (peers | ours).items()
        ]
        print_table(f"An epoch of {domain}, {arguments.model}", ["", "seconds", "GB", *peers], rows)


def time_prediction(arguments: argparse.Namespace, work_directory: Path) -> None:
    parts = [
        f"{name}:{part}" for name in ("semeval14-laptop", "semeval14-restaurant", "mams") for part in ("test", "train")
    ]
    corpus = write_corpus(work_directory / "predict.jsonl", [*parts, "mams:dev"], arguments.aspects)
    run, output, rows = train_minimal_run(arguments.model, work_directory), work_directory / "predictions.parquet", []
    for precision in arguments.precision:
        peer = time_command(sys.executable, "-m", "baselines.hf_pipeline", corpus, arguments.model, precision, output)
        timing = time_command(
            BIN / "absa-predict", run, corpus, "-o", output, "--device", "cpu", "--precision", precision
        )
        rows.append([precision, *peer.format_cells(), *timing.format_cells(), f"{peer.seconds / timing.seconds:.1f}x"])
    print_table(
        f"{arguments.aspects:,} aspects, {arguments.model}",
        ["", "pipeline s", "GB", "absa-predict s", "GB", "ratio"],
        rows,
    )


def time_extraction(arguments: argparse.Namespace, work_directory: Path) -> None:
    """Both train for an epoch on a third of Restaurant. PyABSA truncates at 80 tokens, so a review is a sentence."""
    corpus, texts = (
        write_corpus(work_directory / "extract.jsonl", ["semeval14-restaurant:train"], 1200),
        work_directory / "texts.txt",
    )
    reviews = list(dict.fromkeys(row.text for row, _ in read_corpus("semeval14-restaurant").iter_entries()))
    texts.write_text("\n".join(reviews), "utf-8")
    shards, run = work_directory / "extract-shards", work_directory / "extract-run"
    time_command(BIN / "absa-augment", "mix", corpus, "-o", shards, "--ops", "none")
    options = ["--model", arguments.model, "--recipe", "baseline", "--epochs", "1", "--extract"]
    time_command(BIN / "absa-train", shards, "-o", run, *options)
    timings = {
        "PyABSA": time_baseline("pyabsa_extractor", corpus, texts, arguments.model, python=arguments.pyabsa),
        "Predictor.predict": time_baseline("api", "predict", texts, run),
    }
    rows = [
        [
            name,
            f"{len(reviews) / each.seconds:.1f}",
            each.aspect_count,
            f"{timings['PyABSA'].seconds / each.seconds:.1f}x",
        ]
        for name, each in timings.items()
    ]
    print_table(f"{len(reviews)} raw reviews, {arguments.model}", ["", "reviews a second", "aspects", "ratio"], rows)


def time_augmentation(_: argparse.Namespace, work_directory: Path) -> None:
    corpus = write_corpus(work_directory / "augment.jsonl", ["semeval14-laptop:train", "semeval14-restaurant:train"])
    rows = []
    for op in ("swap", "delete", "synonym", "insert"):
        peer, timing = (
            min(time_baseline("augmenters", name, op, corpus, threads=1) for _ in range(3))
            for name in ("nlpaug", "ours")
        )
        cells = [text for each in (peer, timing) for text in (f"{1 / each.seconds:,.0f}", f"{each.gigabytes:.2f}")]
        rows.append([op, *cells, f"{peer.seconds / timing.seconds:.1f}x"])
    print_table("Variants per second on one core", ["", "nlpaug", "GB", "mix", "GB", "ratio"], rows)


def time_commands(arguments: argparse.Namespace, work_directory: Path) -> None:
    tiny, run = (
        write_corpus(work_directory / "tiny.jsonl", ["sample:train"], 32),
        train_minimal_run(arguments.model, work_directory),
    )
    timings = {
        **{f"{name} --help": min(time_command(BIN / name, "--help") for _ in range(3)) for name in COMMANDS},
        "mix, Restaurant": time_command(
            BIN / "absa-augment", "mix", "semeval14-restaurant", "-o", work_directory / "whole"
        ),
        "mix, 20 sentences": time_command(BIN / "absa-augment", "mix", tiny, "-o", work_directory / "tiny"),
        "predict --text": time_command(BIN / "absa-predict", run, "--text", "Tasty burgers.", "--aspect", "burgers"),
        "mix(), 20 sentences": time_baseline("api", "mix", tiny),
        "predict(), one text": time_baseline(
            "api", "predict", write_corpus(work_directory / "one.jsonl", ["sample"], 1), run
        ),
    }
    print_table(
        "Whole commands, and calls once loaded",
        ["", "seconds", "GB"],
        [[n, *t.format_cells()] for n, t in timings.items()],
    )


def time_scaling(arguments: argparse.Namespace, work_directory: Path) -> None:
    run, rows = train_minimal_run(arguments.model, work_directory), []
    for copies in (1, 10):
        corpus = write_corpus(work_directory / f"mams{copies}.jsonl", ["mams:train"], copies=copies)
        timings = {
            "mix": time_command(
                BIN / "absa-augment", "mix", corpus, "-o", work_directory / f"mams{copies}", "--variants", 1
            ),
            "mix(), perturbations": time_baseline("api", "perturb", corpus),
            "absa-predict": time_command(
                BIN / "absa-predict", run, corpus, "-o", work_directory / "predictions.parquet"
            ),
            "predict()": time_baseline("api", "predict", corpus, run),
        }
        rows += [[name, f"{copies}x", *timing.format_cells()] for name, timing in timings.items()]
    print_table("MAMS train, repeated", ["", "size", "seconds", "GB"], sorted(rows, key=lambda row: row[0]))


def main() -> None:
    parts = {
        "train": time_training,
        "predict": time_prediction,
        "extract": time_extraction,
        "augment": time_augmentation,
        "commands": time_commands,
        "scaling": time_scaling,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--model", default=MINILM)
    parser.add_argument("--steps", type=int, default=16, help="training steps to time")
    parser.add_argument("--aspects", type=int, default=20_000, help="aspects to predict")
    parser.add_argument("--precision", nargs="+", default=["fp32", "bf16"], choices=["fp32", "bf16"])
    parser.add_argument("--pyabsa", type=Path, default=BENCHMARKS.parent / ".venv-pyabsa/bin/python", help="its Python")
    arguments = parser.parse_args()
    # Linux counts a parent's peak memory in its child's, so each part starts from a fresh, small process.
    with tempfile.TemporaryDirectory() as work_directory, ProcessPoolExecutor(1, max_tasks_per_child=1) as executor:
        for name in arguments.parts:
            executor.submit(parts[name], arguments, Path(work_directory)).result()


if __name__ == "__main__":
    main()
