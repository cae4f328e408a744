//! `memory`: counts the unseen cards, and takes the move with the best expected grid.

use cardlab_engine::golf::{Action, Counts, Event, Golf, Legal, Slot, Stage, View};
use cardlab_engine::{Actions, Rng};
use fearless_simd::Simd;

use super::Prospects;
use crate::api::{Bot, BotError, Policy, Turn};
use crate::games::memory;
use crate::plain_token;
use crate::roster::BotKind;

pub(super) fn kind() -> BotKind<Golf> {
    memory::kind(
        |_, recall| Memory { recall },
        |_, recall| Forgetful { recall, ..Forgetful::default() },
    )
}

#[inline]
pub(super) fn choose(view: &View, legal: Legal, prospects: &Prospects<impl Simd>) -> Action {
    let grid = view.own_grid();
    if let Some(card) = view.held() {
        let (slot, gain) = prospects.best_slot(grid, card);
        return if gain > 0.0 { Action::Keep(slot) } else { Action::Discard };
    } else if view.stage() == Stage::Start {
        let (slot, gain) = prospects.best_slot(grid, view.top());
        let takes = gain > 0.0 && gain >= prospects.gain_of_drawing(grid);
        return if takes { Action::Take(slot) } else { Action::Draw };
    }
    // No flip changes what is expected, but one in a blank column shows another rank to pair.
    let is_blank = |slot: &Slot| grid.card(*slot).or(grid.card(slot.partner())).is_none();
    Slot::UPPER.into_iter().find(is_blank).map_or(legal.get(0), Action::Flip)
}

/// The prospects of a seat that takes the `missed` discards for unseen, and cannot tell what was reshuffled.
fn hazy_prospects(view: &View, missed: Counts) -> Prospects<impl Simd> {
    let returned = if view.is_reshuffled() { view.draw_pool() } else { Counts::default() };
    let pool = view.face_down_pool().with(returned).with(missed);
    Prospects::new(plain_token(), pool, pool)
}

/// Adds to `missed` each discard that is not among those `judged`, unless it is recalled.
fn lapse(view: &View, judged: Counts, recall: f64, missed: &mut Counts, rng: &mut Rng) {
    for (card, count) in view.buried().ranks() {
        (judged.of(card)..count)
            .filter(|_| rng.fraction() >= recall)
            .for_each(|_| missed.add(card));
    }
}

/// With no past, it draws its lapses anew at each choice.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    recall: f64,
}

impl Policy<Golf> for Memory {
    #[inline]
    fn act(&self, _game: &Golf, view: &View, legal: Legal, rng: &mut Rng) -> Action {
        if self.recall == 1.0 {
            return choose(view, legal, &Prospects::of(plain_token(), view));
        }
        let mut missed = Counts::default();
        lapse(view, Counts::default(), self.recall, &mut missed, rng);
        choose(view, legal, &hazy_prospects(view, missed))
    }
}

/// What it misses stays missed.
#[derive(Clone, Copy, Default)]
struct Forgetful {
    recall: f64,
    /// The covered discards that it has had its chance to recall.
    judged: Counts,
    missed: Counts,
}

impl Bot<Golf> for Forgetful {
    fn observe(&mut self, event: &Event) {
        if let Event::RoundStarted { .. } | Event::Reshuffled = event {
            *self = Self { recall: self.recall, ..Self::default() };
        }
    }

    fn choose(&mut self, turn: &Turn<'_, Golf>, rng: &mut Rng) -> Result<Action, BotError> {
        lapse(&turn.view, self.judged, self.recall, &mut self.missed, rng);
        self.judged = turn.view.buried();
        Ok(choose(&turn.view, turn.legal, &hazy_prospects(&turn.view, self.missed)))
    }
}
