"""Saved moments of flights, and the truth about a craft."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from perilune import _native


class Craft(NamedTuple):
    """A craft as it truly is. Each field is a number, or for a vector environment an array.

    Places are in m from the world's origin, with y up. ``angle`` is in degrees clockwise from upright, ``fuel`` is
    the kg that are left, and ``t`` the seconds since the flight began.
    """

    x: Any
    y: Any
    vx: Any
    vy: Any
    angle: Any
    fuel: Any
    t: Any


def one_craft(row: bytearray) -> Craft:
    t, x, y, vx, vy, angle, fuel = np.frombuffer(row).tolist()
    return Craft(x, y, vx, vy, angle, fuel, t)


def many_crafts(rows: bytearray) -> Craft:
    t, x, y, vx, vy, angle, fuel = np.frombuffer(rows).reshape(-1, len(Craft._fields)).T.copy()
    return Craft(x, y, vx, vy, angle, fuel, t)


class State:
    """A moment of a flight, from ``get_state``. It never changes, so it can be restored any number of times.

    Its pickle needs no scenario file, and loads only in the version of Perilune that made it.
    """

    def __init__(self, native: _native.State) -> None:
        self._native = native

    @property
    def craft(self) -> Craft:
        return one_craft(self._native.craft())

    def __deepcopy__(self, memo: object) -> State:
        return self

    def __getstate__(self) -> str:
        return self._native.snapshot()

    def __setstate__(self, snapshot: str) -> None:
        self._native = _native.State.from_snapshot(snapshot)

    def __repr__(self) -> str:
        return f"<State after {self.craft.t:.1f} s>"


def native_state(state: object) -> _native.State:
    if not isinstance(state, State):
        raise TypeError(f"a state must come from get_state(), and this is of type {type(state).__name__}")
    return state._native
