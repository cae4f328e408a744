//! From tallies to rows with intervals, and the results CSV.

use std::cmp::Reverse;

use crate::manifest::BotId;
use crate::stats::{student, wilson};
use crate::tally::{Tally, WIN};
use crate::{By, Header, Interval, Manifest, Seating, csv_bytes, guard_cell};

/// The number in the results' `format` column.
pub const RESULTS_FORMAT: u32 = 1;
const ALPHA: f64 = 0.05;

const COLUMNS: &str = "game,players,bot,seats,games,seed,win_rate,win_rate_low,win_rate_high,\
    mean_score,mean_score_low,mean_score_high,par,goal,by,seat,position,phase,blocks,table_games,\
    deals,seating,turns_per_round,rounds_at_limit,game_spec,bot_spec,bot_version,lineup,\
    lineup_versions,programs,title,table,group,group_name,kind,series,format";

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

/// What a run found.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub(crate) manifest: Manifest,
    pub(crate) tallies: Vec<Tally>,
}

impl Results {
    /// The rows of all tables, in the order of the CSV.
    pub fn rows(&self) -> Vec<Row> {
        (0..self.tallies.len()).flat_map(|table| self.rows_of(table)).collect()
    }

    /// The results CSV, as `cardlab run --out` writes it.
    pub fn to_csv(&self) -> String {
        let mut swept: Vec<&String> = Vec::new();
        for (key, _) in self.manifest.tables.iter().flat_map(|table| &table.swept) {
            swept.extend((!swept.contains(&key)).then_some(key));
        }
        let sweep_columns = swept.iter().map(|key| format!("sweep_{}", key.replace('-', "_")));
        let columns = COLUMNS.split(',').map(str::to_owned).chain(sweep_columns).collect();
        let rows = self.rows().into_iter().map(|row| self.cells(&row, &swept));
        String::from_utf8(csv_bytes([columns].into_iter().chain(rows))).expect("all cells are text")
    }

    #[doc(hidden)]
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The games played at a table, its turns per round, and its rounds that a limit ended.
    #[doc(hidden)]
    pub fn summary(&self, table: usize) -> (u64, f64, u64) {
        let (header, tally) = (&self.manifest.tables[table], &self.tallies[table]);
        let games = tally.blocks * header.block_size();
        let rounds = games * header.phases.iter().map(|phase| phase.1).sum::<u64>();
        (games, tally.turns as f64 / rounds as f64, tally.rounds_at_limit)
    }

    /// The rows of the table at this index; none if it has no block yet.
    #[doc(hidden)]
    pub fn rows_of(&self, table: usize) -> Vec<Row> {
        let (header, tally) = (&self.manifest.tables[table], &self.tallies[table]);
        let mut cells: Vec<usize> = (0..header.cells()).collect();
        if header.by == By::Bot {
            cells.sort_by_key(|&cell| {
                // Any number of seats divides `WIN`, so the wins of one seat stay exact.
                let wins =
                    tally.cells[cell].wins.sum() * i128::from(WIN / header.seats(cell) as i64);
                (Reverse(wins), &header.bots[cell].name)
            });
        }
        cells.into_iter().filter_map(|cell| row(table + 1, header, tally, cell)).collect()
    }

    fn cells(&self, row: &Row, swept: &[&String]) -> Vec<String> {
        let (header, tally) = (&self.manifest.tables[row.table - 1], &self.tallies[row.table - 1]);
        let (games, turns, rounds_at_limit) = self.summary(row.table - 1);
        let number =
            |number: Option<usize>| number.map_or(String::new(), |number| number.to_string());
        let (spec, version) = row.id.as_ref().map_or(("", ""), |id| (&id.spec, &id.version));
        let programs =
            self.manifest.programs_text(|name| header.bots.iter().any(|bot| bot.spec == name));

        let mut cells =
            vec![guard_cell(&header.game), header.players().to_string(), guard_cell(&row.bot)];
        cells.extend([row.seats, row.games, header.seed].map(|number| number.to_string()));
        cells.extend(row.win_rate.cells().into_iter().chain(row.mean_score.cells()));
        cells.extend([
            format!("{:.6}", 1.0 / header.players() as f64),
            if header.most_wins { "most" } else { "fewest" }.to_owned(),
            header.by.to_string(),
            number(row.seat),
            number(row.position),
            guard_cell(&row.phase),
            tally.blocks.to_string(),
            games.to_string(),
            header.deals.to_string(),
            header.seating.to_string(),
            format!("{turns:.6}"),
            rounds_at_limit.to_string(),
            guard_cell(&header.game_spec),
            guard_cell(spec),
            version.to_owned(),
            guard_cell(&header.lineup_text(BotId::entry)),
            // With commas a spreadsheet would read `1,1` as a number.
            header.lineup_text(|bot| bot.version.clone()).replace(',', " "),
            guard_cell(&programs),
            guard_cell(&self.manifest.title),
            row.table.to_string(),
            header.group.to_string(),
            guard_cell(&header.name),
            if header.is_league { "league" } else { "run" }.to_owned(),
            guard_cell(row.series()),
            RESULTS_FORMAT.to_string(),
        ]);
        cells.extend(swept.iter().map(
            |&key| match header.swept.iter().find(|(name, _)| name == key) {
                Some((_, value)) if value.parse::<f64>().is_ok_and(f64::is_finite) => value.clone(),
                Some((_, value)) => guard_cell(value),
                None => String::new(),
            },
        ));
        cells
    }
}

fn row(table: usize, header: &Header, tally: &Tally, cell: usize) -> Option<Row> {
    let players = header.players();
    let only_bot = (header.bots.len() == 1).then(|| &header.bots[0]);
    let (mut seats, mut per_block, mut phase) = (1, header.block_size(), "");
    let id = match header.by {
        By::Bot => {
            seats = header.seats(cell);
            Some(&header.bots[cell])
        }
        By::Seat if header.seating == Seating::Fixed => Some(header.bot(cell as u8)),
        By::Seat => only_bot,
        By::Position => {
            let (name, rounds) = &header.phases[cell / players];
            (per_block, phase) = (per_block * rounds, name);
            only_bot
        }
    };
    let games = Some(tally.blocks * per_block).filter(|&games| games > 0)?;
    let sums = &tally.cells[cell];
    // The seats of one bot cannot both win, so it is their joint share that is like a proportion.
    let mut share = wilson(&sums.wins, tally.blocks, per_block as f64 * WIN as f64, ALPHA);
    if seats == players as u64 {
        share.bounds = share.bounds.map(|_| (1.0, 1.0));
    }
    Some(Row {
        table,
        bot: id.map_or("all".to_owned(), |id| id.name.clone()),
        seat: (header.by == By::Seat).then_some(cell),
        position: (header.by == By::Position).then_some(cell % players),
        phase: phase.to_owned(),
        seats,
        games,
        win_rate: share.map(|share| share / seats as f64),
        mean_score: student(&sums.score, tally.blocks, (per_block * seats) as f64, ALPHA),
        id: id.cloned(),
    })
}
