"""From keywords to checked studies. A request can be sent to another process."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any, Self, TypeAlias

from . import _core
from ._bots import PythonBots
from ._parameters import Choices, normal_key, search
from ._setup import game_spec

Path: TypeAlias = str | os.PathLike[str]
# A whole number, which may be written 1e6 or "1M".
Count: TypeAlias = int | float | str

_MAX_TABLES = 10_000
# Python reserves the word `from`.
_FLAGS = {"start": "from"}
Elsewhere = tuple[str | None, dict[str, str]]
"""For a worker: the folder in which relative paths start, and the texts of rules files."""


@dataclass(frozen=True)
class Request:
    kind: str
    file: Path | None
    settings: Mapping[str, Any]

    @classmethod
    def of(cls, kind: str, arguments: Mapping[str, Any]) -> Self:
        """The request of a function that was called with these `arguments`."""
        given = {key: value for key, value in arguments.items() if value is not None}
        return cls(kind, given.pop("file", None), given)

    def study(self, elsewhere: Elsewhere | None = None) -> _core.Study:
        return self.study_with_choices(elsewhere)[0]

    def study_with_choices(self, elsewhere: Elsewhere | None = None) -> tuple[_core.Study, Choices]:
        python_bots = PythonBots()
        settings = dict(self.settings)
        _add_named(settings.pop("python", None), python_bots)
        sweeps = _sweeps(settings.pop("sweep", None), python_bots)
        keeps_metrics = isinstance(settings.get("metrics"), bool) and settings.pop("metrics")
        if settings.get("vary") is not None:
            bot = settings.get("bot")
            holder = None if bot is None else python_bots.holder(bot)
            settings["vary"], start = search(settings["vary"], holder, python_bots.choices)
            if bot is not None:
                spec = python_bots.specs(bot)
                given = {normal_key(part.partition("=")[0]) for part in spec.split(":")[1:]}
                values = (f":{key}=[{text}]" for key, text in start.items() if key not in given)
                settings["bot"] = spec + "".join(values)
        flags = _flags(settings, python_bots)
        study = _core.Study(
            self.kind, self.file, flags, python_bots.python_bots, sweeps, keeps_metrics, elsewhere
        )
        return study, python_bots.choices


def refuse_files(study: _core.Study, function: str) -> None:
    if key := study.first_about_files:
        raise ValueError(
            f"`{function}` writes no files, so it does not take `{key}`, "
            "as a keyword or in an experiment file"
        )


def _add_named(bots: object, python_bots: PythonBots) -> None:
    """Makes the bots of the keyword `python` known to specs."""
    if not isinstance(bots, Mapping | None):
        raise TypeError(f"`python` maps names to bots, and cannot be {bots!r}")
    for name, bot in (bots or {}).items():
        python_bots.add(name, bot)


def _sweeps(sweeps: object, python_bots: PythonBots) -> list[tuple[str, list[str]]]:
    if not isinstance(sweeps, Mapping | None):
        raise TypeError(f"`sweep` maps names to their values, and cannot be {sweeps!r}")
    return [(key, _swept(key, values, python_bots)) for key, values in (sweeps or {}).items()]


def _swept(key: str, values: Any, python_bots: PythonBots) -> list[str]:
    if isinstance(values, Mapping):
        if not {"from", "to"} <= set(values) <= {"from", "to", "step"}:
            raise ValueError(f"the range of `{key}` has the keys from, to and perhaps step")
        return _core.sweep_range(values["from"], values["to"], values.get("step", 1))
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [values]
    # One more than a run may have, so that an endless sweep is refused too.
    values = islice(values, _MAX_TABLES + 1)
    if key == "bots":
        return [python_bots.specs(value) for value in values]
    # Text may be any part of a spec, and a number reads back as itself.
    return [
        str(value) if isinstance(value, str | Real) else python_bots.choices.text("", value)
        for value in values
    ]


def _flags(settings: Mapping[str, Any], python_bots: PythonBots) -> list[tuple[str, str]]:
    """Keyword arguments as the flags that they stand for."""
    flags: list[tuple[str, str]] = []
    for key, value in settings.items():
        if value is None:
            continue
        if key in ("a", "b", "anchor", "bot", "bots", "field", "among"):
            flags.append((key, python_bots.specs(value)))
        elif key == "game" and isinstance(value, os.PathLike):
            flags.append((key, game_spec(value)))
        elif key == "game" and isinstance(value, Iterable) and not isinstance(value, str):
            flags.append((key, ",".join(map(game_spec, value))))
        elif key == "exec" and isinstance(value, Mapping):
            flags += [(key, f"{name}={command}") for name, command in value.items()]
        elif key == "players" and isinstance(value, Iterable) and not isinstance(value, str):
            flags.append((key, ",".join(map(str, value))))
        else:
            text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
            flags.append((_FLAGS.get(key, key.replace("_", "-")), text))
    # Python bots take turns at the GIL, so more threads would only slow them down.
    return [("threads", "1"), *flags] if python_bots.python_bots else flags
