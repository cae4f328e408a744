"""From keywords to checked studies. A request can be sent to another process."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from . import _core
from ._bots import Guests, Player


class Request(Protocol):
    def study(self) -> _core.Study: ...


@dataclass(frozen=True)
class RunRequest:
    file: str | os.PathLike[str] | None
    settings: Mapping[str, Any]

    def study(self) -> _core.Study:
        guests = Guests()
        flags = _flags(self.settings, guests)
        return _core.Study.of_run(self.file, flags, guests.entrants)


@dataclass(frozen=True)
class CompareRequest:
    a: Player
    b: Player
    settings: Mapping[str, Any]

    def study(self) -> _core.Study:
        guests = Guests()
        a = guests.specs(self.a)
        b = guests.specs(self.b)
        flags = _flags(self.settings, guests)
        return _core.Study.of_compare(a, b, flags, guests.entrants)


@dataclass(frozen=True)
class ExploitRequest:
    settings: Mapping[str, Any]

    def study(self) -> _core.Study:
        guests = Guests()
        flags = _flags(self.settings, guests)
        return _core.Study.of_exploit(flags, guests.entrants)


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
        if key in ("bot", "bots", "field", "among"):
            flags.append((key, guests.specs(value)))
        elif key == "exec" and isinstance(value, Mapping):
            flags += [(key, f"{name}={command}") for name, command in value.items()]
        else:
            text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
            flags.append((key.replace("_", "-"), text))
    # Python bots take turns at the GIL, so more threads would only slow them down.
    return [("threads", "1"), *flags] if guests.entrants else flags
