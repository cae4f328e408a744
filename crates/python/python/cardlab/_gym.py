"""One learner's Gymnasium environment."""

import operator
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _spaces
from ._checks import checked_seed
from ._games import Games, Opponents, Settings, Step
from ._setup import Game, Setup

if TYPE_CHECKING:
    _Discrete = gymnasium.spaces.Discrete[np.int64]
else:
    # It takes a type only from Gymnasium 1.2.2 on.
    _Discrete = gymnasium.spaces.Discrete


class LegalActions(_Discrete):
    """Without a mask, `sample` gives a move that is legal now, as first programs expect."""

    legal: NDArray[np.int8] | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is None and probability is None:
            mask = self.legal
        return super().sample(None if mask is None else np.asarray(mask, np.int8), probability)


class LearnerEnv(gymnasium.Env[NDArray[np.float32], SupportsIndex]):
    """One learner in a random seat among `bots`, of which the last fills the table.

    The observation is flat, and `action_masks()` has the legal actions.
    """

    def __init__(
        self,
        game: Game,
        bots: Opponents | None = None,
        players: int | None = None,
        reward: str = "win",
        render_mode: None = None,
        illegal: str = "forfeit",
    ) -> None:
        if render_mode is not None:
            # Stable-Baselines3 asks for one first, and goes without after this kind of error.
            raise TypeError("this environment has no render_mode; that of `cardlab.env` has")
        setup = Setup.of(game, players)
        bots = setup.baseline if bots is None else bots
        settings = Settings(setup.spec, setup.players, bots, 1, reward, illegal, setup.checksum)
        self._games = Games(settings)
        self._last: Step | None = None
        self._actions = LegalActions(self._games.actions)
        self.layout = _spaces.layout(self._games.parts)
        self.observation_space = _spaces.flat_space(self._games.parts)
        self.action_space = self._actions

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """Starts the first game of `seed`, or else the next game."""
        if "deal" in (options or ()):
            raise ValueError("reset of this environment does not take `deal`")
        _spaces.warn_of_options(options, known=())
        if seed is not None or self._last is None:
            seed = checked_seed(seed)
            self._games.reseed(seed)
        super().reset(seed=seed)
        return self._show(self._games.reset())

    def step(
        self, action: SupportsIndex
    ) -> tuple[NDArray[np.float32], SupportsFloat, bool, bool, dict[str, Any]]:
        """Plays `action`. An illegal one forfeits the game, unless `illegal` is `raise`."""
        if self._last is None or self._last.ended[0]:
            raise ValueError("call reset before step")
        step = self._games.step([operator.index(action)])
        observation, info = self._show(step)
        return observation, float(step.rewards[0]), bool(step.ended[0]), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions; all once the game is over."""
        if self._last is None:
            raise ValueError("call reset before action_masks")
        mask: NDArray[np.bool_] = self._last.safe_masks()[0].astype(np.bool_)
        return mask

    def _show(self, step: Step) -> tuple[NDArray[np.float32], dict[str, Any]]:
        self._last = step
        mask = step.safe_masks()[0]
        self._actions.legal = mask.copy()
        info: dict[str, Any] = {"seat": int(step.seats[0]), "action_mask": mask}
        if step.ended[0]:
            info |= {"score": int(step.scores[0]), "win": float(step.wins[0])}
            info["illegal"] = bool(step.forfeited[0])
        return step.observations[0], info
