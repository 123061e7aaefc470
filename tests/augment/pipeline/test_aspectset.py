import pandas as pd
import pytest

from absa_augment import build_aspectset
from absa_augment.pipeline.aspectset import AspectSet
from absa_corpora import InputError
from support.paths import HARD_SPANS


def test_the_file_opens_in_pandas_and_again_after_filtering(tmp_path):
    build_aspectset(HARD_SPANS, tmp_path / "a.parquet")
    frame = pd.read_parquet(tmp_path / "a.parquet")
    assert len(frame) >= 10
    assert all(r.phrase[r.start : r.end] == r.aspect and r.phrase in r.source_text for r in frame.itertuples())
    frame.drop(columns="lead")[frame.polarity == "negative"].to_parquet(tmp_path / "b.parquet")
    assert {phrase.polarity for phrase in AspectSet(tmp_path / "b.parquet")} == {"negative"}
    frame.assign(start=0).to_parquet(tmp_path / "c.parquet")
    with pytest.raises(InputError, match=r"c\.parquet, row \d+"):
        list(AspectSet(tmp_path / "c.parquet"))
