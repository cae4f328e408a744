"""What studies return."""

from __future__ import annotations

import csv
import html
import io
import math
import os
from typing import TYPE_CHECKING, Any

from . import _core
from ._extras import require

if TYPE_CHECKING:
    import pandas as pd


def unguard(cell: str) -> str:
    """Removes the apostrophe that keeps a spreadsheet from taking a cell for a formula."""
    return cell.removeprefix("'")


def _number(cell: str) -> str | float:
    """A sweep's column holds whatever was swept, so it may be text after all."""
    for number in (int, float):
        try:
            return number(cell)
        except ValueError:
            pass
    return unguard(cell) or math.nan


class Findings:
    """What a study found."""

    def __init__(self, csv_text: str, text: str, text_columns: list[str]) -> None:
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


class Result(Findings):
    """What a run or a league found. A notebook shows its tables and plots."""

    def _repr_html_(self) -> str:
        return _core.html(self._csv)


class Comparison(Findings):
    """What a comparison found."""

    def __init__(self, csv_text: str, text: str, text_columns: list[str], names: list[str]) -> None:
        super().__init__(csv_text, text, text_columns)
        self._names = names

    @property
    def verdict(self) -> str:
        """`better`, `worse`, `equivalent` or `undecided`, said of the first bot."""
        return str(self.rows()[0]["verdict"])

    def _repr_html_(self) -> str:
        row = self.rows()[0]
        difference = [row[f"win_rate_difference{end}"] for end in ("", "_low", "_high")]
        plot = _core.difference_plot(" minus ".join(self._names), *difference)
        return f"<pre>{html.escape(self._text)}</pre>{plot}"


class Exploitation(Findings):
    """What a reply to a bot gains."""

    @property
    def gain(self) -> float:
        """In points a game."""
        return float(self.rows()[0]["gain"])


class Training(Findings):
    """A trained network. Its rows are the learning curve, which a notebook plots."""

    def __init__(self, csv_text: str, text: str, text_columns: list[str], weights: bytes) -> None:
        super().__init__(csv_text, text, text_columns)
        self._weights = weights

    @property
    def weights(self) -> bytes:
        """The file for `net:weights=[FILE]`."""
        return self._weights

    def _repr_html_(self) -> str:
        return _core.html(self._csv)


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
