//! The rows of a results file, gathered into the tables at which they were played.

use cardlab_engine::{InputError, excerpt, one_line};
use cardlab_report::document::interval;
use cardlab_report::sheet::{Line, Sheet, plain_spaces};
use cardlab_tournament::formats::SWEEP_PREFIX;
use cardlab_tournament::settings::{By, Deals, Seating};
use cardlab_tournament::stats::Interval;
use indexmap::IndexMap;

use super::rows::ResultRow;

/// A row is tried in so many of the latest copies of its table.
const COPIES_TRIED: usize = 64;

/// How one bot, seat or position did.
pub(crate) struct Standing {
    /// The bot, or the seat or position.
    pub name: String,
    /// What it is called throughout a sweep or a league.
    pub series: String,
    /// The bot's full spec and its version.
    pub bot: String,
    pub seats: u64,
    pub win_rate: Interval,
    pub mean_score: Interval,
}

/// All that identifies a table: what decides its games, and its place in its run. Rows of several
/// runs may have been pasted into one sheet, each with its table 1. Titles identify nothing.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Terms {
    pub group: u64,
    pub number: u64,
    pub is_league: bool,
    pub game_spec: String,
    pub rules_checksum: Option<String>,
    pub players: u64,
    pub games: u64,
    pub seed: u64,
    pub deals: Deals,
    pub seating: Seating,
    pub by: By,
    /// With plain spaces.
    lineup: String,
    pub programs: String,
    /// The keys and values of its sweeps, sorted by key.
    pub swept: Vec<(String, String)>,
}

/// One table's results.
pub(crate) struct Scoreboard {
    pub terms: Terms,
    /// The run's title and the name of its `[[table]]`, with plain spaces.
    pub title: String,
    pub name: String,
    pub game: String,
    pub goal: String,
    /// A value for `--bots`.
    pub lineup: String,

    pub rounds_at_limit: Option<u64>,
    pub caveat: String,
    pub rows: Vec<Standing>,
}

impl Scoreboard {
    pub fn par(&self) -> f64 {
        1.0 / self.terms.players as f64
    }

    pub fn value(&self, key: &str) -> &str {
        self.terms.swept.iter().find(|(name, _)| name == key).map_or("", |(_, value)| value)
    }

    /// `key = value` for each of `keys`.
    pub fn point(&self, keys: &[&str]) -> String {
        keys.iter().map(|key| format!("{key} = {}", self.value(key))).collect::<Vec<_>>().join(", ")
    }

    pub fn keys(&self) -> Vec<&str> {
        self.terms.swept.iter().map(|(key, _)| key.as_str()).collect()
    }

    pub fn row_of(&self, series: &str) -> Option<&Standing> {
        self.rows.iter().find(|row| row.series == series)
    }

    /// The seats that its rows cover. Rows by position cover all once for each kind of round.
    fn seats(&self) -> u64 {
        self.rows.iter().map(|row| row.seats).fold(0, u64::saturating_add)
    }

    /// A sentence, if some seats have no row.
    pub fn why_incomplete(&self) -> Option<String> {
        let Terms { number, players, .. } = self.terms;
        let lacking = (players - self.seats() % players) % players;
        (lacking > 0)
            .then(|| format!("Table {number} has no row for {lacking} of its {players} seats."))
    }
}

/// The checked rows of a file, with its sweeps' numbers as cardlab writes them.
pub(super) fn read_rows(sheet: &Sheet) -> Result<Vec<ResultRow>, InputError> {
    sheet.require("run or league", ResultRow::REQUIRED)?;
    let read = |line: Line<'_>| {
        let mut row: ResultRow = line.checked(ResultRow::REQUIRED)?;
        if row.bot.is_empty() {
            return Err(line.fault("bot is empty"));
        }
        line.win_rate("win_rate")?;
        line.interval("mean_score")?;
        row.others.retain(|column, _| column.starts_with(SWEEP_PREFIX) && !line.is_empty(column));
        for (column, text) in &mut row.others {
            if let Ok(Some(number)) = line.number(column) {
                *text = number.to_string();
            }
        }
        Ok(row)
    };
    sheet.rows().map(read).collect()
}

/// The tables of `rows`, or the place of a row that fits none, and why.
pub(super) fn scoreboards(rows: Vec<ResultRow>) -> Result<Vec<Scoreboard>, (usize, String)> {
    // One table can stand twice, in runs with different titles.
    let mut tables: IndexMap<Terms, Vec<Scoreboard>> = IndexMap::new();
    for (index, row) in rows.into_iter().enumerate() {
        let standing = standing(&row);
        let new = scoreboard(row);
        let copies = tables.entry(new.terms.clone()).or_default();
        let has_row = |table: &Scoreboard| table.rows.iter().any(|row| row.name == standing.name);
        let is_namesake = |table: &Scoreboard| table.title == new.title && table.name == new.name;
        let latest = copies.len().saturating_sub(COPIES_TRIED)..copies.len();
        let namesake = latest.clone().find(|&place| is_namesake(&copies[place]));
        let place = namesake.or_else(|| latest.clone().find(|&place| !has_row(&copies[place])));
        let place = place.unwrap_or(copies.len());
        if place == copies.len() {
            copies.push(new);
        }
        let table = &mut copies[place];
        let Terms { number, players, by, .. } = table.terms;
        if has_row(table) {
            let name = excerpt(&standing.name);
            return Err((index, format!("`{name}` has a second row in table {number}")));
        }
        table.rows.push(standing);
        if by != By::Position && table.seats() > players {
            let seats = table.seats();
            return Err((
                index,
                format!(
                    "the rows of table {number} have {seats} seats, but it has {players} players"
                ),
            ));
        }
    }
    let mut tables: Vec<Scoreboard> = tables.into_values().flatten().collect();
    for table in &mut tables {
        let is_ranked = table.terms.by == By::Bot;
        let rate = |row: &Standing| if is_ranked { row.win_rate.estimate } else { 0.0 };
        table.rows.sort_by(|a, b| rate(b).total_cmp(&rate(a)).then(a.name.cmp(&b.name)));
    }
    // The order of the rows must not matter.
    tables.sort_by_cached_key(|table| {
        let Terms { group, number, players, games, seed, .. } = table.terms;
        (
            table.title.clone(),
            group,
            number,
            players,
            games,
            table.game.clone(),
            table.lineup.clone(),
            seed,
        )
    });
    Ok(tables)
}

fn scoreboard(row: ResultRow) -> Scoreboard {
    let sweep = |(column, text): (&String, &String)| {
        let key = column.strip_prefix(SWEEP_PREFIX).filter(|_| !text.is_empty())?;
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
        Some((
            one_line(key),
            number.map_or_else(|| plain_spaces(text), |number| number.to_string()),
        ))
    };
    let mut swept: Vec<_> = row.others.iter().filter_map(sweep).collect();
    swept.sort();
    let terms = Terms {
        group: row.group.unwrap_or(1),
        number: row.table.unwrap_or(1),
        is_league: row.kind.eq_ignore_ascii_case("league"),
        rules_checksum: row.rules_checksum.filter(|checksum| !checksum.is_empty()),
        game_spec: if row.game_spec.is_empty() { row.game.clone() } else { row.game_spec },
        players: row.players,
        games: row.table_games.unwrap_or(row.games),
        seed: row.seed,
        deals: row.deals.unwrap_or_default(),
        seating: row.seating.unwrap_or_default(),
        by: row.by.unwrap_or(if row.position.is_some() { By::Position } else { By::Bot }),
        lineup: plain_spaces(&row.lineup),
        programs: row.programs,
        swept,
    };
    Scoreboard {
        terms,
        title: plain_spaces(&one_line(&row.title)),
        name: plain_spaces(&one_line(&row.group_name)),
        game: row.game,
        goal: row.goal,
        lineup: row.lineup,
        rounds_at_limit: row.rounds_at_limit,
        caveat: row.caveat.unwrap_or_default(),
        rows: Vec::new(),
    }
}

fn standing(row: &ResultRow) -> Standing {
    let place = match (row.seat, row.position) {
        (Some(seat), _) => Some(format!("seat {seat}")),
        (_, Some(position)) => Some(format!("{} position {position}", row.phase).trim().to_owned()),
        _ => None,
    };
    let name = match &place {
        Some(seat) if row.seat.is_some() && row.bot != "all" => format!("{seat}: {}", row.bot),
        Some(place) => place.clone(),
        None => row.bot.clone(),
    };
    let series = if row.series.is_empty() { &row.bot } else { &row.series };
    Standing {
        name: one_line(&name),
        series: place.unwrap_or_else(|| plain_spaces(series)),
        bot: format!("{} {}", row.bot_spec, row.bot_version),
        seats: row.seats,
        win_rate: interval(row.win_rate, row.win_rate_low, row.win_rate_high),
        mean_score: interval(row.mean_score, row.mean_score_low, row.mean_score_high),
    }
}
