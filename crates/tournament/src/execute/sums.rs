//! Adds up the games of blocks: by the rows of a table, or by player.

use std::ops::Range;

use cardlab_bots::{Outcome, Ticket};
use cardlab_engine::{Goal, PerSeat, Seat, WIN, win_shares};

use super::tally::Tally;
use crate::error::Error;
use crate::formats::Header;
use crate::settings::{By, Measure};
use crate::stats::Ratio;
use crate::tables::{Plan, Worker};

/// Gets each game with its number.
pub type EachGame<'a> = &'a mut dyn FnMut(u64, &Ticket, &Outcome);

/// How many rows a table has in the results.
pub fn cells_of(header: &Header) -> usize {
    match header.by {
        By::Bot => header.bots.len(),
        By::Seat => header.players(),
        By::Position => header.phases.len() * header.players(),
    }
}

/// One cell's sums in the present block.
#[derive(Clone, Copy)]
struct Sums {
    wins: i64,
    score: i64,
    /// The scores that were added, which by position are those of rounds.
    rounds: i64,
    /// The wins of a block in which all seats do equally well.
    par: i64,
}

/// Plays `blocks` of the worker's table, and shows each game to any `each` with its number.
pub fn tally_blocks(
    worker: &mut Worker,
    plan: &Plan,
    blocks: Range<u64>,
    mut each: Option<EachGame<'_>>,
) -> Result<Tally, Error> {
    let header = &plan.manifest.tables[worker.table];
    let empty = |cell| {
        let Scope { seats, games } = Scope::of(header, cell);
        let par = (seats * games) as i64 * i64::from(WIN) / header.players() as i64;
        Sums { wins: 0, score: 0, rounds: 0, par }
    };
    let mut tally = Tally::new(cells_of(header));
    let mut block_sums: Vec<Sums> = (0..cells_of(header)).map(empty).collect();
    if header.ends_on_totals {
        tally.rounds = Some(0);
        let ratios = if header.by == By::Position { 2 * cells_of(header) } else { 0 };
        tally.per_round = vec![Ratio::default(); ratios];
    }
    let mut games = 0;
    let size = header.block_size();
    worker.play_blocks(plan, blocks, |index, ticket, outcome| {
        add_game(&mut block_sums, header, ticket, outcome);
        tally.count_rounds(outcome);
        if let Some(rounds) = &mut tally.rounds {
            *rounds += outcome.rounds.len() as u128;
        }
        if let Some(each) = &mut each {
            each(index, ticket, outcome);
        }
        games += 1;
        if games < size {
            return;
        }
        games = 0;
        tally.units += 1;
        for (ratios, sums) in tally.per_round.chunks_exact_mut(2).zip(&mut block_sums) {
            let rounds = std::mem::take(&mut sums.rounds);
            ratios[0].add(sums.wins, rounds);
            ratios[1].add(sums.score, rounds);
        }
        for (cell, sums) in tally.cells.iter_mut().zip(&mut block_sums) {
            cell.wins.add(std::mem::take(&mut sums.wins), sums.par);
            cell.score.add(std::mem::take(&mut sums.score), 0);
        }
    })?;
    Ok(tally)
}

#[inline]
fn add_game(block: &mut [Sums], header: &Header, ticket: &Ticket, outcome: &Outcome) {
    let players = header.players();
    let mut add = |scores: &PerSeat<i32>, cell: &dyn Fn(Seat) -> usize| {
        let shares = win_shares(scores, header.goal());
        for seat in Seat::all(players) {
            let sums = &mut block[cell(seat)];
            sums.wins += i64::from(shares[seat]);
            sums.score += i64::from(scores[seat]);
            sums.rounds += 1;
        }
    };
    match header.by {
        By::Bot => {
            add(&outcome.totals(), &|seat| header.lineup[usize::from(ticket.order[seat])].into());
        }
        By::Seat => add(&outcome.totals(), &Seat::index),
        By::Position => {
            for round in &outcome.rounds {
                let first_cell = round.phase * players;
                add(&round.scores, &|seat| first_cell + seat.distance_from(round.first, players));
            }
        }
    }
}

/// What one cell covers in a block.
pub struct Scope {
    pub seats: u64,
    /// The games, or with [`By::Position`] the rounds.
    pub games: u64,
}

impl Scope {
    pub fn of(header: &Header, cell: usize) -> Self {
        let games = header.block_size();
        match header.by {
            By::Bot => Self { seats: header.seats(cell), games },
            By::Seat => Self { seats: 1, games },
            By::Position => {
                let (_, rounds) = header.phases[cell / header.players()];
                Self { seats: 1, games: games * rounds }
            }
        }
    }
}

/// One player's sums in one block.
#[derive(Clone, Copy, Default)]
pub struct BlockSums {
    pub wins: i64,
    pub score: i64,
    /// Times the number of other seats, so that it is whole.
    pub lead: i64,
}

impl BlockSums {
    /// Adds a game to the sums of each player.
    #[inline]
    pub(super) fn add_game(by_player: &mut [Self], goal: Goal, ticket: &Ticket, outcome: &Outcome) {
        let totals = outcome.totals();
        let shares = win_shares(&totals, goal);
        let of_all: i64 = totals.iter().copied().map(i64::from).sum();
        for seat in Seat::all(totals.len()) {
            let sums = &mut by_player[usize::from(ticket.order[seat])];
            let score = i64::from(totals[seat]);
            sums.wins += i64::from(shares[seat]);
            sums.score += score;
            sums.lead += i64::from(goal.sign()) * (totals.len() as i64 * score - of_all);
        }
    }

    pub fn minus(self, other: Self) -> Self {
        Self {
            wins: self.wins - other.wins,
            score: self.score - other.score,
            lead: self.lead - other.lead,
        }
    }

    /// What a block's sum of `measure` is divided by, for its mean in a game.
    pub fn unit(measure: Measure, table: &Header) -> f64 {
        let of_a_game = match measure {
            Measure::Wins => f64::from(WIN),
            Measure::Lead => (table.players() - 1) as f64,
        };
        table.block_size() as f64 * of_a_game
    }
}

/// Plays `blocks` of the worker's table, and gives `each` the sums of every player in one block after
/// another. It counts their rounds in `tally`.
pub fn player_sums(
    worker: &mut Worker,
    plan: &Plan,
    blocks: Range<u64>,
    tally: &mut Tally,
    each: &mut dyn FnMut(&[BlockSums]),
) -> Result<(), Error> {
    let table = &plan.manifest.tables[worker.table];
    let goal = table.goal();
    let players = table.players();
    let size = table.block_size();
    let mut block = vec![BlockSums::default(); players];
    let mut games = 0;
    worker.play_blocks(plan, blocks, |_, ticket, outcome| {
        tally.count_rounds(outcome);
        BlockSums::add_game(&mut block, goal, ticket, outcome);
        games += 1;
        if games == size {
            each(&block);
            block.fill(BlockSums::default());
            games = 0;
        }
    })
}

/// The sums of the first player in each of `blocks`. It counts their rounds in `tally`.
pub fn first_players_sums(
    worker: &mut Worker,
    plan: &Plan,
    blocks: Range<u64>,
    tally: &mut Tally,
) -> Result<Vec<BlockSums>, Error> {
    let mut all = Vec::new();
    player_sums(worker, plan, blocks, tally, &mut |sums| all.push(sums[0]))?;
    Ok(all)
}
