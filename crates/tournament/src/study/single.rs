//! One game of a run on its own: played again for a replay, or with a person in a seat.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_bots::{BotError, Person, ProtocolBot};

use super::Job;
use crate::catalogue::{Interface, Origin, OutsideBot, Participant, Rules};
use crate::error::{Error, refusal};
use crate::execute::alone;
use crate::monitor::Monitor;
use crate::tables::Worker;

/// The name of the person's seat in a line-up.
pub const PERSON: &str = "you";

/// The outside bot that holds a person's place in a line-up.
pub fn person() -> OutsideBot {
    let protocol_bot =
        ProtocolBot::new(|_| Err(BotError::new("only `cardlab play` seats a person")));
    OutsideBot::new(
        PERSON,
        Origin::Object("a person".to_owned()),
        Interface::Messages(protocol_bot),
    )
    .expect("the name is plain")
}

#[doc(hidden)]
impl Job {
    /// The rules of its first table.
    pub fn rules(&self) -> Arc<dyn Rules> {
        Arc::clone(&self.plan.tables[0].rules)
    }

    /// The bot in each seat of its first table, except for people and other outside players.
    pub fn known_bots(&self) -> Vec<Option<Participant>> {
        let known = |bot: &Participant| {
            (!self.plan.has_outside_bot(bot.settings.name())).then(|| bot.clone())
        };
        self.plan.tables[0].lineup.iter().map(known).collect()
    }

    /// A note for each program that it starts.
    pub fn announcements(&self) -> Vec<String> {
        self.plan.announcements().collect()
    }

    /// A flag that ends a game early, if the user wants to stop.
    pub fn stop_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.plan.stop)
    }

    /// Plays the game `index` of the table with this number, and returns its record.
    pub fn record_of(
        &self,
        table: u64,
        index: u64,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<u8>, Error> {
        let plan = &self.plan;
        let tables = plan.tables.len() as u64;
        if !(1..=tables).contains(&table) {
            return Err(refusal(format!("the tables are numbered from 1 to {tables}")));
        }
        self.open_log(&[])?;
        plan.announcements().for_each(|note| monitor.note(&note));
        alone(&plan.stop, monitor, |workers| {
            workers.at(plan, table as usize - 1).record(plan, index)
        })
    }

    /// Plays the first game of a table with fixed seats, where `person` takes the place of
    /// [`PERSON`] and gets hints from `adviser`. Returns the record of its finished rounds, if
    /// there are any, and how it ended.
    pub fn host(
        &self,
        person: Box<dyn Person>,
        adviser: Option<&Participant>,
    ) -> (Vec<u8>, Result<(), Error>) {
        let table = &self.plan.tables[0];
        let seat = table.lineup.iter().position(|bot| bot.settings.name() == PERSON).unwrap_or(0);
        let players = table.rules.table_with(&table.lineup, seat, person, adviser);
        Worker::new(0, vec![players]).record_so_far(&self.plan, 0)
    }
}
