"""Labelled reviews: the record types, the readers, the named corpora and the shard format."""

from typing import TYPE_CHECKING

from absa_corpora.errors import ExecutionError, InputError
from absa_corpora.schema.input_options import Input
from absa_corpora.schema.records import POLARITIES, Aspect, Corpus, Sentence
from absa_corpora.utils.lazy_exports import create_lazy_getattr

if TYPE_CHECKING:
    from absa_corpora.api import read, read_corpus, write_shards

__all__ = [
    "POLARITIES",
    "Aspect",
    "Corpus",
    "ExecutionError",
    "Input",
    "InputError",
    "Sentence",
    "read",
    "read_corpus",
    "write_shards",
]
__getattr__ = create_lazy_getattr(__name__, {"api": ["read", "read_corpus", "write_shards"]})
