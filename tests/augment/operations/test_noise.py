import random
import re

import nlpaug.augmenter.char as characters
import nlpaug.augmenter.word as nlpaug_words
import numpy as np
import pandas as pd
import pytest

from absa_augment import mix
from absa_corpora import InputError, read
from support.corpora import build_row
from support.paths import HARD_SPANS
from support.variants import assert_valid_variant


def test_noise_changes_single_words(tmp_path):
    mix("sample", tmp_path, ops="keyboard,ocr,spelling")
    rows = pd.read_parquet(tmp_path).query("op != 'original'")
    assert rows.op.value_counts().min() > 300
    for each in rows[rows.op != "spelling"].itertuples():
        assert sum(a != b for a, b in zip(each.text, each.source_text, strict=True)) == len(each.edits)


def test_any_nlpaug_augmenter_keeps_the_aspect_the_text_around_and_the_random_state(tmp_path):
    augmenters = [nlpaug_words.RandomWordAug(action, name=f"their_{action}") for action in ("swap", "delete", "crop")]
    augmenters += [characters.RandomCharAug("insert"), nlpaug_words.SplitAug()]
    rows = pd.concat(
        [read(HARD_SPANS), pd.DataFrame([build_row("We didn't think that the tea (hot) was good here.", "tea")])]
    )
    states = random.getstate(), np.random.get_state()[1].tolist()
    for name in "ab":
        mix(rows, tmp_path / name, ops=[*augmenters, "swap"], dev_fraction=0)
    assert states == (random.getstate(), np.random.get_state()[1].tolist())
    first, second = (pd.read_parquet(tmp_path / name).query("op != 'original'") for name in "ab")
    assert list(first.text) == list(second.text) and set(first.op) == {"swap", *(each.name for each in augmenters)}
    for each in first.to_dict("records"):
        assert_valid_variant(each | {"added": [], "edits": [tuple(edit.values()) for edit in each["edits"]]})
        assert "didn't" not in each["source_text"] or re.search(r"didn't.*good", each["text"])
    mix(rows, tmp_path / "a", ops=[*augmenters, "swap"], dev_fraction=0)
    augmenters[0].aug_p = 0.5
    with pytest.raises(InputError, match="was written with code="):
        mix(rows, tmp_path / "a", ops=[*augmenters, "swap"], dev_fraction=0)
