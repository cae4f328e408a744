"""The batched environment."""

from typing import Any

import numpy as np
from gymnasium import vector
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _core, _spaces

Observations = dict[str, NDArray[Any]]


class VectorEnv(vector.VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """Many games, stepped in one call.

    It resets in Gymnasium's default way: the step after a game's end ignores that game's action,
    and returns the first observation of a new game. Every call returns new arrays.
    """

    def __init__(self, batch: _core.Batch, num_envs: int) -> None:
        self._batch = batch
        self._is_seeded = False
        parts, self._actions = batch.shape()
        self.metadata = {"autoreset_mode": vector.AutoresetMode.NEXT_STEP}
        self.num_envs = num_envs
        self.layout = _spaces.layout(parts)
        self._size = max(place.stop for place, _ in self.layout.values())
        self.single_observation_space = _spaces.observation_space(parts, self._actions)
        self.single_action_space = _spaces.action_space(self._actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Starts the first games of `seed`, or else the next ones."""
        # To pass over one of these would be to play other games than the caller thinks.
        for option in {"deal", "reset_mask"} & set(options or ()):
            raise ValueError(f"reset of a vector environment does not take `{option}`")
        _spaces.warn_of_options(options, known=())
        if seed is not None or not self._is_seeded:
            self._batch.reseed(_spaces.checked_seed(seed))
            self._is_seeded = True
        return self._advance(None)[0], {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Plays an action in each game. An illegal one raises `ValueError`, and changes nothing."""
        numbers = np.asarray(actions)
        if numbers.shape != (self.num_envs,) or numbers.dtype.kind not in "iu":
            found = f"{numbers.dtype} of shape {numbers.shape}"
            raise ValueError(f"the actions must be {self.num_envs} integers, not {found}")
        observations, rewards, ended = self._advance(np.ascontiguousarray(numbers, np.int64))
        return observations, rewards, ended, np.zeros_like(ended), {}

    def _advance(
        self, actions: NDArray[np.int64] | None
    ) -> tuple[Observations, NDArray[np.float32], NDArray[np.bool_]]:
        observations = np.empty((self.num_envs, self._size), np.float32)
        masks = np.empty((self.num_envs, self._actions), np.int8)
        rewards, ended = np.empty(self.num_envs, np.float32), np.zeros(self.num_envs, np.bool_)
        self._batch.step(actions, observations, masks, rewards, ended)
        return {"observation": observations, "action_mask": masks}, rewards, ended
