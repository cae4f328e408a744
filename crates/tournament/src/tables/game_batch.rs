//! Many copies of one table, whose games wait together for each call to a batch policy.

use std::sync::atomic::Ordering;

use cardlab_bots::{Fault, GAMES_A_BATCH, Outcome, Questions, Table, Ticket};

use super::Plan;

/// The parts of a game in which progress within a piece is counted.
pub const GAME: u64 = 1 << 16;

pub(super) struct GameBatch {
    /// Its part of the plan's games under way.
    under_way: u64,
    tables: Vec<Box<dyn Table>>,
    questions: Questions,
}

/// Why a game batch stopped, with the place of the game unless it was a call for many.
pub(super) type Failure = (Option<usize>, Fault);

impl GameBatch {
    pub fn new() -> Self {
        Self { under_way: 0, tables: Vec::new(), questions: Questions::in_own_room() }
    }

    pub fn end_piece(&mut self, plan: &Plan) {
        plan.under_way.fetch_sub(std::mem::take(&mut self.under_way), Ordering::Relaxed);
    }

    /// Plays the game of each ticket into its outcome.
    pub fn play(
        &mut self,
        plan: &Plan,
        table: usize,
        tickets: &[Ticket],
        outcomes: &mut [Outcome],
    ) -> Result<(), Failure> {
        let seats = &plan.tables[table];
        let stop = &plan.stop;
        let round = GAME / plan.manifest.tables[table].rounds();
        outcomes.iter_mut().for_each(|outcome| outcome.rounds.clear());
        let size = tickets.len().min(GAMES_A_BATCH);
        self.tables.resize_with(size.max(self.tables.len()), || seats.rules.table(&seats.lineup));
        let mut unstarted = 0..tickets.len();
        let mut games: Vec<Option<usize>> = unstarted.by_ref().take(size).map(Some).collect();
        while games.iter().any(Option::is_some) {
            let mut rounds = 0;
            for (place, (table, game)) in self.tables.iter_mut().zip(&mut games).enumerate() {
                self.questions.place = place;
                while let Some(at) = *game {
                    let before = outcomes[at].rounds.len();
                    let ended =
                        table.advance(&tickets[at], stop, &mut self.questions, &mut outcomes[at]);
                    rounds += (outcomes[at].rounds.len() - before) as u64;
                    if !ended.map_err(|fault| (Some(at), fault))? {
                        break;
                    }
                    *game = unstarted.next();
                }
            }
            self.under_way += rounds * round;
            plan.under_way.fetch_add(rounds * round, Ordering::Relaxed);
            self.questions.ask().map_err(|error| (None, Fault::Machine(error)))?;
        }
        Ok(())
    }
}
