"""What the side-by-side scripts share: an environment with the peers, and alternating repeats."""

import csv
import os
import statistics
import subprocess
import sys
import time
import venv
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Rate = Callable[[], float]


def enter_environment(*packages: str) -> None:
    """Starts the script again in a virtual environment that has `packages`."""
    folder = ROOT / "target" / "peers"
    if Path(sys.prefix) != folder:
        venv.create(folder, with_pip=True, symlinks=True)
        python = str(folder / "bin" / "python")
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
        os.execv(python, [python, *sys.argv])


def build(source: Path = ROOT) -> None:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=source, check=True)


def cardlab(*words: str, level: str = "", source: Path = ROOT) -> subprocess.CompletedProcess[str]:
    command = [str(source / "target" / "release" / "cardlab"), *words]
    environment = {**os.environ, "CARDLAB_SIMD": level}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def games_per_second(game: str, bots: str, games: int, threads: int) -> float:
    """The rate of a whole `cardlab run` with four players, start-up included."""
    words = f"run --game {game} --bots {bots} --players 4 --games {games} --threads {threads}"
    start = time.perf_counter()
    cardlab(*words.split())
    return games / (time.perf_counter() - start)


def per_second(work: Callable[[], int], seconds: float = 1.0) -> float:
    """Repeats `work`, which returns how much it did."""
    start, done = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        done += work()
    return done / elapsed


def side_by_side(pairs: list[tuple[str, str, Rate, Rate]], out: Path, repeats: int = 5) -> None:
    """Measures each pair in turn, several times. A pair is the work, the peer and both rates."""
    rows = [
        ["work", "peer", "cardlab_per_second", "peer_per_second", "ratio", "ratio_min", "ratio_max"]
    ]
    for work, peer, ours, theirs in pairs:
        rates = [(ours(), theirs()) for _ in range(repeats)]
        ratios = [our / their for our, their in rates]
        middles = [statistics.median(side) for side in zip(*rates, strict=True)]
        medians = [f"{rate:.0f}" if rate >= 100 else f"{rate:.3g}" for rate in middles]
        spread = [f"{x:.2f}" for x in (statistics.median(ratios), min(ratios), max(ratios))]
        rows.append([work, peer, *medians, *spread])
        print(f"{work}: {medians[0]} a second against {medians[1]} for {peer}, {spread[0]} times")
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
