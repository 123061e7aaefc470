import pandas as pd
import pytest

from absa_corpora import InputError, read
from support.paths import CASES


def test_a_misspelt_term_can_be_skipped_and_is_found_after_the_first_thousand_rows(tmp_path):
    assert len(read(CASES / "typo.csv", skip_invalid=True, rejects=tmp_path / "rejects.csv")) == 6
    for aspect, message in (("tae", "row 1500: the aspect 'tae'"), (None, "row 1500: the aspect is blank")):
        with pytest.raises(InputError, match=message):
            read([{"text": "Good tea.", "aspect": term, "label": "pos"} for term in ["tea"] * 1500 + [aspect]])
    with pytest.raises(InputError, match="row 0: the aspect is blank, but row 1500"):
        read([{"text": "Good tea.", "aspect": term, "label": "pos"} for term in [None] * 1500 + ["tea"]])


def test_declared_categories_and_whole_texts_stand_beside_terms_and_read_back():
    rows = [("tea", None), (None, "drinks"), ("NULL", None)]
    frame = read([{"text": "Good tea.", "aspect": term, "category": name, "label": "pos"} for term, name in rows])
    assert frame.start.isna().tolist() == [False, True, True]
    pd.testing.assert_frame_equal(read(frame), frame)
