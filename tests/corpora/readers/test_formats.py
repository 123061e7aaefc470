"""Every form of a file gives the clean result, or a message that names the cause."""

import os
from collections import Counter
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from datasets import ClassLabel, Dataset, DatasetDict

from absa_corpora import InputError, read, read_corpus
from support.corpora import read_spans
from support.markers import needs_data
from support.saved_forms import CLEAN_ROWS, FILES, FRAME, HEADER, build_workbook, save_file_content


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_clean_result(tmp_path, name):
    assert read_spans(save_file_content(tmp_path, name, FILES[name])) == CLEAN_ROWS


def test_tables_in_memory():
    dataset = Dataset.from_pandas(FRAME).cast_column("polarity", ClassLabel(names=["positive", "negative", "neutral"]))
    parts = DatasetDict(train=dataset, validation=dataset.select([0]))
    assert (
        read_spans(FRAME)
        == read_spans(FRAME.convert_dtypes())
        == read_spans(dataset)
        == read_spans(parts)
        == CLEAN_ROWS
    )
    assert read_spans(parts, "dev") == CLEAN_ROWS[:1]


@pytest.mark.parametrize(
    ("content", "message", "options", "expected"),
    [
        ("text,aspect,label\nA b,b,0\nA c,c,2", "labels 0/2 .*--labels", {"labels": "neg,neu,pos"}, "neg pos"),
        ("text,aspect,label\nA b,b,0\nA c,c,1", "0=negative,1=positive", {"labels": "0=pos,1=neg"}, "pos neg"),
        ("text,aspect,label\nA b,b,-1\nA c,c,2", "labels -1/2", {"labels": {-1: "neg", 2: "pos"}}, "neg pos"),
        ("text,aspect,label\nb or b,b,pos", "line 2: .*--occurrence", {"occurrence": "first"}, "pos"),
        ("text,aspect,label\nb or b,b,pos", "occurs 2 times", {"occurrence": "all"}, "pos pos"),
        ("Words,aspect,label\nA b,b,pos", "--columns text=NAME", {"columns": "text=words"}, "pos"),
        ("text,Thing,label\nA b,b,pos", "--columns aspect=NAME", {"columns": {"aspect": "Thing"}}, "pos"),
        ("text,stars,label\nA b,4,pos", "whole texts with columns='aspect='", {"columns": "aspect="}, "pos"),
        ("text,term,label,sentiment\nA b,b,x,neg", "both 'label' and", {"columns": "polarity=sentiment"}, "neg"),
        (
            build_workbook(A=[HEADER, *CLEAN_ROWS], B=[HEADER, CLEAN_ROWS[2]]),
            "several sheets .*--sheet",
            {"sheet": "B"},
            "neg",
        ),
    ],
    ids=range(10),
)
def test_what_is_ambiguous_names_the_option_that_resolves_it(tmp_path, content, message, options, expected):
    with pytest.raises(InputError, match=message):
        read_spans(path := save_file_content(tmp_path, "a.csv", content))
    assert [row[4][:3] for row in read_spans(path, **options)] == expected.split()


def test_line_ends_inside_a_cell_and_stray_quotes(tmp_path):
    rows = 'text,aspect,start,end\r\n"One.\r\nTea.",Tea,5,8\r\n"One.\r\nTea.",Tea,6,9\r\n'
    rows += '"Fine" tea,tea,,\r\n"Odd tea,tea,,\r\n'
    actual = [
        (text, start)
        for text, _, start, _, _ in read_spans(save_file_content(tmp_path, "a.csv", rows + "Last tea,tea,,"))
    ]
    assert actual == [("One.\nTea.", 5), ("One.\nTea.", 5), ('"Fine" tea', 7), ('"Odd tea', 5), ("Last tea", 5)]


@pytest.mark.parametrize(("cell", "message"), [("XFD1048576", "Cell limit"), ("XFD1300", "20 million cells")])
def test_a_far_cell_cannot_fill_the_memory(tmp_path, cell, message):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[cell] = "text"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.xlsx")


def test_opinions_with_no_target_triplets_and_repeated_marks(tmp_path):
    opinion = '<Opinion target="NULL" category="FOOD#PRICES" polarity="negative" from="0" to="0"/>'
    path = save_file_content(tmp_path, "a.xml", f"<sentence><text>Dear.</text>{opinion}</sentence>")
    assert read_spans(path) == [("Dear.", "FOOD#PRICES", None, None, "negative")]
    path = save_file_content(
        tmp_path, "a.txt", "A hot , fine green tea####[([4, 5], [1], 'POS'), ([4, 5], [3], 'POS')]\n"
    )
    assert read_spans(path) == [("A hot , fine green tea", "green tea", 13, 22, "positive")]
    path = save_file_content(tmp_path, "a.raw", "$T$ or $T$\ntea\nNegative\n")
    assert [[row[2] for row in read_spans(path, occurrence=which)] for which in (None, "all")] == [[0], [0, 7]]
    assert "placed at the first: line 1" in read_corpus(path).notices[0]


@needs_data
@pytest.mark.parametrize(
    ("name", "counts", "bad"),
    [
        ("absa_pytorch/acl-14-short-data/train.raw", (1561, 1560, 3127), 0),
        ("absa_pytorch/semeval14/Laptops_Test_Gold.xml.seg", (341, 128, 169), 0),
        ("semeval2015/ABSA-15_Restaurants_Train_Final.xml", (1198, 403, 53), 0),
        ("semeval2016/EN_LAPT_SB1_TEST_.xml.gold", (481, 274, 46), 0),
        ("aste/v2/14lap/dev_triplets.txt", (144, 117, 35), 0),
        ("xu2019/asc/laptop/dev.json", (57, 66, 27), 0),
        ("arts/src_data/laptop/dev_sent_towe.json", None, 0),
        ("csv/Laptop_Train_v2.csv", None, 21),
        ("pyabsa/111.arts_laptop14/laptop_arts_test.dat", None, 6),
    ],
)
def test_published_files(tmp_path, name, counts, bad):
    rejects = tmp_path / "rejects.csv"
    actual = Counter(
        row[4] for row in read_spans(Path(os.environ["ABSA_DATA"], name), skip_invalid=True, rejects=rejects)
    )
    assert counts in (None, (actual["positive"], actual["negative"], actual["neutral"])) and actual["positive"] > 10
    assert (len(pd.read_csv(rejects)) if rejects.exists() else 0) == bad
