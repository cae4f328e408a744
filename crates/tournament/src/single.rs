//! One game of a run on its own: played again for a replay, or with a person in a seat.

use std::sync::Arc;

use cardlab_bots::{BotError, Guest, Person};
use cardlab_engine::Spec;

use crate::runner::{self, Job, Piece};
use crate::streams::{Encoder, Streams};
use crate::worker::Worker;
use crate::{Error, Monitor, Plan, Rules, grouped};

/// The name of the person's seat in a line-up.
pub const PERSON: &str = "you";

impl Plan {
    /// The outside player that holds a person's place in a line-up.
    pub fn person() -> Guest {
        Guest::new(PERSON, "a person", |_| Err(BotError::new("only `cardlab play` seats a person")))
            .expect("the name is plain")
    }

    /// The rules of the table at this index.
    pub fn rules(&self, table: usize) -> Arc<dyn Rules> {
        Arc::clone(&self.tables[table].rules)
    }

    /// A flag that ends a game early, if the user wants to stop.
    pub fn stop_flag(&self) -> Arc<std::sync::atomic::AtomicBool> {
        Arc::clone(&self.stop)
    }

    /// Plays the game `index` of the table with this number, and returns its record.
    pub fn record_of(
        &self,
        table: u64,
        index: u64,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<u8>, Error> {
        let tables = self.tables.len();
        let table = Some(table.wrapping_sub(1) as usize).filter(|&table| table < tables);
        let table = table
            .ok_or_else(|| Error::input(format!("the tables are numbered from 1 to {tables}")))?;
        if index >= crate::MAX_GAMES {
            return Err(Error::input(format!(
                "games are numbered from 0 to {}",
                grouped(crate::MAX_GAMES - 1)
            )));
        }
        let mut record = Vec::new();
        runner::run(
            &OneGame(self),
            vec![(table, index..index + 1)],
            (1, &self.stop),
            monitor,
            |_, line, _| {
                record = line;
                Ok(std::ops::ControlFlow::Continue(()))
            },
        )?;
        Ok(record)
    }

    /// Plays the first game of a table with fixed seats, where `person` takes the place of
    /// [`PERSON`] and gets hints from `adviser`. Returns its record.
    pub fn host(&self, person: Box<dyn Person>, adviser: Option<&Spec>) -> Result<Vec<u8>, Error> {
        let table = &self.tables[0];
        let adviser =
            adviser.map(|spec| table.rules.contestant(spec, &[], &self.stop)).transpose()?;
        let seat = table.lineup.iter().position(|bot| bot.settings.name() == PERSON).unwrap_or(0);
        let players = table.rules.table_with(&table.lineup, seat, person, adviser.as_ref());
        play(self, &mut Worker::new(0, players), 0, 0)
    }
}

fn play(plan: &Plan, worker: &mut Worker, table: usize, index: u64) -> Result<Vec<u8>, Error> {
    let header = &plan.manifest.tables[table];
    let (block, mut record) = (index / header.block_size(), Vec::new());
    let encoder =
        Encoder::new(Streams { records: true, rows: None }, table, header, &mut worker.outcome);
    for (_, ticket) in plan.tables[table].schedule.games(block).filter(|game| game.0 == index) {
        worker.play(plan, index, &ticket)?;
        encoder.record(&mut record, block, index, &ticket, &worker.outcome);
    }
    Ok(record)
}

/// Its pieces are of games, not of blocks.
struct OneGame<'a>(&'a Plan);

impl Job for OneGame<'_> {
    type Worker = Option<Worker>;
    type Yield = Vec<u8>;

    fn play(&self, slot: &mut Option<Worker>, (table, games): Piece) -> Result<Vec<u8>, Error> {
        play(self.0, Worker::for_table(slot, self.0, table), table, games.start)
    }
}
