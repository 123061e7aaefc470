"""`absa-summarize`."""

from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from absa_corpora.errors import InputError, format_option
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.storage.atomic_writes import replace_atomically
from absa_corpora.utils.logging import log_warnings
from absa_inference.summary.aggregation import Summary, aggregate_mentions
from absa_inference.summary.loading import load_mentions
from absa_inference.summary.reporting import iter_json_lines, render_page
from absa_inference.summary.topic_mapping import TopicMapping, load_topic_mapping


def summarize(
    mentions: pd.DataFrame | str | Path,
    output: str | Path | None = None,
    *,
    by: str | None = None,
    topics: TopicMapping | None = None,
    json: str | Path | None = None,
) -> pd.DataFrame:
    """Group mentions into topics, and count each topic's mentions and reviews by polarity.

    Args:
        mentions: Predictions, or the .parquet, .jsonl or .csv file that `absa-predict` wrote.
        output: A file for the HTML page.
        by: A column to break each topic down by. Dates are grouped by month.
        topics: `{term: topic}`, `{topic: [terms]}`, or a CSV or JSON file. Other terms are grouped automatically.
        json: A file for a list with one object per topic.

    Returns:
        A row per topic, most negative mentions first. With `by`, a row per topic and value, with no quotes: the
        values are in a column of that name, or in `input_<by>` if the summary has such a column itself.

    Raises:
        InputError: `mentions`, `by` or `topics` is invalid, or an output would overwrite an input.
    """
    summary = compute_summary(mentions, output, by=by, topics=topics, json=json)
    if by is None:
        return summary.topics
    frame = summary.topics[["topic", "terms"]].join(summary.breakdown, how="right").reset_index(drop=True)
    values = frame.pop("value")
    frame.insert(1, f"input_{by}" if by in frame else by, values)
    return frame


def compute_summary(
    mentions: pd.DataFrame | str | Path,
    output: str | Path | None = None,
    *,
    by: str | None = None,
    topics: TopicMapping | None = None,
    json: str | Path | None = None,
) -> Summary:
    """Do what `summarize` does, and return the totals and the breakdown together.

    Args:
        mentions, output, by, topics, json: As in `summarize`.

    Returns:
        The topics, their breakdown, the number of reviews and the notices.

    Raises:
        InputError: `mentions`, `by` or `topics` is invalid, or an output would overwrite an input.
    """
    if not isinstance(mentions, pd.DataFrame | str | Path):
        raise InputError(f"mentions is of type {type(mentions).__name__}. Give a DataFrame or the path of a file.")
    outputs: list[Path] = []
    for parameter, path in (("output", output), ("json", json)):
        if path is not None:
            try:
                check_output_paths([*outputs, path], [mentions, topics])
                if Path(path).is_dir():
                    raise InputError(f"{path} is a directory. Give the path of a file.")
            except InputError as error:
                raise InputError(f"{format_option(parameter)}: {error}") from None
            outputs.append(Path(path))
    topic_by_key = {} if topics is None else load_topic_mapping(topics)
    source = Path(mentions) if isinstance(mentions, str) else mentions
    summary = aggregate_mentions(load_mentions(source, by), by, topic_by_key)
    log_warnings(summary.notices)
    with ExitStack() as stack:  # neither output is replaced until both are written
        if output is not None:
            stack.enter_context(replace_atomically(Path(output))).write_text(render_page(summary), "utf-8")
        if json is not None:
            with stack.enter_context(replace_atomically(Path(json))).open("w", encoding="utf-8") as file:
                file.writelines(iter_json_lines(summary))
    return summary
