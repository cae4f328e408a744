"""The studies, played in this process."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

from . import _core
from ._bots import Player, sparing_generators
from ._extras import require
from ._parameters import Vary
from ._progress import Progress
from ._requests import File, Request, course, refuse_files
from ._results import (
    Analysis,
    Comparison,
    Exploitation,
    Findings,
    Ratings,
    Result,
    Training,
    Tuning,
    choices_in_partial,
    restore_choices,
    unguard,
)

if TYPE_CHECKING:
    import pandas as pd


Merged: TypeAlias = Result | Comparison | Exploitation | Ratings | Analysis


def _play(request: Request, progress: bool | None) -> Findings:
    study, choices = request.study_with_choices()
    with choices_in_partial(choices):
        findings = _run(study, progress)
    restore_choices(findings, choices)
    return findings


def _run(study: _core.Study | _core.Course, progress: bool | None) -> Findings:
    with sparing_generators():
        study.identify_bots()
    with Progress(progress, study.noun) as listener:
        return study.run(listener)


def run(
    file: File = None,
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
    `exec` maps names to commands, and `python` maps names to Python bots, for specs and files.
    The programs that a `file` names start only with `allow_exec=True`.
    `sweep` maps settings and placeholders to their values. With `metrics=True` the result has
    `metrics`.

    Bad input raises `ValueError`, and a failure `RuntimeError`. A Python bot's own exception is
    raised as it is. After any game, the exception's `partial` has the results so far.
    """
    settings = {"game": game, "bots": bots, "games": games, "seed": seed, **settings}
    return cast(Result, _play(Request("run", file, settings), progress))


def league(
    file: File = None,
    *,
    game: str | None = None,
    bots: Iterable[Player] | None = None,
    **settings: Any,
) -> Result:
    """Plays each bot as one seat against a table of each other bot. It takes `run`'s keywords."""
    return run(file, game=game, bots=bots, league=True, **settings)


def compare(
    a: Player | None = None,
    b: Player | None = None,
    *,
    file: File = None,
    game: str | None = None,
    field: Player | Iterable[Player] | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Comparison:
    """Finds out whether `a` is better than `b`, as `cardlab compare` does, with its flags."""
    settings = {"a": a, "b": b, "game": game, "field": field, **settings}
    return cast(Comparison, _play(Request("compare", file, settings), progress))


def rate(
    file: File = None,
    *,
    game: str | None = None,
    bots: Iterable[Player] | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Ratings:
    """Ranks `bots` at mixed tables, as `cardlab rate` does, with its flags."""
    settings = {"game": game, "bots": bots, **settings}
    return cast(Ratings, _play(Request("rate", file, settings), progress))


def tune(
    bot: Player | None = None,
    *,
    file: File = None,
    vary: Vary | None = None,
    game: str | None = None,
    field: Player | Iterable[Player] | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Tuning:
    """Finds good values for the parameters of `bot`, as `cardlab tune` does, with its flags.

    `vary` maps each name to a range `(low, high)` or to a list of choices. A Python bot's
    parameters are the keywords of its class or function, or the attributes of its object. The
    search starts from the values that they have.
    """
    settings = {"bot": bot, "vary": vary, "game": game, "field": field, **settings}
    return cast(Tuning, _play(Request("tune", file, settings), progress))


def exploit(
    *, game: str, bot: Player, progress: bool | None = None, **settings: Any
) -> Exploitation:
    """Finds what a best reply to a table of `bot` gains, as `cardlab exploit` does."""
    request = Request("exploit", None, {"game": game, "bot": bot, **settings})
    return cast(Exploitation, _play(request, progress))


def analyse(
    file: str | os.PathLike[str], *, progress: bool | None = None, **settings: Any
) -> Analysis:
    """Values the moves in a `file` of records or a position, as `cardlab analyse` does."""
    return cast(Analysis, _play(Request("analyse", file, settings), progress))


def train(
    *,
    game: str,
    players: int | str | Iterable[int] | None = None,
    start: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Training:
    """Trains a network, as `cardlab train` does, with its flags. `start` is its `--from`."""
    if players is not None and not isinstance(players, int | str):
        players = ",".join(map(str, players))
    settings = {"game": game, "players": players, "from": start, **settings}
    return cast(Training, _run(course(settings), progress))


def merge(shards: Iterable[str | os.PathLike[str]]) -> Merged:
    """Adds up the shards of one study, in any order, as `cardlab merge` does."""
    findings = _core.merge(list(shards), Progress(False))
    return cast(Merged, findings)


def rows(
    file: File = None,
    *,
    per: Literal["game", "round", "move"] = "game",
    chunk_rows: int = 1_000_000,
    progress: bool | None = None,
    **settings: Any,
) -> Iterator[pd.DataFrame]:
    """Yields the rows of `cardlab run --rows` in chunks of about `chunk_rows`, as they are played.

    It takes `run`'s keywords. A chunk holds whole blocks, and all chunks have the same dtypes.
    """
    require("pandas", "pandas")
    import pandas as pd

    study = Request("run", file, settings).study()
    refuse_files(study, "rows")
    step = max(1, int(chunk_rows) // study.rows_per_block(per))

    def chunks() -> Iterator[pd.DataFrame]:
        with Progress(progress) as listener:
            listener.note(*study.notes)
            for start in range(0, study.units, step):
                listener(study.weight_before(start), study.weight_before(study.units))
                text = io.BytesIO(study.rows(start, min(start + step, study.units), per))
                chunk = pd.read_csv(
                    text,
                    dtype={"bot": "category", "cards": "str", "action": "str"},
                    na_filter=False,
                )
                chunk["bot"] = chunk["bot"].cat.rename_categories(unguard).astype(str)
                yield chunk

    return chunks()
