"""Measures the batched environment beside peers stepped from Python: python3 benches/stepping.py

A step is one decision of one learner, with its observation and its legal actions. The other seats'
moves, and picking the learner's action, are part of the time on both sides.
"""

import functools
import random

from measuring import ROOT, enter_environment, per_second, side_by_side
from openspiel import OH_HELL

GAMES_AT_ONCE = 1024


def ours(game: str) -> float:
    import numpy as np

    import cardlab

    env, rng = cardlab.vector_env(game, GAMES_AT_ONCE, bots="heuristic"), np.random.default_rng(1)
    masks = env.reset(seed=1)[0]["action_mask"]
    priorities = rng.integers(1, 128, (16, *masks.shape), np.int8)

    def step() -> int:
        nonlocal masks
        # A step that only starts a new game is not counted.
        decisions = int(masks.any(axis=1).sum())
        masks = env.step((masks * priorities[rng.integers(16)]).argmax(axis=1))[0]["action_mask"]
        return decisions

    return per_second(step)


def open_spiel() -> float:
    import pyspiel

    game = pyspiel.load_game(OH_HELL)

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.current_player() == 0:
                state.information_state_tensor(0)
                steps += 1
            state.apply_action(random.choice(state.legal_actions()))
        return steps

    return per_second(play)


def rl_card() -> float:
    import rlcard

    env = rlcard.make("uno", config={"seed": 1})

    def play() -> int:
        (state, seat), steps = env.reset(), 0
        while not env.is_over():
            steps += seat == 0
            state, seat = env.step(random.choice(list(state["legal_actions"])))
        return steps

    return per_second(play)


def main() -> None:
    enter_environment("open_spiel==2.0.2", "rlcard==1.2.0", f"{ROOT}[pettingzoo]")
    peers = [("OpenSpiel 2.0.2 oh_hell", open_spiel), ("RLCard 1.2.0 uno", rl_card)]
    games = ["catching-farmers", "beaver-gang"]
    pairs = [
        (f"{game} steps", name, functools.partial(ours, game), rate)
        for game in games
        for name, rate in peers
    ]
    side_by_side([*pairs], ROOT / "results" / "speed" / "stepping.csv")


if __name__ == "__main__":
    main()
