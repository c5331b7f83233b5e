"""Steps a second through Python, on one core unless threads are asked for. Environments get random actions, and their resets count."""

import itertools
import tempfile
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import perilune

SECONDS = 2.0
ENVIRONMENTS = 4096


def rate(work: Callable[[], int]) -> float:
    began, steps = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        steps += work()
    return steps / (time.perf_counter() - began)


def random_actions(*shape: int) -> "itertools.cycle[Any]":
    return itertools.cycle(np.random.default_rng(0).uniform(-1, 1, (997, *shape)).astype(np.float32))


def single_rate(env: gymnasium.Env[Any, Any]) -> float:
    actions = random_actions(2)
    env.reset(seed=0)

    def step() -> int:
        if any(env.step(next(actions))[2:4]):
            env.reset()
        return 1

    return rate(step)


def lunar_lander() -> float:
    return single_rate(gymnasium.make("LunarLander-v3", continuous=True))


def single_environment() -> float:
    return single_rate(gymnasium.make("perilune/Lander-v0"))


def vector_environment(name: str, **arguments: Any) -> float:
    envs = gymnasium.make_vec(f"perilune/{name}", ENVIRONMENTS, **arguments)
    actions = random_actions(ENVIRONMENTS, *envs.single_action_space.shape or ())
    envs.reset(seed=0)
    # Until flights are ending at their usual rate.
    for _ in range(600):
        envs.step(next(actions))
    return rate(lambda: len(envs.step(next(actions))[1]))


def evaluate() -> float:
    """Ticks a second, on generations like those that `bench sim` flies."""
    with tempfile.TemporaryDirectory() as folder:
        run = perilune.train("scatter", f"{folder}/run", population=1024, generations=17)
        scenario, network = run.scenario, run.network
        generations = itertools.cycle(enumerate([run.genomes(generation) for generation in [1, 4, 8, 17]]))

    def score() -> int:
        seed, genomes = next(generations)
        return perilune.evaluate(scenario, network, genomes, episodes=6, seed=seed, threads=1).steps

    return rate(score)
