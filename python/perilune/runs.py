"""Runs on disk, as ``perilune train`` writes them."""

from __future__ import annotations

import csv
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perilune import _native
from perilune._convert import Frozen, StrPath, as_flags, check_least
from perilune.networks import Network
from perilune.objects import Pilot, Scenario, ScenarioLike
from perilune.pictures import Picture, look


class Run(Frozen):
    """A run's folder, finished or not."""

    def __init__(self, folder: StrPath) -> None:
        self._folder = Path(folder)
        self._native = _native.Run.open(folder)

    @property
    def folder(self) -> Path:
        return self._folder

    def resume(self, threads: int | None = None) -> None:
        """Trains until the run's limits. On Ctrl-C it saves, and then raises KeyboardInterrupt."""
        check_least(1, threads=threads)
        self._native.train(threads)

    @property
    def settings(self) -> dict[str, str]:
        """The value of each flag that it uses."""
        return dict(self._native.settings())

    @property
    def scenario(self) -> Scenario:
        return Scenario(self._native.scenario())

    @property
    def network(self) -> Network:
        """What makes pilots of its genomes, even if those are plans or gains."""
        return Network._of(self._native.network(), partial(_network_of, self.folder))

    @property
    def pilot(self) -> Pilot:
        """The best that it has found."""
        return Pilot(self.folder)

    @property
    def history(self) -> dict[str, NDArray[np.float64]]:
        """The columns of ``history.csv``, which has a row for each generation."""
        return self._columns("history.csv")

    @property
    def held_out(self) -> dict[str, NDArray[np.float64]]:
        """The columns of ``held_out.csv``: its learning curve on flights that it never trained on."""
        return self._columns("held_out.csv")

    def genomes(self, generation: int | None = None) -> NDArray[np.float32]:
        """A generation's, or the last one's, as an (n, gene_count) array."""
        check_least(1, generation=generation)
        return np.frombuffer(self._native.genomes(generation), np.float32).reshape(
            -1, self.network.gene_count
        )

    def picture(self, generation: int | None = None, **choices: Any) -> Picture:
        """A generation, or the last, as ``perilune shot`` draws it. It takes the choices of ``ghosts``."""
        check_least(1, generation=generation)
        return Picture(self._native.picture(generation, look(**choices)))

    def _columns(self, name: str) -> dict[str, NDArray[np.float64]]:
        # The last line may be half written.
        header, *rows = csv.reader((self.folder / name).read_text().split("\n")[:-1])
        return {
            column: np.array([float(row[index] or "nan") for row in rows])
            for index, column in enumerate(header)
        }

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"


def _network_of(folder: Path) -> Network:
    return Run(folder).network


def train(
    scenario: ScenarioLike,
    out: StrPath,
    *,
    force: bool = False,
    threads: int | None = None,
    **settings: object,
) -> Run:
    """Trains a run in the folder ``out``, with the bytes that ``perilune train --no-pictures`` would make.

    The settings are that command's flags, such as ``generations=50`` or ``mutation_rate=0.2``.
    """
    _native.Run.create(out, Scenario(scenario)._native, as_flags(settings), force)
    run = Run(out)
    run.resume(threads)
    return run
