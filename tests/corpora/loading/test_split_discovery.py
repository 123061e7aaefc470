import pytest

from absa_corpora import InputError
from support.corpora import read_spans
from support.saved_forms import CLEAN_ROWS, HEADER, build_workbook, format_table, save_file_content


def test_a_directory_joins_its_files_but_keeps_parts_apart(tmp_path):
    save_file_content(tmp_path, "all/a.csv", format_table(CLEAN_ROWS[:2]))
    save_file_content(tmp_path, "all/b.xlsx", build_workbook(A=[HEADER, CLEAN_ROWS[2]]))
    save_file_content(tmp_path, "all/README.txt", "Our reviews")
    assert read_spans(tmp_path / "all") == CLEAN_ROWS
    save_file_content(tmp_path, "parts/Shop_Train.csv", format_table(CLEAN_ROWS[:2]))
    save_file_content(tmp_path, "parts/testSet.csv", format_table(CLEAN_ROWS[2:]))
    assert (read_spans(tmp_path / "parts"), read_spans(tmp_path / "parts", "test")) == (CLEAN_ROWS[:2], CLEAN_ROWS[2:])
    save_file_content(tmp_path, "parts/latest.csv", format_table())
    with pytest.raises(InputError, match=r"latest\.csv: the name does not say"):
        read_spans(tmp_path / "parts")
