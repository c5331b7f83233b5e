"""Scenarios, pilots and flights."""

from __future__ import annotations

import json
import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perilune import _native
from perilune._convert import Frozen, StrPath, as_toml, check_least, check_seeds, floats
from perilune._policy import Adapter, Policy
from perilune.pictures import Picture, look
from perilune.states import many_crafts

ScenarioLike: TypeAlias = "Scenario | StrPath | Mapping[str, Any]"

Loaded = TypeVar("Loaded")

USUAL_EPISODES = 1000


class Scenario(Frozen):
    """A world, a craft and a goal: a built-in's name, a scenario file, an elevation profile, or a file's tables.

    It cannot be changed. For a variant, give tables such as ``{"extends": "scatter", "world": {"gravity": 2.5}}``.
    """

    def __init__(self, source: ScenarioLike | _native.Scenario) -> None:
        self._native: _native.Scenario
        notes: list[str] = []
        if isinstance(source, Scenario):
            self._native = source._native
        elif isinstance(source, _native.Scenario):
            self._native = source
        elif isinstance(source, Mapping):
            self._native, notes = _native.Scenario.from_toml("custom", as_toml(source))
        elif isinstance(source, str | os.PathLike):
            self._native, notes = _native.Scenario.load(source)
        else:
            raise TypeError(
                f"a scenario is a name, a file or a dictionary, and not of type {type(source).__name__}"
            )
        for note in notes:
            warnings.warn(note, stacklevel=2)

    @property
    def name(self) -> str:
        return self._native.name()

    def fly(self, pilot: Pilot | StrPath | Policy, seed: int | None = None, **interface: Any) -> Flight:
        """The flight that ``perilune fly`` gives for this seed. Without one, it is 0, or a plan's own."""
        if callable(pilot):
            return self.fly_many(pilot, 1, seed or 0, **interface)[0]
        check_seeds(seed)
        return Flight(self._native.fly(_own_pilot(pilot, interface), seed))

    def fly_many(self, policy: Policy, count: int, seed: int = 0, **interface: Any) -> list[Flight]:
        """Flies ``count`` pilots at once, all on the flight of ``seed``. Row i is the same pilot throughout.

        A policy is a function from an (n, senses) array to an (n, commands) array. ``interface`` may have the
        ``senses``, ``commands``, ``decide_every`` and ``discrete`` of an environment.
        """
        check_seeds(seed)
        check_least(1, count=count)
        adapter = Adapter(self._native, policy, interface)
        flown = _native.fly_many(self._native, adapter, adapter.interface, seed, count)
        return [Flight(flight, fitness) for flight, fitness in flown]

    def test(
        self,
        pilot: Pilot | StrPath | Policy,
        episodes: int | None = None,
        seed: int | None = None,
        **interface: Any,
    ) -> dict[str, Any]:
        """What ``perilune eval --json`` gives: results on 1,000 flights that no training draws.

        A policy is as for ``fly_many``, and flies up to 500 at a time. If it has a method ``reset``, that is called
        before each such batch. Without ``episodes`` and ``seed``, a plan or a pilot of an archive flies only its
        own flight.
        """
        check_seeds(seed)
        check_least(1, episodes=episodes)
        unseen = (seed or 0, episodes or USUAL_EPISODES)
        if callable(pilot):
            adapter = Adapter(self._native, pilot, interface)
            text = _native.evaluate_policy(self._native, adapter, adapter.interface, *unseen)
        else:
            is_chosen = episodes is not None or seed is not None
            text = self._native.evaluate(_own_pilot(pilot, interface), unseen if is_chosen else None)
        result: dict[str, Any] = json.loads(text)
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


def _own_pilot(pilot: Pilot | StrPath, interface: dict[str, Any]) -> _native.Pilot:
    if interface:
        raise TypeError(f"a Pilot has its own senses and commands, so it takes no {', '.join(interface)}")
    return Pilot(pilot)._native


def _file_of(save: Callable[[Path], None]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder, "saved.json"))
        return Path(folder, "saved.json").read_bytes()


def _load_file(load: Callable[[Path], Loaded], file: bytes) -> Loaded:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "saved.json").write_bytes(file)
        return load(Path(folder, "saved.json"))


class Layer(NamedTuple):
    """One layer of a network, which gives ``activation(inputs @ weights + biases)``.

    The activation is ``tanh``; ``softsign``, which is x / (1 + |x|); or ``clip``, to ±1.
    """

    weights: NDArray[np.float32]
    biases: NDArray[np.float32]
    activation: str


class Pilot(Frozen):
    """A pilot file, a run's folder, ``RUN#ID``, or a built-in such as ``champion`` or ``autopilot``."""

    def __init__(self, source: StrPath | Pilot | _native.Pilot) -> None:
        known = source._native if isinstance(source, Pilot) else source
        self._native: _native.Pilot = known if isinstance(known, _native.Pilot) else _native.Pilot.load(known)

    # It is pickled as its file.
    def __getstate__(self) -> bytes:
        return _file_of(self.save)

    def __setstate__(self, file: bytes) -> None:
        self._native = _load_file(_native.Pilot.load, file)

    @property
    def genes(self) -> NDArray[np.float32]:
        """They are read-only. ``Network.pilot`` makes a pilot of other genes."""
        return np.frombuffer(bytes(self._native.genes()), np.float32)

    @property
    def env_kwargs(self) -> dict[str, Any]:
        """The ``senses``, ``commands`` and ``decide_every`` of an environment in which this network can act."""
        return dict(zip(["senses", "commands", "decide_every"], self._native.interface(), strict=True))

    @property
    def layers(self) -> list[Layer]:
        """A network's weights as plain matrices, from its senses to its commands."""
        layers = []
        for weights, numbers, activation in self._native.layers():
            biases = np.frombuffer(numbers, np.float32)
            layers.append(
                Layer(np.frombuffer(weights, np.float32).reshape(-1, len(biases)), biases, activation)
            )
        return layers

    def act(self, observation: ArrayLike) -> NDArray[np.float32]:
        """A network's action, in an environment that was made with its ``env_kwargs``. It takes a batch too."""
        senses, commands, _ = self._native.interface()
        shape = (None, len(senses)) if np.ndim(observation) > 1 else (len(senses),)
        rows = floats(observation, shape, "this pilot's observation")
        actions = np.frombuffer(self._native.act(rows.tobytes(), len(senses)), np.float32)
        return actions.reshape(*rows.shape[:-1], len(commands))

    def save(self, path: StrPath) -> None:
        """Writes a pilot file, which flies in the game and on the command line."""
        self._native.save(path)


class Flight(Frozen):
    """A finished flight, or a flight file.

    It has an ``outcome``, whether it ``succeeded``, a ``time`` in s, ``fuel_used`` in kg and a ``score``. Only one that
    a policy has just flown has a ``fitness``.
    """

    outcome: str
    succeeded: bool
    time: float
    fuel_used: float
    score: float
    fitness: float | None

    def __init__(self, source: StrPath | _native.Flight, fitness: float | None = None) -> None:
        self._native = source if isinstance(source, _native.Flight) else _native.Flight.load(source)
        names = ["outcome", "succeeded", "time", "fuel_used", "score"]
        vars(self).update(zip(names, self._native.result(), strict=True), fitness=fitness)

    # It is pickled as its file, so that a worker can send it back to be filmed.
    def __getstate__(self) -> tuple[bytes, float | None]:
        return _file_of(self.save), self.fitness

    def __setstate__(self, kept: tuple[bytes, float | None]) -> None:
        file, fitness = kept
        Flight.__init__(self, _load_file(_native.Flight.load, file), fitness)

    def __deepcopy__(self, memo: object) -> Flight:
        return self

    @property
    def trajectory(self) -> dict[str, NDArray[np.float64]]:
        """The arrays t, x, y, vx, vy, angle and fuel, with an entry for each tick. A long coast has fewer."""
        crafts = many_crafts(self._native.trajectory())
        return {"t": crafts.t, **crafts._asdict()}

    def save(self, path: StrPath) -> None:
        """Writes a flight file, for ``perilune replay``, ``shot`` and ``clip``."""
        self._native.save(path)

    def picture(self, size: tuple[int, int] = (1280, 720), **choices: Any) -> Picture:
        """Its whole path, or with a ``time`` that moment. It takes the choices of ``ghosts``, but for ``color_by``."""
        if "color_by" in choices:
            raise TypeError("a picture of one flight has no ghosts, so it takes no `color_by`")
        return Picture(self._native.picture(look(size, **choices)))

    def __repr__(self) -> str:
        return f"<Flight: {self.outcome} after {self.time:.1f} s>"


def native_flights(flights: Iterable[Flight | StrPath]) -> list[_native.Flight]:
    flights = list(flights)
    if wrong := [flight for flight in flights if not isinstance(flight, Flight | str | os.PathLike)]:
        raise TypeError(
            f"a list of flights has Flights or flight files, and nothing of type {type(wrong[0]).__name__}"
        )
    return [(flight if isinstance(flight, Flight) else Flight(flight))._native for flight in flights]
