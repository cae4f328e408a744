//! A field, at whose table one bot after another takes the same seat and deals.

use std::ops::Range;
use std::sync::Arc;

use cardlab_engine::{InputError, Seat, WIN, win_shares};
use cardlab_tournament::catalogue::{Catalogue, Participant, Rules};
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::Tally;
use cardlab_tournament::formats::Header;
use cardlab_tournament::settings::{Draft, Measure, TableSettings, Written};
use cardlab_tournament::tables;
use cardlab_tournament::tables::{Plan, Worker};

pub(crate) struct Field {
    pub rules: Arc<dyn Rules>,
    participants: Vec<Participant>,
    draft: Draft,
}

impl Field {
    /// The bots of `field`, in the seats that `hero` leaves.
    pub fn new(
        plan: &mut Plan,
        catalogue: Catalogue<'_>,
        settings: TableSettings,
        hero: &Written,
        field: &[Written],
    ) -> Result<Self, InputError> {
        let bots = Some([std::slice::from_ref(hero), field].concat());
        let draft = Draft::of(TableSettings { bots, ..settings })?;
        let rules = plan.rules(catalogue, &draft, true)?;
        let mut participants = plan.participants(rules.as_ref(), &draft)?.split_off(1);
        tables::sort(&mut participants);
        Ok(Self { rules, participants, draft })
    }

    /// Adds a table of so many `games` to `plan`, with `hero` first.
    pub fn seat(&self, plan: &mut Plan, hero: &Written, games: u64) -> Result<(), InputError> {
        let mut participants = vec![plan.participant(self.rules.as_ref(), hero)?];
        participants.extend_from_slice(&self.participants);
        let mut draft = self.draft.clone();
        draft.settings.games = Some(games);
        plan.add(Arc::clone(&self.rules), &participants, &draft)
    }
}

/// The hero's sums in one block.
#[derive(Clone, Copy, Default)]
pub(crate) struct BlockSums {
    pub wins: i64,
    pub score: i64,
    /// Times the number of other seats, so that it is whole.
    pub lead: i64,
}

impl BlockSums {
    pub fn minus(self, other: Self) -> Self {
        Self {
            wins: self.wins - other.wins,
            score: self.score - other.score,
            lead: self.lead - other.lead,
        }
    }

    /// What a block's sum of `measure` is divided by, for its mean in a game.
    pub fn unit(measure: Measure, table: &Header) -> f64 {
        let of_a_game = match measure {
            Measure::Wins => f64::from(WIN),
            Measure::Lead => (table.players() - 1) as f64,
        };
        table.block_size() as f64 * of_a_game
    }
}

/// Plays `blocks` of the worker's table, and returns how its first player did in each. It counts
/// their rounds in `tally`.
pub(crate) fn block_sums(
    worker: &mut Worker,
    plan: &Plan,
    blocks: Range<u64>,
    tally: &mut Tally,
) -> Result<Vec<BlockSums>, Error> {
    let table = &plan.manifest.tables[worker.table];
    let goal = table.goal();
    let size = table.block_size();
    let players = table.players() as i64;
    let mut all = vec![BlockSums::default(); (blocks.end - blocks.start) as usize];
    worker.play_blocks(plan, blocks.clone(), |index, ticket, outcome| {
        let sums = &mut all[(index / size - blocks.start) as usize];
        let seat = ticket.order.iter().position(|&player| player == 0);
        let seat = Seat::new(seat.expect("every player has a seat"));
        tally.count_rounds(outcome);
        let totals = outcome.totals();
        let score = i64::from(totals[seat]);
        let of_all: i64 = totals.iter().copied().map(i64::from).sum();
        sums.wins += i64::from(win_shares(&totals, goal)[seat]);
        sums.score += score;
        sums.lead += i64::from(goal.sign()) * (players * score - of_all);
    })?;
    Ok(all)
}
