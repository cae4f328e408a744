//! One thread's players.

use cardlab_bots::{Fault, Outcome, Table, Ticket};

use super::Plan;
use crate::error::Error;
use crate::formats::{Encoder, Lines, Streams};

/// One thread's players for one table.
pub(crate) struct Worker {
    pub table: usize,
    players: Box<dyn Table>,
    pub outcome: Outcome,
}

/// The workers that one thread keeps from one piece of work to the next.
#[derive(Default)]
pub(crate) struct Workers(Vec<Worker>);

impl Workers {
    /// The worker for `table`, beside those for any others.
    #[inline]
    pub fn at(&mut self, plan: &Plan, table: usize) -> &mut Worker {
        let place = self.0.iter().position(|worker| worker.table == table).unwrap_or_else(|| {
            let seats = &plan.tables[table];
            self.0.push(Worker::new(table, seats.rules.table(&seats.lineup)));
            self.0.len() - 1
        });
        &mut self.0[place]
    }

    /// The worker for `table`. Those for other tables go, with their programs.
    pub fn only(&mut self, plan: &Plan, table: usize) -> &mut Worker {
        self.0.retain(|worker| worker.table == table);
        self.at(plan, table)
    }
}

impl Worker {
    pub fn new(table: usize, players: Box<dyn Table>) -> Self {
        Self { table, players, outcome: Outcome::default() }
    }

    /// Plays the game with the number `index` into `outcome`.
    #[inline]
    pub fn play(&mut self, plan: &Plan, index: u64, ticket: &Ticket) -> Result<(), Error> {
        self.players
            .play(ticket, &plan.stop, &mut self.outcome)
            .map_err(|fault| self.explain(plan, index, ticket, fault))
    }

    /// Plays the game with the number `index` on its own, and returns its record.
    pub fn record(&mut self, plan: &Plan, index: u64) -> Result<Vec<u8>, Error> {
        let header = &plan.manifest.tables[self.table];
        let streams = Streams { records: true, rows: None };
        let encoder = Encoder::new(streams, self.table, header, &mut self.outcome);
        let mut games = plan.tables[self.table].schedule.games(index / header.block_size());
        let (_, ticket) = games.find(|(number, _)| *number == index).expect("it is in its block");
        let mut lines = Lines::default();
        self.play(plan, index, &ticket)?;
        encoder.add(&mut lines, index, &ticket, &self.outcome);
        Ok(lines.records)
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
        Error::Failed(match fault {
            Fault::Stopped => return Error::Interrupted,
            Fault::Bot(seat, cause) => {
                let bot = &header.bot(ticket.order[seat].into()).name;
                format!("the bot `{bot}` in seat {seat} failed in {place}: {cause}")
            }
            Fault::Rules(cause) => {
                format!("the code of `{}` failed in {place}: {cause}", header.game)
            }
            Fault::Machine(cause) => cause.to_string(),
        })
    }
}
