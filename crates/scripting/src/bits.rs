//! Sets of up to 256 small numbers, such as cards.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits([u64; 4]);

impl Bits {
    pub const ALL: Self = Self([u64::MAX; 4]);

    pub fn only(number: u8) -> Self {
        Self::from_iter([number])
    }

    /// All numbers below this one.
    #[inline]
    pub fn below(number: u8) -> Self {
        let word = |index: usize| {
            let bits = usize::from(number).saturating_sub(64 * index) as u32;
            1u64.checked_shl(bits).unwrap_or(0).wrapping_sub(1)
        };
        Self(std::array::from_fn(word))
    }

    #[inline]
    pub fn insert(&mut self, number: u8) {
        self.0[usize::from(number / 64)] |= 1 << (number % 64);
    }

    #[inline]
    pub fn contains(&self, number: u8) -> bool {
        self.0[usize::from(number / 64)] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u8> {
        ones(self.0).map(|number| number as u8)
    }

    #[inline]
    pub fn words(self) -> [u64; 4] {
        self.0
    }

    #[inline]
    fn combine(self, other: Self, word: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| word(self.0[index], other.0[index])))
    }
}

/// The places of the bits that are set in `words`, in order.
#[inline]
pub fn ones<const N: usize>(mut words: [u64; N]) -> impl Iterator<Item = usize> {
    let mut index = 0;
    std::iter::from_fn(move || {
        while *words.get(index)? == 0 {
            index += 1;
        }
        let bit = words[index].trailing_zeros() as usize;
        words[index] &= words[index] - 1;
        Some(64 * index + bit)
    })
}

impl FromIterator<u8> for Bits {
    #[inline]
    fn from_iter<I: IntoIterator<Item = u8>>(numbers: I) -> Self {
        let mut bits = Self::default();
        // Most packs fit into the first word, which can stay in a register.
        let mut first = 0;
        for number in numbers {
            match number {
                ..64 => first |= 1 << number,
                _ => bits.insert(number),
            }
        }
        bits.0[0] = first;
        bits
    }
}

impl BitAnd for Bits {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for Bits {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl Sub for Bits {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl BitOrAssign for Bits {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for Bits {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
