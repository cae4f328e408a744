"""A rules file has all that a Rust game has."""

import pickle
import shutil
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from distributed import Client, LocalCluster
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test

import cardlab

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = sorted((ROOT / "crates/scripting/games").glob("*.lua"))


@pytest.fixture
def game(tmp_path):
    return Path(shutil.copy(ROOT / "examples/no-thanks.lua", tmp_path / "No Thanks.lua"))


def test_a_match_is_stepped_sampled_and_played_out(game):
    match = cardlab.Match(game, players=3, seed=1)
    seat = match.to_act
    assert match.legal() == ["take", "refuse"]
    match.play("refuse")
    view = match.view(seat)
    assert view["counters"]["chips"][seat] == 10 and view["counters"]["bonus"] == 1
    assert view["zones"]["stock"] == [None] * 32
    assert match.sample(5).view(seat) == view
    scores = match.play_out("heuristic", 20, seed=1, first="take")
    assert scores.shape == (20, 3) and len(np.unique(scores, axis=0)) > 10


def test_every_kind_of_python_bot_takes_a_seat(game):
    bots = [
        lambda message: message["legal"][-1],
        cardlab.Policy(lambda seen, mask: int(mask[1])),
        cardlab.BatchPolicy(lambda seen, masks: masks[:, 1].astype(int)),
        cardlab.Searcher(lambda match: match.legal()[-1]),
    ]
    table = {"game": game, "players": 3, "games": 30, "bots": ["mine", "heuristic"]}
    frames = [cardlab.run(**table, python={"mine": bot}).to_pandas() for bot in bots]
    assert len({tuple(frame["mean_score"]) for frame in frames}) == 1


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_all_four_environments_serve_it(path):
    game = f"{path}:rounds=2"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        check_env(gymnasium.make("cardlab/Game-v1", game=game).unwrapped)
        api_test(cardlab.env(game), num_cycles=50)
    rng = np.random.default_rng(1)
    for env in [cardlab.vector_env(game, 4, flat=True), cardlab.self_play_env(game, 4, flat=True)]:
        env.reset(seed=1)
        ended = 0
        while ended < 4:
            masks = env.action_masks()
            seen, _, is_over, _, info = env.step((masks * rng.random(masks.shape)).argmax(axis=1))
            assert np.abs(seen).max() <= 1 and not info["illegal"].any()
            ended += is_over.sum()


def test_the_observation_is_as_documented():
    env = cardlab.env("kuhn-poker:first-starter=0")
    env.reset(seed=1, options={"deal": {"hands": [["K"], ["J"]]}})
    env.step(1)
    seen = env.last()[0]["observation"]

    def part(name):
        place, shape = env.layout[name]
        return seen[place].reshape(shape)

    assert part("hands").tolist() == [[[1, 0, 0, 0, 0, 1]], [[0, 0, 0, 1, 0, 1]]]
    assert part("stock") == pytest.approx([0, 0, 0, 1 / 11, 0, 0, 0])
    assert part("counters") == pytest.approx([1 / 11, 2 / 12, 0])
    assert part("to_act").tolist() == [1, 0, 0, 1, 0, 1]
    assert part("recent")[:2].tolist() == [[0, 1, 0, 1], [0, 0, 0, 0]]


def test_a_pickle_goes_on_and_refuses_another_text(game):
    env, match = cardlab.vector_env(game, 2), cardlab.Match(game, seed=1)
    env.reset(seed=1), env.step([1, 1]), match.play("refuse")
    stored = [pickle.dumps(env), pickle.dumps(match)]
    assert data_equivalence(pickle.loads(stored[0]).step([0, 1]), env.step([0, 1]))
    assert pickle.loads(stored[1]).view(0) == match.view(0)
    game.write_text(game.read_text().replace("== 9", "== 8"))
    for each in stored:
        with pytest.raises(ValueError, match="now has the checksum"):
            pickle.loads(each)


def test_a_fault_is_a_value_error_with_its_line(game):
    game.write_text(game.read_text().replace("stock:count() == 9", "stock:card().points == 9"))
    with pytest.raises(ValueError, match=r"No Thanks\.lua.*49.*not all seats have seen"):
        cardlab.run(game=game, bots="random", players=3)


def test_dask_sends_the_text(game, monkeypatch):
    settings = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    table = {"game": game.name, "bots": ["heuristic", "random"], "players": 3, "games": 300}
    monkeypatch.chdir(game.parent)
    local = cardlab.run(**table).to_csv()
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        # This step comes after the client has read the file, and before any worker starts.
        monkeypatch.setattr("cardlab._cluster._refuse_other_versions", lambda _: game.unlink())

        assert cardlab.dask.run(client, **table).to_csv() == local
