//! What a rating found, as numbers, as a CSV and as text.

use std::fmt;
use std::ops::RangeInclusive;

use cardlab_engine::printable;
use cardlab_tournament::catalogue::BotId;
use cardlab_tournament::execute::Summary;
use cardlab_tournament::formats::{Csv, Header, Manifest, RESULTS_FORMAT, as_written};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::{Interval, Misfit, Standing};
use cardlab_tournament::text::{cells, columns, elo, percent, setting, warning_lines};
use indexmap::IndexMap;

use super::rows::RateRow;

/// How one bot is rated.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rating {
    /// Its label or short spec.
    pub bot: String,
    /// The games in which it had a seat.
    pub games: u64,
    /// Its share of the wins per seat in those, with a 95% interval.
    pub win_rate: Interval,
    /// A seat's chance to win goes with `10^(elo / 400)`. The 95% interval has no bounds if the
    /// games give none, as for a bot that never won.
    pub elo: Interval,
    /// From 1. Equal ratings share one.
    pub rank: usize,
    /// The ranks that hold its true one with a chance of at least 95%.
    pub ranks: RangeInclusive<usize>,
    /// If the model fits it badly: the bot in whose company it fits worst, and its win rate there
    /// minus the model's.
    pub misfit: Option<(String, f64)>,
    id: BotId,
    seats: f64,
    is_linked: bool,
}

/// What a rating found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Ratings {
    /// Best first. After a stop, a bot that has not played has none.
    pub rows: Vec<Rating>,
    /// The games of all tables together.
    pub games: u64,
    rounds_at_limit: Option<u64>,
    caveats: Vec<String>,
    anchor: Option<String>,
    /// The first, for what all have in common.
    table: Header,
    lineups: usize,
    /// A value for `--bots`.
    entries: String,
    programs: String,
    title: String,
}

/// A sentence on where the model fits these rows worst, if it fits any badly.
pub(super) fn misfit_text<'a>(rows: impl IntoIterator<Item = &'a RateRow>) -> Option<String> {
    let misses = rows.into_iter().filter_map(|row| Some((row, row.misfit?)));
    let (row, miss) = misses.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
    Some(format!(
        "The model fits badly: at tables with {}, the win rate of {} is {} {} than the ratings \
         predict. So they depend on who else is rated; a league shows each pairing.",
        row.misfit_beside,
        row.bot,
        percent(miss.abs()).replace('%', " points"),
        if miss > 0.0 { "higher" } else { "lower" },
    ))
}

impl Ratings {
    pub(super) fn new(
        manifest: &Manifest,
        standings: Vec<Standing>,
        blocks: u64,
        rounds_at_limit: Option<u64>,
        anchor: Option<String>,
    ) -> Self {
        let bots = bots(manifest);
        let rating = |standing: Standing| Rating {
            bot: bots[standing.bot].name.clone(),
            games: standing.games,
            win_rate: standing.win_rate,
            elo: standing.elo,
            rank: standing.rank,
            ranks: standing.ranks,
            misfit: standing
                .misfit
                .map(|Misfit { beside, miss }| (bots[beside].name.clone(), miss)),
            id: bots[standing.bot].clone(),
            seats: standing.seats,
            is_linked: standing.is_linked,
        };
        let mut rows: Vec<Rating> = standings.into_iter().map(rating).collect();
        rows.sort_by_key(|row| row.rank);
        Self {
            rows,
            games: blocks * manifest.tables[0].block_size(),
            anchor,
            table: manifest.tables[0].clone(),
            rounds_at_limit,
            caveats: manifest.caveats(),
            lineups: manifest.tables.len(),
            entries: bots.values().map(|bot| bot.entry()).collect::<Vec<_>>().join(","),
            programs: manifest.programs_text(|_| true),
            title: manifest.title.clone(),
        }
    }

    /// The CSV of `cardlab rate --out`.
    pub fn to_csv(&self) -> String {
        self.csv().text
    }

    pub(super) fn columns(&self) -> Vec<RateRow> {
        let table = &self.table;
        let columns = |row: &Rating| RateRow {
            game: table.game.clone(),
            players: table.players(),
            bot: row.bot.clone(),
            games: row.games,
            seed: table.seed,
            win_rate: row.win_rate.estimate,
            win_rate_low: row.win_rate.low(),
            win_rate_high: row.win_rate.high(),
            elo: row.elo.estimate,
            elo_low: row.elo.low(),
            elo_high: row.elo.high(),
            rank: row.rank,
            rank_low: *row.ranks.start(),
            rank_high: *row.ranks.end(),
            misfit: row.misfit.as_ref().map(|&(_, miss)| as_written(miss)),
            misfit_beside: row.misfit.clone().map(|(bot, _)| bot).unwrap_or_default(),
            seats: row.seats,
            anchor: self.anchor.clone().unwrap_or_default(),
            total_games: self.games,
            lineups: self.lineups,
            deals: table.deals,
            game_spec: table.game_spec.clone(),
            rules_checksum: table.rules_checksum.clone(),
            bot_spec: row.id.spec.clone(),
            bot_version: row.id.version.clone(),
            bots: self.entries.clone(),
            programs: self.programs.clone(),
            title: self.title.clone(),
            format: RESULTS_FORMAT,
            rounds_at_limit: self.rounds_at_limit,
            caveat: self.caveats.join(" "),
        };
        self.rows.iter().map(columns).collect()
    }
}

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |row: &Rating| {
            let [rating, bounds] = cells(&row.elo, elo);
            let bounds = if row.is_linked { bounds } else { "unbounded".to_owned() };
            let ranks = format!("{} to {}", row.ranks.start(), row.ranks.end());
            let mut line = vec![row.bot.clone(), rating, bounds, row.rank.to_string(), ranks];
            line.extend(cells(&row.win_rate, percent));
            line.push(grouped(row.games));
            line
        };
        let interval = "95% interval";
        let names = ["bot", "elo", interval, "rank", "could be", "win rate", interval, "games"];
        let zero = self.anchor.as_deref().unwrap_or("the mean");
        let fit = misfit_text(&self.columns());
        let text = format!(
            "{}, {} line-up{}\n\n{}\nA seat's chance to win goes with 10^(elo / 400), and {zero} is at 0. Par is {}.\n{}\n",
            setting(&self.table, self.games),
            self.lineups,
            if self.lineups == 1 { "" } else { "s" },
            columns(&names, 1, self.rows.iter().map(line)),
            percent(1.0 / self.table.players() as f64),
            fit.as_deref().unwrap_or("These games show no bad fit of the model."),
        );
        f.write_str(&printable(&(text + &warning_lines(self.rounds_at_limit, &self.caveats))))
    }
}

/// All bots by their names, in the order of those.
pub(super) fn bots(manifest: &Manifest) -> IndexMap<&str, &BotId> {
    let all = manifest.tables.iter().flat_map(|table| &table.bots);
    let mut bots: IndexMap<_, _> = all.map(|bot| (bot.name.as_str(), bot)).collect();
    bots.sort_keys();
    bots
}

impl Summary for Ratings {
    fn csv(&self) -> Csv {
        Csv::of(&self.columns())
    }

    fn notes(&self) -> Vec<String> {
        let unlinked = self.rows.iter().filter(|row| !row.is_linked);
        let names: Vec<&str> = unlinked.map(|row| row.bot.as_str()).collect();
        let names = names.join(", ");
        let cause = format!(
            "the games do not bound the rating of {names}, since one side never won against the \
             other, so it is only a guess. More games may cure that"
        );
        match &self.anchor {
            _ if names.is_empty() => Vec::new(),
            Some(_) => vec![cause],
            None => vec![format!(
                "{cause}. The guess shifts all ratings alike, which their bounds leave out; --anchor avoids that"
            )],
        }
    }
}
