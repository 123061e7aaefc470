"""Load the operations and recipes that a user defines in a Python file, and report their exceptions."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from absa_corpora.errors import ExecutionError, InputError, format_option
from absa_corpora.utils.hashing import hash_values


class CodeFile(NamedTuple):
    """The file of `--code`. It holds the source, so that workers run the same version and need no copy of the file."""

    path: Path
    source: bytes

    @classmethod
    def read(cls, path: str | Path) -> "CodeFile":
        if not Path(path).is_file():
            raise InputError(f"{format_option('code')}: {path} is not a file. Give a Python file.")
        return cls(Path(path).absolute(), Path(path).read_bytes())

    @property
    def fingerprint(self) -> str:
        return hash_values(self.source)

    def load_definitions(self) -> dict[str, Any]:
        """Return the file's public global names. It is executed once per process."""
        return {name: value for name, value in vars(_execute(self)).items() if not name.startswith("_")}

    def list_callables(self) -> list[str]:
        """Return the names of the public functions and classes that the file defines, and of their instances."""
        module_name = _execute(self).__name__
        definitions = self.load_definitions().items()
        return [name for name, value in definitions if getattr(value, "__module__", None) == module_name]


@cache
def _execute(code_file: CodeFile) -> ModuleType:
    """As in a script, the modules in the file's directory can be imported."""
    module = ModuleType(f"absa_user_code_{code_file.fingerprint}")
    module.__file__, sys.modules[module.__name__] = str(code_file.path), module
    if (directory := str(code_file.path.parent)) not in sys.path:
        sys.path.append(directory)
    with translate_user_errors(f"Importing {code_file.path}"):
        exec(compile(code_file.source, code_file.path, "exec"), vars(module))
    return module


@contextmanager
def translate_user_errors(description: str, *passthrough_types: type[Exception]) -> Iterator[None]:
    """Raise an exception of user code as an InputError that names `description` and the user's innermost line."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (InputError, ExecutionError, MemoryError, *passthrough_types)):
            raise
        frames = [
            f" ({Path(frame.f_code.co_filename).name}, line {line_number})"
            for frame, line_number in traceback.walk_tb(error.__traceback__)
            if is_user_module(frame.f_globals.get("__name__"))
        ]
        message = " ".join(str(error).split())
        raise InputError(f"{description} raised {type(error).__name__}: {message}{''.join(frames[-1:])}") from error


def is_user_module(name: str | None) -> bool:
    """Whether the module `name` is not part of the standard library, an installed package or robust-absa."""
    package = (name or "").partition(".")[0]
    if package in (*sys.stdlib_module_names, "absa_corpora", "absa_augment", "absa_train"):
        return False
    path = Path(getattr(sys.modules.get(package), "__file__", None) or "")
    return package == "__main__" or not {"site-packages", "dist-packages"} & set(path.parts)
