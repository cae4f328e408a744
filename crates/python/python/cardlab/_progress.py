"""A line of progress on standard error, for terminals and notebooks."""

import sys
import time
from typing import Self


class Progress:
    """Shows notes always, and progress if `shown`; with `None`, if someone is watching."""

    def __init__(self, shown: bool | None) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._shown = is_watched if shown is None else shown
        self._start: tuple[float, int] | None = None
        self._width = 0

    def __call__(self, done: int, total: int, note: str | None = None) -> None:
        if note is not None:
            self._write("")
            print(f"note: {note}", file=sys.stderr)
        elif self._shown and total > 0:
            self._start = self._start or (time.monotonic(), done)
            line = f"{done / total:4.0%} {done:,} of {total:,} games"
            if done > self._start[1] and (seconds := time.monotonic() - self._start[0]) > 0:
                rate = (done - self._start[1]) / seconds
                line += f", {rate:,.0f}/s, {(total - done) / rate:,.0f} s left"
            self._write(line)

    def _write(self, line: str) -> None:
        if line or self._width:
            print(f"\r{line:{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._write("")
