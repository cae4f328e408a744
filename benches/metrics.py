"""Sets `--metrics` beside the plain loop, on one thread: python3 benches/metrics.py"""

import time
from functools import partial

from measuring import ROOT, build, cardlab, side_by_side

GAMES = {"catching-farmers": 200_000, "beaver-gang": 200_000, "golf": 40_000}


def rate(game: str, bots: str, *flags: str) -> float:
    line = f"run --game {game} --bots {bots} --players 4 --games {GAMES[game]} --threads 1"
    start = time.perf_counter()
    cardlab(*line.split(), *flags, level="plain")
    return GAMES[game] / (time.perf_counter() - start)


if __name__ == "__main__":
    build()
    pairs = [
        (
            f"{game} {bots}",
            "with metrics",
            partial(rate, game, bots),
            partial(rate, game, bots, "--metrics", "-"),
        )
        for game in GAMES
        for bots in ("random", "heuristic", "memory,heuristic")
    ]
    side_by_side([*pairs], ROOT / "results" / "speed" / "metrics.csv", repeats=9)
