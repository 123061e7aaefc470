"""Hash a user's function or object by its code and data, to decide whether earlier output can be reused."""

import inspect
import io
import pickle
import secrets
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

from absa_corpora.utils.hashing import hash_values
from absa_corpora.utils.logging import logger
from absa_corpora.utils.user_code import is_user_module


def compute_fingerprint(name: str, value: Any) -> str:
    """Return a hash that is equal across processes, and covers bytecode, attributes, closures and referenced globals.

    A library's functions count by name. A value that refers to an unpicklable object gets a random fingerprint.
    """
    try:
        return _hash_pickle(value)
    except Exception as error:  # an object's `__reduce__` can raise any type
        logger.warning(
            "%s cannot be compared with an earlier version (%s), so this job cannot be resumed.", name, error
        )
        return secrets.token_hex(8)


def _hash_pickle(value: Any) -> str:
    _FingerprintPickler(buffer := io.BytesIO(), protocol=5).dump(value)
    return hash_values(buffer.getvalue())


class _FingerprintPickler(pickle.Pickler):
    """Replaces each object whose pickle omits its content, or varies between processes. The result is never loaded."""

    @cached_property
    def _visit_order(self) -> dict[Any, int]:
        return {}

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, str):  # the pickler's memo depends on which strings are interned
            return value.encode(errors="surrogatepass")
        if isinstance(value, set | frozenset):
            return sorted(map(_hash_pickle, value))
        if isinstance(value, ModuleType):
            return inspect.getsource(value) if is_user_module(value.__name__) else value.__name__
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names
        if isinstance(value, FunctionType | type):
            return self._describe_definition(value)
        if isinstance(value, staticmethod | classmethod) or hasattr(type(value), "cache_info"):
            return [value.__wrapped__]
        if isinstance(value, property | cached_property):
            return [value.fget if isinstance(value, property) else value.func]
        if hasattr(type(value), "data_ptr"):  # a torch tensor's pickle holds its address
            return [value.tolist()]
        return None

    def _describe_definition(self, value: FunctionType | type) -> Any:
        if not is_user_module(value.__module__) and "<" not in value.__qualname__:
            return value.__module__, value.__qualname__
        if value in self._visit_order:
            return [self._visit_order[value]]
        self._visit_order[value] = len(self._visit_order)
        if isinstance(value, type):
            return value.__bases__, {name: item for name, item in vars(value).items() if _is_content(name, item)}
        referenced = {name: value.__globals__.get(name) for name in _iter_names(value.__code__)}
        closure = [cell.cell_contents for cell in value.__closure__ or ()]
        return value.__code__, value.__defaults__, value.__kwdefaults__, closure, referenced, vars(value)


def _is_content(name: str, attribute: Any) -> bool:
    """Exclude the attributes that Python adds to a class."""
    return isinstance(attribute, FunctionType) or not name.startswith(("__", "_abc_"))


def _iter_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iter_names(constant)
