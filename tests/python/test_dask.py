import importlib
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import cardlab

TABLE = {"game": "beaver-gang", "bots": ["memory", "heuristic"], "players": 4, "seed": 3}


@pytest.fixture
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "processes": True}
    with (
        LocalCluster(**settings, dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_a_cluster_gives_the_bytes_of_a_local_run(client):
    for settings in [{"games": 1}, {"games": 5000}, {"games": 999, "league": True}]:
        assert (
            cardlab.dask.run(client, **TABLE, **settings).to_csv()
            == cardlab.run(**TABLE, **settings).to_csv()
        )


def test_a_cluster_rates_tunes_and_analyses(client, tmp_path):
    records = tmp_path / "games.jsonl"
    cardlab.run(**TABLE, games=40, record=records)
    tuning = {"bot": "memory", "game": "beaver-gang", "vary": "knock=0..16,lead=0..10"}
    for study, settings in [
        ("rate", {**TABLE, "bots": ["memory", "heuristic", "random"], "games": 3000}),
        ("tune", {**tuning, "games": 6000, "confirm": 400}),
        ("analyse", {"file": records, "bot": "memory", "adviser": "memory", "samples": 8}),
        ("analyse", {"file": records, "index": 3, "samples": 4}),
        ("exploit", {"game": "beaver-gang", "bot": "heuristic", "steps": 500, "games": 40}),
        ("run", {**TABLE, "players": None, "games": 99, "sweep": {"players": [2, 3]}}),
    ]:
        remote = getattr(cardlab.dask, study)(client, **settings)
        local = getattr(cardlab, study)(**settings)
        assert (remote.to_csv(), repr(remote)) == (local.to_csv(), repr(local))
        assert "<table" in remote._repr_html_()
    settings = {**TABLE, "games": 999, "metrics": True}
    remote, local = cardlab.dask.run(client, **settings), cardlab.run(**settings)
    assert remote.metrics.to_csv() == local.metrics.to_csv()
    assert "Next mistake" in cardlab.dask.analyse(client, records, samples=2).to_html()


def test_retries_and_resources_reach_the_tasks(client, tmp_path, monkeypatch):
    marker = str(tmp_path / "failed")

    def flaky(observations, masks):
        if not os.path.exists(marker):
            open(marker, "w").close()
            raise OSError("just once")
        return masks.argmax(axis=1)

    table = {**TABLE, "bots": [cardlab.BatchPolicy(flaky), "random"], "games": 40}
    assert cardlab.dask.run(client, **table, retries=1).to_csv() == cardlab.run(**table).to_csv()
    os.remove(marker)
    with pytest.raises(OSError, match="just once"):
        cardlab.dask.run(client, **table)

    def refuse(*_, resources, **others):
        raise InterruptedError(resources)

    monkeypatch.setattr(client, "map", refuse)
    with pytest.raises(InterruptedError, match="GPU"):
        cardlab.dask.run(client, **table, resources={"GPU": 1})


def test_a_killed_worker_loses_nothing_and_counts_nothing_twice(client, tmp_path):
    marker, home = str(tmp_path / "killed"), os.getpid()

    def assassin(message):
        """Ends its own worker once, in the middle of a range, after others have been played."""
        calls = os.environ["CALLS"] = os.environ.get("CALLS", "")[:3000] + "."
        if os.getpid() != home and len(calls) > 3000 and not os.path.exists(marker):
            open(marker, "x").close()
            os.kill(os.getpid(), signal.SIGKILL)
        return message["legal"][-1]

    table = {"game": "catching-farmers", "bots": [assassin, "random"], "players": 4, "games": 800}
    result = cardlab.dask.run(client, **table, tasks=20)
    assert os.path.exists(marker)
    assert result.to_csv() == cardlab.run(**table).to_csv()


def test_a_worker_with_another_version_is_refused_by_name(client):
    address, worker = next(iter(client.scheduler_info()["workers"].items()))
    client.run(lambda: setattr(cardlab, "__version__", "0.0.1"), workers=[address])
    with pytest.raises(
        RuntimeError, match=f"worker {worker['name']} .{address}. has cardlab 0.0.1"
    ):
        cardlab.dask.run(client, **TABLE, games=100)


def test_a_billion_games_are_a_bounded_number_of_tasks(client, monkeypatch):
    submitted = []

    def count(function, starts, ends, **_):
        submitted.extend(zip(starts, ends, strict=True))
        raise InterruptedError

    monkeypatch.setattr(client, "map", count)
    with pytest.raises(InterruptedError):
        cardlab.dask.run(client, **TABLE, games=1e9)
    assert len(submitted) == 1024 and sum(end - start for start, end in submitted) == 250_000_000


def test_every_study_gives_the_bytes_of_a_local_one(client):
    pair = {"a": "memory", "b": "heuristic", "game": "beaver-gang", "field": "heuristic"}
    for study, settings in [
        ("league", {**TABLE, "games": 100}),
        ("compare", {**pair, "max_games": "100k", "seed": 2}),
        ("compare", {**pair, "games": 999}),
        ("compare", {**pair, "playouts": 4}),
        ("exploit", {"game": "bauernfangen:jacks=0/0/0/1", "bot": "heuristic", "hands": 8}),
    ]:
        remote = getattr(cardlab.dask, study)(client, **settings)
        assert remote.to_csv() == getattr(cardlab, study)(**settings).to_csv()


@pytest.mark.parametrize("line", ["out = 'a.csv'", "record = 'a.jsonl'", "shard = '1/2'"])
def test_a_files_outputs_are_not_passed_over(tmp_path, line):
    (tmp_path / "a.toml").write_text(f"game = 'beaver-gang'\nbots = 'random,random'\n{line}")
    for function in (lambda file: cardlab.dask.run(None, file), cardlab.rows):
        with pytest.raises(ValueError, match=f"does not take `{line.split()[0]}`"):
            function(tmp_path / "a.toml")


def test_workers_play_a_module_as_it_is_now(client, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    client.run(lambda: sys.path.insert(0, str(tmp_path)))
    source = tmp_path / "edited.py"
    table = {"game": "catching-farmers", "players": 4, "games": 40}

    def play(text):
        source.write_text(text)
        bots = [importlib.reload(importlib.import_module("edited")).bot, "random"]
        client.run(importlib.import_module, "edited")
        remote = cardlab.dask.run(client, bots=bots, **table).to_csv()
        assert remote == cardlab.run(bots=bots, **table).to_csv()
        return remote

    text = "def bot(message): return message['legal'][{}]"
    assert play(text.format(0)) != play(text.format(-1))
    # This cannot be sent, so a worker has its own, which is still the first.
    locked = "import threading\nLOCK = threading.Lock()\ndef bot(message):\n with LOCK: "
    with pytest.raises(RuntimeError, match="other bots"):
        play(locked + "return message['legal'][-1]")


def test_relative_paths_start_in_the_clients_folder(client, tmp_path, monkeypatch):
    root = Path(__file__).resolve().parents[2]
    shutil.copy(root / "crates/learning/weights/beaver-gang.safetensors", tmp_path / "mine.st")
    shutil.copy(root / "examples/python/beaver_bot.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    table = {**TABLE, "bots": "x,net:weights=[mine.st]", "games": 8}
    table["exec"] = {"x": f"'{sys.executable}' beaver_bot.py"}
    assert cardlab.dask.run(client, **table).to_csv() == cardlab.run(**table).to_csv()


def test_a_policy_is_unpacked_once_on_each_worker(client, tmp_path):
    log = tmp_path / "log"

    class Large:
        def __setstate__(self, state):
            with open(log, "a") as file:
                file.write(".")

        def __getstate__(self):
            return bytes(1000)

        def __call__(self, observations, masks):
            return masks.argmax(axis=1)

    bots = [cardlab.BatchPolicy(Large()), "random"]
    cardlab.dask.run(client, **{**TABLE, "bots": bots}, games=400, tasks=50)
    assert log.read_text() in (".", "..")


def test_another_build_of_one_version_is_refused(client):
    client.run(lambda: setattr(cardlab._core, "BUILD", "other"))
    with pytest.raises(RuntimeError, match=r"has cardlab .* \(build "):
        cardlab.dask.run(client, **TABLE, games=100)
