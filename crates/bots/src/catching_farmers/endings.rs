//! The best reply to `heuristic` in the last three tricks, where most of the work is.
//!
//! The deals that reach an ending are few enough to list. Each is played in lanes with all six
//! orders of the replying seat's cards, and then grouped by what that seat would have seen.

use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, View};
use fearless_simd::{dispatch, f32x16, i32x16, prelude::*, u32x16};

use super::best_reply::Sums;
use super::inference::Sample;
use super::lanes::{Cards, HeuristicLanes, LANES, LanePolicy, Root, Trick, is_empty, legal};
use super::mc::are_alike;
use crate::vectors;

#[derive(Clone, Debug, Default)]
pub(super) struct Endings {
    /// The deals of the ending to solve.
    pub deals: Sample,
    lines: Vec<Line>,
}

/// One deal with one first card, as one number, since sorting those is quickest. From the top: the
/// others' cards before the first choice, that choice (2 bits), the rest of that trick, the cards
/// seen in the next before the second choice (20), and the Jacks taken with each second card (4 and 4).
type Line = u64;

const JACKS_BITS: u32 = 8;
const SECOND_TRICK_BITS: u32 = 20 + JACKS_BITS;

/// How many bits the cards after the seat's own take up in the first trick.
fn later_bits(view: &View) -> u32 {
    5 * (view.players() - 1 - view.seat().distance_from(view.leader(), view.players())) as u32
}

/// The lines that agree above their lowest `bits`.
fn groups(lines: &[Line], bits: u32) -> impl Iterator<Item = &[Line]> {
    lines.chunk_by(move |a, b| (a ^ b) >> bits == 0)
}

impl Endings {
    /// Solves `deals` for the seat of `view`, which holds three cards at the start of a trick.
    pub fn solve(&mut self, game: &CatchingFarmers, view: &View, unseen: CardSet) -> Sums {
        self.lines.clear();
        let sign = if view.is_minus() { -1 } else { 1 };
        let points: [i64; 16] = std::array::from_fn(|jacks| {
            i64::from(sign * game.worth(CardSet::from_bits((jacks as u32) << 4)))
        });
        let own = dispatch!(vectors::level(), simd => match view.players() {
            4 => self.play::<_, 4>(simd, &points, view, unseen),
            _ => self.play::<_, 5>(simd, &points, view, unseen),
        });
        self.lines.sort_unstable();
        let second_choice = |lines: &[Line]| {
            let sum =
                |shift: u32| lines.iter().map(|line| points[(line >> shift) as usize & 15]).sum();
            i64::max(sum(0), sum(4))
        };
        let first_card = |lines: &[Line]| groups(lines, JACKS_BITS).map(second_choice).sum::<i64>();
        let choice_at = SECOND_TRICK_BITS + later_bits(view);
        let first_choice = |lines| groups(lines, choice_at).map(first_card).max();
        let best = groups(&self.lines, choice_at + 2).filter_map(first_choice).sum();
        Sums { deals: self.deals.len as i64, best, own }
    }

    /// Fills `lines`, and returns the points of `heuristic`'s own play.
    #[inline(always)]
    fn play<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        points: &[i64; 16],
        view: &View,
        unseen: CardSet,
    ) -> i64 {
        let (root, hand, mut usual_points) = (Root::new(view), view.hand(), 0);
        let later = later_bits(view);
        let (own, heuristic) =
            ([Cards::splat(simd, hand.bits())], HeuristicLanes { minus: view.is_minus() });
        let is_repeat =
            |card| hand.iter().any(|other| other < card && are_alike(card, other, unseen));
        let firsts = hand
            .iter()
            .filter(|&card| !is_repeat(card))
            .fold(CardSet::EMPTY, |cards, card| cards | card.into());
        for (index, batch) in self.deals.batches.iter().enumerate() {
            let (hands, used) =
                (root.hands::<S, N>(simd, batch), LANES.min(self.deals.len - index * LANES));
            let [taken] = root.play_out(hands, None, own, &mut { heuristic });
            usual_points += taken.as_slice()[..used]
                .iter()
                .map(|&taken| points[taken as usize >> 4 & 15])
                .sum::<i64>();
            for (choice, first) in (0u32..).zip(firsts.iter()) {
                let mut scripts = [Script::new(simd, heuristic, hand); 2];
                let mut taken = [own[0]; 2];
                for ((script, taken), second) in
                    scripts.iter_mut().zip(&mut taken).zip((hand - first.into()).iter())
                {
                    script.cards = [second, first].map(|card| CardSet::from(card).bits());
                    [*taken] = root.play_out(hands, None, own, script);
                    if is_empty(script.played[1]).all_true() {
                        break;
                    }
                }
                let Script { before, seen, played, .. } = scripts[0];
                let first_trick =
                    (((before[1] << 2) | choice) << later) | (seen[1] & ((1 << later) - 1));
                // Where a second card is illegal, the other stands in for it.
                let one = is_empty(played[0]).select(taken[1], taken[0]);
                let other = is_empty(scripts[1].played[0]).select(taken[0], taken[1]);
                let jacks = CardSet::JACKS.bits();
                let second_trick =
                    (before[0] << JACKS_BITS) | (one & jacks) | ((other & jacks) >> 4);
                let mut count = self.lines.len();
                self.lines.resize(count + used, 0);
                for lane in 0..used {
                    self.lines[count] = u64::from(first_trick[lane]) << SECOND_TRICK_BITS
                        | u64::from(second_trick[lane]);
                    count += usize::from(played[1][lane] != 0);
                }
                self.lines.truncate(count);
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
