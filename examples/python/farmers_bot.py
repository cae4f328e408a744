"""A Catching Farmers bot that keeps no state: it ducks in minus rounds and heads in plus rounds.

cardlab run --game catching-farmers --bots mine,random --players 4 \\
    --exec "mine=python3 examples/python/farmers_bot.py"
"""

import json
import sys
from typing import Any

RANKS = ["10", "J", "Q", "K", "A"]


def rank(card: str) -> int:
    return RANKS.index(card[:-1])


def choose(view: dict[str, Any], legal: list[str]) -> str:
    """`legal` runs from the lowest rank to the highest."""
    trick, jacks = view["trick"], [card for card in legal if card[0] == "J"]
    if not trick:
        return legal[0] if view["minus"] else legal[-1]
    suit = trick[0][-1]
    best = max(rank(card) for card in trick if card[-1] == suit)
    winners = [card for card in legal if card[-1] == suit and rank(card) > best]
    losers = [card for card in legal if card not in winners]
    if view["minus"]:
        return ([card for card in losers if card in jacks] or losers or winners[:1])[-1]
    return winners[-1] if winners else ([card for card in legal if card not in jacks] or jacks)[0]


if __name__ == "__main__":
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "act":
            print(choose(message["view"], message["legal"]), flush=True)
