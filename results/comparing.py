"""Measures what a comparison costs: python3 results/comparing.py [stopping] [playouts]

`stopping` gives the median games to a verdict, and how often one is false. `playouts` gives how
many times the variance falls, and the time a game on one thread.
"""

import csv
import math
import resource
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SEEDS = range(1, 202)
TUNED = "memory:knock=6.25:lead=7:takes=3"
# The game, A, B, the measure and the playouts. The field is `heuristic`.
STOPPING = [
    ("beaver-gang", "memory", "heuristic", "wins", 0),
    ("beaver-gang", "memory", "heuristic", "wins", 64),
    ("catching-farmers", "memory", "heuristic", "lead", 0),
    ("beaver-gang", "memory", "memory:recall=0.85", "wins", 0),
]
# The game, A, B, the games without playouts, and those with. The field is B.
PLAYOUTS = [
    ("catching-farmers", "memory", "heuristic", 1_000_000, 6000),
    ("beaver-gang", "memory", "heuristic", 400_000, 12_000),
    ("beaver-gang", TUNED, "memory", 400_000, 12_000),
    ("golf", "memory", "heuristic", 40_000, 2000),
]
PAIRS = [16, 128]

Row = dict[str, object]


def compare(game: str, a: str, b: str, **flags: object) -> dict[str, str]:
    words = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
    command = [str(ROOT / "target/release/cardlab"), "compare", a, b, "--game", game, "--out", "-"]
    done = subprocess.run(command + words, capture_output=True, text=True, check=True)
    return next(csv.DictReader(done.stdout.splitlines()))


def stopping(game: str, a: str, b: str, on: str, playouts: int) -> Row:
    """With the bar at the true difference, any verdict is false."""
    flags = {"field": "heuristic", "on": on}
    column = "win_rate_difference" if on == "wins" else "lead_difference"
    truth = compare(game, a, b, games="1M", seed=0, **flags)[column]
    flags["playouts"] = str(playouts)
    games = [int(compare(game, a, b, seed=seed, **flags)["games"]) for seed in SEEDS]
    median = int(statistics.median(games))
    at_bar = [
        compare(game, a, b, seed=seed, above=truth, max_games=4 * median, **flags) for seed in SEEDS
    ]
    return {
        "game": game,
        "a": a,
        "b": b,
        **flags,
        "seeds": len(SEEDS),
        "median_games": median,
        "false_verdicts": sum(row["verdict"] != "undecided" for row in at_bar),
    }


def measured(game: str, a: str, b: str, games: int, playouts: int) -> tuple[float, float]:
    """The variance of the difference in wins and the processor's seconds, both for one game."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    row = compare(game, a, b, games=games, playouts=playouts, threads=1)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    width = float(row["win_rate_difference_high"]) - float(row["win_rate_difference_low"])
    return (width / 2 / 1.96) ** 2 * games, seconds / games


def playouts(game: str, a: str, b: str, plain_games: int, games: int) -> list[Row]:
    """The bounds of a ratio take the blocks as normal, as those of savings.py do."""
    plain_variance, plain_seconds = measured(game, a, b, plain_games, 0)
    factor = math.exp(1.96 * math.sqrt(8 / games + 8 / plain_games))
    rows: list[Row] = []
    for pairs in PAIRS:
        variance, seconds = measured(game, a, b, games, pairs)
        ratio = plain_variance / variance
        # If a game of A took so much longer, both ways would need the same time.
        break_even = (seconds - ratio * plain_seconds) / (ratio - 1)
        rows.append(
            {
                "game": game,
                "a": a,
                "b": b,
                "playouts": pairs,
                "games": games,
                "variance_ratio": round(ratio, 2),
                "variance_ratio_low": round(ratio / factor, 2),
                "variance_ratio_high": round(ratio * factor, 2),
                "plain_microseconds": round(1e6 * plain_seconds, 1),
                "microseconds": round(1e6 * seconds),
                "break_even_microseconds": round(1e6 * break_even),
            }
        )
    return rows


def write(name: str, rows: list[Row]) -> None:
    with open(ROOT / "results" / f"{name}.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    names = sys.argv[1:] or ["stopping", "playouts"]
    if "stopping" in names:
        write("stopping", [stopping(*case) for case in STOPPING])
    if "playouts" in names:
        write("playouts", [row for case in PLAYOUTS for row in playouts(*case)])


if __name__ == "__main__":
    main()
