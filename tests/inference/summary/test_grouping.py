import pytest

from absa_inference.summary.grouping import assign_topics, compute_term_key


@pytest.mark.parametrize(
    "terms_by_topic",
    [
        {"speaker": ["speaker", "speakers", "Speaker volume", "the left speaker", "speaker grille"]},
        {"battery": ["battery", "battery life", "Batteries", "life of the battery", "battery's life"]},
        {"picture": ["picture", "picture quality"], "sound": ["sound", "sound quality"], "quality": ["quality"]},
        {"picture quality": ["picture quality"], "sound quality": ["sound quality"], "quality": ["quality"]},
        {"quality": ["quality", "product quality", "very good quality"]},
        {"customer": ["customer"], "customer service": ["customer service"]},
        {"customer": ["customer"], "service": ["service", "customer service"]},
        {"card": ["card"], "credit card": ["credit card"], "graphics card": ["graphics card"]},
        {"hard drive": ["hard drive", "external hard drive", "hard drive speed"], "speed": ["speed"]},
        {"keyboard": ["keyboard", "key board"], "keys": ["keys"], "mousepad": ["mousepad", "mouse pad"]},
        {"wine": ["wine", "wine list", "glass of wine"], "glass": ["glass"], "win": ["win"]},
        {"pizza": ["pizza", "pizza with cheese"], "cheese": ["cheese"], "price": ["price", "priced", "pizza prices"]},
        {"FOOD#PRICES": ["FOOD#PRICES"], "food": ["food"], "C++": ["C++"], "C#": ["C#"], "電池": ["電池"], "?": ["?"]},
        {"(whole text)": ["", " "]},
    ],
    ids=lambda terms_by_topic: ascii(next(iter(terms_by_topic))),
)
def test_terms_get_the_expected_topics(terms_by_topic):
    expected = {term: topic for topic, terms in terms_by_topic.items() for term in terms}
    assert assign_topics(dict.fromkeys(expected, 1), {}) == expected


@pytest.mark.parametrize(
    "pair",
    "fry/fries movie/movies lens/lenses glass/glasses menu/menus dish/dishes TV/tvs mouse/mice case/cases".split(),
)
def test_the_singular_and_the_plural_have_one_key(pair):
    singular, plural = pair.split("/")
    assert compute_term_key(singular) == compute_term_key(plural)


def test_a_frequent_term_does_not_join_a_rare_one():
    assert assign_topics({"ice cream": 30, "cream": 1, "ice": 2}, {})["ice cream"] == "ice cream"


def test_overlapping_terms_do_not_chain():
    terms = [term for index in range(1000) for term in (f"w{index}", f"w{index} w{index + 1}")]
    assert len(set(assign_topics(dict.fromkeys(terms, 1), {}).values())) == 1000
