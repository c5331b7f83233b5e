import warnings
from pathlib import Path

import gymnasium
import numpy as np
import perilune
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

NAME = "perilune/Lander-v0"


def fly(env, act, seed):
    (observation, _), rewards, info = env.reset(seed=seed), [], {}
    while not info:
        observation, reward, terminated, truncated, info = env.step(act(observation))
        rewards.append(reward)
    return sum(rewards), terminated, truncated, info


@pytest.mark.parametrize(
    "arguments",
    [
        {"render_mode": "rgb_array", "render_size": (96, 64)},
        {"scenario": "wilds", "discrete": True},
        {"scenario": perilune.Scenario("descent"), "decide_every": 20},
        {"scenario": "titan", "senses": ["rays", "fuel"]},
    ],
)
def test_gymnasium_finds_nothing_to_warn_of(arguments):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(NAME, **arguments).unwrapped)


@pytest.mark.parametrize(
    ("scenario", "name"), [("scatter", "specialist"), ("wilds", "champion"), ("descent", "run")]
)
def test_a_pilot_flies_the_flight_of_the_command_line(command, scenario, name):
    if name == "run":
        perilune.train(scenario, name, generations=2, population=16)
    pilot = perilune.Pilot(name)
    env = gymnasium.make(NAME, scenario=scenario, **pilot.env_kwargs)
    for seed in [5, None]:
        *_, info = fly(env, pilot.act, seed)
        flown = command(f"fly {scenario} --pilot {name} --seed {info['seed']} --json")
        assert all(info[key] == flown[key] for key in ["outcome", "time", "fuel_used"])
    env.unwrapped.flight().save("mine.flight")
    assert perilune.Flight("mine.flight").score == flown["score"]
    command("shot mine.flight --size 64x64 --out mine.png")


def test_hovering_earns_less_than_landing_and_ends_in_truncation():
    pilot = perilune.Pilot("specialist")
    Path("still.toml").write_text("start = { vx = 0, vy = 0, angle = 0 }")
    env = gymnasium.make(NAME, scenario="still.toml", **pilot.env_kwargs)
    climb = env.unwrapped.senses.index("climb")
    hovered, terminated, truncated, info = fly(env, lambda seen: [-20 * seen[climb], 0], 0)
    assert (terminated, truncated, info["outcome"]) == (False, True, "timeout")
    assert hovered < 0.1
    landed, terminated, truncated, landing = fly(env, pilot.act, 0)
    assert (terminated, truncated, landing["outcome"]) == (True, False, "landed")
    assert landed - hovered == pytest.approx(landing["fitness"] - info["fitness"])


@pytest.mark.parametrize("arguments", [{"scenario": "wilds"}, {"discrete": True}])
def test_the_vector_environment_gives_what_single_ones_do(arguments):
    native, singles = (
        gymnasium.make_vec(NAME, 18, vectorization_mode=mode, decide_every=25, **arguments)
        for mode in [None, "sync"]
    )
    assert isinstance(native, perilune.LanderVectorEnv)
    assert data_equivalence(native.reset(seed=3), singles.reset(seed=3), exact=True)
    native.action_space.seed(0)
    endings = 0
    while endings < 40:
        actions = native.action_space.sample()
        ours = native.step(actions)
        np.testing.assert_equal(ours, singles.step(actions))
        endings += (ours[2] | ours[3]).sum()


def test_actions_are_clipped():
    env = perilune.LanderEnv()
    env.reset(seed=0)
    clipped = env.step([1e300, -7])
    env.reset(seed=0)
    np.testing.assert_equal(clipped, env.step([1, -1]))


def test_a_frame_follows_the_flight():
    env = perilune.LanderEnv(render_mode="rgb_array", render_size=(320, 200))
    env.reset(seed=0)
    before = env.render()
    env.step([1, 1])
    assert before.shape == (200, 320, 3)
    assert (before != env.render()).any()


def test_mistakes_raise_clear_errors():
    single, discrete, many = (
        perilune.LanderEnv(),
        perilune.LanderEnv(discrete=True),
        perilune.LanderVectorEnv(3),
    )
    for early in [lambda: single.step([0, 0]), single.flight, lambda: many.step(np.zeros((3, 2)))]:
        with pytest.raises(gymnasium.error.ResetNeeded):
            early()
    for env in [single, discrete, many]:
        env.reset()
    for mistake, words in [
        (lambda: single.step([0, 0, 0]), r"shape \(2,\), not \(3,\)"),
        (lambda: single.step([0, np.nan]), "`turn` of an action is NaN"),
        (lambda: discrete.step(6), "from 0 to 5"),
        (lambda: discrete.step(0.5), "whole number"),
        (lambda: many.step(np.zeros((2, 3))), r"shape \(3, 2\)"),
        (lambda: many.reset(seed=[1]), "as many seeds"),
        (lambda: perilune.LanderEnv("scater"), "did you mean `scatter`"),
        (lambda: perilune.LanderEnv(senses="rout"), "did you mean `route`"),
        (lambda: perilune.LanderEnv(commands=["fire"]), "cannot be a command"),
        (lambda: perilune.LanderEnv(decide_every=0), "`decide_every` must be at least 1"),
        (lambda: perilune.LanderVectorEnv(10**7), "from 1 to"),
        (lambda: many.reset(options={"reset_mask": np.ones(3, bool)}), "reset together"),
    ]:
        with pytest.raises(ValueError, match=words):
            mistake()
