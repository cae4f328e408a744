"""The games of an environment, as plain arrays. It can be copied and pickled in mid-game."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._bots import BatchPolicy, PythonBots
from ._checks import ForfeitWarning, checked_actions, checked_count, checked_seed
from ._setup import check_unchanged

Opponents: TypeAlias = str | BatchPolicy | Sequence[str | BatchPolicy]
Seeds: TypeAlias = int | Sequence[int | None] | NDArray[np.integer[Any]] | None

_MAX_GAMES = 2**20


@dataclass(frozen=True)
class Settings:
    game: str
    players: int
    bots: Opponents | None
    """`None` is self-play."""
    count: int
    reward: str
    illegal: str = "raise"
    """An environment that was pickled without it goes on raising."""
    checksum: str | None = None


@dataclass(frozen=True)
class Step:
    """What the core fills, with a row for each game."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    seats: NDArray[np.int64]
    finals: NDArray[np.float32] | None
    """The next step overwrites it."""
    rewards: NDArray[np.float32]
    scores: NDArray[np.int32]
    wins: NDArray[np.float32]
    ended: NDArray[np.bool_]
    forfeited: NDArray[np.bool_]

    def safe_masks(self) -> NDArray[np.int8]:
        """The masks, in which a game that is over allows every action, since it ignores them."""
        masks = self.masks.copy()
        if self.finals is None:
            masks[self.ended] = 1
        return masks


class Games:
    def __init__(
        self, settings: Settings, saved: str | None = None, versions: list[str] | None = None
    ) -> None:
        check_unchanged(settings.game, settings.checksum)
        python_bots = PythonBots()
        specs = None if settings.bots is None else python_bots.specs(settings.bots)
        if any(python_bot.reads != "batches" for python_bot in python_bots.python_bots):
            raise TypeError("an environment's other seats take specs, or a BatchPolicy")
        count = checked_count(settings.count, "num_envs", _MAX_GAMES)
        self._batch = _core.Batch(
            settings.game,
            settings.players,
            specs,
            python_bots.python_bots,
            count,
            (settings.reward, settings.illegal),
        )
        if versions not in (None, self._batch.versions):
            raise ValueError(
                f"the bots `{specs}` now have the versions {self._batch.versions}, and had "
                f"{versions} in the environment that is copied: has a file of weights changed?"
            )
        self._warning = ForfeitWarning()
        self.settings = settings
        self.parts, self.actions = self._batch.shape()
        self._size = sum(math.prod(shape) for _, shape in self.parts)
        if saved is not None:
            self._batch.restore(saved)

    def __reduce__(self) -> tuple[Any, ...]:
        return Games, (self.settings, self._batch.save(), self._batch.versions)

    def reseed(self, seed: int) -> None:
        self._batch.reseed(seed)

    def checked_seeds(self, seeds: Sequence[int | None] | NDArray[Any]) -> dict[int, int]:
        """The seed of each game that is given one."""
        if len(seeds) != self.settings.count:
            raise ValueError(f"{len(seeds)} seeds for {self.settings.count} games")
        checked = {}
        for row, seed in enumerate(seeds):
            try:
                if seed is not None:
                    checked[row] = checked_seed(seed)
            except ValueError as error:
                raise ValueError(f"row {row}: {error}") from None
        return checked

    def reseed_each(self, seeds: dict[int, int]) -> None:
        for row, seed in seeds.items():
            self._batch.reseed_one(row, seed)

    def reset(self) -> Step:
        return self._advance(None, restarts=False)

    def step(self, actions: ArrayLike, *, restarts: bool = False) -> Step:
        """With `restarts`, a game that ends makes way for the next in the same step."""
        return self._advance(checked_actions(actions, self.settings.count), restarts)

    @cached_property
    def _finals(self) -> NDArray[np.float32]:
        """Kept, since the page faults of a new one can take as long as the step itself."""
        return np.empty((self.settings.count, self._size), np.float32)

    def _advance(self, actions: NDArray[np.int64] | None, restarts: bool) -> Step:
        count = self.settings.count
        own = (count, self.settings.players) if self.settings.bots is None else (count,)
        step = Step(
            observations=np.empty((count, self._size), np.float32),
            masks=np.empty((count, self.actions), np.int8),
            seats=np.empty(count, np.int64),
            finals=self._finals if restarts else None,
            rewards=np.zeros(own, np.float32),
            scores=np.zeros(own, np.int32),
            wins=np.zeros(own, np.float32),
            ended=np.zeros(count, np.bool_),
            forfeited=np.zeros(count, np.bool_),
        )
        self._batch.step(actions, step)
        if actions is not None and self._warning.is_due and step.forfeited.any():
            row = int(step.forfeited.argmax())
            self._warning.warn(f"action {actions[row]} in game {row}", stacklevel=4)
        return step
