"""`BatchPolicy`, in studies and in the other seats of an environment."""

import copy
import pickle

import numpy as np
import pytest

import cardlab

GAMES = ["catching-farmers", "beaver-gang", "golf"]
TABLE = {"game": "beaver-gang", "players": 4, "games": 200}


def picky(observations, masks, shift=0):
    """Depends on all of the observation, and is exact however the rows are batched."""
    marks = (np.abs(observations) * 64).astype(np.int64) @ np.arange(observations.shape[-1])
    ranks = (marks[..., None] + 7 * np.arange(masks.shape[-1]) + shift) % 11
    return (masks * (1 + ranks)).argmax(axis=-1)


def dicey(observations, masks, seeds):
    places = seeds % masks.sum(axis=1).astype(np.uint64)
    return (masks.cumsum(axis=1) > places[:, None].astype(np.int64)).argmax(axis=1)


class Counting:
    """Recurrent: it plays by the number of its decisions in the game so far."""

    def __init__(self):
        self.counts = {}

    def __call__(self, observations, masks, slots, new):
        assert len(set(slots)) == len(slots)
        for slot, is_new in zip(slots, new, strict=True):
            self.counts[slot] = 0 if is_new else self.counts[slot] + 1
        return dicey(observations, masks, np.array([self.counts[s] for s in slots], np.uint64))


@pytest.mark.parametrize("game", GAMES)
def test_it_plays_the_games_of_a_policy_in_few_calls(game, tmp_path):
    sizes = []

    def watched(observations, masks):
        sizes.append(len(masks))
        return picky(observations, masks)

    def play(policy):
        files = {"record": tmp_path / "games.jsonl", "rows": tmp_path / "rows.csv", "per": "move"}
        bots = [policy, "random", policy, "memory"]
        result = cardlab.run(game=game, bots=bots, games=120, metrics=True, **files)
        texts = [files[key].read_text() for key in ("record", "rows")]
        return result.to_csv(), result.metrics.to_csv(), texts

    assert play(cardlab.BatchPolicy(watched)) == play(cardlab.Policy(picky))
    assert max(sizes) == 120 and np.mean(sizes) > 10


def test_every_study_takes_it():
    table = {"game": "catching-farmers:rounds=2", "progress": False}
    for study in [
        lambda bot: cardlab.league(bots=[bot, "random"], games=40, **table),
        lambda bot: cardlab.compare(bot, "random", field=[bot, "memory"], games=80, **table),
        lambda bot: cardlab.rate(bots=[bot, "random", "memory"], games=120, **table),
        lambda bot: cardlab.tune(bot, vary={"shift": (0, 5)}, games=400, confirm=40, **table),
        lambda bot: cardlab.exploit(bot=bot, steps=300, games=40, **table),
        lambda bot: cardlab.train(field=bot, steps=300, **table),
    ]:
        assert study(cardlab.BatchPolicy(picky)).to_csv() == study(cardlab.Policy(picky)).to_csv()


@pytest.mark.parametrize("make", [lambda: dicey, Counting])
def test_chance_and_memory_do_not_depend_on_the_batches(make, tmp_path):
    def play(**settings):
        bots = [cardlab.BatchPolicy(make(), version=1)] * 2 + ["random"]
        game = "beaver-gang:rounds=1"
        return cardlab.run(game=game, bots=bots, games=20_000, **settings).to_csv()

    shards = [tmp_path / f"{part}.json" for part in range(1, 8)]
    for part, shard in enumerate(shards, 1):
        play(shard=f"{part}/7", out=shard)
    assert play() == play(threads=3) == cardlab.merge(shards).to_csv()


def test_seeds_make_it_play_as_random_does():
    bots = [cardlab.BatchPolicy(dicey), "random"]
    row = cardlab.run(game="catching-farmers", bots=bots, players=4, games=8000).rows()[0]
    assert row["win_rate"] == pytest.approx(0.25, abs=0.02)


def spoilt(observations, masks):
    actions = picky(observations, masks)
    actions[-1] = 99
    return actions


FAULTS = [
    (spoilt, RuntimeError, r"row \d+: action 99 is not legal"),
    (lambda seen, masks: masks, ValueError, r"one for each row, not of shape \(\d+, 64\)"),
    (lambda seen, masks: masks.argmax(axis=1) / 1, ValueError, "not float64: row 0"),
    (lambda seen, masks: [4] * (len(masks) - 1) + [None], ValueError, r"row \d+ has None"),
    (lambda seen, masks: 1 / 0, ZeroDivisionError, "division"),
]


@pytest.mark.parametrize(("choose", "kind", "cause"), FAULTS)
def test_a_wrong_answer_is_named_and_changes_no_environment(choose, kind, cause):
    with pytest.raises(kind, match=cause):
        cardlab.run(bots=[cardlab.BatchPolicy(choose), "random"], **TABLE)

    calls = []

    def fickle(observations, masks):
        calls.append(None)
        return (choose if len(calls) == fault_at else picky)(observations, masks)

    fault_at = 0
    env = cardlab.vector_env("beaver-gang", 50, bots=[cardlab.BatchPolicy(fickle), "memory"])
    twin = cardlab.vector_env("beaver-gang", 50, bots=[cardlab.BatchPolicy(picky), "memory"])
    env.reset(seed=1), twin.reset(seed=1)
    for step in range(80):
        actions = env.action_masks().argmax(axis=1)
        if step % 20 == 10:
            fault_at = len(calls) + 2
            with pytest.raises(kind, match=cause):
                env.step(actions)
        ours, theirs = (each.step(actions) for each in (env, twin))
        assert np.array_equal(ours[0]["observation"], theirs[0]["observation"])
        assert np.array_equal(ours[1], theirs[1])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_an_environment_is_copied_with_its_recurrent_opponents(clone):
    bots = [cardlab.BatchPolicy(Counting(), "counting"), cardlab.BatchPolicy(dicey)]
    env = cardlab.vector_env("beaver-gang", 20, bots=bots, flat=True)
    env.reset(seed=1)
    for _ in range(25):
        env.step(env.action_masks().argmax(axis=1))
    twin = clone(env)
    for _ in range(60):
        actions = env.action_masks().argmax(axis=1)
        assert np.array_equal(env.step(actions)[0], twin.step(actions)[0])


def test_sweeps_and_files_name_python_bots_of_every_kind(tmp_path):
    def first(message):
        return message["legal"][0]

    file = tmp_path / "run.toml"
    kinds = [first, cardlab.Policy(picky), cardlab.BatchPolicy(picky)]
    for bot in [*kinds, cardlab.Searcher(lambda match: match.legal()[0])]:
        for name in ["my_Bot.2", "bär", "7-up"]:
            file.write_text(f"game = 'bauernfangen'\nplayers = 4\nbots = ['{name}', 'random']")
            result = cardlab.run(file, python={name: bot}, games=4)
            assert name.lower() in [row["bot"] for row in result.rows()]
            assert "<code>" not in result._repr_html_()
        with pytest.raises(ValueError, match="built-in"):
            cardlab.run(bots="mc,random", python={"mc": bot}, **TABLE)

    python = {"mine": cardlab.BatchPolicy(picky)}
    sweep = {"shift": range(3), "players": [2, 3]}
    bots = "mine:shift={shift},random"
    result = cardlab.run(game="beaver-gang", bots=bots, python=python, sweep=sweep, games=60)
    own = [row for row in result.rows() if row["bot"] != "random"]
    assert [(row["bot"], row["players"]) for row in own] == [
        (f"mine:shift={shift}", players) for shift in range(3) for players in (2, 3)
    ]


def test_a_sweep_keyword_is_a_files_sweep_and_overrides_it(tmp_path):
    file = tmp_path / "run.toml"
    start = "game = 'beaver-gang'\nbots = 'heuristic:knock={k},random'\ngames = 20\n[sweep]\n"
    file.write_text(start + "k = { from = 2, to = 8, step = 3 }")
    whole = cardlab.run(file)
    assert "<code>cardlab run" in whole._repr_html_()
    table = {"game": "beaver-gang", "bots": ["heuristic:knock={k}", "random"], "games": 20}
    file.write_text(start + "k = [1]")
    for values in [np.array([2, 5, 8]), {"from": 2, "to": 8, "step": 3}]:
        assert cardlab.run(sweep={"k": values}, **table).to_csv() == whole.to_csv()
        assert cardlab.run(file, sweep={"k": values}).to_csv() == whole.to_csv()
    for sweep, cause in [
        ({"k": []}, "empty"),
        ({"k": [1], "games": [1, 2]}, "both a value and a sweep"),
        ({"k": [1], "plyers": [2]}, "did you mean `players`"),
        ({"k": range(10**12)}, "limit"),
    ]:
        with pytest.raises(ValueError, match=cause):
            cardlab.run(sweep=sweep, **table)
