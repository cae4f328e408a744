"""`Match`, and bots that search with it."""

import copy
import json
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest

import cardlab

GAMES = ["catching-farmers", "beaver-gang", "golf"]


def advance(match, moves, rng):
    for _ in range(moves):
        if match.to_act is not None:
            match.play(match.legal()[rng.integers(len(match.legal()))])


def views(match):
    return [match.view(seat) for seat in range(len(match.totals))]


@pytest.mark.parametrize("game", GAMES)
def test_it_plays_the_game_of_the_environment(game):
    match, env = cardlab.Match(game, players=4, seed=3), cardlab.env(game)
    env.reset(seed=3)
    rng, rounds = np.random.default_rng(1), []
    while match.to_act is not None:
        assert env.agent_selection == f"seat_{match.to_act}" and match.round == len(rounds) + 1
        numbers = {action: number for number, action in env.legal_actions().items()}
        assert match.legal() == list(numbers)
        action = str(rng.choice(match.legal()))
        env.step(numbers[action])
        rounds += filter(None, [match.play(action)])
    scores = [info["score"] for info in env.infos.values()]
    assert match.totals == scores == np.sum(rounds, axis=0).tolist()
    for call in (lambda: match.play("draw"), lambda: match.sample(1)):
        with pytest.raises(ValueError, match="the game is over"):
            call()


@pytest.mark.parametrize("game", GAMES)
def test_worlds_agree_with_the_seat_and_tell_nothing_else(game):
    rng = np.random.default_rng(1)
    for seed in range(25):
        match = cardlab.Match(game, seed=seed)
        advance(match, 3 * seed, rng)
        for _ in range(4):
            if (seat := match.to_act) is None:
                break
            world = match.sample(seed)
            assert world.view(seat) == match.view(seat) and world.totals == match.totals
            for bot in ("heuristic", "net"):
                assert np.array_equal(world.play_out(bot, 3, 1), match.play_out(bot, 3, 1))
            ours, theirs = match.sample(9), world.sample(9)
            for each in (ours, theirs):
                advance(each, 60, np.random.default_rng(seed))
            assert views(ours) == views(theirs)
            # A world is a game like any other, in which the next seat can sample in its turn.
            match = world
            advance(match, 5, rng)


def test_playouts_have_the_hand_worked_mean():
    match = cardlab.Match("beaver-gang:first-starter=0", players=2, seed=2)
    for action in ("draw", "discard", "knock", "draw"):
        match.play(action)
    view = match.view(1)
    seen = [*view["displays"][1], view["held"], view["top"]]
    seen += [card for card, count in view["buried"].items() for _ in range(count)]
    numbers = [int(card) for card in seen if str(card).isdigit()]
    unseen = (225 - sum(numbers)) / (45 - len(numbers))
    own = sum(int(card) if str(card).isdigit() else unseen for card in view["displays"][1])
    for bot in ("random", "net"):
        scores = match.play_out(bot, 20_000, 1, first="discard")
        assert scores.mean(axis=0) == pytest.approx([4 * unseen, own], abs=0.15)


@pytest.mark.parametrize("clone", [cardlab.Match.copy, copy.deepcopy, pickle.dumps])
def test_a_copy_goes_its_own_way_to_the_same_end(clone):
    match = cardlab.Match("beaver-gang")
    advance(match, 9, np.random.default_rng(1))
    match = match.sample()
    twin = clone(match)
    twin = pickle.loads(twin) if isinstance(twin, bytes) else twin
    for each in (match, twin):
        advance(each, 500, np.random.default_rng(2))
    assert views(match) == views(twin) and match.totals == twin.totals


def test_a_refused_call_changes_nothing():
    match = cardlab.Match("beaver-gang", seed=1)
    before = views(match)
    for call, cause in [
        (lambda: match.play("knock"), "`knock` is not legal.*draw"),
        (lambda: match.view(4), "no seat 4"),
        (lambda: match.view(-1), "no seat -1"),
        (lambda: match.play_out("memroy", 1, 1), "did you mean `memory`"),
        (lambda: match.play_out("memory", 0, 1), "from 1 to"),
        (lambda: match.play_out("memory", 1, 1, first="pass"), "not legal"),
        (lambda: match.sample(-1), "a seed"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    assert views(match) == views(pickle.loads(pickle.dumps(match))) == before


def test_a_searcher_never_gets_the_true_cards(tmp_path):
    guesses = []

    def spy(match):
        if len(match.view(0)["hand"]) == 5 and match.round == 1:
            guesses.append([view["hand"] for view in views(match)])
        return match.legal()[0]

    game, record = "catching-farmers:first-dealer=3", tmp_path / "games.jsonl"
    bots = [cardlab.Searcher(spy), "random"]
    cardlab.run(game=game, bots=bots, players=4, seating="fixed", games=20, record=record)
    deals = [json.loads(line)["rounds"][0]["hands"] for line in record.read_text().splitlines()]
    pairs = list(zip(guesses, deals, strict=True))
    assert all(guess[0] == deal[0] and guess != deal for guess, deal in pairs)


def test_the_monte_carlo_example_beats_memory():
    bot = runpy.run_path(Path(__file__).parents[2] / "examples/python/monte_carlo.py")["bot"]
    result = cardlab.run(game="catching-farmers", bots=[bot, "memory"], players=4, games=600)
    best = result.rows()[0]
    assert best["bot"] == "monte-carlo" and best["win_rate_low"] > 0.25
