"""Measures each twin beside its Rust game, on one thread: python3 benches/twins.py"""

from functools import partial

from measuring import ROOT, build, games_per_second, side_by_side

# The games that the twin and the Rust game each play in about a second.
SIZES = {
    "catching-farmers": (3000, 1_000_000),
    "beaver-gang": (3000, 600_000),
    "golf": (400, 50_000),
}


def main() -> None:
    build()
    side_by_side(
        [
            (
                f"{game}, {bot}",
                "its twin",
                partial(games_per_second, game, bot, in_rust, 1),
                partial(
                    games_per_second, f"[{ROOT}/crates/scripting/games/{game}.lua]", bot, in_lua, 1
                ),
            )
            for game, (in_lua, in_rust) in SIZES.items()
            for bot in ["random", "heuristic"]
        ],
        ROOT / "results" / "speed" / "twins.csv",
    )


if __name__ == "__main__":
    main()
