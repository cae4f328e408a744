//! What each card in a display has been through, as every seat could see it.

use cardlab_engine::Seat;
use cardlab_engine::beaver_gang::{Card, Event, MAX_SEATS, PerPlace, Place, Slot, Stage};

/// The things that can be told of a card. Each has a number, which is 0 until it happens.
#[derive(Clone, Copy)]
enum Fact {
    // How it came to its slot.
    Kept,
    KeptFirst,
    KeptSecond,
    KeptInLastLap,
    /// How low the card was that it replaced, if its owner knew that.
    ForKnown,
    ForUnknown,
    ForExchanged,
    GivenKnown,
    GivenUnknown,
    GivenInLastLap,
    Stolen,
    // What an owner who knew it has done since. The numbers say how low the other card was.
    DiscardedNumber,
    DiscardedKnowingAll,
    DrewPast,
    ReplacedKnown,
    ReplacedUnknown,
    ReplacedExchanged,
    GaveKnown,
    GaveUnknown,
    DiscardedExchange,
    DiscardedDrawTwice,
    Passes,
    /// The earlier the knock, the higher.
    Knocked,
}

pub(super) const FACTS: usize = Fact::Knocked as usize + 1;

#[derive(Clone, Copy, Debug, Default)]
struct Story {
    facts: [f32; FACTS],
    /// A bit for each seat that has seen the card.
    seen_by: u8,
    was_exchanged: bool,
}

impl Story {
    fn note(&mut self, fact: Fact, strength: f32) {
        self.facts[fact as usize] = self.facts[fact as usize].max(strength);
    }

    fn is_known_to(&self, seat: Seat) -> bool {
        self.seen_by & 1 << seat.index() != 0
    }
}

#[derive(Clone, Debug)]
pub(super) struct Stories {
    stories: PerPlace<Story>,
    top: Card,
    stage: Stage,
    passes: [u8; MAX_SEATS],
    is_last_lap: bool,
}

/// From 0.2 for a 9 to 2 for a 0. A special counts as a 5.
fn lowness(card: Card) -> f32 {
    f32::from(10 - card.number().unwrap_or(5)) / 5.0
}

impl Default for Stories {
    fn default() -> Self {
        Self {
            stories: PerPlace::default(),
            top: Card::default(),
            stage: Stage::Start,
            passes: [0; MAX_SEATS],
            is_last_lap: false,
        }
    }
}

impl Stories {
    pub fn of(&self, owner: Seat, slot: Slot) -> [f32; FACTS] {
        self.stories[Place::new(owner, slot)].facts
    }

    pub fn observe(&mut self, event: &Event) {
        let mut next = Stage::Start;
        match *event {
            Event::RoundStarted { .. } => {
                *self = Self::default();
                self.stories = PerPlace::from_fn(|place| Story {
                    seen_by: u8::from(place.slot.is_outer()) << place.owner.index(),
                    ..Story::default()
                });
            }
            Event::TurnedUp { card } => self.top = card,
            Event::Drew { seat } if self.stage == Stage::Start => {
                if self.top.number().is_some() {
                    self.note_known(seat, Fact::DrewPast, lowness(self.top));
                }
                next = Stage::Drawn;
            }
            Event::Drew { .. } | Event::Held { .. } | Event::Reshuffled => next = self.stage,
            Event::Took { seat, slot, replaced, .. } => {
                let story = Story { seen_by: u8::MAX, ..self.replace(seat, slot, replaced) };
                self.stories.follow(event, || story);
            }
            Event::Kept { seat, slot, replaced } => {
                let stage = self.stage;
                let is_last_lap = self.is_last_lap;
                let mut story = self.replace(seat, slot, replaced);
                story.note(Fact::Kept, 1.0);
                story.note(Fact::KeptFirst, f32::from(stage == Stage::First));
                story.note(Fact::KeptSecond, f32::from(stage == Stage::Second));
                story.note(Fact::KeptInLastLap, f32::from(is_last_lap));
                self.stories.follow(event, || story);
            }
            Event::Discarded { seat, card } => {
                self.discard(seat, card);
                next = if self.stage == Stage::First { Stage::Second } else { Stage::Start };
            }
            Event::Peeked { seat, slot } => {
                self.stories[Place::new(seat, slot)].seen_by |= 1 << seat.index();
                self.top = Card::PEEK;
            }
            Event::DrewTwice { .. } => (self.top, next) = (Card::DRAW_TWICE, Stage::First),
            Event::Exchanged { seat, slot, other, other_slot } => {
                self.exchange(seat, Place::new(seat, slot), Place::new(other, other_slot));
                self.stories.follow(event, Story::default);
            }
            Event::Passed { seat } => {
                self.passes[seat.index()] = self.passes[seat.index()].saturating_add(1);
                for story in self.known(seat) {
                    let passes = story.facts[Fact::Passes as usize];
                    story.note(Fact::Passes, 1.0 + passes / 2.0);
                }
            }
            Event::Knocked { seat } => {
                self.is_last_lap = true;
                let earliness = 1.0 + 1.0 / (1.0 + f32::from(self.passes[seat.index()]));
                self.note_known(seat, Fact::Knocked, earliness);
            }
            Event::LimitReached { .. } => self.is_last_lap = true,
            _ => {}
        }
        self.stage = next;
    }

    fn known(&mut self, seat: Seat) -> impl Iterator<Item = &mut Story> {
        self.stories.display_mut(seat).iter_mut().filter(move |story| story.is_known_to(seat))
    }

    fn note_known(&mut self, seat: Seat, fact: Fact, strength: f32) {
        self.known(seat).for_each(|story| story.note(fact, strength));
    }

    fn discard(&mut self, seat: Seat, card: Card) {
        self.top = card;
        match card {
            Card::PEEK => {}
            Card::EXCHANGE => self.note_known(seat, Fact::DiscardedExchange, 1.0),
            Card::DRAW_TWICE => self.note_known(seat, Fact::DiscardedDrawTwice, 1.0),
            _ if self.known(seat).count() == Slot::NUM => {
                self.note_known(seat, Fact::DiscardedKnowingAll, lowness(card));
            }
            _ => self.note_known(seat, Fact::DiscardedNumber, lowness(card)),
        }
    }

    /// Returns the story of the card that comes.
    fn replace(&mut self, seat: Seat, slot: Slot, replaced: Card) -> Story {
        let old = self.stories[Place::new(seat, slot)];
        let (of_others, of_new, strength) = match (old.is_known_to(seat), old.was_exchanged) {
            (true, _) => (Fact::ReplacedKnown, Fact::ForKnown, lowness(replaced)),
            (false, false) => (Fact::ReplacedUnknown, Fact::ForUnknown, 1.0),
            (false, true) => (Fact::ReplacedExchanged, Fact::ForExchanged, 1.0),
        };
        self.note_known(seat, of_others, strength);
        self.top = replaced;
        let mut story = Story { seen_by: 1 << seat.index(), ..Story::default() };
        story.note(of_new, strength);
        story
    }

    /// Notes an exchange, before the cards move.
    fn exchange(&mut self, seat: Seat, given: Place, stolen: Place) {
        let (of_others, of_given) = match self.stories[given].is_known_to(seat) {
            true => (Fact::GaveKnown, Fact::GivenKnown),
            false => (Fact::GaveUnknown, Fact::GivenUnknown),
        };
        let mut story = self.stories[given];
        self.note_known(seat, of_others, 1.0);
        story.note(of_given, 1.0);
        story.note(Fact::GivenInLastLap, f32::from(self.is_last_lap));
        self.stories[stolen].note(Fact::Stolen, 1.0);
        self.stories[stolen].was_exchanged = true;
        self.stories[given] = Story { was_exchanged: true, ..story };
        self.top = Card::EXCHANGE;
    }
}
