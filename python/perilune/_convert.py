"""Python's values as the native module takes them."""

import os
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

StrPath = str | os.PathLike[str]


def floats(values: ArrayLike, shape: tuple[int | None, ...], name: str) -> NDArray[np.float32]:
    """A side of ``shape`` that is None may have any length."""
    with np.errstate(over="ignore"):
        array = np.asarray(values, dtype=np.float32)
    if array.shape != shape and (
        array.ndim != len(shape)
        or any(side not in (None, own) for side, own in zip(shape, array.shape, strict=True))
    ):
        raise ValueError(f"{name} must have the shape {str(shape).replace('None', 'n')}, not {array.shape}")
    return array


def check_least(least: int, **numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < least:
            raise ValueError(f"`{name}` must be at least {least}, not {number}")


def as_flag(value: object) -> str:
    """As it would be written on the command line."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        return ",".join(map(as_flag, value))
    return str(value)


def as_flags(settings: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(name, as_flag(value)) for name, value in settings.items() if value is not None]
