"""Measures the Python tools side by side on one core: python benches/policies.py

It needs cardlab with its extra `pettingzoo`. A small network plays in `vector_env`, and in a run
as a `BatchPolicy` and as a `Policy`. Self-play counts steps, with the picking of legal actions.
"""

import os

# NumPy reads this when it is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import cardlab

GAMES_AT_ONCE = 1024
HIDDEN = 128
REPEATS = 5
SECONDS = 1.5


class Network:
    """One hidden layer of random weights. It counts its decisions."""

    def __init__(self, game: str) -> None:
        seen = cardlab.vector_env(game, 1).reset(seed=1)[0]
        rng = np.random.default_rng(1)
        self.first = rng.standard_normal((seen["observation"].shape[1], HIDDEN), np.float32)
        self.second = rng.standard_normal((HIDDEN, seen["action_mask"].shape[1]), np.float32)
        self.decisions = 0

    def __call__(self, observations: Any, masks: Any) -> Any:
        self.decisions += masks.size // masks.shape[-1]
        logits = np.maximum(observations @ self.first, 0) @ self.second
        return np.where(masks, logits, -np.inf).argmax(axis=-1)


def rate(work: Callable[[], int]) -> float:
    start, done = time.perf_counter(), 0
    while (seconds := time.perf_counter() - start) < SECONDS:
        done += work()
    return done / seconds


def stepped(env: Any, choose: Callable[[Any, Any], Any]) -> float:
    seen = env.reset(seed=1)[0]

    def step() -> int:
        nonlocal seen
        seen = env.step(choose(seen["observation"], seen["action_mask"]))[0]
        return GAMES_AT_ONCE

    return rate(step)


def in_a_run(game: str, network: Network, bot: Any, games: int) -> float:
    def run() -> int:
        network.decisions = 0
        cardlab.run(game=game, bots=[bot, "heuristic"], players=4, games=games, progress=False)
        return network.decisions

    return rate(run)


def measure(game: str) -> dict[str, float]:
    network = Network(game)
    among_bots = cardlab.vector_env(game, GAMES_AT_ONCE, autoreset_mode="same-step")
    self_play = cardlab.self_play_env(game, GAMES_AT_ONCE, autoreset_mode="same-step")
    shape = (GAMES_AT_ONCE, network.second.shape[1])
    priorities = np.random.default_rng(1).integers(1, 128, (16, *shape), np.int8)
    turns = iter(range(10**9))
    in_env = stepped(among_bots, network)
    return {
        "vector_env, decisions a second": in_env,
        "BatchPolicy over that": in_a_run(game, network, cardlab.BatchPolicy(network), 16_384)
        / in_env,
        "Policy over that": in_a_run(game, network, cardlab.Policy(network), 200) / in_env,
        "self_play_env, steps a second": stepped(
            self_play, lambda _, masks: (masks * priorities[next(turns) % 16]).argmax(axis=1)
        ),
    }


if __name__ == "__main__":
    print("game,measure,median,least,most")
    for game in ("catching-farmers", "beaver-gang"):
        repeats = [measure(game) for _ in range(REPEATS)]
        for name in repeats[0]:
            values = [each[name] for each in repeats]
            figures = (f"{of(values):.3f}" for of in (statistics.median, min, max))
            print(f'{game},"{name}",{",".join(figures)}', flush=True)
