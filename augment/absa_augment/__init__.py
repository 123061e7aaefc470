"""Build an AspectSet from labelled reviews, and write span-preserving variants of them to Parquet."""

from typing import TYPE_CHECKING

from absa_corpora.utils.lazy_exports import create_lazy_getattr

if TYPE_CHECKING:
    from absa_augment.api.build_aspectset import build_aspectset, write_aspectset
    from absa_augment.api.check import check
    from absa_augment.api.export import export
    from absa_augment.api.mix import mix
    from absa_augment.api.probe import probe
    from absa_augment.api.report import report, show
    from absa_augment.api.split import split
    from absa_augment.operations.base import EditProposal, OperationContext, Skip, requires
    from absa_augment.operations.keyed_random import KeyedRandom
    from absa_augment.schema.edits import Edit

__all__ = [
    "Edit",
    "EditProposal",
    "KeyedRandom",
    "OperationContext",
    "Skip",
    "build_aspectset",
    "check",
    "export",
    "mix",
    "probe",
    "report",
    "requires",
    "show",
    "split",
    "write_aspectset",
]
__getattr__ = create_lazy_getattr(
    __name__,
    {
        "api.build_aspectset": ["build_aspectset", "write_aspectset"],
        "api.check": ["check"],
        "api.export": ["export"],
        "api.mix": ["mix"],
        "api.probe": ["probe"],
        "api.report": ["report", "show"],
        "api.split": ["split"],
        "operations.base": ["EditProposal", "OperationContext", "Skip", "requires"],
        "operations.keyed_random": ["KeyedRandom"],
        "schema.edits": ["Edit"],
    },
)
