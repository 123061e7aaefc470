"""The Typer application of a command, with its logging and error handling."""

import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from absa_corpora.errors import ExecutionError, InputError
from absa_corpora.utils.logging import escape_control_characters, logger


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(escape_control_characters(record.getMessage()), file=sys.stderr)


def create_app(**options: Any) -> typer.Typer:
    return typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, **options)


@contextmanager
def handle_cli_errors() -> Iterator[None]:
    """Log to stderr, and convert the errors that a user can fix into one line and exit status 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    handler, previous_level = _StderrHandler(), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    except (InputError, ExecutionError, OSError) as error:
        logger.error("error: %s", error)
        for line in getattr(error, "__notes__", ()):
            logger.error("  %s", line)
        raise SystemExit(1) from None
    except MemoryError:
        logger.error("error: the machine ran out of memory. Free some, or use less input or a smaller model.")
        raise SystemExit(1) from None
    except ModuleNotFoundError as error:
        logger.error("error: %s. Install robust-absa with its dependencies.", error)
        raise SystemExit(1) from None
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)
