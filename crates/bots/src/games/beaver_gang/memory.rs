//! `memory`: follows cards across the table, counts the unseen ones, and plays by rules of thumb.

use cardlab_engine::beaver_gang::{
    Action, BeaverGang, Card, Counts, Event, Legal, PerPlace, Place, Slot, Stage, View,
};
use cardlab_engine::{Actions, PerSeat, Rng, Seat};

use crate::api::{Bot, BotError, Policy, Turn};

/// Worths are in quarter points, so that a display's sum fits a byte, and so a lane.
pub(super) const POINT: u8 = 4;

/// The highest discard that is taken, if it gains at least a point.
pub(super) const TAKES: u8 = 4 * POINT;

/// By how much an unseen card seems lower if its owner knows it, and has not replaced it.
pub(super) const TOLERANCE: u8 = 3;

/// What an unknown card is worth once no number is unseen.
pub(super) const BLIND_GUESS: u8 = 5 * POINT;

/// The rules of thumb, in quarter points.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Thumb {
    /// A card of which nothing is known, or a special: the mean of the unseen numbers.
    pub unknown: u8,
    /// An unseen card that some seat chose to keep.
    pub kept: u8,
    /// `draw-twice` may force a bad card on the seat, so its worst slot must be at least this.
    pub draws_twice: u8,
    /// It knocks with a sum of at most `knock`, or when it seems to lead all others by `knock_lead`.
    pub knock: u8,
    pub knock_lead: u8,
}

impl Thumb {
    pub fn new(game: &BeaverGang, unseen: Counts) -> Self {
        let mut sum = 0;
        let mut count = 0;
        for card in Card::all().take(10) {
            sum += card.index() * unseen.of(card);
            count += unseen.of(card);
        }
        let unknown = (usize::from(POINT) * sum + count / 2).checked_div(count);
        let unknown = unknown.map_or(BLIND_GUESS, |mean| mean as u8);
        Self {
            unknown,
            kept: 11,
            draws_twice: if game.may_discard_second() { 0 } else { 4 * POINT },
            knock: 9 * POINT,
            knock_lead: 4 * POINT,
        }
    }

    fn tolerated(&self) -> u8 {
        self.unknown.saturating_sub(TOLERANCE)
    }

    /// What the seat of `view` makes of a slot, where `card` is what it remembers of it.
    fn worth(&self, view: &View, owner: Seat, slot: Slot, card: Option<Card>) -> u8 {
        match card {
            Some(card) => card.number().map_or(self.unknown, |number| number * POINT),
            None if view.was_kept(owner, slot) => self.kept,
            None if view.has_seen(owner, owner, slot) => self.tolerated(),
            None => self.unknown,
        }
    }

    pub fn choose(&self, view: &View, cards: &Displays, legal: Legal) -> Action {
        let seat = view.seat();
        let players = view.players();
        let worths = |owner: Seat| {
            Slot::ALL.map(|slot| self.worth(view, owner, slot, cards[owner][slot.index()]))
        };
        let others = (1..players).map(|step| seat.ahead(step, players));
        let own = worths(seat);
        if view.stage() == Stage::End {
            let sum: u8 = own.iter().sum();
            let leads = |other| sum + self.knock_lead <= worths(other).iter().sum();
            return if sum <= self.knock || { others }.all(leads) {
                Action::Knock
            } else {
                Action::Pass
            };
        }
        let worth = own.into_iter().fold(0, u8::max);
        let worst = Slot::new(own.iter().position(|&other| other == worth).unwrap_or(0));
        let Some(held) = view.held() else {
            let top = view.top().index() as u8 * POINT;
            return if top <= TAKES && top + POINT <= worth {
                Action::Take(worst)
            } else {
                Action::Draw
            };
        };
        let (wanted, action) = match held {
            Card::DRAW_TWICE => {
                (worth >= self.draws_twice || view.stage() == Stage::First, Action::Draw)
            }
            Card::PEEK => {
                let unseen = Slot::ALL.into_iter().find(|slot| cards[seat][slot.index()].is_none());
                (unseen.is_some(), Action::Peek(unseen.unwrap_or_default()))
            }
            Card::EXCHANGE => {
                let offers = others.flat_map(|other| {
                    worths(other).into_iter().zip(Slot::ALL).map(move |offer| (offer, other))
                });
                let ((lowest, slot), other) =
                    offers.min_by_key(|offer| offer.0.0).expect("there is another seat");
                (lowest < worth, Action::Exchange(worst, other, slot))
            }
            _ => (held.index() as u8 * POINT < worth, Action::Keep(worst)),
        };
        if wanted || !legal.contains(Action::Discard) { action } else { Action::Discard }
    }
}

/// The cards that a seat remembers, by seat and slot.
pub(super) type Displays = PerSeat<[Option<Card>; Slot::NUM]>;

pub(super) fn seen_displays(view: &View) -> Displays {
    PerSeat::from_fn(view.players(), |owner| Slot::ALL.map(|slot| view.card(owner, slot)))
}

/// The pack without the cards in sight, and without those remembered in `displays` and `buried`.
pub(super) fn unseen(
    game: &BeaverGang,
    view: &View,
    displays: &Displays,
    buried: Counts,
) -> Counts {
    let mut unseen = game.pack().without(buried);
    for card in displays.iter().flatten().chain(&[Some(view.top()), view.held()]).flatten() {
        unseen.remove(*card);
    }
    unseen
}

fn choose(
    game: &BeaverGang,
    view: &View,
    legal: Legal,
    displays: &Displays,
    buried: Counts,
) -> Action {
    Thumb::new(game, unseen(game, view, displays, buried)).choose(view, displays, legal)
}

/// The bot as a policy. It has no past, so below full recall it draws its lapses at each choice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Memory {
    recall: f64,
}

impl Memory {
    pub fn new(recall: f64) -> Self {
        Self { recall }
    }
}

impl Policy<BeaverGang> for Memory {
    fn act(&self, game: &BeaverGang, view: &View, legal: Legal, rng: &mut Rng) -> Action {
        let mut displays = seen_displays(view);
        let mut buried = view.buried();
        if self.recall < 1.0 {
            displays
                .iter_mut()
                .flatten()
                .for_each(|card| *card = card.filter(|_| rng.fraction() < self.recall));
            buried = buried.iter().filter(|_| rng.fraction() < self.recall).collect();
        }
        choose(game, view, legal, &displays, buried)
    }
}

/// The bot below full recall. Each sight of a card sticks with the chance `recall`, or is lost.
#[derive(Clone, Debug, Default)]
pub(super) struct Forgetful {
    recall: f64,
    /// Events wait for the next choice, which brings the generator.
    unheard: Vec<Event>,
    remembered: PerPlace<bool>,
    /// All discards that are under the top one, and those of them that stuck.
    buried: Counts,
    remembered_buried: Counts,
}

impl Forgetful {
    pub fn new(recall: f64) -> Self {
        Self { recall, ..Self::default() }
    }

    fn take_in(&mut self, view: &View, rng: &mut Rng) {
        let mut sticks = || rng.fraction() < self.recall;
        for event in self.unheard.drain(..) {
            match event {
                Event::Looked { seat, slot, .. } => {
                    self.remembered[Place::new(seat, slot)] |= sticks();
                }
                Event::Reshuffled => {
                    self.buried = Counts::default();
                    self.remembered_buried = Counts::default();
                }
                _ => self.remembered.follow(&event, &mut sticks),
            }
        }
        for card in view.buried().without(self.buried).iter().filter(|_| sticks()) {
            self.remembered_buried.add(card);
        }
        self.buried = view.buried();
    }
}

impl Bot<BeaverGang> for Forgetful {
    fn choose(&mut self, turn: &Turn<'_, BeaverGang>, rng: &mut Rng) -> Result<Action, BotError> {
        self.take_in(&turn.view, rng);
        let mut displays = seen_displays(&turn.view);
        for (card, &remembered) in displays.iter_mut().flatten().zip(self.remembered.iter()) {
            *card = card.filter(|_| remembered);
        }
        Ok(choose(turn.game, &turn.view, turn.legal, &displays, self.remembered_buried))
    }

    fn observe(&mut self, event: &Event) {
        match event {
            Event::RoundStarted { .. } => *self = Self::new(self.recall),
            _ => self.unheard.push(*event),
        }
    }
}
