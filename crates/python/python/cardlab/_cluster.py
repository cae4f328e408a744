"""Plays a study in ranges on the workers of a Dask cluster."""

from __future__ import annotations

import hashlib
import os
from collections import deque
from dataclasses import dataclass, replace
from typing import Any, cast

from . import _core
from ._extras import require
from ._progress import Progress
from ._requests import Request, refuse_files
from ._results import Findings, attach_partial

_MAX_TASKS = 4096
_USUAL_TASKS = 1024
# A task is worth sending with so many units, by what they are counted in.
_LEAST_UNITS = {"games": 25, "decisions": 8}
# A tuning's trials follow each other, so many small tasks would only keep it waiting.
_LEAST_OF_A_TRIAL = 250


def play(cluster: Any, request: Request) -> Findings:
    """The findings of `request`, whose settings may also be those of the cluster."""
    require("dask", "distributed")
    settings = dict(request.settings)
    tasks = settings.pop("tasks", None)
    progress = settings.pop("progress", None)
    options = {key: settings.pop(key) for key in ("retries", "resources") if key in settings}
    if tasks is not None and not 1 <= tasks <= _MAX_TASKS:
        raise ValueError(f"tasks must be from 1 to {_MAX_TASKS}, not {tasks}")
    settings["threads"] = settings.get("threads") or 1
    file = None if request.file is None else os.path.abspath(os.path.expanduser(request.file))
    request = Request(request.kind, file, settings)
    study = request.study()
    refuse_files(study, "cardlab.dask")
    _refuse_other_versions(cluster)
    order = _Order(_version(), _digest(study.identity), request)
    with Progress(progress, study.noun) as listener:
        listener.note(*study.notes)
        if study.trains:
            return cast(Findings, cluster.submit(order.play_whole, pure=False, **options).result())
        while True:
            stage = study.stage(order.sums) or study
            listener.stage(stage.noun)
            edges = _edges(stage, tasks)
            futures = cluster.map(order.play, edges[:-1], edges[1:], pure=False, **options)
            _gather(cluster, stage, deque(futures), edges, listener)
            if (sums := stage.sums()) is None:
                break
            order = replace(order, sums=(*order.sums, sums))
        findings, notes = stage.findings()
        listener.note(*notes)
    return cast(Findings, findings)


def _edges(study: _core.Study, tasks: int | None) -> list[int]:
    """Where the ranges start and end. None reaches across a look, at which the study may end."""
    usual = _LEAST_UNITS.get(study.noun, 1) if study.sums() is None else _LEAST_OF_A_TRIAL
    worthwhile = -(-study.units // max(usual, study.least_units))
    count = min(study.units, tasks or min(_USUAL_TASKS, worthwhile))
    return sorted({study.units * task // count for task in range(count + 1)} | set(study.looks))


def _gather(
    cluster: Any, study: _core.Study, futures: deque[Any], edges: list[int], listener: Progress
) -> None:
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
    sums: tuple[list[int], ...] = ()
    """Those of a tuning's trials so far, from which its next part follows."""

    def play(self, start: int, end: int) -> str:
        study = self._study()
        return (study.stage(self.sums) or study).play(start, end)

    def play_whole(self) -> Findings:
        return self._study().run(None)

    def _study(self) -> _core.Study:
        from distributed import get_worker

        worker = f"the worker {get_worker().name} ({get_worker().address})"
        if _version() != self.version:
            message = f"this is cardlab {self.version}, but {worker} has cardlab {_version()}"
            raise RuntimeError(message)
        study = self.request.study()
        if _digest(study.identity) != self.digest:
            raise RuntimeError(f"{worker} has other bots, or another file")
        return study
