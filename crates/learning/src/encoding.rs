//! Views as vectors and actions as numbers. Seats count from the observer's.

use cardlab_bots::Tracker;
use cardlab_engine::{Actions, Game, InputError, PerSeat, Rng, Seat};

/// The version of every layout and action number. A change to any would be a new version beside this.
pub const LAYOUT_VERSION: u32 = 1;

/// One stretch of an observation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// What the documents call it.
    pub name: &'static str,
    /// Its dimensions.
    pub shape: Vec<usize>,
}

impl Part {
    pub(crate) fn new(name: &'static str, shape: &[usize]) -> Self {
        Self { name, shape: shape.to_vec() }
    }
}

/// The sizes of one game's observations and masks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The parts of an observation, in order.
    pub parts: Vec<Part>,
    /// The number of actions.
    pub actions: usize,
}

impl Shape {
    /// The length of an observation.
    pub fn size(&self) -> usize {
        self.parts.iter().map(|part| part.shape.iter().product::<usize>()).sum()
    }
}

/// All that a seat knows at one moment.
#[allow(missing_docs)]
pub struct Knowledge<'a, G: Encoding> {
    pub view: &'a G::View,
    pub memory: &'a G::Memory,
    pub round: usize,
    pub standings: &'a PerSeat<i32>,
}

/// How a game looks to a learner.
pub trait Encoding: Game {
    /// What a seat keeps of its events, beside its view.
    type Memory: Clone + Send + Sync + 'static;

    /// Draws each world that agrees with what a seat has seen with its chance by the rules.
    type Worlds: Tracker<Self>;

    /// A tracker that has heard nothing.
    fn worlds(&self) -> Self::Worlds;

    /// A memory that has heard nothing.
    fn memory(&self) -> Self::Memory;

    /// Hears an event that the seat may see.
    fn remember(memory: &mut Self::Memory, event: &Self::Event);

    /// The sizes for this player count.
    fn shape(&self) -> Shape;

    /// The most points that a seat can score in a round, either way.
    fn most_a_round(&self) -> i32;

    /// The most by which a seat can trail the others' mean in a round.
    fn worst_lead(&self) -> i32 {
        self.most_a_round()
    }

    /// Fills `out`, which is all zeros, with values from -1 to 1.
    fn encode(&self, known: Knowledge<'_, Self>, out: &mut [f32]);

    /// The number of `action`, as `seat` plays it.
    fn action_number(&self, action: Self::Action, seat: Seat) -> usize;

    /// A round that was dealt from given cards, with its later draws left to `chance`.
    fn with_chance(&self, dealt: Self::State, _chance: Rng) -> Result<Self::State, InputError> {
        Ok(dealt)
    }

    /// Sets the legal actions in `out`, which is all zeros.
    fn mask(&self, legal: Self::Actions, seat: Seat, out: &mut [i8]) {
        legal.iter().for_each(|action| out[self.action_number(action, seat)] = 1);
    }

    /// The one of `legal` that has this `number`.
    fn find_action(&self, legal: Self::Actions, seat: Seat, number: usize) -> Option<Self::Action> {
        legal.iter().find(|&action| self.action_number(action, seat) == number)
    }

    /// The legal action with this number, or an error that lists the legal actions.
    #[inline]
    fn legal_action(
        &self,
        legal: Self::Actions,
        seat: Seat,
        number: i64,
    ) -> Result<Self::Action, InputError> {
        let number_of = |action| self.action_number(action, seat);
        let refuse = || {
            let named = |action| format!("{} ({action})", number_of(action));
            let numbers = legal.iter().map(named).collect::<Vec<_>>().join(", ");
            InputError::new(format!(
                "action {number} is not legal; the legal actions are: {numbers}"
            ))
        };
        let action =
            usize::try_from(number).ok().and_then(|number| self.find_action(legal, seat, number));
        action.ok_or_else(refuse)
    }
}

/// Hands out the parts of an observation, one after the other.
pub(crate) struct Parts<'a>(pub &'a mut [f32]);

impl<'a> Parts<'a> {
    #[inline]
    pub fn next(&mut self, size: usize) -> &'a mut [f32] {
        self.0.split_off_mut(..size).expect("the layout has room for every part")
    }

    /// The last two parts of every layout: how far the game is, and the totals so far.
    pub fn finish<G: Encoding>(mut self, game: &G, seat: Seat, known: &Knowledge<'_, G>) {
        self.next(1)[0] = known.round as f32 / game.rounds() as f32;
        let scale = 1.0 / (game.most_a_round().max(1) as f32 * game.rounds() as f32);
        for (step, total) in self.next(game.players()).iter_mut().enumerate() {
            *total = known.standings[seat.ahead(step, game.players())] as f32 * scale;
        }
        assert!(self.0.is_empty(), "every part of the layout is filled");
    }
}
