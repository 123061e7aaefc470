"""Texts over the encoder's limit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from absa_corpora import Input
from absa_train import Predictor, explain, mentions
from absa_train.data.tokenization import AspectTokenizer, Instance
from support.paths import CASES, MINILM


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(MINILM)


def test_the_end_of_a_long_text_counts(run):
    predictor = Predictor(run)
    frame = predictor.predict(Input(CASES / "truncated.csv", columns="aspect="))
    assert abs(frame.p_positive[0] - frame.p_positive[1]) > 1e-3
    (explanation,) = explain(predictor, mentions(frame.text[0]))
    assert max(segment.weight for segment in explanation.segments[-8:]) > 0


@given(st.integers(1, 200), st.integers(16, 64), st.sampled_from(["span", "pair"]), st.sampled_from(["", "price"]))
def test_windows_cover_a_text_that_has_no_span(tokenizer, word_count, max_tokens, head, category):
    instance, aspect_tokenizer = (
        Instance("tea " * word_count, category, None, None),
        AspectTokenizer(tokenizer, head, max_tokens),
    )
    windows, tokens = aspect_tokenizer.get_character_ranges(instance), aspect_tokenizer.tokenize([instance])
    assert {span[0] for spans in windows for span in spans if span} == set(range(0, 4 * word_count, 4))
    assert np.diff(tokens.offsets).tolist() == list(map(len, windows)) and max(map(len, windows)) <= max_tokens
    assert tokens.window_counts[0] == len(windows)


def test_aspects_share_windows_and_keep_context_on_both_sides(tokenizer):
    text, aspect_tokenizer = "tea " * 2500, AspectTokenizer(tokenizer, "span", 512)
    tokens = aspect_tokenizer.tokenize([Instance(text, "tea", 4 * word, 4 * word + 3) for word in range(60, 2440)])
    assert len(tokens.ids) < 1.3 * 2500 and tokens.pool_starts.min() >= 50 and tokens.pool_ends.max() <= 512 - 50
