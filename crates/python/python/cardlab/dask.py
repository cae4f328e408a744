"""Runs on a Dask cluster."""

from __future__ import annotations

import hashlib
import os
from collections import deque
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._extras import require
from ._progress import Progress
from ._results import Result
from ._runs import plan, refuse_outputs

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["run"]

_MAX_TASKS = 4096
_LEAST_BLOCKS = 25


def run(
    client: Client,
    file: str | os.PathLike[str] | None = None,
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
    require("dask", "distributed")
    refuse_outputs(settings, "dask.run")
    if tasks is not None and not 1 <= tasks <= _MAX_TASKS:
        raise ValueError(f"tasks must be from 1 to {_MAX_TASKS}, not {tasks}")
    path = None if file is None else os.path.abspath(file)
    settings = {**settings, "threads": settings.get("threads") or 1}
    checked = plan(path, settings)
    cluster: Any = client
    _refuse_other_versions(cluster)

    blocks = checked.blocks
    count = min(blocks, tasks or min(1024, -(-blocks // _LEAST_BLOCKS)))
    edges = [blocks * task // count for task in range(count + 1)]
    shared = _Request(_version(), _digest(checked.manifest), path, settings)
    futures = deque(cluster.map(shared.play, edges[:-1], edges[1:], pure=False))
    total = checked.total()
    try:
        with Progress(progress) as listener:
            for note in checked.notes:
                listener(0, 0, note)
            # Each range is added once and in order. Dask plays it again if its worker is lost.
            for end in edges[1:]:
                total.append(futures[0].result())
                futures.popleft()
                listener(checked.games_before(end), checked.games_before(blocks))
    finally:
        if futures:
            cluster.cancel(list(futures))
    return Result(*total.results())


def _version() -> str:
    import cardlab

    return cardlab.__version__


def _digest(manifest: str) -> str:
    return hashlib.sha256(manifest.encode()).hexdigest()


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


class _Request:
    """What a worker needs to play any range of the run."""

    def __init__(
        self, version: str, digest: str, file: str | None, settings: Mapping[str, Any]
    ) -> None:
        self.version, self.digest, self.file, self.settings = version, digest, file, settings

    def play(self, start: int, end: int) -> str:
        from distributed import get_worker

        worker = f"the worker {get_worker().name} ({get_worker().address})"
        if _version() != self.version:
            message = f"this is cardlab {self.version}, but {worker} has cardlab {_version()}"
            raise RuntimeError(message)
        checked = plan(self.file, self.settings)
        if _digest(checked.manifest) != self.digest:
            raise RuntimeError(f"{worker} has other bots, or another experiment file")
        return checked.play(start, end)
