//! The round so far, and other hands with which the field would have played it the same.
//!
//! Each new deal is a Metropolis step from the last, and the first is the true one. So every world of the
//! chain is as likely as the truth, however few of the steps are taken.

use cardlab_engine::{Actions, Game, Match, Rng, Seat, Seed};

use super::copies::{Copies, seat_rngs, tell};
use crate::api::AnyBot;
use crate::roster::Redeal;
use crate::table::Fault;

/// The deals that are tried from one world to the next.
const ATTEMPTS: usize = 4;

pub(super) struct RoundSoFar<G: Game> {
    /// By seat, before they heard of the deal.
    bots: Vec<AnyBot<G>>,
    actions: Vec<G::Action>,
    /// All of them, the hidden ones too.
    pub events: Vec<G::Event>,
}

impl<G: Game> RoundSoFar<G> {
    /// Starts the game that `chance` deals.
    pub fn first(game: &G, chance: Seed, bots: Vec<AnyBot<G>>) -> (Copies<G>, Self) {
        let mut round = Self { bots: bots.clone(), actions: Vec::new(), events: Vec::new() };
        let play = Match::new(game.clone(), chance, |event| round.events.push(event));
        let mut table = Copies { play, bots };
        round.tell_from(0, &mut table);
        (table, round)
    }

    fn tell_from(&self, first: usize, table: &mut Copies<G>) {
        self.events[first..].iter().for_each(|event| tell(&mut table.bots, event));
    }

    /// Returns whether another round is dealt.
    pub fn deal_next(&mut self, table: &mut Copies<G>) -> bool {
        *self = Self { bots: table.bots.clone(), actions: Vec::new(), events: Vec::new() };
        let is_dealt = table.play.next_round(|event| self.events.push(event));
        self.tell_from(0, table);
        is_dealt
    }

    /// Plays an `action` that is legal.
    pub fn make_move(&mut self, table: &mut Copies<G>, action: G::Action) {
        let known = self.events.len();
        self.actions.push(action);
        table.play.play(action, |event| self.events.push(event));
        self.tell_from(known, table);
    }

    /// Moves `table` on to a world that `seat` cannot tell from it, if one is found.
    pub fn redeal(
        &self,
        redeal: Redeal<G>,
        table: &mut Copies<G>,
        seat: Seat,
        rng: &mut Rng,
    ) -> Result<(), Fault> {
        for _ in 0..ATTEMPTS {
            let deal = redeal(table.play.game(), table.play.state(), seat, rng);
            if let Some(mut other) = self.replay(table, deal, seat, Seed::new(rng.bits()))? {
                std::mem::swap(&mut other.bots[seat.index()], &mut table.bots[seat.index()]);
                *table = other;
            }
        }
        Ok(())
    }

    /// The round so far with another `deal`, if the seats beside `seat` make the same moves in it.
    /// `seed` decides their chance, so that a deal stays as often as they would play so with it.
    fn replay(
        &self,
        table: &Copies<G>,
        mut deal: G::Deal,
        seat: Seat,
        seed: Seed,
    ) -> Result<Option<Copies<G>>, Fault> {
        let play = &table.play;
        let mut bots = self.bots.clone();
        let hear = |event| tell(&mut bots, &event);
        let dealt = play.game().restore(play.round(), play.first_seat(), &mut deal, hear);
        let dealt = dealt.map_err(|error| Fault::Rules(error.to_string()))?;
        let mut other = Copies { play: table.play_at(dealt, seed), bots };
        let mut rngs = seat_rngs(seed);
        for &action in &self.actions {
            let fits = other.play.legal().contains(action)
                && (other.play.to_act() == Some(seat) || other.choose(&mut rngs)? == action);
            if !fits {
                return Ok(None);
            }
            other.make_move(action);
        }
        Ok(Some(other))
    }
}
