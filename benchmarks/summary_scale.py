"""Time and memory of absa-summarize on a million mentions. Use a quiet machine.

    python benchmarks/summary_scale.py [--mentions N] [--terms N] [--characters N] [--format parquet|csv|jsonl]

Each review is distinct and has two mentions. Half of the mentions are of five common terms, and the rest are spread
evenly over `--terms` terms that share no topic. The command writes the page and the JSON, broken down by month.
"""

import argparse
import random
import resource
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from absa_corpora import POLARITIES
from absa_corpora.reporting.terminal import print_table
from absa_corpora.storage.tables import format_csv
from speed import BIN, time_command

BATCH_SIZE = 10_000
COMMON_TERMS = ("battery", "battery life", "screen", "Speaker volume", "speakers")


def iter_batches(mention_count: int, term_count: int, text_length: int) -> Iterator[pd.DataFrame]:
    generator = random.Random(0)
    filler = " ".join(generator.choices(["we", "used", "it", "daily", "and", "then", "stopped."], k=text_length))
    for first in range(0, mention_count, BATCH_SIZE):
        rows = []
        for index in range(first, min(first + BATCH_SIZE, mention_count)):
            review = index // 2
            terms = COMMON_TERMS[review % len(COMMON_TERMS)], f"part{review % term_count}"
            padding = filler[review % text_length :][: text_length // 2]
            text, term = f"{padding} Order {review}: the {terms[0]} and the {terms[1]}. {padding}", terms[index % 2]
            row = {"example_id": str(index), "text": text, "aspect": term, "start": (start := text.index(term))}
            row |= {"end": start + len(term), "prediction": generator.choice(POLARITIES)}
            row |= {f"p_{polarity}": generator.random() for polarity in POLARITIES}
            rows.append(row | {"date": f"2026-{generator.randint(1, 12):02}-15"})
        yield pd.DataFrame(rows)


def write_mentions(path: Path, batches: Iterator[pd.DataFrame]) -> None:
    if path.suffix == ".parquet":
        table = pa.Table.from_pandas(next(batches))
        with pq.ParquetWriter(path, table.schema, compression="zstd") as writer:
            writer.write_table(table)
            for batch in batches:
                writer.write_table(pa.Table.from_pandas(batch))
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        for index, batch in enumerate(batches):
            is_csv = path.suffix == ".csv"
            file.write(format_csv(batch, index == 0) if is_csv else batch.to_json(orient="records", lines=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mentions", type=int, default=1_000_000)
    parser.add_argument("--terms", type=int, default=100_000)
    parser.add_argument("--characters", type=int, default=2000, help="the length of a review")
    parser.add_argument("--format", choices=["parquet", "csv", "jsonl"], default="parquet")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        path, page = Path(directory, f"mentions.{arguments.format}"), Path(directory, "summary.html")
        write_mentions(path, iter_batches(arguments.mentions, arguments.terms, arguments.characters))
        options = "-o", page, "--json", page.with_suffix(".json"), "--by", "date"
        timing = time_command(BIN / "absa-summarize", path, *options, threads=1)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        cells = [*timing.format_cells(), f"{usage.ru_utime + usage.ru_stime:.1f}", f"{page.stat().st_size / 1e6:.1f}"]
    print_table("", ["mentions", "seconds", "GB", "CPU seconds", "page MB"], [[f"{arguments.mentions:,}", *cells]])


if __name__ == "__main__":
    main()
