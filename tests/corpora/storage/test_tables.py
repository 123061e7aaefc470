import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from absa_corpora import read
from absa_corpora.storage.tables import write_frame

CELLS = st.text("'-@=+\" ,;\t\0\n1aé", max_size=6)


@given(st.lists(st.tuples(CELLS, st.sampled_from(["tea", "-tea", "'@tea"]), CELLS), min_size=1, max_size=3))
def test_a_written_csv_reads_back_the_same(tmp_path, cells):
    records = [
        {
            "text": f"{prefix}{term} {suffix}",
            "aspect": term,
            "start": len(prefix),
            "polarity": "pos",
            "=n": f"{suffix}x",
        }
        for prefix, term, suffix in cells
    ]
    write_frame(frame := read(records), tmp_path / "a.csv")
    pd.testing.assert_frame_equal(read(tmp_path / "a.csv"), frame)
