//! The best reply to `heuristic` or `memory` after the first trick, where most of the work is.
//!
//! The deals that reach such an ending are few enough to list. Each is played in lanes, and splits
//! at every trick into a world for each card of the replying seat. The finished lines are then
//! grouped by what that seat would have seen.

use cardlab_engine::PerSeat;
use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, View};
use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i32x16, mask32x16, u32x16};

use super::lines::{CARD_BITS, Lines};
use crate::dispatch;
use crate::games::catching_farmers::lanes::memory::MemoryLanes;
use crate::games::catching_farmers::lanes::questions::{VECTORS, answer};
use crate::games::catching_farmers::lanes::round::{Root, Round};
use crate::games::catching_farmers::lanes::{
    Cards, HeuristicLanes, LANES, LanePolicy, is_empty, is_single, legal,
};
use crate::games::catching_farmers::mc::are_alike;
use crate::games::catching_farmers::worlds::inference::Sample;
use crate::table::{GAMES_AT_ONCE, each_lane, first_lanes};

/// The most cards of a hand in an ending.
const MAX_CARDS: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Endings {
    game: CatchingFarmers,
    lane_bot: LaneBot,
    level: Level,
    deals: Sample,
    lines: Lines,
}

impl Endings {
    /// For the endings of the round of `view`.
    pub fn new(game: &CatchingFarmers, lane_bot: LaneBot, level: Level, view: &View) -> Self {
        Self {
            game: *game,
            lane_bot,
            level,
            deals: Sample::default(),
            lines: Lines::new(game, view),
        }
    }

    /// Adds a deal to the ending that is solved next.
    #[inline(always)]
    pub fn add(&mut self, hands: &PerSeat<CardSet>) {
        self.deals.add(hands);
    }

    /// Solves the added deals for the seat of `view`, which holds two to four cards at the start of
    /// a trick. No play gains more than `most` points in a deal. The bot's own points are right
    /// only if the seat `is_usual`, and has so far played as the bot would.
    pub fn solve(&mut self, view: &View, most: i64, is_usual: bool) -> Sums {
        // Otherwise they only show at times that there is nothing to gain, which `memory` is too
        // costly for.
        let most = (is_usual || self.lane_bot == LaneBot::Heuristic).then_some(most);
        let sums = dispatch!(self.level, simd => match view.players() {
            4 => self.solve_for::<_, 4>(simd, view, most),
            _ => self.solve_for::<_, 5>(simd, view, most),
        });
        self.deals.clear();
        sums
    }

    #[inline(always)]
    fn solve_for<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        view: &View,
        most: Option<i64>,
    ) -> Sums {
        match self.lane_bot {
            LaneBot::Heuristic => {
                let bot = HeuristicLanes { minus: view.is_minus() };
                self.solve_against::<S, _, N>(simd, bot, view, most)
            }
            LaneBot::Memory => {
                let bot = MemoryLanes::<S, N>::at(simd, &self.game, view);
                self.solve_against::<S, _, N>(simd, bot, view, most)
            }
        }
    }

    #[inline(always)]
    fn solve_against<S: Simd, P: LanePolicy<S> + Copy, const N: usize>(
        &mut self,
        simd: S,
        bot: P,
        view: &View,
        most: Option<i64>,
    ) -> Sums {
        let root = Root::new(view);
        let hand = Cards::splat(simd, view.hand().bits());
        let deals = self.deals.len as i64;
        let mut own = 0;
        for batch in self.deals.batches.iter().filter(|_| most.is_some()) {
            let hands = root.hands::<S, N>(simd, batch);
            let [taken] = root.play_out(hands, None, [hand], &mut { bot });
            for (&taken, weight) in taken.as_slice().iter().zip(batch.weights) {
                own += i64::from(weight) * self.lines.points(taken);
            }
        }
        if most.is_some_and(|most| own == most * deals) {
            return Sums { deals, best: own, own };
        }
        let mut worlds = Worlds::new([hand; N], bot);
        let mut waiting =
            vec![Waiting { len: 0, siblings: 0, worlds: [worlds; VECTORS] }; root.hand_size - 1];
        let mut tree = Tree {
            own: view.hand(),
            lane_bot: self.lane_bot,
            waiting: &mut waiting,
            lines: &mut self.lines,
        };
        for (index, batch) in self.deals.batches.iter().enumerate() {
            worlds.round = Round::new(root.hands::<S, N>(simd, batch));
            tree.split(&worlds, first_lanes(LANES.min(self.deals.len - index * LANES)));
        }
        while !tree.waiting.is_empty() {
            tree.play();
            tree.waiting.split_off_first_mut();
        }
        Sums { deals, best: self.lines.best(view.hand()), own }
    }
}

/// A world in each lane, at the start of a trick.
#[derive(Clone, Copy)]
struct Worlds<S: Simd, P, const N: usize> {
    round: Round<S, N>,
    bot: P,
    /// What the replying seat is to play in this trick, and what it has taken.
    card: Cards<S>,
    taken: Cards<S>,
    /// The cards of the ending so far, as [`Lines`] has them.
    plays: [u64; LANES],
}

impl<S: Simd, P, const N: usize> Worlds<S, P, N> {
    #[inline(always)]
    fn new(hands: [Cards<S>; N], bot: P) -> Self {
        let none = Cards::splat(hands[0].simd, 0);
        Self { round: Round::new(hands), bot, card: none, taken: none, plays: [0; LANES] }
    }
}

/// Worlds whose hands have one size.
#[derive(Clone, Copy)]
struct Waiting<S: Simd, P, const N: usize> {
    len: usize,
    /// A bit for each world that differs from the one before it only in the seat's card.
    siblings: u64,
    worlds: [Worlds<S, P, N>; VECTORS],
}

/// The worlds of one ending. They wait until they fill their vectors.
struct Tree<'a, S: Simd, P, const N: usize> {
    own: CardSet,
    lane_bot: LaneBot,
    /// By the size of the hands, from the largest down to two.
    waiting: &'a mut [Waiting<S, P, N>],
    lines: &'a mut Lines,
}

impl<S: Simd, P: LanePolicy<S> + Copy, const N: usize> Tree<'_, S, P, N> {
    /// Makes a world for each own card in each of the `lanes` of `source`.
    #[inline(always)]
    fn split(&mut self, source: &Worlds<S, P, N>, lanes: u64) {
        let mut in_play = source.round.hands[0];
        for hand in source.round.hands {
            in_play |= hand;
        }
        for from in each_lane(lanes) {
            let in_play = CardSet::from_bits(in_play[from]);
            let hand = in_play & self.own;
            let others = in_play - hand;
            let leads = source.round.hands[0][from] == hand.bits();
            if (in_play & CardSet::JACKS).is_empty() || !can_win_a_trick(hand, others, leads) {
                self.lines.push(source.plays[from], [source.taken[from]; 2]);
                continue;
            }
            if self.waiting[0].len + MAX_CARDS > GAMES_AT_ONCE {
                self.play();
            }
            let waiting = &mut self.waiting[0];
            let first = waiting.len;
            for card in hand.iter() {
                // `heuristic` cannot tell such cards apart, but another bot may.
                let is_alike = |lower| are_alike(card, lower, others);
                if self.lane_bot == LaneBot::Heuristic
                    && (card.below() & hand).highest().is_some_and(is_alike)
                {
                    continue;
                }
                let worlds = &mut waiting.worlds[waiting.len / LANES];
                let lane = waiting.len % LANES;
                for (hand, source) in worlds.round.hands.iter_mut().zip(&source.round.hands) {
                    hand[lane] = source[from];
                }
                worlds.bot.copy_lane(lane, &source.bot, from);
                worlds.card[lane] = CardSet::from(card).bits();
                worlds.taken[lane] = source.taken[from];
                worlds.plays[lane] = source.plays[from];
                waiting.siblings |= u64::from(waiting.len > first) << waiting.len;
                waiting.len += 1;
            }
        }
    }

    /// Plays a trick in the first worlds that wait, and hands them on.
    fn play(&mut self) {
        self.waiting[0].worlds[0].card.simd.vectorize(
            #[inline(always)]
            || {
                let size = self.waiting.len() + 1;
                let Some((waiting, later)) = self.waiting.split_first_mut() else { return };
                let own = Cards::splat(waiting.worlds[0].card.simd, self.own.bits());
                let legal = waiting.play_trick(own, size, self.lane_bot);
                if size == 2 {
                    waiting.finish(own, legal, self.lines);
                }
                waiting.len = 0;
                waiting.siblings = 0;
                let mut later = Tree { waiting: later, lines: self.lines, ..*self };
                for (vector, worlds) in waiting.worlds.iter().enumerate().filter(|_| size > 2) {
                    later.split(worlds, legal >> (LANES * vector) & first_lanes(LANES));
                }
            },
        );
    }
}

impl<S: Simd, P: LanePolicy<S> + Copy, const N: usize> Waiting<S, P, N> {
    /// Plays a trick, and returns a bit for each world in which the seat's card was legal.
    #[inline(always)]
    fn play_trick(&mut self, own: Cards<S>, size: usize, lane_bot: LaneBot) -> u64 {
        let all = &mut self.worlds[..self.len.div_ceil(LANES)];
        let mut is_legal = first_lanes(self.len);
        // Siblings are alike until the seat plays.
        let mut alike = self.siblings;
        let mut numbers = [Cards::splat(own.simd, 0); VECTORS];
        let mut is_listed = [mask32x16::splat(own.simd, true); VECTORS];
        for place in 0..N {
            let mut cards = numbers;
            let mut asked = 0;
            for (vector, (worlds, card)) in all.iter_mut().zip(&mut cards).enumerate() {
                let bits = |lanes: mask32x16<S>| lanes.to_bitmask() << (LANES * vector);
                let hand = worlds.round.hands[place];
                let trick = worlds.round.trick(place);
                let legal = legal(hand, trick);
                let is_other = is_empty(hand & own);
                is_legal &= !bits(!is_other & is_empty(legal & worlds.card));
                alike &= bits(is_other) | !(first_lanes(LANES) << (LANES * vector));
                let theirs = match lane_bot {
                    LaneBot::Heuristic => worlds.bot.choose(hand, size, trick),
                    LaneBot::Memory => {
                        asked |= bits(is_other & !is_single(legal));
                        legal
                    }
                };
                *card = is_other.select(theirs, worlds.card);
            }
            if asked != 0 {
                let source = |vector: usize| (&all[vector].round, &all[vector].bot);
                answer(source, asked & is_legal & !alike, size, place, &mut cards);
                for index in each_lane(asked & alike) {
                    cards[index / LANES][index % LANES] =
                        cards[(index - 1) / LANES][(index - 1) % LANES];
                }
            }
            for (vector, (worlds, &card)) in all.iter_mut().zip(&cards).enumerate() {
                if size == 2 {
                    is_listed[vector] &= is_empty(card & own);
                }
                let shifted = numbers[vector] << CARD_BITS;
                numbers[vector] = is_listed[vector].select(shifted | number(card), shifted);
                worlds.round.lay(place, card, &mut worlds.bot);
            }
        }
        for (worlds, numbers) in all.iter_mut().zip(&numbers) {
            worlds.taken |= worlds.round.gather(&mut worlds.bot).by(own);
            for (plays, &numbers) in worlds.plays.iter_mut().zip(numbers.as_slice()) {
                // The last card of a line's last trick is never listed.
                *plays |= u64::from(numbers) << (CARD_BITS as usize * N * (size - 2)) >> CARD_BITS;
            }
        }
        is_legal
    }

    /// Makes one line of each world and its sibling, after the seat's last choice. Where one card
    /// was not `legal`, the other stands in for it.
    #[inline(always)]
    fn finish(&self, own: Cards<S>, legal: u64, lines: &mut Lines) {
        let mut taken = [0; GAMES_AT_ONCE];
        for (worlds, taken) in self.worlds.iter().zip(taken.chunks_exact_mut(LANES)) {
            (worlds.taken | worlds.round.last_trick().by(own)).store_slice(taken);
        }
        let legal_pairs = (legal & self.siblings) >> 1;
        for index in each_lane(first_lanes(self.len) & !self.siblings) {
            let either =
                [!legal, legal_pairs].map(|next| taken[index + (next >> index & 1) as usize]);
            lines.push(self.worlds[index / LANES].plays[index % LANES], either);
        }
    }
}

/// A card's index, from a float's exponent.
#[inline(always)]
fn number<S: Simd>(card: Cards<S>) -> u32x16<S> {
    let float: f32x16<S> = card.bitcast::<i32x16<S>>().to_float();
    (float.bitcast::<Cards<S>>() >> 23) - 127
}

/// The version of the bot that plays in lanes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LaneBot {
    Heuristic,
    Memory,
}

/// Over the deals that reach a node: their number, and the points still to come with the best
/// reply and with the bot's own play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sums {
    pub deals: i64,
    pub best: i64,
    pub own: i64,
}

/// At the start of a trick. A seat that does not lead must first beat a card of another seat.
#[inline(always)]
pub(super) fn can_win_a_trick(hand: CardSet, others: CardSet, leads: bool) -> bool {
    // The same suit is four bits on.
    let mut above = others.bits() << 4;
    above |= above << 4;
    above |= above << 8;
    leads || hand.bits() & above != 0
}
