"""From keywords to checked studies. A request can be sent to another process."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from . import _core
from ._bots import Guests, holder
from ._parameters import search

File: TypeAlias = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Request:
    kind: Literal["run", "compare", "rate", "tune", "exploit"]
    file: File
    settings: Mapping[str, Any]

    def study(self) -> _core.Study:
        guests = Guests()
        settings = dict(self.settings)
        if settings.get("vary") is not None:
            bot = settings.get("bot")
            settings["vary"], start = search(settings["vary"], None if bot is None else holder(bot))
            settings["bot"] = None if bot is None else guests.specs(bot) + start
        flags = _flags(settings, guests)
        return _core.Study(self.kind, self.file, flags, guests.entrants)


def course(settings: Mapping[str, Any]) -> _core.Course:
    guests = Guests()
    flags = _flags(settings, guests)
    return _core.Course(flags, guests.entrants)


def refuse_files(study: _core.Study, function: str) -> None:
    if key := study.first_about_files:
        raise ValueError(
            f"`{function}` writes no files, so it does not take `{key}`, "
            "as a keyword or in an experiment file"
        )


def _flags(settings: Mapping[str, Any], guests: Guests) -> list[tuple[str, str]]:
    """Keyword arguments as the flags that they stand for."""
    flags: list[tuple[str, str]] = []
    for key, value in settings.items():
        if value is None:
            continue
        if key in ("a", "b", "anchor", "bot", "bots", "field", "among"):
            flags.append((key, guests.specs(value)))
        elif key == "exec" and isinstance(value, Mapping):
            flags += [(key, f"{name}={command}") for name, command in value.items()]
        else:
            text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
            flags.append((key.replace("_", "-"), text))
    # Python bots take turns at the GIL, so more threads would only slow them down.
    return [("threads", "1"), *flags] if guests.entrants else flags
