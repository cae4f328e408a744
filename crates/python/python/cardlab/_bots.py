"""Python objects as bots."""

import copy
import ctypes
import inspect
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Protocol, SupportsIndex, TypeAlias
from urllib.parse import quote

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._checks import checked_actions
from ._match import Match
from ._parameters import Choices, with_parameters

Message: TypeAlias = dict[str, Any]
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


class Bot(Protocol):
    """A bot that reads the messages of the protocol for outside programs.

    `act` gets each message of type `act`, and returns one of its `legal` actions. A method
    `observe`, if there is one, gets all other messages. Each seat plays each game with a
    fresh deep copy of the object, or with a new object of a class. Only its random generators go on
    from game to game.

    A plain function can stand for `act`. An attribute `version`, a text or
    a number, goes into the results and ties checkpoints and shards to this bot.
    """

    def act(self, message: Message, /) -> str: ...


@dataclass(frozen=True)
class Policy:
    """A bot that reads what a learner reads: `choose(observation, mask)` is an action's number."""

    choose: Callable[[NDArray[np.float32], NDArray[np.int8]], SupportsIndex]
    name: str = "policy"
    version: str | int | None = None


@dataclass(frozen=True)
class BatchPolicy:
    """A `Policy` for many games at once: `choose(observations, masks)` has an action for each row.

    If it has parameters of these names, it also gets an array with an entry for each row:

    - `seeds`: the decision's own seed, the same however the games are batched;
    - `slots`: a number that its seat keeps through the game, and no other seat has meanwhile;
    - `new`: whether it is that seat's first decision of the game.
    """

    choose: Callable[..., ArrayLike]
    name: str = "policy"
    version: str | int | None = None


@dataclass(frozen=True)
class Searcher:
    """A bot that searches: `choose(match)` is an action.

    The `Match` is a world that agrees with what the bot's seat has seen, never the true one.
    """

    choose: Callable[[Match], str]
    name: str = "searcher"
    version: str | int | None = None


Player: TypeAlias = str | Bot | Policy | BatchPolicy | Searcher | Callable[[Message], str]
Reading: TypeAlias = Literal["messages", "observations", "batches", "worlds"]
_READINGS: dict[type, Reading] = {
    Policy: "observations",
    BatchPolicy: "batches",
    Searcher: "worlds",
}


def _reading(bot: Player) -> Reading:
    return next((reads for kind, reads in _READINGS.items() if isinstance(bot, kind)), "messages")


class _Batcher:
    """A batch policy's `choose`, for the flat arrays of the core."""

    def __init__(self, choose: Callable[..., ArrayLike]) -> None:
        self.choose = choose
        self.wanted: set[str] = set()
        # A compiled function may have no signature.
        with suppress(ValueError):
            self.wanted = {"seeds", "slots", "new"} & set(inspect.signature(choose).parameters)

    def __call__(self, observations: Any, masks: Any, seeds: Any, slots: Any, new: Any) -> Any:
        rows = len(seeds)
        extras = {"seeds": seeds, "slots": slots, "new": new}
        arrays = observations.reshape(rows, -1), masks.reshape(rows, -1)
        actions = self.choose(*arrays, **{name: extras[name] for name in self.wanted})
        return checked_actions(actions, rows, "a batch policy's")


def _searcher(choose: Callable[[Match], str]) -> Callable[[_core.Sandbox, int], str]:
    return lambda world, seed: str(choose(Match._of(world, seed)))


@dataclass(frozen=True)
class _Seater:
    """Makes the function that answers for one seat."""

    bot: Any
    is_class: bool
    choices: Choices

    def __call__(self) -> Callable[[bytes], str]:
        # A choice of a tuning or a sweep is handed over as it is.
        shared = {id(each): each for each in self.choices.objects()}
        copies = dict(shared)
        model = None if self.is_class else copy.deepcopy(self.bot, copies)
        # A generator that started again would make the same draws in every game.
        shared |= {id(each): each for each in copies.values() if isinstance(each, _GENERATORS)}
        bot: Any = None

        def answer(line: bytes) -> str:
            nonlocal bot
            message = json.loads(line)
            if message["type"] == "act":
                return str(getattr(bot, "act", bot)(message))
            if message["type"] == "start":
                # It would otherwise meet a duplicate deal again, and could remember its cards.
                bot = self.bot() if self.is_class else copy.deepcopy(model, dict(shared))
            if (observe := getattr(bot, "observe", None)) is not None:
                observe(message)
            return ""

        return answer


@dataclass(frozen=True)
class PythonBot:
    """A Python bot, as the core takes it."""

    name: str
    origin: str
    version: str | None
    reads: Reading
    function: Callable[..., Any]
    variant: Callable[[list[tuple[str, str]]], Callable[..., Any]]


def holder(bot: Player) -> Any:
    """What has the parameters of `bot`, if it is a Python bot."""
    if isinstance(bot, Policy | BatchPolicy | Searcher):
        return bot.choose
    return None if isinstance(bot, str) else bot


def _function(
    bot: Player, choices: Choices, parameters: list[tuple[str, str]]
) -> Callable[..., Any]:
    own: Callable[..., Any] = (
        with_parameters(holder(bot), parameters, choices) if parameters else holder(bot)
    )
    match _reading(bot):
        case "observations":
            return own
        case "batches":
            return _Batcher(own)
        case "worlds":
            return _searcher(own)
        case "messages":
            return _Seater(own, isinstance(bot, type), choices)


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


class PythonBots:
    """The Python bots of one run, under the names that specs know them by."""

    def __init__(self) -> None:
        self._bots: dict[str, Player] = {}
        self.python_bots: list[PythonBot] = []
        self.choices = Choices()

    def holder(self, bot: Player) -> Any:
        """What has the parameters of `bot`, if it is a Python bot or the spec of one."""
        if isinstance(bot, str):
            bot = self._bots.get(bot.partition(":")[0].strip().lower(), bot)
        return holder(bot)

    def specs(self, bots: Player | Iterable[Player]) -> str:
        """The list of specs for `bots`."""
        if isinstance(bots, str) or not isinstance(bots, Iterable):
            return self._spec(bots)
        return ",".join(map(self._spec, bots))

    def _spec(self, bot: Player) -> str:
        if isinstance(bot, str):
            return bot
        known = (name for name, other in self._bots.items() if other is bot)
        own = re.sub(r"[^\w.-]", "", str(getattr(bot, "name", _kind(bot))))
        return next(known, None) or self.add(own, bot)

    def add(self, name: str, bot: Player) -> str:
        """Makes `bot` known to specs as `name`, and returns that as they write it."""
        chooser = holder(bot)
        if not callable(getattr(chooser, "act", chooser)):
            raise TypeError(f"{bot!r} is no bot: give a spec, a function or an object with `act`")
        name = name.lower()
        if name not in self._bots:
            self._bots[name] = bot
            python_bot = PythonBot(
                name=name,
                origin=f"python:{_kind(bot)}",
                version=_version(bot),
                reads=_reading(bot),
                function=_function(bot, self.choices, []),
                variant=partial(_function, bot, self.choices),
            )
            self.python_bots.append(python_bot)
        elif self._bots[name] != bot:
            raise ValueError(f"two Python bots are called `{name}`; give each its own `name`")
        return name


def _kind(bot: object) -> str:
    return str(getattr(bot, "__name__", type(bot).__name__))
