//! The fixed baseline. With its default parameter its play never changes.

use std::hint::select_unpredictable;

use cardlab_engine::beaver_gang::{Action, BeaverGang, Card, Legal, Slot, Stage, View};
use cardlab_engine::{Actions, Rng};

use crate::api::Policy;

/// The worth of a slot that holds no known number.
pub(super) const UNKNOWN: u8 = 5;
/// The highest discard that is taken.
pub(super) const TAKES: u8 = 4;

/// The `heuristic` bot, which remembers only its own display.
#[derive(Clone, Copy, Debug)]
pub struct Heuristic {
    pub(super) knock: u8,
}

impl Heuristic {
    /// The bot that knocks when its four worths sum to at most `knock`.
    pub fn knocking_at(knock: u8) -> Self {
        Self { knock }
    }
}

impl Default for Heuristic {
    fn default() -> Self {
        Self::knocking_at(10)
    }
}

/// A card that an exchange has moved is forgotten, even if the view could follow it.
#[inline(always)]
fn known(view: &View, slot: Slot) -> Option<Card> {
    let seat = view.seat();
    select_unpredictable(view.was_exchanged(seat, slot), None, view.card(seat, slot))
}

impl Policy<BeaverGang> for Heuristic {
    #[inline(always)]
    fn act(&self, _game: &BeaverGang, view: &View, legal: Legal, _rng: &mut Rng) -> Action {
        let worths =
            Slot::ALL.map(|slot| known(view, slot).and_then(Card::number).unwrap_or(UNKNOWN));
        if view.stage() == Stage::End {
            return if worths.iter().sum::<u8>() <= self.knock {
                Action::Knock
            } else {
                Action::Pass
            };
        }
        let ranked = (0..4).map(|slot| worths[slot] << 2 | (3 - slot as u8)).fold(0, u8::max);
        let worst = Slot::new(usize::from(3 - (ranked & 3)));
        let worth = ranked >> 2;
        let Some(held) = view.held() else {
            let takes = view.top().index() < usize::from(worth.min(TAKES + 1));
            return if takes { Action::Take(worst) } else { Action::Draw };
        };
        let forced = !legal.contains(Action::Discard);
        match held {
            Card::DRAW_TWICE => Action::Draw,
            Card::PEEK => match Slot::ALL.into_iter().find(|&slot| known(view, slot).is_none()) {
                Some(slot) => Action::Peek(slot),
                None if forced => Action::Peek(Slot::new(0)),
                None => Action::Discard,
            },
            Card::EXCHANGE if worth > UNKNOWN || forced => {
                Action::Exchange(worst, view.seat().left(view.players()), Slot::new(0))
            }
            _ if held.index() < usize::from(worth) || forced => Action::Keep(worst),
            _ => Action::Discard,
        }
    }
}
