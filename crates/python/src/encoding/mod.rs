//! Views as vectors and actions as numbers, for learners. Seats count from the observer's.

mod beaver_gang;
mod catching_farmers;

use cardlab_bots::Roster;
use cardlab_engine::{Actions, Game, InputError, PerSeat, Seat};

/// The version of every layout and action number. A change to any would be a new version beside this.
pub const VERSION: u32 = 1;

/// Runs `$body` with `$G` as the game that `$spec` names.
macro_rules! with_game {
    ($spec:expr, $G:ident => $body:expr) => {{
        use cardlab_engine::Game;
        let spec: cardlab_engine::Spec =
            $spec.parse().map_err(|error: cardlab_engine::InputError| $crate::raise(error))?;
        let name = cardlab_tournament::Registry::new()
            .game(spec.name())
            .map_err($crate::raise)?
            .info()
            .name;
        if name == cardlab_engine::beaver_gang::BeaverGang::INFO.name {
            type $G = cardlab_engine::beaver_gang::BeaverGang;
            $body
        } else {
            type $G = cardlab_engine::catching_farmers::CatchingFarmers;
            $body
        }
    }};
}
pub(crate) use with_game;

/// The name and the shape of each part of an observation, in order.
pub type Layout = Vec<(&'static str, Vec<usize>)>;

pub trait Encoding: Game {
    /// What a seat keeps of its events, beside its view.
    type Memory: Clone + Send + Sync + 'static;

    fn roster() -> Roster<Self>;
    fn memory(&self) -> Self::Memory;
    fn remember(memory: &mut Self::Memory, event: &Self::Event);
    fn layout(&self) -> Layout;
    /// Fills `out`, which is all zeros, with values from -1 to 1.
    fn encode(
        &self,
        view: &Self::View,
        round: usize,
        standings: &PerSeat<i32>,
        memory: &Self::Memory,
        out: &mut [f32],
    );
    fn action_count(&self) -> usize;
    fn action_number(&self, action: Self::Action, seat: Seat) -> usize;

    fn observation_size(&self) -> usize {
        self.layout().iter().map(|(_, shape)| shape.iter().product::<usize>()).sum()
    }

    /// Sets the legal actions in `out`, which is all zeros.
    fn mask(&self, legal: Self::Actions, seat: Seat, out: &mut [i8]) {
        legal.iter().for_each(|action| out[self.action_number(action, seat)] = 1);
    }

    fn legal_action(
        &self,
        legal: Self::Actions,
        seat: Seat,
        number: i64,
    ) -> Result<Self::Action, InputError> {
        legal.iter().find(|&action| self.action_number(action, seat) as i64 == number).ok_or_else(
            || {
                let numbers: Vec<_> = legal
                    .iter()
                    .map(|action| format!("{} ({action})", self.action_number(action, seat)))
                    .collect();
                InputError::new(format!(
                    "action {number} is not legal; the legal actions are: {}",
                    numbers.join(", ")
                ))
            },
        )
    }
}

/// Hands out the parts of an observation, one after the other.
struct Parts<'a>(&'a mut [f32]);

impl<'a> Parts<'a> {
    fn next(&mut self, size: usize) -> &'a mut [f32] {
        self.0.split_off_mut(..size).expect("the layout has room for every part")
    }

    /// The last two parts of every layout: how far the game is, and the totals so far.
    fn finish(
        mut self,
        game: &impl Game,
        seat: Seat,
        round: usize,
        standings: &PerSeat<i32>,
        most_a_round: i32,
    ) {
        self.next(1)[0] = round as f32 / game.rounds() as f32;
        let scale = 1.0 / (most_a_round.max(1) as f32 * game.rounds() as f32);
        for (step, total) in self.next(game.players()).iter_mut().enumerate() {
            *total = standings[seat.ahead(step, game.players())] as f32 * scale;
        }
        assert!(self.0.is_empty(), "every part of the layout is filled");
    }
}
