//! The data for fitting `expert`'s judgement: at a close decision against a table of `mc`, each
//! candidate is played for real, from the same cards to the end of the round.

use std::io::{self, Write};

use cardlab_engine::beaver_gang::{Action, BeaverGang, Event};
use cardlab_engine::{Game, Match, PerSeat, Rng, Seat, Seed};

use super::expert::Expert;
use super::features::{FEATURES, Situation};
use super::judgement::Judgement;
use super::mc::MonteCarlo;
use super::memory::POINT;
use crate::{Bot, Turn, lead};

/// Rounds take their player counts from here in turn.
const PLAYERS: [usize; 12] = [4, 2, 4, 3, 4, 5, 4, 6, 4, 4, 4, 4];
/// Candidates within so many points of the best are tried, at most so many of them.
const CLOSE: f64 = 1.2;
const MOST: usize = 4;
/// Worlds for the values that are written, and for the play after them.
const SAMPLES: usize = 768;
const LATER_SAMPLES: usize = 256;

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
    fn new(players: usize, judgement: &Judgement, seed: Seed) -> Self {
        let game = BeaverGang::from_spec("beaver-gang:rounds=1", players).expect("a valid table");
        let mut events = Vec::new();
        let mut round = Self {
            play: Match::new(game, seed.child(0), |event| events.push(event)),
            expert: Expert::on_trial(&game, judgement.clone(), LATER_SAMPLES),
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
                let judged = self.expert.judgement.as_ref().map_or(0.0, |by| by.points(&features));
                rows.extend([f32::from(action == best.0), outcome, value as f32 - judged]);
                rows.extend(features);
            }
        }
        self.step(best.0);
    }
}

/// Plays `rounds` rounds with the judgement `weights`, and writes little-endian `f32`s: the length
/// of a row, and then a row for each trial. It has whether it starts a decision, the real lead, the
/// playouts' lead, and the features.
pub fn write_trials(weights: &str, seed: u64, rounds: u64, mut out: impl Write) -> io::Result<()> {
    let judgement = Judgement::parse(weights)
        .ok_or_else(|| io::Error::other("the weights do not match the features"))?;
    let mut rows = vec![(FEATURES + 3) as f32];
    for (number, &players) in (0..rounds).zip(PLAYERS.iter().cycle()) {
        let mut round = Round::new(players, &judgement, Seed::new(seed).child(number));
        while let Some(seat) = round.play.to_act() {
            if seat.index() == 0 {
                round.try_candidates(&mut rows);
            } else {
                round.advance();
            }
        }
        rows.drain(..).try_for_each(|value| out.write_all(&value.to_le_bytes()))?;
    }
    out.flush()
}
