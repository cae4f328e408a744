"""Plays a study in ranges on the workers of a Dask cluster."""

from __future__ import annotations

import os
import warnings
from collections import deque
from collections.abc import Mapping
from typing import Any, cast

from . import _core, _orders
from ._extras import require
from ._progress import Progress
from ._requests import Request, refuse_files
from ._results import Findings, attach_partial, choices_in_partial, restore_choices

_MAX_TASKS = 4096
_USUAL_TASKS = 1024
# A task is worth sending with so many units, by what they are counted in.
_LEAST_UNITS = {"games": 25, "decisions": 8}
# A tuning's trials follow each other, so many small tasks would only keep it waiting.
_LEAST_OF_A_TRIAL = 250


def play(kind: str, arguments: Mapping[str, Any]) -> Findings:
    """The findings of the study whose function was called with these `arguments`."""
    require("dask", "distributed")
    cluster = arguments["client"]
    request = Request.of(kind, {**arguments, "client": None})
    settings = dict(request.settings)
    tasks = settings.pop("tasks", None)
    progress = settings.pop("progress", None)
    options: dict[str, Any] = {
        key: settings.pop(key) for key in ("retries", "resources") if key in settings
    }
    if tasks is not None and not 1 <= tasks <= _MAX_TASKS:
        raise ValueError(f"tasks must be from 1 to {_MAX_TASKS}, not {tasks}")
    settings["threads"] = settings.get("threads") or 1
    file = None if request.file is None else os.path.abspath(os.path.expanduser(request.file))
    request = Request(request.kind, file, settings)
    study, choices = request.study_with_choices()
    refuse_files(study, "cardlab.dask")
    _refuse_other_versions(cluster)
    with warnings.catch_warnings():
        # A large policy goes to the scheduler once, which is what that warning asks for.
        warnings.filterwarnings("ignore", "Sending large graph")
        order = cluster.submit(_orders.hold, _orders.Order.of(request, study), pure=False)

    with Progress(progress, study.noun) as listener, choices_in_partial(choices):
        listener.note(*study.notes)
        if not study.is_divisible:
            whole = cluster.submit(_orders.play_whole, order, pure=False, **options)
            return cast(Findings, whole.result())
        trials: tuple[list[int], ...] = ()
        while True:
            stage = study.stage(trials) or study
            listener.stage(stage.noun)
            edges = _edges(stage, tasks)
            options |= {"order": order, "sums": trials, "pure": False}
            futures = cluster.map(_orders.play_range, edges[:-1], edges[1:], **options)
            _gather(cluster, stage, deque(futures), edges, listener)
            if (sums := stage.sums()) is None:
                break
            trials = (*trials, sums)
        findings, notes = stage.findings()
        listener.note(*notes)
    restore_choices(findings, choices)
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


def _refuse_other_versions(cluster: Any) -> None:
    # A local function is sent whole, so it also runs where cardlab is missing or old.
    def report(dask_worker: Any) -> tuple[object, str]:
        try:
            package = __import__("cardlab")
        except ImportError:
            return dask_worker.name, "no cardlab"
        has = package._orders.version() if hasattr(package, "_orders") else package.__version__
        return dask_worker.name, f"cardlab {has}"

    # A worker that cannot answer now is checked by its first task, as are those that join later.
    answers = cluster.run(report, on_error="ignore").items()
    ours = f"cardlab {_orders.version()}"
    others = [f"{name} ({address}) has {has}" for address, (name, has) in answers if has != ours]
    if others:
        raise RuntimeError(f"this is {ours}, but the worker {', and '.join(others)}")
