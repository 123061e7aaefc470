"""Time training and prediction on a GPU beside Hugging Face's Trainer and pipeline, and write the tables: `make cuda`.

It needs the trainer's dependencies and accelerate, and no network: the encoders have random weights.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from absa_corpora import POLARITIES
from absa_corpora.storage.atomic_writes import write_text
from absa_train import Predictor, train
from absa_train.config.settings import Settings
from absa_train.data.sampler import ExampleSampler
from absa_train.modeling.encoder_loading import silence_transformers
from absa_train.recipes.registry import resolve_recipe
from absa_train.runtime.device import select_runtime
from absa_train.training.single_run import create_trainer
from baselines.absa_trainer import time_steps
from baselines.hf_pipeline import build_pipeline, classify_sorted
from baselines.hf_trainer import build_trainer_benchmark
from random_encoders import build_config, train_tokenizer

ENCODERS = {"MiniLM": (6, 384, 12), "roberta-base": (12, 768, 12), "roberta-large": (24, 1024, 16), "tiny": (1, 16, 1)}
RECIPES = ("baseline", "crr", "robust")
PEER_STEP_COUNT, PREDICTION_COUNT = 20, 5000


class Workspace(NamedTuple):
    """`directory` holds a subdirectory for each of `encoders`, which maps a name to its layers, width and heads."""

    shards: Path
    directory: Path
    encoders: Mapping[str, tuple[int, int, int]]
    device: str


def read_epoch_rows(shards: Path, recipe: str) -> tuple[pd.DataFrame, int]:
    """Return the distinct rows of the recipe's views in one epoch, and their mean count per step."""
    settings = Settings(recipe=recipe)
    sampler = ExampleSampler(shards, resolve_recipe(recipe).build(settings), settings)
    rows = pd.DataFrame([instance for batch in sampler.index.iter_instance_batches() for instance in batch])
    rows = rows.assign(aspect=rows.term, polarity=np.array(POLARITIES)[sampler.index.polarity_indices[:-1]])
    indices = np.unique(np.hstack(list(sampler.sample_views(0).values())))
    rows = rows.iloc[indices[indices >= 0]]
    return rows, round(len(rows) * settings.batch_size / len(sampler))


def time_peer(workspace: Workspace, encoder: str, compiled: bool, barrier: Any, lock: Any) -> dict[str, float]:
    """Return Trainer's seconds per step by recipe. All peers compile at once, and are then timed one at a time."""
    shards, work_directory, encoders, device = workspace
    os.environ["ACCELERATE_DYNAMO_USE_DYNAMIC"] = "true"  # one compilation serves every batch shape
    try:
        tokenizer, config = AutoTokenizer.from_pretrained(work_directory / encoder), build_config(*encoders[encoder])
        config.num_labels = len(POLARITIES)
        with torch.device(device):
            classifier = AutoModelForSequenceClassification.from_config(config)
        options = {"bf16": True, "optim": "adamw_torch_fused", "torch_compile": compiled, "use_cpu": device == "cpu"}
        benchmarks = {
            recipe: build_trainer_benchmark(classifier, tokenizer, rows, batch_size, PEER_STEP_COUNT, **options)
            for recipe in RECIPES
            for rows, batch_size in [read_epoch_rows(shards, recipe)]
        }
        for benchmark in benchmarks.values():
            benchmark(PEER_STEP_COUNT)
    finally:
        barrier.wait()
    with lock:
        return {recipe: benchmark(3) for recipe, benchmark in benchmarks.items()}


def compare_steps(workspace: Workspace) -> str:
    shards, work_directory, encoders, device = workspace
    keys, context = list(product(encoders, (False, True))), multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(len(keys), context) as pool:
        barrier, lock = manager.Barrier(len(keys)), manager.Lock()
        futures = {key: pool.submit(time_peer, workspace, *key, barrier, lock) for key in keys}
        peers = {key: future.result() for key, future in futures.items()}
    rows = []
    for encoder, recipe in product(encoders, RECIPES):
        settings = Settings(model=str(work_directory / encoder), recipe=recipe)
        trainer = create_trainer(
            shards, resolve_recipe(recipe).build(settings), settings, select_runtime(device, "bf16")
        )
        batches = trainer.sampler.sample_batches(0, trainer.settings.batch_size)
        seconds = time_steps(trainer, batches * 2, batches)
        peer_seconds = [peers[encoder, compiled][recipe] for compiled in (False, True)]
        milliseconds = [f"{1000 * each:.1f}" for each in (*peer_seconds, seconds)]
        rows.append([encoder, f"`{recipe}`", *milliseconds, f"{min(peer_seconds) / seconds:.1f}"])
    return format_table(["ms per step", "recipe", "`Trainer`", "compiled", "`absa-train`", "times as fast"], rows)


def time_runs(workspace: Workspace) -> str:
    shards, work_directory, encoders, device = workspace
    rows = []
    for encoder in encoders:
        run = partial(train, shards, model=work_directory / encoder, device=device, extract=False)
        seconds = [time_call(partial(run, work_directory / f"{encoder}-{recipe}", recipe=recipe)) for recipe in RECIPES]
        rows.append([encoder, *(f"{each:.1f}" for each in seconds)])
    encoder = "roberta-base" if "roberta-base" in encoders else next(iter(encoders))
    command = [
        sys.executable,
        "-m",
        "absa_train",
        shards,
        "-o",
        work_directory / "run",
        "--model",
        work_directory / encoder,
    ]
    command_seconds = time_call(partial(subprocess.run, [*command, "--device", device, "--no-extract"], check=True))
    rows.append([f"{encoder}, all of `absa-train --no-extract`", "", "", f"{command_seconds:.1f}"])
    return format_table(["seconds per run", *(f"`{recipe}`" for recipe in RECIPES)], rows)


def compare_prediction(workspace: Workspace) -> str:
    shards, work_directory, encoders, device = workspace
    frame = pd.read_parquet(shards, columns=["text", "aspect", "start", "end"]).drop_duplicates()
    frame, rows = frame.sort_values("text").head(PREDICTION_COUNT), []
    for encoder in encoders:
        peer = partial(classify_sorted, build_pipeline(str(work_directory / encoder), "bf16", device), batch_size=256)
        seconds = []
        for predict in (peer, Predictor(work_directory / f"{encoder}-robust", device=device).predict):
            predict(frame)
            seconds.append(time_call(partial(predict, frame)))
        rows.append([encoder, *(f"{len(frame) / each:,.0f}" for each in seconds), f"{seconds[0] / seconds[1]:.1f}"])
    return format_table(["aspects per second", "pipeline", "`Predictor.predict`", "times as fast"], rows)


def time_call(function: Callable[[], object]) -> float:
    start_time = time.perf_counter()
    function()
    return time.perf_counter() - start_time


def format_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---|" + "--:|" * (len(header) - 1), *lines[1:]])


def write_tables(workspace: Workspace, tokenizer: Any, title: str, output: Path) -> None:
    """Run the three benchmarks, and write `output` again after each."""
    sections = [f"{title}, torch {version('torch')}, transformers {version('transformers')}"]
    for encoder, shape in workspace.encoders.items():
        tokenizer.save_pretrained(workspace.directory / encoder)
        with torch.device(workspace.device):
            AutoModel.from_config(build_config(*shape)).save_pretrained(workspace.directory / encoder)
    for benchmark in (compare_steps, time_runs, compare_prediction):
        start_time = time.perf_counter()
        sections.append(benchmark(workspace))
        print(f"{sections[-1]}\n({time.perf_counter() - start_time:.0f} s)\n", flush=True)
        write_text(output, "\n\n".join(sections) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shards", type=Path, help="a directory from `absa-augment mix` with its default operations")
    parser.add_argument("--tokenizer", help="a tokenizer's directory; by default, one is trained on the shards")
    parser.add_argument("--output", type=Path, default=Path("out/gpu.md"), help="the Markdown file to write")
    parser.add_argument(
        "--encoders", nargs="+", choices=ENCODERS, default=[name for name in ENCODERS if name != "tiny"]
    )
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        raise SystemExit("torch finds no GPU.")
    if options.tokenizer:
        tokenizer = AutoTokenizer.from_pretrained(options.tokenizer)
    else:
        tokenizer = train_tokenizer(pd.read_parquet(options.shards).source_text.unique())
    encoders = {name: ENCODERS[name] for name in options.encoders}
    title = torch.cuda.get_device_name() if options.device == "cuda" else "CPU"
    with tempfile.TemporaryDirectory() as directory, silence_transformers():
        workspace = Workspace(options.shards, Path(directory), encoders, options.device)
        write_tables(workspace, tokenizer, title, options.output)


if __name__ == "__main__":
    main()
