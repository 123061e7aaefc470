import pytest

from absa_corpora import InputError
from support.corpora import read_spans
from support.saved_forms import save_file_content


@pytest.mark.parametrize(
    ("text", "term", "ordinal", "start"),
    [
        ("Steak and tea.", "tea", None, 10),
        ("An overpriced steak.", "price", None, None),
        ("Good Burgers.", "burger", None, 5),
        ("Windows 17 or 7", "7", None, 14),
        ("菜很好吃", "好吃", None, 2),
        ("The chef’s\xa0menu", "chef's menu", None, 4),
        ("The cafe\u0301", "café", None, 4),
        ("tea, more tea", "tea", 1, 10),
        ("steak, tea", "tea", 1, 7),
        ("steak, tea", "tea", 0, 7),
    ],
)
def test_a_term_is_found_as_a_word(text, term, ordinal, start):
    assert read_spans([{"text": text, "span": term, "ordinal": ordinal}])[0][2] == start


def test_offsets_pass_over_kinds_of_space_and_may_be_na(tmp_path):
    rows = "text,aspect,start,end\nHot green\xa0tea,green tea,4,13\nHot tea,tea,NA,NA\n"
    assert [row[1:4] for row in read_spans(save_file_content(tmp_path, "a.csv", rows))] == [
        ("green\xa0tea", 4, 13),
        ("tea", 4, 7),
    ]


def test_a_row_per_mention_takes_the_occurrences_in_order():
    rows = [{"text": "Good tea, bad tea.", "aspect": "tea", "label": label} for label in ("pos", "neg")]
    assert [row[2::2] for row in read_spans(rows, occurrence="in-order")] == [(5, "positive"), (14, "negative")]
    with pytest.raises(InputError, match="row 2: 'tea' has more rows than its 2 occurrences"):
        read_spans([*rows, rows[0]], occurrence="in-order")
