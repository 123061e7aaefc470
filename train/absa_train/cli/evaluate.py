"""`absa-eval`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import absa_train
from absa_corpora.cli.application import create_app
from absa_corpora.cli.options import InputFactory, add_input_options
from absa_corpora.reporting.terminal import print_table
from absa_train.cli.options import DeviceOption, PrecisionOption
from absa_train.reporting.tables import build_score_tables

app = create_app()


@app.command(no_args_is_help=True)
@add_input_options
def evaluate(
    create_input: InputFactory,
    runs: Annotated[list[Path], Argument(help="Directories from absa-train. Seeds of one setting are averaged.")],
    test: Annotated[list[str], Option(help="A labelled corpus, a probe, or a name such as arts-laptop. Repeatable.")],
    json: Annotated[Path | None, Option(help="Also write every figure to this file.")] = None,
    html: Annotated[Path | None, Option(help="Also write a page, with confusion matrices and errors.")] = None,
    markdown: Annotated[Path | None, Option(help="Also write the tables as Markdown.")] = None,
    latex: Annotated[Path | None, Option(help="Also write the tables as LaTeX.")] = None,
    plot: Annotated[Path | None, Option(help="Draw the scores against a setting, as .svg, .png or .pdf.")] = None,
    against: Annotated[str, Option(help="The setting for --plot.")] = "alpha",
    reliability: Annotated[Path | None, Option(help="Draw accuracy against confidence, as .svg, .png or .pdf.")] = None,
    device: DeviceOption = "auto",
    precision: PrecisionOption = "auto",
) -> None:
    """Score runs side by side: accuracy, macro-F1, ARS, and each strategy."""
    result = absa_train.compare(
        runs,
        list(map(create_input, test)),
        json=json,
        html=html,
        markdown=markdown,
        latex=latex,
        plot=plot,
        against=against,
        reliability=reliability,
        device=device,
        precision=precision,
    )
    for table in build_score_tables(result["tests"]):
        print_table(*table)


if __name__ == "__main__":
    app(prog_name="absa-eval")
