"""What follows prediction and needs no torch: decoding extracted aspects, and summarizing mentions."""

from typing import TYPE_CHECKING

from absa_corpora.utils.lazy_exports import create_lazy_getattr

if TYPE_CHECKING:
    from absa_inference.api import compute_summary, summarize

__all__ = ["compute_summary", "summarize"]
__getattr__ = create_lazy_getattr(__name__, {"api": ["compute_summary", "summarize"]})
