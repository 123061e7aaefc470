from collections import Counter

import pytest

from absa_corpora import InputError, read_corpus
from absa_corpora.loading.named_corpora import fetch_file
from support.markers import needs_data


@needs_data
@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("semeval14-laptop:train", (987, 866, 460, 45)),
        ("semeval14-laptop", (341, 128, 169, 16)),
        ("semeval14-restaurant:train", (2164, 805, 633, 91)),
        ("semeval14-restaurant", (728, 196, 196, 14)),
        ("mams:train", (3380, 2764, 5042, 0)),
        ("clipeval", (143, 155, 73, 0)),
    ],
)
def test_published_counts(name, counts):
    corpus = read_corpus(name)
    actual = Counter(aspect.polarity for _, aspect in corpus.list_labelled_instances())
    assert (actual["positive"], actual["negative"], actual["neutral"], corpus.conflict_count) == counts


@needs_data
@pytest.mark.parametrize(("name", "counts"), [("laptop", (638, 466, 135, 638)), ("restaurant", (1120, 846, 444, 1120))])
def test_arts_keeps_every_row(name, counts):
    corpus = read_corpus(f"arts-{name}")
    actual = Counter(aspect.strategy for _, aspect in corpus.list_labelled_instances())
    assert tuple(actual[key] for key in ("original", "revtgt", "revnon", "adddiff")) == counts
    assert "in 3 rows, the offsets" in corpus.notices[0]


@needs_data
def test_a_published_file_reads_by_its_path_too():
    path = fetch_file("clipeval/entity_test1.txt")
    assert read_corpus(path).sentences == read_corpus("clipeval").sentences


def test_a_missing_split_lists_the_others():
    with pytest.raises(InputError, match=r"no train split.* It has: arts-laptop:test"):
        read_corpus("arts-laptop", "train")


def test_absa_data_must_hold_the_published_file(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_DATA", str(tmp_path))
    with pytest.raises(InputError, match="no such file under ABSA_DATA"):
        read_corpus("mams")
    (tmp_path / "mams").mkdir()
    (tmp_path / "mams/test.xml").write_text("<sentences/>")
    with pytest.raises(InputError, match="SHA-256"):
        read_corpus("mams")
