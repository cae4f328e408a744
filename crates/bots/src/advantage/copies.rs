//! A game in progress with a copy of each seat's bot, so that all of it can be copied.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;

use cardlab_engine::{
    Actions, Game, IllegalAction, MAX_PLAYERS, Match, PerSeat, Rng, Seat, Seed, match_at,
};

use crate::api::{AnyBot, Bot, BotError, Turn};
use crate::table::{Fault, check};

#[derive(Clone)]
pub(super) struct Copies<G: Game> {
    pub play: Match<G>,
    /// By seat.
    pub bots: Vec<AnyBot<G>>,
}

/// Each seat's generator, as a table would seed it.
pub(super) fn seat_rngs(seed: Seed) -> [Rng; MAX_PLAYERS] {
    std::array::from_fn(|seat| seed.child(seat as u64).rng())
}

/// Passes `event` to the `bots` whose seats see it.
pub(super) fn tell<G: Game>(bots: &mut [AnyBot<G>], event: &G::Event) {
    let witnesses = Seat::all(bots.len()).zip(bots).filter(|(seat, _)| G::sees(*seat, event));
    witnesses.for_each(|(_, bot)| bot.observe(event));
}

/// The action that the bot in `seat` picks by `choose`, if it is `legal`.
#[inline]
pub(super) fn ask<G: Game>(
    seat: Seat,
    legal: G::Actions,
    choose: impl FnOnce() -> Result<G::Action, BotError>,
) -> Result<G::Action, Fault> {
    let answer = catch_unwind(AssertUnwindSafe(choose));
    let answer = answer.map_err(|panic| Fault::of_panic(panic.as_ref(), Some(seat)))?;
    let action = answer.map_err(|error| Fault::of(seat, error))?;
    if !legal.contains(action) {
        let illegal = IllegalAction::new(&action.to_string(), legal.iter());
        return Err(Fault::Bot(seat, BotError::new(illegal.to_string())));
    }
    Ok(action)
}

impl<G: Game> Copies<G> {
    /// The choice of the seat to act.
    pub fn choose(&mut self, rngs: &mut [Rng]) -> Result<G::Action, Fault> {
        let turn = Turn::of(&self.play).expect("the round is not over");
        let seat = turn.seat.index();
        ask::<G>(turn.seat, turn.legal, || self.bots[seat].choose(&turn, &mut rngs[seat]))
    }

    /// Plays an `action` that is legal.
    pub fn make_move(&mut self, action: G::Action) {
        self.play.play(action, |event| tell(&mut self.bots, &event));
    }

    /// This game with another `state` of its round, and another `chance` for the later ones.
    pub fn play_at(&self, state: G::State, chance: Seed) -> Match<G> {
        let play = &self.play;
        let game = play.game().clone();
        match_at(game, chance, play.round(), play.first_seat(), state, *play.standings())
    }

    /// The totals of a game that goes on from `state` with `action`. `seed` decides the later deals,
    /// and the bots' chance.
    pub fn finish(
        &self,
        state: G::State,
        action: G::Action,
        seed: Seed,
        stop: &AtomicBool,
    ) -> Result<PerSeat<i32>, Fault> {
        let mut table = Self { play: self.play_at(state, seed.child(0)), bots: self.bots.clone() };
        let mut rngs = seat_rngs(seed.child(1));
        table.make_move(action);
        loop {
            while table.play.to_act().is_some() {
                check(stop)?;
                let action = table.choose(&mut rngs)?;
                table.make_move(action);
            }
            if !table.play.next_round(|event| tell(&mut table.bots, &event)) {
                return Ok(table.play.totals());
            }
        }
    }
}
