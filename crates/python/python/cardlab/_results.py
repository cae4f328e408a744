"""What studies return."""

from __future__ import annotations

import csv
import io
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from . import _core
from ._extras import require
from ._parameters import Choices, value_of

if TYPE_CHECKING:
    import pandas as pd


def unguard(cell: str) -> str:
    """Removes the apostrophes that keep a spreadsheet from taking text for a formula."""
    return re.sub(r"(^|[;\t\n\r])'(?=[-=+@'])", r"\1", cell)


def _number(cell: str) -> str | float:
    """A sweep's column holds whatever was swept, so it may be text after all."""
    for number in (int, float):
        try:
            return number(cell)
        except ValueError:
            pass
    return unguard(cell) or math.nan


class Findings:
    """What a study found. A notebook shows its tables and plots."""

    _tables: _core.Tables | None

    def __init__(
        self,
        csv_text: str,
        text: str,
        text_columns: list[str],
        has_python_bots: bool,
        tables: _core.Tables,
    ) -> None:
        self._tables = tables
        self._has_python_bots = has_python_bots
        self._csv = csv_text
        self._text = text
        self._text_columns = set(text_columns)

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """Returns the command line's CSV, and writes it to `path`, whole or not at all."""
        if path is not None:
            _core.write_whole(path, self._csv)
        return self._csv

    def rows(self) -> list[dict[str, Any]]:
        """The CSV's rows, with numbers as numbers. An empty bound is NaN."""
        lines = csv.DictReader(io.StringIO(self._csv))
        return [{name: self._value(name, cell) for name, cell in line.items()} for line in lines]

    def _value(self, column: str, cell: str) -> str | float:
        return unguard(cell) if column in self._text_columns else _number(cell)

    def to_pandas(self) -> pd.DataFrame:
        """The CSV as a DataFrame."""
        require("pandas", "pandas")
        import pandas as pd

        return pd.DataFrame(self.rows())

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str | None:
        if self._tables is None:
            return _core.html(self._csv, self._has_python_bots)
        return self._tables.html(self._has_python_bots)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle keeps the CSV, which every later release can read."""
        return {**vars(self), "_tables": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Earlier releases stored fewer attributes, and one by another name."""
        earlier = {"_tables": None, "_has_python_bots": state.pop("_has_guests", False)}
        vars(self).update(earlier | state)


class Metrics(Findings):
    """How each bot of a run played."""


class Result(Findings):
    """What a run or a league found."""

    _metrics: Metrics | None = None

    @property
    def metrics(self) -> Metrics:
        """Those of a run with `metrics=True`, or with a file for them."""
        if self._metrics is None:
            raise AttributeError("this run has no metrics: give it metrics=True")
        return self._metrics


class Analysis(Findings):
    """The values of a game's moves, or a bot's losses."""

    _page: str | None = None

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """Returns the game as a page, and writes it to `path`, whole or not at all."""
        if self._page is None:
            raise ValueError(
                "only one game of up to 20,000 moves has a page, and not after `merge`"
            )
        if path is not None:
            _core.write_whole(path, self._page)
        return self._page


class Ratings(Findings):
    """The ratings of bots at mixed tables, best first."""


class Tuning(Findings):
    """What a tuning found."""

    _texts: list[tuple[str, str]]
    _values: dict[str, Any] | None = None

    @property
    def tuned(self) -> str:
        """The spec of the bot that it found."""
        return str(self.rows()[0]["tuned"])

    @property
    def values(self) -> dict[str, Any]:
        """The value of each varied parameter, as keywords for a Python bot."""
        if self._values is not None:
            return dict(self._values)
        cells = next(csv.DictReader(io.StringIO(self._csv))).items()
        tuned = ((name, cell) for name, cell in cells if name.startswith("tuned_"))
        return {name.removeprefix("tuned_"): value_of(unguard(cell)) for name, cell in tuned}

    @property
    def verdict(self) -> str | None:
        """That of the tuned bot against the start, on fresh deals. `None` after a stop."""
        return self.rows()[0].get("verdict")


class Comparison(Findings):
    """What a comparison found."""

    @property
    def verdict(self) -> str:
        """`better`, `worse`, `equivalent`, `not-better` or `undecided`, said of the first bot."""
        return str(self.rows()[0].get("verdict", "undecided"))


class Exploitation(Findings):
    """What a reply to a bot gains."""

    @property
    def gain(self) -> float:
        """In points a game."""
        return float(self.rows()[0]["gain"])

    def _repr_html_(self) -> str | None:
        return None if math.isnan(self.gain) else super()._repr_html_()


class Training(Findings):
    """A trained network. Its rows are the learning curve, which a notebook plots."""

    _weights: bytes

    @property
    def weights(self) -> bytes:
        """The file for `net:weights=[FILE]`."""
        return self._weights


class Variants(Findings):
    """What a change of the rules does, with a row for each variant and measure."""


def restore_choices(findings: object, choices: Choices) -> None:
    """Gives a tuning the objects that its values stand for."""
    if isinstance(findings, Tuning):
        findings._values = {
            choices.names.get(key, key.replace("-", "_")): choices.value(key, text)
            for key, text in findings._texts
        }


@contextmanager
def choices_in_partial(choices: Choices) -> Iterator[None]:
    """Restores the `choices` of a tuning that an exception carries."""
    try:
        yield
    except BaseException as exception:
        restore_choices(getattr(exception, "partial", None), choices)
        raise


def attach_partial(
    exception: BaseException, partial: Findings, checkpoint: os.PathLike[str] | None = None
) -> None:
    """Gives the exception that ended a study the findings so far."""
    vars(exception)["partial"] = partial
    exception.add_note(
        f"PARTIAL RESULTS, which are also this exception's `partial`:\n\n{partial!r}"
    )
    if checkpoint is not None:
        exception.add_note(f"They are kept in {checkpoint}; resume=True goes on from there.")
