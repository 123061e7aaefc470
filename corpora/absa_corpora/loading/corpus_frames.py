"""Convert a corpus to a DataFrame with one row per aspect."""

from collections.abc import Iterable

import pandas as pd

from absa_corpora.schema.records import Aspect, Corpus
from absa_corpora.storage.tables import append_columns, build_frame
from absa_corpora.validation.labels import CONFLICT


def build_aspect_frame(instances: Iterable[tuple[str, Aspect]]) -> pd.DataFrame:
    return pd.DataFrame(
        [(aspect.example_id, text, aspect.term, aspect.start, aspect.end) for text, aspect in instances],
        columns=["example_id", "text", "aspect", "start", "end"],
    ).astype({"example_id": "str", "text": "str", "aspect": "str", "start": "Int64", "end": "Int64"})


def build_labelled_frame(corpus: Corpus) -> pd.DataFrame:
    """Return a frame that reads back as the same corpus. A category has its own column, so it is not searched for."""
    frame, aspects = build_aspect_frame(corpus.iter_instances()), [aspect for _, aspect in corpus.iter_instances()]
    frame["polarity"] = [
        aspect.polarity or (CONFLICT if str(row.label).strip().lower() == CONFLICT else None)
        for row, aspect in corpus.iter_aspect_rows()
    ]
    for name, field in {"implicit": "implicit", "test_group": "group", "test_strategy": "strategy"}.items():
        if any(getattr(aspect, field) is not None for aspect in aspects):
            frame[name] = [getattr(aspect, field) for aspect in aspects]
    extra_columns = build_frame([row.get_passthrough_columns() for row in corpus.rows])
    is_whole_text = (frame.aspect == "") & frame.polarity.notna()
    if (is_category := frame.start.isna() & (frame.aspect != "")).any():
        term_categories = extra_columns.pop("category") if "category" in extra_columns else None
        frame["category"] = frame.aspect.where(is_category, term_categories)
    if frame.aspect.ne("").any():
        frame["aspect"] = frame.aspect.mask(is_category).mask(is_whole_text, "NULL")
    return append_columns(frame, extra_columns.drop(columns="example_id", errors="ignore"))
