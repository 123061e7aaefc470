import json

import pytest

from absa_corpora import InputError, read_corpus
from support.corpora import build_row, read_jsonl, read_spans, write_jsonl
from support.paths import HARD_SPANS

XML = """<?xml version="1.0" encoding="UTF-8"?>
<sentences>
  <sentence id="1"><text>Soup &amp; more soup.</text><aspectTerms>
    <aspectTerm term="soup" polarity="negative" from="12" to="16" implicit_sentiment="True"/>
    <aspectTerm term="Soup" polarity="conflict" from="0" to="4"/>
  </aspectTerms></sentence>
  <sentence id="2"><text>No aspect here.</text></sentence>
</sentences>"""
VALID_ROW = build_row("Crème brûlée and good tea.", "tea")


def test_semeval_keeps_offsets_and_counts_conflicts(tmp_path):
    (tmp_path / "a.xml").write_text(XML)
    corpus = read_corpus(tmp_path / "a.xml")
    assert read_spans(corpus) == [
        ("Soup & more soup.", "soup", 12, 16, "negative"),
        ("Soup & more soup.", "Soup", 0, 4, None),
    ]
    assert (
        corpus.conflict_count,
        len(corpus.list_labelled_instances()),
        corpus.list_labelled_instances()[0][1].implicit,
    ) == (1, 1, True)


def test_arts_rows_are_grouped_and_an_invalid_span_is_kept_and_reported(tmp_path):
    entry = {"sentence": "Good tea.", "term": "tea", "polarity": "positive", "from": 5, "to": 8}
    variants = {"7_0": entry, "7_0_adv1": entry | {"sentence": "Bad tea.", "polarity": "negative"}, "7_0_adv3": entry}
    (tmp_path / "a.json").write_text(json.dumps(variants, indent=2))
    corpus = read_corpus(tmp_path / "a.json")
    actual = [(a.group, a.strategy, a.start) for _, a in corpus.iter_instances()]
    assert actual == [("7_0", "original", 5), ("7_0", "revtgt", 4), ("7_0", "adddiff", 5)]
    assert "7_0_adv1" in corpus.notices[0]


def test_hard_spans_come_back_in_order():
    assert read_spans(HARD_SPANS) == [tuple(each.values())[:5] for each in read_jsonl(HARD_SPANS)]


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(VALID_ROW, ensure_ascii=False).encode("utf-8-sig"),
        json.dumps(VALID_ROW, ensure_ascii=False).encode("utf-16"),
        b"\r\n" + json.dumps(VALID_ROW).encode() + b"\r\n\r\n",
        json.dumps([VALID_ROW], indent=2).encode(),
        json.dumps({key.title(): value for key, value in VALID_ROW.items()}).encode(),
        json.dumps(VALID_ROW | {"start": 22.0, "end": "25", "polarity": " POS "}).encode(),
        json.dumps(VALID_ROW | {"start": None, "end": float("nan")}).encode(),
    ],
)
def test_files_as_users_save_them(tmp_path, data):
    (tmp_path / "a.jsonl").write_bytes(data)
    assert read_spans(tmp_path / "a.jsonl") == [tuple(VALID_ROW.values())]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (VALID_ROW | {"start": 21}, r"text\[21:25\] is ' tea'"),
        (VALID_ROW | {"start": -4, "end": -1}, "Correct the offsets"),
        (VALID_ROW | {"start": 22.5}, "not an integer"),
        (VALID_ROW | {"start": None}, "the end is given, but not the start"),
        (VALID_ROW | {"polarity": "good"}, "polarity 'good' is not known"),
        (VALID_ROW | {"text": ""}, "Give each row its review text"),
        ({"text": "Tea, more tea, tea.", "aspect": "tea"}, "occurs 3 times"),
        ({"text": "Tea \ud83d", "aspect": "Tea"}, "surrogate"),
        ({"words": "Tea."}, "no column is known as the text"),
        (3, "not an object"),
    ],
)
def test_an_invalid_row_is_named_with_its_line(tmp_path, bad, message):
    with pytest.raises(InputError, match=rf"a\.jsonl, line 2: .*{message}"):
        read_corpus(write_jsonl(tmp_path / "a.jsonl", [VALID_ROW, bad]))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.xml", XML[:200].encode(), "not well formed.*line 4"),
        ("a.xml", XML.replace('from="12"', 'from="11"').encode(), "line 4: text"),
        ("a.xml", b'<!DOCTYPE s [<!ENTITY e "x">]><sentences/>', "entity 'e'"),
        ("a.jsonl", b"", "no aspects found"),
        ("a.jsonl", b'\n{"text": ', "line 2: not valid JSON"),
        ("a.jsonl", b"[" * 100_000, "nested too deeply"),
        ("a.jsonl", json.dumps(VALID_ROW, ensure_ascii=False).encode("cp1252"), "Save the file as UTF-8"),
        ("a.doc", bytes(range(256)), "format is not known"),
        ("a.csv.gz", b"\x1f\x8b\x08", "compressed"),
        ("a.xlsx", b"PK\x03\x04", "not a workbook"),
        ("a.parquet", b"PAR1", "not a valid Parquet file"),
        ("a.xml", b"<a>" * 51, "nested over 50 deep"),
        ("a.xml", b'<a b="' + b"x" * 2**21, "over a million characters"),
        ("a.jsonl", b'{"text": "Tea."}\n' + b"7" * 2**21, "line 2: the line has over a million"),
        ("a.csv", b"text,aspect\n" + b"tea " * 40_000 + b",tea", "line 2: .* the limit is 50,000"),
    ],
    ids=range(15),
)
def test_an_invalid_file_gets_one_line(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message) as caught:
        read_corpus(tmp_path / name)
    assert name in str(caught.value) and "\n" not in str(caught.value)


def test_repeated_rows_get_their_own_ids_whatever_the_file(tmp_path):
    first = read_corpus(write_jsonl(tmp_path / "a.jsonl", [VALID_ROW, VALID_ROW]))
    second = read_corpus(write_jsonl(tmp_path / "b.jsonl", [build_row("Other tea.", "tea"), VALID_ROW]))
    ids = [[aspect.example_id for _, aspect in corpus.iter_instances()] for corpus in (first, second)]
    assert ids[0][0] == ids[1][1] and len({*ids[0], *ids[1]}) == 3


def test_rows_with_no_aspect_or_no_label(tmp_path):
    corpus = read_corpus(write_jsonl(tmp_path / "a.jsonl", [{"text": "I won.", "polarity": "pos"}, {"text": "Oh."}]))
    assert read_spans(corpus) == [("I won.", "", None, None, "positive"), ("Oh.", "", None, None, None)]
    assert "1 aspects have no polarity" in corpus.notices[0]
    with pytest.raises(InputError, match="no column is known as the aspect"):
        read_corpus(write_jsonl(tmp_path / "a.jsonl", [{"text": "Good tea.", "thing": "tea", "polarity": "pos"}]))
