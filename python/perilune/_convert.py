"""Python's values as the native module takes them."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

StrPath = str | os.PathLike[str]
Names = str | Sequence[str] | None

LARGEST_SEED = 2**64 - 1

# The (throttle, turn) of each discrete action.
DISCRETE_ACTIONS = np.array([[-1, 0], [-1, -1], [-1, 1], [1, 0], [1, -1], [1, 1]], np.float32)


class Frozen:
    """Refuses assignments, which the native object behind it would never see."""

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            kind = type(self).__name__
            raise AttributeError(
                f"a {kind} cannot be changed, so `{name}` cannot be set: make another {kind}"
            )
        super().__setattr__(name, value)


def floats(values: ArrayLike, shape: tuple[int | None, ...], name: str) -> NDArray[np.float32]:
    """A side of ``shape`` that is None may have any length."""
    try:
        with np.errstate(over="ignore"):
            array = np.asarray(values, dtype=np.float32)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be an array of numbers in the shape {_shape_text(shape)}, "
            f"and this {type(values).__name__} is not one"
        ) from error
    if array.shape != shape and (
        array.ndim != len(shape)
        or any(side not in (None, own) for side, own in zip(shape, array.shape, strict=True))
    ):
        raise ValueError(f"{name} must have the shape {_shape_text(shape)}, not {array.shape}")
    return array


def _shape_text(shape: tuple[int | None, ...]) -> str:
    return str(shape).replace("None", "n")


def action_bytes(action: Any, batch: tuple[int, ...], commands: int | None, name: str) -> bytes:
    """Without a number of ``commands``, the actions are discrete."""
    if commands is not None:
        return floats(action, (*batch, commands), name).tobytes()
    rule = f"a discrete action is a whole number from 0 to 5, in the shape {batch}"
    try:
        chosen = np.asarray(action)
    except ValueError as error:
        raise ValueError(f"{rule}, and {name} is a {type(action).__name__} of unlike parts") from error
    if chosen.shape != batch or chosen.dtype.kind not in "iu":
        raise ValueError(f"{rule}, and {name} is {chosen.dtype} in the shape {chosen.shape}")
    if (is_wrong := (chosen < 0) | (chosen >= len(DISCRETE_ACTIONS))).any():
        raise ValueError(f"{rule}, not {chosen[is_wrong][0]}")
    return np.asarray(DISCRETE_ACTIONS[chosen]).tobytes()


def check_discrete(discrete: bool, commands: Sequence[str]) -> None:
    if discrete and list(commands) != ["throttle", "turn"]:
        raise ValueError("discrete actions have only the commands throttle and turn: give `commands=None`")


def check_least(least: int, **numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < least:
            raise ValueError(f"`{name}` must be at least {least}, not {number}")


def check_seeds(*seeds: int | None) -> None:
    for seed in seeds:
        if seed is not None and seed > LARGEST_SEED:
            raise ValueError(f"`seed` must be at most {LARGEST_SEED}, not {seed}")
        if seed is not None and seed < 0:
            raise ValueError(f"`seed` must be at least 0, not {seed}")


def as_flag(value: object) -> str:
    """As it would be written on the command line."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        return ",".join(map(as_flag, value))
    return str(value)


def as_flags(settings: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(name, as_flag(value)) for name, value in settings.items() if value is not None]


def as_interface(
    senses: Names, commands: Names, decide_every: int | None, grounds: int | None
) -> tuple[str | None, str | None, int | None, int | None]:
    check_least(1, decide_every=decide_every, grounds=grounds)
    return (
        None if senses is None else as_flag(senses),
        None if commands is None else as_flag(commands),
        decide_every,
        grounds,
    )


def as_toml(tables: Mapping[str, object]) -> str:
    """The text of a file that has these tables. As in a file, a key may be dotted, like ``world.gravity``."""
    return "".join(f"{entry}\n" for entry in _entries(_undotted(tables), ""))


def _undotted(tables: Mapping[str, object]) -> dict[str, object]:
    """A dotted key changes the table that is given beside it. The caller's own tables are left as they are."""
    whole = {key: value for key, value in tables.items() if "." not in str(key)}
    for key in [key for key in tables if key not in whole]:
        *names, last = str(key).split(".")
        table = whole
        for name in names:
            inner = table.get(name, {})
            if not isinstance(inner, Mapping):
                raise ValueError(f"`{key}` cannot be set, since `{name}` is not a table")  # noqa: TRY004 (as a file would)
            table[name] = own = dict(inner)
            table = own
        table[last] = tables[key]
    return whole


def _entries(table: Mapping[str, object], prefix: str) -> list[str]:
    return [f"{_value(str(key), prefix)} = {_value(value, f'{prefix}{key}')}" for key, value in table.items()]


def _value(value: object, key: str) -> str:
    match value:
        case np.ndarray() | np.generic():
            return _value(value.tolist(), key)
        case os.PathLike():
            return _value(os.fspath(value), key)
        case bool() | str():
            # TOML escapes what JSON does, and one character more.
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case int() | float():
            return repr(value)
        case Mapping():
            return "{" + ", ".join(_entries(value, f"{key}.")) + "}"
        case list() | tuple():
            return "[" + ", ".join(_value(item, key) for item in value) + "]"
    raise ValueError(f"`{key}` must be a number, a string, a boolean, a list or a table, not {value!r}")
