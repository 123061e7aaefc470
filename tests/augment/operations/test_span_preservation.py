from hypothesis import given
from hypothesis import strategies as st

from absa_augment.operations.built_in import DEFAULT_OPERATIONS
from absa_augment.pipeline.corpus_store import open_corpus_store
from absa_corpora import Aspect, Sentence
from absa_corpora.loading.corpus_loader import resolve_corpus
from support.paths import HARD_SPANS
from support.variants import assert_valid_variant, generate_variants

ALL_OPS = [*DEFAULT_OPERATIONS, "addsame", "revtgt+adddiffmix", "adddiff+swap", "keyboard", "ocr", "spelling"]


def test_hard_spans_are_preserved_by_every_operation(pool):
    with open_corpus_store(resolve_corpus(HARD_SPANS), "train") as store:
        rows = [row for record in store.iter_records() for row in generate_variants(record.sentence, ALL_OPS, pool, 4)]
    assert {row["op"] for row in rows} >= set(ALL_OPS) - {"revnon"}
    for row in rows:
        assert_valid_variant(row)


WORDS = """The the food staff was is not isn't n't great rude too an a but and , . ! ( ) never no love could be better
    quickly restaurant bought friends But İ ß é 😍 $5 - " Wi-Fi problem died""".split()


@st.composite
def generate_sentences(draw):
    pieces = draw(
        st.lists(
            st.tuples(st.sampled_from(WORDS), st.sampled_from([" "] * 6 + ["", "  ", "\n", "\u00a0"])),
            min_size=1,
            max_size=25,
        )
    )
    text = "".join(word + gap for word, gap in pieces)
    aspects = []
    for number in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text) - 1))
        end = draw(st.integers(start + 1, min(start + 8, len(text))))
        polarity = draw(st.sampled_from(["positive", "negative", "neutral", None]))
        aspects.append(Aspect(text[start:end], start, end, polarity, str(number)))
    return Sentence(text, tuple(aspects))


@given(generate_sentences(), st.booleans())
def test_any_sentence_is_valid_after_every_operation(pool, sentence, protect):
    for row in generate_variants(sentence, ALL_OPS, pool, 2, protect):
        assert_valid_variant(row)
        assert row["polarity"] == row["source_polarity"] or row["op"].startswith(("revtgt", "reverse"))
