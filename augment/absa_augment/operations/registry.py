"""Resolve the `ops` and `code` arguments to the operations of one job."""

import pickle
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

lazy import cloudpickle

from absa_augment.operations.base import Operation, Requirements, get_requirements
from absa_augment.operations.built_in import BUILT_IN_OPERATIONS, DEFAULT_OPERATIONS
from absa_augment.operations.nlpaug_adapter import adapt_augmenter
from absa_augment.operations.user_operation import UserOperation
from absa_corpora.errors import InputError, format_option, require_choice
from absa_corpora.schema.operation_names import ORIGINAL, OperationChain, split_operation_names
from absa_corpora.utils.fingerprint import compute_fingerprint
from absa_corpora.utils.user_code import CodeFile, is_user_module

_KEYWORDS = {"none": (), "default": DEFAULT_OPERATIONS}
_RESERVED_NAMES = frozenset([*BUILT_IN_OPERATIONS, *_KEYWORDS, ORIGINAL])


class OperationRegistry:
    """The operations of one job. It can be pickled for a worker, which creates the user's operations once.

    Args:
        names: The names of the operations, in the order of their rows. `a+b` implies `a`.
        user_objects: The user's functions, classes and nlpaug augmenters, by name.
        code_file: A file whose definitions `names` can refer to.

    Attributes:
        chains: What to run on each sentence, with `a` before `a+b`.
        operations: The operation of each step.
        requirements: The union of the operations' requirements.
    """

    def __init__(
        self, names: Sequence[str], user_objects: Mapping[str, Any] | None = None, code_file: CodeFile | None = None
    ) -> None:
        self._names, self._user_objects, self._code_file = names, user_objects or {}, code_file
        prefixes = (prefix for name in names for prefix in OperationChain.parse(name).list_prefixes())
        self.chains = chains = list(dict.fromkeys(prefixes))
        self.operations = {step: self._create_operation(step) for step in dict.fromkeys(c.steps[-1] for c in chains)}
        for chain in chains:
            if len(chain.steps) > 1 and get_requirements(self.operations[chain.steps[-1]]).opinions:
                raise InputError(
                    f"{format_option('ops')} has {chain.name!r}, but {chain.steps[-1]} needs the parse of the "
                    "original, so it must come first."
                )
        requirements = list(map(get_requirements, self.operations.values()))
        self.requirements = Requirements(any(r.phrases for r in requirements), any(r.opinions for r in requirements))

    @property
    def needs_english(self) -> bool:
        """Whether an operation depends on the English parser or word lists. A user's own may not."""
        return any(self.requirements) or not all(isinstance(each, UserOperation) for each in self.operations.values())

    def compute_fingerprints(self) -> dict[str, str]:
        """Return a hash of the code of each user operation, so that a changed one does not resume an earlier job."""
        fingerprints = {name: compute_fingerprint(name, value) for name, value in self._user_objects.items()}
        if self._code_file:
            names = sorted(self.operations.keys() - _RESERVED_NAMES - self._user_objects.keys())
            fingerprints |= dict.fromkeys(names, self._code_file.fingerprint)
        return fingerprints

    def __reduce__(self) -> tuple[Callable[[bytes], OperationRegistry], tuple[bytes]]:
        return _unpickle_registry, (self.pickled_arguments,)

    @cached_property
    def pickled_arguments(self) -> bytes:
        """The user's objects are serialized by value, as a worker may be unable to import their module."""
        names = {getattr(value, "func", value).__module__ for value in self._user_objects.values()}
        modules = [sys.modules[name] for name in names & sys.modules.keys() if is_user_module(name)]
        try:
            with ExitStack() as stack:
                for module in modules:
                    cloudpickle.register_pickle_by_value(module)
                    stack.callback(cloudpickle.unregister_pickle_by_value, module)
                return bytes(cloudpickle.dumps((self._names, self._user_objects, self._code_file)))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"An operation in ops cannot be sent to the workers ({error}). Define it in a file, and pass that as "
                f"{format_option('code')}."
            ) from None

    def _create_operation(self, name: str) -> Operation:
        if name in BUILT_IN_OPERATIONS:
            return BUILT_IN_OPERATIONS[name]
        file_definitions = self._code_file.load_definitions() if self._code_file else {}
        definition: Any = self._user_objects.get(name, file_definitions.get(name))
        if not _is_operation(definition):
            file_names = self._code_file.list_callables() if self._code_file else ()
            choices = [each for each in (*BUILT_IN_OPERATIONS, *self._user_objects, *file_names) if each != name]
            require_choice(format_option("ops"), name, choices)
        return adapt_augmenter(definition) if hasattr(definition, "augment") else UserOperation(name, definition)


def resolve_operations(ops: Any, code: str | Path | None = None) -> OperationRegistry:
    """Return the registry for the arguments of `mix`.

    Raises:
        InputError: A name is unknown or ambiguous, or `ops` uses nothing from `code`.
    """
    names, user_objects = list[str](), dict[str, Any]()
    for item in ["default"] if ops is None else [ops] if isinstance(ops, str) or _is_operation(ops) else ops:
        if isinstance(item, str):
            names += [each for name in split_operation_names(item) for each in _KEYWORDS.get(name, [name])]
        else:
            names.append(name := _get_operation_name(item))
            if name in _RESERVED_NAMES or user_objects.setdefault(name, item) is not item:
                raise InputError(f"ops has a second operation named {name!r}. Rename it, or set its `name` attribute.")
    code_file = None if code is None else CodeFile.read(code)
    if code_file and (clashes := _RESERVED_NAMES.intersection(code_file.list_callables())):
        raise InputError(f"{code} defines {min(clashes)!r}, which is a built-in name. Rename it.")
    chains = {prefix for name in names for prefix in OperationChain.parse(name).list_prefixes()}
    registry = OperationRegistry(
        [chain.name for chain in sorted(chains, key=_compute_sort_key)], user_objects, code_file
    )
    if code_file and not registry.operations.keys() - _RESERVED_NAMES - user_objects.keys():
        example = f"default,{next(iter(code_file.list_callables()), 'NAME')}"
        raise InputError(f"No operation of {code} is selected. Name one, as in {format_option('ops', example)}.")
    return registry


def _compute_sort_key(chain: OperationChain) -> list[tuple[int, str]]:
    """Order the built-in operations first, so that the shards do not depend on the order of `ops`."""
    names = list(BUILT_IN_OPERATIONS)
    return [(names.index(step) if step in names else len(names), step) for step in chain.steps]


def _is_operation(value: Any) -> bool:
    return callable(value) or hasattr(value, "augment")


def _get_operation_name(operation: Any) -> str:
    if not _is_operation(operation):
        raise InputError(f"ops has {operation!r:.40}. Give names, functions, classes or nlpaug augmenters.")
    function = getattr(operation, "func", operation)  # of a functools.partial
    name = getattr(operation, "name", None) or getattr(function, "__name__", type(function).__name__)
    if not isinstance(name, str) or not re.fullmatch(r"[^+]+", name):
        raise InputError(f"ops has an operation named {name!r}. Set its `name` attribute to a string with no '+'.")
    return name.strip("<>")


@lru_cache(maxsize=1)
def _unpickle_registry(pickled_arguments: bytes) -> OperationRegistry:
    return OperationRegistry(*pickle.loads(pickled_arguments))
