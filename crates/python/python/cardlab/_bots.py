"""Python objects as bots."""

import copy
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

Message: TypeAlias = dict[str, Any]


class Bot(Protocol):
    """A bot that reads the messages of the protocol for outside programs.

    `act` gets each message of type `act`, and returns one of its `legal` actions. A method
    `observe`, if there is one, gets all other messages. Each seat and thread plays with its own
    deep copy of the object. A plain function can stand for `act`.
    """

    def act(self, message: Message, /) -> str: ...


@dataclass(frozen=True)
class Policy:
    """A bot that reads what a learner reads: `choose(observation, mask)` is an action's number."""

    choose: Callable[[NDArray[np.float32], NDArray[np.int8]], SupportsIndex]
    name: str = "policy"


Player: TypeAlias = str | Bot | Policy | Callable[[Message], str]


@dataclass(frozen=True)
class _Seater:
    """Makes the function that answers for one seat."""

    bot: Any

    def __call__(self) -> Callable[[bytes], str]:
        bot = self.bot() if isinstance(self.bot, type) else copy.deepcopy(self.bot)
        act, observe = getattr(bot, "act", bot), getattr(bot, "observe", None)

        def answer(line: bytes) -> str:
            message = json.loads(line)
            if message["type"] == "act":
                return str(act(message))
            if observe is not None:
                observe(message)
            return ""

        return answer


class Guests:
    """The Python bots of one run, under the names that specs know them by."""

    def __init__(self) -> None:
        self._bots: dict[str, object] = {}
        self.entries: list[tuple[str, str, bool, Callable[..., Any]]] = []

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
            function = bot.choose if isinstance(bot, Policy) else _Seater(bot)
            self.entries.append((name, f"python:{kind}", isinstance(bot, Policy), function))
        elif self._bots[name] != bot:
            raise ValueError(f"two Python bots are called `{name}`; give each its own `name`")
        return name
