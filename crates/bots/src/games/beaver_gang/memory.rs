//! `memory`: follows cards across the table, counts the unseen ones, and plays by rules of thumb.

use cardlab_engine::beaver_gang::{
    Action, BeaverGang, Card, Counts, Event, Legal, PerPlace, Place, Slot, Stage, View,
};
use cardlab_engine::{Actions, Param, PerSeat, Rng, Seat};

use crate::api::{Bot, BotError, Policy, Turn};
use crate::roster::{BotKind, Setup};

/// Worths are in quarter points, so that a display's sum fits a byte, and so a lane.
pub(super) const POINT: u8 = 4;

/// What an unknown card is worth once no number is unseen.
pub(super) const BLIND_GUESS: u8 = 5 * POINT;

/// The rules of thumb, in quarter points.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Thumb {
    /// A card of which nothing is known, or a special: the mean of the unseen numbers.
    pub unknown: u8,
    /// An unseen card that some seat chose to keep.
    pub kept: u8,
    /// By how much an unseen card seems lower if its owner knows it, and has not replaced it.
    pub tolerance: u8,
    /// The highest discard that is taken, if it gains at least a point.
    pub takes: u8,
    /// `draw-twice` may force a bad card on the seat, so its worst slot must be at least this.
    pub draws_twice: u8,
    /// It knocks with a sum of at most `knock`, or when it seems to lead all others by `knock_lead`.
    pub knock: u8,
    pub knock_lead: u8,
}

pub(super) fn kind() -> BotKind<BeaverGang> {
    let usual = Thumb::USUAL;
    let param = |name, quarters: u8, most: f64, about| {
        let step = 1.0 / f64::from(POINT);
        Param::multiple(name, f64::from(quarters) * step, 0.0..=most, step).about(about)
    };
    let takes = Param::integer("takes", (usual.takes / POINT).into(), 0..=9);
    // With these ranges, no sum of worths overflows a byte.
    let params = [
        param("knock", usual.knock, 36.0, "Knocks when its worths sum to at most this."),
        param("lead", usual.knock_lead, 20.0, "Also knocks when it seems so far ahead of all."),
        takes.about("The highest discard that it takes."),
        param("kept", usual.kept, 9.0, "The worth of an unseen card that a seat chose to keep."),
        param(
            "tolerance",
            usual.tolerance,
            5.0,
            "How much lower a card seems if its owner leaves it.",
        ),
        param(
            "draw-twice",
            usual.draws_twice,
            10.0,
            "Risks a forced card if its worst slot is this bad.",
        ),
    ];
    let kind = crate::games::memory::kind(
        |setup, recall| Memory { recall, thumb: Thumb::of(setup) },
        |setup, recall| Forgetful::new(recall, Thumb::of(setup)),
    );
    params.into_iter().fold(kind, BotKind::param)
}

impl Thumb {
    const USUAL: Self = Self {
        unknown: BLIND_GUESS,
        kept: 11,
        tolerance: 3,
        takes: 4 * POINT,
        draws_twice: 4 * POINT,
        knock: 9 * POINT,
        knock_lead: 4 * POINT,
    };

    /// The usual rules.
    pub fn new(game: &BeaverGang, unseen: Counts) -> Self {
        Self::USUAL.fit_to(game).counting(unseen)
    }

    fn of(setup: &Setup<'_, BeaverGang>) -> Self {
        let quarters = |key| (setup.number(key) * f64::from(POINT)).round() as u8;
        let thumb = Self {
            kept: quarters("kept"),
            tolerance: quarters("tolerance"),
            takes: quarters("takes"),
            draws_twice: quarters("draw-twice"),
            knock: quarters("knock"),
            knock_lead: quarters("lead"),
            ..Self::USUAL
        };
        thumb.fit_to(setup.game())
    }

    fn fit_to(self, game: &BeaverGang) -> Self {
        if game.may_discard_second() { Self { draws_twice: 0, ..self } } else { self }
    }

    fn counting(self, unseen: Counts) -> Self {
        let (sum, count) = unseen.numbers();
        let unknown = (usize::from(POINT) * sum + count / 2).checked_div(count);
        Self { unknown: unknown.map_or(BLIND_GUESS, |mean| mean as u8), ..self }
    }

    fn tolerated(&self) -> u8 {
        self.unknown.saturating_sub(self.tolerance)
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
            return if top <= self.takes && top + POINT <= worth {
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
    thumb: Thumb,
    game: &BeaverGang,
    view: &View,
    legal: Legal,
    displays: &Displays,
    buried: Counts,
) -> Action {
    thumb.counting(unseen(game, view, displays, buried)).choose(view, displays, legal)
}

/// The bot as a policy. It has no past, so below full recall it draws its lapses at each choice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Memory {
    recall: f64,
    pub thumb: Thumb,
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
        choose(self.thumb, game, view, legal, &displays, buried)
    }
}

/// The bot below full recall. Each sight of a card sticks with the chance `recall`, or is lost.
#[derive(Clone, Debug, Default)]
pub(super) struct Forgetful {
    pub recall: f64,
    pub thumb: Thumb,
    /// Events wait for the next choice, which brings the generator.
    unheard: Vec<Event>,
    remembered: PerPlace<bool>,
    /// All discards that are under the top one, and those of them that stuck.
    buried: Counts,
    remembered_buried: Counts,
}

impl Forgetful {
    fn new(recall: f64, thumb: Thumb) -> Self {
        Self { recall, thumb, ..Self::default() }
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
        Ok(choose(self.thumb, turn.game, &turn.view, turn.legal, &displays, self.remembered_buried))
    }

    fn observe(&mut self, event: &Event) {
        match event {
            Event::RoundStarted { .. } => *self = Self::new(self.recall, self.thumb),
            _ => self.unheard.push(*event),
        }
    }
}
