import json

import pandas as pd
import pytest

from absa_corpora import InputError, read
from support.corpora import read_spans
from support.saved_forms import CLEAN_ROWS, format_table, save_file_content


def test_invalid_rows_are_listed_and_can_be_skipped(tmp_path):
    path = save_file_content(
        tmp_path, "a.csv", format_table() + "=Tea,Tea,0,3,pos\nTea, hot,Tea,0,3,pos\n\nTea,Tea,0,3,meh\n"
    )
    with pytest.raises(InputError, match=r"3 rows are invalid.*--skip-invalid") as caught:
        read_spans(path)
    assert [note.split(": ")[0][-6:] for note in caught.value.__notes__] == ["line 5", "line 6", "line 8"]
    assert read_spans(path, skip_invalid=True, rejects=tmp_path / "r.csv") == CLEAN_ROWS
    rejects = pd.read_csv(tmp_path / "r.csv")
    assert list(rejects.text) == ["'=Tea", "Tea", "Tea"] and "6 cells" in rejects.reason[1]


@pytest.mark.parametrize(("text", "start"), [(5, 0), (False, False)])
def test_a_rejected_row_whose_text_is_no_string_is_written(tmp_path, text, start):
    lines = [json.dumps(each) for each in ({"text": text, "start": start}, {"text": "Hot tea"})]
    assert (
        len(
            read(
                save_file_content(tmp_path, "a.jsonl", "\n".join(lines)), skip_invalid=True, rejects=tmp_path / "r.csv"
            )
        )
        == 1
    )
    assert pd.read_csv(tmp_path / "r.csv")[["text", "start"]].to_numpy().tolist() == [[text, start]]


def test_a_rejects_file_that_is_being_corrected_is_kept(tmp_path):
    path = save_file_content(tmp_path, "r.csv", format_table() + "Tea,Tea,0,3,meh\n")
    for _ in range(2):
        assert read_spans(path, skip_invalid=True, rejects=path) == CLEAN_ROWS
    assert sorted(file.name for file in tmp_path.iterdir()) == ["r.2.csv", "r.csv"]
