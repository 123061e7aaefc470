import numpy as np
import pytest
from transformers import AutoTokenizer

from absa_corpora import read_corpus
from absa_train.data.tokenization import AspectTokenizer, Instance
from support.paths import HARD_SPANS, MINILM


@pytest.mark.parametrize("name", [MINILM, "FacebookAI/roberta-base"])
@pytest.mark.parametrize("limit", [16, 512])
def test_every_aspect_is_pooled_from_its_own_tokens_also_in_a_window(name, limit):
    tokenizer = AutoTokenizer.from_pretrained(name)
    instances = [Instance(text, *aspect[:3]) for text, aspect in read_corpus(HARD_SPANS).iter_instances()]
    aspect_tokenizer = AspectTokenizer(tokenizer, "span", limit)
    tokens = aspect_tokenizer.tokenize(instances)
    assert np.diff(tokens.offsets).max() == limit
    for number, instance in enumerate(instances):
        ids = tokens.ids[
            tokens.offsets[tokens.sequence_indices[number]] : tokens.offsets[tokens.sequence_indices[number] + 1]
        ]
        assert (ids[0], ids[-1]) == (tokenizer.cls_token_id, tokenizer.sep_token_id)
        ranges = aspect_tokenizer.get_character_ranges(instance)[0][
            tokens.pool_starts[number] : tokens.pool_ends[number]
        ]
        assert ranges[0][0] <= instance.start < ranges[0][1] and ranges[-1][0] < instance.end <= ranges[-1][1] + 1


def test_a_pair_keeps_its_aspect_and_special_tokens_in_a_text_are_text():
    tokenizer, text = AutoTokenizer.from_pretrained(MINILM), "so " * 600 + "good tea [SEP] " + "so " * 600
    tokens = AspectTokenizer(tokenizer, "pair", 16).tokenize([Instance(text, "tea", 1805, 1808)])
    assert tokenizer.decode(tokens.ids) == "[CLS] so so so so so good tea [ sep ] so so [SEP] tea [SEP]"
    assert tokens.types.tolist() == [0] * 14 + [1, 1]
