"""Measures cardlab beside OpenSpiel, on one thread: python3 benches/openspiel.py

Catching Farmers meets OpenSpiel's nearest game, and the rules file of Hearts meets its Hearts.
OpenSpiel's loops stay in C++, so that Python's overhead does not count against it.
"""

import csv
import functools
import io
import json
import random
import subprocess
import time
from typing import Any

from measuring import (
    ROOT,
    build,
    cardlab,
    enter_environment,
    games_per_second,
    per_second,
    side_by_side,
)

OH_HELL = "oh_hell(players=4,num_suits=4,num_cards_per_suit=6,num_tricks_fixed=5)"
FARMERS = ["--game", "catching-farmers", "--threads", "1"]
HEARTS = ["--game", "hearts:rounds=4:target=1000", "--threads", "1"]
DEALS_A_GAME, ROLLOUTS, SIMULATIONS = 8, 10_000, 1000


def our_deals() -> float:
    return DEALS_A_GAME * games_per_second("catching-farmers", "random", 1_000_000, threads=1)


def our_playouts(level: str) -> float:
    words = ["bench", *FARMERS, "--bots", "random", "--seconds", "1", "--out", "-"]
    rows = csv.DictReader(io.StringIO(cardlab(*words, level=level).stdout))
    return next(float(row["per_second"]) for row in rows if row["work"] == "playouts")


def choices(record: dict[str, Any]) -> int:
    """The plays of a recorded round at which more than one card was legal."""
    hands, plays, count = record["hands"], record["actions"], 0
    for index, card in enumerate(plays):
        hand = next(hand for hand in hands if card in hand)
        following = [own for own in hand if index % 4 and own[-1] == plays[index - index % 4][-1]]
        count += len(following or hand) > 1
        hand.remove(card)
    return count


def our_simulations() -> float:
    bot, start = f"ismcts:iterations={SIMULATIONS}:rollout=random:patience=0", time.perf_counter()
    played = cardlab(
        "run", *FARMERS, "--bots", bot, "--players", "4", "--games", "24", "--record", "-"
    )
    seconds = time.perf_counter() - start
    rounds = [
        record for line in played.stdout.splitlines() for record in json.loads(line)["rounds"]
    ]
    return SIMULATIONS * sum(map(choices, rounds)) / seconds


def our_hearts_deals() -> float:
    return 4 * games_per_second(HEARTS[1], "random", 20_000, threads=1)


def our_hearts_simulations() -> float:
    """The longer searches while cards are passed count as one simulation each, like the others."""
    bot, start = f"ismcts:iterations={SIMULATIONS}:rollout=random:patience=0", time.perf_counter()
    rows = ["--deals", "independent", "--rows", "-", "--per", "move"]
    played = cardlab("run", *HEARTS, "--bots", bot, "--players", "4", "--games", "1", *rows)
    seconds = time.perf_counter() - start
    searches = sum(row["choices"] != "1" for row in csv.DictReader(io.StringIO(played.stdout)))
    return SIMULATIONS * searches / seconds


def our_exploitability() -> float:
    """The whole command counts, with its start and its check of the rules file."""

    def solve() -> int:
        cardlab("exploit", "--game", "leduc-poker", "--bot", "random", "--threads", "1")
        return 1

    return per_second(solve)


def their_exploitability() -> float:
    import pyspiel

    game = pyspiel.load_game("leduc_poker")
    policy = pyspiel.UniformRandomPolicy(game)

    def solve() -> int:
        pyspiel.exploitability(game, policy)
        return 1

    return per_second(solve)


class OpenSpiel:
    def __init__(self, game: str, plays: int) -> None:
        import pyspiel

        self.pyspiel, self.game, self.rng = pyspiel, pyspiel.load_game(game), random.Random(1)
        self.plays = plays

    def first_lead(self) -> Any:
        """A state after the deal and any bids or passes, where only the card plays are left."""
        state = self.game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(self.rng.choice(state.legal_actions()))
        lead = self.game.new_initial_state()
        for action in state.history()[: -self.plays]:
            lead.apply_action(action)
        return lead

    def deals(self) -> float:
        bots = [self.pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
        evaluate, new_state = self.pyspiel.evaluate_bots, self.game.new_initial_state

        def play() -> int:
            first = self.rng.randrange(1 << 30)
            for seed in range(first, first + 1000):
                evaluate(new_state(), bots, seed)
            return 1000

        return per_second(play)

    def playouts(self) -> float:
        # Python cannot call the evaluator, but a search of one simulation calls it once.
        evaluator = self.pyspiel.RandomRolloutEvaluator(ROLLOUTS, 1)
        bot = self.pyspiel.MCTSBot(self.game, evaluator, 2.0, 1, 1000, False, 1, False)

        def play() -> int:
            bot.mcts_search(self.first_lead())
            return ROLLOUTS

        return per_second(play)

    def simulations(self) -> float:
        bot = self.pyspiel.ISMCTSBot(1, self.pyspiel.RandomRolloutEvaluator(1, 1), 2.0, SIMULATIONS)

        def play() -> int:
            state, searches = self.first_lead(), 0
            while not state.is_terminal():
                legal = state.legal_actions()
                searches += len(legal) > 1
                state.apply_action(bot.step(state) if len(legal) > 1 else legal[0])
            return SIMULATIONS * searches

        return per_second(play)


def has_level(level: str) -> bool:
    try:
        cardlab("run", *FARMERS, "--bots", "random", "--players", "4", "--games", "4", level=level)
    except subprocess.CalledProcessError:
        return False
    return True


def main() -> None:
    enter_environment("open_spiel==2.0.2")
    build()
    peer, hearts, name = OpenSpiel(OH_HELL, 20), OpenSpiel("hearts", 52), "OpenSpiel 2.0.2"
    levels = filter(has_level, ["avx512", "avx2", "neon", "plain"])
    side_by_side(
        [
            ("random deals", name, our_deals, peer.deals),
            *[
                (
                    f"random playouts ({level})",
                    name,
                    functools.partial(our_playouts, level),
                    peer.playouts,
                )
                for level in levels
            ],
            ("ISMCTS simulations", name, our_simulations, peer.simulations),
            ("random deals of Hearts", name, our_hearts_deals, hearts.deals),
            ("ISMCTS simulations of Hearts", name, our_hearts_simulations, hearts.simulations),
            ("exploitability in Leduc poker", name, our_exploitability, their_exploitability),
        ],
        ROOT / "results" / "speed" / "openspiel.csv",
    )


if __name__ == "__main__":
    main()
