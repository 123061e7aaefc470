import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_augment.schema.edits import Edit, apply_edits
from absa_corpora import Aspect, Sentence
from support.corpora import parse_marked_text


@given(
    st.lists(
        st.tuples(st.sampled_from(["keep", "aspect", "edit"]), st.text(min_size=1, max_size=4), st.text(max_size=4))
    )
)
def test_edits_move_spans_and_touch_nothing_else(pieces):
    text, expected, aspects, edits, starts, ranges = "", "", [], [], [], []
    for kind, old, new in pieces:
        if kind == "aspect":
            aspects.append(Aspect(old, len(text), len(text) + len(old)))
            starts.append(len(expected))
        elif kind == "edit":
            edits.append(Edit(len(text), len(text) + len(old), new))
            ranges.append((len(expected), len(expected) + len(new)))
        text, expected = text + old, expected + (new if kind == "edit" else old)
    result, changed = apply_edits(Sentence(text, tuple(aspects)), reversed(edits))
    assert (result.text, changed, [aspect.start for aspect in result.aspects]) == (expected, ranges, starts)
    assert all(result.text[aspect.start : aspect.end] == aspect.term for aspect in result.aspects)


def test_insertions_at_an_aspects_edges_stay_outside_it():
    result, _ = apply_edits(
        parse_marked_text("[tea|+]"), [Edit(0, 0, "hot "), Edit(3, 3, ", cake", (Aspect("cake", 2, 6),))]
    )
    assert (result.text, [aspect[:3] for aspect in result.aspects]) == (
        "hot tea, cake",
        [("tea", 4, 7), ("cake", 9, 13)],
    )


def test_earlier_ranges_are_shifted_and_merged():
    result, changed = apply_edits(
        parse_marked_text("Bad [tea|-], no cake"), [Edit(0, 1, "Well, b")], previous_ranges=[(0, 3), (9, 11)]
    )
    assert [result.text[start:end] for start, end in changed] == ["Well, bad", "no"]


@pytest.mark.parametrize(
    "edits", [[Edit(5, 5, "x")], [Edit(2, 5, "")], [Edit(0, 2, ""), Edit(1, 3, "")], [Edit(9, 20, "")]]
)
def test_an_edit_cannot_overlap_an_aspect_or_another_edit(edits):
    with pytest.raises(ValueError, match="edit"):
        apply_edits(parse_marked_text("Hot [tea|+] here"), edits)
