import hashlib
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import perilune
import pytest
from gymnasium.utils.env_checker import check_env

# People publish results on these ids, so no digest may ever change. A change needs a new version of the id.
GOLDEN = [
    ("Lander-v0", {}, "51d4feebc77f6625"),
    ("Lander-v0", {"scenario": "wilds"}, "7b90163c544f8b8f"),
    ("Wilds-v0", {}, "36ac9daec8f7e8ad"),
    ("Explore-v0", {}, "0a0ea8c70b578930"),
    ("Freight-v0", {}, "a5648358ddafb2c4"),
    ("Gauntlet-v0", {}, "7d65b31cc04df90d"),
]
IDS = sorted({name for name, *_ in GOLDEN})


def digest(name, arguments):
    """It is of all that some environments give under fixed actions, until each has begun a second flight."""
    envs = gymnasium.make_vec(f"perilune/{name}", 6, **arguments)
    total, endings = hashlib.sha256(envs.reset(seed=0)[0].tobytes()), np.zeros(6)
    places = np.arange(np.prod(envs.action_space.shape)).reshape(envs.action_space.shape)
    step = 0
    while endings.min() < 2:
        step += 1
        actions = ((places * 7 + step // 3 * 5) % 17 - 8) / 8
        actions[:, 0] -= 0.7
        observations, rewards, terminated, truncated, _ = envs.step(actions)
        total.update(b"".join(array.tobytes() for array in [observations, rewards, terminated, truncated]))
        endings += terminated | truncated
    return total.hexdigest()[:16]


def test_every_id_is_pinned():
    assert IDS == sorted(name.removeprefix("perilune/") for name in gymnasium.registry if "perilune/" in name)


@pytest.mark.parametrize(("name", "arguments", "expected"), GOLDEN)
def test_an_id_s_flights_and_rewards_never_change(name, arguments, expected):
    assert digest(name, arguments) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Lander-v0", "b6f49f8526231fa9"),
        ("Wilds-v0", "919bcf77480bb3ba"),
        ("Explore-v0", "0be2df79f03b424c"),
        ("Freight-v0", "4d3a5cc1a9459321"),
        ("Gauntlet-v0", "d38b117ba4838170"),
    ],
)
def test_the_rewards_of_success_never_change(name, expected):
    """The flight is flown by stored actions, so that a better pilot changes nothing."""
    env = gymnasium.make(f"perilune/{name}")
    stored = np.load(Path(__file__).with_name("successes.npz"))
    env.reset(seed=int(stored[f"{name} seed"]))
    steps = [env.step(action / 64) for action in stored[name]]
    assert steps[-1][4]["is_success"]
    assert hashlib.sha256(np.array([step[1] for step in steps]).tobytes()).hexdigest()[:16] == expected


@pytest.mark.parametrize("name", IDS)
def test_gymnasium_finds_nothing_to_warn_of(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(f"perilune/{name}", render_size=(96, 64)).unwrapped)


def test_environments_of_one_id_share_their_maps():
    first, second = (gymnasium.make("perilune/Wilds-v0").unwrapped for _ in range(2))
    assert isinstance(first.scenario, perilune.Scenario)
    assert first.scenario is second.scenario
