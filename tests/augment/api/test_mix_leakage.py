"""No text of a test or dev set reaches a training row."""

import pandas as pd
import pytest
from datasets import Dataset, DatasetDict
from hypothesis import given, settings
from hypothesis import strategies as st

from absa_augment import build_aspectset, mix, split
from absa_corpora import Input, read
from support.corpora import build_row
from support.paths import CASES


def read_training_text(shards):
    return "\n".join(pd.read_parquet(shards).query("split == 'train'").text).lower()


def test_the_test_split_of_a_directory_gives_no_phrase_and_no_row(tmp_path):
    manifest = mix(CASES / "leak", tmp_path, aspectset=build_aspectset(CASES / "leak_all.csv"))
    text = read_training_text(tmp_path)
    assert not any(word in text for word in ("bread", "chairs", "tea", "wine"))
    assert manifest["left_out"]["excluded"] == 1 and "waiter was rude" in text


def test_an_aspectset_built_before_split_leaks_through_no_form_of_the_corpus(tmp_path, aspectset):
    parts, phrases = split("sample", tmp_path / "parts"), pd.read_parquet(aspectset)
    other_text = "\n".join(pd.concat([parts["train"], parts["dev"]]).text).lower()
    test_phrases = phrases.phrase[phrases.source_text.isin(parts["test"].text)].str.lower()
    test_phrases = [phrase for phrase in test_phrases if phrase not in other_text and len(phrase.split()) > 3]

    def count_leaks(corpus):
        mix(corpus, tmp_path / "shards", aspectset=aspectset, ops="adddiff", overwrite=True)
        return sum(map(read_training_text(tmp_path / "shards").__contains__, test_phrases))

    assert count_leaks(parts["train"]) > 10  # a DataFrame has no test part to exclude
    datasets = DatasetDict({name: Dataset.from_pandas(part) for name, part in parts.items()})
    for corpus in (tmp_path / "parts", f"{tmp_path}/parts:train", tmp_path / "parts/train.jsonl", datasets):
        assert count_leaks(corpus) == 0


def test_a_test_split_without_labels_or_with_invalid_rows_is_still_excluded(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/train.csv").write_text("text,aspect,Mood\nBad soup.,soup,neg\nHot pie.,pie,pos\n")
    (tmp_path / "parts/test.csv").write_text("text,aspect,start\nBad soup.,soup,0\n")
    mix(Input(tmp_path / "parts", columns="polarity=Mood"), tmp_path / "out", ops="none")
    assert read_training_text(tmp_path / "out") == "hot pie."


def test_a_named_corpus_excludes_its_test_split(tmp_path):
    mix("sample", tmp_path, aspectset=build_aspectset("sample:test"), ops="adddiff")
    assert set(pd.read_parquet(tmp_path).op) == {"original"}


@pytest.mark.parametrize("option", ["dev", "exclude"])
def test_a_rejected_row_of_a_held_out_set_is_still_held_out(tmp_path, option):
    rows = [build_row("Good tea.", "tea"), build_row("Bad soup.", "soup") | {"start": 0}]
    held_out = Input(pd.DataFrame(rows), skip_invalid=True, rejects=tmp_path / "rejects.csv")
    mix(
        [build_row("Bad soup.", "soup"), build_row("Hot pie.", "pie")],
        tmp_path / "out",
        ops="none",
        **{option: held_out},
    )
    assert read_training_text(tmp_path / "out") == "hot pie."


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 30), st.none() | st.integers(0, 12)), min_size=2), st.integers(0, 9))
def test_the_dev_holdout_never_divides_a_review(tmp_path_factory, pairs, seed):
    frame = pd.DataFrame([build_row(f"Good tea {text}.", "tea") | {"review_id": review} for text, review in pairs])
    mix(frame, output := tmp_path_factory.mktemp("shards"), ops="none", dev_fraction=0.3, seed=seed)
    rows = frame.merge(pd.read_parquet(output, columns=["text", "split"]))
    assert (rows.groupby("review_id").split.nunique() == 1).all() and set(rows.text) == set(frame.text)


def test_a_whole_review_is_held_out(tmp_path):
    mix(CASES / "review_id.csv", tmp_path, ops="none")
    assert set(read(tmp_path, "dev").aspect) in ({"soup", "waiter"}, {"tea", "bread"})
