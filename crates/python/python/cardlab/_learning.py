"""The entry points for reinforcement learning. None needs its extra until it is called."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from . import _core
from ._extras import require
from ._games import Games, Opponents, Settings
from ._setup import Game, Setup

if TYPE_CHECKING:
    from gymnasium.vector import AutoresetMode

    from ._aec import CardEnv
    from ._vector import VectorEnv

LAYOUT_VERSION: int = _core.LAYOUT_VERSION
"""The version of the observations' layouts and of the action numbers."""


def env(
    game: Game,
    players: int | None = None,
    *,
    reward: Literal["win", "lead"] = "win",
    illegal: Literal["forfeit", "raise"] = "forfeit",
    render_mode: Literal["ansi", "human"] | None = None,
) -> CardEnv:
    """A PettingZoo AEC environment, in which the caller moves for every seat.

    `win` pays a seat its share of the win at the end of the game. `lead` pays it, after each round,
    the points by which it did better than the others' mean. An illegal action forfeits the game,
    or with `illegal="raise"` raises `ValueError` and changes nothing.
    """
    require("pettingzoo", "pettingzoo", "gymnasium")
    from ._aec import CardEnv

    return CardEnv(Setup.of(game, players), reward, render_mode, illegal)


def vector_env(
    game: Game,
    num_envs: int,
    *,
    bots: Opponents | None = None,
    players: int | None = None,
    reward: Literal["win", "lead"] = "win",
    illegal: Literal["forfeit", "raise"] = "forfeit",
    autoreset_mode: str | AutoresetMode = "next-step",
    flat: bool = False,
) -> VectorEnv:
    """A Gymnasium vector environment of `num_envs` games, each with one learner in a random seat.

    The other seats hold `bots`, of which the last fills the table: built-in ones or a
    `BatchPolicy`, and by default `heuristic`. With `next-step`, the step after a game's end ignores
    that game's action and starts a new one; with `same-step`, the step that ends it does. With
    `flat`, an observation is one array, and the masks come from `action_masks()`.
    """
    require("pettingzoo", "gymnasium")
    from ._vector import VectorEnv

    setup = Setup.of(game, players)
    bots = setup.baseline if bots is None else bots
    settings = Settings(setup.spec, setup.players, bots, num_envs, reward, illegal, setup.checksum)
    return VectorEnv(Games(settings), autoreset_mode, flat)


def self_play_env(
    game: Game,
    num_envs: int,
    players: int | None = None,
    *,
    reward: Literal["win", "lead"] = "win",
    illegal: Literal["forfeit", "raise"] = "forfeit",
    autoreset_mode: str | AutoresetMode = "next-step",
    flat: bool = False,
) -> VectorEnv:
    """As `vector_env`, but the caller moves every seat.

    Each observation is that of the seat to act, which `info["seat"]` names. Rewards, scores and
    wins have a column for each seat.
    """
    require("pettingzoo", "gymnasium")
    from ._vector import VectorEnv

    setup = Setup.of(game, players)
    settings = Settings(setup.spec, setup.players, None, num_envs, reward, illegal, setup.checksum)
    return VectorEnv(Games(settings), autoreset_mode, flat)


def register() -> None:
    """Gives each game an id such as `cardlab/BeaverGang-v1`, if Gymnasium is installed.

    `cardlab/Game-v1` takes any `game`.
    """
    try:
        import gymnasium
    except ImportError:
        return
    games = {game.title().replace("-", ""): {"game": game} for game in _core.game_names()}
    for title, kwargs in {**games, "Game": {}}.items():
        name = f"cardlab/{title}-v{LAYOUT_VERSION}"
        if name not in gymnasium.registry:
            # Wrappers would hide `action_masks`, and it checks the order of calls itself.
            gymnasium.register(
                name,
                "cardlab._gym:LearnerEnv",
                order_enforce=False,
                disable_env_checker=True,
                kwargs=kwargs,
            )
