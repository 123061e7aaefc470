"""`absa-train`."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option
from typer.core import TyperCommand

import absa_train
from absa_corpora.cli.application import create_app, handle_cli_errors
from absa_corpora.errors import InputError
from absa_corpora.reporting.terminal import print_line
from absa_train.config.grid import GRID_AXES
from absa_train.config.settings import BUILT_IN_RECIPES, Settings

app = create_app()


def _create_option(name: str, text: str) -> Any:
    default = getattr(Settings, name)
    return Option(
        help=text if default is None else f"{text} [default: {default}]",
        metavar="VALUES" if name in GRID_AXES else None,
    )


class _MultiValueCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Let `--seed 1 2 3` mean `--seed 1,2,3`."""
        merged: list[str] = []
        for arg in args:
            if len(merged) > 1 and merged[-2].removeprefix("--") in GRID_AXES and re.fullmatch(r"[\d.][\d.,e-]*", arg):
                merged[-1] += f",{arg}"
            else:
                merged.append(arg)
        return super().parse_args(ctx, merged)


@app.command(cls=_MultiValueCommand, no_args_is_help=True)
def train(
    context: Context,
    shards: Annotated[Path, Argument(help="A directory from `absa-augment mix`.")],
    output: Annotated[Path, Option("--output", "-o", help="The directory to write the run to.")],
    recipe: Annotated[
        str | None, _create_option("recipe", f"{', '.join(BUILT_IN_RECIPES)}, or a name in --code.")
    ] = None,
    code: Annotated[Path | None, Option(help="A Python file with your own recipe, which --recipe names.")] = None,
    model: Annotated[
        str | None, _create_option("model", "A Hugging Face encoder or a directory. [default: roberta-base]")
    ] = None,
    head: Annotated[
        str | None, _create_option("head", "span or pair. [default: span, or pair if all aspects are categories]")
    ] = None,
    epochs: Annotated[int | None, _create_option("epochs", "[default: 5, or up to 20 on a small corpus]")] = None,
    lr: Annotated[list[str] | None, _create_option("lr", "The peak rate. [default: by the encoder's width]")] = None,
    batch_size: Annotated[int | None, _create_option("batch_size", "Labelled aspects per step.")] = None,
    seed: Annotated[list[str] | None, _create_option("seed", "Several give one run each.")] = None,
    ops: Annotated[str | None, _create_option("ops", "The operations to take variants from, with commas.")] = None,
    views: Annotated[int | None, _create_option("views", "Variants per example. [default: one per operation]")] = None,
    alpha: Annotated[list[str] | None, _create_option("alpha", "The weight of the consistency term.")] = None,
    divergence: Annotated[str | None, _create_option("divergence", "kl, reverse-kl or js.")] = None,
    beta: Annotated[list[str] | None, _create_option("beta", "The weight of CLEAN's IV term.")] = None,
    iv_form: Annotated[str | None, _create_option("iv_form", "code (as its authors released it) or paper.")] = None,
    init: Annotated[str | None, _create_option("init", "A trained run to start from.")] = None,
    fraction: Annotated[float | None, _create_option("fraction", "The share of the sentences to train on.")] = None,
    dropout: Annotated[float | None, _create_option("dropout", "In the encoder and the head.")] = None,
    optimizer: Annotated[str | None, _create_option("optimizer", "adamw, or adam with an L2 term.")] = None,
    weight_decay: Annotated[float | None, _create_option("weight_decay", "AdamW's decay, or Adam's L2 weight.")] = None,
    clip: Annotated[float | None, _create_option("clip", "The limit on the gradient's norm, or 0 for none.")] = None,
    schedule: Annotated[str | None, _create_option("schedule", "linear (with warm-up) or constant.")] = None,
    select: Annotated[str | None, _create_option("select", "Keep the best epoch on dev, or the last.")] = None,
    patience: Annotated[
        int | None, _create_option("patience", "Stop after this many epochs with no gain on dev.")
    ] = None,
    max_tokens: Annotated[int | None, _create_option("max_tokens", "A longer text is split into windows.")] = None,
    device: Annotated[str | None, _create_option("device", "auto, cpu or cuda.")] = None,
    precision: Annotated[str | None, _create_option("precision", "auto, bf16 or fp32.")] = None,
    compile: Annotated[bool | None, Option(help="Compile the encoder's layers, for long runs.")] = None,
    cuda_graphs: Annotated[bool | None, Option(help="Replay each step from a CUDA graph. [default: on]")] = None,
    extract: Annotated[
        bool | None, Option(help="Also train a tagger, to read raw reviews. [default: on for the robust recipe]")
    ] = None,
    extract_model: Annotated[str | None, Option(help="The tagger's encoder. [default: that of --model]")] = None,
    config: Annotated[
        str | None, Option(help="A TOML file of settings, or a preset's name. Options override it.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the run in the directory.")] = False,
) -> None:
    """Train a model on shards. Run again, it resumes.

    --seed, --lr, --alpha and --beta take several values. The grid is run, and the best setting on dev is kept.
    """
    with handle_cli_errors():
        options = {name: value for name, value in context.params.items() if value not in (None, (), [])}
        options |= {name: _parse_numbers(name, options[name]) for name in GRID_AXES if name in options}
        runs = absa_train.train(**options)
        for run in runs if os.environ.get("RANK", "0") == "0" else ():
            accuracy = run.metadata["dev_accuracy"]
            score = "" if accuracy is None else f", dev accuracy {accuracy:.2f}"
            print_line(f"{run.path}: epoch {run.metadata['epoch']}{score}")


def _parse_numbers(name: str, arguments: list[str]) -> list[float]:
    try:
        return list(map(int if name == "seed" else float, " ".join(arguments).replace(",", " ").split()))
    except ValueError:
        expected = "integers" if name == "seed" else "numbers"
        raise InputError(f"--{name} is {' '.join(arguments)!r}. Give one or more {expected}.") from None
