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
        {"render_mode": "rgb_array", "render_style": "clean"},
        {"scenario": {"extends": "scatter", "world": {"gravity": 2.5}}},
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


@pytest.mark.parametrize("span", [None, 100])
def test_a_clean_frame_is_empty_but_for_the_ground_and_a_craft_that_can_be_made_out(span):
    def frame(angle):
        tables = {"extends": "scatter", "start": {"x": 0, "y": 450, "angle": angle}}
        env = perilune.LanderEnv(tables, render_mode="rgb_array", render_style="clean", render_span=span)
        env.reset(seed=0)
        return env.render()

    upright, leaning = frame(0), frame(30)
    assert upright.shape == (84, 84, 3)
    craft = (upright > 200).all(axis=2)
    rows, columns = np.nonzero(craft)
    assert craft.sum() > 30
    assert max(np.ptp(rows), np.ptp(columns)) < 18
    assert (craft != (leaning > 200).all(axis=2)).sum() > 10
    sky = upright[: rows.max() + 4].copy()
    sky[max(rows.min() - 3, 0) :, columns.min() - 4 : columns.max() + 5] = 0
    assert sky.max() <= 2


def test_a_scenario_is_made_of_values_with_the_checks_of_a_file():
    Path("mine.toml").write_text("extends = 'scatter'\nworld.gravity = 2.5\nstart.x = [-5, 5]")
    tables = {"extends": "scatter", "world": {"gravity": np.float64(2.5)}, "start": {"x": np.array([-5, 5])}}
    expected = perilune.Scenario("mine.toml").test("autopilot", 5)
    assert perilune.Scenario(tables).test("autopilot", 5) == expected
    assert perilune.Scenario({"extends": Path("mine.toml")}).test("autopilot", 5) == expected
    dotted = {**tables, "world": {"gravity": 1}, "world.gravity": 2.5}
    assert perilune.Scenario(dotted).test("autopilot", 5) == expected
    assert dotted["world"] == {"gravity": 1}
    assert perilune.Scenario({"name": 'a "b"'}).name == 'a "b"'
    with pytest.warns(UserWarning, match="`air.wind` has no effect"):
        perilune.Scenario({"air": {"wind": 9}})
    for mistake, words in [
        ({"craft": {"thrsut": 1}}, "^custom: `craft.thrsut` is not a known key: did you mean `thrust`"),
        ({"world": {"gravity": np.nan}}, "`world.gravity` must be a number"),
        ({"world": {"gravity": None}}, "`world.gravity` must be a number, a string"),
        ({"world": 1, "world.gravity": 1}, "`world` is not a table"),
        ({"extends": "scater"}, "did you mean `scatter`"),
    ]:
        with pytest.raises(ValueError, match=words):
            perilune.Scenario(mistake)


def with_gravity(gravity):
    return {"extends": "scatter", "world": {"gravity": gravity}}


def test_a_reset_changes_the_scenario_from_then_on():
    env = perilune.LanderEnv()
    fresh = perilune.LanderEnv(with_gravity(2.5), **env.env_kwargs)
    np.testing.assert_equal(env.reset(seed=2, options={"scenario": with_gravity(2.5)}), fresh.reset(seed=2))
    with pytest.raises(ValueError, match="nothing to land on"):
        env.reset(seed=2, options={"scenario": "empty-space"})
    for own in [env, pickle.loads(pickle.dumps(env))]:
        own.reset()
        assert (own.drawn["world"]["gravity"], own.scenario.name) == (2.5, "custom")


def test_each_of_a_vector_has_its_own_scenario_and_a_mask_resets_only_some():
    envs = gymnasium.make_vec(NAME, 3, scenario=[with_gravity(1), with_gravity(2), "scatter"], threads=2)
    envs.reset(seed=0)
    before, *_ = envs.step(np.ones((3, 2)))
    after, _ = envs.reset(
        options={"reset_mask": np.array([False, False, True]), "scenario": with_gravity(0.5)}
    )
    np.testing.assert_equal(after[:2], before[:2])
    assert list(envs.craft.t) == [0.1, 0.1, 0]
    envs.reset(options={"reset_mask": None})
    assert [drawn["world"]["gravity"] for drawn in envs.drawn] == [1, 2, 0.5]
    with pytest.raises(ValueError, match="`seed` must be at least 0"):
        envs.reset(seed=[0, -1, 2])


def test_the_truth_is_told_whatever_the_senses_say():
    start = {"x": 10, "y": 400, "vx": 3, "vy": -1, "angle": 20}
    env = perilune.LanderEnv({"start": start, "craft": {"fuel": 500}, "sensors": {"position": 5}})
    env.reset(seed=0)
    assert env.craft == (10, 400, 3, -1, 20, 500, 0)
    assert env.drawn["start"] == start
    env.step([1, 0])
    assert env.craft.fuel < 500


@pytest.mark.parametrize("name", ["Lander-v0", "Explore-v0", "Gauntlet-v0"])
def test_a_state_goes_on_as_it_did_in_any_environment(name):
    env, other = (gymnasium.make(f"perilune/{name}").unwrapped for _ in range(2))
    envs = gymnasium.make_vec(f"perilune/{name}", 3)
    actions = np.random.default_rng(0).uniform(-1, 1, (20, len(env.commands)))
    env.reset(seed=1)
    seen = [env.step(action)[0] for action in actions][-1]
    state = env.get_state()
    expected = [env.step(action)[:2] for action in actions]
    for own, saved in [(env, state), (other, pickle.loads(pickle.dumps(state)))]:
        np.testing.assert_equal(own.set_state(saved), seen)
        np.testing.assert_equal([own.step(action)[:2] for action in actions], expected)
    np.testing.assert_equal(envs.set_state(state), [seen] * 3)
    for action, (observation, reward) in zip(actions, expected, strict=True):
        np.testing.assert_equal(envs.step([action] * 3)[:2], ([observation] * 3, [reward] * 3))
    assert envs.get_state()[2].craft == env.craft
    chosen = np.array([state, env.get_state()])[[1, 0, 1]]
    np.testing.assert_equal(envs.set_state(chosen), [expected[-1][0], seen, expected[-1][0]])


def test_a_state_from_elsewhere_is_refused():
    env = perilune.LanderEnv(with_gravity(2))
    env.reset(seed=0)
    env.step([1, 1])
    state = env.get_state()
    for other, words in [
        (perilune.LanderEnv(), "of the scenario custom, and the environment has scatter"),
        (perilune.LanderEnv(with_gravity(0.5)), "another scenario of that name"),
        (perilune.LanderEnv(with_gravity(2), decide_every=3), "`decide_every`"),
        (perilune.LanderVectorEnv(2), "environment 0: this state is of the scenario custom"),
    ]:
        with pytest.raises(ValueError, match=words):
            other.set_state(state)
    with pytest.raises(TypeError, match="get_state"):
        env.set_state(env.craft)
    pickled = pickle.dumps(state)
    for old, new, words in [
        (b"physics revision 1", b"physics revision 0", "from Perilune .* revision 0, and this is"),
        (b"[1.0,1.0]", b"[0.0,1.0]", "lead elsewhere"),
    ]:
        with pytest.raises(ValueError, match=words):
            pickle.loads(pickled.replace(old, new))


@pytest.mark.parametrize(("scenario", "name"), [("scatter", "autopilot"), ("gauntlet", "fighter")])
def test_an_expert_s_actions_fly_its_own_flight(scenario, name):
    commands = "throttle,turn" + (",side,hold,fire,weapon" if name == "fighter" else "")
    pilot, env = perilune.Pilot(name), perilune.LanderEnv(scenario, commands=commands)
    *_, info = fly(env, lambda _: env.expert_action(pilot), 3)
    own = env.scenario.fly(pilot, 3)
    assert (info["is_success"], info["time"]) == (own.succeeded, own.time)
    envs = perilune.LanderVectorEnv(2, scenario=scenario, commands=commands)
    envs.reset(seed=2)
    env.reset(seed=3)
    np.testing.assert_equal(envs.expert_action(pilot)[1], env.expert_action(pilot))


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
        (lambda: many.reset(options={"reset_mask": [0, 2]}), "must be 3 booleans"),
        (lambda: many.reset(options={"scenario": ["wilds"] * 2}), "one scenario or as many"),
        (lambda: perilune.LanderVectorEnv(2).reset(options={"reset_mask": [True, False]}), "first reset"),
        (lambda: perilune.LanderVectorEnv(threads=0), "`threads` must be"),
        (lambda: perilune.LanderEnv(grounds=10**6), "`grounds` must be from 1 to"),
        (lambda: perilune.LanderEnv(render_span=50), "render_style='clean'"),
        (discrete.expert_action, "continuous"),
    ]:
        with pytest.raises(ValueError, match=words):
            mistake()
