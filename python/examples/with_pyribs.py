"""Finds pilots that land in many different ways with pyribs' CMA-ME. Needs `pip install ribs`."""

import numpy as np
import perilune
from ribs.archives import GridArchive
from ribs.emitters import EvolutionStrategyEmitter
from ribs.schedulers import Scheduler

scenario = perilune.Scenario("scatter")
network = perilune.Network(scenario)
# The archive keeps the best pilot for each flight time, in s, and offset from the pad's centre, in m.
archive = GridArchive(solution_dim=network.gene_count, dims=[25, 25], ranges=[(20, 120), (-20, 20)], seed=1)
start = np.zeros(network.gene_count)
emitters = [
    EvolutionStrategyEmitter(archive, x0=start, sigma0=0.5, batch_size=40, seed=seed) for seed in range(5)
]
scheduler = Scheduler(archive, emitters)
for _ in range(400):
    # Kept scores must be comparable, so the seed, and with it the flight, stays the same.
    result = perilune.evaluate(scenario, network, scheduler.ask(), episodes=1, seed=0)
    scheduler.tell(result.fitness, np.column_stack([result.time, result.offset]))

kept = archive.data("solution")
landed = perilune.evaluate(scenario, network, kept, episodes=1, seed=0).landed == 1
print(f"{landed.sum()} of the {len(kept)} kept pilots land on the flight that they trained on")
perilune.ghosts(scenario, network, kept[landed], color_by="fitness").save("pyribs.png")
