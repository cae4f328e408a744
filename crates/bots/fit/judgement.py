"""Fits the judgement of Beaver Gang's `expert`: python3 crates/bots/fit/judgement.py

It needs NumPy, and rewrites judgement.txt. Each pass plays trials with the last pass's weights, and
fits new ones to all trials so far. What is fitted is how far the candidates' real leads, within one
decision, differ from their playouts' leads. Give `expert` a new version if you keep the result.
"""

import io
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
PASSES, PARTS, ROUNDS_A_PART = 3, 2, 150_000
HIDDEN, EPOCHS, DECISIONS_A_STEP, LEARNING_RATE, DECAY = 64, 8, 2048, 4e-3, 0.1

Array = NDArray[Any]


def play_trials(weights: str, seed: int) -> Array:
    """Rows of: whether a decision starts, the real lead, the playouts' lead, and the features."""
    example = ["--package", "cardlab-bots", "--features", "trials", "--example", "trials"]
    command = ["cargo", "run", "--quiet", "--release", *example, str(seed), str(ROUNDS_A_PART)]
    played = subprocess.run(
        command, cwd=HERE, input=weights.encode(), stdout=subprocess.PIPE, check=True
    )
    numbers = np.frombuffer(played.stdout, "<f4")
    return numbers[1:].reshape(-1, int(numbers[0]))


def fit(trials: Array, rng: np.random.Generator) -> Array:
    """Least squares by AdamW. A row of the result is a unit: inputs, bias and output."""
    starts = np.flatnonzero(trials[:, 0])
    sizes = np.diff(starts, append=len(trials))
    units = rng.normal(0, 0.1, (HIDDEN, trials.shape[1] - 1)).astype(np.float32)
    mean, square = np.zeros_like(units), np.zeros_like(units)
    steps = EPOCHS * len(starts) // DECISIONS_A_STEP
    order = np.concatenate([rng.permutation(len(starts)) for _ in range(EPOCHS)])
    for step, chosen in enumerate(np.array_split(order, steps), 1):
        size = sizes[chosen]
        first = np.cumsum(size) - size
        rows = trials[np.repeat(starts[chosen] - first, size) + np.arange(size.sum())]
        inputs = np.hstack([rows[:, 3:], np.ones_like(rows[:, :1])])
        hidden = np.maximum(inputs @ units[:, :-1].T, 0)
        error = hidden @ units[:, -1] + rows[:, 2] - rows[:, 1]
        error -= np.repeat(np.add.reduceat(error, first) / size, size).astype(np.float32)
        by_hidden = np.outer(error, units[:, -1]) * (hidden > 0)
        slope = np.column_stack([by_hidden.T @ inputs, error @ hidden])
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope * slope - square)
        pace = LEARNING_RATE * min(step / 100, 1) * (1 - step / steps)
        units -= pace * (mean / (np.sqrt(square) + 1e-6) + DECAY * units)
    return units


def as_text(units: Array) -> str:
    text = io.StringIO()
    np.savetxt(text, units, "%.4f")
    return text.getvalue()


def main() -> None:
    weights, trials = "", list[Array]()
    for number in range(PASSES):
        seeds = range(100 + number * PARTS, 100 + (number + 1) * PARTS)
        with ThreadPoolExecutor() as pool:
            trials += pool.map(play_trials, [weights] * PARTS, seeds)
        weights = as_text(fit(np.concatenate(trials), np.random.default_rng(number)))
        print(f"pass {number + 1} of {PASSES}: {sum(map(len, trials)):,} trials")
    (HERE / "judgement.txt").write_text(weights)


if __name__ == "__main__":
    main()
