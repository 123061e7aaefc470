"""The parameters of one `mix` or `probe`."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from absa_augment.language.lexicon import load_resource_versions
from absa_augment.operations.registry import OperationRegistry
from absa_augment.pipeline.corpus_store import CorpusStore
from absa_augment.schema.phrases import Phrase
from absa_corpora.utils.hashing import hash_values


@dataclass(frozen=True, kw_only=True)
class AugmentationJob:
    """`variant_count` is the number of draws of each operation."""

    registry: OperationRegistry
    variant_count: int
    seed: int
    protect: bool = True
    skips_foreign_texts: bool = False

    def describe(self, stores: Sequence[CorpusStore], phrases: Sequence[Phrase] | None) -> dict[str, Any]:
        """Return the job parameters of the output directory: everything that determines the rows."""
        versions = {name: version(name) for name in ("robust-absa", "spacy", "nlpaug")}
        fingerprints = self.registry.compute_fingerprints()
        return {
            "inputs": [{"sha256": store.corpus.sha256, "rows": store.corpus.content_hash} for store in stores],
            "aspectset": None if phrases is None else hash_values(*phrases),
            "ops": {chain.name: self.variant_count for chain in self.registry.chains},
            "protect": self.protect,
            "seed": self.seed,
            "versions": versions | (load_resource_versions() if self.registry.chains else {}),
        } | ({"code": fingerprints} if fingerprints else {})
