//! Deals that one seat cannot tell from the true one by the cards alone.

use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, Deal, State};
use cardlab_engine::{Game, Rng, Seat};

/// Shuffles together the cards that two of the other seats still hold, or that all of them do.
pub(crate) fn redeal(game: &CatchingFarmers, state: &State, seat: Seat, rng: &mut Rng) -> Deal {
    let seats = Seat::all(game.players());
    let mut hands = Vec::from_iter(seats.clone().map(|owner| state.hand(owner)));
    let mut others = Vec::from_iter(seats.filter(|&other| other != seat).map(Seat::index));
    rng.shuffle(&mut others);
    // The others' play fits a small change more often, and a large one goes further.
    if rng.below(2) == 0 {
        others.truncate(2);
    }
    let mut pool = others.iter().fold(CardSet::EMPTY, |pool, &other| pool | hands[other]);
    for other in others {
        hands[other] = pool.sample(hands[other].len(), rng);
        pool -= hands[other];
    }
    game.view(state, seat).plays().for_each(|(owner, card)| hands[owner.index()] |= card.into());
    Deal::new(hands)
}
