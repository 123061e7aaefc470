import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from absa_augment import mix
from absa_inference.extraction.segmentation import split_segments
from absa_train.config.settings import Settings
from absa_train.data.partial_labels import IGNORED
from absa_train.data.tokenization import AspectTokenizer
from absa_train.data.word_sampler import WordSampler
from absa_train.data.word_tokenization import tokenize_words
from support.corpora import build_row
from support.paths import MINILM

XML = """<sentences>
<sentence><text>Good tea, odd soup.</text><aspectTerm term="tea" polarity="positive" from="5" to="8"/>
  <aspectTerm term="soup" polarity="conflict" from="14" to="18"/></sentence>
<sentence><text>We left.</text></sentence>
<sentence><text>Mixed pie.</text><aspectTerm term="pie" polarity="conflict" from="6" to="9"/></sentence>
<sentence><text>A secret.</text></sentence>
</sentences>"""


@pytest.fixture(scope="module", params=[MINILM, "FacebookAI/roberta-base"])
def tokenizer(request):
    return AutoTokenizer.from_pretrained(request.param)


def test_shards_keep_conflict_spans_and_texts_with_no_aspect_outside_their_rows(tmp_path):
    (tmp_path / "a.xml").write_text(XML)
    mix(tmp_path / "a.xml", tmp_path / "out", ops="none", dev_fraction=0, exclude=pd.DataFrame({"text": ["a SECRET"]}))
    assert list(pd.read_parquet(tmp_path / "out").aspect) == ["tea"]
    sampler = WordSampler(tmp_path / "out", Settings())
    assert sampler.texts == ["Good tea, odd soup.", "Mixed pie.", "We left."]
    assert sampler.encode_labels(()).tolist() == [0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, -1]


@pytest.mark.parametrize(("labelled_count", "expected_ignored_count"), [(1, 40), (2, 0)])
def test_unlabelled_mentions_are_ignored_only_if_the_corpus_labels_few(
    tmp_path, labelled_count, expected_ignored_count
):
    rows = [
        build_row(f"Hot tea and soup {number}", term)
        for number in range(40)
        for term in (["tea", "soup"] * 2)[number % 2 :][:labelled_count]
    ]
    mix([*rows, build_row("No tea but pie", "pie")], tmp_path, ops="none", dev_fraction=0)
    ignored_count = np.count_nonzero(WordSampler(tmp_path, Settings()).encode_labels(())[:-1] == IGNORED)
    assert ignored_count == expected_ignored_count + (labelled_count == 1)


@given(
    st.lists(
        st.sampled_from(["tea", "unbelievably", "isn't", "😍", "\u200b", "é", "[SEP]", "x1" * 30, ","]), min_size=1
    )
)
def test_each_word_pools_its_own_tokens_within_the_limit(tokenizer, words):
    (segment,) = split_segments(text := "  " + " ".join(words[:20]))
    tokens = tokenize_words(AspectTokenizer(tokenizer, "span", 16), [text], [segment.words])
    assert np.diff(tokens.offsets).max() <= 16 and len(tokens.pool_starts) == len(segment.words)
    for index, (start, end) in enumerate(segment.words):
        if text[start:end] in ("tea", "unbelievably", ","):
            offset = tokens.offsets[tokens.sequence_indices[index]]
            pooled = tokenizer.decode(tokens.ids[offset + tokens.pool_starts[index] : offset + tokens.pool_ends[index]])
            assert tokens.is_located[index] and pooled.strip() and text[start:end].startswith(pooled.strip())
