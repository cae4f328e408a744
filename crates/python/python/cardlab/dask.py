"""Studies on a Dask cluster. Each takes the keywords of its local twin, and gives the same result.

All also take `tasks`, the number of ranges into which the work is cut, at most 4096 however many
games there are. Dask's own `retries` and `resources` are passed on to each task. A task uses one
thread and returns only its tallies. A `file` must be readable by every worker.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, cast

from ._bots import Player
from ._cluster import play
from ._requests import File, Request
from ._results import Analysis, Comparison, Exploitation, Ratings, Result, Tuning

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["analyse", "compare", "exploit", "league", "rate", "run", "tune"]


def run(client: Client, file: File = None, **settings: Any) -> Result:
    """`cardlab.run` on the client's cluster."""
    return cast(Result, play(client, Request("run", file, settings)))


def league(client: Client, file: File = None, **settings: Any) -> Result:
    """`cardlab.league` on the client's cluster."""
    return run(client, file, league=True, **settings)


def compare(
    client: Client,
    a: Player | None = None,
    b: Player | None = None,
    *,
    file: File = None,
    **settings: Any,
) -> Comparison:
    """`cardlab.compare` on the client's cluster. The tasks left at its verdict are cancelled."""
    return cast(Comparison, play(client, Request("compare", file, {"a": a, "b": b, **settings})))


def rate(client: Client, file: File = None, **settings: Any) -> Ratings:
    """`cardlab.rate` on the client's cluster."""
    return cast(Ratings, play(client, Request("rate", file, settings)))


def tune(
    client: Client, bot: Player | None = None, *, file: File = None, **settings: Any
) -> Tuning:
    """`cardlab.tune` on the client's cluster, which shares out the games of each trial."""
    return cast(Tuning, play(client, Request("tune", file, {"bot": bot, **settings})))


def exploit(client: Client, *, game: str, bot: Player, **settings: Any) -> Exploitation:
    """`cardlab.exploit` on the client's cluster. A learned reply is one task, for one worker."""
    request = Request("exploit", None, {"game": game, "bot": bot, **settings})
    return cast(Exploitation, play(client, request))


def analyse(client: Client, file: str | os.PathLike[str], **settings: Any) -> Analysis:
    """`cardlab.analyse` on the client's cluster."""
    return cast(Analysis, play(client, Request("analyse", file, settings)))
