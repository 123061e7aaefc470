import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_inference.extraction.segmentation import split_segments
from absa_inference.extraction.tags import decode_spans, encode_tags


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Good tea. bad soup!No pie", ["Good tea.", "bad soup!No pie"]),
        ("Dr. Lee's 3.5 mm jack, e.g. this . Fine", ["Dr. Lee's 3.5 mm jack, e.g. this .", "Fine"]),
        ('"Great!" he said\n\n- a list', ['"Great!"', "he said", "- a list"]),
        ("菜很好吃。服务很慢", ["菜很好吃。", "服务很慢"]),
        (" \n ", []),
    ],
)
def test_a_review_is_split_into_sentences(text, expected):
    assert [text[segment.start : segment.end] for segment in split_segments(text)] == expected


@given(st.text("ab .!\n'é好\u0301", max_size=400) | st.integers(1, 500).map(lambda count: "tea " * count))
def test_segments_are_bounded_and_hold_every_character_once(text):
    segments = list(split_segments(text))
    assert "".join(text[start:end] for segment in segments for start, end in segment.words) == "".join(text.split())
    assert all(0 < len(segment.words) <= 100 for segment in segments)


@given(
    st.lists(
        st.tuples(st.sampled_from(["tea", "Wi-Fi", "green tea", "好吃"]), st.booleans(), st.sampled_from([" ", ". "]))
    )
)
def test_decoding_inverts_encoding_also_for_adjacent_aspects(pieces):
    text, spans = "So ", []
    for term, is_aspect, separator in pieces:
        spans += [(len(text), len(text) + len(term))] * is_aspect
        text += term + separator
    segments = list(split_segments(text))
    tags = [tag for segment in segments for tag in encode_tags(segment.words, spans)]
    assert decode_spans([text], segments, np.eye(3)[tags], 0.5) == [spans]


def test_an_aspect_does_not_cross_texts_and_has_a_letter_or_digit():
    texts = ["tea", "pot", "?"]
    segments = [segment for index, text in enumerate(texts) for segment in split_segments(text, index)]
    assert decode_spans(texts, segments, np.eye(3)[[2, 2, 1]], 0.5) == [[(0, 3)], [(0, 3)], []]
