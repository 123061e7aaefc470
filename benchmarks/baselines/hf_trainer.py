"""Hugging Face's Trainer at its best: sentence-aspect pairs, grouped by length, with no logging or saving.

Arguments: shards, model, precision, steps.
"""

import sys
import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments
from transformers.trainer_pt_utils import LengthGroupedSampler

from absa_corpora import POLARITIES
from baselines.step_timing import measure_step_time, report_seconds


def build_trainer_benchmark(
    classifier: Any, tokenizer: Any, rows: pd.DataFrame, batch_size: int, step_count: int, **arguments: Any
) -> Callable[[int], float]:
    """Return a function from a number of warm-up steps to the seconds per step.

    It times `step_count` batches that are spread evenly through an epoch, as their lengths differ.
    """
    pairs = zip(rows.text, rows.aspect, rows.polarity, strict=True)
    data = [{**tokenizer(text, aspect), "labels": POLARITIES.index(label)} for text, aspect, label in pairs]
    lengths = [len(each["input_ids"]) for each in data]
    order = list(LengthGroupedSampler(batch_size, lengths=lengths, generator=torch.Generator().manual_seed(0)))
    batches = [order[first : first + batch_size] for first in range(0, len(order) - batch_size + 1, batch_size)]
    batches.sort(key=lambda batch: -max(lengths[index] for index in batch))
    timed_batches = [batches[int((step + 0.5) * len(batches) / step_count)] for step in range(step_count)]

    def time_steps(warm_up_count: int) -> float:
        class FixedOrderTrainer(Trainer):
            def _get_train_sampler(self, *_: Any, **__: Any) -> Any:
                return np.concatenate([*timed_batches[:warm_up_count], *timed_batches]).tolist()

        with tempfile.TemporaryDirectory() as directory:
            quiet: dict[str, Any] = {"save_strategy": "no", "logging_strategy": "no", "disable_tqdm": True}
            options = TrainingArguments(directory, per_device_train_batch_size=batch_size, **quiet, **arguments)
            trainer = FixedOrderTrainer(classifier, options, train_dataset=data, processing_class=tokenizer)
            try:
                return measure_step_time(trainer.train, step_count, warm_up_count)
            finally:
                trainer.accelerator.unwrap_model(classifier, keep_fp32_wrapper=False)  # or autocast wrappers pile up

    return time_steps


if __name__ == "__main__":
    shards, model, precision, steps = sys.argv[1:]
    originals = pd.read_parquet(shards, filters=[("split", "==", "train"), ("op", "==", "original")])
    parts = (
        AutoModelForSequenceClassification.from_pretrained(model, num_labels=3),
        AutoTokenizer.from_pretrained(model),
    )
    report_seconds(
        build_trainer_benchmark(*parts, originals, 32, int(steps), use_cpu=True, bf16=precision == "bf16")(1)
    )
