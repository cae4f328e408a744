//! Sampling 64 worlds at once, in loops that the compiler turns into vector code.

use cardlab_engine::beaver_gang::{Card, Counts, PerPlace, Place, Slot, View};
use cardlab_engine::{Seat, Seed};
use fearless_simd::prelude::*;
use fearless_simd::{Bytes as _, u8x64, u16x32};

use super::Hidden;
use crate::games::beaver_gang::worlds::Worlds;

/// The number of lanes is the same on every CPU, so that results are too.
pub(crate) const LANES: usize = 64;

pub(crate) type Bytes = [u8; LANES];

/// Random numbers for all lanes, addressed by a counter, so that candidates share their draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice {
    seed: Seed,
    keys: [u16; LANES],
    /// The keys for the low bytes of 16-bit lanes, and for the high ones.
    halves: [[u16; LANES / 2]; 2],
}

impl Dice {
    pub fn new(seed: Seed) -> Self {
        let mut rng = seed.child(0).rng();
        let keys: [u16; LANES] = std::array::from_fn(|_| rng.bits() as u16);
        let halves = u16::from_le_bytes([0, 1]).to_ne_bytes().map(usize::from);
        let halves = halves.map(|byte| std::array::from_fn(|pair| keys[2 * pair + byte]));
        Self { seed: seed.child(1), keys, halves }
    }

    #[inline(always)]
    fn hash(&self, counter: u64) -> (u16, u16) {
        let bits = self.seed.child(counter).number();
        (bits as u16, (bits >> 16) as u16)
    }

    /// [`roll`](Self::roll) for bounds that are bytes. No product needs more than 16 bits.
    #[inline(always)]
    pub fn roll_bytes<S: Simd>(&self, counter: u64, bounds: u8x64<S>) -> u8x64<S> {
        let (factor, offset) = self.hash(counter);
        let pairs: u16x32<S> = bounds.bitcast();
        let mut rolls = [pairs & 0xff, pairs >> 8];
        for (bound, keys) in rolls.iter_mut().zip(&self.halves) {
            let fraction = u16x32::from_slice(bounds.simd, keys) * factor + offset;
            *bound = (fraction >> 8) * *bound + (((fraction & 0xff) * *bound) >> 8);
        }
        ((rolls[0] >> 8) | (rolls[1] & 0xff00)).bitcast()
    }

    /// A number below each lane's bound. Multiply-add hashing of the lanes' keys makes a lane's
    /// 16-bit rolls independent and uniform, at the cost of one scalar hash.
    #[inline(always)]
    pub fn roll(&self, counter: u64, bound: impl Fn(usize) -> u16) -> [u16; LANES] {
        let (factor, offset) = self.hash(counter);
        let mut rolls = [0; LANES];
        for (lane, roll) in rolls.iter_mut().enumerate() {
            let fraction = self.keys[lane].wrapping_mul(factor).wrapping_add(offset);
            *roll = ((u32::from(fraction) * u32::from(bound(lane))) >> 16) as u16;
        }
        rolls
    }
}

/// The hidden part of 64 worlds.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    /// By seat and slot.
    pub cards: PerPlace<Bytes>,
    /// For each kind, how many cards of the draw pile are of it or an earlier one.
    pub pile: [Bytes; Card::KINDS],
}

/// What is needed to sample for one decision.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sampler {
    /// Sorted by pool, the draw pile's last.
    pub hidden: Vec<Hidden>,
    seen: PerPlace<u8>,
}

impl Sampler {
    pub fn prepare(&mut self, worlds: &Worlds, view: &View) {
        self.hidden.clear();
        self.hidden.extend(worlds.hidden(view));
        self.hidden.sort_by_key(|hidden| (hidden.pool == worlds.current, hidden.pool));
        for owner in Seat::all(view.players()) {
            for slot in Slot::ALL {
                self.seen[Place::new(owner, slot)] =
                    view.card(owner, slot).map_or(0, |card| card.index() as u8);
            }
        }
    }

    #[inline(always)]
    pub fn sample(&self, worlds: &Worlds, dice: &Dice) -> Batch {
        let mut batch = Batch {
            cards: PerPlace::from_fn(|place| [self.seen[place]; LANES]),
            pile: [[0; LANES]; Card::KINDS],
        };
        let spread = |pool: Counts| -> [[u16; LANES]; Card::KINDS] {
            std::array::from_fn(|kind| [pool.of(Card::from_index(kind)) as u16; LANES])
        };
        let mut pool = worlds.current;
        let mut counts = spread(worlds.pools[worlds.current]);
        for (index, hidden) in self.hidden.iter().enumerate() {
            if hidden.pool != pool {
                pool = hidden.pool;
                counts = spread(worlds.pools[hidden.pool]);
            }
            batch.cards[Place::new(hidden.owner, hidden.slot)] =
                draw(&mut counts, hidden, dice, u64::MAX - 1 - index as u64);
        }
        if pool != worlds.current {
            counts = spread(worlds.pools[worlds.current]);
        }
        let mut total = [0; LANES];
        for (pile, counts) in batch.pile.iter_mut().zip(&counts) {
            (0..LANES).for_each(|lane| total[lane] += counts[lane] as u8);
            *pile = total;
        }
        batch
    }
}

/// Takes a card from each lane's `counts`, with a chance in proportion to count times weight.
#[inline(always)]
fn draw(
    counts: &mut [[u16; LANES]; Card::KINDS],
    hidden: &Hidden,
    dice: &Dice,
    counter: u64,
) -> Bytes {
    let mut total = [0u16; LANES];
    for (counts, weight) in counts.iter().zip(hidden.weights) {
        (0..LANES).for_each(|lane| {
            total[lane] = total[lane].wrapping_add(counts[lane].wrapping_mul(weight.into()))
        });
    }
    let mut marks = dice.roll(counter, |lane| total[lane]);
    let mut cards = [0u16; LANES];
    for (kind, (counts, weight)) in counts.iter_mut().zip(hidden.weights).enumerate() {
        for lane in 0..LANES {
            // After its hit a mark wraps round, far above any share.
            let share = counts[lane].wrapping_mul(weight.into());
            let hit = marks[lane] < share;
            marks[lane] = marks[lane].wrapping_sub(share);
            counts[lane] = counts[lane].wrapping_sub(hit.into());
            cards[lane] = if hit { kind as u16 } else { cards[lane] };
        }
    }
    let mut bytes = [0; LANES];
    (0..LANES).for_each(|lane| bytes[lane] = cards[lane] as u8);
    bytes
}
