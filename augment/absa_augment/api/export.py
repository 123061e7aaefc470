"""`export`: shards as files for other tools to train on."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from absa_corpora.errors import InputError, format_option, require_choice
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.readers.markers import PLACEHOLDER
from absa_corpora.schema.operation_names import split_operation_names
from absa_corpora.schema.records import POLARITIES
from absa_corpora.storage.atomic_writes import replace_atomically
from absa_corpora.storage.manifest import read_manifest
from absa_corpora.storage.shards import read_shards
from absa_corpora.storage.tables import CSV_ENCODING, format_csv
from absa_corpora.utils.logging import format_row_count, logger

_COLUMNS = ["text", "aspect", "start", "end", "polarity", "op", "example_id"]
_LABELS_BY_FORMAT = {"pyabsa": [name.title() for name in POLARITIES], "absa-pytorch": ["-1", "0", "1"]}
_FORMAT_BY_SUFFIX = {".csv": "csv", ".seg": "absa-pytorch", ".raw": "absa-pytorch"}
_LINE_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def export(
    shards: str | Path,
    output: str | Path,
    *,
    format: str | None = None,
    split: str | None = None,
    ops: str | Sequence[str] | None = None,
) -> int:
    """Write the rows of one split as CSV or as `$T$` lines.

    Args:
        shards: A directory from `mix` or `probe`.
        output: The file to write.
        format: "csv", "pyabsa" or "absa-pytorch". The default depends on the suffix of `output`.
        split: "train", "dev" or "test". The default is "train", or "test" for a probe.
        ops: The operations to write. The default is all.

    Returns:
        The number of rows written.

    Raises:
        InputError: An argument is not valid for these shards, or the format can hold none of the rows.
    """
    shards, output, ops = Path(shards), Path(output), split_operation_names(ops or ())
    manifest, format = read_manifest(shards), format or _FORMAT_BY_SUFFIX.get(output.suffix.lower(), "pyabsa")
    split = split or ("test" if "test" in manifest["splits"] else "train")
    require_choice(format_option("format"), format, ["csv", *_LABELS_BY_FORMAT])
    require_choice(format_option("split"), split, manifest["splits"])
    for op in ops:
        require_choice(format_option("ops"), op, manifest["operations"])
    check_output_paths([output], [shards])
    has_categories = format == "csv" and any(table["start"].null_count for table in read_shards(shards, ["start"]))
    total_count = written_count = 0
    encoding = CSV_ENCODING if format == "csv" else "utf-8"
    with replace_atomically(output) as temporary_path, temporary_path.open("w", encoding=encoding, newline="") as file:
        for table in read_shards(shards, _COLUMNS, split=split, ops=ops):
            frame = table.to_pandas().astype({"start": "Int64", "end": "Int64"})
            total_count += len(frame)
            if has_categories:  # so that a category reads back as one
                frame["category"] = frame.aspect.where(frame.start.isna())
            if format == "csv":
                file.write(format_csv(frame, header=not file.tell()))
            else:
                frame = frame[frame.start.notna() & ~frame.text.str.contains(PLACEHOLDER, regex=False)]
                labels = dict(zip(POLARITIES, _LABELS_BY_FORMAT[format], strict=True))
                file.writelines(_format_three_line_records(frame, labels))
            written_count += len(frame)
        if not written_count:
            raise InputError(f"{shards} has no {split} row that {format_option('format', format)} can hold. Try csv.")
    if written_count < total_count:
        omitted = format_row_count(total_count - written_count)
        logger.warning("Omitted %s with no span or with %s in the text. CSV can hold them.", omitted, PLACEHOLDER)
    return written_count


def _format_three_line_records(frame: pd.DataFrame, labels: dict[str, str]) -> Iterator[str]:
    for text, aspect, start, end, polarity, *_ in frame.itertuples(index=False):
        lines = text[:start] + PLACEHOLDER + text[end:], aspect, labels[polarity]
        yield "".join(_LINE_BREAK.sub(" ", line) + "\n" for line in lines)
