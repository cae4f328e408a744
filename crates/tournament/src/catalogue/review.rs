//! A recorded game under review, with its type hidden: its decisions, their values, and its pictures.

use std::sync::atomic::AtomicBool;

use cardlab_bots::{Adviser, Appraisal, Bot, BotError, turn_at};
use cardlab_engine::{
    Actions, Game, InputError, Moment, PerSeat, Rng, Seat, Spread, Words, idle_actions,
    is_last_round,
};

use super::participant::Participant;

/// One decision of a reviewed game.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The number of the frame that shows it.
    pub frame: usize,
    /// Its round, from 1.
    pub round: usize,
    /// Its place in the round, from 1.
    pub number: usize,
    /// Who decides.
    pub seat: Seat,
    /// Its place among the game's kinds of decision.
    pub kind: usize,
    /// The legal actions.
    pub legal: Vec<String>,
    /// The place among those of the action that was played, unless the record stops here.
    pub played: Option<usize>,
    /// Whether it is one of the turns at the end of a round that only wait for the turn limit.
    pub is_idle: bool,
}

/// How the table looks to someone.
pub enum Sight {
    /// The game's own drawing.
    Scene(Vec<Spread>),
    /// Its text picture.
    Text(String),
}

/// The table after a deal or an action.
pub struct Frame {
    /// Its round, from 1.
    pub round: usize,
    /// The name of the round's phase, if the game has several.
    pub phase: Option<&'static str>,
    /// The actions of the round so far.
    pub moves: usize,
    /// Who decides next, unless the round is over.
    pub to_act: Option<Seat>,
    /// The totals of all rounds that are over.
    pub totals: PerSeat<i32>,
    /// What the round has scored, if it is over.
    pub scores: Option<PerSeat<i32>>,
    /// What has just happened, each with whether each seat is told it, and last an onlooker.
    pub events: Vec<(String, Vec<bool>)>,
    /// What each seat knows, and last all cards.
    pub sights: Vec<Sight>,
}

/// A game that was replayed, perhaps only in part, with an adviser.
pub trait Review: Send + Sync {
    /// The totals, if the game is over.
    fn totals(&self) -> Option<PerSeat<i32>>;
    /// The rounds that a turn limit ended.
    fn rounds_at_limit(&self) -> u64;

    /// Every decision, in order.
    fn decisions(&self) -> Vec<Decision>;
    /// Every frame, in order.
    fn frames(&self) -> Vec<Frame>;
    /// The legal action with this place, in words.
    fn words(&self, decision: &Decision, action: usize) -> Words;
    /// For each frame in which `seat` decides, the place of the legal action that `bot` would play there.
    fn choices(
        &self,
        bot: &Participant,
        seat: Seat,
        rng: &mut Rng,
    ) -> Result<Vec<Option<usize>>, InputError>;
    /// Plays on the legal `actions` with these places, from what the deciding seat has seen.
    fn appraise(
        &self,
        decision: &Decision,
        actions: &[usize],
        samples: usize,
        stop: &AtomicBool,
        rng: &mut Rng,
    ) -> Result<Appraisal, BotError>;
}

pub(super) struct GameReview<G: Game> {
    pub game: G,
    /// Never none.
    pub moments: Vec<Moment<G>>,
    pub adviser: Adviser<G>,
}

/// What `viewer` knows of `state`, or without one all seats' cards.
pub(super) fn picture<G: Game>(game: &G, state: &G::State, viewer: Option<Seat>) -> String {
    let cards = |seat| format!("seat {seat}: {}", game.cards_of(state, seat));
    match viewer {
        Some(seat) => game.picture(&game.view(state, seat), true),
        None => Seat::all(game.players()).map(cards).collect::<Vec<_>>().join("\n"),
    }
}

impl<G: Game> GameReview<G> {
    fn totals_at(&self, moment: &Moment<G>) -> PerSeat<i32> {
        let mut totals = moment.standings;
        if self.game.to_act(&moment.state).is_none() {
            totals += self.game.scores(&moment.state);
        }
        totals
    }

    fn sight(&self, state: &G::State, viewer: Option<Seat>) -> Sight {
        let view = self.game.view(state, viewer.unwrap_or_default());
        match self.game.scene(&view, viewer.is_none().then_some(state)) {
            scene if scene.is_empty() => Sight::Text(picture(&self.game, state, viewer)),
            scene => Sight::Scene(scene),
        }
    }
}

impl<G: Game> Review for GameReview<G> {
    fn totals(&self) -> Option<PerSeat<i32>> {
        let last = self.moments.last()?;
        let totals = self.game.to_act(&last.state).is_none().then(|| self.totals_at(last))?;
        is_last_round(&self.game, last.round, &totals).then_some(totals)
    }

    fn rounds_at_limit(&self) -> u64 {
        let ends = self.moments.iter().filter(|moment| self.game.to_act(&moment.state).is_none());
        ends.filter_map(|end| self.game.length(&end.state))
            .filter(|length| length.hit_limit)
            .count() as u64
    }

    fn decisions(&self) -> Vec<Decision> {
        let mut is_idle = Vec::new();
        for round in self.moments.chunk_by(|a, b| a.round == b.round) {
            let end = &round[round.len() - 1].state;
            let actions = round.iter().filter_map(|moment| moment.next);
            let idle = if self.game.to_act(end).is_none() {
                idle_actions(&self.game, end, actions)
            } else {
                0
            };
            is_idle
                .extend((1..=round.len()).map(|number| number + idle >= round.len() && idle > 0));
        }
        let decision = |(frame, moment): (usize, &Moment<G>)| {
            let seat = self.game.to_act(&moment.state)?;
            let legal = self.game.legal(&moment.state);
            Some(Decision {
                frame,
                round: moment.round + 1,
                number: moment.moves + 1,
                seat,
                kind: self.game.decision(&self.game.view(&moment.state, seat)),
                legal: legal.iter().map(|action| action.to_string()).collect(),
                played: legal.iter().position(|action| Some(action) == moment.next),
                is_idle: is_idle[frame],
            })
        };
        self.moments.iter().enumerate().filter_map(decision).collect()
    }

    fn frames(&self) -> Vec<Frame> {
        let players = self.game.players();
        let phases = self.game.info().phases;
        let viewers = Seat::all(players).map(Some).chain([None]);
        let tell = |event: &G::Event| {
            let seats = Seat::all(players).map(|seat| G::sees(seat, event));
            let told = Vec::from_iter(seats.chain([G::onlooker_sees(event)]));
            told.contains(&true).then(|| (event.to_string(), told))
        };
        let frame = |moment: &Moment<G>| Frame {
            round: moment.round + 1,
            phase: (phases.len() > 1).then(|| phases[self.game.phase(moment.round)]),
            moves: moment.moves,
            scores: self
                .game
                .to_act(&moment.state)
                .is_none()
                .then(|| self.game.scores(&moment.state)),
            to_act: self.game.to_act(&moment.state),
            totals: self.totals_at(moment),
            events: moment.events.iter().filter_map(tell).collect(),
            sights: viewers.clone().map(|viewer| self.sight(&moment.state, viewer)).collect(),
        };
        self.moments.iter().map(frame).collect()
    }

    fn words(&self, decision: &Decision, action: usize) -> Words {
        let state = &self.moments[decision.frame].state;
        self.game.words(state, self.game.legal(state).get(action))
    }

    fn choices(
        &self,
        bot: &Participant,
        seat: Seat,
        rng: &mut Rng,
    ) -> Result<Vec<Option<usize>>, InputError> {
        let mut bot = bot.factory::<G>().bot()?;
        let choose = |Moment { round, standings, state, events, .. }: &Moment<G>| {
            events.iter().filter(|event| G::sees(seat, event)).for_each(|event| bot.observe(event));
            let turn =
                turn_at(&self.game, state, *round, *standings).filter(|turn| turn.seat == seat);
            let Some(turn) = turn else { return Ok(None) };
            let choice =
                bot.choose(&turn, rng).map_err(|error| InputError::new(error.to_string()))?;
            Ok(turn.legal.iter().position(|action| action == choice))
        };
        self.moments.iter().map(choose).collect()
    }

    fn appraise(
        &self,
        decision: &Decision,
        actions: &[usize],
        samples: usize,
        stop: &AtomicBool,
        rng: &mut Rng,
    ) -> Result<Appraisal, BotError> {
        let events = self.moments[..=decision.frame].iter().flat_map(|moment| &moment.events);
        let seen: Vec<_> = events.copied().filter(|event| G::sees(decision.seat, event)).collect();
        let Moment { round, standings, state, .. } = &self.moments[decision.frame];
        let turn = turn_at(&self.game, state, *round, *standings).expect("the round goes on");
        let actions: Vec<_> = actions.iter().map(|&place| turn.legal.get(place)).collect();
        self.adviser.appraise(&turn, &seen, &actions, samples, stop, rng)
    }
}
