//! Who sits where at a table in lanes, in a game whose seats take turns.
//!
//! A *chair* counts from the first round's starter, so one chair is to act in all lanes.

use cardlab_engine::{Game, MAX_PLAYERS, PerSeat, Rng, Seat, cut};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::lanes::{GAMES_AT_ONCE as LANES, each_lane};
use super::{Playout, Ticket};
use crate::roster::BotFactory;

/// One of the table's bots, as it plays in lanes.
#[derive(Clone)]
pub(crate) struct Seating<B> {
    pub bot: B,
    uses_chance: bool,
    /// By chair, a bit for each lane in which it sits there.
    pub lanes: [u64; MAX_PLAYERS],
}

impl<B> Seating<B> {
    /// Those of `lanes` in which it has `chair`.
    #[inline(always)]
    pub fn among<S: Simd>(&self, simd: S, chair: usize, lanes: mask8x64<S>) -> mask8x64<S> {
        lanes & mask8x64::from_bitmask(simd, self.lanes[chair])
    }
}

/// A generator for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Generators(pub [Rng; LANES]);

impl Default for Generators {
    fn default() -> Self {
        Self([const { Rng::new(0) }; LANES])
    }
}

impl Generators {
    /// A number below its entry of `bounds` in each of `lanes`. The others get their bounds.
    #[inline(always)]
    pub fn below<S: Simd>(&mut self, bounds: u8x64<S>, lanes: mask8x64<S>) -> u8x64<S> {
        let mut rolls = bounds.to_array();
        for lane in each_lane(lanes.to_bitmask()) {
            rolls[lane] = self.0[lane].below(rolls[lane].into()) as u8;
        }
        u8x64::from_slice(bounds.simd, &rolls)
    }
}

#[derive(Clone)]
pub(crate) struct Chairs<B> {
    pub seatings: Vec<Seating<B>>,
    /// For each player, an index into `seatings`.
    lineup: Vec<usize>,
    /// The seat of each lane's chair 0.
    pub origins: [Seat; LANES],
    /// By chair, the generators of the bots that use chance.
    pub generators: Vec<Generators>,
}

impl<B> Chairs<B> {
    /// It is `None` unless each of `bots` has a version `in_lanes`.
    pub fn new<G: Game>(
        bots: &[&BotFactory<G>],
        in_lanes: fn(&BotFactory<G>) -> Option<B>,
    ) -> Option<Self> {
        let mut seatings = Vec::new();
        let mut lineup = Vec::new();
        for (player, factory) in bots.iter().enumerate() {
            let bot = in_lanes(factory)?;
            let same = bots[..player].iter().position(|other| other.settings == factory.settings);
            lineup.push(same.map_or(seatings.len(), |other| lineup[other]));
            if same.is_none() {
                let uses_chance = !factory.is_deterministic;
                seatings.push(Seating { bot, uses_chance, lanes: [0; MAX_PLAYERS] });
            }
        }
        let generators = vec![Generators::default(); bots.len()];
        Some(Self { seatings, lineup, origins: [Seat::default(); LANES], generators })
    }

    /// Gives each ticket's game a lane.
    pub fn sit_down(&mut self, game: &impl Game, tickets: &[Ticket]) {
        self.clear();
        for (lane, ticket) in tickets.iter().enumerate() {
            let rng = |seat: Seat| ticket.bots.child(seat.index() as u64).rng();
            self.fill(lane, cut(game, ticket.chance), &ticket.order, rng);
        }
    }

    /// Gives each playout a lane, in which the chairs are the seats.
    pub fn take_up<G: Game>(&mut self, order: &PerSeat<u8>, playouts: &[Playout<G>]) {
        self.clear();
        for (lane, playout) in playouts.iter().enumerate() {
            self.fill(lane, Seat::default(), order, |seat| playout.rngs[seat.index()]);
        }
    }

    /// Gives the first bot every chair of every lane. It must use no chance.
    pub fn give_all_to_the_first(&mut self) {
        self.clear();
        self.seatings[0].lanes.fill(u64::MAX);
    }

    fn clear(&mut self) {
        self.seatings.iter_mut().for_each(|seating| seating.lanes.fill(0));
    }

    /// Seats the players of `order` in a `lane` whose chair 0 is the seat `origin`.
    #[inline(always)]
    fn fill(&mut self, lane: usize, origin: Seat, order: &PerSeat<u8>, rng: impl Fn(Seat) -> Rng) {
        let players = self.lineup.len();
        self.origins[lane] = origin;
        for seat in Seat::all(players) {
            let chair = seat.distance_from(origin, players);
            let seating = &mut self.seatings[self.lineup[usize::from(order[seat])]];
            seating.lanes[chair] |= 1 << lane;
            if seating.uses_chance {
                self.generators[chair].0[lane] = rng(seat);
            }
        }
    }
}
