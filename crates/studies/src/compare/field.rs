//! A field, at whose table one bot after another takes the same seat and deals.

use std::sync::Arc;

use cardlab_engine::InputError;
use cardlab_tournament::catalogue::{Catalogue, Participant, Rules};
use cardlab_tournament::settings::{Draft, TableSettings, Written};
use cardlab_tournament::tables;
use cardlab_tournament::tables::Plan;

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

    /// Adds a table of `random` to `plan`, whose seed is the same in every comparison.
    pub fn seat_random(&self, plan: &mut Plan) -> Result<(), InputError> {
        let random = plan.participant(self.rules.as_ref(), &Written::new("random"))?;
        let mut draft = self.draft.clone();
        draft.settings.seed = Some(0);
        plan.add(Arc::clone(&self.rules), &vec![random; self.rules.players()], &draft)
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
