//! From tallies to rows with intervals, and the results CSV.

use std::cmp::Reverse;
use std::ops::Range;

use cardlab_engine::WIN;
use cardlab_tournament::catalogue::BotId;
use cardlab_tournament::execute::{Scope, Tallies, Tally};
use cardlab_tournament::formats::{Csv, Header, Manifest, RESULTS_FORMAT, SWEEP_PREFIX};
use cardlab_tournament::settings::{By, Seating};
use cardlab_tournament::stats::{ALPHA, Interval, student, wilson};
use cardlab_tournament::text::goal;
use indexmap::{IndexMap, IndexSet};

use super::rows::ResultRow;

/// How one bot, seat or position did at one table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The table's number, from 1.
    pub table: usize,
    /// The bot's label or short spec; `all` in a row that several bots share.
    pub bot: String,
    /// The seat, with [`By::Seat`].
    pub seat: Option<usize>,
    /// The distance from the dealer or starter, with [`By::Position`].
    pub position: Option<usize>,
    /// The kind of round, with [`By::Position`].
    pub phase: String,
    /// How many seats the row covers.
    pub seats: u64,
    /// The games counted; with [`By::Position`], the rounds.
    pub games: u64,
    /// The share of wins per seat, with its 95% interval.
    pub win_rate: Interval,
    /// The score per seat, with its 95% interval.
    pub mean_score: Interval,
    id: Option<BotId>,
}

impl Row {
    /// What the bot is called throughout a sweep or a league.
    pub(crate) fn series(&self) -> &str {
        self.id.as_ref().map_or(&self.bot, |id| &id.series)
    }
}

/// What a run, a league or an experiment file found. It displays as the commands print it.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub(crate) manifest: Manifest,
    pub(super) tallies: Vec<Tally>,
}

impl Results {
    pub(crate) fn new(manifest: &Manifest, tallies: &Tallies) -> Self {
        Self { manifest: manifest.clone(), tallies: tallies.segments.clone() }
    }

    /// The rows of all tables, in the order of the CSV.
    pub fn rows(&self) -> Vec<Row> {
        (0..self.tallies.len()).flat_map(|table| self.rows_of(table)).collect()
    }

    /// The results CSV, as `cardlab run --out` writes it.
    pub fn to_csv(&self) -> String {
        Csv::of(&self.csv_rows()).text
    }

    pub(super) fn csv_rows(&self) -> Vec<ResultRow> {
        let keys = self.swept_keys();
        let has_caveats = !self.manifest.caveats().is_empty();
        let columns = |row: &Row| ResultRow {
            caveat: has_caveats.then(|| self.manifest.tables[row.table - 1].caveats.join(" ")),
            ..self.columns(row, &keys)
        };
        self.rows().iter().map(columns).collect()
    }

    /// The indices of each table that stands alone, and of each league's tables.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let tables = &self.manifest.tables;
        let spans = tables.chunk_by(|a, b| a.is_league && a.group == b.group && a.swept == b.swept);
        spans.scan(0, |start, span| {
            *start += span.len();
            Some(*start - span.len()..*start)
        })
    }

    pub(super) fn swept_keys(&self) -> IndexSet<&String> {
        self.manifest.tables.iter().flat_map(|table| &table.swept).map(|(key, _)| key).collect()
    }

    /// The outside players at a table.
    pub(super) fn programs(&self, header: &Header) -> String {
        let is_seated =
            |name: &str| header.bots.iter().any(|bot| bot.spec.split(':').next() == Some(name));
        self.manifest.programs_text(is_seated)
    }

    pub(crate) fn rounds_at_limit(&self, table: usize) -> u64 {
        self.tallies[table].rounds_at_limit
    }

    /// The games played at the table with this index.
    pub(super) fn games(&self, table: usize) -> u64 {
        self.tallies[table].units * self.manifest.tables[table].block_size()
    }

    pub(super) fn turns_per_round(&self, table: usize) -> f64 {
        let tally = &self.tallies[table];
        let fixed =
            || u128::from(self.games(table)) * u128::from(self.manifest.tables[table].rounds());
        tally.turns as f64 / tally.rounds.unwrap_or_else(fixed) as f64
    }

    /// The rows of the table with this index; none if it has no block yet.
    pub(crate) fn rows_of(&self, table: usize) -> Vec<Row> {
        let header = &self.manifest.tables[table];
        let tally = &self.tallies[table];
        let mut cells: Vec<usize> = (0..tally.cells.len()).collect();
        if header.by == By::Bot {
            cells.sort_by_key(|&cell| {
                // Any number of seats divides `WIN`, so the wins of one seat stay exact.
                let scale = i128::from(WIN) / i128::from(header.seats(cell));
                (Reverse(tally.cells[cell].wins.sum() * scale), &header.bots[cell].name)
            });
        }
        cells.into_iter().filter_map(|cell| row(table + 1, header, tally, cell)).collect()
    }

    fn columns(&self, row: &Row, swept_keys: &IndexSet<&String>) -> ResultRow {
        let table = row.table - 1;
        let header = &self.manifest.tables[table];
        ResultRow {
            game: header.game.clone(),
            players: header.players() as u64,
            bot: row.bot.clone(),
            seats: row.seats,
            games: row.games,
            seed: header.seed,
            win_rate: row.win_rate.estimate,
            win_rate_low: row.win_rate.low(),
            win_rate_high: row.win_rate.high(),
            mean_score: row.mean_score.estimate,
            mean_score_low: row.mean_score.low(),
            mean_score_high: row.mean_score.high(),
            par: 1.0 / header.players() as f64,
            goal: goal(header).to_owned(),
            by: Some(header.by),
            seat: row.seat.map(|seat| seat as u64),
            position: row.position.map(|position| position as u64),
            phase: row.phase.clone(),
            blocks: self.tallies[table].units,
            table_games: Some(self.games(table)),
            deals: Some(header.deals),
            seating: Some(header.seating),
            turns_per_round: self.turns_per_round(table),
            rounds_at_limit: Some(self.rounds_at_limit(table)),
            caveat: None,
            game_spec: header.game_spec.clone(),
            rules_checksum: header.rules_checksum.clone(),
            bot_spec: row.id.as_ref().map(|id| id.spec.clone()).unwrap_or_default(),
            bot_version: row.id.as_ref().map(|id| id.version.clone()).unwrap_or_default(),
            lineup: header.lineup_text(BotId::entry),
            // With commas a spreadsheet would read `1,1` as a number.
            lineup_versions: header.lineup_text(|bot| bot.version.clone()).replace(',', " "),
            programs: self.programs(header),
            title: self.manifest.title.clone(),
            table: Some(row.table as u64),
            group: Some(header.group as u64),
            group_name: header.name.clone(),
            kind: if header.is_league { "league" } else { "run" }.to_owned(),
            series: row.series().to_owned(),
            format: Some(RESULTS_FORMAT),
            others: sweep_columns(header, swept_keys),
        }
    }
}

pub(super) fn sweep_columns(header: &Header, keys: &IndexSet<&String>) -> IndexMap<String, String> {
    let swept = |key: &&String| {
        let value = header.swept.iter().find(|(name, _)| name == *key);
        let column = format!("{SWEEP_PREFIX}{}", key.replace('-', "_"));
        (column, value.map(|(_, value)| value.clone()).unwrap_or_default())
    };
    keys.iter().map(swept).collect()
}

fn row(table: usize, header: &Header, tally: &Tally, cell: usize) -> Option<Row> {
    let players = header.players();
    let id = match header.by {
        By::Bot => Some(&header.bots[cell]),
        By::Seat if header.seating == Seating::Fixed => Some(header.bot(cell)),
        _ => (header.bots.len() == 1).then(|| &header.bots[0]),
    };
    let scope = Scope::of(header, cell);
    let blocks = tally.units;
    let mut games = Some(blocks * scope.games).filter(|&games| games > 0)?;
    let sums = &tally.cells[cell];
    // The seats of one bot cannot both win, so it is their joint share that is like a proportion.
    let mut share = wilson(&sums.wins, blocks, scope.games as f64 * f64::from(WIN), ALPHA);
    let mut mean_score = student(&sums.score, blocks, (scope.games * scope.seats) as f64, ALPHA);
    // Where blocks differ in their rounds, a mean over rounds is a ratio of two sums.
    if let Some([wins, points]) = tally.per_round.get(2 * cell..2 * cell + 2) {
        games = wins.count();
        share = wins.share(f64::from(WIN))?;
        mean_score = points.mean(1.0)?;
    }
    // A bot in every seat wins every game, and in a game that sums to zero it scores nothing.
    if scope.seats == players as u64 && blocks >= 2 {
        share.bounds = Some((1.0, 1.0));
        if sums.score.is_all_zero() {
            mean_score.bounds = Some((0.0, 0.0));
        }
    }
    let phase = (header.by == By::Position).then(|| header.phases[cell / players].0.clone());
    Some(Row {
        table,
        bot: id.map_or("all".to_owned(), |id| id.name.clone()),
        seat: (header.by == By::Seat).then_some(cell),
        position: phase.is_some().then_some(cell % players),
        phase: phase.unwrap_or_default(),
        seats: scope.seats,
        games,
        win_rate: share.map(|share| share / scope.seats as f64),
        mean_score,
        id: id.cloned(),
    })
}

/// Whether some of the metrics come from a file in which idle turns were counted.
pub(super) fn is_diluted(tally: &Tally) -> bool {
    !tally.ratios.is_empty() && tally.rounds_trimmed.unwrap_or(0) < tally.rounds_at_limit
}
