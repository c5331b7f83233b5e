"""The Gymnasium environments, single and vector."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn
from weakref import WeakValueDictionary

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from perilune import _native
from perilune._convert import (
    DISCRETE_ACTIONS,
    Names,
    StrPath,
    action_bytes,
    as_interface,
    check_discrete,
    check_least,
    check_seeds,
)
from perilune.objects import Flight, Pilot, Scenario, ScenarioLike
from perilune.pictures import Picture, look
from perilune.states import Craft, State, many_crafts, native_state, one_craft

Observation = NDArray[np.float32]

TICKS_PER_SECOND = 50
SEED_LIMIT = 2**53
RENDER_SIZES = {"player": (960, 540), "clean": (84, 84)}
FIXED_ARGUMENTS = {
    "scenario",
    "scenarios",
    "senses",
    "commands",
    "decide_every",
    "discrete",
    "grounds",
    "render_size",
    "render_style",
    "render_span",
    "num_envs",
    "max_episode_steps",
    "threads",
}
# A scenario holds the maps of its shared grounds, which are large, so environments use one copy between them.
_SHARED: WeakValueDictionary[str, Scenario] = WeakValueDictionary()


class _Interface:
    """What the single and the vector environment have in common."""

    senses: list[str]
    commands: list[str]
    decide_every: int
    discrete: bool
    grounds: int | None

    def __setattr__(self, name: str, value: object) -> None:
        if name in FIXED_ARGUMENTS and name in vars(self):
            remedy = ", or give reset() the option `scenario`" if name.startswith("scenario") else ""
            raise AttributeError(
                f"an environment's `{name}` cannot be changed: make another environment{remedy}"
            )
        super().__setattr__(name, value)

    @property
    def env_kwargs(self) -> dict[str, Any]:
        """What ``Scenario.test`` and ``fly_many`` need to know of a policy that was trained here."""
        return {name: getattr(self, name) for name in ["senses", "commands", "decide_every", "discrete"]}

    def _scenario_of(self, source: ScenarioLike) -> Scenario:
        scenario = Scenario(source)
        return scenario if self.grounds is None else _SHARED.setdefault(scenario._native.snapshot(), scenario)

    def _action_bytes(self, action: Any, batch: tuple[int, ...]) -> bytes:
        return action_bytes(action, batch, None if self.discrete else len(self.commands), "the action")

    def _expert(self, pilot: Pilot | StrPath) -> _native.Pilot:
        if self.discrete:
            raise ValueError("an expert's actions are continuous: leave out `discrete`")
        return Pilot(pilot)._native


def _warn_of_unknown(options: dict[str, Any], *known: str) -> None:
    if unknown := [name for name in options if name not in known]:
        gymnasium.logger.warn(f"reset takes only the options {list(known)}, so {unknown} have no effect")


def _batched_infos(ended: list[tuple[int, dict[str, Any]]], count: int) -> dict[str, Any]:
    """Gymnasium's form: an array for each key, and a mask of the environments that have it."""
    indexes, own_infos = zip(*ended, strict=True)
    places = np.array(indexes)
    mask = np.zeros(count, bool)
    mask[places] = True
    infos: dict[str, Any] = {}
    for key, first in own_infos[0].items():
        # An empty array of objects holds None.
        infos[key] = np.empty(count, object) if isinstance(first, str) else np.zeros(count, type(first))
        infos[key][places] = [info[key] for info in own_infos]
        infos[f"_{key}"] = mask.copy()
    return infos


class LanderEnv(_Interface, gymnasium.Env[Observation, Any], EzPickle):
    """Land a craft on a pad. docs/gymnasium.md gives the observations, actions and rewards.

    A copy or a pickle goes on from the same moment of the same flight.

    Args:
        scenario: A built-in's name, a file, a file's tables, or a Scenario.
        senses: Sets and senses, as ``--senses`` takes them. A list of single senses keeps its order.
        decide_every: The ticks of 0.02 s in a step.
        discrete: Six actions, in place of two numbers.
        render_mode: None or ``rgb_array``.
        commands: The numbers of an action: ``throttle`` and ``turn``, for thrusters perhaps ``side`` and ``hold``,
            and in a battle ``fire`` and ``weapon``.
        render_size: The width and height of a frame.
        grounds: The flights share this many grounds, none of which a test draws. Without it, each has its own.
        render_style: ``player``, or ``clean`` for learning from pixels.
        render_span: A clean view follows the craft, and is this many metres high. Without it, the view stands still.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012 (Gymnasium's own declaration)

    def __init__(
        self,
        scenario: ScenarioLike = "scatter",
        senses: Names = None,
        decide_every: int | None = None,
        discrete: bool = False,
        render_mode: str | None = None,
        commands: Names = None,
        render_size: tuple[int, int] | None = None,
        *,
        grounds: int | None = None,
        render_style: str = "player",
        render_span: float | None = None,
    ) -> None:
        self.grounds = grounds
        self.scenario = self._scenario_of(scenario)
        EzPickle.__init__(
            self,
            self.scenario,
            senses,
            decide_every,
            discrete,
            render_mode,
            commands,
            render_size,
            grounds=grounds,
            render_style=render_style,
            render_span=render_span,
        )
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
        if render_style not in RENDER_SIZES:
            raise ValueError(f"render_style must be 'player' or 'clean', not {render_style!r}")
        if render_span is not None and render_style != "clean":
            raise ValueError("render_span has no effect without render_style='clean'")
        self.discrete = discrete
        self.render_mode = render_mode
        self.render_size = render_size or RENDER_SIZES[render_style]
        self.render_style = render_style
        self.render_span = render_span
        self._look = look(self.render_size)
        self._interface = as_interface(senses, commands, decide_every, grounds)
        self._native = _native.Environment(self.scenario._native, self._interface)
        self.senses, self.commands, self.decide_every = self._native.interface()
        check_discrete(discrete, self.commands)
        self.metadata = {**self.metadata, "render_fps": TICKS_PER_SECOND / self.decide_every}
        limit = _native.OBSERVATION_LIMIT
        self.observation_space = spaces.Box(-limit, limit, (len(self.senses),), np.float32)
        self.action_space = (
            spaces.Discrete(len(DISCRETE_ACTIONS))
            if discrete
            else spaces.Box(-1, 1, (len(self.commands),), np.float32)
        )
        self._has_flight = False
        # A flight is named by the seed that began its series, and by its index in that series.
        self._last_reset: tuple[int, int] | None = None
        self._next_flight = (0, 0)
        # The generator that was `np_random` when the series began.
        self._series_random: np.random.Generator | None = None

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: value for name, value in vars(self).items() if name not in ("_native", "_look")}
        return {**kept, "_state": self.get_state() if self._has_flight else None}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        EzPickle.__setstate__(self, kept)
        vars(self).update(kept, scenario=self._scenario_of(kept["scenario"]))
        if self._last_reset is not None:
            self._native.reset(*self._last_reset, self.scenario._native)
        if (state := vars(self).pop("_state")) is not None:
            self.set_state(state)

    def _flying(self) -> _native.Environment:
        if not self._has_flight:
            raise gymnasium.error.ResetNeeded("there is no flight yet: call reset() first")
        return self._native

    def _observation(self) -> Observation:
        return np.frombuffer(self._native.observation(), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With a seed, begins that seed's flight; without, the next of that seed's series.

        If ``np_random`` has been assigned since, a new series begins from a seed that it draws. The option
        ``scenario`` changes the scenario from now on, and leaves the senses and the commands as they are.
        """
        options = options or {}
        _warn_of_unknown(options, "scenario")
        scenario = self._scenario_of(options["scenario"]) if "scenario" in options else None
        super().reset(seed=seed)
        check_seeds(seed)
        if seed is None and self.np_random is not self._series_random:
            seed = int(self.np_random.integers(SEED_LIMIT))
        first_seed, index = self._next_flight if seed is None else (seed, 0)
        self._series_random = self.np_random
        # A flight that cannot be drawn is passed over by the next reset.
        self._next_flight = (first_seed, index + 1)
        self._native.reset(first_seed, index, scenario._native if scenario else None)
        vars(self).update(
            scenario=scenario or self.scenario, _last_reset=(first_seed, index), _has_flight=True
        )
        return self._observation(), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        result = self._flying().step(self._action_bytes(action, ()))
        return self._observation(), *result

    def get_state(self) -> State:
        """The present moment of the flight."""
        return State(self._flying().state())

    def set_state(self, state: State) -> Observation:
        """Goes on from a state of an environment with the same scenario and arguments, and returns its observation."""
        self._native.restore(native_state(state))
        self._has_flight = True
        return self._observation()

    @property
    def craft(self) -> Craft:
        """The craft as it truly is, whatever its senses say."""
        return one_craft(self._flying().craft())

    @property
    def drawn(self) -> dict[str, Any]:
        """What was drawn for this flight: its landform, variations, numbers, start, pads and pods."""
        drawn: dict[str, Any] = json.loads(self._flying().drawn())
        return drawn

    def expert_action(self, pilot: Pilot | StrPath = "autopilot") -> NDArray[np.float32]:
        """The action that a pilot would take now. It reads its own senses, and none of them is late."""
        return np.frombuffer(self._flying().expert_action(self._expert(pilot)), np.float32)

    def render(self) -> Any:
        """The flight in the ``render_style``, as an array of the shape (height, width, 3)."""
        if self.render_mode is None:
            gymnasium.logger.warn("render() has no effect without render_mode='rgb_array'")
            return None
        if self.render_style == "clean":
            width, height = self.render_size
            return Picture(self._flying().clean_picture((width, height), self.render_span)).rgb
        return Picture(self._flying().picture(self._look)).rgb

    def flight(self) -> Flight:
        """The present flight, to save or draw. One that is not over is left to coast."""
        return Flight(self._flying().flight())


class LanderVectorEnv(_Interface, VectorEnv[Observation, Any, NDArray[Any]]):
    """Many of ``LanderEnv``, stepped together on SIMD lanes. It takes the same arguments, or a list of scenarios.

    An environment whose flight is over is reset by the next step. ``reset(seed=s)`` gives them the seeds s,
    s + 1 and so on. It can neither render nor be copied. After ``max_episode_steps``, a flight's time runs out.
    The results are the same for any number of ``threads``.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012 (as above)

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: None = None,
        *,
        scenario: ScenarioLike | Sequence[ScenarioLike] = "scatter",
        grounds: int | None = None,
        max_episode_steps: int | None = None,
        threads: int = 1,
        **arguments: Any,
    ) -> None:
        if render_mode is not None:
            raise ValueError(
                "the native vector environment cannot render: give make_vec vectorization_mode='sync'"
            )
        if unused := [name for name in arguments if name.startswith("render_")]:
            gymnasium.logger.warn(f"the native vector environment cannot render, so {unused} have no effect")
        # To Gymnasium, -1 means no limit.
        max_steps = None if max_episode_steps == -1 else max_episode_steps
        check_least(1, num_envs=num_envs, max_episode_steps=max_steps, threads=threads)
        self.num_envs = num_envs
        self.grounds = grounds
        scenarios = self._scenarios_of(scenario)
        single = LanderEnv(scenarios[0], grounds=grounds, **arguments)
        self._native = _native.VectorEnvironment(
            single.scenario._native, single._interface, num_envs, max_steps, threads
        )
        self.scenario = scenarios[0]
        self.scenarios = scenarios * (num_envs // len(scenarios))
        self.max_episode_steps = max_steps
        self.threads = threads
        vars(self).update(single.env_kwargs)
        self.single_observation_space = single.observation_space
        self.single_action_space = single.action_space
        self.observation_space = batch_space(single.observation_space, num_envs)
        self.action_space = batch_space(single.action_space, num_envs)
        # The generator that was `np_random` at the last reset.
        self._series_random: np.random.Generator | None = None
        self._process = os.getpid()

    def __getstate__(self) -> NoReturn:
        raise TypeError(
            "the native vector environment cannot be copied or pickled: give make_vec vectorization_mode='sync'"
        )

    def _scenarios_of(self, sources: Any) -> tuple[Scenario, ...]:
        """There is one for all, or one for each."""
        if not isinstance(sources, list | tuple | np.ndarray):
            return (self._scenario_of(sources),)
        if len(sources) != self.num_envs:
            raise ValueError(f"{self.num_envs} environments need one scenario or as many, not {len(sources)}")
        sources = list(sources)
        keys = [source if isinstance(source, str) else id(source) for source in sources]
        made = {
            key: self._scenario_of(source) for key, source in dict(zip(keys, sources, strict=True)).items()
        }
        return tuple(made[key] for key in keys)

    def _check_process(self) -> None:
        if self.threads > 1 and os.getpid() != self._process:
            raise RuntimeError(
                "threads do not survive a fork: make this vector environment in the process that uses it"
            )

    def _flying(self) -> _native.VectorEnvironment:
        self._check_process()
        if self._series_random is None:
            raise gymnasium.error.ResetNeeded("there are no flights yet: call reset() first")
        return self._native

    def _observations(self) -> Observation:
        return np.frombuffer(self._native.observations(), np.float32).reshape(self.num_envs, -1)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """The option ``reset_mask`` chooses which are reset, and ``scenario`` gives those one scenario, or one each."""
        self._check_process()
        options = options or {}
        _warn_of_unknown(options, "scenario", "reset_mask")
        chosen = options.get("reset_mask")
        mask = np.ones(self.num_envs, bool) if chosen is None else np.asarray(chosen)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise ValueError(
                f"reset_mask must be {self.num_envs} booleans, not {mask.dtype} in the shape {mask.shape}"
            )
        given = self._scenarios_of(options["scenario"]) if "scenario" in options else self.scenarios
        given *= self.num_envs // len(given)
        seeds: list[int | None] = [None] * self.num_envs
        if isinstance(seed, Iterable):
            seeds = list(seed)
        elif seed is not None:
            super().reset(seed=int(seed))
            seeds = list(range(seed, seed + self.num_envs))
        check_seeds(*seeds)
        if self.np_random is not self._series_random:
            seeds = [int(self.np_random.integers(SEED_LIMIT)) if own is None else own for own in seeds]
        are_new = "scenario" in options or self._series_random is None
        self._native.reset(seeds, mask.tolist(), [own._native for own in given] if are_new else None)
        self._series_random = self.np_random
        if are_new:
            choices = zip(mask, given, self.scenarios, strict=True)
            scenarios = tuple(new if is_reset else old for is_reset, new, old in choices)
            vars(self).update(scenarios=scenarios, scenario=scenarios[0])
        return self._observations(), {}

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        (rewards, terminated, truncated), ended = self._flying().step(
            self._action_bytes(actions, (self.num_envs,))
        )
        return (
            self._observations(),
            np.frombuffer(rewards),
            np.frombuffer(terminated, bool),
            np.frombuffer(truncated, bool),
            _batched_infos(ended, self.num_envs) if ended else {},
        )

    def get_state(self) -> list[State]:
        """The present moment of each flight. It takes as long as flying them all again."""
        return [State(state) for state in self._flying().states()]

    def set_state(self, state: State | Iterable[State]) -> Observation:
        """Goes on from one state for all, or from one for each, and returns the observations."""
        states = [native_state(own) for own in (state if isinstance(state, Iterable) else [state])]
        if self._series_random is None:
            self.reset()
        self._flying().restore(states)
        return self._observations()

    @property
    def craft(self) -> Craft:
        """The craft as they truly are, with an array in each field."""
        return many_crafts(self._flying().crafts())

    @property
    def drawn(self) -> list[dict[str, Any]]:
        """What was drawn for each flight."""
        return [json.loads(drawn) for drawn in self._flying().drawn()]

    def expert_action(self, pilot: Pilot | StrPath = "autopilot") -> NDArray[np.float32]:
        """The action that a pilot would take now in each, as an (n, commands) array."""
        actions = self._flying().expert_actions(self._expert(pilot))
        return np.frombuffer(actions, np.float32).reshape(self.num_envs, -1)
