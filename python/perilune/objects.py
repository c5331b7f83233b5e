"""Scenarios, pilots, flights and pictures."""

from __future__ import annotations

import json
import os
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perilune import _native
from perilune._convert import StrPath, check_least, floats


class Frozen:
    """Refuses assignments, which the native object behind it would never see."""

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            kind = type(self).__name__
            raise AttributeError(
                f"a {kind} cannot be changed, so `{name}` cannot be set: make another {kind}"
            )
        super().__setattr__(name, value)


class Scenario(Frozen):
    """A world, a craft and a goal: a built-in's name, a scenario file or an elevation profile.

    It cannot be changed. For a variant, write a scenario file that ``extends`` it.
    """

    def __init__(self, source: StrPath | Scenario | _native.Scenario) -> None:
        self._native: _native.Scenario
        if isinstance(source, Scenario):
            self._native = source._native
        elif isinstance(source, _native.Scenario):
            self._native = source
        else:
            self._native, notes = _native.Scenario.load(source)
            for note in notes:
                warnings.warn(note, stacklevel=2)

    @property
    def name(self) -> str:
        return self._native.name()

    def fly(self, pilot: Pilot | StrPath, seed: int | None = None) -> Flight:
        """The flight that ``perilune fly`` gives for this seed. Without one, it is 0, or a plan's own."""
        check_least(0, seed=0 if seed is None else seed)
        return Flight(self._native.fly(Pilot(pilot)._native, seed))

    def test(
        self, pilot: Pilot | StrPath, episodes: int | None = None, seed: int | None = None
    ) -> dict[str, Any]:
        """What ``perilune eval --json`` gives: results on 1,000 flights that no training draws.

        Without ``episodes`` and ``seed``, a plan or a pilot of an archive flies only its own flight.
        """
        check_least(0, seed=seed)
        check_least(1, episodes=episodes)
        unseen = None if episodes is None and seed is None else (seed or 0, episodes or 1000)
        result: dict[str, Any] = json.loads(self._native.evaluate(Pilot(pilot)._native, unseen))
        return result

    # Gymnasium copies an environment's arguments, and its process pools pickle them.
    def __deepcopy__(self, memo: object) -> Scenario:
        return self

    def __getstate__(self) -> str:
        return self._native.snapshot()

    def __setstate__(self, snapshot: str) -> None:
        self._native = _native.Scenario.from_snapshot(snapshot)

    def __repr__(self) -> str:
        return f"Scenario({self.name!r})"


class Pilot(Frozen):
    """A pilot file, a run's folder, ``RUN#ID``, or a built-in such as ``champion`` or ``autopilot``."""

    def __init__(self, source: StrPath | Pilot | _native.Pilot) -> None:
        known = source._native if isinstance(source, Pilot) else source
        self._native: _native.Pilot = known if isinstance(known, _native.Pilot) else _native.Pilot.load(known)

    # It is pickled as its file.
    def __getstate__(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, "pilot.json"))
            return Path(folder, "pilot.json").read_bytes()

    def __setstate__(self, file: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "pilot.json").write_bytes(file)
            self._native = _native.Pilot.load(Path(folder, "pilot.json"))

    @property
    def genes(self) -> NDArray[np.float32]:
        """They are read-only. ``Network.pilot`` makes a pilot of other genes."""
        return np.frombuffer(bytes(self._native.genes()), np.float32)

    @property
    def env_kwargs(self) -> dict[str, Any]:
        """The ``senses``, ``commands`` and ``decide_every`` of an environment in which this network can act."""
        return dict(zip(["senses", "commands", "decide_every"], self._native.interface(), strict=True))

    def act(self, observation: ArrayLike) -> NDArray[np.float32]:
        """A network's action, in an environment that was made with its ``env_kwargs``."""
        return np.frombuffer(
            self._native.act(floats(observation, (None,), "an observation").tobytes()), np.float32
        )

    def save(self, path: StrPath) -> None:
        """Writes a pilot file, which flies in the game and on the command line."""
        self._native.save(path)


class Flight(Frozen):
    """A finished flight, or a flight file. It has an ``outcome``, a ``time`` in s, ``fuel_used`` in kg and a ``score``."""

    outcome: str
    time: float
    fuel_used: float
    score: float

    def __init__(self, source: StrPath | _native.Flight) -> None:
        self._native = source if isinstance(source, _native.Flight) else _native.Flight.load(source)
        vars(self).update(zip(["outcome", "time", "fuel_used", "score"], self._native.result(), strict=True))

    def save(self, path: StrPath) -> None:
        """Writes a flight file, for ``perilune replay``, ``shot`` and ``clip``."""
        self._native.save(path)

    def picture(self, size: tuple[int, int] = (1280, 720)) -> Picture:
        """Its whole path."""
        return Picture(self._native.picture(*size))

    def __repr__(self) -> str:
        return f"<Flight: {self.outcome} after {self.time:.1f} s>"


class Picture(Frozen):
    """A rendered image. It shows itself in a notebook."""

    def __init__(self, native: _native.Picture) -> None:
        self._native = native

    @property
    def rgb(self) -> NDArray[np.uint8]:
        """Of the shape (height, width, 3)."""
        width, height = self._native.size()
        return np.frombuffer(self._native.rgb(), np.uint8).reshape(height, width, 3)

    def save(self, path: StrPath) -> None:
        """Writes a PNG file, or a JPEG if the name ends in .jpg. The extension of any other format is refused."""
        self._native.save(path)
        if Path(path).suffix.lower() not in (".png", ".jpg", ".jpeg"):
            warnings.warn(f"{os.fspath(path)} does not end in .png, but it holds a PNG", stacklevel=2)

    def _repr_png_(self) -> bytes:
        return self._native.png()
