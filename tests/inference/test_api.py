import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from absa_corpora import POLARITIES, InputError
from absa_corpora.storage.tables import write_frame
from absa_inference import summarize
from support.paths import REPOSITORY

SUFFIXES = [".parquet", ".jsonl", ".csv"]


def build_mention(text, aspect, prediction="negative", confidence=0.9, **columns):
    start = text.index(aspect) if aspect and aspect in text else None
    row = {"text": text, "aspect": aspect, "start": start, "end": None if start is None else start + len(aspect)}
    probabilities = {f"p_{name}": confidence if name == prediction else (1 - confidence) / 2 for name in POLARITIES}
    return row | {"prediction": prediction} | probabilities | columns


def build_mentions(*rows):
    return pd.DataFrame(rows).astype({"start": "Int64", "end": "Int64"})


@pytest.fixture
def mentions():
    return build_mentions(
        build_mention("- the battery died,\r\nand the screen shines", "battery", date="2026-01-31", shop="NA"),
        build_mention("- the battery died,\r\nand the screen shines", "screen", "positive", date="2026-01-31"),
        build_mention("Poor battery life 😀", "battery life", confidence=0.99, date="2026-02-01T10:00:00", shop="=A"),
        build_mention("Batteries included", "Batteries", "neutral"),
        build_mention("Too expensive", "price"),
        build_mention("Fine", "", "positive"),
        build_mention("Unknown", "fan", None),
    )


def test_topics_are_counted_and_quoted(mentions, tmp_path, caplog):
    frame = summarize(mentions, json=tmp_path / "a.json")
    records = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert records == frame.to_dict("records") and list(records[0]) == list(frame)
    assert frame[["topic", "reviews", *POLARITIES]].to_numpy().tolist() == [
        ["battery", 3, 2, 1, 0],
        ["price", 1, 1, 0, 0],
        ["(whole text)", 1, 0, 0, 1],
        ["screen", 1, 0, 0, 1],
    ]
    assert frame.terms[0] == ["Batteries", "battery", "battery life"]
    assert [quote["text"][quote["start"] : quote["end"]] for quote in frame.quotes[0]] == frame.terms[0][::-1]
    assert frame.quotes[1] == [{"polarity": "negative", "text": "Too expensive", "start": None, "end": None}]
    assert caplog.messages == ["Mentions with no prediction are not counted: 1 of 7."]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("by", [None, "date", "shop"])
@pytest.mark.parametrize("rows", [slice(None), slice(0), slice(-1, None)], ids=["all", "empty", "unpredicted"])
def test_a_file_gives_the_same_summary_as_its_frame(mentions, tmp_path, suffix, by, rows):
    write_frame(mentions[rows], path := tmp_path / f"mentions{suffix}")
    actual = summarize(path, tmp_path / "a.html", by=by, json=tmp_path / "a.json")
    pd.testing.assert_frame_equal(actual, summarize(mentions[rows], by=by))
    assert len(json.loads((tmp_path / "a.json").read_text("utf-8"))) == actual.topic.nunique()


def test_stored_predictions_are_read():
    path = REPOSITORY / "tests/format1/predictions.csv"
    assert summarize(path).mentions.sum() == len(pd.read_csv(path))


@pytest.mark.parametrize("is_typed", [False, True])
def test_dates_are_grouped_by_month(mentions, tmp_path, is_typed):
    if is_typed:
        mentions["date"] = pd.to_datetime(mentions.date, format="ISO8601").dt.tz_localize("Asia/Tokyo")
    frame = summarize(mentions, by="date", json=tmp_path / "a.json")
    assert frame.date[frame.topic == "battery"].fillna("missing").tolist() == ["2026-01", "2026-02", "missing"]
    breakdown = json.loads((tmp_path / "a.json").read_text("utf-8"))[0]["breakdown"]
    assert [(row["value"], row["negative"]) for row in breakdown] == [("2026-01", 1), ("2026-02", 1), (None, 0)]


def test_by_does_not_replace_a_column_of_the_summary(mentions):
    assert summarize(mentions.assign(topic="x"), by="topic").iloc[0, :2].to_dict() == {
        "topic": "battery",
        "input_topic": "x",
    }


def test_reviews_are_identified_by_id_or_by_repeats_of_a_text():
    frame = build_mentions(*[build_mention("fan and fans", aspect) for aspect in ("fan", "fans")] * 3)
    assert summarize(frame)[["reviews", "negative_reviews", "negative"]].iloc[0].tolist() == [3, 3, 6]
    assert len(summarize(frame).quotes[0]) == 1
    assert summarize(frame.assign(ReviewID=7)).reviews[0] == 1
    assert summarize(frame.assign(review_id=["a", "a", "a", "a", None, None])).reviews[0] == 2


def test_the_interval_is_wilsons_and_repeats_within_a_review_do_not_narrow_it():
    frame = build_mentions(*(build_mention("fan", "fan", POLARITIES[i >= 3], review_id=i) for i in range(10)))
    for copy_count in (1, 5):
        row = summarize(pd.concat([frame] * copy_count)).iloc[0]
        assert [row.negative_share_low, row.negative_share_high] == pytest.approx([0.1078, 0.6032], abs=1e-4)


def test_the_interval_covers_the_share_of_correlated_mentions():
    generator, topic_count, review_count = np.random.default_rng(0), 400, 40
    sizes = generator.geometric(0.4, topic_count * review_count)
    reviews = np.repeat(np.arange(len(sizes)), sizes)
    predictions = np.where(generator.random(len(sizes)) < 0.3, "negative", "positive")[reviews]
    aspects = [f"part{index}" for index in reviews // review_count]
    frame = summarize(pd.DataFrame({"text": "a", "aspect": aspects, "prediction": predictions, "review_id": reviews}))
    assert 0.93 < ((frame.negative_share_low < 0.3) & (frame.negative_share_high > 0.3)).mean() < 0.99


@pytest.mark.parametrize("padding", ["word ", "字"])
def test_long_reviews_give_bounded_and_distinct_excerpts(padding):
    texts = [f"{index} {padding * 2000}fan{padding * 2000}" for index in range(3)]
    (quote,) = summarize(build_mentions(*(build_mention(text, "fan") for text in texts))).quotes[0]
    assert quote["text"][quote["start"] : quote["end"]] == "fan" and 150 < len(quote["text"]) < 210
    assert quote["text"][0] == quote["text"][-1] == "…"


TERMS = st.lists(st.sampled_from("fan Fans life of quality the sound".split()), max_size=3).map(" ".join)
ROWS = st.builds(
    lambda aspect, suffix, prediction, shop: build_mention(aspect + suffix, aspect, prediction, shop=shop),
    TERMS,
    st.sampled_from([" a", " b"]),
    st.sampled_from([*POLARITIES, None]),
    st.sampled_from(["x", "y", None]),
)


@settings(max_examples=40)
@given(st.lists(ROWS, min_size=1, max_size=30), st.data())
def test_counts_add_up_in_any_row_order(rows, data):
    frame, shuffled = build_mentions(*rows), build_mentions(*data.draw(st.permutations(rows)))
    topics, breakdown = summarize(frame), summarize(frame, by="shop")
    pd.testing.assert_frame_equal(topics, summarize(shuffled))
    pd.testing.assert_frame_equal(breakdown, summarize(shuffled, by="shop"))
    assert sorted(topics.terms.explode()) == sorted(set(frame.aspect[frame.prediction.notna()]))
    assert topics.topic.is_unique and topics.negative.is_monotonic_decreasing
    for name in POLARITIES:
        expected = {
            row.topic: (frame.aspect.isin(row.terms) & frame.prediction.eq(name)).sum() for row in topics.itertuples()
        }
        assert topics.set_index("topic")[name].to_dict() == expected == breakdown.groupby("topic")[name].sum().to_dict()


@pytest.mark.parametrize(
    ("modify", "options", "message"),
    [
        (lambda frame: frame.drop(columns="aspect"), {}, "no column 'aspect'"),
        (lambda frame: frame.rename(columns={"prediction": "polarity"}), {}, "no column 'prediction'.*absa-predict"),
        (lambda frame: frame.assign(prediction="great"), {}, "'prediction' holds 'great'"),
        (lambda frame: frame.assign(start="x"), {}, "'start' must hold numbers"),
        (lambda frame: pd.concat([frame, frame.text], axis=1), {}, "several columns named 'text'"),
        (lambda frame: frame, {"by": "product"}, r"no column 'product'.*by \(--by\)"),
        (lambda frame: frame, {"topics": {"fan": "A", "Fans": "B"}}, r"topics \(--topics\)"),
        (lambda frame: [], {}, "mentions is of type list"),
        (lambda frame: "absent.parquet", {}, "absent.parquet cannot be read"),
    ],
)
def test_invalid_input_writes_nothing(mentions, tmp_path, modify, options, message):
    with pytest.raises(InputError, match=message):
        summarize(modify(mentions), tmp_path / "a.html", json=tmp_path / "a.json", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_truncated_file_is_rejected_in_one_line(mentions, tmp_path, suffix):
    write_frame(mentions, path := tmp_path / f"mentions{suffix}")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"\A.*cannot be read.*\Z"):
        summarize(path)


@pytest.mark.parametrize("name", ["mentions.csv", "topics.csv", "a.html", "."])
def test_an_invalid_output_path_is_rejected(mentions, tmp_path, name):
    write_frame(mentions, path := tmp_path / "mentions.csv")
    (tmp_path / "topics.csv").write_text("fan,Cooling")
    contents = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(InputError, match=r"json \(--json\)"):
        summarize(path, tmp_path / "a.html", topics=tmp_path / "topics.csv", json=tmp_path / name)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == contents
