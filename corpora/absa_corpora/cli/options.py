"""The command-line options for reading a corpus, which every command that takes one has."""

import inspect
from collections.abc import Callable
from functools import wraps
from itertools import count
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from absa_corpora.cli.application import handle_cli_errors
from absa_corpora.schema.input_options import Input

InputFactory = Callable[[str], Input]
"""Combines a CORPUS argument with the command's reading options."""


def _parse_input_options(
    columns: Annotated[
        list[str] | None, Option(help="Columns whose names are not the usual ones: text=Body,aspect=Topic.")
    ] = None,
    labels: Annotated[str | None, Option(help="What the labels mean: 0=negative,1=neutral,2=positive.")] = None,
    occurrence: Annotated[str | None, Option(help="first, all or in-order, for a repeated term.")] = None,
    sheet: Annotated[str | None, Option(help="The sheet of a workbook.")] = None,
    skip_invalid: Annotated[
        bool, Option("--skip-invalid", help="Continue without invalid rows, and write them to OUTPUT.rejects.csv.")
    ] = False,
) -> dict[str, Any]:
    return locals() | {"columns": ",".join(columns or ())}


def add_input_options(function: Callable[..., None]) -> Callable[..., None]:
    """Replace the parameter `create_input` of a command by the reading options, and apply `handle_cli_errors`."""
    added_parameters = inspect.signature(_parse_input_options).parameters

    @wraps(function)
    def run_command(**arguments: Any) -> None:
        options = _parse_input_options(**{name: arguments.pop(name) for name in added_parameters})
        output, input_counter = Path(arguments.get("output") or "absa").absolute(), count(1)

        def create_input(corpus: str) -> Input:
            number = next(input_counter)
            return Input(corpus, rejects=Path(f"{output}.rejects{f'-{number}' * (number > 1)}.csv"), **options)

        with handle_cli_errors():
            function(create_input=create_input, **arguments)

    parameters = dict(inspect.signature(function).parameters) | dict(added_parameters)
    del parameters["create_input"]
    run_command.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
    run_command.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    return run_command
