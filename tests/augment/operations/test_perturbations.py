from absa_augment.language.lexicon import look_up_word
from support.variants import generate_texts, generate_variants


def test_perturbations_keep_negations_and_opinions_unless_told_not_to():
    text, ops = (
        "My friends and I dont think that the [food|-] is hardly ever good at this place",
        ["delete", "swap", "synonym"],
    )
    kept = {"dont", "hardly", "good"}
    assert all(kept <= set(each.split()) for each in generate_texts(text, ops, count=60))
    assert not all(kept <= set(each.split()) for each in generate_texts(text, ops, count=60, protect=False))


def test_synonyms_keep_inflection_and_capitals():
    actual = generate_texts("Children played outside while we were finishing the [meal|0].", ["synonym"])
    assert "Kids played outside while we were finishing the meal." in actual


def test_inserted_words_are_neutral_and_no_antonyms():
    rows = generate_variants("When we bought it last week, the [screen|+] was good.", ["insert"], count=100)
    inserted = {row["text"][start:end].strip() for row in rows for start, end in row["edits"]}
    assert len(inserted) > 5 and not inserted & {"sold", "sell", "bad"}
    assert not any(look_up_word(word).sentiment for word in inserted)
