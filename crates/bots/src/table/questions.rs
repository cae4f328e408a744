//! Decisions of many games that wait for one call to each policy.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use crate::api::BotError;

/// The most games that wait together in a study.
pub const GAMES_A_BATCH: usize = 1024;

/// Picks an action's number for each of many rows.
pub trait BatchChooser: Send + Sync {
    /// Returns one number for each row. The caller checks whether they are legal.
    fn choose(&self, rows: Rows) -> Result<Vec<i64>, BotError>;

    /// Whether it reads only observations and masks, so that it can be asked about any position.
    fn is_plain(&self) -> bool;
}

/// Decisions, each a row of every column.
#[derive(Default)]
pub struct Rows {
    /// What the seats see, one after the other.
    pub observations: Vec<f32>,
    /// What they may do.
    pub masks: Vec<i8>,
    /// Each decision's own seed.
    pub seeds: Vec<u64>,
    /// Tells its seat and game from all others that are in progress.
    pub slots: Vec<u64>,
    /// Whether it is that seat's first decision in its game.
    pub is_new: Vec<bool>,
}

impl Rows {
    /// Takes the rows, and leaves room for as many.
    fn take(&mut self) -> Self {
        let empty = Self {
            observations: Vec::with_capacity(self.observations.capacity()),
            masks: Vec::with_capacity(self.masks.capacity()),
            ..Self::default()
        };
        std::mem::replace(self, empty)
    }
}

struct Sheet {
    chooser: Arc<dyn BatchChooser>,
    rows: Rows,
    answers: Vec<i64>,
}

/// Where a decision's answer will be.
#[derive(Clone, Copy, Debug)]
pub struct Receipt {
    sheet: usize,
    /// Its row in the call.
    pub row: usize,
}

/// The rooms in use. Each has [`GAMES_A_BATCH`] places, so that no two threads' games share a slot.
static ROOMS: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

/// The open decisions of some games. The default is for the only games that its policies meet.
#[derive(Default)]
pub struct Questions {
    sheets: Vec<Sheet>,
    room: Option<usize>,
    /// The place of the game that asks next.
    pub place: usize,
}

impl Questions {
    /// Questions for up to [`GAMES_A_BATCH`] games, whose policies may meet others meanwhile.
    pub fn in_own_room() -> Self {
        let mut rooms = ROOMS.lock().unwrap_or_else(PoisonError::into_inner);
        let room = (0..).find(|room| !rooms.contains(room));
        rooms.extend(room);
        Self { sheets: Vec::new(), room, place: 0 }
    }

    /// The place of the game that asks next, among those of all rooms.
    pub fn game_number(&self) -> usize {
        self.room.unwrap_or(0) * GAMES_A_BATCH + self.place
    }

    /// The rows for `chooser`, to which the caller adds one.
    pub fn add(&mut self, chooser: &Arc<dyn BatchChooser>) -> (Receipt, &mut Rows) {
        let known = self.sheets.iter().position(|sheet| Arc::ptr_eq(&sheet.chooser, chooser));
        let sheet = known.unwrap_or_else(|| {
            let chooser = Arc::clone(chooser);
            self.sheets.push(Sheet { chooser, rows: Rows::default(), answers: Vec::new() });
            self.sheets.len() - 1
        });
        let rows = &mut self.sheets[sheet].rows;
        (Receipt { sheet, row: rows.seeds.len() }, rows)
    }

    /// Calls each policy that has rows.
    pub fn ask(&mut self) -> Result<(), BotError> {
        for sheet in self.sheets.iter_mut().filter(|sheet| !sheet.rows.seeds.is_empty()) {
            sheet.answers = sheet.chooser.choose(sheet.rows.take())?;
        }
        Ok(())
    }

    /// Answers every row with `number` and calls nobody, as a game that is played again needs.
    pub fn dictate(&mut self, number: i64) {
        for sheet in &mut self.sheets {
            sheet.answers = vec![number; std::mem::take(&mut sheet.rows).seeds.len()];
        }
    }

    /// The answer to a row of the last call.
    pub fn answer(&self, receipt: Receipt) -> i64 {
        self.sheets[receipt.sheet].answers[receipt.row]
    }
}

impl Drop for Questions {
    fn drop(&mut self) {
        if let Some(room) = self.room {
            ROOMS.lock().unwrap_or_else(PoisonError::into_inner).remove(&room);
        }
    }
}
