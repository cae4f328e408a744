"""Python objects as bots."""

import copy
import ctypes
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, SupportsIndex, TypeAlias
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from ._parameters import with_parameters

Message: TypeAlias = dict[str, Any]


class Bot(Protocol):
    """A bot that reads the messages of the protocol for outside programs.

    `act` gets each message of type `act`, and returns one of its `legal` actions. A method
    `observe`, if there is one, gets all other messages. Each seat and thread plays with its own
    deep copy of the object. A plain function can stand for `act`. An attribute `version`, a text or
    a number, goes into the results and ties checkpoints and shards to this bot.
    """

    def act(self, message: Message, /) -> str: ...


@dataclass(frozen=True)
class Policy:
    """A bot that reads what a learner reads: `choose(observation, mask)` is an action's number."""

    choose: Callable[[NDArray[np.float32], NDArray[np.int8]], SupportsIndex]
    name: str = "policy"
    version: str | int | None = None


Player: TypeAlias = str | Bot | Policy | Callable[[Message], str]


@dataclass(frozen=True)
class _Seater:
    """Makes the function that answers for one seat."""

    bot: Any
    is_class: bool

    def __call__(self) -> Callable[[bytes], str]:
        bot = self.bot() if self.is_class else copy.deepcopy(self.bot)
        act, observe = getattr(bot, "act", bot), getattr(bot, "observe", None)

        def answer(line: bytes) -> str:
            message = json.loads(line)
            if message["type"] == "act":
                return str(act(message))
            if observe is not None:
                observe(message)
            return ""

        return answer


@dataclass(frozen=True)
class Entrant:
    """A Python bot, as the core takes it."""

    name: str
    origin: str
    version: str | None
    reads_observations: bool
    function: Callable[..., Any]
    variant: Callable[[list[tuple[str, str]]], Callable[..., Any]]


def holder(bot: Player) -> Any:
    """What has the parameters of `bot`, if it is a Python bot."""
    return None if isinstance(bot, str) else bot.choose if isinstance(bot, Policy) else bot


def _function(bot: Player, parameters: list[tuple[str, str]]) -> Callable[..., Any]:
    own: Callable[..., Any] = with_parameters(holder(bot), parameters) if parameters else holder(bot)
    return own if isinstance(bot, Policy) else _Seater(own, isinstance(bot, type))


def _version(bot: object) -> str | None:
    version = getattr(bot, "version", None)
    return quote(str(version), safe="+") or None if isinstance(version, str | int | float) else None


def interrupt(threads: list[int]) -> None:
    """Raises `KeyboardInterrupt` in `threads`, since Python gives Ctrl-C to the main one alone."""
    for thread in threads:
        exception = ctypes.py_object(KeyboardInterrupt)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), exception)


@contextmanager
def sparing_generators() -> Iterator[None]:
    """Puts the global generators back, so that trial games change nothing for a bot on them."""
    plain = random.getstate()
    numpy = np.random.get_state(legacy=False)
    try:
        yield
    finally:
        random.setstate(plain)
        np.random.set_state(numpy)


class Guests:
    """The Python bots of one run, under the names that specs know them by."""

    def __init__(self) -> None:
        self._bots: dict[str, object] = {}
        self.entrants: list[Entrant] = []

    def specs(self, bots: Player | Iterable[Player]) -> str:
        """The list of specs for `bots`."""
        if isinstance(bots, str) or not isinstance(bots, Iterable):
            return self._spec(bots)
        return ",".join(map(self._spec, bots))

    def _spec(self, bot: Player) -> str:
        if isinstance(bot, str):
            return bot
        if not (isinstance(bot, Policy) or callable(getattr(bot, "act", bot))):
            raise TypeError(f"{bot!r} is no bot: give a spec, a function or an object with `act`")
        kind = getattr(bot, "__name__", type(bot).__name__)
        name = re.sub(r"[^\w.-]", "", str(getattr(bot, "name", kind))).lower()
        if name not in self._bots:
            self._bots[name] = bot
            entrant = Entrant(
                name=name,
                origin=f"python:{kind}",
                version=_version(bot),
                reads_observations=isinstance(bot, Policy),
                function=_function(bot, []),
                variant=partial(_function, bot),
            )
            self.entrants.append(entrant)
        elif self._bots[name] != bot:
            raise ValueError(f"two Python bots are called `{name}`; give each its own `name`")
        return name
