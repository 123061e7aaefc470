"""Print lines and tables, with control characters escaped."""

import sys
from collections.abc import Iterable, Sequence

from absa_corpora.utils.logging import escape_control_characters


def print_line(text: str) -> None:
    print(escape_control_characters(text))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD)
    for index, name in enumerate(header):
        table.add_column(Text(escape_control_characters(name)), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(escape_control_characters(cell)) for cell in row))
    if title:
        print_line(title)
    Console(width=None if sys.stdout.isatty() else 240).print(table)
