"""Your own policy, as the native module calls it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perilune import _native
from perilune._convert import Names, action_bytes, as_interface, check_discrete

Policy = Callable[[NDArray[np.float32]], ArrayLike]


class Adapter:
    """What is not given is taken from the ``env_kwargs`` of the policy, or of the object whose method it is."""

    def __init__(self, scenario: _native.Scenario, policy: Policy, given: dict[str, Any]) -> None:
        if not callable(policy):
            raise TypeError(f"a policy is a function, such as a Pilot's `act`, and not {policy!r}")
        self._policy = policy
        self._owner = getattr(policy, "__self__", policy)
        self._resolve(scenario, **{**getattr(self._owner, "env_kwargs", {}), **given})

    def _resolve(
        self,
        scenario: _native.Scenario,
        senses: Names = None,
        commands: Names = None,
        decide_every: int | None = None,
        discrete: bool = False,
        **unknown: object,
    ) -> None:
        if unknown:
            raise TypeError(
                f"a policy takes senses, commands, decide_every and discrete, not {', '.join(unknown)}"
            )
        self.interface = as_interface(senses, commands, decide_every, None)
        names: tuple[Sequence[str], Sequence[str], int] = _native.Environment(
            scenario, self.interface
        ).interface()
        check_discrete(discrete, names[1])
        self._senses, self._commands = len(names[0]), None if discrete else len(names[1])

    def reset(self) -> None:
        if callable(reset := getattr(self._owner, "reset", None)):
            reset()

    def act(self, numbers: bytearray) -> bytes:
        observations = np.frombuffer(numbers, np.float32).reshape(-1, self._senses)
        actions = self._policy(observations)
        return action_bytes(actions, (len(observations),), self._commands, "what the policy returns")
