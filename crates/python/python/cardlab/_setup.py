"""A game as an environment or a match is given it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TypeAlias

from . import _core
from ._checks import checked_count

Game: TypeAlias = str | os.PathLike[str]


def game_spec(game: Game) -> str:
    """A path is all of a file's name, whatever letters it has."""
    return f"[{os.fspath(game)}]" if isinstance(game, os.PathLike) else game


@dataclass(frozen=True)
class Setup:
    spec: str
    players: int
    baseline: str
    checksum: str | None

    @classmethod
    def of(cls, game: Game, players: int | None) -> Setup:
        spec = game_spec(game)
        usual, baseline, checksum = _core.game_facts(spec)
        players = checked_count(usual if players is None else players, "players", 8)
        return cls(spec, players, baseline, checksum)


def check_unchanged(spec: str, checksum: str | None) -> None:
    """A copy is made by playing again, so under other rules it would be another game."""
    if (now := _core.game_facts(spec)[2]) != checksum:
        raise ValueError(
            f"the rules file of `{spec}` now has the checksum {now}, and had {checksum} in the "
            "game that is copied"
        )
