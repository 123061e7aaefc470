"""Write one table of shard rows as a directory of shards."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.storage.manifest import MANIFEST_FILE, Manifest, ShardMetadata, read_manifest
from absa_corpora.storage.output_directory import OutputDirectory
from absa_corpora.storage.shards import SENTENCES_PER_SHARD, are_shards_intact, format_shard_name, write_shard
from absa_corpora.storage.versioned_json import write_versioned_json
from absa_corpora.utils.hashing import hash_file


def write_shard_table(table: pa.Table, output: Path, overwrite: bool) -> Manifest:
    """Write `table`, with each sentence's rows contiguous and in one shard, and return the manifest."""
    rows = table.drop_columns(["added", "edits"]).to_pandas()
    content_hash = hashlib.sha256(pd.util.hash_pandas_object(rows, index=False).to_numpy().tobytes()).hexdigest()
    job_parameters = {"inputs": [{"rows": content_hash}]} | ({} if rows.split[0] == "test" else {"dev": "given"})
    with OutputDirectory(output, job_parameters, MANIFEST_FILE, overwrite, are_shards_intact) as directory:
        if not directory.is_finished:
            sentence_indices = pd.factorize(rows.sentence_id)[0]
            order = np.argsort(sentence_indices, kind="stable")
            boundaries = np.flatnonzero(np.diff(sentence_indices[order] // SENTENCES_PER_SHARD)) + 1
            shards = []
            for index, row_indices in enumerate(np.split(order, boundaries)):
                write_shard(path := directory.staging_directory / format_shard_name(index), table.take(row_indices))
                shards.append(ShardMetadata(file=path.name, rows=len(row_indices), sha256=hash_file(path)))
            manifest = Manifest(
                corpora=["a DataFrame"],
                left_out={},
                splits=rows.split[rows.op == ORIGINAL].value_counts().to_dict(),
                operations={op: {"written": n, "skipped": {}} for op, n in rows.op.value_counts(sort=False).items()},
                shards=shards,
            )
            write_versioned_json(directory.staging_directory / MANIFEST_FILE, job_parameters | manifest)
            directory.publish()
    return read_manifest(output)
