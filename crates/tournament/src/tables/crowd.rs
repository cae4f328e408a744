//! Many copies of one table, whose games wait together for each call to a batch policy.

use std::sync::atomic::AtomicBool;

use cardlab_bots::{CROWD, Fault, Outcome, Questions, Table, Ticket};

use super::plan::Seats;

/// A crowd is given so many games at a time, so that few of its calls are for the last stragglers.
pub(super) const GAMES_OF_A_CROWD: u64 = 8 * CROWD as u64;

pub(super) struct Crowd {
    tables: Vec<Box<dyn Table>>,
    questions: Questions,
}

/// Why a crowd stopped, with the place of the game unless it was a call for many.
pub(super) type Failure = (Option<usize>, Fault);

impl Crowd {
    pub fn new() -> Self {
        Self { tables: Vec::new(), questions: Questions::in_own_room() }
    }

    /// Plays the game of each ticket into its outcome.
    pub fn play(
        &mut self,
        seats: &Seats,
        tickets: &[Ticket],
        stop: &AtomicBool,
        outcomes: &mut [Outcome],
    ) -> Result<(), Failure> {
        let size = tickets.len().min(CROWD);
        self.tables.resize_with(size.max(self.tables.len()), || seats.rules.table(&seats.lineup));
        let mut unstarted = 0..tickets.len();
        let mut games: Vec<Option<usize>> = unstarted.by_ref().take(size).map(Some).collect();
        while games.iter().any(Option::is_some) {
            for (place, (table, game)) in self.tables.iter_mut().zip(&mut games).enumerate() {
                self.questions.place = place;
                while let Some(at) = *game {
                    let ended =
                        table.advance(&tickets[at], stop, &mut self.questions, &mut outcomes[at]);
                    if !ended.map_err(|fault| (Some(at), fault))? {
                        break;
                    }
                    *game = unstarted.next();
                }
            }
            self.questions.ask().map_err(|error| (None, Fault::Machine(error)))?;
        }
        Ok(())
    }
}
