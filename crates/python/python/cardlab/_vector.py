"""The batched environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces, vector
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _spaces
from ._checks import checked_seed
from ._games import Games, Seeds, Step

Info = dict[str, Any]

_MODES = {"nextstep": AutoresetMode.NEXT_STEP, "samestep": AutoresetMode.SAME_STEP}


def _mode(mode: str | AutoresetMode) -> AutoresetMode:
    word = str(getattr(mode, "value", mode))
    try:
        return _MODES[word.lower().replace("-", "").replace("_", "")]
    except KeyError:
        message = f"unknown autoreset_mode `{word}`. Choose from: next-step, same-step"
        raise ValueError(message) from None


class BatchedActions(spaces.MultiDiscrete):
    """Its `sample` also takes the masks as one array, as `info` has them."""

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[Any]:
        if isinstance(mask, np.ndarray):
            mask = tuple(mask.astype(np.int8))
        return super().sample(mask, probability)


class VectorEnv(vector.VectorEnv[Any, ArrayLike, NDArray[Any]]):
    """Many games, stepped in one call. Every call returns new arrays.

    `info` has each observation's `seat`, and an `action_mask` that is never empty. A game that has
    just ended has its `score` and its share of the `win` there, and whether an `illegal` action
    ended it.
    """

    def __init__(self, games: Games, autoreset_mode: str | AutoresetMode, flat: bool) -> None:
        self._games = games
        self._is_flat = flat
        self._is_seeded = False
        self._masks: NDArray[np.bool_] | None = None
        self.metadata = {"autoreset_mode": _mode(autoreset_mode)}
        self.num_envs = games.settings.count
        self.layout = _spaces.layout(games.parts)
        self.single_observation_space = (
            _spaces.flat_space(games.parts)
            if flat
            else _spaces.observation_space(games.parts, games.actions)
        )
        self.single_action_space = _spaces.action_space(games.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = BatchedActions(np.full(self.num_envs, games.actions))

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        """Starts the first games of `seed`, or else the next ones.

        With a list of seeds, each place has the games that a batch of one has for its seed.
        """
        # To pass over one of these would be to play other games than the caller thinks.
        for option in {"deal", "reset_mask"} & set(options or ()):
            raise ValueError(f"reset of a vector environment does not take `{option}`")
        _spaces.warn_of_options(options, known=())
        each: dict[int, int] = {}
        if isinstance(seed, Sequence | np.ndarray):
            each, seed = self._games.checked_seeds(seed), None
        if seed is not None or not self._is_seeded:
            seed = checked_seed(seed)
            self._games.reseed(seed)
            self._is_seeded = True
        self._games.reseed_each(each)
        # As in Gymnasium, a list's first seed stands for it.
        super().reset(seed=next(iter(each.values()), seed))
        step = self._games.reset()
        return self._seen(step.observations, step.masks), self._info(step)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Plays an action in each game. By default an illegal one forfeits its game."""
        restarts = self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP
        step = self._games.step(actions, restarts=restarts)
        seen = self._seen(step.observations, step.masks)
        return seen, step.rewards, step.ended, np.zeros_like(step.ended), self._info(step)

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions. A game that is over ignores its action, so it allows them all."""
        if self._masks is None:
            raise ValueError("call reset before action_masks")
        return self._masks

    def _seen(self, observations: NDArray[np.float32], masks: NDArray[np.int8]) -> Any:
        return (
            observations if self._is_flat else {"observation": observations, "action_mask": masks}
        )

    def _info(self, step: Step) -> Info:
        """Beside each key, one that starts with `_` says which rows have a value."""
        masks = step.safe_masks()
        self._masks = masks.astype(np.bool_)
        everyone = np.ones(self.num_envs, np.bool_)
        ended = step.ended.copy()
        endings: Info = {"score": step.scores, "_score": ended, "win": step.wins, "_win": ended}
        endings |= {"illegal": step.forfeited, "_illegal": ended}
        info: Info = {"seat": step.seats, "_seat": everyone, **endings}
        info |= {"action_mask": masks, "_action_mask": everyone}
        if step.finals is not None and ended.any():
            finals = np.full(self.num_envs, None, object)
            rows = np.flatnonzero(ended)
            no_masks = np.zeros((len(rows), self._games.actions), np.int8)
            for row, observation, mask in zip(rows, step.finals[rows], no_masks, strict=True):
                finals[row] = self._seen(observation, mask)
            info |= {"final_obs": finals, "_final_obs": ended}
            info |= {"final_info": endings, "_final_info": ended}
        return info
