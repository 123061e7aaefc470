"""The summary's page, in a real browser."""

import pandas as pd
import pytest

from absa_inference import summarize

MARKUP = "\"></script><img src=x onerror='window.ran=1'>&amp;"


@pytest.fixture
def open_summary(open_page, tmp_path):
    def open_frame(aspects, predictions, **columns):
        texts = [f"😀 {aspect} of order {index}" for index, aspect in enumerate(aspects)]
        ends = [2 + len(aspect) for aspect in aspects]
        frame = pd.DataFrame({"text": texts, "aspect": aspects, "start": 2, "end": ends, "prediction": predictions})
        summarize(frame.assign(**columns), tmp_path / "a.html", by=next(iter(columns), None))
        return open_page(tmp_path / "a.html")

    return open_frame


def test_the_page_leads_with_complaints_and_sorts_and_searches(open_summary):
    aspects = ["screen"] * 10 + ["battery", "battery life", "battery", "fan", "fan"]
    page = open_summary(aspects, ["positive"] * 10 + ["negative", "negative", "neutral", "negative", None])
    names = page.locator(".topic:visible summary .name")
    assert page.locator("#complaints h2").all_inner_texts() == ["1. battery", "2. fan"]
    assert names.all_inner_texts() == ["battery", "fan", "screen"] and "1 of 15" in page.inner_text("body")
    assert page.locator("summary").first.locator(".number").all_inner_texts() == ["2", "1", "0", "3", "67% 21%–94%"]
    page.click("[data-key=reviews]")
    assert names.all_inner_texts() == ["screen", "battery", "fan"]
    page.click("[data-key=reviews]")
    assert names.all_inner_texts() == ["fan", "battery", "screen"]
    page.fill("#search", "LIFE")
    assert names.all_inner_texts() == ["battery"] and page.inner_text("#matches") == "1 of 3"
    names.click()
    assert sorted(page.locator(".topic mark:visible").all_inner_texts()) == ["battery", "battery", "battery life"]


def test_text_stays_text(open_summary):
    page = open_summary([MARKUP], "negative", **{MARKUP: MARKUP})
    for selector in ("#complaints mark", "summary .name", ".terms", ".breakdown .name", "#heatmap thead th"):
        assert page.text_content(selector) == MARKUP
    assert page.locator("img").count() == 0


def test_the_page_shows_the_latest_months_and_the_missing_value(open_summary):
    page = open_summary(["fan"] * 25, "negative", date=[*pd.date_range("2025-01-01", periods=24, freq="MS"), None])
    expected = [*(f"2026-{month:02}" for month in range(1, 13)), "(missing)"]
    assert page.locator("#heatmap thead th").all_inner_texts() == expected
    assert page.locator("#heatmap tbody td").all_inner_texts() == ["1"] * 13
    assert "Of 25 values, the 12 latest" in page.inner_text("#heatmap")


def test_a_large_summary_is_truncated_and_says_so(open_summary, tmp_path):
    terms = [f"part{index}" for index in range(20_000)]
    page = open_summary(terms, "negative", product=terms)
    assert page.locator(".topic").count() == 300 and "300 of 20,000 topics" in page.inner_text("#limit")
    assert page.locator("#heatmap thead th").count() == 12 and (tmp_path / "a.html").stat().st_size < 2**20


def test_an_empty_summary_says_so(open_summary):
    assert open_summary([], []).inner_text("#complaints") == "There are no mentions."
