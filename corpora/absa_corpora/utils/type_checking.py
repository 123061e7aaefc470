"""Check a value against a type annotation at run time. GPU hosts have no validation library."""

import math
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints, is_typeddict

from absa_corpora.errors import InputError, require_choice

_TYPE_NAMES = {int: "an integer", float: "a number", bool: "True or False", str: "a string", dict: "a mapping"}


class Bounds(NamedTuple):
    """An inclusive range, as the metadata of an `Annotated` number."""

    minimum: float
    maximum: float = math.inf


def check_type(value: Any, annotation: Any, description: str) -> Any:
    """Return `value`, converted to a float where `annotation` is a float.

    `annotation` is a class, `Literal`, `X | None`, `Annotated[X, Bounds]`, a TypedDict, or a list, tuple or dict of
    one of those. Keys that a TypedDict does not declare are ignored.

    Raises:
        InputError: `value`, which `description` names, does not match `annotation`.
    """
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        (inner_type,) = set(arguments) - {NoneType}
        return None if value is None else check_type(value, inner_type, description)
    if origin is Literal:
        require_choice(description, value, arguments)
    elif origin is Annotated:
        value, (minimum, maximum) = check_type(value, arguments[0], description), arguments[1]
        if not (minimum <= value <= maximum and value != math.inf):
            limits = f"at least {minimum}" if maximum == math.inf else f"a value from {minimum} to {maximum}"
            raise InputError(f"{description} is {value!r}. Give {limits}.")
    elif is_typeddict(annotation):
        check_type(value, dict, description)
        for key, field_type in get_type_hints(annotation).items():
            if key in value or key in annotation.__required_keys__:
                check_type(value.get(key), field_type, f"{description}.{key}")
    elif origin:
        check_type(value, origin, description)
        for index, item in value.items() if origin is dict else enumerate(value):
            check_type(item, arguments[origin is dict], f"{description}[{index!r}]")
    elif annotation is not Any:
        accepted_types = (int, float) if annotation is float else annotation
        if not isinstance(value, accepted_types) or isinstance(value, bool) != (annotation is bool):
            expected = _TYPE_NAMES.get(annotation, f"a {annotation.__name__}")
            raise InputError(f"{description} is {value!r:.60}. Give {expected}.")
        return float(value) if annotation is float else value
    return value
