"""OpenSpiel referees the shipped games that it has: the seat to act, legal actions and scores."""

import random

import pyspiel
import pytest

import cardlab

ROUNDS = 3000


def held(match, seat):
    return match.view(seat)["zones"]["hands"][seat]


def card_number(name, ranks):
    return 4 * ranks.split().index(name[:-1]) + "CDHS".index(name[-1])


class Hearts:
    spec, players, peer = "hearts", 4, "hearts"

    def number(self, action):
        return card_number(action.removeprefix("pass:"), "2 3 4 5 6 7 8 9 10 J Q K A")

    def deal(self, match):
        hands = [held(match, seat) for seat in range(4)]
        direction = [1, 3, 2, 0][(match.round - 1) % 4]
        return [direction, *(self.number(hands[at % 4][at // 4]) for at in range(52))]

    def returns(self, scores):
        return [26 - score for score in scores]


class Euchre:
    spec, players, peer = "euchre", 4, "euchre"

    def number(self, action):
        calls = ["pass", "trump:C", "trump:D", "trump:H", "trump:S", "alone", "together"]
        if action in calls:
            return 24 + calls.index(action)
        return card_number(action.removeprefix("discard:"), "9 10 J Q K A")

    def deal(self, match):
        view = match.view(0)
        hands = [held(match, (view["first"] + step) % 4) for step in range(4)]
        cards = [hands[at % 4][at // 4] for at in range(20)] + view["zones"]["turned"]
        return [view["first"], *map(self.number, cards)]

    def returns(self, scores):
        return [scores[seat] - scores[(seat + 1) % 4] for seat in range(4)]


class Kuhn:
    spec, players, peer = "kuhn-poker:rounds=1:first-starter=0", 2, "kuhn_poker"
    number = ["pass", "bet"].index
    returns = list

    def deal(self, match):
        return ["JQK".index(held(match, seat)[0]["card"]) for seat in range(2)]


class Leduc:
    spec, players, peer = "leduc-poker:rounds=1:first-starter=0", 2, "leduc_poker"
    number = ["fold", "call", "raise"].index
    returns = list

    def deal(self, match):
        return [2 * "JQK".index(held(match, seat)[0]["card"]) + seat for seat in range(2)]

    def draw(self, match, outcomes):
        rank = "JQK".index(match.view(0)["zones"]["board"][0])
        return next(outcome for outcome in outcomes if outcome // 2 == rank)


class Goofspiel:
    spec, players = "goofspiel:first-starter=0", 2
    peer = "turn_based_simultaneous_game(game=goofspiel(returns_type=total_points))"
    returns = list

    def number(self, action):
        return int(action.removeprefix("bid:")) - 1

    def deal(self, match):
        return []

    def draw(self, match, outcomes):
        return int(match.view(0)["zones"]["prize"][-1].removeprefix("P")) - 1


@pytest.mark.parametrize("game", [Hearts(), Euchre(), Kuhn(), Leduc(), Goofspiel()])
def test_openspiel_agrees(game):
    rng, peer = random.Random(1), pyspiel.load_game(game.peer)
    match, outcomes = None, set()
    for seed in range(ROUNDS):
        if match is None or match.to_act is None:
            match = cardlab.Match(game.spec, players=game.players, seed=seed)
        state, scores = peer.new_initial_state(), None
        for outcome in game.deal(match):
            state.apply_action_with_legality_check(outcome)
        while scores is None:
            if state.is_chance_node():
                state.apply_action_with_legality_check(game.draw(match, state.legal_actions()))
            legal = match.legal()
            action = rng.choice(legal)
            if state.is_terminal():
                # OpenSpiel makes Goofspiel's last bids itself.
                assert isinstance(game, Goofspiel) and len(legal) == 1
            else:
                assert match.to_act == state.current_player()
                assert sorted(map(game.number, legal)) == state.legal_actions()
                state.apply_action(game.number(action))
            scores = match.play(action)
        assert state.is_terminal() and game.returns(scores) == state.returns()
        outcomes.add(tuple(scores))
    assert len(outcomes) >= 4
    if isinstance(game, Hearts):
        assert any(sum(scores) == 78 for scores in outcomes)
