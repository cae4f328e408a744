"""What a Gymnasium user types first, and what then goes wrong."""

import copy
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import cardlab

WEIGHTS = Path(__file__).resolve().parents[2] / "crates/learning/weights/golf.safetensors"


def test_the_mask_in_info_serves_sample():
    env = gymnasium.make("cardlab/Golf-v1", illegal="raise")
    envs = cardlab.vector_env("golf", 3, illegal="raise")
    for each in (env, envs):
        info = each.reset(seed=1)[1]
        for _ in range(20):
            info = each.step(each.action_space.sample(info["action_mask"]))[4]
        assert info["action_mask"].dtype == np.int8


@pytest.mark.parametrize("mode", ["next-step", "same-step"])
def test_illegal_actions_forfeit_with_a_flag_and_one_warning(mode):
    envs = cardlab.vector_env("beaver-gang", 50, autoreset_mode=mode)
    envs.reset(seed=1)
    envs.action_space.seed(1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(4):
            actions = envs.action_space.sample()
            illegal = ~envs.action_masks()[np.arange(50), actions]
            _, rewards, ended, _, info = envs.step(actions)
            assert np.array_equal(info["illegal"], illegal) and ended[illegal].all()
            assert (rewards[illegal] == -1).all() and (info["win"][illegal] == 0).all()
    assert len(caught) == 1 and caught[0].filename == __file__
    twin = copy.deepcopy(envs)
    actions = envs.action_masks().argmax(axis=1)
    assert np.array_equal(envs.step(actions)[4]["seat"], twin.step(actions)[4]["seat"])
    with pytest.raises(ValueError, match="row 0"):
        envs.reset(seed=1), envs.step(np.full(50, 999))


def test_no_move_is_played_in_place_of_an_illegal_one():
    env = gymnasium.make("cardlab/BeaverGang-v1", reward="lead")
    mask = env.reset(seed=1)[1]["action_mask"]
    with pytest.warns(UserWarning, match="forfeits"):
        _, reward, ended, _, info = env.step(int(mask.argmin()))
    # No round can be lost by more than 36 points, and there are four.
    assert (reward, ended, info["illegal"]) == (-144, True, True)

    table = cardlab.env("beaver-gang", players=3)
    table.reset(seed=1)
    offender = table.agent_selection
    with pytest.warns(UserWarning, match="forfeits"):
        table.step(int(table.last()[0]["action_mask"].argmin()))
    assert all(table.terminations.values())
    for agent in table.agents:
        assert table.rewards[agent] == -(agent == offender)
        assert table.infos[agent]["illegal"] == (agent == offender)
    assert copy.deepcopy(table).legal_actions() == {}


def test_a_copy_notices_that_its_weights_have_changed(tmp_path):
    file = tmp_path / "mine.safetensors"
    shutil.copy(WEIGHTS, file)
    env = cardlab.vector_env("golf", 2, bots=f"net:weights=[{file}]")
    env.reset(seed=1)
    pickled = pickle.dumps(env)
    pickle.loads(pickled)
    file.write_bytes(file.read_bytes()[:-2] + b"\0\0")
    for clone in (lambda: pickle.loads(pickled), lambda: copy.deepcopy(env)):
        with pytest.raises(ValueError, match="weights changed"):
            clone()


def test_ctrl_c_ends_a_long_step():
    envs = cardlab.vector_env("beaver-gang", 20_000, bots="mc:samples=20000")
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        envs.reset(seed=1)
    with pytest.raises(ValueError, match="reset"):
        envs.step(np.zeros(20_000, np.int64))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_games_with_net_are_small_and_the_end_of_memory_is_an_exception():
    script = """
import resource, cardlab, gymnasium
size = lambda: int(open("/proc/self/statm").read().split()[0]) * 4096
before = size()
envs = cardlab.vector_env("beaver-gang", 20_000, bots="net")
envs.reset(seed=1)
print((size() - before) // 20_000)
resource.setrlimit(resource.RLIMIT_AS, (size() + 2**29, -1))
try:
    cardlab.vector_env("beaver-gang", 2**20, bots="net").reset()
except MemoryError:
    print("refused")
"""
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    each, ending = out.stdout.split()
    assert int(each) < 16_000 and ending == "refused"
