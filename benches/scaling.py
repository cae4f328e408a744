"""Measures how `cardlab run` scales with threads and with games: python3 benches/scaling.py"""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from measuring import ROOT, Rate, build, games_per_second, side_by_side

# Each has enough games to keep one thread busy for about a second.
TABLES = [
    ("catching-farmers", "random", 1_000_000),
    ("catching-farmers", "mc,memory,heuristic,random", 40_000),
    ("beaver-gang", "heuristic", 900_000),
    ("beaver-gang", "mc,heuristic", 1400),
]


def two_processes(game: str, bots: str, games: int) -> float:
    """What the machine allows: two runs at once, which can share nothing."""
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(games_per_second, game, bots, games), [1, 1]))
    return 2 * games / (time.perf_counter() - start)


def main() -> None:
    build()
    pairs: list[tuple[str, str, Rate, Rate]] = []
    for game, bots, games in TABLES:
        rate = partial(games_per_second, game, bots)
        work, both = f"{game} {bots} on two threads", partial(rate, 2 * games, 2)
        pairs.append((work, "one thread", both, partial(rate, games, 1)))
        pairs.append((work, "two processes", both, partial(two_processes, game, bots, games)))
    rate = partial(games_per_second, "catching-farmers", "random", threads=1)
    long, short = partial(rate, 10_000_000), partial(rate, 1_000_000)
    pairs.append(("catching-farmers random for 10M games", "1M games", long, short))
    # Ratios this close to their limit need more repeats to stand out from the noise.
    side_by_side(pairs, ROOT / "results" / "speed" / "scaling.csv", repeats=15)


if __name__ == "__main__":
    main()
