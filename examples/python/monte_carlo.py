"""A Monte Carlo bot in Python, whose playouts run in Rust: python monte_carlo.py [GAMES]"""

import sys

import cardlab

WORLDS = 200


def choose(match: cardlab.Match) -> str:
    """The card that scores most, if all seats then play on as `memory` would."""
    legal = match.legal()
    if len(legal) == 1:
        return legal[0]

    def worth(card: str) -> float:
        # One seed gives every card the same worlds, so the luck of the sample cancels.
        scores = match.play_out("memory", WORLDS, match.seed, first=card)
        return float(scores[:, match.to_act].mean())

    return max(legal, key=worth)


bot = cardlab.Searcher(choose, name="monte-carlo", version=1)

if __name__ == "__main__":
    games = sys.argv[1] if len(sys.argv) > 1 else "4000"
    print(cardlab.run(game="catching-farmers", bots=[bot, "memory"], players=4, games=games))
