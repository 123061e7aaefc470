"""Train, score and run aspect-based sentiment models, on the shards that `absa-augment mix` writes."""

import os
from typing import TYPE_CHECKING

from absa_corpora.utils.lazy_exports import create_lazy_getattr

if TYPE_CHECKING:
    from absa_train.api.audit import audit
    from absa_train.api.evaluate import compare, evaluate
    from absa_train.api.predict import predict
    from absa_train.api.train import train
    from absa_train.prediction.inputs import mentions
    from absa_train.prediction.predictor import Predictor
    from absa_train.prediction.saliency import explain

# By default an idle OpenMP thread spins. When other processes share the cores, each of a step's thousands of parallel
# regions then waits a scheduler time slice for a descheduled thread. torch reads this variable when it is imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# Arrow's allocator reserves address space a gigabyte at a time, which counts against `ulimit -d` and `ulimit -v`.
os.environ.setdefault("MIMALLOC_ARENA_RESERVE", "64MiB")

__all__ = ["Predictor", "audit", "compare", "evaluate", "explain", "mentions", "predict", "train"]
__getattr__ = create_lazy_getattr(
    __name__,
    {
        "api.audit": ["audit"],
        "api.evaluate": ["compare", "evaluate"],
        "api.predict": ["predict"],
        "api.train": ["train"],
        "prediction.inputs": ["mentions"],
        "prediction.predictor": ["Predictor"],
        "prediction.saliency": ["explain"],
    },
)
