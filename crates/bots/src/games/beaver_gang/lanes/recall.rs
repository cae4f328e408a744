//! What `memory` below full recall remembers, in lanes.
//!
//! As in the plain loop, a seat draws its lapses when it next chooses: first for the turns since its
//! last choice, and then for the discards that were covered, from the lowest up.

use cardlab_engine::beaver_gang::{BeaverGang, MAX_SEATS, Slot};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::bot::LaneBot;
use super::stocks::{mean, tally, without};
use super::{Aim, Effects, Rounds};
use crate::games::beaver_gang::worlds::sampler::{Bytes, LANES};
use crate::table::{Chairs, each_lane};

/// It sorts after every card.
const NO_CARD: u8 = u8::MAX;

/// A chair's last turn.
#[derive(Clone, Copy)]
struct Turn<S: Simd> {
    effects: Effects<S>,
    /// Each as a bit: the own slot that it changed, the one that it looked at, and the other's slot.
    slot: u8x64<S>,
    peek_slot: u8x64<S>,
    other_slot: u8x64<S>,
    other_chair: u8x64<S>,
}

/// What one chair remembers.
struct Memory<S: Simd> {
    /// The lanes in which it has a forgetful bot.
    lanes: mask8x64<S>,
    /// By owner, a bit for each slot whose card has stuck.
    slots: [u8x64<S>; MAX_SEATS],
    /// By chair, the lanes in which it has yet to take that chair's last turn in.
    unheard: [u64; MAX_SEATS],
    /// The discards that were covered since its last choice, sorted in each lane.
    covered: Vec<Bytes>,
    /// The sum and the count of the numbers that it does not know to be buried.
    sum: u8x64<S>,
    count: u8x64<S>,
}

/// The memories of all chairs in one round.
pub(super) struct Recall<S: Simd> {
    simd: S,
    /// The sum and the count of the numbers in the pack.
    pack: (u8, u8),
    memories: Vec<Memory<S>>,
    turns: [Option<Turn<S>>; MAX_SEATS],
}

/// Those of `lanes` in which a sight sticks with the bot in `chair`.
#[inline(always)]
fn sticks<S: Simd>(
    simd: S,
    chairs: &mut Chairs<LaneBot>,
    chair: usize,
    lanes: mask8x64<S>,
) -> mask8x64<S> {
    let generators = &mut chairs.generators[chair].0;
    let mut stuck = 0;
    for seating in &chairs.seatings {
        let Some(recall) = seating.bot.recall() else { continue };
        for lane in each_lane(lanes.to_bitmask() & seating.lanes[chair]) {
            stuck |= u64::from(generators[lane].fraction() < recall) << lane;
        }
    }
    mask8x64::from_bitmask(simd, stuck)
}

#[inline(always)]
fn bit<S: Simd>(slot: u8x64<S>) -> u8x64<S> {
    u8x64::from_fn(slot.simd, |lane| 1 << (lane % Slot::NUM)).swizzle_dyn_within_blocks(slot & 3)
}

/// `slots` with `bit` set where the card `is_known`, and cleared elsewhere, in `lanes`.
#[inline(always)]
fn with<S: Simd>(
    slots: u8x64<S>,
    bit: u8x64<S>,
    is_known: mask8x64<S>,
    lanes: mask8x64<S>,
) -> u8x64<S> {
    lanes.select(is_known.select(slots | bit, slots & !bit), slots)
}

impl<S: Simd> Recall<S> {
    /// The memories after the deal.
    #[inline(always)]
    pub fn dealt(simd: S, game: &BeaverGang, chairs: &mut Chairs<LaneBot>) -> Self {
        let pack = tally(game.pack());
        let mut memories = Vec::with_capacity(MAX_SEATS);
        for chair in 0..chairs.generators.len() {
            let forgetful = chairs.seatings.iter().filter(|seating| seating.bot.recall().is_some());
            let lanes = forgetful.fold(0, |lanes, seating| lanes | seating.lanes[chair]);
            let lanes = mask8x64::from_bitmask(simd, lanes);
            let mut slots = [u8x64::splat(simd, 0); MAX_SEATS];
            for slot in Slot::ALL.into_iter().filter(|slot| slot.is_outer()) {
                let bit = u8x64::splat(simd, 1 << slot.index());
                slots[chair] = with(slots[chair], bit, sticks(simd, chairs, chair, lanes), lanes);
            }
            memories.push(Memory {
                lanes,
                slots,
                unheard: [0; MAX_SEATS],
                covered: Vec::with_capacity(16),
                sum: u8x64::splat(simd, pack.0),
                count: u8x64::splat(simd, pack.1),
            });
        }
        Self { simd, pack, memories, turns: [None; MAX_SEATS] }
    }

    /// A turn of `chair` has had these `effects`.
    #[inline(always)]
    pub fn note_turn(&mut self, chair: usize, effects: Effects<S>, aim: &Aim<S>) {
        self.turns[chair] = Some(Turn {
            effects,
            slot: bit(aim.slot),
            peek_slot: bit(aim.peek_slot),
            other_slot: bit(aim.target),
            other_chair: aim.target >> 2,
        });
        for memory in &mut self.memories {
            memory.unheard[chair] = memory.lanes.to_bitmask();
        }
    }

    /// Another discard has come on top of `card` in `lanes`.
    #[inline(always)]
    pub fn note_covered(&mut self, card: u8x64<S>, lanes: mask8x64<S>) {
        for memory in &mut self.memories {
            let mut higher = (lanes & memory.lanes).select(card, u8x64::splat(self.simd, NO_CARD));
            for cards in &mut memory.covered {
                let old = u8x64::from_slice(self.simd, cards);
                old.min(higher).store_slice(cards);
                higher = old.max(higher);
            }
            if higher.simd_ne(NO_CARD).any_true() {
                memory.covered.push(higher.to_array());
            }
        }
    }

    /// The discards have become the draw pile in the lanes whose bits are set.
    #[inline(always)]
    pub fn note_reshuffle(&mut self, lanes: u64) {
        if lanes == 0 {
            return;
        }
        for memory in &mut self.memories {
            for lane in each_lane(lanes) {
                memory.covered.iter_mut().for_each(|cards| cards[lane] = NO_CARD);
                memory.sum[lane] = self.pack.0;
                memory.count[lane] = self.pack.1;
            }
        }
    }

    /// Draws the lapses of `chair`, which must choose in `lanes`.
    #[inline(never)]
    pub fn take_in(&mut self, chairs: &mut Chairs<LaneBot>, chair: usize, lanes: mask8x64<S>) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let players = self.memories.len();
                for actor in (chair..players).chain(0..chair) {
                    self.hear(chairs, chair, actor, lanes.to_bitmask());
                }
                let memory = &mut self.memories[chair];
                for cards in &mut memory.covered {
                    let card = u8x64::from_slice(simd, cards);
                    let stuck = sticks(simd, chairs, chair, lanes & card.simd_ne(NO_CARD));
                    (memory.sum, memory.count) = without((memory.sum, memory.count), card, stuck);
                    lanes.select(u8x64::splat(simd, NO_CARD), card).store_slice(cards);
                }
                while memory.covered.pop_if(|cards| *cards == [NO_CARD; LANES]).is_some() {}
            },
        );
    }

    /// Takes the last turn of `actor` in, in those of `lanes` where `chair` has not yet done so.
    #[inline(always)]
    fn hear(&mut self, chairs: &mut Chairs<LaneBot>, chair: usize, actor: usize, lanes: u64) {
        let players = self.memories.len();
        let Memory { slots, unheard, .. } = &mut self.memories[chair];
        let due = unheard[actor] & lanes;
        let Some(turn) = self.turns[actor].as_ref().filter(|_| due != 0) else { return };
        unheard[actor] &= !due;
        let due = mask8x64::from_bitmask(self.simd, due);
        let puts = due & turn.effects.puts;
        let exchanges = due & turn.effects.exchanges;
        let peeks = if actor == chair { due & turn.effects.peeks } else { due & !due };
        let stuck = sticks(self.simd, chairs, chair, puts | peeks);

        let knows_given = (slots[actor] & turn.slot).simd_ne(0);
        let mut knows_new = stuck;
        for (other, slots) in slots.iter_mut().enumerate().take(players) {
            let hit = exchanges & turn.other_chair.simd_eq(other as u8);
            knows_new |= hit & (*slots & turn.other_slot).simd_ne(0);
            *slots = with(*slots, turn.other_slot, knows_given, hit);
        }
        slots[actor] = with(slots[actor], turn.slot, knows_new, puts | exchanges);
        slots[actor] = with(slots[actor], turn.peek_slot, stuck, peeks & stuck);
    }

    /// The table as if `chair` had not seen what it has forgotten, and the mean of the numbers that are
    /// then unseen. While it holds a card, the top discard is `under` that.
    #[inline(always)]
    pub fn hazy(
        &self,
        rounds: &Rounds<S>,
        chair: usize,
        under: Option<u8x64<S>>,
    ) -> (Rounds<S>, u8x64<S>) {
        let memory = &self.memories[chair];
        let own_bit = 1u8 << chair;
        let mut hazy = *rounds;
        let mut unseen = (memory.sum, memory.count);
        let everywhere = mask8x64::splat(self.simd, true);
        for place in 0..Slot::NUM * rounds.players {
            let mark = rounds.marks[place];
            let is_lost =
                (memory.slots[place / Slot::NUM] & (1u8 << (place % Slot::NUM))).simd_eq(0);
            hazy.marks[place] = is_lost.select(mark & !own_bit, mark);
            unseen = without(unseen, rounds.cards[place], (hazy.marks[place] & own_bit).simd_ne(0));
        }
        unseen = without(unseen, rounds.top, everywhere);
        if let Some(under) = under {
            unseen = without(unseen, under, everywhere);
        }
        (hazy, mean(unseen.0, unseen.1))
    }
}
