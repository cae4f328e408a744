"""A game for search in Python."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._checks import checked_count, checked_seed
from ._setup import Game, Setup, check_unchanged

_MAX_PLAYOUTS = 100_000_000


class Match:
    """A game to step and search, in which the caller moves for every seat.

    It has the deals of `env(game).reset(seed=seed)`. A call that is refused changes nothing.
    """

    def __init__(self, game: Game, players: int | None = None, seed: int | None = None) -> None:
        self._seed = checked_seed(seed)
        setup = Setup.of(game, players)
        self._checksum = setup.checksum
        self._game = _core.Sandbox(setup.spec, setup.players, self._seed)
        # How to make it again: its arguments, and then each action played and seed sampled with.
        self._origin: tuple[str, int, int] | None = (setup.spec, setup.players, self._seed)
        self._steps: list[str | int] = []

    @classmethod
    def _of(cls, game: _core.Sandbox, seed: int, source: Match | None = None) -> Match:
        match = cls.__new__(cls)
        match._game = game
        match._seed = seed
        match._origin = None if source is None else source._origin
        match._checksum = None if source is None else source._checksum
        match._steps = [] if source is None else source._steps[:]
        return match

    @property
    def seed(self) -> int:
        """The seed that it was made or sampled with. A `Searcher` gets one for each decision."""
        return self._seed

    @property
    def to_act(self) -> int | None:
        """The seat that must decide, or `None` when the game is over."""
        return self._game.to_act()

    @property
    def round(self) -> int:
        """The round's number, from 1."""
        return self._game.round() + 1

    @property
    def totals(self) -> list[int]:
        """Each seat's points in the rounds that are over."""
        return self._game.totals()

    def legal(self) -> list[str]:
        """The actions that the seat to act may play, as records write them."""
        return self._game.legal()

    def play(self, action: str) -> list[int] | None:
        """Plays `action`. If that ends the round, it returns its scores and deals the next."""
        if not isinstance(action, str):
            raise TypeError(f"an action is a text from `legal()`, not {action!r}")
        scores = self._game.play(action)
        self._steps.append(action)
        return scores

    def view(self, seat: int) -> dict[str, Any]:
        """What `seat` knows of the round, as the protocol's `view`."""
        if seat < 0:
            raise ValueError(f"there is no seat {seat}")
        view: dict[str, Any] = json.loads(self._game.view(seat))
        return view

    def copy(self) -> Match:
        """Another in the same state, with the same cards to come."""
        return Match._of(self._game.copy(), self._seed, self)

    def sample(self, seed: int | None = None) -> Match:
        """A world that agrees with what the seat to act has seen, with later deals of its own."""
        seed = checked_seed(seed)
        world = Match._of(self._game.sample(seed), seed, self)
        world._steps.append(seed)
        return world

    def play_out(
        self, bot: str, n: int, seed: int | None = None, *, first: str | None = None
    ) -> NDArray[np.int32]:
        """The round's scores in `n` such worlds, with a row for each and a column for each seat.

        In each the seat to act plays `first`, if it is given, and the built-in `bot` then plays all
        seats to the end of the round. One `seed` gives the same worlds, whatever `first` is.
        """
        n = checked_count(n, "n", _MAX_PLAYOUTS)
        return self._game.play_out(bot, n, checked_seed(seed), first).reshape(n, -1)

    def __copy__(self) -> Match:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Match:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._origin is None:
            raise TypeError("the world that a Searcher gets can be copied, but not pickled")
        return _played_again, (self._origin, self._steps, self._checksum)

    def __repr__(self) -> str:
        turn = "over" if self.to_act is None else f"seat {self.to_act} to act"
        return f"<Match: round {self.round}, {turn}, totals {self.totals}>"


def _played_again(
    origin: tuple[str, int, int], steps: list[str | int], checksum: str | None = None
) -> Match:
    check_unchanged(origin[0], checksum)
    match = Match(*origin)
    for step in steps:
        if isinstance(step, str):
            match.play(step)
        else:
            match = match.sample(step)
    return match
