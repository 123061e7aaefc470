"""PyABSA's AspectExtractor, run by its own environment's Python. Arguments: a JSON Lines corpus, a text file, model.

It is trained for one epoch, as its time depends on how many aspects it finds, and then timed on the texts.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import requests

from baselines.pyabsa_trainer import refuse_request
from baselines.step_timing import report_seconds


def format_example(row: dict[str, str], rows: list[dict[str, str]]) -> str:
    """One line per word, with the tags of all the sentence's aspects and the polarity of this one."""
    text, position, lines = row["text"], 0, []
    for other in sorted((each for each in rows if each["text"] == text), key=lambda each: each["start"]):
        start, end, polarity = int(other["start"]), int(other["end"]), row["polarity"] if other is row else -100
        lines += [f"{word} O -100" for word in text[position:start].split()]
        lines += [f"{word} {'I' if i else 'B'}-ASP {polarity}" for i, word in enumerate(text[start:end].split())]
        position = end
    return "\n".join([*lines, *(f"{word} O -100" for word in text[position:].split())]) + "\n\n"


def main(corpus: str, texts_path: str, model: str) -> None:
    rows = [json.loads(line) for line in Path(corpus).read_text("utf-8").splitlines()]
    (data := Path("datasets/atepc_datasets/100.reviews")).mkdir(parents=True)
    Path("integrated_datasets").mkdir()  # or it tries, without end, to download its own
    for name, selected in {"train": rows, "test": rows[:32]}.items():
        (data / f"reviews.{name}.dat.atepc").write_text("".join(format_example(row, rows) for row in selected), "utf-8")

    from pyabsa import AspectTermExtraction as atepc

    config = atepc.ATEPCConfigManager.get_atepc_config_english()
    config.model, config.pretrained_bert, config.spacy_model = atepc.ATEPCModelList.FAST_LCF_ATEPC, model, "blank:en"
    config.num_epoch, config.learning_rate, config.log_step, config.cache_dataset, config.seed = 1, 1e-4, -1, False, 0
    extractor = atepc.ATEPCTrainer(
        config, "100.reviews", checkpoint_save_mode=0, auto_device=False
    ).load_trained_model()
    texts, options = Path(texts_path).read_text("utf-8").splitlines(), {"save_result": False, "print_result": False}
    extractor.batch_predict(texts[:32], **options)
    start_time = time.perf_counter()
    results = extractor.batch_predict(texts, **options)
    report_seconds(time.perf_counter() - start_time, sum(len(result["aspect"]) for result in results))


if __name__ == "__main__":
    requests.Session.send = refuse_request  # type: ignore[method-assign, assignment]
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(directory)
        main(*sys.argv[1:])
