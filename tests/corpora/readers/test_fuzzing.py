"""Whatever a file holds, a reader gives valid records or an InputError."""

import json
import os

from hypothesis import given, settings
from hypothesis import strategies as st

from absa_corpora import InputError, read
from support.saved_forms import FILES, HEADER, save_file_content

SEEDS = FILES | {
    "a.txt": "Good green tea####[([1, 2], [0], 'POS')]\n",
    "arts.json": json.dumps({"1_adv1": {"sentence": "Tea", "term": "Tea", "from": 0, "to": 3, "polarity": "pos"}}),
}
NOISE = [b'"', b",", b"\n", b"\r", b"[", b"{", b"}", b"<", b"$T$", b"-", b"9" * 5000, b"null", b"[]", b"{}", b"\\ud800"]


@settings(max_examples=int(os.environ.get("ABSA_FUZZ", 600)))
@given(
    st.sampled_from(list(SEEDS)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), st.binary(max_size=3) | st.sampled_from(NOISE)), max_size=4),
    st.booleans(),
)
def test_corruption_gives_valid_records_or_our_own_error(tmp_path, name, mutations, skip):
    data = save_file_content(tmp_path, name, SEEDS[name]).read_bytes()
    for share, length, noise in mutations:
        offset = int(share * len(data))
        data = data[:offset] + noise + data[offset + length :]
    assert_valid_or_refused(save_file_content(tmp_path, name, data), skip_invalid=skip, rejects=tmp_path / "r.csv")


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "tea", "Hot tea", "pos", "4", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*HEADER, "term", "sentence", "ordinal", "term_list", "1_adv1", ""]), inner)
    ),
)


@settings(max_examples=int(os.environ.get("ABSA_FUZZ", 300)))
@given(
    st.lists(VALUES | st.fixed_dictionaries({"text": st.just("Hot tea")}, optional=dict.fromkeys(HEADER[1:], VALUES)))
)
def test_any_json_gives_valid_records_or_our_own_error(tmp_path, values):
    path = save_file_content(tmp_path, "a.json", "\n".join(map(json.dumps, values)))
    assert_valid_or_refused(path, skip_invalid=True, rejects=tmp_path / "r.csv")


def assert_valid_or_refused(path, **options):
    try:
        frame = read(path, **options).dropna(subset="start")
    except InputError:
        return
    assert all(row.text[row.start : row.end] == row.aspect for row in frame.itertuples())
