//! The command that reproduces a table.

use cardlab_tournament::formats::{CompareRow, LossRow, MetricRow, TuneRow};
use cardlab_tournament::settings::{Measure, Method};

use crate::read::{Comparison, Estimated, Ratings, Reply, Scoreboard};

pub(crate) const PYTHON: &str = "It seats a Python bot, so no command can repeat it.";

/// A command, or why there is none.
type Command = Result<String, &'static str>;

/// Words as a POSIX shell reads them back.
pub fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let is_plain = |word: &str| {
        !word.is_empty()
            && !word.starts_with('=')
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:/=+".contains(c))
    };
    let quoter = shlex::Quoter::new().allow_nul(true);
    let words = words.into_iter().map(|word| {
        if is_plain(word) { word.into() } else { quoter.quote(word).unwrap_or_default() }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// A command in the making.
struct Words {
    words: Vec<String>,
    arguments: Vec<String>,
    obstacle: Option<&'static str>,
}

impl Words {
    fn new(command: &str) -> Self {
        let words = vec!["cardlab".to_owned(), command.to_owned()];
        Self { words, arguments: Vec::new(), obstacle: None }
    }

    fn need(&mut self, value: &str) {
        if value.is_empty() {
            self.obstacle = Some("The file has lost a column, so no command can be given.");
        }
    }

    fn argument(mut self, value: &str) -> Self {
        self.need(value);
        self.arguments.push(value.to_owned());
        self
    }

    fn flag(mut self, name: &str, value: impl ToString) -> Self {
        let value = value.to_string();
        self.need(&value);
        // A label may start with a hyphen, and must not pass for a flag.
        if value.starts_with('-') {
            self.words.push(format!("--{name}={value}"));
        } else {
            self.words.extend([format!("--{name}"), value]);
        }
        self
    }

    fn option(self, name: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |words, value| words.flag(name, value))
    }

    fn unless_default<T: Default + PartialEq + ToString>(self, name: &str, value: T) -> Self {
        self.option(name, Some(value).filter(|value| *value != T::default()))
    }

    fn seed(mut self, seed: u64, is_rounded: bool) -> Self {
        if is_rounded {
            self.obstacle =
                Some("The seed was rounded when the file was saved, so no command can be given.");
        }
        self.flag("seed", seed)
    }

    fn programs(mut self, programs: &str) -> Self {
        let programs = shlex::split(programs).unwrap_or_default();
        let mut commands = programs.iter().filter_map(|program| program.split_once('='));
        if commands.any(|(_, command)| command.starts_with("python:")) {
            self.obstacle = Some(PYTHON);
        }
        programs.into_iter().fold(self, |words, program| words.flag("exec", program))
    }

    /// What `compare` and `tune` share, but for the seed.
    fn question(self, row: &CompareRow) -> Self {
        self.flag("game", &row.game_spec)
            .flag("players", row.players)
            .flag("field", &row.field_specs)
            .unless_default("deals", row.deals)
            .flag("alpha", row.alpha)
            .unless_default::<Measure>("on", row.on.unwrap_or_default())
            .option("above", row.above)
            .option("margin", row.above.is_none().then_some(row.margin))
            .programs(&row.programs)
    }

    fn finish(mut self) -> Command {
        if self.arguments.iter().any(|argument| argument.starts_with('-')) {
            self.words.push("--".to_owned());
            self.words.extend(self.arguments);
        } else {
            self.words.splice(2..2, self.arguments);
        }
        self.obstacle.map_or_else(|| Ok(shell_words(self.words.iter().map(String::as_str))), Err)
    }
}

pub(crate) fn of_run(table: &Scoreboard) -> Command {
    let terms = &table.terms;
    if table.lineup.is_empty() {
        return Err("The file has lost its `lineup` column, so no command can be given.");
    }
    Words::new("run")
        .flag("game", &terms.game_spec)
        .flag("bots", &table.lineup)
        .flag("games", terms.games)
        .seed(terms.seed, table.is_seed_rounded)
        .unless_default("deals", terms.deals)
        .unless_default("seating", terms.seating)
        .unless_default("by", terms.by)
        .programs(&terms.programs)
        .finish()
}

pub(crate) fn of_comparison(comparison: &Comparison) -> Command {
    let row = &comparison.row;
    Words::new("compare")
        .argument(&row.a_spec)
        .argument(&row.b_spec)
        .question(row)
        .flag(if comparison.is_sequential() { "max-games" } else { "games" }, row.max_games)
        .seed(row.seed, comparison.is_seed_rounded)
        .finish()
}

pub(crate) fn of_tuning(tuning: &TuneRow, confirmation: &Comparison) -> Command {
    let row = &confirmation.row;
    Words::new("tune")
        .argument(&row.b_spec)
        .flag("vary", &tuning.vary)
        .question(row)
        .flag("games", tuning.budget)
        .flag("confirm", row.max_games)
        .seed(row.seed, confirmation.is_seed_rounded)
        .finish()
}

pub(crate) fn of_ratings(study: &Ratings) -> Command {
    let row = &study.ratings[0].row;
    Words::new("rate")
        .flag("game", &row.game_spec)
        .flag("players", row.players)
        .flag("bots", &row.bots)
        .unless_default("anchor", row.anchor.clone())
        .flag("games", row.total_games)
        .seed(row.seed, study.is_seed_rounded)
        .unless_default("deals", row.deals)
        .programs(&row.programs)
        .finish()
}

pub(crate) fn of_reply(Reply { row, is_seed_rounded, .. }: &Reply) -> Command {
    let words = Words::new("exploit")
        .flag("game", &row.game_spec)
        .flag("players", row.players)
        .flag("bot", &row.bot_spec)
        .flag("method", row.method)
        .programs(&row.programs)
        .seed(row.seed, *is_seed_rounded);
    if row.method == Method::Exact {
        return words.option("hands", row.hands).finish();
    }
    words
        .option("steps", row.steps)
        .unless_default("aim", row.aim.clone())
        .option("games", row.games)
        .unless_default("deals", row.deals.unwrap_or_default())
        .finish()
}

pub(crate) fn of_metrics(Estimated { row, is_seed_rounded, .. }: &Estimated<MetricRow>) -> Command {
    Words::new("run")
        .flag("game", &row.game_spec)
        .flag("bots", &row.lineup)
        .flag("games", row.games)
        .seed(row.seed, *is_seed_rounded)
        .unless_default("deals", row.deals)
        .unless_default("seating", row.seating)
        .programs(&row.programs)
        .flag("metrics", "metrics.csv")
        .finish()
}

pub(crate) fn of_losses(Estimated { row, is_seed_rounded, .. }: &Estimated<LossRow>) -> Command {
    Words::new("analyse")
        .argument(&row.records)
        .flag("bot", &row.bot)
        .option("table", row.table)
        .option("index", row.index)
        .flag("games", row.games)
        .flag("adviser", &row.adviser)
        .flag("samples", row.samples)
        .seed(row.seed, *is_seed_rounded)
        .finish()
}
