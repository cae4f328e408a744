"""Runs, leagues, comparisons and flat rows."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

from . import _core
from ._bots import Guests, Player
from ._extras import require
from ._progress import Progress
from ._results import Comparison, Result, unguard

if TYPE_CHECKING:
    import pandas as pd


def _flags(settings: Mapping[str, Any], guests: Guests) -> list[tuple[str, str]]:
    """Keyword arguments as the flags that they stand for."""
    flags: list[tuple[str, str]] = []
    for key, value in settings.items():
        if value is None:
            continue
        if key in ("bots", "field"):
            flags.append((key, guests.specs(value)))
        elif key == "exec" and isinstance(value, Mapping):
            flags += [(key, f"{name}={command}") for name, command in value.items()]
        else:
            text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
            flags.append((key.replace("_", "-"), text))
    # Python bots take turns at the GIL, so more threads would only slow them down.
    return [("threads", "1"), *flags] if guests.entries else flags


def plan(file: str | os.PathLike[str] | None, settings: Mapping[str, Any]) -> _core.Plan:
    guests = Guests()
    flags = _flags(settings, guests)
    return _core.Plan(file, flags, guests.entries)


def run(
    file: str | os.PathLike[str] | None = None,
    *,
    game: str | None = None,
    bots: Player | Iterable[Player] | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Result:
    """Plays many games, as `cardlab run` does, from an experiment `file` or from keywords.

    Every flag is a keyword: `players`, `threads`, `deals`, `record`, `move_timeout` and so on.
    `exec` maps names to commands. Bad input raises `ValueError`, and a failure `RuntimeError`.
    A Python bot's own exception is raised as it is.
    """
    checked = plan(file, {"game": game, "bots": bots, "games": games, "seed": seed, **settings})
    with Progress(progress) as listener:
        for note in checked.notes:
            listener(0, 0, note)
        return Result(*checked.run(listener))


def league(
    file: str | os.PathLike[str] | None = None,
    *,
    game: str | None = None,
    bots: Iterable[Player] | None = None,
    **settings: Any,
) -> Result:
    """Plays each bot as one seat against a table of each other bot. It takes `run`'s keywords."""
    return run(file, game=game, bots=bots, league=True, **settings)


def compare(
    a: Player,
    b: Player,
    *,
    game: str,
    field: Player | Iterable[Player],
    progress: bool | None = None,
    **settings: Any,
) -> Comparison:
    """Finds out whether `a` is better than `b`, as `cardlab compare` does, with its flags."""
    guests, out = Guests(), settings.pop("out", None)
    specs = guests.specs(a), guests.specs(b)
    flags = _flags({"game": game, "field": field, **settings}, guests)
    with Progress(progress) as listener:
        comparison = Comparison(*_core.compare(*specs, flags, guests.entries, listener))
    comparison.to_csv(out)
    return comparison


def rows(
    file: str | os.PathLike[str] | None = None,
    *,
    per: Literal["game", "round"] = "game",
    chunk_rows: int = 1_000_000,
    progress: bool | None = None,
    **settings: Any,
) -> Iterator[pd.DataFrame]:
    """Yields the rows of `cardlab run --rows` in chunks of about `chunk_rows`, as they are played.

    It takes `run`'s keywords. A chunk holds whole blocks, and all chunks have the same dtypes.
    """
    require("pandas", "pandas")
    import pandas as pd

    refuse_outputs(settings, "rows")
    checked = plan(file, settings)
    checked.rows(0, 0, per)
    step = max(1, int(chunk_rows) // checked.rows_per_block[per.lower() == "round"])

    def chunks() -> Iterator[pd.DataFrame]:
        with Progress(progress) as listener:
            for note in checked.notes:
                listener(0, 0, note)
            for start in range(0, checked.blocks, step):
                listener(checked.games_before(start), checked.games_before(checked.blocks))
                text = io.BytesIO(checked.rows(start, min(start + step, checked.blocks), per))
                chunk = pd.read_csv(
                    text, dtype={"bot": "category", "cards": "str"}, na_filter=False
                )
                chunk["bot"] = chunk["bot"].cat.rename_categories(unguard).astype(str)
                yield chunk

    return chunks()


def refuse_outputs(settings: Mapping[str, Any], function: str) -> None:
    for key in ("out", "record", "rows", "shard", "resume", "restart"):
        if settings.get(key):
            raise ValueError(f"`{function}` writes no files, so it does not take `{key}`")
