//! One thread's players.

use std::ops::Range;

use cardlab_bots::{Fault, GAMES_AT_ONCE, LaneTable, Outcome, Table, Ticket};

use super::Plan;
use super::game_batch::GameBatch;
use super::plan::GAMES_OF_A_PIECE;
use crate::error::{Error, refusal};
use crate::formats::{Encoder, Header, Lines, Streams};

/// One thread's players for one table.
pub struct Worker {
    pub table: usize,
    /// The games of a block take these in turn.
    players: Vec<Box<dyn Table>>,
    lanes: Option<Box<dyn LaneTable>>,
    game_batch: Option<GameBatch>,
    /// The games that the lanes or the game batch played last.
    batch: Vec<Outcome>,
    pub outcome: Outcome,
}

/// The workers that one thread keeps from one piece of work to the next.
#[derive(Default)]
pub struct Workers(Vec<Worker>);

impl Workers {
    /// The worker for `table`, beside those for any others.
    #[inline]
    pub fn at(&mut self, plan: &Plan, table: usize) -> &mut Worker {
        let place = self.0.iter().position(|worker| worker.table == table).unwrap_or_else(|| {
            let seats = &plan.tables[table];
            let lanes = seats.rules.lane_table(&seats.lineup);
            let game_batch = plan.is_batched(table).then(GameBatch::new);
            self.0.push(Worker {
                lanes,
                game_batch,
                ..Worker::new(
                    table,
                    (0..plan.player_sets(table))
                        .map(|_| seats.rules.table(&seats.lineup))
                        .collect(),
                )
            });
            self.0.len() - 1
        });
        &mut self.0[place]
    }

    /// Takes the game batches' games out of those that are under way, since their piece is finished.
    pub fn end_piece(&mut self, plan: &Plan) {
        self.0
            .iter_mut()
            .filter_map(|worker| worker.game_batch.as_mut())
            .for_each(|game_batch| game_batch.end_piece(plan));
    }

    /// The worker for `table`. Those for other tables go, with their programs.
    pub fn only(&mut self, plan: &Plan, table: usize) -> &mut Worker {
        self.0.retain(|worker| worker.table == table);
        self.at(plan, table)
    }
}

impl Worker {
    pub fn new(table: usize, players: Vec<Box<dyn Table>>) -> Self {
        Self {
            table,
            players,
            lanes: None,
            game_batch: None,
            batch: Vec::new(),
            outcome: Outcome::default(),
        }
    }

    /// Plays the games of `blocks`, and shows them to `each` in order, with their numbers.
    #[inline]
    pub fn play_blocks(
        &mut self,
        plan: &Plan,
        blocks: Range<u64>,
        mut each: impl FnMut(u64, &Ticket, &Outcome),
    ) -> Result<(), Error> {
        let schedule = &plan.tables[self.table].schedule;
        let first = blocks.start * plan.manifest.tables[self.table].block_size();
        let mut games = blocks.flat_map(|block| schedule.games(block));
        let at_once =
            if self.game_batch.is_some() { GAMES_OF_A_PIECE as usize } else { GAMES_AT_ONCE };
        let mut tickets = Vec::with_capacity(at_once);
        // The lanes keep no moves, events or cards.
        let is_bare = self.outcome.is_bare();
        for start in (first..).step_by(at_once) {
            tickets.clear();
            tickets.extend(games.by_ref().take(at_once).map(|(_, ticket)| ticket));
            if tickets.is_empty() {
                break;
            }
            let mut together = 0;
            if let Some(lanes) = self.lanes.as_mut().filter(|_| is_bare) {
                together = tickets.len();
                self.batch.resize_with(GAMES_AT_ONCE, Outcome::default);
                lanes.play(&tickets, &plan.stop, &mut self.batch[..together]);
            } else if self.game_batch.is_some() {
                together = tickets.len();
                self.play_game_batch(plan, start, &tickets)?;
            }
            for (place, ticket) in tickets.iter().enumerate() {
                let index = start + place as u64;
                let is_played = place < together && !self.batch[place].rounds.is_empty();
                if !is_played {
                    self.play(plan, index, ticket)?;
                }
                each(index, ticket, if is_played { &self.batch[place] } else { &self.outcome });
            }
        }
        Ok(())
    }

    /// Plays games into `batch`, of which the first has the number `start`.
    fn play_game_batch(
        &mut self,
        plan: &Plan,
        start: u64,
        tickets: &[Ticket],
    ) -> Result<(), Error> {
        let Some(game_batch) = &mut self.game_batch else { return Ok(()) };
        self.batch.resize(tickets.len(), self.outcome.clone());
        let played = game_batch.play(plan, self.table, tickets, &mut self.batch);
        played.map_err(|(place, fault)| {
            let place = place.unwrap_or(0);
            self.outcome.clone_from(&self.batch[place]);
            self.explain(plan, start + place as u64, &tickets[place], fault)
        })
    }

    /// Plays the game with the number `index` into `outcome`.
    #[inline]
    fn play(&mut self, plan: &Plan, index: u64, ticket: &Ticket) -> Result<(), Error> {
        let set = if self.players.len() > 1 { index as usize % self.players.len() } else { 0 };
        self.players[set]
            .play(ticket, &plan.stop, &mut self.outcome)
            .map_err(|fault| self.explain(plan, index, ticket, fault))
    }

    /// Plays the game with the number `index` on its own, and returns its record.
    pub fn record(&mut self, plan: &Plan, index: u64) -> Result<Vec<u8>, Error> {
        let (record, ending) = self.record_so_far(plan, index);
        ending.map(|()| record)
    }

    /// The record of that game's finished rounds, if it has any, and how it ended.
    pub fn record_so_far(&mut self, plan: &Plan, index: u64) -> (Vec<u8>, Result<(), Error>) {
        let header = &plan.manifest.tables[self.table];
        let streams = Streams { records: true, rows: None };
        let encoder = Encoder::new(streams, self.table, header, &mut self.outcome);
        let mut games = plan.tables[self.table].schedule.games(index / header.block_size());
        let (_, ticket) = games.find(|(number, _)| *number == index).expect("it is in its block");
        let mut lines = Lines::default();
        let ending = self.play(plan, index, &ticket);
        if !self.outcome.rounds.is_empty() {
            encoder.add(&mut lines, index, &ticket, &self.outcome);
        }
        (lines.records, ending)
    }

    #[cold]
    fn explain(&self, plan: &Plan, index: u64, ticket: &Ticket, fault: Fault) -> Error {
        let header = &plan.manifest.tables[self.table];
        let table = match plan.tables.len() {
            1 => String::new(),
            _ => format!("table {}, ", self.table + 1),
        };
        let round = self.outcome.rounds.len() + 1;
        let place = format!("game {index} ({table}seed {}), round {round}", header.seed);
        let flag =
            if table.is_empty() { String::new() } else { format!(" --table {}", self.table + 1) };
        let advice =
            format!(". `cardlab replay` with the same flags and --index {index}{flag} repeats it");
        explain(header, ticket, fault, &place, &advice)
    }
}

/// The error for a `fault` at some `place` in the game of `ticket`. `advice` follows that of a rules file.
pub fn explain(header: &Header, ticket: &Ticket, fault: Fault, place: &str, advice: &str) -> Error {
    Error::Failed(match fault {
        Fault::Stopped => return Error::Interrupted,
        Fault::Bot(seat, cause) => {
            let bot = &header.bot(ticket.order[seat].into()).name;
            format!("the bot `{bot}` in seat {seat} failed in {place}: {cause}")
        }
        Fault::Rules(cause) => format!("the code of `{}` failed in {place}: {cause}", header.game),
        Fault::File(fault) => return refusal(format!("{fault}\n  in {place}{advice}")),
        Fault::Machine(cause) => cause.to_string(),
    })
}
