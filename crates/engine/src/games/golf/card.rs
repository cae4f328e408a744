//! The thirteen ranks, and heaps of them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use crate::{InputError, Rng, excerpt};

/// A rank, since suits do not matter.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Card(pub(super) u8);

const NAMES: [&str; Card::KINDS] =
    ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const POINTS: [i8; Card::KINDS] = [1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0];

impl Card {
    /// The number of ranks.
    pub const KINDS: usize = 13;

    /// The rank with this [`index`](Self::index).
    ///
    /// # Panics
    /// If `index` is not below [`KINDS`](Self::KINDS).
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        assert!(index < Self::KINDS, "no such card");
        Self(index as u8)
    }

    /// Every rank, from `A` to `K`.
    #[inline]
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::KINDS).map(Self::from_index)
    }

    /// Its place in that order.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// What it scores outside a pair.
    #[inline]
    pub const fn points(self) -> i32 {
        POINTS[self.index()] as i32
    }

    /// What a column of this and `other` scores.
    #[inline]
    pub const fn beside(self, other: Self) -> i32 {
        if self.0 == other.0 { 0 } else { self.points() + other.points() }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[self.index()])
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[self.index()])
    }
}

impl FromStr for Card {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let unknown = || {
            let ranks = NAMES.join(" ");
            InputError::new(format!("`{}` is not a card of Golf, which has {ranks}", excerpt(text)))
        };
        Self::all().find(|card| NAMES[card.index()].eq_ignore_ascii_case(text)).ok_or_else(unknown)
    }
}

impl TryFrom<String> for Card {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse()
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A 1 in every byte. A product with it has the running sums of the other factor's bytes.
const ONES: u64 = u64::MAX / 255;

/// How many cards of each rank a heap holds, in four bits each: at most eight of a rank.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts(u64);

impl Counts {
    /// So many of each rank.
    pub(super) const fn each(copies: u8) -> Self {
        Self(((u64::MAX / 15) >> (4 * (16 - Card::KINDS))) * copies as u64)
    }

    /// How many of `card` there are.
    #[inline]
    pub const fn of(self, card: Card) -> usize {
        (self.0 >> (4 * card.index())) as usize & 15
    }

    /// The counts, in four bits each from the lowest rank up.
    #[doc(hidden)]
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The count of each rank by its index, and then zeros to fill a vector.
    #[inline(always)]
    pub const fn to_array(self) -> [u8; 16] {
        const fn spread(nibbles: u32) -> u128 {
            let halves = (nibbles as u64 | (nibbles as u64) << 16) & 0x0000_ffff_0000_ffff;
            let quarters = (halves | halves << 8) & 0x00ff_00ff_00ff_00ff;
            ((quarters | quarters << 4) & (15 * ONES)) as u128
        }
        (spread(self.0 as u32) | spread((self.0 >> 32) as u32) << 64).to_le_bytes()
    }

    /// In each byte, the cards of its two ranks and of all before them.
    #[inline]
    const fn running_sums(self) -> u64 {
        ((self.0 & (15 * ONES)) + (self.0 >> 4 & (15 * ONES))).wrapping_mul(ONES)
    }

    /// The number of cards.
    #[inline]
    pub const fn len(self) -> usize {
        (self.running_sums() >> 56) as usize
    }

    /// Whether the heap is used up.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Adds one `card`.
    #[inline]
    pub const fn add(&mut self, card: Card) {
        self.0 += 1 << (4 * card.index());
    }

    /// Removes one `card`, and says whether there was one.
    #[inline]
    pub const fn remove(&mut self, card: Card) -> bool {
        let is_there = self.of(card) > 0;
        self.remove_if(is_there, card);
        is_there
    }

    /// Removes a `card` that is there if `is_due`, with no branch to mispredict.
    #[inline]
    pub(super) const fn remove_if(&mut self, is_due: bool, card: Card) {
        self.0 -= (is_due as u64) << (4 * card.index());
    }

    /// These cards together with `others`.
    #[inline]
    #[must_use]
    pub const fn with(self, others: Self) -> Self {
        Self(self.0 + others.0)
    }

    /// Takes a card at random.
    ///
    /// # Panics
    /// If there is none.
    #[inline(always)]
    pub fn draw(&mut self, chance: &mut Rng) -> Card {
        assert!(!self.is_empty(), "there is no card to draw");
        let sums = self.running_sums();
        let mark = chance.below((sums >> 56) as usize) as u64;
        // A byte's top bit is set once its running sum is past the mark.
        let passed =
            |sums: u64| ((sums + (127 - mark) * ONES) >> 7 & ONES).wrapping_mul(ONES) >> 56;
        let halfway = sums - (self.0 >> 4 & (15 * ONES));
        let card = Card((16 - passed(sums) - passed(halfway)) as u8);
        self.remove_if(true, card);
        card
    }

    /// Each rank that is there, with its count.
    pub fn ranks(self) -> impl Iterator<Item = (Card, usize)> {
        Card::all().map(move |card| (card, self.of(card))).filter(|&(_, count)| count > 0)
    }
}

impl fmt::Debug for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.ranks()).finish()
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.ranks())
    }
}
