//! How large a difference in lead the rules allow in one block, as far as random play can show.
//!
//! No sequence can be right without such a bound, since any number of small losses may be made up for
//! by one large gain that has not yet come up.

use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{BlockSums, Tally, alone, player_sums};
use cardlab_tournament::monitor::{Monitor, Unmetered};
use cardlab_tournament::tables::{Plan, Purpose};

use super::field::Field;

/// It plays so many blocks, or fewer that have so many turns.
const BLOCKS: u64 = 250;
const TURNS: u128 = 200_000;

/// The widest gap between two players' leads in one block, at a table of `random` with deals of its own.
pub(super) fn reach(field: &Field, plan: &Plan, monitor: &mut dyn Monitor) -> Result<i64, Error> {
    let mut plan = plan.beside(Purpose::Probe);
    field.seat_random(&mut plan)?;
    alone(&plan.stop, &mut Unmetered(monitor), |workers| {
        let mut widest = 0;
        let mut widen = |sums: &[BlockSums]| {
            let leads = || sums.iter().map(|sums| sums.lead);
            widest = widest.max(leads().max().unwrap_or(0) - leads().min().unwrap_or(0));
        };
        let mut tally = Tally::default();
        for block in 0..BLOCKS {
            player_sums(workers.at(&plan, 0), &plan, block..block + 1, &mut tally, &mut widen)?;
            if tally.turns >= TURNS {
                break;
            }
        }
        Ok(widest)
    })
}
