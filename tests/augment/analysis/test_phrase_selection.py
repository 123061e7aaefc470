import pytest

from absa_augment import build_aspectset
from absa_augment.analysis.analyzer import analyze_sentences
from absa_augment.analysis.parsers.registry import DEFAULT_PARSER
from absa_augment.language import resources
from support.corpora import build_row, parse_marked_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The [food|+] was great but the [service|-] was terrible.",
            ["The food was great", "the service was terrible"],
        ),
        ("We came on Sunday and they had a wonderful [wine list|+].", ["a wonderful wine list"]),
        ("However, the [screen|-] is not good.", ["the screen is not good"]),
        ("Although it rained, I loved the [terrace|+]!", ["I loved the terrace"]),
        ("The [pizza|+] and the [pasta|-] were interesting.", ["no words that judge it"] * 2),
        ("We talked about the [menu|+].", ["no words that judge it"]),
    ],
)
def test_the_smallest_constituent_that_has_the_opinion(text, expected):
    phrases = analyze_sentences([parse_marked_text(text)], DEFAULT_PARSER, False)[0].phrase_results
    assert [getattr(phrase, "phrase", phrase) for phrase in phrases] == expected


def test_parsing_keeps_no_new_word():
    before = len(resources.load_spacy().vocab.strings)
    actual = build_aspectset([build_row(f"The tea from zork{number} was good.", "tea") for number in range(20)])
    assert len(actual) == 20 and len(resources.load_spacy().vocab.strings) == before
