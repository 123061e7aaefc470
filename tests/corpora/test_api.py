import pandas as pd

from absa_corpora import read
from support.corpora import read_spans
from support.saved_forms import save_file_content


def test_what_read_gives_reads_back_the_same(tmp_path):
    rows = "text,aspect,category,label,shop\nThe price is fair.,,price,pos,007\nTea and tea.,and,x,conflict,8\n"
    frame = read(path := save_file_content(tmp_path, "a.csv", rows))
    assert list(frame.shop) == ["007", "8"] and list(frame.polarity) == ["positive", "conflict"]
    assert read_spans(frame) == read_spans(path) and read_spans(path)[0] == (
        "The price is fair.",
        "price",
        None,
        None,
        "positive",
    )
    pd.testing.assert_frame_equal(read(frame), frame, check_dtype=False)
