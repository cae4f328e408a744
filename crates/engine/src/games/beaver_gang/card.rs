//! The thirteen kinds of card, and counts of them.

use std::fmt;
use std::str::FromStr;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{InputError, excerpt};

/// A kind of card: a number from 0 to 9, or a special.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(pub(super) u8);

const NAMES: [&str; Card::KINDS] =
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "exchange", "peek", "draw-twice"];

impl Card {
    /// The number of kinds.
    pub const KINDS: usize = 13;
    /// Swaps a card with another seat's.
    pub const EXCHANGE: Self = Self(10);
    /// Looks at an own card.
    pub const PEEK: Self = Self(11);
    /// Gives up to two more draws.
    pub const DRAW_TWICE: Self = Self(12);

    /// The kind with this [`index`](Self::index).
    ///
    /// # Panics
    /// If `index` is not below [`KINDS`](Self::KINDS).
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        assert!(index < Self::KINDS, "no such card");
        Self(index as u8)
    }

    /// Every kind, in order.
    #[inline]
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::KINDS).map(Self::from_index)
    }

    /// A number's value, or 10, 11 and 12 for `exchange`, `peek` and `draw-twice`.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The value, unless this is a special.
    #[inline]
    pub const fn number(self) -> Option<u8> {
        if self.0 < 10 { Some(self.0) } else { None }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[self.index()])
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Card {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let card =
            NAMES.iter().position(|name| name.eq_ignore_ascii_case(text)).map(Self::from_index);
        card.ok_or_else(|| {
            InputError::new(format!("`{}` is not a card of Beaver Gang", excerpt(text)))
        })
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(NAMES[self.index()])
    }
}

impl<'de> Deserialize<'de> for Card {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// How many cards of each kind a heap holds, at most 15 of one kind.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts(u64);

impl Counts {
    /// The cards with these indices, among which 0xff stands for none.
    #[inline(always)]
    pub(super) fn of_bytes(bytes: impl Iterator<Item = u8>) -> Self {
        // With no branch: those count as a sixteenth kind, which is then cut off.
        let all = bytes.fold(0u64, |counts, byte| counts.wrapping_add(1 << (4 * (byte & 15))));
        Self(all & !(u64::MAX << (4 * Card::KINDS)))
    }

    /// How many of `card` there are.
    #[inline]
    pub const fn of(self, card: Card) -> usize {
        (self.0 >> (4 * card.0) & 15) as usize
    }

    /// The number of cards.
    #[inline]
    pub const fn len(self) -> usize {
        const LOW: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        (((self.0 & LOW) + (self.0 >> 4 & LOW)).wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
    }

    /// The sum of the numbers among them, and how many those are.
    #[inline(always)]
    pub fn numbers(self) -> (usize, usize) {
        // In a product with this, each of the five lowest fields of 12 bits adds to the fifth.
        const ONES: u64 = 0x1_001_001_001_001;
        const FIELDS: u64 = 15 * ONES;
        // The fields hold the counts of 0, 3, 6 and 9, of 1, 4 and 7, and of 2, 5 and 8.
        let numbers = self.0 & !(u64::MAX << 40);
        let [first, second, third] =
            [numbers & FIELDS, numbers >> 4 & FIELDS, numbers >> 8 & FIELDS];
        let fifth =
            |fields: u64, weights: u64| (fields.wrapping_mul(weights) >> 48) as usize & 0xfff;
        let all = first + second + third;
        (fifth(all, 0x0_003_006_009_000) + fifth(second + 2 * third, ONES), fifth(all, ONES))
    }

    /// Whether there are no cards.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Adds one `card`, of which there must be fewer than 15.
    #[inline]
    pub const fn add(&mut self, card: Card) {
        debug_assert!(self.of(card) < 15);
        self.0 += 1 << (4 * card.0);
    }

    /// Removes one `card`, and says whether there was one.
    #[inline]
    pub const fn remove(&mut self, card: Card) -> bool {
        let present = self.of(card) > 0;
        self.0 -= (present as u64) << (4 * card.0);
        present
    }

    /// These cards without `part`, all of which must be among them.
    #[inline]
    #[must_use]
    pub fn without(self, part: Self) -> Self {
        debug_assert!(Card::all().all(|card| part.of(card) <= self.of(card)));
        Self(self.0.wrapping_sub(part.0))
    }

    /// Every card, in order.
    pub fn iter(self) -> impl Iterator<Item = Card> {
        Card::all().flat_map(move |card| std::iter::repeat_n(card, self.of(card)))
    }
}

impl FromIterator<Card> for Counts {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        let mut counts = Self::default();
        cards.into_iter().for_each(|card| counts.add(card));
        counts
    }
}

impl fmt::Debug for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for card in Card::all().filter(|&card| self.of(card) > 0) {
            map.serialize_entry(&card, &self.of(card))?;
        }
        map.end()
    }
}

#[test]
fn the_numbers_of_a_heap_are_summed_and_counted() {
    let mut rng = crate::Rng::new(1);
    for bits in (0..1000).map(|_| rng.bits()).chain([u64::MAX]) {
        let counts = Counts(bits >> 12);
        let numbers = || counts.iter().filter_map(Card::number).map(usize::from);
        assert_eq!(counts.numbers(), (numbers().sum(), numbers().count()));
    }
}
