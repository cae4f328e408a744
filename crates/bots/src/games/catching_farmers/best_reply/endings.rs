//! The best reply to `heuristic` or `memory` in the last three tricks, where most of the work is.
//!
//! The deals that reach an ending are few enough to list. Each is played in lanes with all six
//! orders of the replying seat's cards, and then grouped by what that seat would have seen.

use std::hint::select_unpredictable as select;

use cardlab_engine::PerSeat;
use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, View};
use fearless_simd::{dispatch, f32x16, i32x16, mask32x16, prelude::*, u32x16};

use super::{Sums, Twin};
use crate::games::catching_farmers::lanes::memory::MemoryLanes;
use crate::games::catching_farmers::lanes::{
    Cards, HeuristicLanes, LANES, LanePolicy, Root, Trick, is_empty, legal,
};
use crate::games::catching_farmers::worlds::inference::Sample;
use crate::search::vectors;

#[derive(Clone, Debug)]
pub(super) struct Endings {
    game: CatchingFarmers,
    twin: Twin,
    /// What each set of Jacks scores in this round.
    points: [i64; 16],
    /// Each deal once for each first card, since most endings have too few deals to fill the lanes.
    worlds: Sample,
    lines: Vec<Line>,
}

/// One deal with one first card, as one number, since sorting those is quickest. From the top: the
/// others' cards before the first choice, that choice (2 bits), the rest of that trick, the cards
/// seen in the next before the second choice (20), and the Jacks taken with each second card (4 and 4).
type Line = u64;

const FIRST_CARDS: usize = 3;
const JACKS_BITS: u32 = 8;
const SECOND_TRICK_BITS: u32 = 20 + JACKS_BITS;

/// How many bits the cards after the seat's own take up in the first trick.
fn later_bits(view: &View) -> u32 {
    5 * (view.players() - 1 - view.seat().distance_from(view.leader(), view.players())) as u32
}

impl Endings {
    /// For the endings of the round of `view`.
    pub fn new(game: &CatchingFarmers, twin: Twin, view: &View) -> Self {
        let sign = if view.is_minus() { -1 } else { 1 };
        let points = std::array::from_fn(|jacks| {
            i64::from(sign * game.worth(CardSet::from_bits((jacks as u32) << 4)))
        });
        Self { game: *game, twin, points, worlds: Sample::default(), lines: Vec::new() }
    }

    /// Adds a deal to the ending that is solved next.
    #[inline(always)]
    pub fn add(&mut self, hands: &PerSeat<CardSet>) {
        (0..FIRST_CARDS).for_each(|_| self.worlds.add(hands));
    }

    /// Solves the added deals for the seat of `view`, which holds three cards at the start of a trick.
    /// No play gains more than `most` points in a deal.
    pub(super) fn solve(&mut self, view: &View, most: i64) -> Sums {
        self.lines.clear();
        let own = dispatch!(vectors::level(), simd => match view.players() {
            4 => self.play::<_, 4>(simd, view),
            _ => self.play::<_, 5>(simd, view),
        });
        let deals = (self.worlds.len / FIRST_CARDS) as i64;
        self.worlds.clear();
        let best = if own == most * deals { own } else { self.best(view) };
        Sums { deals, best, own }
    }

    /// The points of the best choices among `lines`. Groups are short, so a branch at their ends
    /// would cost more than the sums do.
    fn best(&mut self, view: &View) -> i64 {
        self.lines.sort_unstable();
        let choice_at = SECOND_TRICK_BITS + later_bits(view);
        let mut second_cards = [0; 2];
        let mut first_card = 0;
        let mut best_first = i64::MIN;
        let mut best = 0;
        for (index, &line) in self.lines.iter().enumerate() {
            let change = line ^ self.lines.get(index + 1).unwrap_or(&!line);
            let [ends_second, ends_card, ends_first] =
                [JACKS_BITS, choice_at, choice_at + 2].map(|bits| change >> bits != 0);
            let [one, other] = [line, line >> 4].map(|jacks| self.points[jacks as usize & 15]);
            let one = second_cards[0] + one;
            let other = second_cards[1] + other;
            first_card += select(ends_second, one.max(other), 0);
            best_first = best_first.max(select(ends_card, first_card, i64::MIN));
            best += select(ends_first, best_first, 0);
            second_cards = [one, other].map(|sum| select(ends_second, 0, sum));
            first_card = select(ends_card, 0, first_card);
            best_first = select(ends_first, i64::MIN, best_first);
        }
        best
    }

    /// Fills `lines`, and returns the points of the bot's own play.
    #[inline(always)]
    fn play<S: Simd, const N: usize>(&mut self, simd: S, view: &View) -> i64 {
        match self.twin {
            Twin::Heuristic => {
                self.play_with::<S, N>(simd, HeuristicLanes { minus: view.is_minus() }, view)
            }
            Twin::Memory => {
                self.play_with::<S, N>(simd, MemoryLanes::<S, N>::at(simd, &self.game, view), view)
            }
        }
    }

    #[inline(always)]
    fn play_with<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        bot: impl LanePolicy<S> + Copy,
        view: &View,
    ) -> i64 {
        let root = Root::new(view);
        let later = later_bits(view);
        let mut usual_points = 0;
        let hand = view.hand().bits();
        let mut cards = [0; FIRST_CARDS];
        let jacks = CardSet::JACKS.bits();
        for (bits, card) in cards.iter_mut().zip(view.hand().iter()) {
            *bits = CardSet::from(card).bits();
        }
        // The lanes take the first cards in turn, so each batch is a window on these cycles.
        let choices: [u32; 2 * LANES] = std::array::from_fn(|lane| (lane % FIRST_CARDS) as u32);
        let cards = choices.map(|choice| cards[choice as usize]);
        for (index, batch) in self.worlds.batches.iter().enumerate() {
            let hands = root.hands::<S, N>(simd, batch);
            let start = index * LANES % FIRST_CARDS;
            let first = Cards::from_slice(simd, &cards[start..][..LANES]);
            let mut scripts = [Script::new(bot, hand, first); 2];
            let mut taken = [first; 2];
            let mut usual = Cards::splat(simd, 0);
            for (order, script) in scripts.iter_mut().enumerate() {
                script.cards[0] = Cards::from_slice(simd, &cards[start + 1 + order..][..LANES]);
                let [cards] = root.play_out(hands, None, [Cards::splat(simd, hand)], script);
                taken[order] = cards & jacks;
                usual = is_empty(script.strays).select(taken[order], usual);
            }
            let Script { before, seen, played, .. } = scripts[0];
            let choice = Cards::from_slice(simd, &choices[start..][..LANES]);
            let first_trick =
                (((before[1] << 2) | choice) << later) | (seen[1] & ((1 << later) - 1));
            // Where a second card is illegal, the other stands in for it.
            let one = is_empty(played[0]).select(taken[1], taken[0]);
            let other = is_empty(scripts[1].played[0]).select(taken[0], taken[1]);
            let second_trick = (before[0] << JACKS_BITS) | one | (other >> 4);
            let used = LANES.min(self.worlds.len - index * LANES);
            let mut count = self.lines.len();
            self.lines.resize(count + LANES, 0);
            for lane in 0..used {
                self.lines[count] = u64::from(first_trick[lane]) << SECOND_TRICK_BITS
                    | u64::from(second_trick[lane]);
                count += usize::from(played[1][lane] != 0);
                usual_points += self.points[usual[lane] as usize >> 4 & 15];
            }
            self.lines.truncate(count);
        }
        usual_points
    }
}

/// The bot for the others, and given cards for the replying seat. Each array has the trick of
/// two cards in hand first, and that of three second.
#[derive(Clone, Copy)]
struct Script<S: Simd, P> {
    bot: P,
    own: u32,
    cards: [Cards<S>; 2],
    /// The others' cards in order, five bits each: those before the seat's own, and all.
    before: [Cards<S>; 2],
    seen: [Cards<S>; 2],
    /// The seat's card where it was legal, and else nothing.
    played: [Cards<S>; 2],
    /// Empty where the seat has played as the bot would.
    strays: Cards<S>,
}

impl<S: Simd, P> Script<S, P> {
    #[inline(always)]
    fn new(bot: P, own: u32, first: Cards<S>) -> Self {
        let strays = Cards::splat(first.simd, 0);
        let cards = [strays, first];
        let none = [strays; 2];
        Self { bot, own, cards, before: none, seen: none, played: none, strays }
    }
}

impl<S: Simd, P: LanePolicy<S>> LanePolicy<S> for Script<S, P> {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        let at = size % 2;
        let is_other = is_empty(hand & self.own);
        let card = self.bot.choose(hand, size, trick);
        self.before[at] = is_other.select(self.before[at], self.seen[at]);
        self.seen[at] = is_other.select((self.seen[at] << 5) | number(card), self.seen[at]);
        self.played[at] = is_other.select(self.played[at], legal(hand, trick) & self.cards[at]);
        let scripted = is_other.select(card, self.cards[at]);
        self.strays |= scripted ^ card;
        scripted
    }

    #[inline(always)]
    fn hear(&mut self, card: Cards<S>, led: Cards<S>) {
        self.bot.hear(card, led);
    }

    #[inline(always)]
    fn pass_lead(&mut self, steps: usize, stays: mask32x16<S>) {
        self.bot.pass_lead(steps, stays);
    }
}

/// A card's index plus one, from a float's exponent.
#[inline(always)]
fn number<S: Simd>(card: Cards<S>) -> u32x16<S> {
    let float: f32x16<S> = card.bitcast::<i32x16<S>>().to_float();
    (float.bitcast::<Cards<S>>() >> 23) - 126
}
