"""transformers' pipeline, batched and sorted by length. Arguments: a JSON Lines corpus, model, precision, output."""

import sys
from typing import Any

import pandas as pd
import torch
from transformers import AutoModelForSequenceClassification, pipeline


def build_pipeline(name: str, precision: str, device: str) -> Any:
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    model = AutoModelForSequenceClassification.from_pretrained(name, num_labels=3, dtype=dtype)
    return pipeline("text-classification", model, tokenizer=name, device=device)


def classify_sorted(classifier: Any, rows: pd.DataFrame, batch_size: int) -> pd.DataFrame:
    lengths = pd.Series(map(len, classifier.tokenizer(list(rows.text), list(rows.aspect))["input_ids"]), rows.index)
    ordered = rows.loc[lengths.sort_values().index]
    pairs = [{"text": text, "text_pair": aspect} for text, aspect in zip(ordered.text, ordered.aspect, strict=True)]
    return rows.join(pd.DataFrame(classifier(pairs, batch_size=batch_size), index=ordered.index))


if __name__ == "__main__":
    corpus, name, precision, output = sys.argv[1:]
    classify_sorted(build_pipeline(name, precision, "cpu"), pd.read_json(corpus, lines=True), 32).to_parquet(output)
