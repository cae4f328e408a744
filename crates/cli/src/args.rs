//! The command line. Values stay text here: the tournament reads them as it reads a file's.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};

/// Research on card games with hidden information.
#[derive(Parser)]
#[command(name = "cardlab", version, max_term_width = 100)]
#[command(
    after_help = "Example:\n  cardlab run --game catching-farmers --bots mc,memory,heuristic,random --games 100k"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play many games, and report win rates with intervals
    #[command(after_help = "Examples:
  cardlab run --game catching-farmers --bots mc,memory,heuristic,random --games 1M --out results.csv
  cardlab run --game beaver-gang:rounds=4 --bots bold=heuristic:knock=14,heuristic --players 5
  cardlab run experiments/knock.toml --out knock.csv --resume")]
    Run(RunArgs),
    /// Find out whether bot A is better than bot B, and stop as soon as that is known
    #[command(
        after_help = "Example:\n  cardlab compare heuristic:knock=14 heuristic --game beaver-gang --field memory"
    )]
    Compare(CompareArgs),
    /// Play each bot against a table of each other bot, and rank them
    #[command(
        after_help = "Example:\n  cardlab league --game beaver-gang --bots random,heuristic,memory --games 100k"
    )]
    League(RunArgs),
    /// Add up the shards of a run
    #[command(after_help = "Example:\n  cardlab merge shards/*.json --out results.csv")]
    Merge(MergeArgs),
    /// Turn results into a page of tables and plots
    #[command(after_help = "Example:\n  cardlab report results.csv --out report.html --svg plots")]
    Report(ReportArgs),
    /// Find what the exact best reply gains against a table of one bot
    #[command(
        after_help = "Example:\n  cardlab exploit --game catching-farmers --bot heuristic --hands 40"
    )]
    Exploit(ExploitArgs),
    /// Measure the speed of this machine
    #[command(
        after_help = "Example:\n  cardlab bench --game catching-farmers --bots random,mc --out bench.csv"
    )]
    Bench(BenchArgs),
    /// Show a game move by move, or check a file of records
    #[command(after_help = "Examples:
  cardlab replay games.jsonl --index 17 --seat 2
  cardlab replay games.jsonl --check
  cardlab replay --game beaver-gang --bots mc,memory --seed 1 --index 17")]
    Replay(ReplayArgs),
    /// Take a seat among the bots
    #[command(
        after_help = "Example:\n  cardlab play --game beaver-gang --bots mc,memory --memory-aid"
    )]
    Play(PlayArgs),
    /// Show the games and bots, with their options and defaults
    #[command(after_help = "Example:\n  cardlab list beaver-gang")]
    List {
        /// Only this game
        game: Option<String>,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  cardlab completions bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Flags that were given, by their names in experiment files.
pub type Flags<'a> = Vec<(&'static str, &'a str)>;

fn given<'a, const N: usize>(flags: [(&'static str, &'a Option<String>); N]) -> Flags<'a> {
    flags.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?))).collect()
}

#[derive(Args)]
pub struct TableArgs {
    /// The game, with any options: beaver-gang:rounds=4
    #[arg(long, value_name = "SPEC")]
    pub game: Option<String>,
    /// One bot for each seat, each SPEC or LABEL=SPEC: mc:samples=200,heuristic
    #[arg(long, value_name = "SPEC,…")]
    pub bots: Option<String>,
    /// Repeat the last bot to fill N seats [in a league: 4]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    players: Option<String>,
    /// Below 2^53 [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Whether a block's games share their deals: duplicate (default) or independent
    #[arg(long, value_name = "KIND")]
    deals: Option<String>,
    /// rotate (default), or fixed in the order given
    #[arg(long, value_name = "KIND")]
    seating: Option<String>,
    #[command(flatten)]
    programs: ProgramArgs,
}

impl TableArgs {
    pub fn flags(&self) -> Flags<'_> {
        let Self { game, bots, players, seed, deals, seating, programs } = self;
        let own = given([
            ("game", game),
            ("bots", bots),
            ("players", players),
            ("seed", seed),
            ("deals", deals),
            ("seating", seating),
        ]);
        [own, programs.flags()].concat()
    }
}

#[derive(Args)]
pub struct ProgramArgs {
    /// Make an outside program available as the bot NAME; repeatable
    #[arg(long, value_name = "NAME=COMMAND")]
    exec: Vec<String>,
    /// How long an outside program may take for a move [default: 10]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    move_timeout: Option<String>,
}

impl ProgramArgs {
    pub fn flags(&self) -> Flags<'_> {
        let programs = self.exec.iter().map(|program| ("exec", program.as_str()));
        programs.chain(given([("move-timeout", &self.move_timeout)])).collect()
    }
}

#[derive(Args)]
pub struct OutputArgs {
    /// Never changes a result [default: all cores]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub threads: Option<String>,
    /// Write a CSV; - is standard output, in place of the table
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub out: Option<String>,
}

impl OutputArgs {
    pub fn flags(&self) -> Flags<'_> {
        given([("threads", &self.threads), ("out", &self.out)])
    }
}

#[derive(Args)]
pub struct RunArgs {
    /// An experiment file, whose keys are these flags' names; a flag overrides it
    #[arg(value_name = "FILE.toml")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    /// For each table: 1000000, 1_000_000, 1e6, 1M or 50k [default: 10k]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    /// A row for each bot (default), seat or position
    #[arg(long, value_name = "WHAT")]
    by: Option<String>,
    #[command(flatten)]
    output: OutputArgs,
    /// Write every game as JSON Lines
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    record: Option<String>,
    /// Write a flat CSV with a row for each seat and game
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    rows: Option<String>,
    /// Whether --rows has a row for each game (default) or round
    #[arg(long, value_name = "WHAT")]
    per: Option<String>,
    /// Go on from the checkpoint beside --out, or start if there is none
    #[arg(long, conflicts_with = "restart")]
    resume: bool,
    /// Drop the checkpoint beside --out
    #[arg(long)]
    restart: bool,
    /// Play part K of N, and write a shard for `merge` to --out
    #[arg(long, value_name = "K/N")]
    shard: Option<String>,
}

impl RunArgs {
    pub fn flags(&self) -> Flags<'_> {
        let Self { games, by, record, rows, per, shard, .. } = self;
        let own = given([
            ("games", games),
            ("by", by),
            ("record", record),
            ("rows", rows),
            ("per", per),
            ("shard", shard),
        ]);
        let switches = [("resume", self.resume), ("restart", self.restart)]
            .into_iter()
            .filter(|switch| switch.1);
        [
            self.table.flags(),
            self.output.flags(),
            own,
            switches.map(|(key, _)| (key, "true")).collect(),
        ]
        .concat()
    }
}

#[derive(Args)]
pub struct CompareArgs {
    /// The first bot
    pub a: String,
    /// The second bot
    pub b: String,
    /// The game, with any options
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// The other seats' bots; the last fills the table
    #[arg(long, value_name = "SPEC,…")]
    field: String,
    /// The number of seats [default: 4]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    players: Option<String>,
    /// Play exactly so many games with each bot, for an estimate to publish
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    /// Give up after so many games with each bot [default: 1M]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_games: Option<String>,
    /// The largest difference in win rate that counts as equivalent [default: 0.005]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    margin: Option<String>,
    /// The chance of a false verdict [default: 0.05]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    alpha: Option<String>,
    /// Its deals are apart from those of `run` [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// duplicate (default) or independent
    #[arg(long, value_name = "KIND")]
    deals: Option<String>,
    #[command(flatten)]
    programs: ProgramArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl CompareArgs {
    pub fn flags(&self) -> Flags<'_> {
        let Self { players, games, max_games, margin, alpha, seed, deals, .. } = self;
        let sizes = given([("players", players), ("games", games), ("max-games", max_games)]);
        let method =
            given([("margin", margin), ("alpha", alpha), ("seed", seed), ("deals", deals)]);
        [
            vec![("game", self.game.as_str()), ("field", &self.field)],
            sizes,
            method,
            self.programs.flags(),
            self.output.flags(),
        ]
        .concat()
    }
}

#[derive(Args)]
pub struct MergeArgs {
    /// Every shard of one run, in any order
    #[arg(required = true, value_name = "SHARD")]
    pub shards: Vec<PathBuf>,
    /// Write the results CSV; - is standard output, in place of the table
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct ReportArgs {
    /// CSVs of run, league or merge; one of bench adds a plot against the time a move
    #[arg(required = true, value_name = "RESULTS.csv")]
    pub files: Vec<PathBuf>,
    /// Write the page; - is standard output
    #[arg(long, value_name = "FILE", required_unless_present = "svg")]
    pub out: Option<PathBuf>,
    /// Save each plot as an SVG file in this folder
    #[arg(long, value_name = "FOLDER")]
    pub svg: Option<PathBuf>,
}

#[derive(Args)]
pub struct ExploitArgs {
    /// The game, with any options
    #[arg(long, value_name = "SPEC")]
    pub game: String,
    /// A rule-based bot that uses no chance
    #[arg(long, value_name = "SPEC")]
    pub bot: String,
    /// The number of seats
    #[arg(long, value_name = "N", default_value = "4")]
    pub players: String,
    /// How many hands to solve
    #[arg(long, value_name = "N", default_value = "200")]
    pub hands: String,
    /// Decides the hands
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: String,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct BenchArgs {
    /// Only this game
    #[arg(long, value_name = "SPEC")]
    pub game: Option<String>,
    /// Only these bots, each at a table of its own
    #[arg(long, value_name = "SPEC,…")]
    pub bots: Option<String>,
    /// The number of seats [default: 4]
    #[arg(long, value_name = "N")]
    pub players: Option<usize>,
    /// Only on so many threads [default: one, and all]
    #[arg(long, value_name = "N")]
    pub threads: Option<String>,
    /// About how long to measure at most
    #[arg(long, value_name = "N", default_value_t = 18, value_parser = clap::value_parser!(u64).range(1..=3600))]
    pub seconds: u64,
    /// Write a CSV; - is standard output, in place of the table
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct ReplayArgs {
    /// A file of records, or an experiment file (.toml) to play the game again
    pub file: Option<PathBuf>,
    /// The game's number, from 0 [default: the first]
    #[arg(long, value_name = "N")]
    pub index: Option<u64>,
    /// The table's number, from 1 [default: the first]
    #[arg(long, value_name = "N")]
    pub table: Option<u64>,
    /// Show only what this seat knows
    #[arg(long, value_name = "N")]
    pub seat: Option<usize>,
    /// Check every record against the rules
    #[arg(long, requires = "file", conflicts_with_all = ["index", "table", "seat"])]
    pub check: bool,
    /// Has no effect, so that a run's flags can be pasted here
    #[arg(long, hide = true)]
    games: Option<String>,
    #[command(flatten)]
    pub run: TableArgs,
}

#[derive(Args)]
pub struct PlayArgs {
    /// The game, with any options
    #[arg(long, value_name = "SPEC")]
    pub game: String,
    /// The other players [default: three of memory]
    #[arg(long, value_name = "SPEC,…")]
    pub bots: Option<String>,
    /// Repeat the last bot to fill N seats, yours included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    pub players: Option<u8>,
    /// Your seat
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seat: usize,
    /// Decides the deals [default: a new one each time]
    #[arg(long, value_name = "N")]
    pub seed: Option<String>,
    /// Keep showing what you have seen
    #[arg(long)]
    pub memory_aid: bool,
    /// The search bot that gives hints [default: mc:samples=2000]
    #[arg(long, value_name = "SPEC")]
    pub adviser: Option<String>,
    /// Save the game, for `replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub programs: ProgramArgs,
}
