from collections import Counter

import pytest

from support.variants import generate_texts, generate_variants


@pytest.mark.parametrize(
    ("text", "expected", "label"),
    [
        ("The [screen|-] isn't good.", "The screen is good.", "positive"),
        ("The [wifi|-] won't connect.", "The wifi will connect.", "positive"),
        ("I love the [keyboard|+].", "I hate the keyboard.", "negative"),
        ("It has a friendly [staff|+].", "It has an unfriendly staff.", "negative"),
        ("I recommend the [soup|+].", "I do not recommend the soup.", "negative"),
        ("The [screen|-] is too small.", "The screen is not too small.", "positive"),
        ("The [battery|-] died.", "The battery never died.", "positive"),
        ("Good [keyboard|?], long [battery life|+], wifi.", "Good keyboard, short battery life, wifi.", "negative"),
        ("It has a lot of [memory|+].", "It has too little memory.", "negative"),
        ("The [soup|-] lacked flavor.", "The soup had flavor.", "positive"),
        ("I am unable to [install|-] it.", "I am able to install it.", "positive"),
        ("They had to replace the [fan|-].", "They did not have to replace the fan.", "positive"),
        ("The [edges|-] are sharp.", "The edges are dull.", "positive"),
        ("The [space bar|-] makes a noisy click.", "The space bar makes a quiet click.", "positive"),
        ("The [food|+] is good and the [tea|?] is fresh.", "The food is bad and the tea is fresh.", "negative"),
    ],
)
def test_revtgt(text, expected, label):
    assert {(row["text"], row["polarity"]) for row in generate_variants(text, ["revtgt"])} == {(expected, label)}


def test_reverse_labels_every_aspect_by_the_result():
    rows = generate_variants(
        "The [food|+] is fresh, the [staff|+] is friendly, and I had [tea|0].", ["reverse"], count=40
    )
    assert {
        tuple(row["polarity"][:3] for row in rows if row["text"] == text) for text in {r["text"] for r in rows}
    } == {
        ("neg", "pos", "neu"),
        ("pos", "neg", "neu"),
        ("neg", "neg", "neu"),
    }
    for row in rows:
        positive_phrase = {"food": "is fresh", "staff": "is friendly", "tea": "never"}[row["aspect"]]
        assert (row["polarity"] == "positive") == (positive_phrase in row["text"])


def test_reversals_correct_connectives_and_revnon_keeps_the_label():
    rows = generate_variants("The [food|+] is good and the [staff|+] is friendly.", ["revtgt", "revnon"])
    assert {(row["op"], row["text"], row["polarity"]) for row in rows if row["aspect"] == "food"} == {
        ("revtgt", "The food is bad but the staff is friendly.", "negative"),
        ("revnon", "The food is good but the staff is unfriendly.", "positive"),
    }


@pytest.mark.parametrize(
    ("text", "op", "reason"),
    [
        ("I had the [soup|0].", "revtgt", "neutral"),
        ("I came for the [soup|+].", "revtgt", "no opinion found"),
        ("The [food|+] and [tea|+] are good.", "revnon", "its opinion is shared with an aspect that must stay"),
        (
            "It crashed, it was awful, and in the end, after a great many calls and letters to the people who sold it "
            "to me last year, the [warranty|-] expired, which was a terrible and stupid way to lose a laptop.",
            "revtgt",
            "the rest of the sentence would contradict it",
        ),
        ("The [food|+] is good.", "revnon", "no other aspect has its polarity"),
    ],
)
def test_what_cannot_be_reversed_is_counted(text, op, reason):
    counts = Counter()
    assert not generate_variants(text, [op], count=1, counts=counts) and counts[op, reason]


@pytest.mark.parametrize(
    ("text", "unexpected"),
    [
        ("The [price|+] is right.", "left"),
        ("The [fan|+] works well.", "slowly"),
        ("It has started causing the [cursor|-] to jump.", "to do not"),
    ],
)
def test_a_reversal_keeps_to_the_words_sense_and_form(pool, text, unexpected):
    assert not any(unexpected in each for each in generate_texts(text, ["revtgt", "reverse"], pool))
