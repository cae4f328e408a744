//! What playouts by rules of thumb miss about an action, against seats that search.
//!
//! Such seats read the play, so decoys and what a move gives away count for more than playouts
//! show. A network, fitted by `fit/expert.py`, gives the difference from the table after the action.

use std::sync::LazyLock;

use cardlab_engine::Seat;
use cardlab_engine::beaver_gang::{Action, BeaverGang, Card, PerPlace, Place, Slot, Stage};

use super::network::Network;
use crate::api::Turn;
use crate::games::beaver_gang::mc::candidates::mean_score;
use crate::games::beaver_gang::mc::search::Search;
use crate::games::beaver_gang::memory::POINT;

pub(super) const FEATURES: usize = 69;

/// Each is roughly from −1 to 1. A change to them needs a new fit.
pub(super) type Features = [f32; FEATURES];

static FITTED: LazyLock<Network<FEATURES, 1>> =
    LazyLock::new(|| Network::new(include_str!("judgement.txt")));

/// Only differences between the actions of one decision have a meaning.
pub(super) fn points(features: &Features) -> f32 {
    FITTED.outputs(features)[0]
}

/// What the deciding seat makes of the card in one slot.
#[derive(Clone, Copy, Default)]
struct Guess {
    score: f32,
    /// Its score to one who has only followed the play. A high card that looks low is a decoy.
    looks: f32,
    is_seen: bool,
    owner_knows: bool,
    /// The share of the other seats that have seen it.
    exposure: f32,
}

pub(super) struct Situation<'a> {
    turn: &'a Turn<'a, BeaverGang>,
    guesses: PerPlace<Guess>,
    /// What a special, or a card of which nothing is known, scores.
    unknown: f32,
}

fn centred(score: f32) -> f32 {
    (score - 4.0) / 3.0
}

impl<'a> Situation<'a> {
    /// `search` is prepared for `turn`.
    pub fn new(turn: &'a Turn<'a, BeaverGang>, search: &Search) -> Self {
        let view = &turn.view;
        let seats = Seat::all(turn.view.players());
        let unknown = f32::from(search.thumb.unknown) / f32::from(POINT);
        let mut guesses = PerPlace::default();
        for (owner, slot) in seats.clone().flat_map(|owner| Slot::ALL.map(|slot| (owner, slot))) {
            let others = seats.clone().filter(|&seat| seat != turn.seat);
            let witnesses = others.filter(|&other| view.has_seen(other, owner, slot)).count();
            let score = search.outlook.mean(owner, slot);
            let is_seen = view.card(owner, slot).is_some();
            let looks = if is_seen && witnesses + 1 < view.players() {
                let weights = search.worlds.weights(view, owner, slot);
                mean_score(turn.game.pack(), weights, unknown)
            } else {
                score
            };
            guesses[Place::new(owner, slot)] = Guess {
                score,
                looks,
                is_seen,
                owner_knows: view.has_seen(owner, owner, slot),
                exposure: witnesses as f32 / (view.players() - 1) as f32,
            };
        }
        Self { turn, guesses, unknown }
    }

    fn score(&self, card: Card) -> f32 {
        card.number().map_or(self.unknown, f32::from)
    }

    pub fn after(&self, action: Action) -> Features {
        let Turn { view, seat, .. } = self.turn;
        let mut guesses = self.guesses;
        let players = view.players();
        let card = view.held().unwrap_or(view.top());
        // The discard that the next seat may take, the card that leaves, and the one that comes.
        let mut top = card.number().map(f32::from);
        let mut given = None;
        let mut got = None;
        let mut target = 0;
        match action {
            Action::Take(slot) | Action::Keep(slot) => {
                let old = guesses[Place::new(*seat, slot)];
                let score = self.score(card);
                let (looks, exposure) = match action {
                    Action::Take(_) => (score, 1.0),
                    _ => ((old.score - 1.0).max(0.0) / 2.0, 0.0),
                };
                let new = Guess { score, looks, is_seen: true, owner_knows: true, exposure };
                guesses[Place::new(*seat, slot)] = new;
                top = Some(old.score);
                given = Some(old);
                got = Some(new);
            }
            Action::Peek(slot) => guesses[Place::new(*seat, slot)].is_seen = true,
            Action::Exchange(slot, other, other_slot) => {
                let own = Place::new(*seat, slot);
                let theirs = Place::new(other, other_slot);
                given = Some(guesses[own]);
                got = Some(guesses[theirs]);
                guesses.swap(own.index(), theirs.index());
                guesses[theirs].owner_knows = view.has_seen(other, *seat, slot);
                target = (other.index() + players - seat.index()) % players;
            }
            Action::Draw => top = None,
            Action::Discard | Action::Knock | Action::Pass => {}
        }

        let mut features = Vec::with_capacity(FEATURES);
        let kind = match action {
            Action::Take(_) => 0,
            Action::Draw => 1,
            Action::Keep(_) => 2,
            Action::Discard => 3,
            Action::Peek(_) => 4,
            Action::Exchange(..) => 5,
            Action::Knock => 6,
            Action::Pass => 7,
        };
        features.extend((0..8).map(|other| f32::from(other == kind)));
        features.extend([f32::from(target == 1), f32::from(target + 1 == players)]);
        features.extend([centred(self.score(card)), (5.0 - top.unwrap_or(5.0)).max(0.0) / 2.0]);
        for guess in [given, got] {
            let describe = |guess: Guess| {
                [centred(guess.score), centred(guess.looks), f32::from(guess.is_seen)]
            };
            features.extend(guess.map_or([0.0; 3], describe));
        }
        self.describe_displays(&guesses, &mut features);
        let turns_left = view.knocker().map(|knocker| {
            ((knocker.index() + players - seat.index() - 1) % players) as f32 / players as f32
        });
        features.extend([
            f32::from(view.stage() == Stage::First),
            f32::from(turns_left.is_some()),
            turns_left.unwrap_or(0.0),
            f32::from(turns_left == Some(0.0)),
            (view.turns() as f32 / players as f32).min(4.0) / 2.0 - 1.0,
            4.0 / players as f32 - 1.0,
            self.unknown - 5.0,
        ]);
        features.try_into().expect("FEATURES counts them")
    }

    /// The seat's own display card by card, and in sum its neighbours' and the others' mean.
    fn describe_displays(&self, guesses: &PerPlace<Guess>, features: &mut Vec<f32>) {
        let players = self.turn.view.players();
        let display = |step: usize| {
            let owner = self.turn.seat.ahead(step, players);
            let mut display = Slot::ALL.map(|slot| guesses[Place::new(owner, slot)]);
            display.sort_by(|a, b| a.score.total_cmp(&b.score));
            display
        };
        let lure = |display: [Guess; Slot::NUM]| {
            display.into_iter().min_by(|a, b| a.looks.total_cmp(&b.looks)).unwrap_or_default()
        };
        let summary = |display: [Guess; Slot::NUM]| {
            let sum = |of: fn(&Guess) -> f32| display.iter().map(of).sum::<f32>();
            [
                sum(|guess| centred(guess.score)) / 2.0,
                sum(|guess| f32::from(guess.owner_knows)) / 2.0 - 1.0,
                centred(display[0].score),
                centred(display[3].score),
                centred(lure(display).looks),
            ]
        };
        let own = display(0);
        let others = (1..players).map(display);
        for guess in own {
            let score = centred(guess.score);
            let looks = centred(guess.looks);
            features.extend([score, looks, f32::from(guess.is_seen), guess.exposure]);
        }
        let mut mean = [0.0; 5];
        for summary in others.clone().map(summary) {
            (0..5).for_each(|part| mean[part] += summary[part] / (players - 1) as f32);
        }
        let summaries = [summary(own), summary(display(1)), summary(display(players - 1)), mean];
        features.extend(summaries.as_flattened());

        // Whose card the next `exchange` is likely to take, and what it then gets.
        let least =
            |of: &dyn Fn([Guess; Slot::NUM]) -> f32| others.clone().map(of).fold(9.0, f32::min);
        let rival_lure = least(&|display| lure(display).looks);
        let own_lure = lure(own);
        let appeal = (0.5 + (rival_lure - own_lure.looks) / 2.0).clamp(0.0, 1.0);
        features.extend([
            centred(rival_lure),
            centred(least(&|display| display[0].score)),
            least(&|display| summary(display)[0]),
            centred(own_lure.score),
            appeal,
            appeal * centred(own_lure.score),
            own.iter().map(|guess| guess.score - guess.looks).sum::<f32>() / 4.0,
            own.iter().map(|guess| f32::from(guess.is_seen)).sum::<f32>() / 2.0 - 1.0,
        ]);
    }
}
