"""Measures this source beside the first release, on one thread: python3 benches/release.py

It needs the git history, and stops if the two give different results. With `exploit` as an
argument it measures the best reply to `memory`. That takes the release many minutes, so it uses
all cores and counts their processor time. With `golf` it sets that game beside the release's
Beaver Gang.
"""

import csv
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measuring import ROOT, Rate, build, cardlab, enter_environment, side_by_side

COMMIT = "5ca2c37"
RELEASE = ROOT / "target" / f"release-{COMMIT}"
SPEED = ROOT / "results" / "speed"
HANDS = 8

# Each has enough games to keep the release busy for about two seconds.
TABLES = [
    ("catching-farmers", "mc,memory,heuristic,random", 48_000),
    ("catching-farmers", "memory", 80_000),
    ("catching-farmers", "memory,heuristic", 240_000),
    ("catching-farmers", "heuristic", 3_000_000),
    ("catching-farmers", "random", 2_000_000),
    ("beaver-gang", "heuristic", 480_000),
    ("beaver-gang", "memory", 160_000),
    ("beaver-gang", "memory,heuristic,random,random", 600_000),
    ("beaver-gang", "random", 1_400_000),
    ("beaver-gang", "mc,memory", 4000),
]

Clock = Callable[[], float]

first_results: dict[str, list[dict[str, str]]] = {}


def processor_time() -> float:
    """The seconds that the finished commands have had on all cores."""
    times = os.times()
    return times.children_user + times.children_system


def timed(line: str, units: int, clock: Clock, source: Path) -> float:
    """The rate of a whole command, start-up included."""
    start = clock()
    output = cardlab(*line.split(), "--out", "-", source=source).stdout
    seconds = clock() - start
    rows = list(csv.DictReader(output.splitlines()))
    # A later version may add columns.
    for row, first in zip(rows, first_results.setdefault(line, rows), strict=True):
        if any(row[column] != first[column] for column in row.keys() & first.keys()):
            sys.exit(f"the results of `{line}` differ")
    return units / seconds


def commands(work: str, line: str, units: int, clock: Clock) -> tuple[str, str, Rate, Rate]:
    rate = partial(timed, line, units, clock)
    return work, COMMIT, partial(rate, ROOT), partial(rate, RELEASE)


def steps(game: str, *folders: Path) -> float:
    """The rate of `vector_env`, with the package in `folders` or else the installed one."""
    paths = os.pathsep.join(str(folder) for folder in [*folders, ROOT / "benches"])
    command = [sys.executable, "-c", f"import stepping; print(stepping.ours({game!r}))"]
    return float(subprocess.check_output(command, env={**os.environ, "PYTHONPATH": paths}))


def unpack_release() -> None:
    if not RELEASE.exists():
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        RELEASE.mkdir(parents=True)
        subprocess.run(["tar", "-x"], input=archive, cwd=RELEASE, check=True)


def measure_exploit() -> None:
    line = f"exploit --game catching-farmers --bot memory --hands {HANDS}"
    pair = commands("catching-farmers best reply to memory, in hands", line, HANDS, processor_time)
    side_by_side([pair], SPEED / "release-exploit.csv", repeats=1)


def moves(game: str, games: int, source: Path) -> float:
    """The moves a second of a table of `heuristic`, counted in some of its records."""
    table = f"run --game {game} --bots heuristic --players 4 --deals independent --threads 1"
    records = cardlab(*f"{table} --games 4000 --record -".split(), source=source).stdout
    rounds = [each for line in records.splitlines() for each in json.loads(line)["rounds"]]
    a_game = sum(len(each["actions"]) for each in rounds) / 4000
    return a_game * timed(f"{table} --games {games}", games, time.perf_counter, source)


def measure_golf() -> None:
    ours = partial(moves, "golf", 80_000, ROOT)
    theirs = partial(moves, "beaver-gang", 480_000, RELEASE)
    pair = ("golf heuristic, in moves", f"beaver-gang at {COMMIT}", ours, theirs)
    side_by_side([pair], SPEED / "release-golf.csv")


def measure_tables() -> None:
    enter_environment(f"{ROOT}[pettingzoo]")
    package = RELEASE / "package"
    if not package.exists():
        install = ["pip", "install", "--quiet", "--no-deps", "--target", str(package), str(RELEASE)]
        subprocess.run([sys.executable, "-m", *install], check=True)
    pairs = []
    for game, bots, games in TABLES:
        line = f"run --game {game} --bots {bots} --players 4 --games {games} --deals independent"
        pairs.append(commands(f"{game} {bots}", f"{line} --threads 1", games, time.perf_counter))
    for game in ["catching-farmers", "beaver-gang"]:
        rate = partial(steps, game)
        pairs.append((f"{game} vector_env steps", COMMIT, rate, partial(rate, package)))
    side_by_side(pairs, SPEED / "release.csv")


def main() -> None:
    unpack_release()
    build(RELEASE)
    build()
    if sys.argv[1:] == ["exploit"]:
        measure_exploit()
    elif sys.argv[1:] == ["golf"]:
        measure_golf()
    else:
        measure_tables()


if __name__ == "__main__":
    main()
