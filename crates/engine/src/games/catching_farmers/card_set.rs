//! Sets of cards as bits.

use std::fmt;
use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Card, Rank, Suit};
use crate::{Actions, InputError, Rng};

/// A set of cards. Bit `card.index()` stands for `card`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CardSet(u32);

impl Suit {
    /// The suit's five cards.
    #[inline]
    pub const fn cards(self) -> CardSet {
        CardSet::from_bits(0x11111 << self as u32)
    }
}

impl Rank {
    /// The rank's four cards.
    #[inline]
    pub const fn cards(self) -> CardSet {
        CardSet::from_bits(0xf << (4 * self as u32))
    }
}

impl Card {
    /// The cards of the same suit that beat this one.
    #[inline]
    pub const fn above(self) -> CardSet {
        CardSet::from_bits(0x11110 << self.index())
    }

    /// The cards of the same suit that this one beats.
    #[inline]
    pub const fn below(self) -> CardSet {
        CardSet::from_bits(0x11111 >> (20 - self.index()))
    }
}

impl CardSet {
    /// No cards.
    pub const EMPTY: Self = Self(0);
    /// The whole pack.
    pub const PACK: Self = Self(0xfffff);
    /// The four Jacks.
    pub const JACKS: Self = Rank::Jack.cards();

    /// The set with these bits. Bits past the pack are dropped.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & Self::PACK.0)
    }

    /// The set's bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The number of cards.
    #[inline]
    pub fn len(self) -> usize {
        // Baseline x86-64 has no instruction for this.
        let (low, high) = self.halves();
        usize::from(COUNTS[low] + COUNTS[high])
    }

    /// Whether there are no cards.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `card` is in the set.
    #[inline]
    pub const fn contains(self, card: Card) -> bool {
        self.0 >> card.0 & 1 != 0
    }

    /// This set, or `other` if it is empty.
    #[inline]
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        select_unpredictable(self.is_empty(), other, self)
    }

    /// The lowest rank, and of that the cheapest suit.
    #[inline]
    pub fn lowest(self) -> Option<Card> {
        (!self.is_empty()).then(|| Card(self.0.trailing_zeros() as u8))
    }

    /// The highest rank, and of that the dearest suit.
    #[inline]
    pub fn highest(self) -> Option<Card> {
        self.0.checked_ilog2().map(|index| Card(index as u8))
    }

    /// The cards from the lowest up.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Card> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || {
            let card = rest.lowest()?;
            rest.0 &= rest.0 - 1;
            Some(card)
        })
    }

    /// Every subset of `size` cards.
    ///
    /// # Panics
    /// If `size` is more than a hand of five.
    #[inline]
    pub fn subsets(self, size: usize) -> impl ExactSizeIterator<Item = Self> {
        self.patterns(size).iter().map(move |&pattern| self.deposit(pattern))
    }

    /// The one of [`subsets`](Self::subsets) at `index`, if there are that many.
    #[inline]
    pub fn subset(self, size: usize, index: usize) -> Option<Self> {
        self.patterns(size).get(index).map(|&pattern| self.deposit(pattern))
    }

    /// A uniformly random subset of `size` cards.
    ///
    /// # Panics
    /// If `size` is more than the set's, or more than a hand of five.
    #[inline(always)]
    #[must_use]
    pub fn sample(self, size: usize, rng: &mut Rng) -> Self {
        let patterns = self.patterns(size);
        self.deposit(patterns[rng.below(patterns.len())])
    }

    #[inline]
    fn halves(self) -> (usize, usize) {
        (self.0 as usize & 0x3ff, self.0 as usize >> 10 & 0x3ff)
    }

    /// The numbers below `2^len` with `size` bits set, in the order of [`subsets`](Self::subsets).
    #[doc(hidden)]
    #[inline]
    pub fn patterns(self, size: usize) -> &'static [u32] {
        &PATTERNS[STARTS[size]..][..usize::from(BINOMIALS[size][self.len()])]
    }

    /// The subset that holds the n-th lowest card if `pattern` has bit n.
    #[inline]
    fn deposit(self, pattern: u32) -> Self {
        let (low, high) = self.halves();
        let half = |cards: usize, pattern: usize| {
            let rest = pattern >> COUNTS[cards & 31];
            u32::from(DEPOSITS[cards & 31][pattern & 31])
                | u32::from(DEPOSITS[cards >> 5][rest & 31]) << 5
        };
        Self(half(low, pattern as usize) | half(high, pattern as usize >> COUNTS[low]) << 10)
    }
}

static COUNTS: [u8; 1024] = {
    let mut counts = [0; 1024];
    let mut bits = 0;
    while bits < 1024 {
        counts[bits] = bits.count_ones() as u8;
        bits += 1;
    }
    counts
};

/// For each half of a set's bits, its cards from the lowest up, one to a byte, as far as they fit.
static LISTS: [[u64; 1024]; 2] = {
    let mut lists = [[0; 1024]; 2];
    let mut entry = 0usize;
    while entry < 2048 {
        let half = entry / 1024;
        let bits = entry % 1024;
        if bits != 0 {
            let lowest = 10 * half as u64 + bits.trailing_zeros() as u64;
            lists[half][bits] = lists[half][bits & (bits - 1)] << 8 | lowest;
        }
        entry += 1;
    }
    lists
};

/// [`CardSet::deposit`] for five bits.
static DEPOSITS: [[u8; 32]; 32] = {
    let mut table = [[0; 32]; 32];
    let mut entry = 32usize;
    while entry < 1024 {
        let cards = entry / 32;
        let pattern = entry % 32;
        let rest = cards & (cards - 1);
        table[cards][pattern] = table[rest][pattern >> 1] | ((cards - rest) * (pattern & 1)) as u8;
        entry += 1;
    }
    table
};

/// `BINOMIALS[k][n]` is n choose k.
const BINOMIALS: [[u16; 21]; 6] = {
    let mut table = [[1; 21]; 6];
    let mut entry = 21;
    while entry < 6 * 21 {
        let k = entry / 21;
        let n = entry % 21;
        table[k][n] = if n == 0 { 0 } else { table[k][n - 1] + table[k - 1][n - 1] };
        entry += 1;
    }
    table
};

/// Where the patterns of each size start.
const STARTS: [usize; 7] = {
    let mut starts = [0; 7];
    let mut size = 0;
    while size < 6 {
        starts[size + 1] = starts[size] + BINOMIALS[size][20] as usize;
        size += 1;
    }
    starts
};

/// For each size, the 20-bit numbers with so many bits set, rising. Those for a smaller set are a prefix.
static PATTERNS: [u32; STARTS[6]] = {
    let mut patterns = [0; STARTS[6]];
    let mut size = 1;
    while size < 6 {
        let mut at = STARTS[size];
        let mut pattern = (1u32 << size) - 1;
        while at < STARTS[size + 1] {
            patterns[at] = pattern;
            let carried = pattern + (pattern & pattern.wrapping_neg());
            pattern = carried | (pattern ^ carried) >> (2 + pattern.trailing_zeros());
            at += 1;
        }
        size += 1;
    }
    patterns
};

impl Actions<Card> for CardSet {
    #[inline]
    fn len(&self) -> usize {
        Self::len(*self)
    }

    #[inline]
    fn get(&self, index: usize) -> Card {
        if index >= 8 {
            return Self::iter(*self).nth(index).unwrap_or_default();
        }
        let (low, high) = self.halves();
        let list = LISTS[0][low] | LISTS[1][high].unbounded_shl(8 * u32::from(COUNTS[low]));
        Card((list >> (8 * index)) as u8)
    }

    #[inline]
    fn contains(&self, card: Card) -> bool {
        Self::contains(*self, card)
    }
}

impl From<Card> for CardSet {
    #[inline]
    fn from(card: Card) -> Self {
        Self(1 << card.0)
    }
}

impl FromIterator<Card> for CardSet {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::EMPTY, |set, card| set | card.into())
    }
}

impl BitAnd for CardSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for CardSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for CardSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for CardSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for CardSet {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Display for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Self::iter(*self).map(|card| card.to_string()).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{self}}}")
    }
}

impl FromStr for CardSet {
    type Err = InputError;

    /// Reads cards with spaces between.
    fn from_str(text: &str) -> Result<Self, InputError> {
        text.split_whitespace().map(str::parse).collect()
    }
}

impl Serialize for CardSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(Self::iter(*self))
    }
}

impl<'de> Deserialize<'de> for CardSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let cards = Vec::<Card>::deserialize(deserializer)?;
        let set: Self = cards.iter().copied().collect();
        if set.len() == cards.len() {
            Ok(set)
        } else {
            Err(de::Error::custom("a card is listed twice"))
        }
    }
}
