"""The apostrophe that stops a spreadsheet from evaluating a CSV cell as a formula."""

import re

# A cell that already starts with such an apostrophe gets another, so that unescaping is exact.
FORMULA_START = re.compile(r"^(?='*\s*[=+\-@])(?![+-]?\d+(?:\.\d+)?$)")


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell[1:]) else cell
