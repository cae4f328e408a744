"""What runs and comparisons return."""

from __future__ import annotations

import csv
import html
import io
import math
import os
import re
from typing import TYPE_CHECKING, Any

from . import _core
from ._extras import require

if TYPE_CHECKING:
    import pandas as pd

# Every other column holds numbers, but for a sweep's, which holds what was swept.
_TEXT = re.compile(
    "game|bot|a|b|field|goal|by|phase|deals|seating|lineup|programs|title|group_name|kind|series"
    "|verdict|method|.*_specs?|.*_versions?"
)


def unguard(cell: str) -> str:
    """Removes the apostrophe that keeps a spreadsheet from taking a cell for a formula."""
    return cell.removeprefix("'")


def _value(column: str, cell: str) -> str | float:
    if _TEXT.fullmatch(column):
        return unguard(cell)
    for number in (int, float):
        try:
            return number(cell)
        except ValueError:
            pass
    return unguard(cell) or math.nan


class _Table:
    def __init__(self, csv_text: str, text: str) -> None:
        self._csv = csv_text
        self._text = text

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """Returns the command line's CSV, and writes it to `path`, whole or not at all."""
        if path is not None:
            _core.write_whole(path, self._csv)
        return self._csv

    def rows(self) -> list[dict[str, Any]]:
        """The CSV's rows, with numbers as numbers. An empty bound is NaN."""
        lines = csv.DictReader(io.StringIO(self._csv))
        return [{column: _value(column, cell) for column, cell in line.items()} for line in lines]

    def to_pandas(self) -> pd.DataFrame:
        """The CSV as a DataFrame."""
        require("pandas", "pandas")
        import pandas as pd

        return pd.DataFrame(self.rows())

    def __repr__(self) -> str:
        return self._text


class Result(_Table):
    """What a run or a league found. A notebook shows its tables and plots."""

    def _repr_html_(self) -> str:
        return _core.html(self._csv)


class Comparison(_Table):
    """What a comparison found."""

    @property
    def verdict(self) -> str:
        """`better`, `worse`, `equivalent` or `undecided`, said of the first bot."""
        return str(self.rows()[0]["verdict"])

    def _repr_html_(self) -> str:
        row = self.rows()[0]
        difference = [row[f"win_rate_difference{end}"] for end in ("", "_low", "_high")]
        plot = _core.difference_plot(f"{row['a']} minus {row['b']}", *difference)
        return f"<pre>{html.escape(self._text)}</pre>{plot}"
