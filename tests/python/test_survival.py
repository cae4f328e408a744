import os
import random
import shutil
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

import cardlab

RELEASED = Path(__file__).resolve().parents[1] / "fixtures/format-1-python"
TABLE = {"game": "catching-farmers:rounds=2", "players": 4, "games": 40}


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def function(pick, version=None, fails_at=None):
    """Fails in the game with the seed `fails_at`."""

    class First:
        def observe(self, message):
            if fails_at and message.get("seed") == fails_at:
                raise KeyError

        def act(self, message):
            return pick(message["legal"])

    First.version = version
    return First()


def policy(pick, version=None):
    return cardlab.Policy(lambda _, mask: pick(np.flatnonzero(mask)), "lowest", version)


def first(legal):
    return legal[0]


def last(legal):
    return legal[-1]


def stop(bots):
    """Leaves a checkpoint of a run whose first bot is a `function`."""
    seeds = []

    class First:
        def observe(self, message):
            seeds.extend([message["seed"]] if "seed" in message else [])

        def act(self, message):
            return message["legal"][0]

    cardlab.run(**TABLE, bots=[First(), *bots(None)[1:]])
    with pytest.raises(KeyError) as caught:
        cardlab.run(**TABLE, bots=bots(seeds[-1]), out="out.csv")
    assert 0 < caught.value.partial.rows()[0]["games"] < 40
    assert "resume=True" in caught.value.__notes__[-1]


def test_another_bot_of_one_name_does_not_resume_and_the_same_does(capsys):
    stop(lambda seed: [function(first, fails_at=seed), policy(first), "random"])
    for bots in ([function(last), policy(first)], [function(first), policy(last)]):
        with pytest.raises(ValueError, match="plays otherwise"):
            cardlab.run(**TABLE, bots=[*bots, "random"], out="out.csv", resume=True)
    same = [function(first), policy(first), "random"]
    resumed = cardlab.run(**TABLE, bots=same, out="out.csv", resume=True)
    assert resumed.to_csv() == cardlab.run(**TABLE, bots=same).to_csv()
    notes = capsys.readouterr().err
    assert "going on after" in notes and "warning" not in notes


def test_a_version_stands_for_a_bots_play():
    stop(lambda seed: [function(first, "1.0", seed), policy(first, 2), "random"])
    with pytest.raises(ValueError, match="versions are"):
        bots = [function(first, "1.1"), policy(first, 2), "random"]
        cardlab.run(**TABLE, bots=bots, out="out.csv", resume=True)
    bots = [function(first, "1.0"), policy(first, 2), "random"]
    rows = cardlab.run(**TABLE, bots=bots, out="out.csv", resume=True).rows()
    versions = {row["bot"]: row["bot_version"] for row in rows}
    assert versions == {"first": "1.0", "lowest": "2", "random": "1"}


def test_a_bot_with_its_own_chance_resumes_with_a_warning(capsys):
    stop(lambda seed: [function(random.choice, fails_at=seed), "random"])
    cardlab.run(**TABLE, bots=[function(random.choice), "random"], out="out.csv", resume=True)
    assert "warning: `first` has no `version`" in capsys.readouterr().err


def test_trial_games_leave_the_global_generator_alone():
    results = []
    for out in (None, "out.csv"):
        random.seed(1)
        results.append(cardlab.run(**TABLE, bots=[function(random.choice), "random"], out=out))
    assert results[0].to_csv() == results[1].to_csv()


@pytest.mark.parametrize("kind", [function, policy])
def test_shards_of_two_bots_with_one_name_do_not_merge(kind):
    for name, shard, pick in [("1", "1/2", first), ("2", "2/2", first), ("other", "2/2", last)]:
        cardlab.run(**TABLE, bots=[kind(pick), "random"], shard=shard, out=name)
    whole = cardlab.run(**TABLE, bots=[kind(first), "random"])
    assert cardlab.merge(["2", "1"]).to_csv() == whole.to_csv()
    with pytest.raises(ValueError, match="plays otherwise"):
        cardlab.merge(["1", "other"])


def test_released_files_resume_and_merge_with_a_warning(capsys):
    def first(message):
        return message["legal"][0]

    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    bots = [first, cardlab.Policy(lambda _, mask: mask.argmax(), "lowest"), "random"]
    cardlab.run(**TABLE, bots=bots, out="stopped.csv", resume=True)
    assert "earlier release" in capsys.readouterr().err
    cardlab.run(**TABLE, bots=bots, shard="2/2", out="shard-2.json")
    merged = cardlab.merge(["shard-1.json", "shard-2.json"]).to_csv()
    assert merged == Path("stopped.csv").read_text() == Path("results.csv").read_text()


@pytest.mark.parametrize("kind", [function, policy])
@pytest.mark.parametrize("settings", [{"threads": 2}, {"out": "out.csv"}])
def test_ctrl_c_stops_a_bot_that_loops(kind, settings):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    once = threading.Semaphore()

    def loop(_):
        if once.acquire(blocking=False):
            os.kill(os.getpid(), signal.SIGINT)
        while True:
            pass

    with pytest.raises(KeyboardInterrupt):
        cardlab.run(**TABLE, bots=[kind(loop), "random"], **settings)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    result = cardlab.run(**TABLE, bots="random", out="~/a.csv")
    result.to_csv("~/b.csv")
    assert os.listdir() == ["home"] and sorted(os.listdir("home")) == ["a.csv", "b.csv"]
