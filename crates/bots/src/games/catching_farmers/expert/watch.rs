//! Learning how often each seat strays from `heuristic`. A finished round shows every hand.

use cardlab_engine::catching_farmers::{Card, CardSet, Event};
use cardlab_engine::{PerSeat, Seat};
use fearless_simd::prelude::*;

use crate::dispatch;
use crate::games::catching_farmers::lanes::Cards;
use crate::games::catching_farmers::worlds::inference::Choice;
use crate::search::vectors;

const LEVELS: usize = 6;
/// The noise that a seat may have, and the belief in each before it has played.
const NOISES: [f32; LEVELS] = [0.01, 0.1, 0.25, 0.45, 0.7, 1.0];
const PRIOR: [f32; LEVELS] = [0.3, 0.15, 0.15, 0.15, 0.15, 0.1];

#[derive(Clone, Debug)]
pub(super) struct Watch {
    beliefs: PerSeat<[f32; LEVELS]>,
    minus: bool,
    plays: Vec<(Seat, Card)>,
    choices: Vec<Choice>,
}

impl Watch {
    pub fn new(players: usize) -> Self {
        Self {
            beliefs: PerSeat::from_fn(players, |_| PRIOR),
            minus: true,
            plays: Vec::new(),
            choices: Vec::new(),
        }
    }

    /// Each seat's expected noise.
    pub fn noise(&self) -> PerSeat<f32> {
        let mean = |seat: Seat| {
            self.beliefs[seat].iter().zip(NOISES).map(|(belief, noise)| belief * noise).sum::<f32>()
        };
        PerSeat::from_fn(self.beliefs.len(), |seat| mean(seat).min(1.0))
    }

    pub fn observe(&mut self, event: &Event) {
        match *event {
            Event::RoundStarted { minus, .. } => {
                self.learn();
                self.minus = minus;
            }
            Event::Played { seat, card } => self.plays.push((seat, card)),
            _ => {}
        }
    }

    fn learn(&mut self) {
        Choice::list(self.plays.drain(..), self.beliefs.len(), &mut self.choices);
        for choice in &self.choices {
            let (usual, legal) = dispatch!(vectors::level(), simd => {
                let (usual, legal) = choice.reconsider(Cards::splat(simd, 0), self.minus);
                (usual[0], legal[0])
            });
            let agrees = usual == CardSet::from(choice.card).bits();
            let options = legal.count_ones() as f32;
            let beliefs = &mut self.beliefs[choice.seat];
            for (belief, noise) in beliefs.iter_mut().zip(NOISES) {
                *belief *= noise / options + if agrees { 1.0 - noise } else { 0.0 };
            }
            // The floor lets it notice a seat that changes its ways.
            let total: f32 = beliefs.iter().sum();
            beliefs.iter_mut().for_each(|belief| *belief = (*belief / total).max(1e-4));
        }
    }
}
