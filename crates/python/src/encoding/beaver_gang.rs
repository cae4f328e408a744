//! Beaver Gang for learners: the view, the unseen cards, and what the seats' choices have shown.

use cardlab_bots::beaver_gang::Worlds;
use cardlab_bots::{Roster, Tracker};
use cardlab_engine::beaver_gang::{Action, BeaverGang, Card, Counts, Event, Slot, View};
use cardlab_engine::{Game, PerSeat, Seat};

use super::{Encoding, Layout, Parts};

const KINDS: usize = Card::KINDS;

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
    stories: [[Story; 4]; 6],
    /// The top discard, which the next draw passes over.
    offered: Option<Card>,
}

impl Memory {
    fn decline(&mut self, seat: Seat, card: Option<Card>) {
        if let Some(number) = card.and_then(Card::number) {
            self.stories[seat.index()]
                .iter_mut()
                .for_each(|story| story.declined = story.declined.max(10 - number));
        }
    }
}

impl Encoding for BeaverGang {
    type Memory = Memory;

    fn roster() -> Roster<Self> {
        cardlab_bots::beaver_gang::roster()
    }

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
            Event::Took { seat, slot, replaced, .. } | Event::Kept { seat, slot, replaced } => {
                memory.stories[seat.index()][slot.index()] =
                    Story { replaced: Some(replaced), ..Story::default() };
                memory.offered = Some(replaced);
            }
            Event::Exchanged { seat, slot, other, other_slot } => {
                memory
                    .stories
                    .as_flattened_mut()
                    .swap(4 * seat.index() + slot.index(), 4 * other.index() + other_slot.index());
            }
            Event::Passed { seat } => memory.stories[seat.index()]
                .iter_mut()
                .for_each(|story| story.passes = story.passes.saturating_add(1)),
            _ => {}
        }
    }

    fn layout(&self) -> Layout {
        let seats = self.players();
        vec![
            ("cards", vec![seats, 4, KINDS]),
            ("seen_by", vec![seats, 4, seats]),
            ("stories", vec![seats, 4, 6]),
            ("held", vec![KINDS]),
            ("top", vec![KINDS]),
            ("buried", vec![KINDS]),
            ("unseen", vec![KINDS]),
            ("stage", vec![6]),
            ("to_act", vec![seats]),
            ("starter", vec![seats]),
            ("knocker", vec![seats]),
            ("pile_size", vec![1]),
            ("turns", vec![1]),
            ("round", vec![1]),
            ("standings", vec![seats]),
        ]
    }

    fn encode(
        &self,
        view: &View,
        round: usize,
        standings: &PerSeat<i32>,
        memory: &Memory,
        out: &mut [f32],
    ) {
        let (mut parts, seats) = (Parts(out), self.players());
        let (from_me, at) = (
            |seat: Seat| seat.distance_from(view.seat(), seats),
            |step| view.seat().ahead(step, seats),
        );
        let one_hot = |part: &mut [f32], index: Option<usize>| {
            index.into_iter().for_each(|index| part[index] = 1.0)
        };
        let counts = |part: &mut [f32], counts: Counts| {
            part.iter_mut()
                .zip(Card::all())
                .for_each(|(share, card)| *share = counts.of(card) as f32 / 9.0)
        };

        let (cards, seen_by, stories) = (
            parts.next(seats * 4 * KINDS),
            parts.next(seats * 4 * seats),
            parts.next(seats * 4 * 6),
        );
        for place in 0..4 * seats {
            let (owner, slot) = (at(place / 4), Slot::new(place % 4));
            one_hot(&mut cards[KINDS * place..], view.card(owner, slot).map(Card::index));
            (0..seats).for_each(|step| {
                seen_by[seats * place + step] = f32::from(view.has_seen(at(step), owner, slot))
            });
            let story = memory.stories[owner.index()][slot.index()];
            stories[6 * place..][..6].copy_from_slice(&[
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
        one_hot(parts.next(6), Some(view.stage() as usize));
        for seat in [Some(view.to_act()), Some(view.starter()), view.knocker()] {
            one_hot(parts.next(seats), seat.map(from_me));
        }
        parts.next(1)[0] = view.pile_size() as f32 / self.pack().len() as f32;
        parts.next(1)[0] = view.turns() as f32 / (self.turn_limit() + seats) as f32;
        parts.finish(self, view.seat(), round, standings, 36);
    }

    fn action_count(&self) -> usize {
        16 * self.players()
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
