# Made by crates/python/signatures.py. Do not edit.
"""Studies on a Dask cluster. Each gives the result of the local function of its name.

All also take `tasks`, the number of ranges into which the work is cut, at most 4096 however many
games there are. Dask's own `retries` and `resources` are passed on to each task. A task uses one
thread and returns only its tallies. A `file` must be readable by every worker.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, cast

from ._bots import Player
from ._cluster import play
from ._parameters import Vary
from ._requests import Count, Path
from ._results import Analysis, Comparison, Exploitation, Ratings, Result, Tuning

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["analyse", "compare", "exploit", "league", "rate", "run", "tune"]


def run(
    client: Client,
    file: Path | None = None,
    *,
    game: Path | None = None,
    bots: Player | Iterable[Player] | None = None,
    players: Count | None = None,
    games: Count | None = None,
    seed: Count | None = None,
    deals: Literal["duplicate", "independent"] | None = None,
    seating: Literal["rotate", "fixed"] | None = None,
    by: Literal["bot", "seat", "position"] | None = None,
    league: bool | None = None,
    name: str | None = None,
    title: str | None = None,
    threads: Count | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    restart: bool | None = None,
    shard: str | None = None,
    record: Path | None = None,
    rows: Path | None = None,
    per: Literal["game", "round", "move"] | None = None,
    metrics: Path | bool | None = None,
    exec: Mapping[str, str] | str | None = None,
    move_timeout: float | None = None,
    exec_log: Path | None = None,
    allow_exec: bool | None = None,
    sweep: Mapping[str, Any] | None = None,
    python: Mapping[str, Player] | None = None,
    progress: bool | None = None,
    tasks: int | None = None,
    retries: int | None = None,
    resources: Mapping[str, float] | None = None,
) -> Result:
    """`cardlab.run` on the client's cluster."""
    return cast(Result, play("run", locals()))


def compare(
    client: Client,
    a: Player | None = None,
    b: Player | None = None,
    *,
    file: Path | None = None,
    game: Path | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    deals: Literal["duplicate", "independent"] | None = None,
    field: Player | Iterable[Player] | None = None,
    games: Count | None = None,
    max_games: Count | None = None,
    plan: float | None = None,
    on: Literal["wins", "lead"] | None = None,
    above: float | None = None,
    margin: float | None = None,
    alpha: float | None = None,
    playouts: Count | None = None,
    title: str | None = None,
    threads: Count | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    restart: bool | None = None,
    shard: str | None = None,
    exec: Mapping[str, str] | str | None = None,
    move_timeout: float | None = None,
    exec_log: Path | None = None,
    allow_exec: bool | None = None,
    python: Mapping[str, Player] | None = None,
    progress: bool | None = None,
    tasks: int | None = None,
    retries: int | None = None,
    resources: Mapping[str, float] | None = None,
) -> Comparison:
    """`cardlab.compare` on the client's cluster."""
    return cast(Comparison, play("compare", locals()))


def tune(
    client: Client,
    bot: Player | None = None,
    *,
    file: Path | None = None,
    game: Path | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    deals: Literal["duplicate", "independent"] | None = None,
    vary: Vary | None = None,
    field: Player | Iterable[Player] | None = None,
    games: Count | None = None,
    confirm: Count | None = None,
    on: Literal["wins", "lead"] | None = None,
    above: float | None = None,
    margin: float | None = None,
    alpha: float | None = None,
    playouts: Count | None = None,
    title: str | None = None,
    threads: Count | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    restart: bool | None = None,
    exec: Mapping[str, str] | str | None = None,
    move_timeout: float | None = None,
    exec_log: Path | None = None,
    allow_exec: bool | None = None,
    python: Mapping[str, Player] | None = None,
    progress: bool | None = None,
    tasks: int | None = None,
    retries: int | None = None,
    resources: Mapping[str, float] | None = None,
) -> Tuning:
    """`cardlab.tune` on the client's cluster."""
    return cast(Tuning, play("tune", locals()))


def rate(
    client: Client,
    file: Path | None = None,
    *,
    game: Path | None = None,
    bots: Player | Iterable[Player] | None = None,
    players: Count | None = None,
    games: Count | None = None,
    seed: Count | None = None,
    deals: Literal["duplicate", "independent"] | None = None,
    anchor: Player | None = None,
    title: str | None = None,
    threads: Count | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    restart: bool | None = None,
    shard: str | None = None,
    exec: Mapping[str, str] | str | None = None,
    move_timeout: float | None = None,
    exec_log: Path | None = None,
    allow_exec: bool | None = None,
    python: Mapping[str, Player] | None = None,
    progress: bool | None = None,
    tasks: int | None = None,
    retries: int | None = None,
    resources: Mapping[str, float] | None = None,
) -> Ratings:
    """`cardlab.rate` on the client's cluster."""
    return cast(Ratings, play("rate", locals()))


def league(
    client: Client,
    file: Path | None = None,
    *,
    game: Path | None = None,
    bots: Player | Iterable[Player] | None = None,
    players: Count | None = None,
    games: Count | None = None,
    seed: Count | None = None,
    deals: Literal["duplicate", "independent"] | None = None,
    seating: Literal["rotate", "fixed"] | None = None,
    by: Literal["bot", "seat", "position"] | None = None,
    name: str | None = None,
    title: str | None = None,
    threads: Count | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    restart: bool | None = None,
    shard: str | None = None,
    record: Path | None = None,
    rows: Path | None = None,
    per: Literal["game", "round", "move"] | None = None,
    metrics: Path | bool | None = None,
    exec: Mapping[str, str] | str | None = None,
    move_timeout: float | None = None,
    exec_log: Path | None = None,
    allow_exec: bool | None = None,
    sweep: Mapping[str, Any] | None = None,
    python: Mapping[str, Player] | None = None,
    progress: bool | None = None,
    tasks: int | None = None,
    retries: int | None = None,
    resources: Mapping[str, float] | None = None,
) -> Result:
    """`cardlab.league` on the client's cluster."""
    return cast(Result, play("league", locals()))


def analyse(
    client: Client,
    file: Path,
    *,
    seed: Count | None = None,
    index: Count | None = None,
    table: Count | None = None,
    round: Count | None = None,
    move: Count | None = None,
    seat: Count | None = None,
    bot: str | None = None,
    games: Count | None = None,
    adviser: Player | None = None,
    samples: Count | None = None,
    threads: Count | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    restart: bool | None = None,
    shard: str | None = None,
    progress: bool | None = None,
    tasks: int | None = None,
    retries: int | None = None,
    resources: Mapping[str, float] | None = None,
) -> Analysis:
    """`cardlab.analyse` on the client's cluster."""
    return cast(Analysis, play("analyse", locals()))


def exploit(
    client: Client,
    *,
    game: Path | None = None,
    players: Count | None = None,
    games: Count | None = None,
    seed: Count | None = None,
    deals: Literal["duplicate", "independent"] | None = None,
    bot: Player | None = None,
    method: Literal["exact", "learn"] | None = None,
    hands: Count | None = None,
    steps: Count | None = None,
    aim: Literal["win", "points"] | None = None,
    save: Path | None = None,
    threads: Count | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    restart: bool | None = None,
    shard: str | None = None,
    exec: Mapping[str, str] | str | None = None,
    move_timeout: float | None = None,
    exec_log: Path | None = None,
    allow_exec: bool | None = None,
    python: Mapping[str, Player] | None = None,
    progress: bool | None = None,
    tasks: int | None = None,
    retries: int | None = None,
    resources: Mapping[str, float] | None = None,
) -> Exploitation:
    """`cardlab.exploit` on the client's cluster."""
    return cast(Exploitation, play("exploit", locals()))
