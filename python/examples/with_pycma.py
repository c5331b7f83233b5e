"""Evolves a pilot with pycma. Needs `pip install cma`."""

import cma
import numpy as np
import perilune

scenario = perilune.Scenario("scatter")
network = perilune.Network(scenario)
search = cma.CMAEvolutionStrategy(
    np.zeros(network.gene_count), 0.5, {"popsize": 64, "seed": 1, "verbose": -9}
)
steps = 0
for generation in range(150):
    genomes = search.ask()
    result = perilune.evaluate(scenario, network, genomes, episodes=16, seed=generation)
    # pycma minimises, and a higher fitness is better.
    search.tell(genomes, list(-result.fitness))
    steps += result.steps

pilot = network.pilot(search.mean)
pilot.save("pycma.json")
perilune.ghosts(scenario, network, search.ask(500)).save("pycma.png")
print(f"landed {scenario.test(pilot, 10_000)['landed']} of 10000 unseen flights, after {steps:,} ticks")
