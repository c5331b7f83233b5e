"""A lunar lander for Gymnasium and for your own optimiser.

Importing it registers the environment ``perilune/Lander-v0``. Bad input raises ValueError, and a failure of
the machine, such as a full disk or no graphics adapter, RuntimeError.
"""

import gymnasium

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

gymnasium.register(
    "perilune/Lander-v0",
    entry_point="perilune.envs:LanderEnv",
    vector_entry_point="perilune.envs:LanderVectorEnv",
)
