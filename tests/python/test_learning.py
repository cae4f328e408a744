import hashlib
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import cardlab

ROOT = Path(__file__).resolve().parents[2]
GAMES = ["catching-farmers", "beaver-gang", "golf"]
TABLES = [(GAMES[0], n) for n in (4, 5)] + [(game, n) for game in GAMES[1:] for n in range(2, 7)]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_pettingzoo_accepts_it(game, players):
    for reward in ("win", "lead"):
        api_test(cardlab.env(game, players=players, reward=reward), num_cycles=500)
    seed_test(lambda: cardlab.env(game, players=players), num_cycles=500)


def observations(game, deal, plays):
    """Each seat's observations while the seats play the first of `plays` that is legal."""
    env = cardlab.env(game, players=len(next(iter(deal.values()))))
    env.reset(seed=1, options={"deal": deal})
    seen = {agent: [] for agent in env.agents}
    for play in plays:
        env.step(next(n for n, text in env.legal_actions().items() if text in play.split()))
        for agent in env.agents:
            seen[agent].append(np.concatenate(list(env.observe(agent).values())))
    return seen


@pytest.mark.parametrize(
    ("game", "deals", "plays"),
    [
        (
            "catching-farmers:first-dealer=3",
            [
                {
                    "hands": [
                        hand.split()
                        for hand in (
                            "10C JC 10S JS AH",
                            f"QC QS 10D JD {a}",
                            f"KC KS QD KD {b}",
                            "AC AS AD 10H JH",
                        )
                    ]
                }
                for a, b in (("QH", "KH"), ("KH", "QH"))
            ],
            ["10C", "QC", "KC", "AC", "AS", "JS", "QS", "KS"],
        ),
        (
            "beaver-gang:first-starter=0",
            [
                {
                    "displays": [
                        ["1", a, "2", "3"],
                        [b, "4", "5", "6"],
                        [a, "7", "8", "0"],
                        ["0", b, "9", "9"],
                    ],
                    "drawn": ["9"],
                }
                for a, b in (("peek", "2"), ("2", "peek"))
            ],
            ["take:0", "pass", "take:3", "pass", "take:1", "pass"],
        ),
    ],
)
def test_hidden_cards_change_only_the_observations_of_those_who_saw_them(game, deals, plays):
    first, second = (observations(game, deal, plays) for deal in deals)
    same = [np.array_equal(first[agent], second[agent]) for agent in first]
    assert same == [True, False, False, True]


@pytest.mark.parametrize("game", GAMES)
def test_the_layout_is_the_documented_one_and_never_changes(game):
    env, digest = cardlab.env(game), hashlib.sha256()
    documented = (ROOT / "docs/learning.md").read_text().split(f"### `{game}`")[1].split("\n#")[0]
    rows = re.findall(r"^\| `(\w+)` \| ([\w ,]+) \|", documented, re.MULTILINE)
    shapes = [(name, tuple(map(int, shape.replace("N", "4").split(",")))) for name, shape in rows]
    assert shapes == [(name, shape) for name, (_, shape) in env.layout.items()]
    env.reset(seed=1)
    for step, _ in enumerate(env.agent_iter()):
        seen, _, done, *_ = env.last()
        digest.update(seen["observation"].tobytes() + seen["action_mask"].tobytes())
        legal = np.flatnonzero(seen["action_mask"])
        env.step(None if done else legal[step * 5 % 7 % len(legal)])
    pinned = {
        "catching-farmers": "641e7600149795d0",
        "beaver-gang": "db5e2ac2fe3a0fe8",
        "golf": "8384e6cf13701e41",
    }
    assert (cardlab.LAYOUT_VERSION, digest.hexdigest()[:16]) == (1, pinned[game])


def test_an_illegal_action_changes_nothing():
    env = cardlab.env("beaver-gang", render_mode="ansi", illegal="raise")
    env.reset(seed=3)
    before = env.render()
    with pytest.raises(ValueError, match=r"4 \(draw\)"):
        env.step(14)
    assert env.render() == before and "Round 1 of 4" in before

    batch, twin = (cardlab.vector_env("beaver-gang", 3) for _ in range(2))
    with pytest.raises(ValueError, match="reset"):
        batch.step([4, 4, 4])
    batch.reset(seed=1), twin.reset(seed=1)
    for actions, cause in [([4, 4, -1], "game 2"), ([4, 4], "3 integers"), ([4.0] * 3, "float")]:
        with pytest.raises(ValueError, match=cause):
            batch.step(actions)
    assert np.array_equal(*(env.step([4, 4, 4])[0]["observation"] for env in (batch, twin)))


def test_no_card_of_the_last_round_is_missing_among_the_unseen():
    env = cardlab.vector_env("beaver-gang", 500)
    rng = np.random.default_rng(1)
    seen = env.reset(seed=1)[0]
    for _ in range(100):
        part = {name: seen["observation"][:, place] for name, (place, _) in env.layout.items()}
        is_playing = seen["action_mask"].any(axis=1)
        is_hidden = 1 - part["cards"].reshape(500, 16, 13).sum(axis=2)
        is_old = part["stories"].reshape(500, 16, 6)[:, :, 2]
        expected = 66 * part["pile_size"][:, 0] + (is_hidden - is_old).sum(axis=1)
        assert np.allclose(9 * part["unseen"].sum(axis=1)[is_playing], expected[is_playing])
        seen = env.step((seen["action_mask"] * rng.random((500, 64))).argmax(axis=1))[0]


def test_a_refused_reset_changes_nothing_and_an_unknown_option_warns():
    env, twin = (cardlab.env("beaver-gang", render_mode="ansi") for _ in range(2))
    env.reset(seed=1), twin.reset(seed=1)
    with pytest.raises(ValueError, match="the deal is not valid"):
        env.reset(seed=2, options={"deal": {}})
    assert env.render() == twin.render()
    twin.reset()
    with pytest.warns(UserWarning, match="unknown option 'deel'"):
        env.reset(options={"deel": 1})
    assert env.render() == twin.render()
    with pytest.warns(UserWarning, match="unknown option 'deel'"):
        cardlab.vector_env("beaver-gang", 2).reset(options={"deel": 1})


@pytest.mark.parametrize(("game", "win_rate"), [(GAMES[0], 0.1117), (GAMES[1], 0.0117)])
def test_a_random_learner_wins_as_the_random_bot_does(game, win_rate):
    env, rng = cardlab.vector_env(game, 4000), np.random.default_rng(1)
    seen, wins, games = env.reset(seed=2)[0], np.zeros(4000), np.zeros(4000)
    ended = np.zeros(4000, bool)
    while games.min() < 3:
        was_ended, masks = ended, seen["action_mask"]
        assert np.array_equal(masks.any(axis=1), ~was_ended)
        seen, rewards, ended, cut, _ = env.step((masks * rng.random(masks.shape)).argmax(axis=1))
        assert not (cut.any() or rewards[~ended].any() or ended[was_ended].any())
        wins += rewards * (games < 3)
        games += ended
    assert seen in env.observation_space
    assert wins.sum() / 12_000 == pytest.approx(win_rate, abs=4 * (win_rate / 12_000) ** 0.5)


def test_the_training_example_learns_to_beat_par(tmp_path):
    words = ["--iterations", "300", "--games", "4k", "--out", tmp_path / "out.csv"]
    subprocess.run([sys.executable, ROOT / "examples/python/train.py", *words], check=True)
    best = (tmp_path / "out.csv").read_text().splitlines()[1].split(",")
    assert best[2] == "learnt" and float(best[7]) > 0.25
