//! From a block's number to its games: the deals, the seats and the bots' seeds.
//!
//! Nothing here may ever change, or a seed would give other games.

use cardlab_bots::Ticket;
use cardlab_engine::{PerSeat, Seed};

use crate::formats::Header;
use crate::settings::{Deals, Seating};

/// Studies whose games must be apart at the same seed. The learning environments have 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Run = 0,
    Compare = 1,
    Exploit = 2,
    /// The games that tell two bots of one name apart, and those that show how far luck can reach.
    Probe = 4,
    Train = 5,
    /// A learned reply.
    Reply = 6,
    Rate = 7,
    /// A tuning's search, and the comparison that follows it.
    Tune = 8,
    Confirm = 9,
    Analyse = 10,
}

impl Purpose {
    /// The root of a study's training or search, apart from the games that it plays.
    pub fn training(self, seed: u64) -> Seed {
        Seed::new(seed).child(self as u64).child(3)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    players: usize,
    deals: Deals,
    seating: Seating,
    chance: Seed,
    orders: Seed,
    bots: Seed,
}

impl Schedule {
    pub fn new(header: &Header, purpose: Purpose) -> Self {
        let root = Seed::new(header.seed).child(purpose as u64);
        let Header { deals, seating, .. } = *header;
        Self {
            players: header.players(),
            deals,
            seating,
            chance: root.child(0),
            orders: root.child(1),
            bots: root.child(2),
        }
    }

    /// The number and the ticket of each game in `block`.
    #[inline]
    pub fn games(&self, block: u64) -> impl Iterator<Item = (u64, Ticket)> {
        let mut order = PerSeat::from_fn(self.players, |seat| seat.index() as u8);
        let mut size = 1;
        if self.seating == Seating::Rotate {
            self.orders.child(block).rng().shuffle(&mut order);
            size = self.players;
        }
        (0..size).map(move |rotation| {
            let index = block * size as u64 + rotation as u64;
            let chance =
                self.chance.child(if self.deals == Deals::Duplicate { block } else { index });
            let order =
                PerSeat::from_fn(self.players, |seat| order[seat.ahead(rotation, self.players)]);
            (index, Ticket { chance, bots: self.bots.child(index), order })
        })
    }
}
