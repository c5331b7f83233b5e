"""Evolves a linear policy by the cross-entropy method, tests it, and films its generations."""

import gymnasium
import numpy as np
import perilune
from numpy.typing import NDArray

POPULATION, ELITE, FLIGHTS, GENERATIONS = 100, 12, 6, 40
FILMED = (1, 4, 12, GENERATIONS)


class Linear:
    """action = weights @ observation + biases. It takes one genome, or one for each flight."""

    def __init__(self, genes: NDArray[np.float64]) -> None:
        self.weights, self.biases = genes[..., :-1], genes[..., -1]

    def __call__(self, observations: NDArray[np.float32]) -> NDArray[np.float64]:
        return np.asarray((self.weights @ observations[..., None])[..., 0] + self.biases)


scenario = perilune.Scenario("scatter")
envs = gymnasium.make_vec("perilune/Lander-v0", POPULATION * FLIGHTS, scenario=scenario)


def fitness(genes: NDArray[np.float64], generation: int) -> NDArray[np.float64]:
    """Every genome flies the same few flights."""
    policy = Linear(genes.repeat(FLIGHTS, axis=0))
    seeds = list(range(generation * FLIGHTS, (generation + 1) * FLIGHTS)) * POPULATION
    observations, _ = envs.reset(seed=seeds)  # type: ignore[arg-type]
    returns, is_flying = np.zeros(envs.num_envs), np.ones(envs.num_envs, bool)
    while is_flying.any():
        observations, rewards, terminated, truncated, _ = envs.step(policy(observations))
        returns += rewards * is_flying
        is_flying &= ~(terminated | truncated)
    return np.asarray(returns.reshape(POPULATION, FLIGHTS).mean(axis=1))


random = np.random.default_rng(0)
# A genome has a row for each of the 2 commands: the weights of the 9 senses, and a bias.
mean, spread = np.zeros((2, 10)), np.ones((2, 10))
chapters = {}
for generation in range(1, GENERATIONS + 1):
    genes = random.normal(mean, spread, (POPULATION, *mean.shape))
    if generation in FILMED:
        chapters[generation] = scenario.fly_many(Linear(genes), count=POPULATION, seed=0)
    elite = genes[fitness(genes, generation).argsort()[-ELITE:]]
    # Some noise is added, so that the search does not settle too soon.
    mean, spread = elite.mean(axis=0), elite.std(axis=0) + 0.3 * (1 - generation / GENERATIONS)

print(f"landed {scenario.test(Linear(mean))['landed']} of 1000 unseen flights")
perilune.film(chapters, "own_policy.gif", size=(640, 360), seconds=12)
