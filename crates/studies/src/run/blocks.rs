//! A run's work: a unit is a block, a segment is a table, and a cell is a row of the results.

use std::ops::Range;

use cardlab_bots::{Outcome, Ticket};
use cardlab_engine::{PerSeat, Seat, WIN, win_shares};
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{Segment, Summary, Tallies, Tally, Task, TaskOutput, Work};
use cardlab_tournament::formats::{Encoder, Header, Lines, Manifest};
use cardlab_tournament::settings::By;
use cardlab_tournament::stats::Ratio;
use cardlab_tournament::tables::{Plan, Worker};
use serde::Serialize;
use serde_json::Value;

use super::counter::Counter;
use super::results::{Results, Scope};

#[derive(Serialize)]
pub(crate) struct Blocks;

impl Work for Blocks {
    fn name(&self) -> &'static str {
        "run"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        manifest.tables.iter().map(|table| Segment::of_table(table, cells(table))).collect()
    }

    /// The tables say all.
    fn stored(&self) -> Option<Value> {
        None
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        let Task { plan, workers, piece, streams } = task;
        let table = piece.segment;
        let worker = workers.only(plan, table);
        let header = &plan.manifest.tables[table];
        let encoder =
            streams.any().then(|| Encoder::new(streams, table, header, &mut worker.outcome));
        let mut lines = Lines::default();
        let mut counter = (!header.metrics.is_empty()).then(|| Counter::new(header));
        if counter.is_some() {
            worker.outcome.meter.get_or_insert_with(|| plan.tables[table].rules.meter());
        }
        let mut tally =
            tally_blocks(worker, plan, piece.units.clone(), |index, ticket, outcome| {
                if let Some(encoder) = &encoder {
                    encoder.add(&mut lines, index, ticket, outcome);
                }
                if let Some(counter) = &mut counter {
                    counter.add(index, ticket, outcome);
                }
            })?;
        tally.rounds_trimmed =
            Some(tally.rounds_at_limit).filter(|&rounds| rounds > 0 && counter.is_some());
        tally.ratios = counter.map_or(Ok(Vec::new()), Counter::finish)?;
        Ok(TaskOutput { tally, lines })
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        Box::new(Results::new(manifest, tallies))
    }
}

/// How many rows a table has in the results.
fn cells(header: &Header) -> usize {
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

/// Plays `blocks` of the worker's table, and shows each game to `each` with its number.
#[inline]
pub(crate) fn tally_blocks(
    worker: &mut Worker,
    plan: &Plan,
    blocks: Range<u64>,
    mut each: impl FnMut(u64, &Ticket, &Outcome),
) -> Result<Tally, Error> {
    let header = &plan.manifest.tables[worker.table];
    let empty = |cell| {
        let Scope { seats, games } = Scope::of(header, cell);
        let par = (seats * games) as i64 * i64::from(WIN) / header.players() as i64;
        Sums { wins: 0, score: 0, rounds: 0, par }
    };
    let mut tally = Tally::new(cells(header));
    let mut block_sums: Vec<Sums> = (0..cells(header)).map(empty).collect();
    if header.ends_on_totals {
        tally.rounds = Some(0);
        let ratios = if header.by == By::Position { 2 * cells(header) } else { 0 };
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
        each(index, ticket, outcome);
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
