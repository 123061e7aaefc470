"""Import a package's public names on first use, so that `--help` does not import torch or spaCy."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from absa_corpora.utils.random_state import preserve_random_state


def create_lazy_getattr(package: str, names_by_module: Mapping[str, Sequence[str]]) -> Callable[[str], Any]:
    """Return the `__getattr__` of `package`. The keys of `names_by_module` are relative to it."""
    module_by_name = {name: module for module, names in names_by_module.items() for name in names}

    @cache
    def import_attribute(name: str) -> Any:
        if name not in module_by_name:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        with preserve_random_state():
            import_module("rich.style")  # it draws a random number on import, which other libraries trigger later
            return getattr(import_module(f"{package}.{module_by_name[name]}"), name)

    return import_attribute
