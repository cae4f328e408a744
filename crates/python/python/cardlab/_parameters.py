"""The parameters of a Python bot: a class's or a function's keywords, or an object's attributes."""

import copy
import dataclasses
import inspect
from collections.abc import Iterable, Mapping
from functools import partial
from numbers import Real
from typing import Any, TypeAlias

Vary: TypeAlias = str | Iterable[str] | Mapping[str, Any]


def _key(name: str) -> str:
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


def with_parameters(bot: Any, parameters: Iterable[tuple[str, str]]) -> Any:
    """A changed copy of `bot`. For a class it is a function that makes an object."""
    defaults = _defaults(bot)
    names = {_key(name): name for name in defaults}
    values: dict[str, Any] = {}
    for key, text in parameters:
        if key not in names:
            raise ValueError(f"unknown parameter `{key}`; it has: {', '.join(defaults) or 'none'}")
        name = names[key]
        values[name] = text if isinstance(defaults[name], str) else value_of(text)
    if _takes_keywords(bot):
        return partial(bot, **values)
    if dataclasses.is_dataclass(bot) and not isinstance(bot, type):
        return dataclasses.replace(bot, **values)
    changed = copy.deepcopy(bot)
    for name, value in values.items():
        setattr(changed, name, value)
    return changed


def _values(values: Any, start: Any) -> str:
    if isinstance(values, range) and values.step == 1:
        values = (values.start, values.stop - 1)
    if isinstance(values, str):
        return values
    is_pair = isinstance(values, tuple) and len(values) == 2
    if is_pair and all(isinstance(end, Real) and not isinstance(end, bool) for end in values):
        # Whole ends would allow only whole values.
        return "..".join(str(float(end) if isinstance(start, float) else end) for end in values)
    return "/".join(map(str, values))


def search(vary: Vary, bot: Any) -> tuple[str, str]:
    """The value of `--vary`, and the end of a spec with the values that a Python `bot` has now."""
    defaults = {} if bot is None else {_key(name): own for name, own in _defaults(bot).items()}
    if isinstance(vary, Mapping):
        vary = [
            name if values is None else f"{name}={_values(values, defaults.get(_key(name)))}"
            for name, values in vary.items()
        ]
    text = vary if isinstance(vary, str) else ",".join(vary)
    keys = (_key(entry.partition("=")[0]) for entry in text.split(","))
    start = {key: defaults[key] for key in keys if defaults.get(key) is not None}
    return text, "".join(f":{key}={value}" for key, value in start.items())
