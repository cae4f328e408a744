"""Writes the package's study functions and exports, from the settings that Rust declares.

Run it after a setting has changed, with the package built: `python crates/python/signatures.py`.
"""

import json
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from cardlab import _core

PACKAGE = Path(__file__).parent / "python" / "cardlab"
WIDTH = 100

TYPES = {
    "switch": "bool",
    "count": "Count",
    "counts": "int | str | Iterable[int]",
    "real": "float",
    "seconds": "float",
    "text": "str",
    "game": "Path",
    "bot": "Player",
    "bots": "Player | Iterable[Player]",
    "ranges": "Vary",
    "file": "Path",
    "shard": "str",
    "programs": "Mapping[str, str] | str",
}

HEADER = """# Made by crates/python/signatures.py. Do not edit.
\"""{doc}\"""

from __future__ import annotations

from collections.abc import Iterable, {iterator}Mapping
from typing import TYPE_CHECKING, Any, Literal, cast

from ._bots import Player
from {runner}
from ._parameters import Vary
from ._requests import Count, Path
from ._results import {classes}

if TYPE_CHECKING:
    {late}
"""
PACKAGE_START = """# Made by crates/python/signatures.py. Do not edit.
\"""A fast, careful toolkit for research on card games with hidden information.

>>> result = run(game="beaver-gang", bots=["memory", "heuristic"], players=4, games=1000)
>>> result.rows()[0]["games"]
1000
\"""

from . import _core, _learning, dask
"""
PACKAGE_MIDDLE = """
__version__: str = _core.VERSION

_learning.register()

"""
# What the package offers beside the studies and their findings.
OFFERED = {
    "_bots": ["BatchPolicy", "Bot", "Policy", "Searcher"],
    "_learning": ["LAYOUT_VERSION", "env", "self_play_env", "vector_env"],
    "_local": ["merge"],
    "_match": ["Match"],
}
# Their trainings have no part that could go to another machine.
LOCAL_ONLY = {"train", "balance"}
SEVERAL_GAMES = {"train", "balance"}
LOCAL = """The studies, played in this process. An exception's `partial` has any results so far."""
CLUSTER = """Studies on a Dask cluster. Each gives the result of the local function of its name.

All also take `tasks`, the number of ranges into which the work is cut, at most 4096 however many
games there are. Dask's own `retries` and `resources` are passed on to each task. A task uses one
thread and returns only its tallies. A `file` must be readable by every worker.
"""


class Keyword(NamedTuple):
    name: str
    annotation: str
    help: str = ""
    default: str = "None"

    def declaration(self) -> str:
        optional = " | None" if self.default == "None" else ""
        default = f" = {self.default}" if self.default else ""
        return f"{self.name}: {self.annotation}{optional}{default}"


STAR = Keyword("*", "")
EXPERIMENT = Keyword("file", "Path", "An experiment file. A keyword overrides it.")
RECORDS = Keyword("file", "Path", "A file of records, or a position.", default="")
SWEEP = Keyword("sweep", "Mapping[str, Any]", "The values of each swept setting or placeholder.")
PYTHON = Keyword("python", "Mapping[str, Player]", "Python bots by the names that specs give them.")
PROGRESS = Keyword("progress", "bool", "Whether to show the progress.")
CHUNK_ROWS = Keyword("chunk_rows", "int", "About how many rows a chunk has.", "1_000_000")
CLIENT = Keyword("client", "Client", default="")
OF_CLUSTER = [
    Keyword("tasks", "int"),
    Keyword("retries", "int"),
    Keyword("resources", "Mapping[str, float]"),
]


def keyword(setting: dict[str, Any]) -> Keyword:
    form = setting["form"]
    default = f" The default is {setting['default']}." if setting["default"] else ""
    if setting["name"] == "metrics":
        return Keyword("metrics", "Path | bool", f"{setting['help']} True only counts them.")
    annotation = TYPES[form] if isinstance(form, str) else f"Literal{json.dumps(form['word'])}"
    name = "start" if setting["name"] == "from" else setting["name"]
    return Keyword(name, annotation, setting["help"] + default)


def keywords(study: dict[str, Any]) -> list[Keyword]:
    settings = [keyword(setting) for setting in study["settings"]]
    if study["name"] in SEVERAL_GAMES:
        games = {"annotation": "Path | Iterable[Path]"}
        settings = [each._replace(**games) if each.name == "game" else each for each in settings]
    first = [each for each in settings if each.name in study["positional"]]
    named = [each for each in settings if each not in first]
    file = {"none": [], "records": [RECORDS]}.get(study["input"], [EXPERIMENT])
    sweep = [SWEEP] if study["input"] == "tables" else []
    python = [PYTHON] if any(each.name == "exec" for each in settings) else []
    start = [*first, STAR, *file] if first else [*file, STAR]
    return [*start, *named, *sweep, *python, PROGRESS]


def without_help(arguments: list[Keyword], known: list[Keyword]) -> list[Keyword]:
    return [each._replace(help="") if each in known else each for each in arguments]


def function(name: str, about: str, arguments: list[Keyword], returns: str, call: str) -> str:
    lines = [f"def {name}("]
    lines += [f"    {'*' if each == STAR else each.declaration()}," for each in arguments]
    helps = [
        textwrap.fill(
            f"{each.name}: {each.help}", WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 12
        )
        for each in arguments
        if each.help
    ]
    doc = "\n".join([f"{about}\n\n    Args:", *helps, "    "]) if helps else about
    return "\n".join([*lines, f") -> {returns}:", f'    """{doc}"""', f"    return {call}\n"])


def listed(names: list[str]) -> str:
    """The lines of a list in brackets, in the order that ruff wants."""
    in_order = sorted(names, key=lambda name: (not name.strip('"').isupper(), name))
    return "".join(f"    {name},\n" for name in in_order)


def package(classes: set[str], functions: list[str]) -> str:
    """`__init__.py`, which offers each study and its findings."""
    offered = {**OFFERED, "_results": [*classes, "Metrics"], "_studies": [*functions, "rows"]}
    imports = [f"from .{module} import (\n{listed(names)})\n" for module, names in offered.items()]
    names = [f'"{name}"' for names in [*offered.values(), ["dask"]] for name in names]
    return "".join([PACKAGE_START, *imports, PACKAGE_MIDDLE, f"__all__ = [\n{listed(names)}]\n"])


def sources() -> dict[Path, str]:
    studies = json.loads(_core.declarations())
    local, cluster, local_classes, cluster_classes, names = [], [], set(), set(), []
    for study in studies:
        name = study["name"]
        findings = "Result" if study["findings"] == "Results" else study["findings"]
        call = f'cast({findings}, play("{name}", locals()))'
        about, arguments = f"{study['about']}.", keywords(study)
        if study is not studies[0]:
            about += "\n\n    The keywords that are not listed here are as for `run`."
            arguments = without_help(arguments, keywords(studies[0]))
        local.append(function(name, about, arguments, findings, call))
        local_classes.add(findings)
        if name not in LOCAL_ONLY:
            shared = without_help(keywords(study), keywords(study))
            about = f"`cardlab.{name}` on the client's cluster."
            cluster.append(function(name, about, [CLIENT, *shared, *OF_CLUSTER], findings, call))
            cluster_classes.add(findings)
            names.append(name)
    about = "Yields the rows of `cardlab run --rows` as they are played, in chunks of whole blocks."
    arguments = without_help(keywords(studies[0]), keywords(studies[0]))
    returns = "Iterator[pd.DataFrame]"
    local.append(
        function("rows", about, [*arguments, CHUNK_ROWS], returns, "stream_rows(locals())")
    )
    local_header = HEADER.format(
        doc=LOCAL,
        iterator="Iterator, ",
        runner="._local import play, stream_rows",
        classes=f"(\n{listed([*local_classes])})",
        late="import pandas as pd",
    )
    cluster_header = HEADER.format(
        doc=CLUSTER,
        iterator="",
        runner="._cluster import play",
        classes=", ".join(sorted(cluster_classes)),
        late=f"from distributed import Client\n\n__all__ = {json.dumps(sorted(names))}",
    )
    return {
        PACKAGE / "__init__.py": package(local_classes, [study["name"] for study in studies]),
        PACKAGE / "_studies.py": "\n\n".join([local_header, *local]),
        PACKAGE / "dask.py": "\n\n".join([cluster_header, *cluster]),
    }


if __name__ == "__main__":
    for path, text in sources().items():
        path.write_text(text, encoding="utf-8")
