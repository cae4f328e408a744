import inspect
import io
import os
import pickle
import re
import runpy
import signal
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cardlab

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(sys.executable).with_name("cardlab")
TABLE = {"game": "beaver-gang", "bots": ["[=1]=memory", "NA=heuristic"], "players": 3, "games": 300}
FLAGS = ["--game", "beaver-gang", "--bots", "[=1]=memory,NA=heuristic", "--players", "3"]


def command(*words):
    return subprocess.run([COMMAND, *words], capture_output=True, check=True).stdout


def test_results_have_the_command_lines_bytes(tmp_path):
    result = cardlab.run(**TABLE, seed=5)
    result.to_csv(tmp_path / "new" / "a.csv")
    expected = command("run", *FLAGS, "--games", "300", "--seed", "5", "--out", "-")
    assert (tmp_path / "new" / "a.csv").read_bytes() == expected
    frame = result.to_pandas()
    assert list(frame["bot"]) == ["=1", "NA"]
    assert (frame["seats"] * frame["win_rate"]).sum() == pytest.approx(1, abs=1e-5)
    assert "<img" in result._repr_html_() and "win rate" in repr(result)

    league = cardlab.league(**TABLE)
    assert league.to_csv().encode() == command("league", *FLAGS, "--games", "300", "--out", "-")
    comparison = cardlab.compare("memory", "random", game="beaver-gang", field="heuristic")
    words = ["compare", "memory", "random", "--game", "beaver-gang", "--field", "heuristic"]
    assert comparison.to_csv().encode() == command(*words, "--out", "-")
    assert comparison.verdict == "better" and "<img" in comparison._repr_html_()


def test_errors_are_ordinary_exceptions():
    with pytest.raises(ValueError, match="did you mean `memory`"):
        cardlab.run(game="beaver-gang", bots=["memry", "random"])
    with pytest.raises(TypeError, match="thraeds"):
        cardlab.run(**TABLE, thraeds=2)
    with pytest.raises(RuntimeError, match="cannot be started"):
        cardlab.run(game="beaver-gang", bots="x,random", exec={"x": "./nowhere"})
    with pytest.raises(TypeError, match="is no bot"):
        cardlab.run(game="beaver-gang", bots=[3, "random"])
    assert subprocess.run([COMMAND, "run"], capture_output=True).returncode == 2


@pytest.mark.parametrize("per", ["game", "round"])
def test_rows_come_in_chunks_that_add_up_to_the_flat_csv(per):
    chunks = list(cardlab.rows(**TABLE, per=per, chunk_rows=200))
    flat = io.BytesIO(command("run", *FLAGS, "--games", "300", "--rows", "-", "--per", per))
    expected = pd.read_csv(flat, keep_default_na=False).replace("'=1", "=1")
    assert len(chunks) > 4 and all(len(chunk) <= 200 for chunk in chunks)
    pd.testing.assert_frame_equal(pd.concat(chunks, ignore_index=True), expected)


def test_the_documented_clustered_interval_is_the_csvs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cardlab.run(
        game="beaver-gang", bots="memory,heuristic", players=4, games=400, rows="rows.csv"
    )
    scope = {}
    exec((ROOT / "docs/experiments.md").read_text().split("```python")[1].split("```")[0], scope)
    for row in result.rows():
        found = scope["summary"].loc[row["bot"]]
        assert found["mean"] + found["radius"] == pytest.approx(row["mean_score_high"], abs=1e-6)


def test_other_threads_run_meanwhile_and_ctrl_c_stops_the_run(capsys):
    # A background job inherits an ignored SIGINT, and Python then sets no handler for it.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt():
        time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        cardlab.run(game="beaver-gang", bots="random,random", games=1e11, progress=True)
    assert "of 100,000,000,000 games" in capsys.readouterr().err


class Counter:
    """Its play depends on all messages of its own seat, so that shared state would show."""

    def observe(self, message):
        if message["type"] == "start":
            self.seat, self.count = message["seat"], message["seed"]

    def act(self, message):
        assert message["seat"] == self.seat
        self.count += 7
        return message["legal"][self.count % len(message["legal"])]


def test_a_python_bot_plays_alike_on_any_threads():
    bots = [Counter(), "heuristic", lambda message: message["legal"][0]]
    bots.append(bots[0])
    one, three = (cardlab.run(game="bauernfangen", bots=bots, games=40, threads=n) for n in (1, 3))
    assert one.to_csv() == three.to_csv()
    assert {row["bot"]: row["seats"] for row in one.rows()} == {
        "counter": 2,
        "heuristic": 1,
        "lambda": 1,
    }


def test_a_python_bots_exception_comes_back_with_its_traceback():
    def careless(message):
        return message["nothing"]

    with pytest.raises(KeyError) as caught:
        cardlab.run(game="beaver-gang", bots=[careless, "random"], seed=9)
    assert traceback.extract_tb(caught.tb)[-1].name == "careless"
    assert "game 0 (seed 9)" in caught.value.__notes__[0]
    with pytest.raises(RuntimeError, match="action 99 is not legal"):
        cardlab.run(game="beaver-gang", bots=[cardlab.Policy(lambda *_: 99), "random"])


@pytest.mark.parametrize(
    ("game", "script"), [("catching-farmers", "farmers"), ("beaver-gang", "beaver")]
)
def test_the_example_programs_beat_random(game, script):
    program = f"'{sys.executable}' '{ROOT}/examples/python/{script}_bot.py'"
    best = cardlab.run(
        game=game, bots="mine,random", players=4, games=400, exec={"mine": program}
    ).rows()[0]
    assert best["bot"] == "mine" and best["win_rate_low"] > 0.25


@pytest.mark.parametrize(
    ("module", "call", "extra"),
    [
        ("pandas", lambda: cardlab.run(**TABLE).to_pandas(), "pandas"),
        ("pandas", lambda: cardlab.rows(**TABLE), "pandas"),
        ("pettingzoo", lambda: cardlab.env("beaver-gang"), "pettingzoo"),
        ("gymnasium", lambda: cardlab.vector_env("beaver-gang", 2), "pettingzoo"),
        ("distributed", lambda: cardlab.dask.run(None, **TABLE), "dask"),
    ],
)
def test_a_missing_extra_is_named(monkeypatch, module, call, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"cardlab\[{extra}\]"):
        call()


def test_a_network_trains_against_a_python_bot_and_takes_a_seat(tmp_path):
    def first(observation, mask):
        return int(mask.argmax())

    out = tmp_path / "Mine.safetensors"
    settings = {"game": "catching-farmers", "players": [4, 5], "start": "net", "steps": 500}
    training = cardlab.train(field=cardlab.Policy(first), out=out, **settings)
    assert training.weights == out.read_bytes()
    assert training.rows()[-1]["steps"] >= 500
    assert "<img" in training._repr_html_()
    bots = [f"mine=net:weights=[{out}]", "random"]
    result = cardlab.run(game="catching-farmers", bots=bots, players=4, games=400)
    assert result.rows()[0]["bot"] == "mine"


def test_a_reply_is_learned_where_none_is_exact():
    reply = cardlab.exploit(game="beaver-gang", bot="random", steps=500, games=200, progress=True)
    assert reply.rows()[0]["method"] == "learn"
    assert reply.gain > 0


def test_an_object_starts_each_game_afresh_but_its_generator_goes_on():
    games, draws = [], []

    class Counter:
        def __init__(self):
            self.games = 0
            self.rng = np.random.default_rng(1)

        def observe(self, message):
            if message["type"] == "start":
                self.games += 1
                games.append(self.games)
                draws.append(self.rng.random())

        def act(self, message):
            return message["legal"][0]

    cardlab.run(game="catching-farmers", bots=[Counter(), "random"], players=4, games=8)
    assert games == [1] * 8 and len(set(draws)) == 8
    cardlab.run(game="catching-farmers", bots=[Counter, "random"], players=4, games=8)
    assert games == [1] * 16


def test_a_files_program_needs_leave(tmp_path):
    file = tmp_path / "a.toml"
    file.write_text("game = 'beaver-gang'\nbots = 'x,random'\nexec = 'x=./nowhere'")
    with pytest.raises(ValueError, match="allow_exec=True"):
        cardlab.run(file)
    with pytest.raises(RuntimeError, match="cannot be started"):
        cardlab.run(file, allow_exec=True)


def test_a_slow_batch_policy_shows_progress_and_labels_come_back(capsys):
    def slow(observations, masks):
        time.sleep(0.02)
        return masks.argmax(axis=1)

    bots = [cardlab.BatchPolicy(slow), "[a;=1]=random"]
    result = cardlab.run(game="catching-farmers", bots=bots, players=4, games=8, progress=True)
    assert set(re.findall(r"(\d) of 8 games", capsys.readouterr().err)) - {"0", "8"}
    assert "a;=1" in [row["bot"] for row in result.rows()]


def test_the_signatures_are_those_that_the_studies_declare():
    script = ROOT / "crates/python/signatures.py"
    for path, text in runpy.run_path(str(script))["sources"]().items():
        assert path.read_text(encoding="utf-8") == text, "run crates/python/signatures.py"
    assert inspect.signature(cardlab.compare).parameters["max_games"].annotation == "Count | None"


def test_a_plan_has_rows_and_a_table_even_from_a_pickle():
    plan = cardlab.compare("memory", "random", game="golf:rounds=1", plan=0.05)
    assert [row["playouts"] for row in plan.rows()] == [0, 4, 16, 64, 256]
    assert plan.verdict == "undecided" and "Cheapest" in repr(plan)
    assert "Cheapest" in pickle.loads(pickle.dumps(plan))._repr_html_()
