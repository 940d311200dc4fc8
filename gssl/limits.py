"""Refusing an option's value with a message that names what is allowed."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from gssl.errors import InputError

NONE = "(none)"  # the label that says: I read it, and it is none of these
MAX_CLASSES = 1000


def with_none_spelled(label: Any) -> Any:
    """Return NONE if the label is that in any letter case, and otherwise the label itself."""
    return NONE if isinstance(label, str) and label.strip().lower() == NONE else label


def check_choice(option: str, value: Any, choices: Collection[str]) -> None:
    """Raise an `InputError` that lists the `choices`, unless the option's value is one of them."""
    if value not in choices:
        raise InputError(f"There is no {option} {value!r}. Choose from: {', '.join(choices)}.")


def check_count(option: str, value: Any, least: int) -> None:
    """Raise an `InputError` unless the option's value is a whole number of `least` or more."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{option} must be a whole number, {least} or more, and is {value!r}.")


def check_number(option: str, value: Any, low: float, high: float = math.inf) -> None:
    """Raise an `InputError` unless the option's value is a number from `low` to `high`."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        allowed = f"{low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
        raise InputError(f"{option} must be a number, {allowed}, and is {value!r}.")
