"""A lunar lander for Gymnasium and for your own optimiser.

Importing it registers the environment ``perilune/Lander-v0``. Bad input raises ValueError, and a failure of
the machine, such as a full disk or no graphics adapter, RuntimeError.
"""

import os

import gymnasium

from perilune import _native
from perilune.envs import LanderEnv, LanderVectorEnv
from perilune.networks import Network, Result, evaluate, ghosts
from perilune.objects import Flight, Picture, Pilot, Scenario
from perilune.runs import Run, train

__all__ = [
    "Flight",
    "LanderEnv",
    "LanderVectorEnv",
    "Network",
    "Picture",
    "Pilot",
    "Result",
    "Run",
    "Scenario",
    "evaluate",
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

gymnasium.register(
    "perilune/Lander-v0",
    entry_point="perilune.envs:LanderEnv",
    vector_entry_point="perilune.envs:LanderVectorEnv",
)
