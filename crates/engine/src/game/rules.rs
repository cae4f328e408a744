//! The interface that every game implements.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{
    Actions, Colour, GameInfo, InputError, Metric, PerSeat, Rng, Seat, Settings, Spread, Words,
};

/// The rules of a game for one player count and one set of options.
///
/// A game is a row of rounds whose scores add up. By default their number is fixed, and the *first
/// seat*, which deals or starts a round, passes left. [`ending`](Self::ending) and
/// [`next_first_seat`](Self::next_first_seat) change that. Rounds are numbered from 0 here, and from
/// 1 wherever people read them.
///
/// [`conformance::check`](crate::conformance::check) tests the contracts below.
pub trait Game: Clone + Debug + Send + Sync + 'static {
    /// Names, player counts and options. A type that plays many games has [`info`](Self::info).
    const INFO: GameInfo;

    /// The truth about one round, with any chance still to come.
    type State: Copy + Debug + PartialEq + Send + Sync;
    /// What one seat knows of a state. It must hold nothing that is hidden from that seat.
    type View: Copy + Debug + PartialEq + Send + Sync + Serialize;
    /// A move. It displays as its notation, which has no spaces.
    type Action: Copy + Debug + Display + Eq + Send + Sync;
    /// The legal moves of one decision.
    type Actions: Actions<Self::Action>;
    /// Something that happened. It displays as a sentence.
    type Event: Copy + Debug + Display + Eq + Hash + Send + Sync + Serialize;
    /// All chance of a finished round, as a struct whose fields go into its record.
    type Deal: Clone + Debug + PartialEq + Serialize + DeserializeOwned;

    /// Sets the game up. The player count and each option are already within their ranges.
    fn new(players: usize, options: &Settings) -> Result<Self, InputError>;

    /// The number of seats.
    fn players(&self) -> usize;

    /// The number of rounds, at least 1. For a game that ends on its totals, it is the most rounds.
    fn rounds(&self) -> usize;

    /// Every action, in the order that [`legal`](Self::legal) keeps.
    fn all_actions(&self) -> Vec<Self::Action>;

    /// Deals a round. All of its chance must come from `chance`.
    fn deal(
        &self,
        round: usize,
        first: Seat,
        chance: Rng,
        events: impl FnMut(Self::Event),
    ) -> Self::State;

    /// The seat that must decide, or `None` when the round is over.
    fn to_act(&self, state: &Self::State) -> Option<Seat>;

    /// What that seat may do. It follows from the seat's view, and is empty when the round is over.
    fn legal(&self, state: &Self::State) -> Self::Actions;

    /// Plays an action that the caller knows to be legal; any other may panic or spoil the state.
    fn play_unchecked(
        &self,
        state: &mut Self::State,
        action: Self::Action,
        events: impl FnMut(Self::Event),
    );

    /// Each seat's points for a round that is over.
    fn scores(&self, state: &Self::State) -> PerSeat<i32>;

    /// What `seat` knows.
    fn view(&self, state: &Self::State, seat: Seat) -> Self::View;

    /// Whether `seat` sees `event`.
    fn sees(seat: Seat, event: &Self::Event) -> bool;

    /// The chance of a finished round, from its state as dealt and all of its events.
    fn record_deal(&self, dealt: &Self::State, events: &[Self::Event]) -> Self::Deal;

    /// Deals a round from a record, and refuses cards that the pack does not hold. It may remove
    /// from `deal` what it has used.
    fn restore(
        &self,
        round: usize,
        first: Seat,
        deal: &mut Self::Deal,
        events: impl FnMut(Self::Event),
    ) -> Result<Self::State, InputError>;

    /// Plays a legal action with chance from a record. A game needs its own only if it uses
    /// chance after the deal.
    fn play_recorded(
        &self,
        state: &mut Self::State,
        action: Self::Action,
        _deal: &mut Self::Deal,
        events: impl FnMut(Self::Event),
    ) -> Result<(), InputError> {
        self.play_unchecked(state, action, events);
        Ok(())
    }

    /// Sets the game up from a spec, such as `beaver-gang:rounds=4`.
    fn from_spec(spec: &str, players: usize) -> Result<Self, InputError> {
        Self::new(players, &Self::INFO.settings(&spec.parse()?, players)?)
    }

    /// The first round's first seat, if it is not left to chance.
    fn opening_seat(&self) -> Option<Seat> {
        None
    }

    /// The names, player counts and options of this very game. Only a type whose games are not known
    /// until the program runs needs its own: see `Registry::with_loaded_game`.
    #[inline(always)]
    fn info(&self) -> &GameInfo {
        const { &Self::INFO }
    }

    /// Whether the game ends with these `totals` after a round. A game that can end before its last
    /// round never answers [`Ending::Fixed`].
    #[inline(always)]
    fn ending(&self, _totals: &PerSeat<i32>) -> Ending {
        Ending::Fixed
    }

    /// The first seat of the next round, after a round that had `first`, has reached its `end`, and
    /// has led to these `totals`. By default it passes left.
    #[inline(always)]
    fn next_first_seat(&self, first: Seat, _end: &Self::State, _totals: &PerSeat<i32>) -> Seat {
        first.left(self.players())
    }

    /// Deals a round that follows one which has reached its `end`, and has led to these `totals`. Only
    /// a game whose rounds depend on earlier ones needs its own.
    #[inline(always)]
    fn deal_after(
        &self,
        _end: &Self::State,
        _totals: &PerSeat<i32>,
        round: usize,
        first: Seat,
        chance: Rng,
        events: impl FnMut(Self::Event),
    ) -> Self::State {
        self.deal(round, first, chance, events)
    }

    /// Adds to a recorded `deal` what [`deal_after`](Self::deal_after) would take over, and refuses a
    /// deal that says otherwise. The `end` of the round before is not known where a position starts.
    fn complete_deal(
        &self,
        _deal: &mut Self::Deal,
        _totals: &PerSeat<i32>,
        _end: Option<&Self::State>,
    ) -> Result<(), InputError> {
        Ok(())
    }

    /// Gives `visit` each way in which the first round can be dealt, until that returns `false`. With
    /// it, `exploit` finds the exact best reply in a small game for two. By default there is no list.
    fn for_each_deal(&self, _first: Seat, _visit: &mut ChanceVisitor<'_, Self>) {}

    /// Gives `visit` each state to which a legal `action` can lead, until that returns `false`. A game
    /// that lists its deals needs its own if it uses chance after the deal.
    fn for_each_outcome(
        &self,
        state: &Self::State,
        action: Self::Action,
        visit: &mut ChanceVisitor<'_, Self>,
    ) {
        let mut next = *state;
        let mut events = Vec::new();
        self.play_unchecked(&mut next, action, |event| events.push(event));
        visit(1.0, &next, &events);
    }

    /// Draws anew the chance still to come in `state`, and deals the cards that no seat has seen
    /// among themselves. `events` are all those of its round. The result must be as likely as the
    /// truth, given all that the seats have seen together. With it, `compare --playouts` takes more
    /// of the luck out. By default nothing changes.
    fn redraw(&self, _state: &mut Self::State, _events: &[Self::Event], _rng: &mut Rng) {}

    /// Whether a replay with all cards open tells `event`. It need not tell one that only repeats
    /// another with less in it.
    fn onlooker_sees(_event: &Self::Event) -> bool {
        true
    }

    /// Which of [`GameInfo::phases`] a round belongs to.
    fn phase(&self, _round: usize) -> usize {
        0
    }

    /// How long a finished round was. By default each action counts as a turn.
    fn length(&self, _state: &Self::State) -> Option<RoundLength> {
        None
    }

    /// Whether `action` leaves the cards on the table as they are. Where a limit ends a round, such
    /// actions at its end are *idle*, and metrics and losses leave them out.
    fn changes_nothing(&self, _action: Self::Action) -> bool {
        false
    }

    /// Checks what must hold in every state, such as that no card is lost or doubled.
    fn audit(&self, _state: &Self::State) -> Result<(), String> {
        Ok(())
    }

    /// The cards that `seat` holds, with spaces between.
    fn cards_of(&self, _state: &Self::State, _seat: Seat) -> String {
        String::new()
    }

    /// A view for people to read. Without `memory_aid` it leaves out what a player at a real table
    /// would have to remember.
    fn picture(&self, view: &Self::View, _memory_aid: bool) -> String {
        format!("{view:?}")
    }

    /// Which of [`GameInfo::decisions`] the seat to act faces, by its view.
    fn decision(&self, _view: &Self::View) -> usize {
        0
    }

    /// The kind of `action`, such as `exchange`. By default it is the notation up to the first colon.
    fn verb(&self, action: Self::Action) -> String {
        action.to_string().split(':').next().unwrap_or_default().to_owned()
    }

    /// A legal `action` in words, for `analyse`. They must name only cards that the seat to act knows.
    fn words(&self, _state: &Self::State, action: Self::Action) -> Words {
        Words::new("play").detail(action, &self.verb(action))
    }

    /// What `--metrics` counts in this game, beside what it counts in all.
    fn metrics(&self) -> Vec<Metric<Self>> {
        Vec::new()
    }

    /// The table as the page of `analyse` draws it: what `view` knows, or with the `truth` all
    /// cards. If it is empty, the page shows the [`picture`](Self::picture).
    fn scene(&self, _view: &Self::View, _truth: Option<&Self::State>) -> Vec<Spread> {
        Vec::new()
    }

    /// The colour in which a terminal shows `word`, such as a card's name.
    fn colour(_word: &str) -> Option<Colour> {
        None
    }

    /// The [`colour`](Self::colour) of `word` in this very game. Only a type whose games are not known
    /// until the program runs needs its own.
    fn colour_of(&self, word: &str) -> Option<Colour> {
        Self::colour(word)
    }
}

/// Gets an outcome of chance: its probability, the state, and the events that have led there. It
/// returns whether it wants another.
pub type ChanceVisitor<'a, G> =
    dyn FnMut(f64, &<G as Game>::State, &[<G as Game>::Event]) -> bool + 'a;

/// What the totals mean for the end of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing: the game always has all its rounds.
    Fixed,
    /// The game goes on, unless this was its last round.
    NotYet,
    /// The game is over.
    Now,
}

/// Whether `game` is over after the `round` that has led to these `totals`.
#[inline(always)]
pub fn is_last_round(game: &impl Game, round: usize, totals: &PerSeat<i32>) -> bool {
    round + 1 >= game.rounds() || game.ending(totals) == Ending::Now
}

/// The number of rounds, unless it may differ from one game to the next.
pub fn fixed_rounds(game: &impl Game) -> Option<usize> {
    (game.ending(&PerSeat::new(game.players())) == Ending::Fixed).then(|| game.rounds())
}

/// Such as `Round 2 of 4`, for the round with this `number` of so many `rounds`, if that is fixed.
pub fn round_title(number: usize, rounds: Option<usize>) -> String {
    rounds.map_or(format!("Round {number}"), |rounds| format!("Round {number} of {rounds}"))
}

/// How long a round was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoundLength {
    /// The turns of all seats together.
    pub turns: u32,
    /// Whether a limit on turns ended it.
    pub hit_limit: bool,
}

impl RoundLength {
    /// A round of so many turns.
    pub const fn new(turns: u32, hit_limit: bool) -> Self {
        Self { turns, hit_limit }
    }
}

/// How many of the last `actions` were idle, in a round that has reached its `end`.
pub fn idle_actions<G: Game>(
    game: &G,
    end: &G::State,
    actions: impl DoubleEndedIterator<Item = G::Action>,
) -> usize {
    match game.length(end) {
        Some(length) if length.hit_limit => {
            actions.rev().take_while(|&action| game.changes_nothing(action)).count()
        }
        _ => 0,
    }
}
