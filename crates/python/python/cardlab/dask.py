"""Studies on a Dask cluster."""

from __future__ import annotations

import hashlib
import os
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from . import _core
from ._bots import Player
from ._extras import require
from ._progress import Progress
from ._requests import File, Request, refuse_files
from ._results import Comparison, Exploitation, Findings, Ratings, Result, attach_partial

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["compare", "exploit", "league", "rate", "run"]

_MAX_TASKS = 4096
_USUAL_TASKS = 1024
# A task is worth sending with so many units, by what they are counted in.
_LEAST_UNITS = {"games": 25, "hands": 1}


def run(
    client: Client,
    file: File = None,
    *,
    tasks: int | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Result:
    """Plays what `cardlab.run` would, with its keywords and its result, on the client's cluster.

    The blocks are cut into `tasks` ranges, at most 4096 however many games there are. Each task
    uses one thread and returns only its tallies. An experiment `file` must be readable by every
    worker.
    """
    return cast(Result, _play(client, Request("run", file, settings), tasks, progress))


def league(client: Client, file: File = None, **settings: Any) -> Result:
    """`cardlab.league` on the client's cluster, as `run` is."""
    return run(client, file, league=True, **settings)


def compare(
    client: Client,
    a: Player | None = None,
    b: Player | None = None,
    *,
    file: File = None,
    game: str | None = None,
    field: Player | Iterable[Player] | None = None,
    tasks: int | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Comparison:
    """`cardlab.compare` on the client's cluster. The tasks left at its verdict are cancelled."""
    request = Request("compare", file, {"a": a, "b": b, "game": game, "field": field, **settings})
    return cast(Comparison, _play(client, request, tasks, progress))


def rate(
    client: Client,
    file: File = None,
    *,
    tasks: int | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Ratings:
    """`cardlab.rate` on the client's cluster, as `run` is."""
    return cast(Ratings, _play(client, Request("rate", file, settings), tasks, progress))


def exploit(
    client: Client,
    *,
    game: str,
    bot: str,
    tasks: int | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Exploitation:
    """`cardlab.exploit` on the client's cluster, as `run` is."""
    request = Request("exploit", None, {"game": game, "bot": bot, **settings})
    return cast(Exploitation, _play(client, request, tasks, progress))


def _for_workers(request: Request) -> Request:
    file = None if request.file is None else os.path.abspath(os.path.expanduser(request.file))
    threads = request.settings.get("threads") or 1
    return Request(request.kind, file, {**request.settings, "threads": threads})


def _edges(study: _core.Study, tasks: int | None) -> list[int]:
    """Where the ranges start and end. None reaches across a look, at which the study may end."""
    if tasks is not None and not 1 <= tasks <= _MAX_TASKS:
        raise ValueError(f"tasks must be from 1 to {_MAX_TASKS}, not {tasks}")
    worthwhile = -(-study.units // _LEAST_UNITS[study.noun])
    count = min(study.units, tasks or min(_USUAL_TASKS, worthwhile))
    return sorted({study.units * task // count for task in range(count + 1)} | set(study.looks))


def _play(cluster: Any, request: Request, tasks: int | None, progress: bool | None) -> Findings:
    require("dask", "distributed")
    request = _for_workers(request)
    study = request.study()
    refuse_files(study, "cardlab.dask")
    if study.is_local:
        raise ValueError(
            "a learned reply or a tuning runs on one machine: "
            "use `cardlab.exploit` or `cardlab.tune`"
        )
    edges = _edges(study, tasks)
    _refuse_other_versions(cluster)
    order = _Order(_version(), _digest(study.identity), request)
    futures = deque(cluster.map(order.play, edges[:-1], edges[1:], pure=False))
    with Progress(progress, study.noun) as listener:
        listener.note(*study.notes)
        try:
            # Each range is added once and in order. Dask plays it again if its worker is lost.
            for end in edges[1:]:
                if study.append(futures[0].result()):
                    break
                futures.popleft()
                listener(study.weight_before(end), study.weight_before(study.units))
        except BaseException as exception:
            if partial := study.findings()[0]:
                attach_partial(exception, partial)
            raise
        finally:
            if futures:
                cluster.cancel(list(futures))
        findings, notes = study.findings()
        listener.note(*notes)
    return cast(Findings, findings)


def _version() -> str:
    import cardlab

    return cardlab.__version__


def _digest(identity: str) -> str:
    return hashlib.sha256(identity.encode()).hexdigest()


def _refuse_other_versions(cluster: Any) -> None:
    # A local function is sent whole, so it also runs where cardlab is missing or old.
    def report(dask_worker: Any) -> tuple[object, str]:
        try:
            return dask_worker.name, f"cardlab {__import__('cardlab').__version__}"
        except ImportError:
            return dask_worker.name, "no cardlab"

    # A worker that cannot answer now is checked by its first task, as are those that join later.
    answers = cluster.run(report, on_error="ignore").items()
    ours = f"cardlab {_version()}"
    others = [f"{name} ({address}) has {has}" for address, (name, has) in answers if has != ours]
    if others:
        raise RuntimeError(f"this is {ours}, but the worker {', and '.join(others)}")


@dataclass(frozen=True)
class _Order:
    """What a worker needs to play any range of a study."""

    version: str
    digest: str
    request: Request

    def play(self, start: int, end: int) -> str:
        from distributed import get_worker

        worker = f"the worker {get_worker().name} ({get_worker().address})"
        if _version() != self.version:
            message = f"this is cardlab {self.version}, but {worker} has cardlab {_version()}"
            raise RuntimeError(message)
        study = self.request.study()
        if _digest(study.identity) != self.digest:
            raise RuntimeError(f"{worker} has other bots, or another experiment file")
        return study.play(start, end)
