"""`absa-predict`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import absa_train
from absa_corpora.cli.application import create_app
from absa_corpora.cli.options import InputFactory, add_input_options
from absa_corpora.reporting.terminal import print_line, print_table
from absa_corpora.schema.records import POLARITIES
from absa_train.cli.options import DeviceOption, PrecisionOption
from absa_train.reporting.saliency_report import print_explanations

app = create_app()
_MAX_PRINTED_ROWS = 50


@app.command(no_args_is_help=True)
@add_input_options
def predict(
    create_input: InputFactory,
    run: Annotated[Path, Argument(help="A directory from absa-train.")],
    corpus: Annotated[str | None, Argument(help="A file, a directory or a name. It needs no labels.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="A .parquet, .jsonl or .csv file to write.")] = None,
    text: Annotated[str | None, Option(help="One text, instead of a corpus.")] = None,
    aspect: Annotated[list[str] | None, Option(help="A term to judge wherever it occurs. Repeatable.")] = None,
    aspects: Annotated[
        Path | None, Option(metavar="TERMS_FILE", help="Judge every mention of these terms, one a line, in raw texts.")
    ] = None,
    extract: Annotated[bool, Option("--extract", help="Ignore the corpus's own aspects, and extract them.")] = False,
    explain: Annotated[bool, Option("--explain", help="Show which words each prediction rests on.")] = False,
    html: Annotated[Path | None, Option(help="Write the explanations to this page.")] = None,
    versus: Annotated[Path | None, Option(help="A second run, to explain beside the first.")] = None,
    device: DeviceOption = "auto",
    precision: PrecisionOption = "auto",
) -> None:
    """Give the polarity of each aspect. From raw reviews, extract the aspects first. Run again, it resumes."""
    row_count, predictions, explanations = absa_train.predict(
        run,
        None if corpus is None else create_input(corpus),
        output,
        text=text,
        aspect=aspect or (),
        aspects=aspects,
        extract=extract,
        whole_text=text is not None and create_input(text).parse_columns().get("aspect") == "",
        explain=explain,
        html=html,
        versus=versus,
        device=device,
        precision=precision,
    )
    if predictions is None:
        print_line(f"Wrote {row_count} predictions to {output}")
    else:
        columns = ["aspect", "start", "prediction", *(f"p_{name}" for name in POLARITIES)] + ["text"] * bool(corpus)
        title = f"The first {_MAX_PRINTED_ROWS} of {row_count}. Use -o to write them all."
        rows = predictions[columns].head(_MAX_PRINTED_ROWS).astype(object).fillna("").itertuples(index=False)
        cells = [[f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row] for row in rows]
        print_table(title * (row_count > _MAX_PRINTED_ROWS), columns, cells)
    if html:
        print_line(f"Wrote {html}")
    else:
        print_explanations(explanations)


if __name__ == "__main__":
    app(prog_name="absa-predict")
