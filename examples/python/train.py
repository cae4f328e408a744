"""Trains a small Catching Farmers policy with NumPy alone, and enters it in a tournament.

    pip install '.[pettingzoo]'
    python examples/python/train.py

The method is the policy gradient with a learnt baseline. The environment's deals are apart from
those of every run, so the tournament is on games that the policy has never seen.
"""

import argparse
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cardlab

GAME = "catching-farmers"
GAMES_AT_ONCE, ROUNDS, TRICKS, CARDS = 512, 8, 5, 20
HIDDEN, MINIBATCHES, LEARNING_RATE, ENTROPY_COEFFICIENT = 192, 8, 3e-3, 0.03

Array = NDArray[Any]


class Network:
    """One hidden layer, with an output for each card and one for the value of the position."""

    def __init__(self, inputs: int, rng: np.random.Generator) -> None:
        shapes = [(inputs, HIDDEN), (HIDDEN,), (HIDDEN, CARDS + 1), (CARDS + 1,)]
        scales = [0.2, 0.0, 0.01, 0.0]
        pairs = zip(shapes, scales, strict=True)
        self.weights = [rng.normal(0, scale, shape).astype(np.float32) for shape, scale in pairs]
        self.means = [np.zeros_like(weights) for weights in self.weights]
        self.squares = [np.zeros_like(weights) for weights in self.weights]
        self.updates = 0

    def forward(self, observations: Array, masks: Array) -> tuple[Array, Array, Array]:
        """The hidden layer, each card's logarithmic chance, and the value."""
        hidden = np.maximum(observations @ self.weights[0] + self.weights[1], 0)
        outputs = hidden @ self.weights[2] + self.weights[3]
        logits = np.where(masks, outputs[..., :CARDS], np.float32(-1e9))
        logits -= logits.max(-1, keepdims=True)
        return hidden, logits - np.log(np.exp(logits).sum(-1, keepdims=True)), outputs[..., CARDS]

    def learn(self, batch: list[Array], pace: float) -> None:
        """One step of Adam up the gradient. `pace` falls from 1 to 0 during training."""
        observations, masks, actions, returns = batch
        hidden, log_chances, values = self.forward(observations, masks)
        chances, surprise = np.exp(log_chances), (returns - values)[:, None]
        entropy = -(chances * log_chances).sum(-1, keepdims=True)
        by_logit = surprise * (np.eye(CARDS, dtype=np.float32)[actions] - chances)
        by_logit -= ENTROPY_COEFFICIENT * pace * chances * (log_chances + entropy)
        by_output = np.hstack([by_logit, 0.5 * surprise])
        by_hidden = (by_output @ self.weights[2].T) * (hidden > 0)
        slopes = [
            observations.T @ by_hidden,
            by_hidden.sum(0),
            hidden.T @ by_output,
            by_output.sum(0),
        ]
        self.updates += 1
        step = LEARNING_RATE * pace * (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for weights, mean, square, slope in zip(
            self.weights, self.means, self.squares, slopes, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            weights += step * mean / (np.sqrt(square) + 1e-6)


def play_games(env: Any, network: Network, rng: np.random.Generator) -> Iterator[list[Array]]:
    """Each step of one game in every place. A step's return is the lead at the end of its round."""
    seen, _ = env.reset()
    for _ in range(ROUNDS):
        steps = []
        for _ in range(TRICKS):
            log_chances = network.forward(seen["observation"], seen["action_mask"])[1]
            actions = (log_chances + rng.gumbel(size=log_chances.shape)).argmax(-1)
            steps.append([seen["observation"], seen["action_mask"], actions])
            seen, lead, *_ = env.step(actions)
        yield from ([*step, lead / 5] for step in steps)


def train(iterations: int, seed: int) -> Network:
    rng, start = np.random.default_rng(seed), time.monotonic()
    env = cardlab.vector_env(GAME, GAMES_AT_ONCE, bots="heuristic", reward="lead")
    network = Network(env.reset(seed=seed)[0]["observation"].shape[1], rng)
    for iteration in range(iterations):
        columns = [
            np.concatenate(column) for column in zip(*play_games(env, network, rng), strict=True)
        ]
        choices = rng.permutation(np.flatnonzero(columns[1].sum(-1) > 1))
        for rows in np.array_split(choices, MINIBATCHES):
            network.learn([column[rows] for column in columns], 1 - iteration / iterations)
        if iteration % 100 == 0:
            seconds, lead = time.monotonic() - start, 5 * columns[3].mean()
            print(
                f"{seconds:4.0f} s, {iteration * GAMES_AT_ONCE:9,} games: lead {lead:+.2f} a round"
            )
    print(f"{iterations * GAMES_AT_ONCE:,} games in {time.monotonic() - start:.0f} s")
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a policy, and plays it against heuristic.")
    parser.add_argument("--iterations", type=int, default=1500)
    parser.add_argument("--games", default="20k", help="the size of the tournament")
    parser.add_argument("--seed", type=int, default=100, help="the seed of the training")
    parser.add_argument("--out", help="where to write the tournament's results")
    arguments = parser.parse_args()

    network = train(arguments.iterations, arguments.seed)
    policy = cardlab.Policy(
        lambda seen, mask: int(network.forward(seen, mask)[1].argmax()), "learnt"
    )
    result = cardlab.run(game=GAME, bots=[policy, "heuristic"], players=4, games=arguments.games)
    result.to_csv(arguments.out)
    print(result)


if __name__ == "__main__":
    main()
