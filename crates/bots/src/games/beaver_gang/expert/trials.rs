//! The data for fitting `expert`, from its rounds against tables of `mc`.

use std::io::{
    Write, {self},
};

use cardlab_engine::beaver_gang::{Action, BeaverGang, Card, Event, Stage};
use cardlab_engine::{Game, Match, PerSeat, Rng, Seat, Seed, lead};

use super::Expert;
use super::judgement::{
    FEATURES, Situation, {self},
};
use super::reading::{
    CLUES, {self},
};
use crate::api::{Bot, Turn};
use crate::games::beaver_gang::mc::MonteCarlo;
use crate::games::beaver_gang::memory::POINT;
use crate::search::expert::Parts;

/// Rounds take their player counts from here in turn.
const PLAYERS: [usize; 12] = [4, 2, 4, 3, 4, 5, 4, 6, 4, 4, 4, 4];
/// Candidates within so many points of the best are tried, at most so many of them.
const CLOSE: f64 = 1.2;
const MOST: usize = 4;
/// Worlds for the values that are written.
const SAMPLES: usize = 768;
/// Otherwise `expert` plays quickly, for points, and takes every seat for a bold one.
const PARTS: Parts =
    Parts { samples: 256, reads_choices: true, plays_for_win: false, learns: false };

/// A round in progress, with `expert` in seat 0.
#[derive(Clone)]
struct Round {
    play: Match<BeaverGang>,
    expert: Expert,
    others: Vec<MonteCarlo>,
    rngs: Vec<Rng>,
    /// The displays as they were shown: each one's numbers, and how many specials.
    shown: PerSeat<(i32, i32)>,
}

impl Round {
    fn new(players: usize, seed: Seed) -> Self {
        let game = BeaverGang::from_spec("beaver-gang:rounds=1", players).expect("a valid table");
        let mut events = Vec::new();
        let mut round = Self {
            play: Match::new(game, seed.child(0), |event| events.push(event)),
            expert: Expert::new(&game, PARTS),
            others: vec![MonteCarlo::standard(&game); players - 1],
            rngs: (1..=players).map(|seat| seed.child(seat as u64).rng()).collect(),
            shown: PerSeat::new(players),
        };
        events.iter().for_each(|event| round.announce(event));
        round
    }

    fn announce(&mut self, event: &Event) {
        if let Event::Shown { seat, display } = *event {
            let numbers = display.iter().filter_map(|card| card.number());
            self.shown[seat] = (numbers.clone().map(i32::from).sum(), 4 - numbers.count() as i32);
        }
        for seat in Seat::all(self.rngs.len()).filter(|&seat| BeaverGang::sees(seat, event)) {
            match seat.index().checked_sub(1) {
                Some(other) => self.others[other].observe(event),
                None => self.expert.observe(event),
            }
        }
    }

    fn step(&mut self, action: Action) {
        let mut events = Vec::new();
        self.play.play(action, |event| events.push(event));
        events.iter().for_each(|event| self.announce(event));
    }

    /// Lets the seat to act choose, unless the round is over.
    fn advance(&mut self) -> bool {
        let Some(turn) = Turn::of(&self.play) else { return false };
        let rng = &mut self.rngs[turn.seat.index()];
        let action = match turn.seat.index().checked_sub(1) {
            Some(other) => self.others[other].choose(&turn, rng),
            None => self.expert.choose(&turn, rng),
        };
        self.step(action.expect("built-in bots always choose"));
        true
    }

    /// `expert`'s lead after `action`. A special scores `special` quarter points, as in playouts.
    fn outcome(mut self, action: Action, special: u8) -> f32 {
        self.step(action);
        while self.advance() {}
        let score = |seat| {
            let (numbers, specials): (i32, i32) = self.shown[seat];
            numbers * i32::from(POINT) + specials * i32::from(special)
        };
        let scores = PerSeat::from_fn(self.shown.len(), score);
        lead::<BeaverGang>(&scores, Seat::new(0)) as f32 / f32::from(POINT)
    }

    /// Notes the cards that `expert` has not seen, if its turn starts, and lets it choose.
    fn look_under_cards(&mut self, rows: &mut Vec<f32>) {
        let turn = Turn::of(&self.play).expect("it is the turn of seat 0");
        if turn.view.stage() == Stage::Start {
            let Expert { search, stories, .. } = &mut self.expert;
            search.prepare(&turn);
            for hidden in &search.sampler.hidden {
                let card = self.play.state().display(hidden.owner)[hidden.slot.index()];
                let pool = search.worlds.pools[hidden.pool];
                let odds = |(kind, weight)| pool.of(kind) as f32 * f32::from(weight);
                rows.push(card.index() as f32);
                rows.extend(Card::all().zip(hidden.weights).map(odds));
                rows.extend(reading::clues(&turn.view, &search.outlook, stories, hidden));
            }
        }
        self.advance();
    }

    /// Tries `expert`'s close candidates, and plays the best.
    fn try_candidates(&mut self, rows: &mut Vec<f32>) {
        let turn = Turn::of(&self.play).expect("it is the turn of seat 0");
        let mut values = self.expert.weigh(&turn, SAMPLES, None, &mut self.rngs[0]).to_vec();
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        let best = values[0];
        values.retain(|value| value.1 > best.1 - CLOSE);
        if values.len() > 1 {
            let situation = Situation::new(&turn, &self.expert.search);
            for &(action, value) in values.iter().take(MOST) {
                let features = situation.after(action);
                let outcome = self.clone().outcome(action, self.expert.search.thumb.unknown);
                let judged = judgement::points(&features);
                rows.extend([f32::from(action == best.0), outcome, value as f32 - judged]);
                rows.extend(features);
            }
        }
        self.step(best.0);
    }
}

/// What there is a row for.
#[derive(Clone, Copy, Debug)]
pub enum Trials {
    /// Each hidden card: its kind, each kind's odds by the model alone, and the clues.
    Cards,
    /// Each candidate of a close decision, played for real from the same cards to the end of the
    /// round: whether it starts a decision, the real lead, the playouts' lead, and the features.
    Actions,
}

impl Trials {
    /// Writes the length of a row and then the rows, as little-endian `f32`s.
    pub fn write(self, seed: u64, rounds: u64, mut out: impl Write) -> io::Result<()> {
        let length = match self {
            Self::Cards => 1 + Card::KINDS + CLUES,
            Self::Actions => 3 + FEATURES,
        };
        let mut rows = vec![length as f32];
        for (number, &players) in (0..rounds).zip(PLAYERS.iter().cycle()) {
            let mut round = Round::new(players, Seed::new(seed).child(number));
            while let Some(seat) = round.play.to_act() {
                match (seat.index(), self) {
                    (0, Self::Cards) => round.look_under_cards(&mut rows),
                    (0, Self::Actions) => round.try_candidates(&mut rows),
                    _ => _ = round.advance(),
                }
            }
            rows.drain(..).try_for_each(|value| out.write_all(&value.to_le_bytes()))?;
        }
        out.flush()
    }
}
