"""The exceptions that the commands print as one line, and the notation for options in their messages."""

from collections.abc import Collection


class InputError(ValueError):
    """Invalid data or an invalid option. The message is one line: the file, the location, the cause and the remedy."""


class ExecutionError(RuntimeError):
    """A failure of the machine, such as a lost worker, exhausted memory or a failed download. A retry may succeed."""


def format_option(parameter: str, value: object = None) -> str:
    """Name a Python parameter and its command-line option, as in `overwrite=True (--overwrite)`."""
    flag = f"--{parameter.replace('_', '-')}"
    if value is None:
        return f"{parameter} ({flag})"
    return f"{parameter}={value!r} ({flag}{'' if value is True else f' {value}'})"


def require_choice(description: str, value: object, choices: Collection[object]) -> None:
    """Raise InputError if `value`, which `description` names, is not in `choices`."""
    if value not in list(choices):
        raise InputError(f"{description}: {value!r} is not known. Use one of: {', '.join(map(str, choices))}.")


def require_positive(parameter: str, value: int) -> None:
    if value < 1:
        raise InputError(f"{format_option(parameter)} is {value}. Give 1 or more.")
