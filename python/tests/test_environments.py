import copy
import os
import pickle
import subprocess
import sys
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


@pytest.mark.parametrize("scenario", ["scatter", "descent"])
def test_max_episode_steps_truncates_as_gymnasium_does(scenario):
    native, singles = (
        gymnasium.make_vec(NAME, 3, vectorization_mode=mode, scenario=scenario, max_episode_steps=7)
        for mode in [None, "sync"]
    )
    np.testing.assert_equal(native.reset(seed=3), singles.reset(seed=3))
    for step in range(1, 25):
        ours = native.step(np.ones((3, 2)))
        for own, expected in zip(ours[:4], singles.step(np.ones((3, 2)))[:4], strict=True):
            np.testing.assert_allclose(own, expected, rtol=0, atol=1e-12)
        assert list(ours[3]) == [step % 8 == 7] * 3


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_with_the_same_flight_and_series_without_the_file(duplicate):
    Path("mine.toml").write_text("extends = 'scatter'\nworld.gravity = 2.5")
    env = perilune.LanderEnv("mine.toml")
    Path("mine.toml").unlink()
    env.reset(seed=4)
    env.step([1, 1])
    env.reset()
    for turn in [0.3, -1, 0.5]:
        env.step([0.2, turn])
    twin = duplicate(env)

    def go_on(env):
        return [env.step([1, -1]), repr(env.flight()), env.reset(), env.step([0, 1])]

    np.testing.assert_equal(go_on(env), go_on(twin))


@pytest.mark.parametrize("make", [perilune.LanderEnv, lambda: perilune.LanderVectorEnv(2)])
def test_an_assigned_generator_chooses_the_next_flights(make):
    def flights(first_seed, generator_seed):
        env = make()
        env.reset(seed=first_seed)
        env.np_random = np.random.default_rng(generator_seed)
        return np.array([env.reset()[0] for _ in range(2)])

    assert (flights(0, 7) == flights(1, 7)).all()
    assert (flights(0, 7) != flights(0, 8)).any()


def test_what_would_have_no_effect_is_refused():
    env = gymnasium.make(NAME)
    many = perilune.LanderVectorEnv(2)
    scenario = env.unwrapped.scenario
    for owner, name in [
        (env.unwrapped, "scenario"),
        (env.unwrapped, "decide_every"),
        (many, "scenario"),
        (many, "num_envs"),
        (scenario, "gravity"),
        (perilune.Network(scenario), "hidden"),
        (perilune.Pilot("specialist"), "decide_every"),
    ]:
        with pytest.raises(AttributeError, match=f"`{name}` cannot be"):
            setattr(owner, name, 3)
    with pytest.raises(AttributeError, match="make another environment"):
        env.set_wrapper_attr("scenario", "wilds")
    with pytest.raises(ValueError, match="read-only"):
        perilune.Pilot("specialist").genes[0] = 1
    with pytest.raises(TypeError, match="vectorization_mode='sync'"):
        copy.copy(many)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' graphics drivers do not allow a fork")
@pytest.mark.parametrize("backend", ["vulkan", "gl"])
def test_forked_workers_draw_after_their_parent_has(backend):
    script = """
import gymnasium, perilune
arguments = {"id": "perilune/Lander-v0", "render_mode": "rgb_array", "render_size": (64, 40)}
env = gymnasium.make(**arguments)
env.reset(seed=0)
frame = env.render()
workers = gymnasium.make_vec(vectorization_mode="async", vector_kwargs={"context": "fork"}, **arguments)
workers.reset(seed=0)
workers.call_async("render")
try:
    assert (workers.call_wait(timeout=120)[0] == frame).all()
finally:
    workers.close(terminate=True)
assert (env.render() == frame).all()
"""
    subprocess.run([sys.executable, "-c", script], env={**os.environ, "WGPU_BACKEND": backend}, check=True)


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
        (lambda: perilune.LanderVectorEnv(max_episode_steps=0), "`max_episode_steps` must be at least 1"),
        (lambda: perilune.LanderVectorEnv(scenario="the-helm", max_episode_steps=9), "slung"),
        (lambda: many.reset(options={"reset_mask": np.ones(3, bool)}), "reset together"),
    ]:
        with pytest.raises(ValueError, match=words):
            mistake()
