//! A costly bot's decisions in many rounds, packed into full vectors.

use fearless_simd::prelude::*;

use super::round::Round;
use super::{Cards, LANES, LanePolicy};
use crate::table::{GAMES_AT_ONCE, each_lane};

/// The vectors of rounds that are played in step.
pub(crate) const VECTORS: usize = GAMES_AT_ONCE / LANES;

/// Sets those lanes of `cards` that have a bit in `asked` to the bot's choice for the seat in
/// `place`, whose hand has `size` cards. `source` gives each vector of rounds, and the bot there.
#[inline(always)]
pub(crate) fn answer<'a, S: Simd, P: LanePolicy<S> + Copy + 'a, const N: usize>(
    source: impl Fn(usize) -> (&'a Round<S, N>, &'a P),
    mut asked: u64,
    size: usize,
    place: usize,
    cards: &mut [Cards<S>; VECTORS],
) {
    // Lanes without a question keep these, and their answers are not read.
    let (round, &(mut bot)) = source(0);
    let mut hand = round.hands[place];
    let mut trick = round.trick(place);
    while asked != 0 {
        let waiting = asked;
        for (lane, index) in each_lane(waiting).take(LANES).enumerate() {
            let (round, its_bot) = source(index / LANES);
            hand[lane] = round.hands[place][index % LANES];
            trick.led[lane] = round.led[index % LANES];
            trick.best[lane] = round.best[index % LANES];
            bot.copy_lane(lane, its_bot, index % LANES);
            asked &= asked - 1;
        }
        let answers = bot.choose(hand, size, trick);
        for (index, &card) in each_lane(waiting).zip(answers.as_slice()) {
            cards[index / LANES][index % LANES] = card;
        }
    }
}
