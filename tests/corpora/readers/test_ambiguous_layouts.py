"""Files that could be read wrongly without an error. Each gives the right rows, or a message that names the cause."""

import pandas as pd
import pytest

from absa_corpora import InputError, read
from support.paths import CASES

COLUMNS = ["text", "aspect", "start", "end", "polarity"]


def read_rows(source, **options):
    return read(source, **options)[COLUMNS].to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("aste_with_tags.txt", {}),
        ("overall_sentiment_unknown_label.csv", {}),
        ("asp_markers_in_table.csv", {}),
        ("t_marker_in_table.csv", {}),
        ("term_column_unknown.csv", {"columns": "aspect=feature", "occurrence": "in-order"}),
        ("term_and_category.csv", {"columns": "aspect=term", "occurrence": "in-order"}),
    ],
)
def test_layout_gives_the_expected_rows(name, options):
    assert read_rows(CASES / name, **options) == read_rows(CASES / "expected.jsonl")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("typo.csv", "line 8: the aspect 'servce' is not in the text"),
        ("case_pick.csv", "'service' occurs 2 times(.|\n)*'burger' occurs 2 times"),
        ("ids.csv", "no column is known as the aspect .*'aspect_id'"),
        ("blank_aspect.csv", "line 8: the aspect is blank"),
        ("wrong_span_only.csv", "'oup', which is not whole words(.|\n)*'an', which is not"),
        ("emoji_utf16_offsets.csv", "8 rows are invalid"),
        ("inclusive_end_unknown_term_column.csv", "8 rows are invalid"),
        ("numbered_columns_first_bare.csv", "'aspect 2' holds further aspects"),
        ("nested_unknown_text_key.jsonl", "no column is known as the text among 'input'"),
        ("term_column_unknown.csv", "--columns aspect=feature"),
        ("term_and_category.csv", "--columns aspect=term"),
    ],
)
def test_ambiguous_file_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        read(CASES / name)


@pytest.mark.parametrize("text", ["$T$ and $T$", "[B-ASP]tea", "[B-ASP]soup[E-ASP]", "[ASP]tea[ASP] $LABEL$ Positive"])
def test_markers_that_do_not_mark_one_aspect_are_refused(text):
    with pytest.raises(InputError, match="has the marker"):
        read([{"text": text, "aspect": "tea"}])


def test_a_saved_pandas_index_is_no_candidate_for_the_aspect(tmp_path):
    pd.DataFrame({"text": ["Good.", "Bad.", "So so."], "label": "pos"}, [0, 5, 7]).to_parquet(tmp_path / "a.parquet")
    assert list(read(tmp_path / "a.parquet").aspect) == ["", "", ""]
