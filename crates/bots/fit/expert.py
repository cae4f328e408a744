"""Fits the two networks of Beaver Gang's `expert`: python3 crates/bots/fit/expert.py

It needs NumPy, and rewrites reading.txt and judgement.txt. Each pass of the judgement plays trials
with the weights so far, and fits new ones to all trials. Give `expert` a new version if you keep
the result.
"""

import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
WEIGHTS = HERE.parent / "src/games/beaver_gang/expert"
KINDS, PASSES, CARD_ROUNDS, ACTION_ROUNDS = 13, 3, 80_000, 150_000
EPOCHS, CASES_A_STEP, LEARNING_RATE = 8, 2048, 4e-3

Array = NDArray[Any]
# For some cases: the inputs, and a function from the outputs to the loss's slope in them.
Batch = tuple[Array, Callable[[Array], Array]]


def play(kind: str, rounds: int, seeds: list[int]) -> Array:
    """The rows of `trials.rs`. Cargo builds the present weights in."""
    example = ["--package", "cardlab-bots", "--features", "trials", "--example", "trials"]

    def part(seed: int) -> Array:
        command = ["cargo", "run", "--quiet", "--release", *example, kind, str(seed), str(rounds)]
        played = subprocess.run(command, cwd=HERE, stdout=subprocess.PIPE, check=True)
        numbers = np.frombuffer(played.stdout, "<f4")
        return numbers[1:].reshape(-1, int(numbers[0]))

    with ThreadPoolExecutor() as pool:
        return np.concatenate(list(pool.map(part, seeds)))


def fit(batch: Callable[[Array], Batch], cases: int, shape: tuple[int, ...], decay: float) -> Array:
    """AdamW, for a network of the `shape` inputs, units, outputs. A row of the result is a unit."""
    rng, (inputs, hidden, outputs) = np.random.default_rng(0), shape
    units = rng.normal(0, 0.1, (hidden, inputs + 1 + outputs)).astype(np.float32)
    into, out_of = units[:, :-outputs], units[:, -outputs:]
    mean, square = np.zeros_like(units), np.zeros_like(units)
    steps = EPOCHS * cases // CASES_A_STEP
    order = np.concatenate([rng.permutation(cases) for _ in range(EPOCHS)])
    for step, chosen in enumerate(np.array_split(order, steps), 1):
        values, slope_of = batch(chosen)
        values = np.hstack([values, np.ones_like(values[:, :1])])
        levels = np.maximum(values @ into.T, 0)
        by_output = slope_of(levels @ out_of).astype(np.float32)
        slope = np.hstack([(by_output @ out_of.T * (levels > 0)).T @ values, levels.T @ by_output])
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope * slope - square)
        pace = LEARNING_RATE * min(step / 100, 1) * (1 - step / steps)
        units -= pace * (mean / (np.sqrt(square) + 1e-6) + decay * units)
    return units


def cards_batch(cards: Array, chosen: Array) -> Batch:
    """The cross-entropy of the true cards."""
    rows = cards[chosen]

    def slope(outputs: Array) -> Array:
        odds = rows[:, 1 : 1 + KINDS] * np.exp(outputs - outputs.max(1, keepdims=True))
        chances: Array = odds / odds.sum(1, keepdims=True)
        chances[np.arange(len(rows)), rows[:, 0].astype(int)] -= 1
        return chances

    return rows[:, 1 + KINDS :], slope


def actions_batch(actions: Array, bounds: Array, chosen: Array) -> Batch:
    """The squared error in how the real leads of one decision's candidates differ."""
    sizes = bounds[chosen + 1] - bounds[chosen]
    firsts = np.cumsum(sizes) - sizes
    rows = actions[np.repeat(bounds[chosen] - firsts, sizes) + np.arange(sizes.sum())]

    def slope(outputs: Array) -> Array:
        error = outputs + rows[:, 2:3] - rows[:, 1:2]
        shared = np.add.reduceat(error, firsts) / sizes[:, None]
        return np.asarray(error - np.repeat(shared, sizes, axis=0))

    return rows[:, 3:], slope


def main() -> None:
    reading, judgement = WEIGHTS / "reading.txt", WEIGHTS / "judgement.txt"
    reading.write_text("")
    judgement.write_text("")

    cards = play("cards", CARD_ROUNDS, [90, 91])
    shape = cards.shape[1] - 1 - KINDS, 48, KINDS
    np.savetxt(reading, fit(partial(cards_batch, cards), len(cards), shape, 0.01), "%.4f")
    print(f"reading: {len(cards):,} cards", flush=True)

    passes = []
    for number in range(PASSES):
        passes.append(play("actions", ACTION_ROUNDS, [100 + 2 * number, 101 + 2 * number]))
        actions = np.concatenate(passes)
        bounds = np.append(np.flatnonzero(actions[:, 0]), len(actions))
        batch, shape = partial(actions_batch, actions, bounds), (actions.shape[1] - 3, 64, 1)
        np.savetxt(judgement, fit(batch, len(bounds) - 1, shape, 0.08), "%.4f")
        print(f"judgement, pass {number + 1} of {PASSES}: {len(actions):,} trials", flush=True)


if __name__ == "__main__":
    main()
