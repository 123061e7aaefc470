"""`absa-summarize`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import absa_inference
from absa_corpora.cli.application import create_app, handle_cli_errors
from absa_corpora.reporting.terminal import print_line, print_table

MAX_TABLE_ROWS = 20
_COUNT_COLUMNS = ["reviews", "negative", "neutral", "positive"]

app = create_app()


@app.command(no_args_is_help=True)
def summarize(
    mentions: Annotated[Path, Argument(help="The .parquet, .jsonl or .csv file that absa-predict wrote.")],
    output: Annotated[Path | None, Option("--output", "-o", help="Write a page with charts and quotes.")] = None,
    by: Annotated[str | None, Option(help="Break topics down by this column. Dates are grouped by month.")] = None,
    json: Annotated[Path | None, Option(help="Write every topic's figures to this file.")] = None,
    topics: Annotated[Path | None, Option(help="A CSV or JSON file that maps terms to your own topics.")] = None,
) -> None:
    """Group mentions into topics, and list the topics with the most negative mentions."""
    with handle_cli_errors():
        summary = absa_inference.compute_summary(mentions, output, by=by, topics=topics, json=json)
        mention_count, topic_count = summary.topics.mentions.sum(), len(summary.topics)
        print_line(f"Reviews: {summary.review_count:,}. Mentions: {mention_count:,}. Topics: {topic_count:,}.")
        _print_counts(summary.topics, {"topic": "topic"})
        if by is not None:
            rows = summary.breakdown.join(summary.topics.topic).fillna({"value": "(missing)"})
            rows = rows.sort_values("negative", ascending=False, kind="stable")
            _print_counts(rows, {"topic": "topic", "value": by})


def _print_counts(frame: Any, header_by_column: dict[str, str]) -> None:
    rows = [
        [
            *(row[name][:60] for name in header_by_column),
            *(f"{row[name]:,}" for name in _COUNT_COLUMNS),
            f"{row['negative_share']:.0%} ({row['negative_share_low']:.0%}-{row['negative_share_high']:.0%})",
        ]
        for row in frame.head(MAX_TABLE_ROWS).to_dict("records")
    ]
    title = f"The {len(rows)} of {len(frame):,} rows with the most negative mentions:" * (len(rows) < len(frame))
    if rows:
        print_table(title, [*header_by_column.values(), *_COUNT_COLUMNS, "negative share (95% CI)"], rows)


if __name__ == "__main__":
    app(prog_name="absa-summarize")
