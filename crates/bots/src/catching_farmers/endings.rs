//! The best reply to `heuristic` in the last three tricks, where most of the work is.
//!
//! The deals that reach an ending are few enough to list. Each is played in lanes with all six
//! orders of the replying seat's cards, and then grouped by what that seat would have seen.

use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, View};
use fearless_simd::{dispatch, f32x16, i32x16, prelude::*, u32x16};

use super::best_reply::Sums;
use super::inference::Sample;
use super::lanes::{Cards, HeuristicLanes, LANES, LanePolicy, Root, Trick, is_empty, legal};
use crate::vectors;

/// Far below any sum of points, and safe to add up.
const ILLEGAL: i64 = -(1 << 40);

#[derive(Clone, Debug, Default)]
pub(super) struct Endings {
    /// The deals of the ending to solve.
    pub deals: Sample,
    lines: Vec<Line>,
}

/// One deal with one first card.
#[derive(Clone, Copy, Debug)]
struct Line {
    /// From the top: the cards seen before the first choice (20 bits), that choice (4), the others'
    /// cards of that trick (20), and those seen in the next before the second choice (20).
    seen: u64,
    /// The points with each of the two second cards.
    points: [i64; 2],
}

impl Endings {
    /// Solves `deals` for the seat of `view`, which holds three cards at the start of a trick.
    pub fn solve(&mut self, game: &CatchingFarmers, view: &View) -> Sums {
        self.lines.clear();
        let own = dispatch!(vectors::level(), simd => match view.players() {
            4 => self.play::<_, 4>(simd, game, view),
            _ => self.play::<_, 5>(simd, game, view),
        });
        self.lines.sort_unstable_by_key(|line| line.seen);
        let second_choice = |lines: &[Line]| {
            let sums = lines
                .iter()
                .fold([0; 2], |sums, line| [sums[0] + line.points[0], sums[1] + line.points[1]]);
            sums[0].max(sums[1])
        };
        let first_card = |lines: &[Line]| {
            lines.chunk_by(|a, b| a.seen == b.seen).map(second_choice).sum::<i64>()
        };
        let first_choice = |lines: &[Line]| {
            lines
                .chunk_by(|a, b| a.seen >> 40 == b.seen >> 40)
                .map(first_card)
                .fold(ILLEGAL, i64::max)
        };
        let best = self.lines.chunk_by(|a, b| a.seen >> 44 == b.seen >> 44).map(first_choice).sum();
        Sums { deals: self.deals.len as i64, best, own }
    }

    /// Fills `lines`, and returns the points of `heuristic`'s own play.
    #[inline(always)]
    fn play<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        game: &CatchingFarmers,
        view: &View,
    ) -> i64 {
        let (root, hand, mut usual_points) = (Root::new(view), view.hand(), 0);
        let sign = if view.is_minus() { -1 } else { 1 };
        let points = |taken: u32| i64::from(sign * game.worth(CardSet::from_bits(taken)));
        let (own, heuristic) =
            ([Cards::splat(simd, hand.bits())], HeuristicLanes { minus: view.is_minus() });
        for (index, batch) in self.deals.batches.iter().enumerate() {
            let (hands, used) =
                (root.hands::<S, N>(simd, batch), LANES.min(self.deals.len - index * LANES));
            let [taken] = root.play_out(hands, None, own, &mut { heuristic });
            usual_points +=
                taken.as_slice()[..used].iter().map(|&taken| points(taken)).sum::<i64>();
            for (choice, first) in (0u64..).zip(hand.iter()) {
                let mut scripts = [Script::new(simd, heuristic, hand); 2];
                let mut taken = [own[0]; 2];
                for ((script, taken), second) in
                    scripts.iter_mut().zip(&mut taken).zip((hand - first.into()).iter())
                {
                    script.cards = [second, first].map(|card| CardSet::from(card).bits());
                    [*taken] = root.play_out(hands, None, own, script);
                }
                let Script { before, seen, played, .. } = &scripts[0];
                for lane in (0..used).filter(|&lane| played[1][lane] != 0) {
                    let seen = u64::from(before[1][lane]) << 44
                        | choice << 40
                        | u64::from(seen[1][lane]) << 20
                        | u64::from(before[0][lane]);
                    let points = [0, 1].map(|second| {
                        if scripts[second].played[0][lane] == 0 {
                            ILLEGAL
                        } else {
                            points(taken[second][lane])
                        }
                    });
                    self.lines.push(Line { seen, points });
                }
            }
        }
        usual_points
    }
}

/// `heuristic` for the others, and given cards for the replying seat. Each array has the trick of
/// two cards in hand first, and that of three second.
#[derive(Clone, Copy)]
struct Script<S: Simd> {
    heuristic: HeuristicLanes,
    own: u32,
    cards: [u32; 2],
    /// The others' cards in order, five bits each: those before the seat's own, and all.
    before: [Cards<S>; 2],
    seen: [Cards<S>; 2],
    /// The seat's card where it was legal, and else nothing.
    played: [Cards<S>; 2],
}

impl<S: Simd> Script<S> {
    #[inline(always)]
    fn new(simd: S, heuristic: HeuristicLanes, hand: CardSet) -> Self {
        let none = [Cards::splat(simd, 0); 2];
        Self { heuristic, own: hand.bits(), cards: [0; 2], before: none, seen: none, played: none }
    }
}

impl<S: Simd> LanePolicy<S> for Script<S> {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        let (at, is_other) = (size % 2, is_empty(hand & self.own));
        let card = self.heuristic.choose(hand, size, trick);
        self.before[at] = is_other.select(self.before[at], self.seen[at]);
        self.seen[at] = is_other.select((self.seen[at] << 5) | number(card), self.seen[at]);
        self.played[at] = is_other.select(self.played[at], legal(hand, trick) & self.cards[at]);
        is_other.select(card, hand & self.cards[at])
    }
}

/// A card's index plus one, from a float's exponent.
#[inline(always)]
fn number<S: Simd>(card: Cards<S>) -> u32x16<S> {
    let float: f32x16<S> = card.bitcast::<i32x16<S>>().to_float();
    (float.bitcast::<Cards<S>>() >> 23) - 126
}
