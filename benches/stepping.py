"""Measures the batched environment beside peers stepped from Python: python3 benches/stepping.py

A step is one decision of one learner, with its observation and its legal actions. The other seats'
moves, and picking the learner's action, are part of the time. In EnvPool and Pgx the learner holds
every seat, so their step is a single move. All run on one core.
"""

import functools
import os
import random
from typing import Any

from measuring import ROOT, Rate, enter_environment, per_second, side_by_side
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


def env_pool(task: str) -> float:
    import envpool
    import numpy as np

    env = envpool.make_gymnasium(task, num_envs=GAMES_AT_ONCE, num_threads=1, seed=1)
    masks = env.reset()[1]["legal_action_mask"]
    rng = np.random.default_rng(1)
    priorities = rng.integers(1, 128, (16, *masks.shape), np.int8)

    def step() -> int:
        nonlocal masks
        info = env.step((masks * priorities[rng.integers(16)]).argmax(axis=1))[-1]
        masks = info["legal_action_mask"]
        return int(np.count_nonzero(info["elapsed_step"]))

    return per_second(step)


def compiled_pgx(task: str) -> Rate:
    """Compiles a step, with the choice of the actions and Pgx's own reset, before it is timed."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(task)
    play = jax.vmap(auto_reset(env.step, env.init))

    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        keys = jax.random.split(key, GAMES_AT_ONCE + 2)
        masks = state.legal_action_mask
        actions = (masks * jax.random.uniform(keys[0], masks.shape, minval=0.5)).argmax(axis=1)
        return play(state, actions, keys[2:]), keys[1]

    compiled = jax.jit(advance)
    key = jax.random.PRNGKey(1)
    position = jax.jit(jax.vmap(env.init))(jax.random.split(key, GAMES_AT_ONCE)), key

    def step() -> int:
        nonlocal position
        position = jax.block_until_ready(compiled(*position))
        return GAMES_AT_ONCE

    step()
    step()
    return functools.partial(per_second, step)


def main() -> None:
    versions = ["open_spiel==2.0.2", "rlcard==1.2.0", "envpool==1.2.5", "pgx==2.6.0", "jax==0.10.2"]
    enter_environment(*versions, f"{ROOT}[pettingzoo]")
    # EnvPool and JAX start threads of their own.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    peers: list[tuple[str, Rate]] = [
        ("OpenSpiel 2.0.2 oh_hell", open_spiel),
        ("RLCard 1.2.0 uno", rl_card),
        ("EnvPool 1.2.5 Leduc", functools.partial(env_pool, "LeducHoldem-v1")),
        ("EnvPool 1.2.5 Sparrow Mahjong", functools.partial(env_pool, "SparrowMahjong-v1")),
        ("Pgx 2.6.0 Leduc", compiled_pgx("leduc_holdem")),
        ("Pgx 2.6.0 Sparrow Mahjong", compiled_pgx("sparrow_mahjong")),
    ]
    games = ["catching-farmers", "beaver-gang"]
    pairs = [
        (f"{game} steps", name, functools.partial(ours, game), rate)
        for game in games
        for name, rate in peers
    ]
    side_by_side([*pairs], ROOT / "results" / "speed" / "stepping.csv")


if __name__ == "__main__":
    main()
