"""Flying and drawing genomes that your own optimiser chooses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perilune import _native
from perilune._convert import Frozen, StrPath, as_flags, check_least, check_seeds, floats
from perilune.objects import Flight, Pilot, Scenario, ScenarioLike, native_flights
from perilune.pictures import Picture, look

Means = NDArray[np.float64]


class Network(Frozen):
    """The shape of a neural pilot, without its genes.

    The arguments are the flags of ``perilune train`` that have those names, and have the same defaults.
    ``objective`` chooses the fitness that ``evaluate`` gives.
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        senses: str | Sequence[str] | None = None,
        hidden: int | Sequence[int] | None = None,
        wiring: str | None = None,
        *,
        decide_every: int | None = None,
        objective: str | None = None,
    ) -> None:
        settings = {
            "senses": senses,
            "hidden": hidden,
            "wiring": wiring,
            "decide_every": decide_every,
            "objective": objective,
        }
        scenario = Scenario(scenario)
        self._native = _native.Network(scenario._native, as_flags(settings))
        self._make_again: Callable[[], Network] = partial(_network, scenario, settings)

    @classmethod
    def _of(cls, native: _native.Network, make_again: Callable[[], Network]) -> Network:
        network = cls.__new__(cls)
        network._native, network._make_again = native, make_again
        return network

    def __reduce__(self) -> tuple[Callable[[], Network], tuple[()]]:
        return self._make_again, ()

    @property
    def env_kwargs(self) -> dict[str, Any]:
        """Its ``senses``, in the order of their weights, its ``commands`` and ``decide_every``."""
        return self.pilot(np.zeros(self.gene_count)).env_kwargs

    @property
    def gene_count(self) -> int:
        return self._native.gene_count()

    def pilot(self, genes: ArrayLike) -> Pilot:
        """The pilot that one genome makes."""
        return Pilot(self._native.pilot(floats(genes, (self.gene_count,), "a genome").tobytes()))

    def _bytes_of(self, genomes: ArrayLike) -> bytes:
        return floats(genomes, (None, self.gene_count), "the genomes").tobytes()


def _network(scenario: Scenario, settings: dict[str, Any]) -> Network:
    return Network(scenario, **settings)


class Result:
    """What ``evaluate`` found. Each array has, for each genome, the mean over its flights.

    ``fitness`` is higher for a better pilot, and ``landed`` is a fraction. The rest are the measures: ``fuel``,
    ``time``, ``speed``, ``offset``, and those of the path, which are found by flying again when one is first
    read. ``result["fuel"]`` is ``result.fuel``. ``steps`` is the number of ticks flown in all.
    """

    def __init__(self, fly: Callable[[list[str]], tuple[bytearray, int]]) -> None:
        self._fly = fly
        means, self.steps = fly(["fuel", "time", "speed", "offset"])
        rows: list[Means] = list(np.frombuffer(means).reshape(6, -1))
        self.fitness, self.landed, self.fuel, self.time, self.speed, self.offset = rows

    @cached_property
    def _path(self) -> list[Means]:
        return list(np.frombuffer(self._fly(["leftmost", "rightmost", "peak"])[0]).reshape(5, -1)[2:])

    @property
    def leftmost(self) -> Means:
        return self._path[0]

    @property
    def rightmost(self) -> Means:
        return self._path[1]

    @property
    def peak(self) -> Means:
        return self._path[2]

    @cached_property
    def clearance(self) -> Means:
        """NaN on a round world."""
        return np.frombuffer(self._fly(["clearance"])[0])[2 * len(self.fitness) :]

    def __getitem__(self, name: str) -> Means:
        means = getattr(self, name, None)
        if not isinstance(means, np.ndarray):
            raise KeyError(f"{name!r} is not `fitness`, `landed` or a measure")
        return means


def evaluate(
    scenario: ScenarioLike,
    network: Network,
    genomes: ArrayLike,
    episodes: int = 8,
    seed: int = 0,
    *,
    threads: int | None = None,
) -> Result:
    """Flies an (n, gene_count) array of genomes, all on the same ``episodes`` flights.

    Give each generation another ``seed``. The flights are never those of ``perilune eval``. It uses all cores
    unless ``threads`` is given, and the result is the same for any number. It releases the GIL.
    """
    check_seeds(seed)
    check_least(1, episodes=episodes, threads=threads)
    native, genes = Scenario(scenario)._native, network._bytes_of(genomes)
    return Result(lambda measures: network._native.score(native, genes, (episodes, seed, threads), measures))


def ghosts(
    source: ScenarioLike | Iterable[Flight | StrPath],
    network: Network | None = None,
    genomes: ArrayLike | None = None,
    *,
    seed: int = 0,
    **choices: Any,
) -> Picture:
    """Draws many flights as ghosts.

    ``ghosts(scenario, network, genomes)`` flies each genome on the flight of ``seed``, with the fittest in
    white if it comes down safely. ``ghosts(flights)`` draws flights or flight files; if their grounds differ, each is
    moved so that its pad is the first one's.

    The choices are those of ``perilune shot``: ``size``, ``theme``, ``color_by``, ``view``, ``roll``, ``time``,
    ``figure`` and ``no_ui``.
    """
    check_seeds(seed)
    if isinstance(source, Iterable) and not isinstance(source, str | Mapping):
        return Picture(_native.Flight.ghosts(native_flights(source), look(**choices)))
    if network is None or genomes is None:
        raise TypeError("give ghosts a scenario, a network and genomes, or else a list of flights")
    genes = network._bytes_of(genomes)
    return Picture(network._native.ghosts(Scenario(source)._native, genes, seed, look(**choices)))
