"""`check`: what was read from some corpora, what is wrong with it, and where."""

from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from absa_augment.reporting.corpus_findings import (
    Finding,
    find_repeated_aspects,
    find_shared_sentences,
    find_unusual_texts,
)
from absa_corpora.loading.corpus_loader import resolve_corpora
from absa_corpora.loading.corpus_source import CorpusSource
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.schema.input_options import CorpusArgument
from absa_corpora.schema.records import POLARITIES, Corpus
from absa_corpora.storage.tables import write_frame
from absa_corpora.utils.logging import log_warnings

INVALID_ROW = "bad row"
LAYOUT_COLUMNS = ["format", "encoding", "columns", "unused columns"]


class ValidationReport(NamedTuple):
    """`counts` has a row for each corpus, `examples` the first aspects read, and `findings` every problem."""

    counts: pd.DataFrame
    examples: pd.DataFrame
    findings: pd.DataFrame


def check(*corpora: CorpusArgument, output: str | Path | None = None) -> ValidationReport:
    """Report invalid rows, duplicates, conflicting labels, unusual texts and sentences that corpora share.

    Args:
        *corpora: A name or a directory that has splits stands for all of them.
        output: A .csv, .jsonl or .parquet file for the findings.

    Returns:
        The counts, the first aspects and the findings, as DataFrames.

    Raises:
        InputError: A corpus does not exist, or its layout cannot be read.
    """
    sources = resolve_corpora(corpora)
    check_output_paths([output], sources)
    loaded, counts, findings = list[Corpus](), [], list[tuple[str, Finding]]()
    split_sources = [each for source in sources for each in list(map(source.select_split, source.splits)) or [source]]
    for source in split_sources:
        loaded.append(corpus := source.load("train", strict=source.options.skip_invalid))
        log_warnings(corpus.notices)
        counts.append(_count_aspects(corpus) | _describe_layout(source, corpus))
        for file_name, row, reason in corpus.rejected_rows:
            findings.append((file_name, Finding(INVALID_ROW, row.source_location, reason)))
        findings += [(corpus.name, each) for each in (*find_repeated_aspects(corpus), *find_unusual_texts(corpus))]
    for first, second in combinations(loaded, 2):
        findings += [(second.name, finding) for finding in find_shared_sentences(first, second)]
    examples = [
        (str(row.source_location), text, aspect.term, aspect.start, aspect.end, aspect.polarity)
        for row, (text, aspect) in zip(loaded[0].rows[:3], loaded[0].iter_instances(), strict=False)
    ]
    result = ValidationReport(
        pd.DataFrame(counts),
        pd.DataFrame(examples, columns=["place", "text", "aspect", "start", "end", "polarity"], dtype=object),
        pd.DataFrame(
            [(name, kind, str(location), detail) for name, (kind, location, detail) in findings],
            columns=["corpus", "kind", "place", "detail"],
        ),
    )
    if output:
        write_frame(result.findings, Path(output))
    return result


def _count_aspects(corpus: Corpus) -> dict[str, object]:
    label_counts = Counter(aspect.polarity for _, aspect in corpus.iter_instances())
    return {
        "corpus": corpus.name,
        "texts": len(set(corpus.iter_texts())),
        "aspects": label_counts.total(),
        **{name: label_counts[name] for name in POLARITIES},
        "conflict": corpus.conflict_count,
        "no label": label_counts[None] - corpus.conflict_count,
        "no span": sum(aspect.start is None for _, aspect in corpus.iter_instances()),
        "bad rows": len(corpus.rejected_rows),
    }


def _describe_layout(source: CorpusSource, corpus: Corpus) -> dict[str, str]:
    """Return the formats and encodings of the corpus's files, the column read for each role, and the other columns."""
    rows, formats = [*corpus.rows, *(each.row for each in corpus.rejected_rows)], source.describe_formats("train")
    values = (
        (file_format.name for file_format in formats),
        (file_format.encoding for file_format in formats),
        (f"{role}={name}" for row in rows for role, name in row.column_roles.items()),
        (name for row in rows for name in row.extra_columns if name not in row.column_roles.values()),
    )
    return {key: ", ".join(dict.fromkeys(map(str, names))) for key, names in zip(LAYOUT_COLUMNS, values, strict=True)}
