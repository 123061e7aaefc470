from collections import Counter

from support.variants import build_pool, generate_texts, generate_variants


def test_adddiffmix_prepends_or_appends_and_adddiff_only_appends():
    pool = build_pool("The [fries|-] were soggy", "the [tea|+] is good")
    appended = "The burgers are tasty, but the fries were soggy!"
    expected = {"Although the fries were soggy, the burgers are tasty!", appended}
    assert generate_texts("The [burgers|+] are tasty!", ["adddiffmix"], pool) == expected
    assert generate_texts("The [burgers|+] are tasty!", ["adddiff"], pool) == {appended}
    assert generate_texts("Tasty [burgers|+]", ["addsame"], pool) == {"Tasty burgers, and the tea is good."}


def test_phrases_are_one_to_three_opposite_and_distinct(pool):
    rows = generate_variants("The [soup|+] and [bread|+] are good, and I had [tea|0].", ["adddiffmix"], pool, 60)
    by_aspect = {term: [row for row in rows if row["aspect"] == term] for term in ("soup", "bread", "tea")}
    assert [row["text"] for row in by_aspect["soup"]] == [row["text"] for row in by_aspect["bread"]]
    assert {len(row["added"]) for row in rows} == {1, 2, 3}
    assert all(len({added[0].lower() for added in row["added"]}) == len(row["added"]) for row in rows)
    assert {added[3] for row in by_aspect["soup"] for added in row["added"]} == {"negative"}
    assert {added[3] for row in by_aspect["tea"] for added in row["added"]} == {"negative", "positive"}


def test_a_phrase_that_mentions_the_aspect_is_a_counted_skip():
    counts = Counter()
    pool = build_pool("the [chef|-] makes bad thai Foods", "the [mice|-] are awful")
    assert not generate_variants("Great [food|+] and a nice mouse.", ["adddiffmix"], pool, 3, counts=counts)
    assert counts["adddiffmix", "no phrase in the AspectSet fits"] == 3
    assert generate_variants("Great [food|+].", ["adddiffmix"], build_pool("the [chef|-] hates seafood"))


def test_a_review_is_mixed_in_the_aspects_own_sentence():
    actual = generate_texts(
        "We saw Dr. Lee. But the [tea|+] was good. We left.", ["adddiffmix"], build_pool("the [cake|-] was dry")
    )
    assert actual == {
        "We saw Dr. Lee. Although the cake was dry, the tea was good. We left.",
        "We saw Dr. Lee. But the tea was good, but the cake was dry. We left.",
    }
