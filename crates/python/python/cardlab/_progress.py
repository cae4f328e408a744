"""Progress on standard error: one line for terminals and notebooks, and a new one for files."""

import sys
import time
from typing import Self

_SECONDS_A_LINE = 20


class Progress:
    """Shows notes always, and progress unless `shown` is false.

    With `None`, a file gets a line only now and then.
    """

    def __init__(self, shown: bool | None, noun: str = "games") -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._is_live = is_watched if shown is None else shown
        self._is_shown = shown is None or shown
        self._noun = noun
        self._start: tuple[float, int] | None = None
        self._last_line = time.monotonic()
        self._width = 0

    def __call__(self, done: int, total: int, note: str | None = None) -> None:
        if note is not None:
            return self.note(note)
        if not self._is_shown or total == 0:
            return
        line = self._line(done, total)
        if self._is_live:
            self._write(line)
        elif time.monotonic() - self._last_line >= _SECONDS_A_LINE:
            self._last_line = time.monotonic()
            print(f"progress: {line.lstrip()}", file=sys.stderr, flush=True)

    def stage(self, noun: str) -> None:
        """A study of several parts begins the one that counts `noun`."""
        self._noun = noun
        self._start = None

    def note(self, *notes: str) -> None:
        for note in notes:
            self._write("")
            print(f"note: {note}", file=sys.stderr)

    def _line(self, done: int, total: int) -> str:
        self._start = self._start or (time.monotonic(), done)
        started, done_before = self._start
        line = f"{done / total:4.0%} {done:,} of {total:,} {self._noun}"
        if done > done_before and (seconds := time.monotonic() - started) > 0:
            rate = (done - done_before) / seconds
            line += f", {rate:,.0f}/s, {(total - done) / rate:,.0f} s left"
        return line

    def _write(self, line: str) -> None:
        if line or self._width:
            print(f"\r{line:{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._write("")
