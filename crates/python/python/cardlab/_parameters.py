"""The parameters of a Python bot: a class's or a function's keywords, or an object's attributes."""

import copy
import dataclasses
import inspect
import os
import re
from collections.abc import Iterable, Mapping
from functools import partial
from numbers import Real
from typing import Any, TypeAlias

Vary: TypeAlias = str | Iterable[str] | Mapping[str, Any]
_PLAIN = (str, int, float, os.PathLike)


def normal_key(name: str) -> str:
    """The name as a spec has it."""
    return name.strip().lower().replace("_", "-")


def _takes_keywords(bot: object) -> bool:
    return isinstance(bot, type | partial) or inspect.isroutine(bot)


def _defaults(bot: Any) -> dict[str, Any]:
    """Each parameter with its value, which is `None` if it has none."""
    if not _takes_keywords(bot):
        names = (name for name in dir(bot) if not name.startswith("_"))
        values = {name: getattr(bot, name, None) for name in names}
        return {name: value for name, value in values.items() if not callable(value)}
    return {
        name: None if each.default is each.empty else each.default
        for name, each in inspect.signature(bot).parameters.items()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def value_of(text: str) -> Any:
    """What a value in a spec stands for."""
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            pass
    return {"true": True, "false": False}.get(text.lower(), text)


class Choices:
    """The objects behind the values of a tuning or a sweep, which specs can hold only as text."""

    def __init__(self) -> None:
        # By the parameter's name in a spec; a sweep's placeholder may stand for any, and has "".
        self._objects: dict[str, dict[str, Any]] = {}
        self.names: dict[str, str] = {}
        """The keyword of each parameter that is varied."""

    def text(self, key: str, value: Any) -> str:
        """What stands for `value` in a spec. It reads like `value` where it can."""
        known = self._objects.setdefault(key, {})
        for text, other in known.items():
            if other is value or (isinstance(value, _PLAIN) and repr(other) == repr(value)):
                return text
        text = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
        if not isinstance(value, str | os.PathLike) and " at 0x" in text:
            text = getattr(value, "__name__", type(value).__name__)
        is_balanced = "[" not in text and "]" not in text
        if text in known or not is_balanced or not re.fullmatch(r"\S(.{0,998}\S)?", text):
            text = f"{type(value).__name__}-{len(known) + 1}"
        known[text] = value
        return text

    def objects(self) -> list[Any]:
        return [each for known in self._objects.values() for each in known.values()]

    def value(self, key: str, text: str, *, is_text: bool = False) -> Any:
        """The object that `text` stands for. If none was given, it is a number unless `is_text`."""
        objects = self._objects.get("", {}) | self._objects.get(key, {})
        return objects.get(text, text if is_text else value_of(text))


def with_parameters(bot: Any, parameters: Iterable[tuple[str, str]], choices: Choices) -> Any:
    """A changed copy of `bot`. For a class it is a function that makes an object."""
    defaults = _defaults(bot)
    names = {normal_key(name): name for name in defaults}
    values: dict[str, Any] = {}
    for key, text in parameters:
        if key not in names:
            raise ValueError(f"unknown parameter `{key}`; it has: {', '.join(defaults) or 'none'}")
        name = names[key]
        values[name] = choices.value(key, text, is_text=isinstance(defaults[name], str))
    if _takes_keywords(bot):
        return partial(bot, **values)
    if dataclasses.is_dataclass(bot) and not isinstance(bot, type):
        return dataclasses.replace(bot, **values)
    changed = copy.deepcopy(bot)
    for name, value in values.items():
        setattr(changed, name, value)
    return changed


def _range(values: Any, start: Any) -> str | None:
    """`values` as `--vary` takes them, unless they are a list of choices."""
    if isinstance(values, range) and values.step == 1:
        values = (values.start, values.stop - 1)
    if isinstance(values, str):
        return values
    is_pair = isinstance(values, tuple) and len(values) == 2
    if is_pair and all(isinstance(end, Real) and not isinstance(end, bool) for end in values):
        # Whole ends would allow only whole values.
        return "..".join(str(float(end) if isinstance(start, float) else end) for end in values)
    return None


def search(vary: Vary, bot: Any, choices: Choices) -> tuple[str, dict[str, str]]:
    """The value of `--vary`, and the values that a Python `bot` has now, as a spec has them."""
    defaults = {} if bot is None else _defaults(bot)
    choices.names = {normal_key(name): name for name in defaults}
    own = {normal_key(name): value for name, value in defaults.items()}
    entries = []
    start: dict[str, str] = {}
    if not isinstance(vary, Mapping):
        text = vary if isinstance(vary, str) else ",".join(vary)
        keys = (normal_key(entry.partition("=")[0]) for entry in text.split(","))
        return text, {key: str(own[key]) for key in keys if own.get(key) is not None}

    for name, values in vary.items():
        key = normal_key(name)
        choices.names.setdefault(key, name)
        if values is None or (given := _range(values, own.get(key))) is not None:
            entries.append(name if values is None else f"{name}={given}")
            start |= {} if own.get(key) is None else {key: str(own[key])}
            continue
        values = list(values)
        entries.append(f"{name}=" + "/".join(f"[{choices.text(key, each)}]" for each in values))
        if own.get(key) is not None or (key in own and any(each is None for each in values)):
            start[key] = choices.text(key, own[key])
    return ",".join(entries), start
