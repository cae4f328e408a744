//! What is counted of a seat's play.

use super::{Card, CardSet, CatchingFarmers, Event, Rank, Suit};
use crate::{Cases, Game, MAX_PLAYERS, Metric, PlayedRound, Scale, Seat};

/// Dearest first.
const JACKS: [Card; 4] = [
    Card::new(Rank::Jack, Suit::Hearts),
    Card::new(Rank::Jack, Suit::Diamonds),
    Card::new(Rank::Jack, Suit::Spades),
    Card::new(Rank::Jack, Suit::Clubs),
];
/// The Jacks, and the tricks.
const FOR_A_PHASE: usize = JACKS.len() + 1;

pub(super) fn metrics() -> Vec<Metric<CatchingFarmers>> {
    let names = CatchingFarmers::INFO.phases.iter().flat_map(|phase| {
        let jacks = JACKS.map(|jack| (format!("takes-{jack}-{phase}"), Scale::Share));
        jacks.into_iter().chain([(format!("tricks-{phase}"), Scale::Mean)])
    });
    let definitions = CatchingFarmers::INFO.phases.iter().flat_map(|phase| {
        let jacks =
            JACKS.map(|jack| format!("The share of {phase} rounds in which it took {jack}."));
        jacks.into_iter().chain([format!("The tricks that it took in a {phase} round.")])
    });
    vec![Metric::several(names, count).defined_as(definitions)]
}

fn count(round: &PlayedRound<'_, CatchingFarmers>, cases: &mut [Cases]) {
    let players = round.scores.len();
    let mut taken = [CardSet::EMPTY; MAX_PLAYERS];
    let mut tricks = [0; MAX_PLAYERS];
    // After the deal, each trick is its cards and then its winner.
    let endings = round.events[2 * players + 1..].iter().step_by(players + 1);
    for (ending, cards) in endings.zip(round.end.tricks.plays.chunks(players)) {
        let Event::TrickWon { seat, .. } = *ending else { unreachable!("a trick ends here") };
        taken[seat.index()] |=
            cards.iter().fold(CardSet::EMPTY, |trick, &card| trick | card.into());
        tricks[seat.index()] += 1;
    }
    let cases = &mut cases[round.game.phase(round.round) * FOR_A_PHASE..][..FOR_A_PHASE];
    for seat in Seat::all(players) {
        let taken = taken[seat.index()];
        for (cases, jack) in cases.iter_mut().zip(JACKS) {
            cases.add_all(seat, taken.contains(jack).into(), 1);
        }
        cases[JACKS.len()].add_all(seat, tricks[seat.index()], 1);
    }
}
