//! Seats, and one value for each of them.

use std::fmt;
use std::ops::{AddAssign, Deref, DerefMut, Index, IndexMut};

use serde::{Serialize, Serializer};

/// The most seats that a game can have.
pub const MAX_PLAYERS: usize = 8;

/// A place at the table, numbered from 0 in playing order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Seat(u8);

impl Seat {
    /// The seat with this number.
    ///
    /// # Panics
    /// If `index` is not below [`MAX_PLAYERS`].
    #[inline]
    pub const fn new(index: usize) -> Self {
        assert!(index < MAX_PLAYERS, "no such seat");
        Self(index as u8)
    }

    /// The seats of a table of `players`, in order.
    #[inline]
    pub fn all(players: usize) -> impl Iterator<Item = Self> + Clone {
        (0..players).map(Self::new)
    }

    /// The seat's number.
    #[inline]
    pub const fn index(self) -> usize {
        // The remainder changes nothing, and spares callers a bounds check.
        self.0 as usize % MAX_PLAYERS
    }

    /// The seat that plays next.
    #[inline]
    #[must_use]
    pub const fn left(self, players: usize) -> Self {
        Self(if self.0 + 1 == players as u8 { 0 } else { self.0 + 1 })
    }

    /// The seat `steps` places to the left.
    #[inline]
    #[must_use]
    pub const fn ahead(self, steps: usize, players: usize) -> Self {
        let index = self.index() + if steps < players { steps } else { steps % players };
        Self(if index >= players { index - players } else { index } as u8)
    }

    /// How many places this seat is to the left of `origin`.
    #[inline]
    pub const fn distance_from(self, origin: Self, players: usize) -> usize {
        let distance = self.index() + players - origin.index();
        if distance >= players { distance - players } else { distance }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One value for each seat of a table. It derefs to a slice in seat order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PerSeat<T> {
    values: [T; MAX_PLAYERS],
    players: u8,
}

impl<T: Copy + Default> PerSeat<T> {
    /// The default value for each of `players` seats.
    ///
    /// # Panics
    /// If `players` exceeds [`MAX_PLAYERS`].
    #[inline]
    pub fn new(players: usize) -> Self {
        assert!(players <= MAX_PLAYERS, "too many seats");
        Self { values: [T::default(); MAX_PLAYERS], players: players as u8 }
    }

    /// The first `players` of `values`, whose others are the default.
    #[inline]
    pub(crate) fn from_array(players: usize, values: [T; MAX_PLAYERS]) -> Self {
        Self { values, players: players as u8 }
    }

    /// `value(seat)` for each of `players` seats.
    #[inline]
    pub fn from_fn(players: usize, mut value: impl FnMut(Seat) -> T) -> Self {
        let mut all = Self::new(players);
        for seat in Seat::all(players) {
            all[seat] = value(seat);
        }
        all
    }
}

impl AddAssign for PerSeat<i32> {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.values = std::array::from_fn(|seat| self.values[seat] + other.values[seat]);
    }
}

impl<T> Deref for PerSeat<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values[..usize::from(self.players)]
    }
}

impl<T> DerefMut for PerSeat<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values[..usize::from(self.players)]
    }
}

impl<T> Index<Seat> for PerSeat<T> {
    type Output = T;

    #[inline]
    fn index(&self, seat: Seat) -> &T {
        &self.values[seat.index()]
    }
}

impl<T> IndexMut<Seat> for PerSeat<T> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.values[seat.index()]
    }
}

impl<T: fmt::Debug> fmt::Debug for PerSeat<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

impl<T: Serialize> Serialize for PerSeat<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.deref().serialize(serializer)
    }
}
