"""The pages of `analyse` and `report`, in real browsers."""

import csv
import io
import json
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from marionette_driver import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
LABEL = "</script><b id=x>&amp;"
OWN = ("file:", "data:", "about:")
CARDLAB = [sys.executable, "-m", "cardlab"]


def command(folder, *words, program=CARDLAB):
    return subprocess.run([*program, *words], cwd=folder, check=True, capture_output=True).stdout


def analysed(folder, game, bots="random"):
    """The page of one game of four, and the rows of its values."""
    table = ["--game", game, "--bots", bots, "--players", "4", "--games", "4"]
    command(folder, "run", *table, "--record", "games.jsonl")
    analyse = ["analyse", "games.jsonl", "--adviser", "heuristic", "--samples", "64", "--out"]
    command(folder, *analyse, "game.html")
    rows = list(csv.DictReader(io.StringIO(command(folder, *analyse, "-").decode())))
    return folder / "game.html", rows


def mistakes_in(rows):
    mistakes = [row for row in rows if float(row["loss_low"] or 0) > 0]
    return sorted(mistakes, key=lambda row: -float(row["loss"]))


def shown(page):
    return page.evaluate("location.hash")


def address(row):
    return f"#round={row['round']}&move={row['move']}"


@pytest.fixture(scope="module")
def golf(tmp_path_factory):
    return analysed(tmp_path_factory.mktemp("golf"), "golf", "random,heuristic")


@pytest.fixture(scope="module")
def beavers(tmp_path_factory):
    return analysed(tmp_path_factory.mktemp("beavers"), "beaver-gang", "random,heuristic")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    faults = []

    def visit(path, width):
        page = browser.new_page(viewport={"width": width, "height": 700}, has_touch=width < 500)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(OWN) or faults.append(request))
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
        return re.sub(r" \(\w+\)", "", page.inner_text("#place"))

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
    best = (max if game.startswith("catching") else min)(record["scores"])
    assert f"seat {record['scores'].index(best)} " in page.inner_text("#outcome")
    last_scores = page.locator("#scores tr").nth(2).locator("td").all_inner_texts()[1:]
    assert last_scores == [str(score) for score in record["rounds"][1]["scores"]]
    assert ("Jacks count plus" in page.inner_text("#table")) == game.startswith("catching")

    mistakes = [row for row in rows if float(row["loss_low"] or 0) > 0]
    assert page.locator("#course circle").count() == len(mistakes) > 0
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("m")
    assert "a mistake" in page.inner_text("#verdict")
    page.locator("#course circle").last.click()
    (mistake,) = [m for m in mistakes if place() == f"Round {m['round']} of 2, move {m['move']}"]
    own = [row for row in rows if all(row[key] == mistake[key] for key in ("round", "move"))]
    listed = page.locator("#values code").all_inner_texts()
    assert sorted(listed) == sorted(row["action"] for row in own)
    assert listed[:2] == [mistake["better"], mistake["action"]]
    assert page.inner_text("tr.played code") == mistake["action"]
    assert page.inner_text("tr.better code") == mistake["better"]
    gain = page.locator("tr.better td").nth(1).inner_text()
    assert float(gain) == pytest.approx(float(mistake["loss"]), abs=0.0051)
    assert f"chose to {mistake['words']}." in page.inner_text("#verdict")
    assert f"by {gain[1:]} points" in page.inner_text("#verdict")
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


@pytest.mark.parametrize("come_back", ["go_back", "reload"])
def test_a_seats_view_comes_back_as_it_was(visit, beavers, come_back):
    page = visit(beavers[0], 1200)
    page.select_option("#viewer", "2")
    page.click("#round")
    page.click("#next")
    before = page.inner_text("body")
    assert shown(page) == "#round=2&move=2&seat=2"
    if come_back == "go_back":
        page.goto("about:blank")
    getattr(page, come_back)()
    assert page.inner_text("body") == before and page.input_value("#viewer") == "2"
    assert page.locator(".seat .card.down").count() >= 12


def test_a_seat_is_shown_nothing_of_what_is_to_come(visit, golf):
    path, rows = golf
    page = visit(path, 1200)
    page.goto(f"{path.as_uri()}#round=3&move=1&seat=0")
    page.wait_for_selector("#so-far")
    past = [row for row in mistakes_in(rows) if row["seat"] == "0" and int(row["round"]) < 3]
    assert len(page.locator("#course circle title").all()) == len(past) > 0
    links = page.eval_on_selector_all("#mistakes a", "links => links.map((link) => link.hash)")
    assert links == [address(row) + "&seat=0" for row in past]
    assert page.locator("#scores tr").count() == 4 and "winner" not in page.inner_text("body")


def test_mistakes_are_listed_and_sized_by_cost(visit, golf):
    path, rows = golf
    mistakes = mistakes_in(rows)
    page = visit(path, 1200)
    radii = page.eval_on_selector_all("circle", "dots => dots.map((dot) => dot.r.baseVal.value)")
    assert radii == sorted(radii, reverse=True)
    assert len(set(radii)) == len({row["loss"] for row in mistakes})
    cost = sum(float(row["loss"]) for row in mistakes if row["seat"] == "0")
    assert page.locator("#totals td").nth(3).inner_text() == f"{cost:.2f}"
    page.click("#worst")
    assert shown(page) == address(mistakes[0])
    page.locator("#mistakes a").nth(1).click()
    page.wait_for_selector(f"#place:text('move {mistakes[1]['move']}')")
    page.keyboard.press("End")
    page.click("#previous-mistake")
    last = max(mistakes, key=lambda row: (int(row["round"]), int(row["move"])))
    assert shown(page) == address(last)


def test_each_dot_opens_its_move_on_a_phone(visit, golf):
    path, rows = golf
    mistakes = mistakes_in(rows)
    page = visit(path, 390)
    assert len(mistakes) > 50
    opened = set()
    for dot in page.locator("#course circle").all():
        box = dot.bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert dot.text_content().startswith(page.inner_text("#place").replace(" of 9", "") + ":")
        opened.add(shown(page))
    assert opened == {address(row) for row in mistakes}


def test_a_phone_shows_the_verdict_and_keeps_still(visit, beavers):
    page = visit(beavers[0], 390)
    facts = page.evaluate(
        """() => FRAMES.map((_, at) => {
            go(at);
            const sizes = [...document.querySelectorAll(".card.long")].map(
                (card) => parseFloat(getComputedStyle(card).fontSize));
            return {
                top: byId("table").offsetTop,
                text: Math.min(99, ...sizes),
                fits: byId("now").scrollHeight <= byId("now").clientHeight,
                width: document.documentElement.scrollWidth,
                verdict: byId("verdict").textContent,
            };
        })"""
    )
    assert len({each["top"] for each in facts}) == 1 and facts[0]["top"] < 600
    assert min(each["text"] for each in facts) == 12
    assert all(each["fits"] and each["width"] <= 390 for each in facts)
    assert any("there was no other move" in each["verdict"] for each in facts)
    for control in page.locator("nav button, nav select").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44


def test_the_keyboard_steps_and_keeps_its_focus(visit, golf):
    page = visit(golf[0], 1200)
    page.keyboard.press("Space")
    assert shown(page) == "#round=1&move=2"
    page.focus("#back")
    page.keyboard.press("Space")
    assert shown(page) == "#round=1&move=1"
    assert page.get_attribute("#back", "aria-disabled") == "true"
    stops = []
    for _ in range(12):
        stops.append(page.evaluate("document.activeElement.id || document.activeElement.tagName"))
        page.keyboard.press("Tab")
    assert stops[:2] == ["back", "next"] and "circle" not in stops


def test_a_rules_file_has_slots_and_words(visit, tmp_path):
    path, rows = analysed(tmp_path, "skyjo:rounds=1")
    page = visit(path, 390)
    slots = page.locator(".seat").first.locator(".slot").all_inner_texts()
    assert slots[:5] == ["0", "3", "6", "9", "1"]
    page.click("#worst")
    assert f"chose to {mistakes_in(rows)[0]['words']}." in page.inner_text("#verdict")
    assert " in slot " in page.inner_text("#verdict")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize(("width", "scrolls"), [(390, True), (1200, False)])
def test_a_wide_table_of_a_report_says_that_it_scrolls(visit, tmp_path, width, scrolls):
    bots = ",".join(f"heuristic:knock={knock}" for knock in range(5, 11))
    league = ["league", "--game", "beaver-gang", "--bots", bots, "--games", "40"]
    command(tmp_path, *league, "--out", "league.csv")
    command(tmp_path, "report", "league.csv", "--out", "league.html")
    page = visit(tmp_path / "league.html", width)
    assert (page.locator(".more").first.evaluate("sign => sign.clientWidth") > 100) == scrolls
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.fixture
def firefox(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    firefox = Marionette(bin=program, headless=True, port=port, gecko_log=str(tmp_path))
    firefox.start_session()
    yield firefox
    firefox.quit(in_app=False, clean=True)


def test_firefox_shows_the_same_and_comes_back_to_it(firefox, beavers):
    path, rows = beavers

    def find(selector):
        return firefox.find_element("css selector", selector)

    firefox.navigate(path.as_uri())
    find("#worst").click()
    assert f"chose to {mistakes_in(rows)[0]['words']}." in find("#verdict").text
    find("#viewer option[value='2']").click()
    find("body").send_keys(Keys.HOME, Keys.ARROW_RIGHT)
    before = find("main").text
    assert firefox.get_url().endswith("#round=1&move=2&seat=2")
    firefox.navigate("about:blank")
    for come_back in (firefox.go_back, firefox.refresh):
        come_back()
        assert find("main").text == before and find("#viewer").get_property("value") == "2"
        assert len(firefox.find_elements("css selector", ".seat .card.down")) >= 12
