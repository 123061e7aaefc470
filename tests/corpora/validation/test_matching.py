import pytest

from absa_corpora.validation.matching import find_longest_matches, find_term_spans


@pytest.mark.parametrize(
    ("text", "term", "expected"),
    [
        ("Burgers, a burger, hamburgers", "burger", ["Burger", "burger"]),
        ("Dishes and a dish", "dish", ["Dish", "dish"]),
        ("Batteries or a battery", "battery", ["Batteries", "battery"]),
        ("Planes and plans", "plan", ["plan"]),
    ],
)
def test_both_matchers_find_every_case_and_number(text, term, expected):
    spans = find_term_spans(text, term)
    assert [text[start:end] for start, end in spans] == expected
    assert [match[:2] for match in find_longest_matches(text, [term])] == spans


def test_the_longest_of_overlapping_terms_is_the_mention():
    matches = find_longest_matches("Sound quality is fine, the sound loud.", ["sound", "quality", "sound quality"])
    assert matches == [(0, 13, "sound quality"), (27, 32, "sound")]
