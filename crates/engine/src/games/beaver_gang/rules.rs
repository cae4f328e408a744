//! The options, the deal and the scores.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::options::{BeaverGang, options};
use super::pile::{Pile, Shuffled};
use super::state::SlotBytes;
use super::{
    Action, Card, Counts, Event, Legal, MAX_SEATS, Slot, Stage, State, View, metrics, picture,
    scene,
};
use crate::{
    Colour, Game, GameInfo, Goal, InputError, Metric, PerSeat, Rng, RoundLength, Seat, Settings,
    Spread, Words,
};

/// A round's chance: the displays as dealt, and every card then taken from the draw pile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deal {
    displays: Vec<[Card; Slot::NUM]>,
    drawn: VecDeque<Card>,
}

impl Deal {
    /// Each seat's display as dealt, and the cards that came off the draw pile, the first discard first.
    pub fn new(displays: Vec<[Card; Slot::NUM]>, drawn: Vec<Card>) -> Self {
        Self { displays, drawn: drawn.into() }
    }
}

impl BeaverGang {
    #[inline]
    fn announce(&self, state: &State, mut events: impl FnMut(Event)) {
        events(Event::RoundStarted { starter: state.board.starter });
        for seat in Seat::all(self.players) {
            for slot in Slot::ALL.into_iter().filter(|slot| slot.is_outer()) {
                events(Event::Looked { seat, slot, card: state.display(seat)[slot.index()] });
            }
        }
        events(Event::TurnedUp { card: state.board.top });
    }
}

impl Game for BeaverGang {
    const INFO: GameInfo = GameInfo::new("beaver-gang", 2..=MAX_SEATS, Goal::Fewest)
        .described(
            "Memory: swap four face-down cards for low ones, and knock in time.",
            picture::RULES,
        )
        .with_aliases(&[
            ("biberbande", "beaver-gang"),
            (
                "rat-a-tat-cat",
                "beaver-gang:specials=3/3/3:second-card=may-discard:first-discard=number",
            ),
        ])
        .with_first_seat("starter")
        .with_decisions(&[
            "take-or-draw",
            "number",
            "exchange",
            "peek",
            "draw-twice",
            "knock-or-pass",
        ])
        .with_options(options);

    type State = State;
    type View = View;
    type Action = Action;
    type Actions = Legal;
    type Event = Event;
    type Deal = Deal;

    fn new(players: usize, options: &Settings) -> Result<Self, InputError> {
        let copies = [4, 4, 4, 4, 4, 4, 4, 4, 4, 9].into_iter().chain(options.integers("specials"));
        let pack: Counts = Card::all()
            .zip(copies)
            .flat_map(|(card, copies)| std::iter::repeat_n(card, copies as usize))
            .collect();
        Ok(Self {
            players,
            rounds: options.integer("rounds") as usize,
            pack,
            full_pile: Pile::new(pack),
            may_discard_second: options.word("second-card") == "may-discard",
            number_first: options.word("first-discard") == "number",
            first_knock: if options.word("knock") == "after-lap" { players } else { 1 },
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
        let mut actions = vec![Action::Draw, Action::Discard, Action::Knock, Action::Pass];
        for slot in Slot::ALL {
            actions.extend([Action::Take(slot), Action::Keep(slot), Action::Peek(slot)]);
            for seat in Seat::all(self.players) {
                actions.extend(Slot::ALL.map(|theirs| Action::Exchange(slot, seat, theirs)));
            }
        }
        actions.sort();
        actions
    }

    #[inline]
    fn deal(
        &self,
        _round: usize,
        starter: Seat,
        mut chance: Rng,
        events: impl FnMut(Event),
    ) -> State {
        let mut state = State::undealt(self, starter, chance);
        state.board.top = state.pile.deal(self, &mut chance, |seat, display| {
            state.displays[seat] = SlotBytes(u32::from_le_bytes(display.map(|card| card.0)));
        });
        state.chance = chance;
        self.announce(&state, events);
        state
    }

    #[inline]
    fn to_act(&self, state: &State) -> Option<Seat> {
        (state.board.stage != Stage::Over).then_some(state.board.to_act)
    }

    #[inline(always)]
    fn legal(&self, state: &State) -> Legal {
        state.legal(self)
    }

    #[inline(always)]
    fn play_unchecked(&self, state: &mut State, action: Action, mut events: impl FnMut(Event)) {
        let Ok(()) = state.play(self, action, &mut Shuffled, &mut events);
    }

    #[inline]
    fn scores(&self, state: &State) -> PerSeat<i32> {
        // The product adds a display's four bytes up in its top one.
        let sums = state.displays.map(|display| (display.0.wrapping_mul(0x0101_0101) >> 24) as i32);
        PerSeat::from_array(self.players, sums)
    }

    #[inline(always)]
    fn view(&self, state: &State, seat: Seat) -> View {
        state.view(seat)
    }

    #[inline]
    fn sees(seat: Seat, event: &Event) -> bool {
        match *event {
            Event::Looked { seat: owner, .. } | Event::Held { seat: owner, .. } => owner == seat,
            _ => true,
        }
    }

    fn record_deal(&self, dealt: &State, events: &[Event]) -> Deal {
        let drawn = events.iter().filter_map(|event| match *event {
            Event::TurnedUp { card } | Event::Held { card, .. } | Event::Replaced { card, .. } => {
                Some(card)
            }
            _ => None,
        });
        let displays = Seat::all(self.players).map(|seat| dealt.display(seat));
        Deal { displays: displays.collect(), drawn: drawn.collect() }
    }

    fn restore(
        &self,
        _round: usize,
        starter: Seat,
        deal: &mut Deal,
        events: impl FnMut(Event),
    ) -> Result<State, InputError> {
        let top = deal.drawn.pop_front().ok_or_else(|| InputError::new("`drawn` is empty"))?;
        let state = State::from_displays(self, starter, &deal.displays, top, Rng::new(0))?;
        self.announce(&state, events);
        Ok(state)
    }

    fn play_recorded(
        &self,
        state: &mut State,
        action: Action,
        deal: &mut Deal,
        mut events: impl FnMut(Event),
    ) -> Result<(), InputError> {
        state.play(self, action, &mut deal.drawn, &mut events)
    }

    #[inline]
    fn opening_seat(&self) -> Option<Seat> {
        self.first_starter
    }

    #[inline]
    fn length(&self, state: &State) -> Option<RoundLength> {
        Some(RoundLength::new(state.board.turns.into(), state.board.hit_limit))
    }

    fn redraw(&self, state: &mut State, events: &[Event], rng: &mut Rng) {
        state.redraw(events.contains(&Event::Reshuffled), rng);
    }

    fn changes_nothing(&self, action: Action) -> bool {
        matches!(action, Action::Draw | Action::Discard | Action::Peek(_) | Action::Pass)
    }

    fn audit(&self, state: &State) -> Result<(), String> {
        let rest = state.rest_of_pack(self).map_err(|error| error.to_string())?;
        let pile = state.draw_pile();
        if rest == pile { Ok(()) } else { Err(format!("the draw pile is {pile:?}, not {rest:?}")) }
    }

    fn cards_of(&self, state: &State, seat: Seat) -> String {
        state.display(seat).map(|card| card.to_string()).join(" ")
    }

    fn picture(&self, view: &View, memory_aid: bool) -> String {
        picture::picture(view, memory_aid)
    }

    fn decision(&self, view: &View) -> usize {
        match view.held() {
            None if view.stage() == Stage::Start => 0,
            Some(Card::EXCHANGE) => 2,
            Some(Card::PEEK) => 3,
            Some(Card::DRAW_TWICE) => 4,
            Some(_) => 1,
            None => 5,
        }
    }

    fn metrics(&self) -> Vec<Metric<Self>> {
        metrics::metrics()
    }

    fn words(&self, state: &State, action: Action) -> Words {
        scene::words(&self.view(state, self.to_act(state).unwrap_or_default()), action)
    }

    fn scene(&self, view: &View, truth: Option<&State>) -> Vec<Spread> {
        scene::scene(view, truth)
    }

    fn colour(word: &str) -> Option<Colour> {
        picture::colour(word)
    }
}
