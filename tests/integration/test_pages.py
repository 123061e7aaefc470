"""The HTML pages, in a real browser."""

import pandas as pd
import pytest

from absa_augment import mix, report, show
from absa_train import evaluate
from support.corpora import build_row

MARKUP_TEXT = "We said </script><img src=x onerror='window.ran=1'> and the <b>tea was good &amp; hot."


def test_the_report_filters_searches_and_counts(tmp_path, shards, open_page):
    report(shards, tmp_path / "a.html", limit=20_000)
    page, rows = open_page(tmp_path / "a.html"), pd.read_parquet(shards).query("op != 'original'")
    displayed = page.locator("#variants tbody tr:not([hidden])")
    assert displayed.count() == 100 and "sample of" not in page.inner_text("p")
    assert "no word can be changed" in page.inner_text("#counts")
    page.click("#more")
    assert displayed.count() == 600
    page.select_option("#op", "revtgt")
    page.select_option("#polarity", "negative")
    page.fill("#search", "FRIENDLY")
    expected = rows[(rows.op == "revtgt") & (rows.polarity == "negative")]
    expected = expected[(expected.text + expected.source_text).str.contains("friendly", case=False)]
    assert displayed.locator("td:nth-child(4)").all_inner_texts() == list(expected.text) != []
    assert page.inner_text("#matches") == f"{len(expected)} of {len(rows):,} rows"
    first = displayed.first
    assert first.locator("mark.aspect").all_inner_texts() == [expected.aspect.iloc[0]] * 2
    assert first.locator("mark.removed").count() and first.locator("mark.edit").count()


def test_a_large_report_samples_every_operation_and_says_so(tmp_path, shards, open_page):
    report(shards, tmp_path / "a.html", limit=110)
    page = open_page(tmp_path / "a.html")
    assert "random sample of 110 of the" in page.inner_text("p") and page.locator("#op option").count() == 12


@pytest.mark.parametrize("notebook", [False, True])
def test_text_stays_text(tmp_path, open_page, notebook):
    mix(pd.DataFrame([build_row(MARKUP_TEXT, "<b>tea")]), tmp_path / "out", ops="delete")
    if notebook:
        (tmp_path / "a.html").write_text(show(pd.read_parquet(tmp_path / "out"))._repr_html_(), "utf-8")
    else:
        report(tmp_path / "out", tmp_path / "a.html")
    source = open_page(tmp_path / "a.html").locator("td.text").first
    assert (source.inner_text(), source.locator("mark.aspect").inner_text()) == (MARKUP_TEXT, "<b>tea")


def test_the_evaluation_page_agrees_with_the_scores(tmp_path, run, baseline, probe, open_page):
    markup_rows = pd.DataFrame([build_row(MARKUP_TEXT, "<b>tea", label) for label in ("positive", "negative")])
    scores = evaluate([run, baseline], [markup_rows, probe], html=tmp_path / "a.html").iloc[2]
    page = open_page(tmp_path / "a.html")
    section = page.locator("section").last
    matrix = list(map(int, section.locator(".confusion").first.locator("td.number").all_inner_texts()))
    assert 100 * sum(matrix[::4]) / sum(matrix) == pytest.approx(scores.accuracy)
    section.locator("select").select_option("0")
    assert section.locator("[data-wrong]:not([hidden])").count() == round(122 * (1 - scores.ars / 100))
    assert f"{scores.ars:.2f}" in section.inner_text() and MARKUP_TEXT in page.locator("td.text").first.text_content()
