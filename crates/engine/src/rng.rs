//! Seeds and random numbers that are the same in every release and on every CPU.

use std::convert::Infallible;

use rand::{Rng as _, TryRng};
use rand_pcg::Pcg64Mcg;

/// A node in a tree of seeds. Children are hashed, so none depends on another having been used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(u64);

impl Seed {
    /// The root of the tree for `number`.
    #[inline]
    pub const fn new(number: u64) -> Self {
        Self(number).child(0)
    }

    /// The child with this `index`: that output of SplitMix64 (Steele, Lea and Flood, 2014).
    #[inline]
    #[must_use]
    pub const fn child(self, index: u64) -> Self {
        let step = index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0.wrapping_add(step);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    /// The seed as a number below 2^53, which JSON and R keep exactly.
    #[inline]
    pub const fn number(self) -> u64 {
        self.0 >> 11
    }

    /// A generator that starts from this seed.
    #[inline]
    pub const fn rng(self) -> Rng {
        Rng { state: (self.child(0).0 as u128) << 64 | self.child(1).0 as u128 | 1 }
    }
}

/// A PCG generator with bounded draws of its own, since rand's change between its versions.
///
/// It also implements rand's traits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rng {
    // `Pcg64Mcg` is not `Copy`, and states that hold a generator must be.
    state: u128,
}

impl Rng {
    /// The generator of [`Seed::new`]`(number)`.
    #[inline]
    pub const fn new(number: u64) -> Self {
        Seed::new(number).rng()
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        let mut pcg = Pcg64Mcg::new(self.state);
        let bits = pcg.next_u64();
        self.state = pcg.state();
        bits
    }

    /// A uniform number in `0..bound`, without bias (Lemire, 2019). It is 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        let product = u128::from(self.bits()) * bound as u128;
        if (product as u64) < bound as u64 {
            let number;
            (number, *self) = self.redraw(product, bound as u64);
            return number;
        }
        (product >> 64) as usize
    }

    /// Rejects the few products that would favour some numbers. It takes the generator by value,
    /// so that callers can keep theirs in registers.
    #[cold]
    fn redraw(mut self, mut product: u128, bound: u64) -> (usize, Self) {
        while (product as u64) < bound.wrapping_neg() % bound {
            product = u128::from(self.bits()) * u128::from(bound);
        }
        ((product >> 64) as usize, self)
    }

    /// A uniform number in `[0, 1)`.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Puts `items` in a uniformly random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

impl TryRng for Rng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.bits() as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.bits())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for chunk in bytes.chunks_mut(8) {
            chunk.copy_from_slice(&self.bits().to_le_bytes()[..chunk.len()]);
        }
        Ok(())
    }
}
