"""A Beaver Gang bot that keeps no state: it improves its worst slot, and knocks with a low sum.

cardlab run --game beaver-gang --bots mine,random --players 4 \\
    --exec "mine=python3 examples/python/beaver_bot.py"

An argument is the highest sum with which it knocks, for `cardlab tune`.
"""

import json
import sys
from typing import Any

KNOCK = 12


def worth(card: str | None) -> int:
    """A card that the seat has not seen, or a special, scores 5 on average."""
    return int(card) if card is not None and card.isdigit() else 5


def choose(seat: int, view: dict[str, Any], legal: list[str], knock: int = KNOCK) -> str:
    own = view["displays"][seat]
    worst = max(range(4), key=lambda slot: worth(own[slot]))
    wishes = ["knock"] if sum(map(worth, own)) <= knock else ["pass"]
    if worth(view["top"]) < min(4, worth(own[worst])):
        wishes.append(f"take:{worst}")
    if worth(view["held"]) < worth(own[worst]):
        wishes.append(f"keep:{worst}")
    wishes += [f"peek:{slot}" for slot in range(4) if own[slot] is None]
    wishes += ["draw", "discard", f"keep:{worst}", legal[0]]
    return next(wish for wish in wishes if wish in legal)


if __name__ == "__main__":
    knock = int(sys.argv[1]) if sys.argv[1:] else KNOCK
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "act":
            print(choose(message["seat"], message["view"], message["legal"], knock), flush=True)
