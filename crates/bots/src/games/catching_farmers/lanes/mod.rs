//! Playouts in vector lanes: one lane is one world, and a card is one bit of its lane.

pub(super) mod memory;
pub(super) mod table;

use cardlab_engine::Rng;
use cardlab_engine::catching_farmers::{Card, CardSet, MAX_SEATS, View};
use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};

/// The same on every CPU, so that results are too.
pub(super) const LANES: usize = 16;

/// A set of cards in each lane.
pub(super) type Cards<S> = u32x16<S>;

/// The cards of a hand with four players.
const MAX_HAND: usize = Card::NUM / 4;

const JACKS: u32 = CardSet::JACKS.bits();

/// Sixteen worlds: the hands by seat, and how much each world counts. Unused lanes count 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Batch {
    pub hands: [[u32; LANES]; MAX_SEATS],
    pub weights: [u32; LANES],
}

/// The trick so far, as the next seat finds it.
#[derive(Clone, Copy)]
pub(super) struct Trick<S: Simd> {
    pub led: Cards<S>,
    pub best: Cards<S>,
    pub is_lead: bool,
    pub is_last: bool,
}

/// Chooses a card in every lane.
pub(super) trait LanePolicy<S: Simd> {
    /// `hand` has `size` cards.
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S>;

    /// Hears the next card of a trick in the suit `led`.
    #[inline(always)]
    fn hear(&mut self, _card: Cards<S>, _led: Cards<S>) {}

    /// Hears that the lead moves on by so many `steps`, except where it `stays`.
    #[inline(always)]
    fn pass_lead(&mut self, _steps: usize, _stays: mask32x16<S>) {}
}

#[inline(always)]
pub(super) fn is_empty<S: Simd>(cards: Cards<S>) -> mask32x16<S> {
    cards.simd_eq(0)
}

#[inline(always)]
fn or<S: Simd>(cards: Cards<S>, other: Cards<S>) -> Cards<S> {
    is_empty(cards).select(other, cards)
}

#[inline(always)]
fn lowest<S: Simd>(cards: Cards<S>) -> Cards<S> {
    cards & !(cards - 1)
}

/// Clears a float's mantissa, since only AVX-512 counts leading zeros.
#[inline(always)]
fn highest<S: Simd>(cards: Cards<S>) -> Cards<S> {
    let float: f32x16<S> = cards.bitcast::<i32x16<S>>().to_float();
    let power: f32x16<S> = (float.bitcast::<Cards<S>>() & 0xff80_0000).bitcast();
    power.to_int::<i32x16<S>>().bitcast()
}

/// The first product copies the card's suit bit into the top four bits.
#[inline(always)]
fn suit_of<S: Simd>(card: Cards<S>) -> Cards<S> {
    ((card * 0x1111_1111) >> 28) * 0x11111
}

#[inline(always)]
pub(super) fn legal<S: Simd>(hand: Cards<S>, trick: Trick<S>) -> Cards<S> {
    if trick.is_lead { hand } else { or(hand & trick.led, hand) }
}

/// The card at `index` from the lowest, of at most `size` cards.
#[inline(always)]
pub(super) fn nth<S: Simd>(mut cards: Cards<S>, index: u32x16<S>, size: usize) -> Cards<S> {
    for step in 1..size as i32 {
        cards = index.bitcast::<i32x16<S>>().simd_ge(step).select(cards & (cards - 1), cards);
    }
    lowest(cards)
}

/// [`Heuristic`](super::Heuristic) in lanes.
#[derive(Clone, Copy)]
pub(super) struct HeuristicLanes {
    pub minus: bool,
}

impl<S: Simd> LanePolicy<S> for HeuristicLanes {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, _size: usize, trick: Trick<S>) -> Cards<S> {
        let legal = legal(hand, trick);
        let below = trick.best - 1;
        match (self.minus, trick.is_lead) {
            (true, true) => {
                let next_rank = lowest(!(hand ^ (hand - 1)) & 0x11_1110);
                highest(hand & (next_rank - 1))
            }
            (false, true) => or(highest(hand & !JACKS), lowest(hand)),
            (true, false) => {
                let safe = legal & (below | !trick.led);
                let otherwise = if trick.is_last { legal } else { lowest(legal) };
                highest(or(safe & JACKS, or(safe, otherwise)))
            }
            (false, false) => {
                let above = hand & trick.led & !below;
                let cheap = or(legal & !JACKS, legal);
                if trick.is_last {
                    lowest(or(above, cheap))
                } else {
                    or(highest(above), lowest(cheap))
                }
            }
        }
    }
}

/// [`Random`](crate::api::Random) in lanes.
#[derive(Clone, Copy)]
pub(super) struct RandomLanes<S: Simd> {
    keys: u32x16<S>,
    rng: Rng,
}

impl<S: Simd> RandomLanes<S> {
    #[inline(always)]
    pub fn new(simd: S, mut rng: Rng) -> Self {
        let mut keys = [0; LANES];
        keys.fill_with(|| rng.bits() as u32);
        Self { keys: u32x16::from_slice(simd, &keys), rng }
    }

    /// A 24-bit number in each lane, by multiply-add-shift hashing of the lanes' keys. Within a
    /// lane the numbers are independent and uniform, at the cost of one scalar draw.
    #[inline(always)]
    pub fn roll(&mut self) -> u32x16<S> {
        let bits = self.rng.bits();
        (self.keys * bits as u32 + (bits >> 32) as u32) >> 8
    }
}

impl<S: Simd> LanePolicy<S> for RandomLanes<S> {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        let legal = legal(hand, trick);
        nth(legal, (self.roll() * legal.count_ones()) >> 24, size)
    }
}

/// What all worlds of one decision share.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub leader: usize,
    /// The deciding seat's place in the trick.
    pub place: usize,
    /// The cards on the table, by place.
    pub trick: [u32; MAX_SEATS],
    pub hand_size: usize,
}

impl Root {
    pub fn new(view: &View) -> Self {
        let played = view.cards_played();
        let place = view.trick_len();
        let mut trick = [0; MAX_SEATS];
        for (bits, &card) in trick.iter_mut().zip(&played[played.len() - place..]) {
            *bits = CardSet::from(card).bits();
        }
        Self { leader: view.leader().index(), place, trick, hand_size: view.hand().len() }
    }

    /// The hands of `batch` in the order of the trick, each with the card that it has put there.
    #[inline(always)]
    pub fn hands<S: Simd, const N: usize>(&self, simd: S, batch: &Batch) -> [Cards<S>; N] {
        let mut hands = [Cards::splat(simd, 0); N];
        for (place, hand) in hands.iter_mut().enumerate() {
            *hand = Cards::from_slice(simd, &batch.hands[(self.leader + place) % N])
                | self.trick[place];
        }
        hands
    }

    /// Plays `card`, or the policy's choice, and then the rest of the round. Returns the cards
    /// that each of `owners` takes, where an owner is one of `hands`.
    #[inline(always)]
    pub fn play_out<S: Simd, const N: usize, const OWNERS: usize>(
        &self,
        mut hands: [Cards<S>; N],
        card: Option<CardSet>,
        owners: [Cards<S>; OWNERS],
        policy: &mut impl LanePolicy<S>,
    ) -> [Cards<S>; OWNERS] {
        let none = Cards::splat(hands[0].simd, 0);
        let mut given = self.trick;
        given[self.place] = card.map_or(0, CardSet::bits);
        let mut taken = [none; OWNERS];
        for size in (1..=self.hand_size).rev() {
            let before = hands;
            let mut trick = Trick { led: none, best: none, is_lead: true, is_last: false };
            let mut cards = none;
            for (place, hand) in hands.iter_mut().enumerate() {
                trick.is_lead = place == 0;
                trick.is_last = place == N - 1;
                let card = match given[place] {
                    0 if size == 1 => *hand,
                    0 => policy.choose(*hand, size, trick),
                    card => none | card,
                };
                if place == 0 {
                    trick.led = suit_of(card);
                }
                trick.best = trick.best.max(card & trick.led);
                *hand ^= card;
                cards |= card;
                policy.hear(card, trick.led);
            }
            given = [0; MAX_SEATS];
            for (taken, owner) in taken.iter_mut().zip(owners) {
                *taken = is_empty(trick.best & owner).select(*taken, *taken | cards);
            }
            // The winner leads, so the hands turn by its place, one binary digit at a time.
            pass_lead(&mut hands, policy, 1, trick.best & (before[1] | before[3]));
            pass_lead(&mut hands, policy, 2, trick.best & (before[2] | before[3]));
            if N == 5 {
                pass_lead(&mut hands, policy, 4, trick.best & before[N - 1]);
            }
        }
        taken
    }
}

/// Turns the hands by `steps` in the lanes where `winner` is a card.
#[inline(always)]
fn pass_lead<S: Simd, const N: usize>(
    hands: &mut [Cards<S>; N],
    policy: &mut impl LanePolicy<S>,
    steps: usize,
    winner: Cards<S>,
) {
    turn(hands, steps, is_empty(winner));
    policy.pass_lead(steps, is_empty(winner));
}

#[inline(always)]
fn turn<S: Simd, const N: usize>(hands: &mut [Cards<S>; N], steps: usize, stays: mask32x16<S>) {
    let before = *hands;
    for (place, hand) in hands.iter_mut().enumerate() {
        *hand = stays.select(before[place], before[(place + steps) % N]);
    }
}
