"""Plays a study in this process."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from . import _core
from ._bots import sparing_generators
from ._extras import require
from ._progress import Progress
from ._requests import Request, refuse_files
from ._results import (
    Analysis,
    Comparison,
    Exploitation,
    Findings,
    Ratings,
    Result,
    choices_in_partial,
    restore_choices,
    unguard,
)

if TYPE_CHECKING:
    import pandas as pd

Merged: TypeAlias = Result | Comparison | Exploitation | Ratings | Analysis


def play(kind: str, arguments: Mapping[str, Any]) -> Findings:
    """The findings of the study whose function was called with these `arguments`."""
    study, choices = Request.of(kind, {**arguments, "progress": None}).study_with_choices()
    with choices_in_partial(choices):
        with sparing_generators():
            study.identify_bots()
        with Progress(arguments["progress"], study.noun) as listener:
            findings = study.run(listener)
    restore_choices(findings, choices)
    return findings


def merge(shards: Iterable[str | os.PathLike[str]]) -> Merged:
    """Adds up the shards of one study, in any order, as `cardlab merge` does."""
    findings = _core.merge(list(shards), Progress(False))
    return cast(Merged, findings)


def stream_rows(arguments: Mapping[str, Any]) -> Iterator[pd.DataFrame]:
    """The chunks of `cardlab.rows`, which was called with these `arguments`."""
    settings = dict(arguments)
    per = settings.pop("per") or "game"
    chunk_rows = settings.pop("chunk_rows")
    progress = settings.pop("progress")
    require("pandas", "pandas")
    import pandas as pd

    study = Request.of("run", settings).study()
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
