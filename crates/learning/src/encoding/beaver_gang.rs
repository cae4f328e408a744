//! Beaver Gang for learners: the view, the unseen cards, and what the seats' choices have shown.

use cardlab_bots::Tracker;
use cardlab_bots::beaver_gang::Worlds;
use cardlab_engine::beaver_gang::{
    Action, BeaverGang, Card, Counts, Event, PerPlace, Place, Slot, State,
};
use cardlab_engine::{Game, InputError, Rng, Seat};

use super::{Encoding, Knowledge, Part, Parts, Shape};

const KINDS: usize = Card::KINDS;
const SLOTS: usize = Slot::NUM;
const STAGES: usize = 6;
/// The numbers that tell one card's story.
const FACTS: usize = 6;
/// Four nines.
const WORST_SCORE: i32 = 36;

/// What all have seen happen round one card. It moves with the card.
#[derive(Clone, Copy, Default)]
struct Story {
    /// The card in whose place it came.
    replaced: Option<Card>,
    /// Ten less the lowest number that its owner has since left on the pile or discarded.
    declined: u8,
    /// How often its owner has since passed.
    passes: u8,
}

#[derive(Clone)]
pub struct Memory {
    worlds: Worlds,
    stories: PerPlace<Story>,
    /// The top discard, which the next draw passes over.
    offered: Option<Card>,
}

impl Memory {
    fn decline(&mut self, seat: Seat, card: Option<Card>) {
        if let Some(number) = card.and_then(Card::number) {
            self.stories
                .display_mut(seat)
                .iter_mut()
                .for_each(|story| story.declined = story.declined.max(10 - number));
        }
    }
}

impl Encoding for BeaverGang {
    type Memory = Memory;

    fn memory(&self) -> Memory {
        Memory { worlds: Worlds::uniform(self), stories: Default::default(), offered: None }
    }

    fn remember(memory: &mut Memory, event: &Event) {
        memory.worlds.observe(event);
        match *event {
            Event::RoundStarted { .. } => memory.stories = Default::default(),
            Event::TurnedUp { card } => memory.offered = Some(card),
            Event::Drew { seat } => {
                let offered = memory.offered.take();
                memory.decline(seat, offered);
            }
            Event::Discarded { seat, card } => {
                memory.decline(seat, Some(card));
                memory.offered = Some(card);
            }
            Event::Took { replaced, .. } | Event::Kept { replaced, .. } => {
                memory.offered = Some(replaced);
            }
            Event::Passed { seat } => memory
                .stories
                .display_mut(seat)
                .iter_mut()
                .for_each(|story| story.passes = story.passes.saturating_add(1)),
            _ => {}
        }
        // A card that comes into a slot has just sent the old one to the discard pile.
        memory.stories.follow(event, || Story { replaced: memory.offered, ..Story::default() });
    }

    fn shape(&self) -> Shape {
        let seats = self.players();
        let parts = vec![
            Part::new("cards", &[seats, SLOTS, KINDS]),
            Part::new("seen_by", &[seats, SLOTS, seats]),
            Part::new("stories", &[seats, SLOTS, FACTS]),
            Part::new("held", &[KINDS]),
            Part::new("top", &[KINDS]),
            Part::new("buried", &[KINDS]),
            Part::new("unseen", &[KINDS]),
            Part::new("stage", &[STAGES]),
            Part::new("to_act", &[seats]),
            Part::new("starter", &[seats]),
            Part::new("knocker", &[seats]),
            Part::new("pile_size", &[1]),
            Part::new("turns", &[1]),
            Part::new("round", &[1]),
            Part::new("standings", &[seats]),
        ];
        Shape { parts, actions: 16 * seats }
    }

    fn encode(&self, known: Knowledge<'_, Self>, out: &mut [f32]) {
        let view = known.view;
        let memory = known.memory;
        let mut parts = Parts(out);
        let seats = self.players();
        let from_me = |seat: Seat| seat.distance_from(view.seat(), seats);
        let at = |step| view.seat().ahead(step, seats);
        let one_hot = |part: &mut [f32], index: Option<usize>| {
            index.into_iter().for_each(|index| part[index] = 1.0)
        };
        let counts = |part: &mut [f32], counts: Counts| {
            part.iter_mut()
                .zip(Card::all())
                .for_each(|(share, card)| *share = counts.of(card) as f32 / 9.0)
        };

        let cards = parts.next(seats * SLOTS * KINDS);
        let seen_by = parts.next(seats * SLOTS * seats);
        let stories = parts.next(seats * SLOTS * FACTS);
        for place in 0..SLOTS * seats {
            let owner = at(place / SLOTS);
            let slot = Slot::new(place % SLOTS);
            one_hot(&mut cards[KINDS * place..], view.card(owner, slot).map(Card::index));
            (0..seats).for_each(|step| {
                seen_by[seats * place + step] = f32::from(view.has_seen(at(step), owner, slot))
            });
            let story = memory.stories[Place::new(owner, slot)];
            stories[FACTS * place..][..FACTS].copy_from_slice(&[
                f32::from(view.was_kept(owner, slot)),
                f32::from(view.was_exchanged(owner, slot)),
                f32::from(memory.worlds.is_from_earlier_pile(owner, slot)),
                story.replaced.map_or(0.0, |card| (card.index() + 1) as f32 / KINDS as f32),
                f32::from(story.declined) / 10.0,
                f32::from(story.passes.min(10)) / 10.0,
            ]);
        }
        one_hot(parts.next(KINDS), view.held().map(Card::index));
        one_hot(parts.next(KINDS), Some(view.top().index()));
        counts(parts.next(KINDS), view.buried());
        counts(parts.next(KINDS), memory.worlds.unseen());
        one_hot(parts.next(STAGES), Some(view.stage() as usize));
        for seat in [Some(view.to_act()), Some(view.starter()), view.knocker()] {
            one_hot(parts.next(seats), seat.map(from_me));
        }
        parts.next(1)[0] = view.pile_size() as f32 / self.pack().len() as f32;
        parts.next(1)[0] = view.turns() as f32 / (self.turn_limit() + seats) as f32;
        parts.finish(self, view.seat(), &known, WORST_SCORE);
    }

    fn with_chance(&self, dealt: State, chance: Rng) -> Result<State, InputError> {
        let view = self.view(&dealt, Seat::default());
        let displays: Vec<_> = Seat::all(self.players()).map(|seat| dealt.display(seat)).collect();
        State::from_displays(self, view.starter(), &displays, view.top(), chance)
    }

    fn action_number(&self, action: Action, seat: Seat) -> usize {
        match action {
            Action::Take(slot) => slot.index(),
            Action::Draw => 4,
            Action::Keep(slot) => 5 + slot.index(),
            Action::Peek(slot) => 9 + slot.index(),
            Action::Discard => 13,
            Action::Knock => 14,
            Action::Pass => 15,
            Action::Exchange(slot, other, theirs) => {
                16 * other.distance_from(seat, self.players()) + 4 * slot.index() + theirs.index()
            }
        }
    }
}
