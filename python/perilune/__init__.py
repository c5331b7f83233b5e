"""A lunar lander for Gymnasium and for your own optimiser.

Importing it registers ``perilune/Lander-v0``, ``Wilds-v0``, ``Explore-v0``, ``Freight-v0`` and ``Gauntlet-v0``.
Bad input raises ValueError, and a failure of the machine, such as a full disk or no graphics adapter, RuntimeError.
"""

import os

import gymnasium

from perilune import _native
from perilune.envs import LanderEnv, LanderVectorEnv
from perilune.films import film
from perilune.networks import Network, Result, evaluate, ghosts
from perilune.objects import Flight, Layer, Pilot, Scenario
from perilune.pictures import Picture
from perilune.runs import Run, train
from perilune.states import Craft, State

__all__ = [
    "Craft",
    "Flight",
    "LanderEnv",
    "LanderVectorEnv",
    "Layer",
    "Network",
    "Picture",
    "Pilot",
    "Result",
    "Run",
    "Scenario",
    "State",
    "evaluate",
    "film",
    "ghosts",
    "train",
]

# A graphics device does not survive a fork, so it is closed first. Each process opens its own when it next draws.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.suspend_drawing,
        after_in_parent=_native.resume_drawing,
        after_in_child=_native.resume_drawing,
    )

# An id's flights and rewards never change. A change needs a new version of the id.
_FAMILY = {"decide_every": 5, "grounds": 256}
_TASKS: dict[str, dict[str, object]] = {
    "Lander-v0": {},
    "Wilds-v0": {"scenario": "wilds", "senses": "route", **_FAMILY},
    "Explore-v0": {"scenario": "unknown", "senses": "sight", **_FAMILY},
    "Freight-v0": {"scenario": "freight", "senses": "route,mission", **_FAMILY},
    "Gauntlet-v0": {
        "scenario": "gauntlet",
        "senses": "route,combat",
        "commands": "throttle,turn,fire,weapon",
        **_FAMILY,
    },
}
for _name, _arguments in _TASKS.items():
    gymnasium.register(
        f"perilune/{_name}",
        entry_point="perilune.envs:LanderEnv",
        vector_entry_point="perilune.envs:LanderVectorEnv",
        kwargs=_arguments,
    )
