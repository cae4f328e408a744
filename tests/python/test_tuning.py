import dataclasses
import runpy
from pathlib import Path

import numpy as np
import pytest

import cardlab

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/python/beaver_bot.py"
choose = runpy.run_path(str(EXAMPLE))["choose"]
TABLE = {"game": "beaver-gang", "field": "heuristic", "players": 2, "games": 600, "confirm": 300}


def knocker(message, knock_at=36):
    return choose(message["seat"], message["view"], message["legal"], knock_at)


class Knocker:
    def __init__(self, knock_at=36):
        self.knock_at = knock_at

    def act(self, message):
        return knocker(message, self.knock_at)


@dataclasses.dataclass(frozen=True)
class Frozen:
    knock_at: int = 36
    name: str = "knocker"
    act = Knocker.act


def test_a_function_a_class_and_an_object_are_tuned_alike():
    bots = [knocker, Knocker, Knocker(), Frozen()]
    tunings = [cardlab.tune(bot, vary={"knock_at": [10, 36]}, **TABLE) for bot in bots]
    for tuning in tunings:
        assert (tuning.values, tuning.verdict) == ({"knock_at": 10}, "better")
        assert (tuning.rows()[0]["start"], tuning.tuned) == (
            "knocker:knock-at=36",
            "knocker:knock-at=10",
        )
    assert len({tuning.rows()[0]["win_rate_a"] for tuning in tunings}) == 1
    assert bots[2].knock_at == 36 and "<img" in tunings[0]._repr_html_()


def test_values_have_the_type_of_their_start():
    seen = set()

    def pick(observation, mask, share=0.5, last=False, word="1"):
        seen.add((share, last, word))
        return np.flatnonzero(mask)[-1 if last else 0]

    vary = {"share": (0, 1), "last": [False, True], "word": ["1", "2"]}
    table = {"game": "catching-farmers", "field": "random", "games": 1200, "confirm": 20}
    cardlab.tune(cardlab.Policy(pick), vary=vary, **table)
    shares, lasts, words = map(set, zip(*seen, strict=True))
    assert len(shares) > 10 and lasts == {False, True} and words == {"1", "2"}


def test_an_unknown_parameter_is_named():
    with pytest.raises(ValueError, match="unknown parameter `knok`; it has: knock_at"):
        cardlab.tune(Knocker, vary={"knok": (0, 9)}, **TABLE)


def test_files_and_keywords_give_the_same_studies(tmp_path):
    file = tmp_path / "a.toml"
    top = "game = 'beaver-gang'\ngames = 2000\n"
    table = {"game": "beaver-gang", "games": 2000}

    file.write_text(top + "study = 'rate'\nbots = 'memory,random,heuristic'\nanchor = 'random'")
    ratings = cardlab.rate(bots=["memory", "random", "heuristic"], anchor="random", **table)
    assert ratings.to_csv() == cardlab.rate(file).to_csv() == cardlab.run(file).to_csv()
    assert list(ratings.to_pandas()["bot"]) == ["memory", "heuristic", "random"]

    file.write_text(top + "study = 'tune'\nbot = 'heuristic'\nvary = 'knock=5..12'")
    tuning = cardlab.tune("heuristic", vary={"knock": range(5, 13)}, **table)
    assert tuning.to_csv() == cardlab.tune(file=file).to_csv()

    file.write_text(top + "study = 'compare'\na = 'memory'\nb = 'random'\nfield = 'random'")
    comparison = cardlab.compare("memory", "random", field="random", above=0.9, **table)
    assert comparison.to_csv() == cardlab.compare(file=file, above=0.9).to_csv()
    assert comparison.verdict == "not-better"


def test_a_python_bot_is_rated_and_can_be_the_anchor():
    bot = Knocker(10)
    rows = cardlab.rate(game="beaver-gang", bots=[bot, "random"], anchor=bot, games=200).rows()
    assert (rows[0]["bot"], rows[0]["elo"]) == ("knocker", 0) and rows[1]["elo"] < -100


def test_a_choice_arrives_and_comes_back_as_the_object_given():
    marker = object()
    choices = [None, 3, "3", "models/b", "a:b,[c", (1, 2), Path("x/y"), marker]
    seen = []

    def picky(message, Depth=3):
        seen.append(Depth)
        return knocker(message, 10 if Depth is best else 36)

    for best in (None, choices[3], marker):
        tuning = cardlab.tune(picky, vary={"Depth": choices}, **{**TABLE, "games": 2400})
        assert list(tuning.values) == ["Depth"] and tuning.values["Depth"] is best
    assert {id(each) for each in seen} == {id(each) for each in choices}

    seen.clear()
    table = {"game": "beaver-gang", "bots": "picky:depth={d},random", "games": 2}
    cardlab.run(**table, python={"picky": picky}, sweep={"d": [None, 3]})
    assert set(seen) == {None, 3}
