import pickle
from pathlib import Path

import numpy as np
import perilune
import pytest

SCATTER = perilune.Scenario("scatter")
SPECIALIST = perilune.Pilot("specialist")


def swarm(count=6, boldness=0.0):
    """Each pilot is the specialist with its throttle off by its own amount."""
    errors = np.linspace([0, 0], [boldness, 0], count)
    return SCATTER.fly_many(lambda seen: SPECIALIST.act(seen) - errors, count, seed=4)


@pytest.mark.parametrize(
    ("scenario", "name", "episodes"),
    [
        ("scatter", "specialist", 503),
        ("unknown", "explorer", 6),
        ("freight", "champion", 3),
        ("gauntlet", "fighter", 3),
    ],
)
def test_a_policy_is_tested_on_the_flights_of_a_pilot(scenario, name, episodes):
    scenario, pilot = perilune.Scenario(scenario), perilune.Pilot(name)
    assert scenario.test(pilot.act, episodes, seed=2) == scenario.test(pilot, episodes, seed=2)


def test_a_policy_is_told_of_each_batch_and_may_be_discrete():
    class Falling:
        def __init__(self):
            self.env_kwargs, self.batches = {"discrete": True, "senses": ["climb"], "decide_every": 50}, []

        def reset(self):
            self.batches.append(set())

        def __call__(self, seen):
            self.batches[-1].add(seen.shape)
            return np.zeros(len(seen), int)

    policy = Falling()
    result = SCATTER.test(policy, 502)
    assert result["crashed"] + result["lost"] == 502
    assert policy.batches == [{(500, 1)}, {(2, 1)}]


def test_each_row_is_one_pilot_and_its_flight_has_its_trajectory():
    flights, own = swarm(boldness=2), SCATTER.fly(SPECIALIST, 4)
    assert (flights[0].succeeded, flights[-1].succeeded) == (True, False)
    assert flights[0].fitness > flights[-1].fitness
    np.testing.assert_equal(flights[0].trajectory, own.trajectory)
    np.testing.assert_equal(SCATTER.fly(SPECIALIST.act, 4).trajectory, own.trajectory)
    path = own.trajectory
    assert list(path) == ["t", "x", "y", "vx", "vy", "angle", "fuel"]
    assert (path["t"][-1], path["fuel"][0] - path["fuel"][-1]) == pytest.approx((own.time, own.fuel_used))
    assert len({flight.trajectory["x"][0] for flight in flights}) == 1


def test_a_pickled_flight_is_the_same_and_needs_no_file():
    Path("mine.toml").write_text("extends = 'scatter'\nworld.gravity = 2")
    [flight] = perilune.Scenario("mine.toml").fly_many(SPECIALIST.act, 1, seed=3)
    Path("mine.toml").unlink()
    copy = pickle.loads(pickle.dumps(flight))
    assert (copy.outcome, copy.score, copy.fitness) == (flight.outcome, flight.score, flight.fitness)
    np.testing.assert_equal(copy.trajectory, flight.trajectory)


@pytest.mark.parametrize("wiring", ["plain", "mirrored"])
def test_a_network_s_matrices_act_as_it_does(wiring):
    network, random = perilune.Network("wilds", hidden=[6, 4], wiring=wiring), np.random.default_rng(0)
    pilot = network.pilot(random.normal(0, 0.4, network.gene_count))
    seen = values = random.normal(size=(5, len(pilot.env_kwargs["senses"])))
    activations = {"tanh": np.tanh, "softsign": lambda x: x / (1 + abs(x)), "clip": lambda x: x.clip(-1, 1)}
    for weights, biases, activation in pilot.layers:
        values = activations[activation](values @ weights + biases)
    np.testing.assert_allclose(values, pilot.act(seen), atol=1e-4)
    np.testing.assert_equal(pilot.act(seen)[3], pilot.act(seen[3]))


def test_each_choice_of_shot_changes_the_ghosts():
    flights, view = swarm(boldness=2), (-200, 0, 200, 300)
    choices = [{}, {"figure": True}, {"no_ui": True}, {"time": 5}, {"view": view}, {"view": view, "roll": 30}]
    pictures = [perilune.ghosts(flights, size=(160, 100), **own) for own in choices]
    assert len({picture.rgb.tobytes() for picture in pictures}) == len(choices)
    pictures[1].save("ghosts.svg")
    assert "<svg" in Path("ghosts.svg").read_text()


def test_a_film_shows_each_list_in_turn():
    falling, landing = swarm(boldness=9), swarm()
    for folder, lists in [("one/", [falling, landing]), ("other/", [landing, landing])]:
        perilune.film(lists, folder, size=(96, 60), seconds=2, fps=2, view=(-400, 0, 400, 500))
    one, other = (
        [path.read_bytes() for path in sorted(Path(name).glob("*.png"))] for name in ["one", "other"]
    )
    assert len(one) == 4
    assert (one[1] == other[1], one[3] == other[3]) == (False, True)
    perilune.film({1: falling, "At last": landing}, "film.gif", size=(96, 60), seconds=1, fps=2)
    assert Path("film.gif").read_bytes().startswith(b"GIF")
    with pytest.warns(UserWarning, match="it holds a GIF"):
        perilune.film([landing], Path("frames/"), size=(96, 60), seconds=1, fps=1)


def test_mistakes_raise_clear_errors():
    def broken(_):
        raise ZeroDivisionError("mine")

    flights = swarm(1)
    for fly in [SCATTER.test, SCATTER.fly_many]:
        for policy, error, words in [
            (broken, ZeroDivisionError, "mine"),
            (lambda seen: seen, ValueError, r"policy returns must have the shape \(3, 2\), not \(3, 9\)"),
            (lambda _: None, ValueError, r"policy returns must have the shape \(3, 2\)"),
            (lambda seen: (seen[:, :2], None), ValueError, "policy returns must be an array.* this tuple"),
            (lambda _: np.full((3, 2), np.nan), ValueError, "`throttle` of an action is NaN"),
        ]:
            with pytest.raises(error, match=words):
                fly(policy, 3)
    for mistake, error, words in [
        (lambda: SCATTER.fly_many(SPECIALIST, 3), TypeError, "a Pilot's `act`"),
        (lambda: SCATTER.fly_many(SPECIALIST.act, 10**6), ValueError, "`count` must be from 1"),
        (lambda: SCATTER.test(SPECIALIST.act, sense="route"), TypeError, "not sense"),
        (lambda: SCATTER.test(SPECIALIST, senses="route"), TypeError, "its own senses"),
        (lambda: SPECIALIST.act(np.zeros((2, 3))), ValueError, r"shape \(n, 9\)"),
        (lambda: SCATTER.fly_many(SPECIALIST.act, 1, seed=2**64), ValueError, "`seed` must be at most"),
        (lambda: SCATTER.test(lambda _: [0.0], 1, discrete=True), ValueError, "policy returns is float64"),
        (lambda: SCATTER.test(lambda _: [0, 7], 2, discrete=True), ValueError, r"shape \(2,\), not 7"),
        (lambda: perilune.ghosts([flights]), TypeError, "flight files, and nothing of type list"),
        (lambda: perilune.ghosts(flights, colour="red"), TypeError, "not colour"),
        (lambda: perilune.ghosts(flights, view=(0, 0, 0, 0)), ValueError, "opposite corners"),
        (lambda: perilune.film([], "a.gif"), ValueError, "no flights"),
        (lambda: perilune.film([flights, []], "a.gif"), ValueError, "no flights to film in `Part 2 of 2`"),
        (lambda: perilune.film(flights, "a.gif"), TypeError, "lists of flights"),
        (lambda: perilune.film([flights], "a.pdf"), ValueError, "use .mp4"),
        (lambda: perilune.film([flights], "a.gif", seconds=np.nan), ValueError, "`seconds` must be"),
    ]:
        with pytest.raises(error, match=words):
            mistake()
    assert not list(Path().glob("a.*"))
