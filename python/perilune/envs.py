"""The Gymnasium environment ``perilune/Lander-v0``, single and vector."""

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from perilune import _native
from perilune._convert import StrPath, as_flag, check_least, floats
from perilune.objects import Flight, Picture, Scenario

Observation = NDArray[np.float32]
Names = str | Sequence[str] | None

TICKS_PER_SECOND = 50
# The (throttle, turn) of each discrete action.
DISCRETE_ACTIONS = np.array([[-1, 0], [-1, -1], [-1, 1], [1, 0], [1, -1], [1, 1]], np.float32)
SEED_LIMIT = 2**53
FIXED_ARGUMENTS = {
    "scenario",
    "senses",
    "commands",
    "decide_every",
    "discrete",
    "render_size",
    "num_envs",
    "max_episode_steps",
}


def _continuous(action: Any, shape: tuple[int, ...], space: spaces.Space[Any]) -> bytes:
    """``shape`` is that of the batch."""
    if isinstance(space, spaces.Box):
        return floats(action, shape + space.shape, "the action").tobytes()
    chosen = np.asarray(action)
    if (
        chosen.shape != shape
        or chosen.dtype.kind not in "iu"
        or not ((chosen >= 0) & (chosen < len(DISCRETE_ACTIONS))).all()
    ):
        raise ValueError(
            f"a discrete action is a whole number from 0 to 5, in the shape {shape}, not {action!r}"
        )
    return np.asarray(DISCRETE_ACTIONS[chosen]).tobytes()


def _check_options(options: dict[str, Any] | None) -> None:
    if options:
        if "reset_mask" in options:
            raise ValueError(
                "these environments are reset together: for a reset_mask, give make_vec vectorization_mode='sync'"
            )
        gymnasium.logger.warn(f"reset takes no options, so {list(options)} have no effect")


class _FixedArguments:
    """Refuses a new value for an argument that the native environment was made with."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in FIXED_ARGUMENTS and name in vars(self):
            raise AttributeError(f"an environment's `{name}` cannot be changed: make another environment")
        super().__setattr__(name, value)


class LanderEnv(_FixedArguments, gymnasium.Env[Observation, Any], EzPickle):
    """Land a craft on a pad. docs/python.md gives the observations, actions and rewards.

    A copy or a pickle goes on from the same moment of the same flight.

    Args:
        scenario: A built-in's name, a file, or a Scenario.
        senses: Sets and senses, as ``--senses`` takes them. A list of single senses keeps its order.
        decide_every: The ticks of 0.02 s in a step.
        discrete: Six actions, in place of two numbers.
        render_mode: None or ``rgb_array``.
        commands: The numbers of an action: ``throttle`` and ``turn``, and for thrusters perhaps ``side`` and ``hold``.
        render_size: The width and height of a frame.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012 (Gymnasium's own declaration)

    def __init__(
        self,
        scenario: Scenario | StrPath = "scatter",
        senses: Names = None,
        decide_every: int | None = None,
        discrete: bool = False,
        render_mode: str | None = None,
        commands: Names = None,
        render_size: tuple[int, int] = (960, 540),
    ) -> None:
        self.scenario = Scenario(scenario)
        EzPickle.__init__(
            self, self.scenario, senses, decide_every, discrete, render_mode, commands, render_size
        )
        check_least(1, decide_every=decide_every)
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
        self.discrete = discrete
        self.render_mode = render_mode
        self.render_size = render_size
        self._look = _native.Look(*render_size, "dark", None)
        self._interface = (
            None if senses is None else as_flag(senses),
            None if commands is None else as_flag(commands),
            decide_every,
        )
        self._native = _native.Environment(self.scenario._native, self._interface)
        self.senses, self.commands, self.decide_every = self._native.interface()
        if discrete and self.commands != ["throttle", "turn"]:
            raise ValueError(
                "discrete actions have only the commands throttle and turn: leave out `commands`"
            )
        self.metadata = {**self.metadata, "render_fps": TICKS_PER_SECOND / self.decide_every}
        limit = _native.OBSERVATION_LIMIT
        self.observation_space = spaces.Box(-limit, limit, (len(self.senses),), np.float32)
        self.action_space = (
            spaces.Discrete(len(DISCRETE_ACTIONS))
            if discrete
            else spaces.Box(-1, 1, (len(self.commands),), np.float32)
        )
        # A flight is named by the seed that began its series, and by its index in that series.
        self._flight: tuple[int, int] | None = None
        self._next_flight = (0, 0)
        self._actions: list[bytes] = []
        # The generator that was `np_random` when the series began.
        self._series_random: np.random.Generator | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_native", "_look")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        EzPickle.__setstate__(self, state)
        vars(self).update(state)
        self._actions = list(self._actions)
        # Flights are deterministic, so the same actions lead to the same state, to the last bit.
        if self._flight is not None:
            self._native.reset(*self._flight)
            for action in self._actions:
                self._native.step(action)

    def _check_has_flight(self) -> None:
        if self._flight is None:
            raise gymnasium.error.ResetNeeded("there is no flight yet: call reset() first")

    def _observation(self) -> Observation:
        return np.frombuffer(self._native.observation(), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With a seed, begins the flight of ``perilune fly --seed``; without, the next of that seed's series.

        If ``np_random`` has been assigned since, a new series begins from a seed that it draws.
        """
        super().reset(seed=seed)
        _check_options(options)
        if seed is None and self.np_random is not self._series_random:
            seed = int(self.np_random.integers(SEED_LIMIT))
        first_seed, index = self._next_flight if seed is None else (seed, 0)
        self._series_random = self.np_random
        # A flight that cannot be drawn is passed over by the next reset.
        self._next_flight = (first_seed, index + 1)
        self._native.reset(first_seed, index)
        self._flight = (first_seed, index)
        self._actions.clear()
        return self._observation(), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._check_has_flight()
        numbers = _continuous(action, (), self.action_space)
        result = self._native.step(numbers)
        self._actions.append(numbers)
        return self._observation(), *result

    def render(self) -> Any:
        """The flight as a player would see it, as an array of the shape (height, width, 3)."""
        if self.render_mode is None:
            gymnasium.logger.warn("render() has no effect without render_mode='rgb_array'")
            return None
        self._check_has_flight()
        return Picture(self._native.picture(self._look)).rgb

    def flight(self) -> Flight:
        """The present flight, to save or draw. One that is not over is left to coast."""
        self._check_has_flight()
        return Flight(self._native.flight())


class LanderVectorEnv(_FixedArguments, VectorEnv[Observation, Any, NDArray[Any]]):
    """Many of ``LanderEnv``, stepped together on SIMD lanes, on one core. It takes the same arguments.

    An environment whose flight is over is reset by the next step. ``reset(seed=s)`` gives them the seeds s,
    s + 1 and so on. It keeps no flights, and so can neither render nor be copied. After ``max_episode_steps``,
    a flight's time runs out.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012 (as above)

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: None = None,
        *,
        max_episode_steps: int | None = None,
        **arguments: Any,
    ) -> None:
        if render_mode is not None:
            raise ValueError(
                "the native vector environment cannot render: give make_vec vectorization_mode='sync'"
            )
        # To Gymnasium, -1 means no limit.
        max_steps = None if max_episode_steps == -1 else max_episode_steps
        check_least(1, num_envs=num_envs, max_episode_steps=max_steps)
        single = LanderEnv(**arguments)
        self._native = _native.VectorEnvironment(
            single.scenario._native, single._interface, num_envs, max_steps
        )
        self.num_envs = num_envs
        self.max_episode_steps = max_steps
        self.scenario = single.scenario
        self.senses = single.senses
        self.commands = single.commands
        self.decide_every = single.decide_every
        self.discrete = single.discrete
        self.single_observation_space, self.single_action_space = (
            single.observation_space,
            single.action_space,
        )
        self.observation_space = batch_space(single.observation_space, num_envs)
        self.action_space = batch_space(single.action_space, num_envs)
        # The generator that was `np_random` at the last reset.
        self._series_random: np.random.Generator | None = None

    def __getstate__(self) -> NoReturn:
        raise TypeError(
            "the native vector environment cannot be copied or pickled: give make_vec vectorization_mode='sync'"
        )

    def _observations(self) -> Observation:
        return np.frombuffer(self._native.observations(), np.float32).reshape(self.num_envs, -1)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        _check_options(options)
        seeds: list[int | None] = [None] * self.num_envs
        if isinstance(seed, Iterable):
            seeds = list(seed)
        elif seed is not None:
            super().reset(seed=int(seed))
            seeds = list(range(seed, seed + self.num_envs))
        if self.np_random is not self._series_random:
            seeds = [int(self.np_random.integers(SEED_LIMIT)) if own is None else own for own in seeds]
        self._native.reset(seeds)
        self._series_random = self.np_random
        return self._observations(), {}

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if self._series_random is None:
            raise gymnasium.error.ResetNeeded("there are no flights yet: call reset() first")
        (rewards, terminated, truncated), ended = self._native.step(
            _continuous(actions, (self.num_envs,), self.single_action_space)
        )
        infos: dict[str, Any] = {}
        if ended:
            places = np.array([index for index, _ in ended])
            for key, first in ended[0][1].items():
                infos[key] = (
                    np.full(self.num_envs, None)
                    if isinstance(first, str)
                    else np.zeros(self.num_envs, type(first))
                )
                infos[key][places] = [info[key] for _, info in ended]
                infos[f"_{key}"] = np.zeros(self.num_envs, bool)
                infos[f"_{key}"][places] = True
        return (
            self._observations(),
            np.frombuffer(rewards),
            np.frombuffer(terminated, bool),
            np.frombuffer(truncated, bool),
            infos,
        )
