"""The Gymnasium environments, self-play, and copies of every environment."""

import copy
import multiprocessing
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import cardlab

GAMES = ["catching-farmers", "beaver-gang", "golf"]
CLONES = [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]


def make(game, **settings):
    return gymnasium.make(f"cardlab/{game.title().replace('-', '')}-v1", **settings)


def last_legal(masks):
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


def some_legal(masks, rng):
    return (masks * rng.random(masks.shape)).argmax(axis=-1)


@pytest.mark.parametrize("game", GAMES)
def test_gymnasium_accepts_it_without_a_warning(game):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with warnings.catch_warnings():
            # The checker draws an action in one game, and plays it in another.
            warnings.filterwarnings("ignore", ".* forfeits the game")
            check_env(make(game, bots=["memory", "random"], players=5).unwrapped)
        env = make(game)
        env.reset(seed=1)
        while not (step := env.step(env.action_space.sample()))[2]:
            assert step[1] == 0
    assert step[4]["win"] == step[1] and env.action_masks().all()


def test_an_illegal_action_of_one_learner_changes_nothing():
    env, twin = (make("beaver-gang", illegal="raise").unwrapped for _ in range(2))
    env.reset(seed=1), twin.reset(seed=1)
    for action, kind in [(14, ValueError), (np.int64(-1), ValueError), (4.0, TypeError)]:
        with pytest.raises(kind):
            env.step(action)
    assert data_equivalence(env.step(4), twin.step(4), exact=True)


@pytest.mark.parametrize("mode", list(gymnasium.vector.AutoresetMode)[:2])
@pytest.mark.parametrize("game", GAMES)
def test_a_batch_with_a_list_of_seeds_is_gymnasiums_own_batch_of_single_ones(game, mode):
    game = f"{game}:rounds=2"
    seeds = [5, 9, 2**40]
    ours = cardlab.vector_env(game, 3, reward="lead", flat=True, autoreset_mode=mode)
    single = lambda: gymnasium.make("cardlab/BeaverGang-v1", game=game, reward="lead")  # noqa: E731
    theirs = gymnasium.vector.SyncVectorEnv([single] * 3, autoreset_mode=mode)
    assert np.array_equal(ours.reset(seed=seeds)[0], theirs.reset(seed=seeds)[0])
    rng, endings, finals = np.random.default_rng(1), 0, []
    for _ in range(200):
        assert ours.action_masks().any(axis=1).all()
        actions = some_legal(ours.action_masks(), rng)
        (*step, info), (*expected, wanted) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, step, expected))
        assert np.array_equal(info["seat"], wanted["seat"])
        assert np.array_equal(info["action_mask"], wanted["action_mask"])
        for row in np.flatnonzero(step[2]):
            endings += 1
            for key in ("score", "win"):
                assert info[key][row] == wanted.get("final_info", wanted)[key][row]
            if mode == gymnasium.vector.AutoresetMode.SAME_STEP:
                finals.append((info["final_obs"][row], wanted["final_obs"][row].copy()))
    assert endings > 6
    # Only now, since a later step must not overwrite them.
    assert all(np.array_equal(*pair) for pair in finals)


def test_seeds_are_reported_and_checked():
    env = cardlab.vector_env("beaver-gang", 2, flat=True)
    first = env.reset()[0]
    assert np.array_equal(env.reset(seed=env.np_random_seed)[0], first)
    env.reset(seed=7)
    for seeds, cause in [([1], "1 seeds for 2 games"), ([1, -1], "row 1"), (1.5, "whole number")]:
        with pytest.raises(ValueError, match=cause):
            env.reset(seed=seeds)
    twin = cardlab.vector_env("beaver-gang", 2, flat=True)
    twin.reset(seed=7)
    assert env.np_random_seed == 7 and np.array_equal(env.reset()[0], twin.reset()[0])
    with pytest.raises(ValueError, match="same-step"):
        cardlab.vector_env("beaver-gang", 2, autoreset_mode="never")


@pytest.mark.parametrize("reward", ["win", "lead"])
@pytest.mark.parametrize("game", GAMES)
def test_self_play_has_the_games_of_the_pettingzoo_environment(game, reward):
    batch = cardlab.self_play_env(game, 3, players=5, reward=reward)
    single = cardlab.env(game, players=5, reward=reward)
    seen, info = batch.reset(seed=4)
    single.reset(seed=4)
    rng, ended = np.random.default_rng(1), [False]
    while not ended[0]:
        assert single.agent_selection == f"seat_{info['seat'][0]}"
        expected = single.observe(single.agent_selection)
        assert all(np.array_equal(seen[key][0], expected[key]) for key in expected)
        actions = some_legal(info["action_mask"], rng)
        seen, rewards, ended, _, info = batch.step(actions)
        single.step(actions[0])
        assert rewards[0].tolist() == list(single.rewards.values())
    assert info["score"][0].tolist() == [each["score"] for each in single.infos.values()]
    assert info["win"][0].sum() == pytest.approx(1)


def play_on(env):
    """Thirty steps of any environment but PettingZoo's."""
    steps = []
    for _ in range(30):
        steps.append(env.step(last_legal(env.unwrapped.action_masks())))
        if steps[-1][2] is True:
            steps.append(env.reset())
    return steps


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize("game", GAMES)
def test_every_environment_is_copied_in_mid_game(game, clone):
    bots = ["mc:samples=4", "net", "random"]
    for env in [
        make(game, bots=bots),
        cardlab.vector_env(game, 5, bots=bots, autoreset_mode="same-step"),
        cardlab.self_play_env(game, 5),
    ]:
        clone(env).reset(seed=1)
        env.reset()
        play_on(env)
        twin = clone(env)
        for _ in range(3):
            assert data_equivalence(play_on(env), play_on(twin), exact=True)

    env = cardlab.env(game)
    clone(env).reset()
    env.reset()
    env.reset()
    twins = []
    for step, _ in enumerate(env.agent_iter(120)):
        twins += [clone(env)] if step % 25 == 0 else []
        seen, _, ended, *_ = last = env.last()
        assert all(data_equivalence(twin.last(), last, exact=True) for twin in twins)
        for each in [env, *twins]:
            each.step(None if ended else last_legal(seen["action_mask"]))
    env.reset(), twins[0].reset()
    assert env.render() == twins[0].render()


def test_other_processes_and_supersuit_take_them():
    import supersuit

    env = make("catching-farmers")
    env.reset(seed=1)
    play_on(env)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert data_equivalence(pool.apply(play_on, (env,)), play_on(env), exact=True)
    batch = supersuit.gym_vec_env_v0(env, 2)
    assert batch.reset(seed=1)[0].shape[0] == 2
    assert batch.step(last_legal(np.array(batch.call("action_masks"))))[1].shape == (2,)
    wrapped = supersuit.clip_reward_v0(cardlab.env("beaver-gang", reward="lead"))
    wrapped.reset(seed=1)
    wrapped.step(4)
    assert data_equivalence(copy.deepcopy(wrapped).last(), wrapped.last(), exact=True)
