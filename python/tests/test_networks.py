import _thread
import os
import pickle
import runpy
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import perilune
import pytest

SCATTER = perilune.Scenario("scatter")
NETWORK = perilune.Network(SCATTER)
GENOMES = np.random.default_rng(0).normal(size=(40, NETWORK.gene_count))


def test_evaluate_agrees_with_the_command_line_on_a_fixed_flight(command):
    network = perilune.Network("the-cave", senses="basic", hidden=[4, 4], wiring="plain")
    genomes = np.random.default_rng(1).normal(size=(3, network.gene_count))
    result = perilune.evaluate("the-cave", network, genomes, episodes=2)
    for index, genes in enumerate(genomes):
        network.pilot(genes).save("pilot.json")
        flown = command("fly the-cave --pilot pilot.json --telemetry ticks.csv --json")
        assert [result.fuel[index], result["time"][index]] == [flown["fuel_used"], flown["time"]]
        heights = np.genfromtxt("ticks.csv", delimiter=",", names=True)["y"]
        assert result.peak[index] == pytest.approx(max(*heights, flown["y"]), abs=0.02)


def test_evaluate_depends_on_its_seed_and_not_on_its_threads_or_its_company():
    both, one, alone, other = (
        perilune.evaluate(SCATTER, NETWORK, genomes, episodes=500, seed=seed, threads=threads).fitness
        for genomes, seed, threads in [
            (GENOMES, 1, 2),
            (GENOMES, 1, 1),
            (GENOMES[-1:], 1, 1),
            (GENOMES, 2, 2),
        ]
    )
    assert (both == one).all()
    assert both[-1] == alone[0]
    assert (both != other).all()


def test_evaluate_lets_other_threads_run_and_answers_ctrl_c():
    # It would take hours.
    genomes = np.zeros((100_000, NETWORK.gene_count))
    # A shell's background job begins by ignoring Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        perilune.evaluate(SCATTER, NETWORK, genomes, episodes=10_000)


def test_pycma_finds_a_pilot_that_lands(command):
    runpy.run_path(str(Path(__file__).parents[1] / "examples" / "with_pycma.py"))
    assert command("eval scatter --pilot pycma.json --json")["landed"] >= 950


def test_ghosts_draws_genomes_and_flights():
    small = {"size": (320, 200)}
    population = perilune.ghosts(SCATTER, NETWORK, GENOMES, **small)
    population.save("ghosts.png")
    assert Path("ghosts.png").read_bytes() == population._repr_png_()
    with pytest.raises(ValueError, match="use .png, .jpg or .svg"):
        population.save("ghosts.pdf")
    assert (population.rgb != perilune.ghosts(SCATTER, NETWORK, GENOMES[:20], **small).rgb).any()

    flights = [SCATTER.fly(perilune.Pilot("autopilot"), seed) for seed in range(3)]
    flights[2].save("last.flight")
    one, three = (
        perilune.ghosts(some, theme="paper", **small).rgb
        for some in [flights[:1], [*flights[:2], "last.flight"]]
    )
    assert three.shape == (200, 320, 3)
    assert (one != three).any()


def test_all_but_drawing_works_without_a_graphics_adapter():
    script = """
import perilune
env = perilune.LanderEnv(render_mode="rgb_array")
env.reset(seed=0)
env.step([0, 0])
perilune.train("scatter", "run", generations=1, population=4)
try:
    env.render()
except RuntimeError as error:
    print(error)
"""
    said = subprocess.check_output(
        [sys.executable, "-c", script], env={**os.environ, "WGPU_BACKEND": "dx12"}, text=True
    )
    assert "adapter" in said


def test_a_run_has_the_bytes_of_the_command_line_and_can_be_read(command, files_in):
    run = perilune.train(
        "scatter", "ours", generations=3, population=12, hidden=(4, 4), mutation_decay=False, seed=2
    )
    command(
        "train scatter --out theirs --generations 3 --population 12 --hidden 4,4 --mutation-decay off --seed 2 --no-pictures"
    )
    assert files_in("ours") == files_in("theirs")
    assert list(run.history["generation"]) == list(run.held_out["generation"]) == [1, 2, 3]
    assert run.settings["hidden"] == "4,4"
    assert run.genomes(2).shape == (12, len(run.pilot.genes))
    assert run.scenario.test(run.pilot, 20) == command("eval scatter --pilot ours --episodes 20 --json")
    assert run.picture(1, size=(64, 40), color_by="founder").rgb.shape == (40, 64, 3)


def test_a_plan_is_tested_on_its_own_flight_unless_others_are_asked_for(command):
    small = "--generations 1 --population 4 --no-pictures"
    command(f"train scatter --out plan --genome plan --seed 2 {small} --json")
    assert {**SCATTER.test("plan"), "own_seed": 2} == command("eval scatter --pilot plan --json")
    assert SCATTER.test("plan", seed=0)["episodes"] == 1000


def test_what_a_process_pool_needs_can_be_pickled():
    network = perilune.Network(SCATTER, hidden=4, senses=["sin", "climb"])
    pilot = network.pilot(np.arange(network.gene_count) / 7)
    again, same, env = pickle.loads(pickle.dumps([network, pilot, perilune.LanderEnv(**network.env_kwargs)]))
    assert again.env_kwargs["senses"] == env.senses == ["climb", "sin"]
    assert (same.genes == pilot.genes).all()


def test_a_pickled_scenario_keeps_what_its_file_said():
    Path("mine.toml").write_text(
        "extends = 'wilds'\ntraining = { hidden = [4, 6], senses = 'basic', population = 6, generations = 1 }"
    )
    scenario = perilune.Scenario("mine.toml")
    pickled = pickle.dumps(scenario)
    Path("mine.toml").write_text("extends = 'titan'")
    again = pickle.loads(pickled)
    assert again.test("autopilot", 2) == scenario.test("autopilot", 2)
    run = perilune.train(again, "run")
    assert run.settings == perilune.train(scenario, "other").settings
    assert run.settings["hidden"] == "4,6"
    assert len(run.history["generation"]) == 1
    assert pickle.loads(pickle.dumps(run.scenario)).name == run.scenario.name


def test_mistakes_raise_clear_errors():
    for mistake, words in [
        (lambda: perilune.evaluate(SCATTER, NETWORK, GENOMES[0]), r"shape \(n, 49\), not \(49,\)"),
        (lambda: perilune.evaluate(SCATTER, NETWORK, GENOMES * [[np.nan]]), "genome 0: gene 0 is NaN"),
        (lambda: perilune.evaluate(SCATTER, NETWORK, GENOMES * np.inf), "too large"),
        (lambda: perilune.evaluate(SCATTER, NETWORK, GENOMES, episodes=0), "`episodes` must be"),
        (lambda: perilune.ghosts(SCATTER, NETWORK, GENOMES[:0]), "genomes can be drawn"),
        (lambda: perilune.ghosts([]), "no flights"),
        (lambda: perilune.Network(SCATTER, hidden=3), "even number"),
        (lambda: perilune.Pilot("autopilot").act([0]), "only a network"),
        (lambda: perilune.train(SCATTER, "run", populaton=3), "did you mean `population`"),
        (lambda: perilune.Pilot("specialist").act([np.nan] * 9), "NaN"),
        (lambda: perilune.evaluate("empty-space", NETWORK, GENOMES), "nothing to land on"),
        (lambda: SCATTER.test("champion", seed=-1), "`seed` must be at least 0"),
        (lambda: perilune.Run("nowhere"), "there is no run here"),
    ]:
        with pytest.raises(ValueError, match=words):
            mistake()
