"""The page of `analyse`, in a real browser."""

import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
LABEL = "</script><b id=x>&amp;"
CARDLAB = [sys.executable, "-m", "cardlab"]


def command(folder, *words, program=CARDLAB):
    return subprocess.run([*program, *words], cwd=folder, check=True, capture_output=True).stdout


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    faults = []

    def visit(path, width):
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request))
        page.goto(path.as_uri())
        return page

    yield visit
    assert not faults


@pytest.mark.parametrize("width", [1200, 360])
@pytest.mark.parametrize(
    ("game", "known"), [("catching-farmers", 4), ("beaver-gang", 2), ("golf", 0)]
)
def test_a_game_is_stepped_through(visit, tmp_path, game, known, width):
    game += ":rounds=2"
    bots = ["--bots", f"[{LABEL}]=memory,random", "--players", "5"]
    command(tmp_path, "run", "--game", game, *bots, "--games", "5", "--record", "games.jsonl")
    analyse = ["analyse", "games.jsonl", "--index", "2", "--adviser", "memory", "--out"]
    command(tmp_path, *analyse, "game.html")
    rows = list(csv.DictReader(io.StringIO(command(tmp_path, *analyse, "-").decode())))
    record = json.loads((tmp_path / "games.jsonl").read_text().splitlines()[2])
    page = visit(tmp_path / "game.html", width)

    def place():
        return page.inner_text("#place")

    assert LABEL in page.inner_text("#table") and page.locator("#x").count() == 0
    page.keyboard.press("ArrowRight")
    page.click("#next")
    page.click("#back")
    assert place() == "Round 1 of 2, move 2"
    page.click("#round")
    assert place() == "Round 2 of 2, move 1"
    page.keyboard.press("End")
    totals = page.locator(".seat small").all_inner_texts()
    assert totals == [f"total {score}" for score in record["scores"]]

    mistakes = [row for row in rows if float(row["loss_low"] or 0) > 0]
    assert page.locator("#course circle").count() == len(mistakes) > 0
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("m")
    assert "a mistake" in page.inner_text("#verdict")
    page.locator("#course circle").last.click()
    (mistake,) = [m for m in mistakes if place() == f"Round {m['round']} of 2, move {m['move']}"]
    own = [row for row in rows if all(row[key] == mistake[key] for key in ("round", "move"))]
    shown = [line.split("\t") for line in page.locator("#values tr").all_inner_texts()[1:]]
    assert [cells[0] for cells in shown] == [row["action"] for row in own]
    values = [float(cells[1].replace("\N{MINUS SIGN}", "-")) for cells in shown]
    assert values == pytest.approx([float(row["value"]) for row in own], abs=0.0051)
    assert page.inner_text("tr.played td") == mistake["action"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.click("#first")
    other = (int(rows[0]["seat"]) + 1) % 5
    assert page.locator(".seat .card.down").count() == 0
    page.select_option("#viewer", str(other))
    assert page.locator(".seat .card:not(.down)").count() == known
    assert page.locator("#values tr").count() == 0
    told = page.locator("#events li").all_inner_texts()
    private = [line for line in told if " sees " in line or " gets " in line]
    assert bool(private) == bool(known)
    assert all(line.startswith(f"seat {other} ") for line in private)


def test_a_game_without_a_drawing_shows_its_text_picture(visit, tmp_path):
    own = ["cargo", "run", "-q", "--manifest-path", ROOT / "Cargo.toml", "--example", "own_game"]
    own.append("--")
    run = ["run", "--game", "kuhn-poker", "--bots", "honest,random", "--games", "2"]
    command(tmp_path, *run, "--record", "games.jsonl", program=own)
    command(tmp_path, "analyse", "games.jsonl", "--out", "game.html", program=own)
    page = visit(tmp_path / "game.html", 360)
    everything = page.inner_text("#table pre")
    page.keyboard.press("v")
    assert "seat 1: " in everything and page.inner_text("#table pre") not in ("", everything)
    assert page.locator(".card").count() == 0
