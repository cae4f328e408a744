//! The rows of a results file, gathered into tables and into the groups of one sweep or league.

use std::collections::BTreeMap;
use std::str::FromStr;

use cardlab_engine::{InputError, MAX_PLAYERS};
use cardlab_tournament::{By, Deals, Interval, RESULTS_FORMAT, Seating};

use crate::sheet::{Line, Sheet};

/// A column that only the CSV of `bench` has.
pub(crate) const BENCH_COLUMN: &str = "microseconds_per_move";

const REQUIRED: [&str; 12] = [
    "game",
    "players",
    "bot",
    "seats",
    "games",
    "seed",
    "win_rate",
    "win_rate_low",
    "win_rate_high",
    "mean_score",
    "mean_score_low",
    "mean_score_high",
];

pub(crate) struct Row {
    /// The bot, or the seat or position.
    pub name: String,
    /// What it is called throughout a sweep or a league.
    pub series: String,
    pub seats: u64,
    pub win_rate: Interval,
    pub mean_score: Interval,
}

#[derive(Default)]
pub(crate) struct Table {
    pub number: u64,
    pub title: String,
    pub game: String,
    pub game_spec: String,
    pub players: usize,
    pub games: u64,
    /// `None` if a spreadsheet has rounded it.
    pub seed: Option<u64>,
    pub goal: String,
    pub deals: String,
    pub seating: String,
    pub by: String,
    pub lineup: String,
    pub programs: String,
    /// The keys and values of its sweeps.
    pub swept: Vec<(String, String)>,
    pub rows: Vec<Row>,
}

impl Table {
    pub fn par(&self) -> f64 {
        1.0 / self.players as f64
    }

    pub fn value(&self, key: &str) -> &str {
        self.swept.iter().find(|(name, _)| name == key).map_or("", |(_, value)| value)
    }

    /// `key = value` for each of `keys`.
    pub fn point(&self, keys: &[&str]) -> String {
        keys.iter().map(|key| format!("{key} = {}", self.value(key))).collect::<Vec<_>>().join(", ")
    }

    pub fn keys(&self) -> Vec<&str> {
        self.swept.iter().map(|(key, _)| key.as_str()).collect()
    }
}

/// The tables of one `[[table]]`; never none.
#[derive(Default)]
pub(crate) struct Group {
    pub name: String,
    pub is_league: bool,
    pub tables: Vec<Table>,
}

/// A bot's time a move on one thread.
pub(crate) struct Timing {
    pub game: String,
    pub players: usize,
    pub bot: String,
    pub microseconds: f64,
}

pub(crate) fn timings(sheet: &Sheet) -> Result<Vec<Timing>, InputError> {
    let mut timings = Vec::new();
    for line in sheet.rows() {
        if let (Some(microseconds), Some(1)) =
            (line.number(BENCH_COLUMN)?.filter(|&time| time > 0.0), line.count("threads")?)
        {
            timings.push(Timing {
                game: line.text("game").to_owned(),
                players: players(&line)?,
                bot: line.text("bot").to_owned(),
                microseconds,
            });
        }
    }
    Ok(timings)
}

pub(crate) fn groups(sheet: &Sheet) -> Result<Vec<Group>, InputError> {
    sheet.require(&REQUIRED)?;
    let mut tables = BTreeMap::new();
    for line in sheet.rows() {
        if line.lacks("format") || REQUIRED.iter().any(|column| line.lacks(column)) {
            return Err(line.fault("the row is cut off"));
        } else if let Some(format) =
            line.count("format")?.filter(|&format| format > RESULTS_FORMAT.into())
        {
            return Err(line.fault(&format!(
                "its format is {format}: the row is no result, or needs a later release of cardlab"
            )));
        }
        let (table, row) = (table(sheet, &line)?, row(&line)?);
        // Rows of several runs may have been pasted into one sheet, each with its table 1.
        let run = [&table.game, &table.lineup, &table.deals, &table.by, line.text("seed")]
            .map(str::to_owned);
        let group = (
            table.title.clone(),
            line.count("group")?.unwrap_or(1),
            line.text("group_name"),
            line.text("kind").eq_ignore_ascii_case("league"),
        );
        let table: &mut Table =
            tables.entry((group, table.number, table.players, table.games, run)).or_insert(table);
        if table.rows.iter().any(|other| other.name == row.name) {
            return Err(line.fault(&format!(
                "`{}` has a second row in table {}",
                cardlab_engine::excerpt(&row.name),
                table.number
            )));
        }
        table.rows.push(row);
    }
    let (mut groups, mut last) = (Vec::<Group>::new(), None);
    for ((group, ..), mut table) in tables {
        match table.by.as_str() {
            "seat" | "position" => table.rows.sort_by(|a, b| a.name.cmp(&b.name)),
            _ => table.rows.sort_by(|a, b| {
                b.win_rate.estimate.total_cmp(&a.win_rate.estimate).then(a.name.cmp(&b.name))
            }),
        }
        let is_apart = table.swept.is_empty() && !group.3;
        if last.replace(group.clone()) != Some(group.clone()) || is_apart {
            groups.push(Group { name: group.2.to_owned(), is_league: group.3, tables: Vec::new() });
        }
        groups.last_mut().expect("a group was started").tables.push(table);
    }
    Ok(groups)
}

fn players(line: &Line<'_>) -> Result<usize, InputError> {
    let players =
        line.count("players")?.filter(|players| (1..=MAX_PLAYERS as u64).contains(players));
    players
        .map(|players| players as usize)
        .ok_or_else(|| line.fault(&format!("players must be from 1 to {MAX_PLAYERS}")))
}

/// One of the words of `T`, spelt as cardlab does, so that a retyped cell does not split its table.
fn word<T: FromStr<Err = InputError> + ToString>(
    line: &Line<'_>,
    column: &str,
) -> Result<String, InputError> {
    match line.text(column) {
        "" => Ok(String::new()),
        text => text
            .parse::<T>()
            .map(|word| word.to_string())
            .map_err(|error| line.fault(&error.to_string())),
    }
}

fn table(sheet: &Sheet, line: &Line<'_>) -> Result<Table, InputError> {
    let text = |column| line.text(column).to_owned();
    let seed = line.needed("seed", line.count("seed")?)?;
    // A spreadsheet keeps 15 digits, and fewer once it writes an exponent.
    let is_rounded = (line.text("seed").contains(['e', 'E']) && seed >= 100_000_000_000)
        || (seed >= 1_000_000_000_000_000 && seed % 10 == 0 && line.text("par").len() < 8);
    let mut swept: Vec<_> = sheet
        .columns
        .iter()
        .filter_map(|column| {
            let value = line
                .number(column)
                .ok()
                .flatten()
                .map_or(text(column), |number| number.to_string());
            Some((column.strip_prefix("sweep_")?.to_owned(), value))
                .filter(|(_, value)| !value.is_empty())
        })
        .collect();
    // The order of the columns must not matter.
    swept.sort();
    Ok(Table {
        number: line.count("table")?.unwrap_or(1),
        title: text("title"),
        game: text("game"),
        game_spec: text(if line.text("game_spec").is_empty() { "game" } else { "game_spec" }),
        players: players(line)?,
        games: line.needed("games", line.count("table_games")?.or(line.count("games")?))?,
        seed: (!is_rounded).then_some(seed),
        goal: text("goal"),
        deals: word::<Deals>(line, "deals")?,
        seating: word::<Seating>(line, "seating")?,
        by: word::<By>(line, "by")?,
        lineup: text("lineup"),
        programs: text("programs"),
        swept,
        rows: Vec::new(),
    })
}

fn row(line: &Line<'_>) -> Result<Row, InputError> {
    let bot = line.needed("bot", Some(line.text("bot")).filter(|bot| !bot.is_empty()))?;
    let (name, series) = match (line.count("seat")?, line.count("position")?) {
        (Some(seat), _) => (
            format!("seat {seat}{}", if bot == "all" { String::new() } else { format!(": {bot}") }),
            format!("seat {seat}"),
        ),
        (_, Some(position)) => [(); 2]
            .map(|()| format!("{} position {position}", line.text("phase")).trim().to_owned())
            .into(),
        _ => (
            bot.to_owned(),
            Some(line.text("series")).filter(|series| !series.is_empty()).unwrap_or(bot).to_owned(),
        ),
    };
    let win_rate = interval(line, "win_rate")?;
    if win_rate
        .bounds
        .map_or([win_rate.estimate; 2], <[f64; 2]>::from)
        .iter()
        .any(|rate| !(0.0..=1.0).contains(rate))
    {
        return Err(line
            .fault("a win rate is not between 0 and 1; has a spreadsheet lost the decimal mark?"));
    }
    Ok(Row {
        name,
        series,
        seats: line.needed("seats", line.count("seats")?)?,
        win_rate,
        mean_score: interval(line, "mean_score")?,
    })
}

fn interval(line: &Line<'_>, column: &str) -> Result<Interval, InputError> {
    let estimate = line.needed(column, line.number(column)?)?;
    match (line.number(&format!("{column}_low"))?, line.number(&format!("{column}_high"))?) {
        (None, None) => Ok(Interval::new(estimate, None)),
        (Some(low), Some(high)) if low <= estimate && estimate <= high => {
            Ok(Interval::new(estimate, Some((low, high))))
        }
        _ => Err(line.fault(&format!("{column} does not lie between its two bounds"))),
    }
}
