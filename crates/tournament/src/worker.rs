//! What one thread does with a range of blocks.

use std::ops::Range;

use cardlab_bots::{Fault, Outcome, Table, Ticket};

use crate::runner::{Job, Piece};
use crate::streams::{Encoder, Streams};
use crate::tally::Tally;
use crate::{Error, Plan};

/// One thread's players for one table.
pub(crate) struct Worker {
    table: usize,
    players: Box<dyn Table>,
    pub outcome: Outcome,
}

impl Worker {
    /// The worker in `slot`, which is replaced if it is for another table.
    pub fn for_table<'a>(slot: &'a mut Option<Self>, plan: &Plan, table: usize) -> &'a mut Self {
        slot.take_if(|worker| worker.table != table);
        slot.get_or_insert_with(|| {
            Self::new(table, plan.tables[table].rules.table(&plan.tables[table].lineup))
        })
    }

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

    #[cold]
    fn explain(&self, plan: &Plan, index: u64, ticket: &Ticket, fault: Fault) -> Error {
        let header = &plan.manifest.tables[self.table];
        let table = if plan.tables.len() > 1 {
            format!("table {}, ", self.table + 1)
        } else {
            String::new()
        };
        let place = format!(
            "game {index} ({table}seed {}), round {}",
            header.seed,
            self.outcome.rounds.len() + 1
        );
        match fault {
            Fault::Stopped => Error::Interrupted,
            Fault::Bot(seat, cause) => Error::Failed(format!(
                "the bot `{}` in seat {seat} failed in {place}: {cause}",
                header.bot(ticket.order[seat]).name
            )),
            Fault::Rules(cause) => {
                Error::Failed(format!("the code of `{}` failed in {place}: {cause}", header.game))
            }
        }
    }

    /// Plays `blocks`, and shows each game to `each` with its block and its number.
    #[inline]
    pub fn tally(
        &mut self,
        plan: &Plan,
        blocks: Range<u64>,
        mut each: impl FnMut(u64, u64, &Ticket, &Outcome),
    ) -> Result<Tally, Error> {
        let header = &plan.manifest.tables[self.table];
        let (mut tally, mut sums) = (Tally::new(header), vec![(0, 0); header.cells()]);
        for block in blocks {
            for (index, ticket) in plan.tables[self.table].schedule.games(block) {
                self.play(plan, index, &ticket)?;
                tally.add_game(&mut sums, header, &ticket, &self.outcome);
                each(block, index, &ticket, &self.outcome);
            }
            tally.close_block(&mut sums);
        }
        Ok(tally)
    }
}

/// The job of `cardlab run`.
pub(crate) struct RunJob<'a> {
    pub plan: &'a Plan,
    pub streams: Streams,
}

/// What a range of blocks yields.
pub(crate) struct Harvest {
    pub tally: Tally,
    pub records: Vec<u8>,
    pub rows: Vec<u8>,
}

impl Job for RunJob<'_> {
    type Worker = Option<Worker>;
    type Yield = Harvest;

    fn play(&self, slot: &mut Option<Worker>, (table, blocks): Piece) -> Result<Harvest, Error> {
        let worker = Worker::for_table(slot, self.plan, table);
        let (mut records, mut rows) = (Vec::new(), Vec::new());
        let encoder = self.streams.any().then(|| {
            Encoder::new(
                self.streams,
                table,
                &self.plan.manifest.tables[table],
                &mut worker.outcome,
            )
        });
        let tally = worker.tally(self.plan, blocks, |block, index, ticket, outcome| {
            if let Some(encoder) = &encoder {
                encoder.record(&mut records, block, index, ticket, outcome);
                encoder.rows(&mut rows, block, index, ticket, outcome);
            }
        })?;
        Ok(Harvest { tally, records, rows })
    }

    fn bytes(&self, harvest: &Harvest) -> Option<usize> {
        self.streams.any().then_some(harvest.records.len() + harvest.rows.len())
    }
}
