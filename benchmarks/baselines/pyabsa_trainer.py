"""PyABSA's BERT-SPC, run by its own environment's Python. Arguments: a JSON Lines corpus, model, steps.

Its scoring in mid-epoch and its online look-ups are off. It loads a spaCy model that BERT-SPC does not use, so it
gets a blank one.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import requests

from baselines.step_timing import measure_step_time, report_seconds


def refuse_request(*_: object, **__: object) -> None:
    raise requests.ConnectionError


def main(corpus: str, model: str, steps: int) -> None:
    rows = [json.loads(line) for line in Path(corpus).read_text("utf-8").splitlines()]
    lines = [
        " ".join(part.split())
        for row in rows
        for part in (f"{row['text'][: row['start']]} $T$ {row['text'][row['end'] :]}", row["aspect"], row["polarity"])
    ]
    data = Path("datasets/apc_datasets/100.reviews")
    data.mkdir(parents=True)
    Path("integrated_datasets").mkdir()  # or it tries, without end, to download its own
    (data / "reviews.train.dat.apc").write_text("\n".join(lines) + "\n", "utf-8")
    (data / "reviews.test.dat.apc").write_text("\n".join(lines[:300]) + "\n", "utf-8")

    from pyabsa import AspectPolarityClassification as apc

    config = apc.APCConfigManager.get_apc_config_english()
    config.model, config.pretrained_bert, config.spacy_model = apc.APCModelList.BERT_SPC, model, "blank:en"
    config.batch_size, config.log_step, config.cache_dataset, config.seed = 32, 10**9, False, 0
    report_seconds(measure_step_time(lambda: apc.APCTrainer(config, "100.reviews", auto_device=False), steps))


if __name__ == "__main__":
    requests.Session.send = refuse_request  # type: ignore[method-assign, assignment]
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
