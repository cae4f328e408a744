//! The one `Game` of all rules files.

use std::fmt;

use cardlab_engine::{
    ChanceVisitor, Colour, Ending, Game, GameInfo, Goal, InputError, Metric, PerSeat, Rng,
    RoundLength, Seat, Settings, Spread, Words, abandon,
};

use crate::definition::{Defined, ZoneKind, bit};
use crate::features::LazyLayout;
use crate::lua::with_machine;
use crate::metrics::metrics;
use crate::table::{
    Action, Branches, Carried, Deal, Event, Happening, Legal, Mode, Round, State, View, cards_of,
    picture, scene, words,
};
use crate::worlds::redraw;

/// A rules file, set up for one player count and one set of options.
#[derive(Clone, Copy)]
pub struct ScriptedGame {
    pub(crate) definition: Defined,
    pub(crate) info: &'static GameInfo,
    pub(crate) opening_seat: Option<Seat>,
    pub(crate) layout: &'static LazyLayout,
    /// Whether its actions tell more of hidden cards than a tracker can follow without a replay.
    pub(crate) needs_replay: bool,
    /// The widest gap between two seats' scores, or from 0, in the rounds of its check.
    pub(crate) widest_gap: i32,
}

impl fmt::Debug for ScriptedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.definition.fmt(f)
    }
}

impl ScriptedGame {
    pub(crate) fn has_private_counters(&self) -> bool {
        self.definition.counters.iter().any(|counter| counter.is_private)
    }

    pub(crate) fn has_hands(&self) -> bool {
        self.definition.zones.iter().any(|zone| zone.kind == ZoneKind::Hand)
    }

    /// Deals `state`, or plays an `action` in it.
    #[inline]
    fn step(
        &self,
        state: &mut State,
        action: Option<Action>,
        record: Option<&mut Deal>,
        events: &mut dyn FnMut(Event),
    ) -> Result<(), InputError> {
        let mut round = Round::new(state, Mode::Rules, events);
        round.record = record;
        self.run(&mut round, action)
    }

    #[inline]
    fn run(&self, round: &mut Round<'_>, action: Option<Action>) -> Result<(), InputError> {
        match action.zip(round.state.to_act) {
            Some((action, seat)) => round.begin(seat, action),
            None => round.tell_all(Happening::RoundStarted {
                round: round.state.round as u16,
                first: round.state.first,
            }),
        }
        with_machine(self.definition, |machine| machine.step(round))
            .map_err(|error| locate(error, round))
    }

    /// Gives `visit` each outcome of dealing `state`, or of playing an `action` in it.
    fn list_outcomes(
        &self,
        state: &State,
        action: Option<Action>,
        visit: &mut ChanceVisitor<'_, Self>,
    ) {
        let mut branches = Branches::new();
        let mut events = Vec::new();
        loop {
            let mut next = *state;
            events.clear();
            let note = &mut |event| events.push(event);
            let mut round = Round::new(&mut next, Mode::Rules, note);
            round.branches = Some(&mut branches);
            self.run(&mut round, action).unwrap_or_else(|error| abandon(error));
            if !visit(branches.probability, &next, &events) || !branches.advance() {
                return;
            }
        }
    }

    /// Refuses a secret `action` that would do something else if the script knew its arguments. The
    /// host cannot see it compare one with a number, which is always false.
    pub(crate) fn check_secret(
        &self,
        before: &State,
        action: Action,
        after: &State,
    ) -> Result<(), InputError> {
        let mut knowing = *before;
        let events = &mut |_| {};
        let mut round = Round::new(&mut knowing, Mode::Rules, events);
        round.shows_secrets = true;
        round.begin(before.to_act.unwrap_or_default(), action);
        let has_run = with_machine(self.definition, |machine| machine.step(&mut round)).is_ok();
        let outline = |state: &State| {
            let sizes = Vec::from_iter(
                self.definition.places().map(|place| state.zones.filled(place).count()),
            );
            (sizes, state.counters, state.scores, state.to_act, state.decision, state.legal)
        };
        if has_run && outline(&knowing) == outline(after) {
            return Ok(());
        }
        let cause = format!(
            "what `{action}` does depends on its secret argument, which can only be moved or be put in a private counter"
        );
        Err(self.definition.source.fault(action.verb().line, &cause))
    }

    fn dealt(
        &self,
        round: usize,
        first: Seat,
        carried: Carried,
        chance: Rng,
        events: &mut dyn FnMut(Event),
    ) -> State {
        let mut state = State::undealt(self.definition, round, first, carried, chance);
        self.step(&mut state, None, None, events).unwrap_or_else(|error| abandon(error));
        state
    }
}

/// Says at which move the script has failed, unless the fault is a record's.
#[cold]
fn locate(error: InputError, round: &mut Round<'_>) -> InputError {
    let number = round.state.round + 1;
    match (round.record_fault.take(), round.action.zip(round.actor)) {
        (Some(fault), _) => InputError::new(fault),
        (_, Some((action, seat))) => {
            let moves = round.state.moves;
            InputError::new(format!(
                "{error}\n  at move {moves} of round {number}, `{action}` by seat {seat}"
            ))
        }
        _ => InputError::new(format!("{error}\n  in the deal of round {number}")),
    }
}

impl Game for ScriptedGame {
    const INFO: GameInfo = GameInfo::new("rules-file", 2..=2, Goal::Most);

    type State = State;
    type View = View;
    type Action = Action;
    type Actions = Legal;
    type Event = Event;
    type Deal = Deal;

    fn new(_players: usize, _options: &Settings) -> Result<Self, InputError> {
        Err(InputError::new("a game of a rules file is set up from that file"))
    }

    #[inline]
    fn info(&self) -> &GameInfo {
        self.info
    }

    #[inline]
    fn players(&self) -> usize {
        self.definition.players
    }

    #[inline]
    fn rounds(&self) -> usize {
        self.definition.rounds
    }

    fn all_actions(&self) -> Vec<Action> {
        (0..self.definition.actions.len())
            .map(|index| Action::new(self.definition, index))
            .collect()
    }

    fn deal(&self, round: usize, first: Seat, chance: Rng, mut events: impl FnMut(Event)) -> State {
        self.dealt(round, first, Carried::nothing(self.players()), chance, &mut events)
    }

    fn deal_after(
        &self,
        end: &State,
        totals: &PerSeat<i32>,
        round: usize,
        first: Seat,
        chance: Rng,
        mut events: impl FnMut(Event),
    ) -> State {
        self.dealt(round, first, end.carry(*totals), chance, &mut events)
    }

    #[inline]
    fn to_act(&self, state: &State) -> Option<Seat> {
        state.to_act
    }

    #[inline]
    fn legal(&self, state: &State) -> Legal {
        state.legal
    }

    #[inline]
    fn play_unchecked(&self, state: &mut State, action: Action, mut events: impl FnMut(Event)) {
        self.step(state, Some(action), None, &mut events).unwrap_or_else(|error| abandon(error));
    }

    #[inline]
    fn scores(&self, state: &State) -> PerSeat<i32> {
        state.scores
    }

    #[inline]
    fn view(&self, state: &State, seat: Seat) -> View {
        View::new(state, seat)
    }

    #[inline]
    fn sees(seat: Seat, event: &Event) -> bool {
        event.audience & bit(seat) != 0
    }

    fn onlooker_sees(event: &Event) -> bool {
        event.is_for_onlookers()
    }

    fn record_deal(&self, dealt: &State, events: &[Event]) -> Deal {
        let draws = events.iter().filter_map(|event| match event.what {
            Happening::Drawn { zone, card } => Some((zone, card)),
            _ => None,
        });
        Deal::new(self.definition, &dealt.carried, draws)
    }

    fn complete_deal(
        &self,
        deal: &mut Deal,
        totals: &PerSeat<i32>,
        end: Option<&State>,
    ) -> Result<(), InputError> {
        let stated = deal.carried(&self.definition)?;
        let carried = end.map_or(Carried { totals: *totals, ..stated }, |end| end.carry(*totals));
        let nothing = Carried::nothing(self.players());
        if ![nothing.totals, carried.totals].contains(&stated.totals) {
            return Err(InputError::new(format!(
                "the totals before it are {totals:?}, not {:?}",
                stated.totals
            )));
        } else if ![nothing.counters, carried.counters].contains(&stated.counters) {
            return Err(InputError::new(
                "its `counters` are not those that the round before has left",
            ));
        }
        deal.set_carried(&self.definition, &carried);
        deal.respell(self.definition);
        Ok(())
    }

    fn restore(
        &self,
        round: usize,
        first: Seat,
        deal: &mut Deal,
        mut events: impl FnMut(Event),
    ) -> Result<State, InputError> {
        let carried = deal.carried(&self.definition)?;
        let mut state = State::undealt(self.definition, round, first, carried, Rng::new(0));
        self.step(&mut state, None, Some(deal), &mut events)?;
        match deal.surplus() {
            Some(zone) => {
                Err(InputError::new(format!("`{zone}` lists cards that the deal does not give")))
            }
            None => Ok(state),
        }
    }

    fn play_recorded(
        &self,
        state: &mut State,
        action: Action,
        deal: &mut Deal,
        mut events: impl FnMut(Event),
    ) -> Result<(), InputError> {
        self.step(state, Some(action), Some(deal), &mut events)
    }

    fn for_each_deal(&self, first: Seat, visit: &mut ChanceVisitor<'_, Self>) {
        let carried = Carried::nothing(self.players());
        self.list_outcomes(
            &State::undealt(self.definition, 0, first, carried, Rng::new(0)),
            None,
            visit,
        );
    }

    fn for_each_outcome(&self, state: &State, action: Action, visit: &mut ChanceVisitor<'_, Self>) {
        self.list_outcomes(state, Some(action), visit);
    }

    fn redraw(&self, state: &mut State, events: &[Event], rng: &mut Rng) {
        redraw(state, events, rng);
    }

    fn opening_seat(&self) -> Option<Seat> {
        self.opening_seat
    }

    fn ending(&self, totals: &PerSeat<i32>) -> Ending {
        if !self.definition.ends_on_totals {
            return Ending::Fixed;
        }
        let is_over = with_machine(self.definition, |machine| machine.is_over(totals));
        if is_over.unwrap_or_else(|error| abandon(error)) { Ending::Now } else { Ending::NotYet }
    }

    fn next_first_seat(&self, _first: Seat, end: &State, _totals: &PerSeat<i32>) -> Seat {
        end.next_first
    }

    fn phase(&self, round: usize) -> usize {
        self.definition.phases[round]
    }

    fn length(&self, state: &State) -> Option<RoundLength> {
        Some(RoundLength::new(state.turns.unwrap_or(state.moves), state.hit_limit))
    }

    fn changes_nothing(&self, action: Action) -> bool {
        self.definition.header.idle.contains(&action.verb().name)
    }

    fn audit(&self, state: &State) -> Result<(), String> {
        let mut cards = Vec::from_iter(state.zones.all().map(|token| token.card));
        cards.sort_unstable();
        if cards == self.definition.pack {
            Ok(())
        } else {
            Err("a card is lost or doubled".to_owned())
        }
    }

    fn cards_of(&self, state: &State, seat: Seat) -> String {
        cards_of(state, seat)
    }

    fn picture(&self, view: &View, memory_aid: bool) -> String {
        picture(view, memory_aid)
    }

    fn decision(&self, view: &View) -> usize {
        view.known.decision.into()
    }

    fn verb(&self, action: Action) -> String {
        action.verb().name.to_string()
    }

    fn words(&self, state: &State, action: Action) -> Words {
        let mut happenings = Vec::new();
        self.play_unchecked(&mut { *state }, action, |event| happenings.push(event.what));
        words(&self.view(state, state.to_act.unwrap_or_default()), action, &happenings)
    }

    fn metrics(&self) -> Vec<Metric<Self>> {
        metrics(self.definition)
    }

    fn scene(&self, view: &View, truth: Option<&State>) -> Vec<Spread> {
        scene(view, truth)
    }

    fn colour_of(&self, word: &str) -> Option<Colour> {
        self.definition.cards.get(word.strip_prefix('[')?.strip_suffix(']')?)?.colour
    }
}
