//! Tables that play many games at once, in vector lanes.

use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::{Game, MAX_PLAYERS, PerSeat, Rng};
use fearless_simd::prelude::*;
use fearless_simd::{i8x64, mask8x64, u8x64};

use super::{Outcome, Ticket};

/// The most games of one call.
pub const GAMES_AT_ONCE: usize = 64;

/// Built-in players who play the very games of the plain loop, many at a time.
pub trait LaneTable: Send {
    /// Fills the `rounds` of an outcome for each ticket. A game gets none if one of its moves fails
    /// the check or is in doubt, or if `stop` is raised: the plain loop must play that one.
    fn play(&mut self, tickets: &[Ticket], stop: &AtomicBool, outcomes: &mut [Outcome]);
}

/// A round that is to be played to its end, with each seat's generator.
pub(crate) struct Playout<G: Game> {
    pub state: G::State,
    pub rngs: [Rng; MAX_PLAYERS],
}

/// Built-in players who finish rounds just as the plain loop would, many at a time.
pub(crate) trait LanePlayouts<G: Game>: Send {
    /// Whether the lanes can take a round up at `state`.
    fn can_start(&self, state: &G::State) -> bool;

    /// The scores of each playout, in which each seat has the player that `order` names. The plain
    /// loop must finish one that gets none.
    fn finish(&mut self, order: &PerSeat<u8>, playouts: &[Playout<G>])
    -> Vec<Option<PerSeat<i32>>>;
}

/// Fills `outcomes` as [`LaneTable::play`] does. `play_round` adds a round to each, and returns a bit
/// for each game that the plain loop must play.
#[inline(always)]
pub(crate) fn play_rounds(
    rounds: usize,
    stop: &AtomicBool,
    outcomes: &mut [Outcome],
    mut play_round: impl FnMut(usize, &mut [Outcome]) -> u64,
) {
    outcomes.iter_mut().for_each(|outcome| outcome.rounds.clear());
    let mut doubts = 0;
    for round in 0..rounds {
        if stop.load(Ordering::Relaxed) {
            doubts = u64::MAX;
            break;
        }
        doubts |= play_round(round, outcomes);
    }
    each_lane(doubts & first_lanes(outcomes.len())).for_each(|lane| outcomes[lane].rounds.clear());
}

/// For numbers below 128. Before AVX-512, only signed lanes compare in one instruction.
#[inline(always)]
pub(crate) fn is_below<S: Simd>(number: u8x64<S>, bound: u8x64<S>) -> mask8x64<S> {
    number.bitcast::<i8x64<S>>().simd_lt(bound.bitcast::<i8x64<S>>())
}

/// Takes the card at `place` out of sorted piles, which are running `totals` by kind. Returns its
/// kind, or the number of kinds where the place is past the pile.
#[inline(always)]
pub(crate) fn take_card<S: Simd, const KINDS: usize>(
    totals: &mut [u8x64<S>; KINDS],
    place: u8x64<S>,
) -> u8x64<S> {
    let mut card = u8x64::splat(place.simd, KINDS as u8);
    for total in totals {
        let passed = is_below(place, *total);
        card = passed.select(card - 1, card);
        *total = passed.select(*total - 1, *total);
    }
    card
}

/// The indices of the bits that are set in `lanes`.
#[inline(always)]
pub(crate) fn each_lane(mut lanes: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize)?;
        lanes &= lanes - 1;
        Some(lane)
    })
}

/// A bit for each of the first `count` lanes.
#[inline(always)]
pub(crate) fn first_lanes(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

#[cfg(test)]
pub(crate) mod tests {
    use cardlab_engine::{Game, PerSeat, Rng, Seed};
    use fearless_simd::Level;

    use super::*;
    use crate::roster::{BotFactory, FastPaths, Roster};
    use crate::search::vectors;

    /// Specs for so many `players`, each with a random value of every option that the game declares.
    pub fn drawn_specs<G: Game>(players: usize, count: usize) -> Vec<String> {
        let mut rng = Rng::new(players as u64);
        let specs = std::iter::repeat_with(|| {
            let options = G::INFO.params(players).into_iter();
            options.fold(G::INFO.name.to_owned(), |spec, param| {
                format!("{spec}:{}={}", param.name(), param.draw(&mut rng))
            })
        });
        specs.filter(|spec| G::from_spec(spec, players).is_ok()).take(count).collect()
    }

    /// Checks that the lanes play the plain loop's rounds at every level. Returns those rounds.
    pub fn check_table<G: Game>(
        roster: &Roster<G>,
        paths: &FastPaths<G>,
        spec: &str,
        bots: &[&str],
        games: u64,
    ) -> Vec<Outcome> {
        let game = G::from_spec(spec, bots.len()).unwrap();
        let factory = |bot: &&str| BotFactory::new(roster, &game, &bot.parse().unwrap()).unwrap();
        let factories: Vec<_> = bots.iter().map(factory).collect();
        let factories: Vec<_> = factories.iter().collect();
        let ticket = |number| {
            let seed = Seed::new(number);
            let mut order = PerSeat::from_fn(bots.len(), |seat| seat.index() as u8);
            seed.child(0).rng().shuffle(&mut order);
            Ticket { chance: seed.child(1), bots: seed.child(2), order }
        };
        let tickets: Vec<_> = (0..games).map(ticket).collect();
        let stop = AtomicBool::new(false);
        let mut plain = paths.table(&game, &factories);
        let mut expected = vec![Outcome::default(); tickets.len()];
        for (ticket, outcome) in tickets.iter().zip(&mut expected) {
            plain.play(ticket, &stop, outcome).unwrap();
        }
        let lanes = |level: Level| (paths.lanes)(&game, &factories, level);
        for (name, level) in vectors::available().into_iter().filter(|(name, _)| *name != "plain") {
            // Lanes may decline a game whose options are new to them, and then play nothing wrongly.
            let Some(mut table) = lanes(level) else {
                assert_ne!(spec, G::INFO.name, "{bots:?} have lanes");
                continue;
            };
            let mut outcomes = vec![Outcome::default(); GAMES_AT_ONCE];
            let mut left_over = 0;
            for (tickets, expected) in tickets.chunks(61).zip(expected.chunks(61)) {
                table.play(tickets, &stop, &mut outcomes[..tickets.len()]);
                for (outcome, expected) in outcomes.iter().zip(expected) {
                    left_over += u64::from(outcome.rounds.is_empty());
                    let is_same = format!("{outcome:?}") == format!("{expected:?}");
                    assert!(is_same || outcome.rounds.is_empty(), "{name} {spec} {bots:?}");
                }
            }
            assert!(left_over <= games / 100, "{name} {spec} {bots:?}: {left_over}");
            table.play(&tickets[..3], &AtomicBool::new(true), &mut outcomes[..3]);
            assert!(outcomes[..3].iter().all(|outcome| outcome.rounds.is_empty()));
        }
        expected
    }
}
