//! The fixed baseline. Its play never changes.

use std::hint::select_unpredictable;

use cardlab_engine::Rng;
use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, View};

use crate::api::Policy;

/// The `heuristic` bot, which looks only at its hand and the current trick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heuristic;

const JACKS: CardSet = CardSet::JACKS;

impl Policy<CatchingFarmers> for Heuristic {
    #[inline(always)]
    fn act(&self, _game: &CatchingFarmers, view: &View, legal: CardSet, _rng: &mut Rng) -> Card {
        let is_last = view.trick_len() + 1 == view.players();
        // Each rule is some cards, of which the highest or the lowest is played. Both are worked
        // out and one is selected, since a branch on the cards could not be predicted.
        let (high, low) = match (view.is_minus(), view.trick_len() == 0) {
            (true, true) => (legal & lowest_rank(legal), legal),
            (false, true) => (legal - JACKS, legal),
            (true, false) => {
                let cannot_follow = (legal & view.suit_led()).is_empty();
                let safe = select_unpredictable(cannot_follow, legal, legal - view.winners());
                let high = (safe & JACKS).or(safe);
                (if is_last { high.or(legal) } else { high }, legal)
            }
            (false, false) => {
                let above = legal & view.winners();
                let cheap = (legal - JACKS).or(legal);
                if is_last { (CardSet::EMPTY, above.or(cheap)) } else { (above, cheap) }
            }
        };
        let lowest = CardSet::from_bits(low.bits() & low.bits().wrapping_neg());
        high.or(lowest).highest().unwrap_or_default()
    }
}

#[inline]
fn lowest_rank(cards: CardSet) -> CardSet {
    CardSet::from_bits(0xf << (cards.bits().trailing_zeros() & 28))
}
