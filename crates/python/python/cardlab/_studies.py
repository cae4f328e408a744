# Made by crates/python/signatures.py. Do not edit.
"""The studies, played in this process. An exception's `partial` has any results so far."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, cast

from ._bots import Player
from ._local import play, stream_rows
from ._parameters import Vary
from ._requests import Count, Path
from ._results import (
    Analysis,
    Comparison,
    Exploitation,
    Ratings,
    Result,
    Training,
    Tuning,
    Variants,
)

if TYPE_CHECKING:
    import pandas as pd


def run(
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
) -> Result:
    """Play many games, and report win rates with intervals.

    Args:
        file: An experiment file. A keyword overrides it.
        game: The game, with any options: beaver-gang:rounds=4.
        bots: One bot for each seat, each SPEC or LABEL=SPEC: mc:samples=200,heuristic.
        players: The number of seats. The last bot is repeated to fill them.
        games: The games of each table, rounded up to whole blocks: 1000000, 1_000_000, 1e6, 1M or
            50k. The default is 10k.
        seed: Decides the deals. It is below 2^53, and each study has its own deals for one seed.
            The default is 1.
        deals: Whether the games of a block share their deals. The default is duplicate.
        seating: Whether the bots take turns in the seats, or sit in the order given. The default is
            rotate.
        by: What the results have a row for. The default is bot.
        league: Play each bot against a table of each other bot. The default is false.
        name: What the table is called in the results.
        title: A title for the results.
        threads: The number of threads, which never changes a result. All cores are used unless it
            is given.
        out: Write the results to this file as a CSV, and keep a checkpoint beside it meanwhile. A -
            is standard output, in place of the table.
        resume: Go on from the checkpoint beside `out`, or start if there is none.
        restart: Drop any checkpoint beside `out`.
        shard: Play only part K of N, counted from 1, and write a shard for `merge` to `out`.
        record: Write every game to this file, as JSON Lines.
        rows: Write a flat CSV of the games to this file.
        per: What the CSV of `rows` has a row for. The default is game.
        metrics: Write a CSV of how each bot plays: rounds won, knocks, Jacks taken and so on. True
            only counts them.
        exec: Make an outside program available as a bot of this name. It can be given several
            times.
        move_timeout: How many seconds an outside program may take for a move. The default is 10.
        exec_log: Add what outside programs write to standard error to this file.
        allow_exec: Let an experiment file start the programs that it names.
        sweep: The values of each swept setting or placeholder.
        python: Python bots by the names that specs give them.
        progress: Whether to show the progress.
    """
    return cast(Result, play("run", locals()))


def compare(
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
) -> Comparison:
    """Find out whether bot A is better than bot B, and stop as soon as that is known.

    The keywords that are not listed here are as for `run`.

    Args:
        a: The first bot.
        b: The second bot.
        players: The number of seats. It is 4, or the nearest that the game allows, unless it is
            given.
        field: The other seats' bots. The last fills the table. Without any, they are B.
        games: Play exactly so many games with each bot, for an estimate to publish. Without it, the
            comparison goes on until its verdict.
        max_games: Give up after so many games with each bot. The default is 1M.
        plan: Play only a short pilot, and say how many games and how much time it takes to show a
            difference of this size, with and without playouts. 0.02 is two percentage points.
        on: What decides: the share of games won, or the lead, which is the points ahead of the
            other seats' mean. The default is wins.
        above: Ask whether the difference is more than this, which may be negative: 0.005 is half a
            point of win rate.
        margin: The largest difference that counts as equivalent. Unless it is given, that is 0.005
            in win rate, or 0.1 points of lead.
        alpha: The chance of a false verdict. The default is 0.05.
        playouts: Play only A's games, and value each move in which B would differ by so many pairs
            of playouts. That takes much of the luck out, so it needs fewer games. The default is 0.
    """
    return cast(Comparison, play("compare", locals()))


def tune(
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
) -> Tuning:
    """Find good values for a bot's parameters, and confirm them on fresh deals.

    The keywords that are not listed here are as for `run`.

    Args:
        bot: The bot as it starts.
        players: The number of seats. It is 4, or the nearest that the game allows, unless it is
            given.
        vary: The parameters to vary: NAME for all its values, NAME=LOW..HIGH or NAME=A/B. A program
            gets a value through {NAME} in its command.
        field: The other seats' bots. The last fills the table. Without any, they are the bot as it
            starts.
        games: The most games that the search may play. The default is 100k.
        confirm: The games for each bot in the closing comparison. Unless it is given, that is a
            tenth of `games`, and at least 1,000.
        on: What decides: the share of games won, or the lead, which is the points ahead of the
            other seats' mean. The default is wins.
        above: Ask whether the difference is more than this, which may be negative: 0.005 is half a
            point of win rate.
        margin: The largest difference that counts as equivalent. Unless it is given, that is 0.005
            in win rate, or 0.1 points of lead.
        alpha: The chance of a false verdict. The default is 0.05.
        playouts: Value each move in which a candidate differs from the best guess so far by so many
            pairs of playouts. That takes much of the luck out, so it needs fewer games. The default
            is 0.
    """
    return cast(Tuning, play("tune", locals()))


def rate(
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
) -> Ratings:
    """Rate any number of bots at mixed tables, with intervals for ratings and ranks.

    The keywords that are not listed here are as for `run`.

    Args:
        bots: The 2 to 100 bots to rate, each SPEC or LABEL=SPEC.
        players: The number of seats. It is 4, or the nearest that the game allows, unless it is
            given.
        games: The games of all tables together. The default is 10k.
        anchor: The label or spec of the bot whose rating is 0. Without one, the mean is 0.
    """
    return cast(Ratings, play("rate", locals()))


def league(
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
) -> Result:
    """Play each bot against a table of each other bot, and rank them.

    The keywords that are not listed here are as for `run`.

    Args:
        bots: The 2 to 100 bots to rank, each SPEC or LABEL=SPEC.
        players: The number of seats. It is 4, or the nearest that the game allows, unless it is
            given.
        games: The games for each pair of one bot and a table of another. The default is 10k.
        seating: A league takes only the default. The default is rotate.
        by: A league takes only the default. The default is bot.
    """
    return cast(Result, play("league", locals()))


def analyse(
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
) -> Analysis:
    """Value the moves of a game or a position, or find where a bot loses points.

    The keywords that are not listed here are as for `run`.

    Args:
        file: A file of records, or a position.
        seed: Decides the worlds, and the sample of games. The default is 1.
        index: The game's number, from 0. Without it, the first game is taken.
        table: Only games of the table with this number, from 1.
        round: Only the round with this number, from 1.
        move: Only the move with this number in its round, from 1.
        seat: Only the moves of this seat, from 0.
        bot: Add up the losses and habits of the player that has this name in the records. In games
            saved by `play`, you are `you`.
        games: How many of that bot's games to sample, rounded up to whole blocks. The default is
            200.
        adviser: How all seats are taken to play on: as `net` or as a rule-based bot. Unless it is
            given, that is `net` at the tables of its training, and else `memory`.
        samples: The worlds for each decision. Unless it is given, that is 2,000 for one decision,
            and 128 for each of many.
        out: Write a CSV, or to FILE.html the game as a page. A - is standard output.
    """
    return cast(Analysis, play("analyse", locals()))


def exploit(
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
) -> Exploitation:
    """Find what a best reply gains against a table of one bot.

    The keywords that are not listed here are as for `run`.

    Args:
        players: The number of seats. It is 4, or the nearest that the game allows, unless it is
            given.
        games: For a learned reply: the fresh games that measure it. The default is 10k.
        bot: The bot in all other seats.
        method: How to find the reply. A learned one is a lower bound, for any bot. Unless it is
            given, the other settings decide, and else it is exact where all deals can be listed.
        hands: For an exact reply in Catching Farmers: the hands to solve, rounded up so that all
            positions count alike. The default is 200.
        steps: For a learned reply: the decisions to train on, starting from `net`. The default is
            20M.
        aim: For a learned reply: what it plays for. The default is points.
        save: For a learned reply: write its weights to this file.
    """
    return cast(Exploitation, play("exploit", locals()))


def train(
    *,
    game: Path | Iterable[Path] | None = None,
    seed: Count | None = None,
    players: int | str | Iterable[int] | None = None,
    field: Player | Iterable[Player] | None = None,
    among: Player | Iterable[Player] | None = None,
    teacher: Player | None = None,
    start: Path | None = None,
    aim: Literal["win", "points"] | None = None,
    steps: Count | None = None,
    layers: int | str | Iterable[int] | None = None,
    learning_rate: float | None = None,
    entropy: float | None = None,
    log: Path | None = None,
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
) -> Training:
    """Train a network for the bot `net`, by self-play or against a field.

    The keywords that are not listed here are as for `run`.

    Args:
        game: The game. Several specs of one game, with commas between, share a network.
        players: The numbers of seats, all equally likely. It is 4, or the nearest that the game
            allows, unless it is given.
        field: Seat one learner with these bots, of which the last fills the table. Without any, the
            learner has all seats.
        among: Draw one of these bots for each game, to fill the other seats. `self` is the learner.
        teacher: Seat this bot in the learner's place, and learn to choose as it does.
        start: Start from this file of weights, or with `net` or `large` from shipped ones.
        aim: What the learner plays for. It is the win, but points in a rules file whose rounds sum
            to zero, as poker's do.
        steps: The learner's decisions, forced ones not counted. They are 40M, but 60M in a rules
            file, and 100M in one for two players.
        layers: The units of the two hidden layers. They are 256,64, or those of the weights that it
            starts from, which can grow.
        learning_rate: The highest learning rate. It is 0.0015, but 0.002 in self-play of two seats
            that may mix. With `from` it is half that.
        entropy: The entropy coefficient at the start. More explores longer. The default depends on
            the game.
        log: Write the learning curve to this file as a CSV, for `report`.
        out: Write the weights to this file, and keep a checkpoint beside it meanwhile.
    """
    return cast(Training, play("train", locals()))


def balance(
    file: Path | None = None,
    *,
    game: Path | Iterable[Path] | None = None,
    games: Count | None = None,
    seed: Count | None = None,
    players: int | str | Iterable[int] | None = None,
    steps: Count | None = None,
    trainings: Count | None = None,
    save: Path | None = None,
    title: str | None = None,
    threads: Count | None = None,
    out: Path | None = None,
    resume: bool | None = None,
    restart: bool | None = None,
    sweep: Mapping[str, Any] | None = None,
    progress: bool | None = None,
) -> Variants:
    """Show what a change of the rules does to length, fairness and luck.

    The keywords that are not listed here are as for `run`.

    Args:
        game: The games, with commas between. Each with each number of seats is a variant, and the
            first is the base.
        games: The games of each table, shared among the trainings. The default is 10k.
        players: The numbers of seats. It is 4, or the nearest that a game allows, unless it is
            given.
        steps: The size of each training. For a rough answer in about a minute, give 200k, with 2k
            games. The default is 4M.
        trainings: How many players are trained for each variant. More make the intervals narrower.
            The default is 4.
        save: Keep the weights in this folder. Those that are there already are not trained again.
    """
    return cast(Variants, play("balance", locals()))


def rows(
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
    chunk_rows: int = 1_000_000,
) -> Iterator[pd.DataFrame]:
    """Yields the rows of `cardlab run --rows` as they are played, in chunks of whole blocks.

    Args:
        chunk_rows: About how many rows a chunk has.
    """
    return stream_rows(locals())
