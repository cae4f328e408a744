//! What the others' choices say about their cards.
//!
//! The model is a seat that plays much like `heuristic`: it improves its worst slot when it can,
//! and knocks with a low sum. Evidence only lowers a card's weight and never rules it out, so a
//! seat that plays otherwise leaves the worlds sound.

use cardlab_engine::Seat;
use cardlab_engine::beaver_gang::{
    BeaverGang, Card, Counts, Event, MAX_SEATS, PerPlace, Place, Slot, Stage,
};

use crate::games::beaver_gang::heuristic::{TAKES, UNKNOWN};

/// A relative likelihood for each kind of card, from 1 to 255.
pub(crate) type Weights = [u8; Card::KINDS];
type Likelihoods = [f32; Card::KINDS];

/// The model of a seat of which nothing has been learnt.
const USUAL: Model = Model { slip: 0.15, knocks: (10.0, 11.0) };
/// As multiples of a seat's slip: drawing past a good discard is a likelier one, and keeping a worse
/// card or knocking with a high sum are rarer ones.
const DRAWS_ANYWAY: f32 = 2.0;
const KEEPS_WORSE: f32 = 0.3;
const KNOCKS_HIGH: f32 = 0.2;
const LEAST_LIKELIHOOD: f32 = 0.01;

/// How a seat is taken to play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Model {
    /// How likely a choice against the model is, beside one that fits it.
    pub slip: f32,
    /// It surely knocks with the first sum, and never with the second. Between them the chance falls evenly.
    pub knocks: (f32, f32),
}

impl Model {
    fn knock_chance(&self, sum: usize) -> f32 {
        ((self.knocks.1 - sum as f32) / (self.knocks.1 - self.knocks.0)).clamp(0.0, 1.0)
    }
}

/// What is believed of the card in one slot. It moves with the card.
#[derive(Clone, Copy, Debug)]
struct Belief {
    /// The card, if the tracking seat has seen it.
    card: Option<Card>,
    /// Whether its owner knows it.
    known: bool,
    likelihoods: Likelihoods,
    /// From its owner's latest choice to knock or pass. Passing twice on one display is one piece
    /// of evidence, so this is replaced and not multiplied.
    from_sum: Likelihoods,
}

impl Belief {
    const BLANK: Self = Self {
        card: None,
        known: false,
        likelihoods: [1.0; Card::KINDS],
        from_sum: [1.0; Card::KINDS],
    };

    /// Of a card that its owner has just put down.
    fn of_new(card: Option<Card>) -> Self {
        Self { card, known: true, ..Self::BLANK }
    }

    /// Multiplies the likelihood of each kind whose worth does not `fit` by `slip`.
    fn expect(&mut self, slip: f32, fits: impl Fn(u8) -> bool) {
        for (card, likelihood) in Card::all().zip(&mut self.likelihoods) {
            // The floor keeps repeated evidence from turning into certainty.
            *likelihood = if fits(worth(card)) {
                *likelihood
            } else {
                (*likelihood * slip).max(LEAST_LIKELIHOOD)
            };
        }
    }

    /// The chance of each worth, as the owner sees it.
    fn worths(&self, unseen: Counts) -> [f32; 10] {
        let mut chances = [0.0; 10];
        match self.card {
            _ if !self.known => chances[usize::from(UNKNOWN)] = 1.0,
            Some(card) => chances[usize::from(worth(card))] = 1.0,
            None => {
                for (card, likelihood) in Card::all().zip(self.likelihoods) {
                    chances[usize::from(worth(card))] +=
                        likelihood * (unseen.of(card) as f32 + 0.01);
                }
                let total: f32 = chances.iter().sum();
                chances.iter_mut().for_each(|chance| *chance /= total);
            }
        }
        chances
    }
}

fn worth(card: Card) -> u8 {
    card.number().unwrap_or(UNKNOWN)
}

#[derive(Clone, Debug)]
pub(crate) struct Inference {
    may_discard_second: bool,
    beliefs: PerPlace<Belief>,
    stage: Stage,
    held: Option<Card>,
    pub models: [Model; MAX_SEATS],
}

impl Inference {
    pub fn new(game: &BeaverGang) -> Self {
        let may_discard_second = game.may_discard_second();
        Self {
            may_discard_second,
            beliefs: PerPlace::from_fn(|_| Belief::BLANK),
            stage: Stage::Start,
            held: None,
            models: [USUAL; MAX_SEATS],
        }
    }

    pub fn weights(&self, place: Place) -> Weights {
        let belief = &self.beliefs[place];
        let product: Likelihoods =
            std::array::from_fn(|kind| belief.likelihoods[kind] * belief.from_sum[kind]);
        let scale = 255.0 / product.into_iter().fold(f32::MIN_POSITIVE, f32::max);
        product.map(|likelihood| ((likelihood * scale) as u8).max(1))
    }

    /// `top` and `unseen` are as they were before the event.
    pub fn observe(&mut self, event: &Event, top: Card, unseen: Counts) {
        let forced = self.stage == Stage::Second && !self.may_discard_second;
        let mut next = Stage::Start;
        match *event {
            Event::RoundStarted { .. } => {
                self.beliefs = PerPlace::from_fn(|place| Belief {
                    known: place.slot.is_outer(),
                    ..Belief::BLANK
                });
            }
            Event::Looked { seat, slot, card } => {
                self.beliefs[Place::new(seat, slot)].card = Some(card)
            }
            Event::Peeked { seat, slot } => self.beliefs[Place::new(seat, slot)].known = true,
            Event::Took { seat, slot, card, replaced } => {
                self.give_up(seat, slot, replaced);
                self.beliefs.follow(event, || Belief::of_new(Some(card)));
            }
            Event::Drew { seat } if self.stage == Stage::Start => {
                if let Some(number @ ..=TAKES) = top.number() {
                    self.nothing_above(seat, number, DRAWS_ANYWAY);
                }
                next = Stage::Drawn;
                self.held = None;
            }
            Event::Drew { .. } => (next, self.held) = (self.stage, None),
            Event::Reshuffled => next = self.stage,
            Event::Held { card, .. } => (next, self.held) = (self.stage, Some(card)),
            Event::DrewTwice { .. } => next = Stage::First,
            Event::Kept { seat, slot, replaced } => {
                let old = self.give_up(seat, slot, replaced);
                self.beliefs.follow(event, || Belief::of_new(self.held));
                if !forced {
                    let slip = self.models[seat.index()].slip * KEEPS_WORSE;
                    self.beliefs[Place::new(seat, slot)].expect(slip, |worth| worth < old);
                }
            }
            Event::Discarded { seat, card } => {
                match card {
                    Card::PEEK | Card::DRAW_TWICE => {}
                    _ => self.nothing_above(seat, worth(card), 1.0),
                }
                next = if self.stage == Stage::First { Stage::Second } else { Stage::Start };
            }
            Event::Exchanged { seat, slot, other, other_slot } => {
                let given = Place::new(seat, slot);
                let taken = Place::new(other, other_slot);
                if self.beliefs[given].known && !forced {
                    self.beliefs[given]
                        .expect(self.models[seat.index()].slip, |worth| worth > UNKNOWN);
                }
                if !self.beliefs[given].known {
                    self.nothing_above(seat, UNKNOWN, 1.0);
                }
                self.beliefs.follow(event, || Belief::BLANK);
                self.beliefs[given].known = false;
                self.beliefs[taken].known = false;
            }
            Event::Knocked { seat } => self.judge_sum(seat, true, unseen),
            Event::Passed { seat } => self.judge_sum(seat, false, unseen),
            _ => {}
        }
        self.stage = next;
    }

    /// The seat saw no gain in a card of this `worth`. `doubt` weakens the evidence.
    fn nothing_above(&mut self, seat: Seat, limit: u8, doubt: f32) {
        let slip = (self.models[seat.index()].slip * doubt).min(1.0);
        let display = self.beliefs.display_mut(seat);
        // A seat that would not even replace an unknown card is not following the model.
        if limit >= UNKNOWN || display.iter().all(|belief| belief.known) {
            display
                .iter_mut()
                .filter(|belief| belief.known)
                .for_each(|belief| belief.expect(slip, |worth| worth <= limit));
        }
    }

    /// The seat gave up what it took for its worst card, whose worth to it is returned.
    fn give_up(&mut self, seat: Seat, slot: Slot, replaced: Card) -> u8 {
        let old =
            if self.beliefs[Place::new(seat, slot)].known { worth(replaced) } else { UNKNOWN };
        self.nothing_above(seat, old, 1.0);
        old
    }

    /// Weighs each of the seat's cards by the chance that the other three complete a sum at which
    /// it would have chosen as it did.
    fn judge_sum(&mut self, seat: Seat, knocked: bool, unseen: Counts) {
        let model = self.models[seat.index()];
        let slip = model.slip;
        let display = self.beliefs.display_mut(seat);
        let worths: [[f32; 10]; Slot::NUM] =
            std::array::from_fn(|slot| display[slot].worths(unseen));
        let by_sum: [f32; 40] = std::array::from_fn(|sum| model.knock_chance(sum));
        for (slot, belief) in display
            .iter_mut()
            .enumerate()
            .filter(|(_, belief)| belief.known && belief.card.is_none())
        {
            // `chances[n]` becomes the chance of a knock if this card is worth n.
            let mut chances = by_sum;
            for other in (0..Slot::NUM).filter(|&other| other != slot).map(|other| &worths[other]) {
                let before = std::mem::replace(&mut chances, [0.0; 40]);
                for (worth, chance) in other.iter().enumerate() {
                    (0..30).for_each(|sum| chances[sum] += chance * before[sum + worth]);
                }
            }
            for (card, from_sum) in Card::all().zip(&mut belief.from_sum) {
                let low = chances[usize::from(worth(card))];
                // A knock with a high sum is a rare slip, but there it is the less rare the lower the card.
                let bold = slip * KNOCKS_HIGH * (1.0 - 0.08 * f32::from(worth(card)));
                *from_sum = if knocked { low + bold } else { 1.0 - low + slip * low };
            }
        }
    }
}
