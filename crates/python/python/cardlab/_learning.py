"""The entry points for reinforcement learning, which import their extra only when called."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from . import _core
from ._extras import require

if TYPE_CHECKING:
    from ._aec import CardEnv
    from ._vector import VectorEnv

LAYOUT_VERSION: int = _core.LAYOUT_VERSION
"""The version of the observations' layouts and of the action numbers."""


def env(
    game: str,
    players: int = 4,
    *,
    reward: Literal["win", "lead"] = "win",
    render_mode: Literal["ansi", "human"] | None = None,
) -> CardEnv:
    """A PettingZoo AEC environment, in which the caller moves for every seat.

    `win` pays a seat its share of the win at the end of the game. `lead` pays it, after each round,
    the points by which it did better than the others' mean.
    """
    require("pettingzoo", "pettingzoo", "gymnasium")
    from ._aec import CardEnv

    return CardEnv(game, players, reward, render_mode)


def vector_env(
    game: str,
    num_envs: int,
    *,
    bots: str | Sequence[str] = "heuristic",
    players: int = 4,
    reward: Literal["win", "lead"] = "win",
) -> VectorEnv:
    """A Gymnasium vector environment of `num_envs` games, each with one learner in a random seat.

    The other seats hold built-in `bots`, of which the last fills the table.
    """
    require("pettingzoo", "gymnasium")
    from ._vector import VectorEnv

    specs = bots if isinstance(bots, str) else ",".join(bots)
    return VectorEnv(_core.Batch(game, players, specs, num_envs, reward), num_envs)
