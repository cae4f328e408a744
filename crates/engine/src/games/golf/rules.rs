//! The options, the deal and the scores.

use std::collections::VecDeque;
use std::convert::Infallible;

use serde::{Deserialize, Serialize};

use super::options::{Golf, MAX_SEATS, options};
use super::{Action, Card, Counts, Event, Legal, Slot, Stage, State, View, metrics, picture};
use crate::{
    Colour, Game, GameInfo, Goal, InputError, Metric, PerSeat, Rng, RoundLength, Seat, Settings,
    Spread, Words,
};

/// A round's chance: the grids as dealt, and every card then taken from the draw pile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deal {
    grids: Vec<[Card; Slot::NUM]>,
    drawn: VecDeque<Card>,
}

impl Deal {
    /// Each seat's grid as dealt, and the cards that came off the draw pile, the first discard first.
    pub fn new(grids: Vec<[Card; Slot::NUM]>, drawn: Vec<Card>) -> Self {
        Self { grids, drawn: drawn.into() }
    }
}

#[inline]
fn announce(state: State, mut events: impl FnMut(Event)) -> State {
    events(Event::RoundStarted { starter: state.board.starter });
    events(Event::TurnedUp { card: state.board.top });
    state
}

fn next_drawn(deal: &mut Deal) -> Result<Card, InputError> {
    deal.drawn.pop_front().ok_or_else(|| InputError::new("`drawn` has run out of cards"))
}

impl Golf {
    fn grids(&self, state: &State) -> Vec<[Card; Slot::NUM]> {
        Seat::all(self.players).map(|seat| state.grid(seat)).collect()
    }
}

impl Game for Golf {
    const INFO: GameInfo = GameInfo::new("golf", 2..=MAX_SEATS, Goal::Fewest)
        .described(
            "Six-card Golf: turn your grid up with low cards, and pair its columns.",
            picture::RULES,
        )
        .with_aliases(&[("six-card-golf", "golf")])
        .with_first_seat("starter")
        .with_decisions(&["opening", "take-or-draw", "keep-or-discard", "flip"])
        .with_options(options);

    type State = State;
    type View = View;
    type Action = Action;
    type Actions = Legal;
    type Event = Event;
    type Deal = Deal;

    fn new(players: usize, options: &Settings) -> Result<Self, InputError> {
        Ok(Self {
            players,
            rounds: options.integer("rounds") as usize,
            open: options.integer("open") as usize,
            flips_after_discard: options.word("discard") == "flip",
            has_last_lap: options.word("ending") == "last-lap",
            turn_limit: options.integer("turn-limit") as usize * players,
            first_starter: options.seat("first-starter"),
            changed: options.changed(),
        })
    }

    #[inline]
    fn players(&self) -> usize {
        self.players
    }

    #[inline]
    fn rounds(&self) -> usize {
        self.rounds
    }

    fn all_actions(&self) -> Vec<Action> {
        (0..Action::NUM).map(Action::from_index).collect()
    }

    #[inline]
    fn deal(&self, _round: usize, starter: Seat, chance: Rng, events: impl FnMut(Event)) -> State {
        announce(State::deal(self, starter, chance), events)
    }

    #[inline]
    fn to_act(&self, state: &State) -> Option<Seat> {
        (state.board.stage != Stage::Over).then_some(state.board.to_act)
    }

    #[inline(always)]
    fn legal(&self, state: &State) -> Legal {
        let board = &state.board;
        match board.stage {
            Stage::Opening | Stage::Flip => Legal::flips(board.grids[board.to_act.index()].down()),
            Stage::Start => Legal::TAKE_OR_DRAW,
            Stage::Drawn => Legal::KEEP_OR_DISCARD,
            Stage::Over => Legal::NONE,
        }
    }

    #[inline(always)]
    fn play_unchecked(&self, state: &mut State, action: Action, events: impl FnMut(Event)) {
        let Ok(()) =
            state.play::<Infallible>(self, action, |pile, chance| Ok(pile.draw(chance)), events);
    }

    #[inline]
    fn scores(&self, state: &State) -> PerSeat<i32> {
        PerSeat::from_fn(self.players, |seat| {
            let [a, b, c, d, e, f] = state.grid(seat);
            a.beside(d) + b.beside(e) + c.beside(f)
        })
    }

    #[inline(always)]
    fn view(&self, state: &State, seat: Seat) -> View {
        View::new(seat, state.held.filter(|_| seat == state.board.to_act), &state.board)
    }

    #[inline]
    fn sees(seat: Seat, event: &Event) -> bool {
        !matches!(event, Event::Held { seat: holder, .. } if *holder != seat)
    }

    fn record_deal(&self, dealt: &State, events: &[Event]) -> Deal {
        let drawn = events.iter().filter_map(|event| match *event {
            Event::TurnedUp { card } | Event::Held { card, .. } => Some(card),
            _ => None,
        });
        Deal::new(self.grids(dealt), drawn.collect())
    }

    fn restore(
        &self,
        _round: usize,
        starter: Seat,
        deal: &mut Deal,
        events: impl FnMut(Event),
    ) -> Result<State, InputError> {
        let top = next_drawn(deal)?;
        Ok(announce(State::from_grids(self, starter, &deal.grids, top, Rng::new(0))?, events))
    }

    fn play_recorded(
        &self,
        state: &mut State,
        action: Action,
        deal: &mut Deal,
        events: impl FnMut(Event),
    ) -> Result<(), InputError> {
        let next = |pile: &mut Counts, _: &mut Rng| {
            let card = next_drawn(deal)?;
            let missing =
                || InputError::new(format!("`{card}` is drawn, but the draw pile has none"));
            pile.remove(card).then_some(card).ok_or_else(missing)
        };
        state.play(self, action, next, events)
    }

    #[inline]
    fn opening_seat(&self) -> Option<Seat> {
        self.first_starter
    }

    #[inline]
    fn length(&self, state: &State) -> Option<RoundLength> {
        Some(RoundLength::new(state.board.turns.into(), state.board.hit_limit))
    }

    fn redraw(&self, state: &mut State, _events: &[Event], rng: &mut Rng) {
        state.redraw(rng);
    }

    fn changes_nothing(&self, action: Action) -> bool {
        matches!(action, Action::Draw | Action::Discard)
    }

    fn audit(&self, state: &State) -> Result<(), String> {
        let mut all = state.pile.with(state.board.buried);
        let grids = &self.grids(state);
        let loose = grids.as_flattened().iter().chain(&state.held).chain([&state.board.top]);
        loose.for_each(|&card| all.add(card));
        let view = self.view(state, state.board.to_act);
        if all != self.pack() || view.pile_size() != state.pile.len() {
            return Err(format!("the cards are {all:?}, or the draw pile is miscounted"));
        }
        let rebuilt =
            State::from_view(&view, grids, state.chance).map_err(|error| error.to_string())?;
        if rebuilt == *state { Ok(()) } else { Err("the view has other unseen cards".to_owned()) }
    }

    fn cards_of(&self, state: &State, seat: Seat) -> String {
        state.grid(seat).map(|card| card.to_string()).join(" ")
    }

    fn picture(&self, view: &View, memory_aid: bool) -> String {
        picture::picture(view, memory_aid)
    }

    fn decision(&self, view: &View) -> usize {
        view.stage() as usize
    }

    fn metrics(&self) -> Vec<Metric<Self>> {
        metrics::metrics()
    }

    fn words(&self, state: &State, action: Action) -> Words {
        picture::words(&self.view(state, self.to_act(state).unwrap_or_default()), action)
    }

    fn scene(&self, view: &View, truth: Option<&State>) -> Vec<Spread> {
        picture::scene(view, truth)
    }

    fn colour(word: &str) -> Option<Colour> {
        word.strip_prefix('[')?.strip_suffix(']')?.parse().ok().map(picture::colour)
    }
}
