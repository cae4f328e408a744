"""Golf's `heuristic`, as an outside program."""

import json
import sys
from typing import Any

POINTS = {"A": 1, "2": -2, "J": 10, "Q": 10, "K": 0, None: 5}


def worth(grid: list[str | None]) -> int:
    columns = zip(grid[:3], grid[3:], strict=True)
    cards = [
        card for top, bottom in columns if top is None or top != bottom for card in (top, bottom)
    ]
    return sum(POINTS[card] if card in POINTS else int(str(card)) for card in cards)


def choose(message: dict[str, Any]) -> str:
    view = message["view"]
    if view["stage"] not in ("start", "drawn"):
        return str(message["legal"][0])
    grid = view["grids"][message["seat"]]
    card = view["held"] or view["top"]
    gains = [worth(grid) - worth([*grid[:slot], card, *grid[slot + 1 :]]) for slot in range(6)]
    best = gains.index(max(gains))
    if view["held"]:
        return f"keep:{best}" if gains[best] > 0 else "discard"
    return f"take:{best}" if gains[best] >= 3 else "draw"


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "act":
        print(choose(message), flush=True)
