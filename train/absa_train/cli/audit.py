"""`absa-audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import absa_train
from absa_corpora.cli.application import create_app
from absa_corpora.cli.options import InputFactory, add_input_options
from absa_corpora.reporting.terminal import print_line, print_table
from absa_train.cli.options import DeviceOption, PrecisionOption

app = create_app()
_MAX_PRINTED_ROWS = 20


@app.command(no_args_is_help=True)
@add_input_options
def audit(
    create_input: InputFactory,
    corpus: Annotated[str, Argument(help="A labelled file, a directory or a name.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv, .jsonl or .parquet file for all rows.")
    ] = None,
    folds: Annotated[int, Option(help="The number of models to train.")] = 5,
    model: Annotated[str | None, Option(help="A Hugging Face encoder or a directory. [default: roberta-base]")] = None,
    epochs: Annotated[int | None, Option(help="[default: as in absa-train]")] = None,
    seed: Annotated[int, Option(help="Decides the folds and the models.")] = 0,
    device: DeviceOption = "auto",
    precision: PrecisionOption = "auto",
) -> None:
    """List the labels that are most likely to be wrong, from out-of-fold predictions. Run again, it resumes."""
    settings = {"model": model, "epochs": epochs, "seed": seed, "device": device, "precision": precision}
    frame = absa_train.audit(create_input(corpus), output, folds=folds, **settings)
    top = frame.head(_MAX_PRINTED_ROWS)[["location", "aspect", "polarity", "prediction", "p_label", "text"]]
    rows = top.assign(p_label=top.p_label.map("{:.3f}".format), text=top.text.str[:200]).itertuples(index=False)
    print_table(f"The {len(top)} most suspect of {len(frame):,} labels", list(top), rows)
    if output:
        print_line(f"Wrote {output}")


if __name__ == "__main__":
    app(prog_name="absa-audit")
