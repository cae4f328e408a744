//! The options, the deal and the scores.

use serde::{Deserialize, Serialize};

use super::options::{CatchingFarmers, MAX_SEATS, options};
use super::{Card, CardSet, Event, State, View, metrics, picture, scene};
use crate::{
    Colour, Game, GameInfo, Goal, InputError, Metric, PerSeat, Rng, Seat, Settings, Spread, Words,
};

/// A round's chance: the hands as dealt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deal {
    hands: Vec<CardSet>,
}

impl Deal {
    /// Each seat's hand as dealt.
    pub fn new(hands: Vec<CardSet>) -> Self {
        Self { hands }
    }
}

#[inline(always)]
fn share_out<const PLAYERS: usize>(hands: &mut [CardSet], chance: &mut Rng) {
    let mut pack = CardSet::PACK;
    for hand in &mut hands[..PLAYERS - 1] {
        *hand = pack.sample(Card::NUM / PLAYERS, chance);
        pack -= *hand;
    }
    hands[PLAYERS - 1] = pack;
}

impl CatchingFarmers {
    #[inline]
    fn announce(&self, state: &State, mut events: impl FnMut(Event)) {
        events(Event::RoundStarted { dealer: state.tricks.dealer, minus: state.tricks.minus });
        for seat in Seat::all(self.players) {
            events(Event::Dealt { seat, hand: state.hand(seat) });
        }
    }
}

impl Game for CatchingFarmers {
    const INFO: GameInfo = GameInfo::new("catching-farmers", 4..=MAX_SEATS, Goal::Most)
        .described("Trick-taking: avoid the Jacks, then hunt them.", picture::RULES)
        .with_aliases(&[("bauernfangen", "catching-farmers")])
        .with_phases(&["minus", "plus"])
        .with_decisions(&[
            "lead-minus",
            "follow-minus",
            "discard-minus",
            "lead-plus",
            "follow-plus",
            "discard-plus",
        ])
        .with_options(options);

    type State = State;
    type View = View;
    type Action = Card;
    type Actions = CardSet;
    type Event = Event;
    type Deal = Deal;

    fn new(players: usize, options: &Settings) -> Result<Self, InputError> {
        let rounds = options.integer("rounds") as usize;
        if rounds % 2 == 1 {
            return Err(InputError::new(format!(
                "catching-farmers: `rounds` must be even, not {rounds}"
            )));
        }
        let jacks = options.integers("jacks");
        let worths = std::array::from_fn(|set| {
            (0..4).filter(|suit| set >> suit & 1 == 1).map(|suit| jacks[3 - suit] as i16).sum()
        });
        Ok(Self {
            players,
            rounds,
            first_dealer: options.seat("first-dealer"),
            worths,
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

    fn all_actions(&self) -> Vec<Card> {
        CardSet::PACK.iter().collect()
    }

    #[inline(always)]
    fn deal(
        &self,
        round: usize,
        dealer: Seat,
        mut chance: Rng,
        events: impl FnMut(Event),
    ) -> State {
        let mut state = State::undealt(self, round, dealer);
        if self.players == 4 {
            share_out::<4>(&mut state.hands, &mut chance);
        } else {
            share_out::<5>(&mut state.hands, &mut chance);
        }
        self.announce(&state, events);
        state
    }

    #[inline]
    fn to_act(&self, state: &State) -> Option<Seat> {
        (usize::from(state.tricks.played) < Card::NUM).then_some(state.tricks.to_act)
    }

    #[inline]
    fn legal(&self, state: &State) -> CardSet {
        let hand = state.hand(state.tricks.to_act);
        (hand & state.tricks.led).or(hand)
    }

    #[inline(always)]
    fn play_unchecked(&self, state: &mut State, card: Card, events: impl FnMut(Event)) {
        state.play(self, card, events);
    }

    #[inline]
    fn scores(&self, state: &State) -> PerSeat<i32> {
        PerSeat::from_array(self.players, state.tricks.points.map(i32::from))
    }

    #[inline]
    fn view(&self, state: &State, seat: Seat) -> View {
        View { seat, hand: state.hand(seat), tricks: state.tricks }
    }

    #[inline]
    fn sees(seat: Seat, event: &Event) -> bool {
        !matches!(event, Event::Dealt { seat: holder, .. } if *holder != seat)
    }

    fn verb(&self, _card: Card) -> String {
        "play".to_owned()
    }

    fn record_deal(&self, dealt: &State, _events: &[Event]) -> Deal {
        Deal { hands: dealt.hands[..self.players].to_vec() }
    }

    fn restore(
        &self,
        round: usize,
        dealer: Seat,
        deal: &mut Deal,
        events: impl FnMut(Event),
    ) -> Result<State, InputError> {
        let state = State::from_hands(self, round, dealer, &deal.hands)?;
        self.announce(&state, events);
        Ok(state)
    }

    #[inline]
    fn opening_seat(&self) -> Option<Seat> {
        self.first_dealer
    }

    #[inline]
    fn phase(&self, round: usize) -> usize {
        usize::from(!self.is_minus(round))
    }

    fn audit(&self, state: &State) -> Result<(), String> {
        let view = self.view(state, Seat::new(0));
        if view.played().len() != view.cards_played().len() {
            return Err("a card was played twice".to_owned());
        }
        State::from_view(&view, &state.hands[..self.players])
            .map(drop)
            .map_err(|error| error.to_string())
    }

    fn cards_of(&self, state: &State, seat: Seat) -> String {
        state.hand(seat).to_string()
    }

    fn picture(&self, view: &View, memory_aid: bool) -> String {
        picture::picture(view, memory_aid)
    }

    fn decision(&self, view: &View) -> usize {
        let in_phase = match view.suit_led() {
            CardSet::EMPTY => 0,
            led if !(led & view.hand()).is_empty() => 1,
            _ => 2,
        };
        if view.is_minus() { in_phase } else { 3 + in_phase }
    }

    fn metrics(&self) -> Vec<Metric<Self>> {
        metrics::metrics()
    }

    fn words(&self, state: &State, action: Card) -> Words {
        scene::words(&self.view(state, self.to_act(state).unwrap_or_default()), action)
    }

    fn scene(&self, view: &View, truth: Option<&State>) -> Vec<Spread> {
        scene::scene(view, truth)
    }

    fn colour(word: &str) -> Option<Colour> {
        picture::colour(word)
    }
}
