"""Count mentions and reviews by topic, and select quotes."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from absa_corpora.schema.records import POLARITIES
from absa_inference.summary.grouping import assign_topics

QUOTES_PER_POLARITY = 3
_Z = NormalDist().inv_cdf(0.975)


class Summary(NamedTuple):
    """The result of `compute_summary`.

    Attributes:
        topics: A row per topic, most negative mentions first.
        breakdown: A row per topic and `value` of the column `by`, indexed by row of `topics`. Empty without `by`.
        by: The name of that column.
        review_count: The number of reviews that have a counted mention.
        notices: What was left out of the counts.
    """

    topics: pd.DataFrame
    breakdown: pd.DataFrame
    by: str | None
    review_count: int
    notices: list[str]


def aggregate_mentions(mentions: pd.DataFrame, by: str | None, topic_by_key: Mapping[str, str]) -> Summary:
    """Summarize the result of `load_mentions`."""
    rows, notices = mentions.drop(columns="excerpt")[mentions.polarity >= 0], []
    if unpredicted_count := len(mentions) - len(rows):
        notices.append(f"Mentions with no prediction are not counted: {unpredicted_count:,} of {len(mentions):,}.")
    counts = rows.aspect.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    term_counts = dict(zip(counts.index.tolist(), counts[counts > 0].tolist(), strict=False))
    topic_by_term = assign_topics(term_counts, topic_by_key)
    topic_codes, names = pd.factorize(rows.aspect.cat.categories.map(topic_by_term.get).astype("str"), sort=True)
    rows["topic"] = topic_codes[rows.aspect.cat.codes]
    terms: dict[str, list[str]] = {name: [] for name in names.tolist()}
    for term in term_counts:
        terms[topic_by_term[term]].append(term)
    topics = _count_polarities(rows, ["topic"]).reset_index(drop=True)
    topics.insert(0, "topic", names)
    topics.insert(1, "terms", pd.Series(list(terms.values()), dtype=object))
    topics["quotes"] = pd.Series(_select_quotes(rows, mentions.excerpt, len(names)), dtype=object)
    topics = topics.sort_values(["negative", "mentions", "topic"], ascending=[False, False, True])
    rows["topic"] = np.argsort(topics.index)[rows.topic]
    breakdown = _count_polarities(rows if by is not None else rows[:0], ["topic", "group"]).reset_index("group")
    breakdown.insert(0, "value", breakdown.pop("group").astype("str"))
    return Summary(topics.reset_index(drop=True), breakdown, by, rows.review.nunique(), notices)


def _count_polarities(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    indicators = rows[[*keys, "review"]].assign(**{name: rows.polarity == i for i, name in enumerate(POLARITIES)})
    reviews = indicators.groupby([*keys, "review"], dropna=False, sort=False).sum()
    sizes = reviews.sum(axis=1).astype("int64")
    reviews = reviews.assign(**{f"{name}_reviews": reviews[name] > 0 for name in POLARITIES}, squared_size=sizes**2)
    reviews.insert(0, "reviews", 1)
    reviews.insert(1, "mentions", sizes)
    counts = reviews.reset_index().drop(columns="review").groupby(keys, dropna=False).sum()
    # Wilson's interval, at Kish's effective sample size for mentions that are perfectly correlated within a review.
    share, size = counts.negative / counts.mentions, counts.mentions**2 / counts.pop("squared_size")
    center = (share * size + _Z**2 / 2) / (size + _Z**2)
    margin = _Z * np.sqrt(share * (1 - share) * size + _Z**2 / 4) / (size + _Z**2)
    return counts.assign(
        negative_share=share,
        negative_share_low=(center - margin).clip(0, share),
        negative_share_high=(center + margin).clip(share, 1),
    )


def _select_quotes(rows: pd.DataFrame, excerpts: pd.Series, topic_count: int) -> list[list[dict[str, Any]]]:
    """Return each topic's most confident quotes, with no text or excerpt twice. Hashes break ties."""
    order = ["confidence", "polarity", "text_hash", "start", "mark_end"]
    selected = (
        rows[["topic", "excerpt_hash", "mark_start", *order]]
        .sort_values(order, ascending=[False, True, True, True, True])
        .drop_duplicates(["topic", "text_hash"])
        .drop_duplicates(["topic", "excerpt_hash"])
        .groupby(["topic", "polarity"])
        .head(QUOTES_PER_POLARITY)
        .sort_values("polarity", kind="stable")
    )
    selected_indices = np.sort(selected.index)  # a mask, unlike `take`, does not concatenate the excerpts' chunks
    texts = excerpts[excerpts.index.isin(selected_indices)].to_numpy()[selected_indices.searchsorted(selected.index)]
    quotes: list[list[dict[str, Any]]] = [[] for _ in range(topic_count)]
    for row, text in zip(selected.itertuples(), texts, strict=True):
        start, end = (row.mark_start, row.mark_end) if row.mark_end else (None, None)
        quotes[row.topic].append({"polarity": POLARITIES[row.polarity], "text": text, "start": start, "end": end})
    return quotes
