//! Beaver Gang for learners: the view, the unseen cards, and what the seats' choices have shown.

use cardlab_bots::Tracker;
use cardlab_bots::beaver_gang::Worlds;
use cardlab_engine::beaver_gang::{
    Action, BeaverGang, Card, Counts, Event, Legal, PerPlace, Place, Slot, State, View,
};
use cardlab_engine::{Actions, Game, InputError, Rng, Seat};

use crate::encoding::{Encoding, Knowledge, Part, Parts, Shape};

const KINDS: usize = Card::KINDS;
const SLOTS: usize = Slot::NUM;
const STAGES: usize = 6;
/// The numbers that tell one card's story.
const FACTS: usize = 6;
/// Four nines.
const WORST_SCORE: i32 = 36;

/// All actions but the exchanges, in the order of their numbers.
const PLAIN_ACTIONS: [Action; 16] = {
    use Action::*;
    let [a, b, c, d] = Slot::ALL;
    [
        Take(a),
        Take(b),
        Take(c),
        Take(d),
        Draw,
        Keep(a),
        Keep(b),
        Keep(c),
        Keep(d),
        Peek(a),
        Peek(b),
        Peek(c),
        Peek(d),
        Discard,
        Knock,
        Pass,
    ]
};

const FLAGS: [f32; 2] = [0.0, 1.0];
static NINTHS: [f32; 256] = shares(9);
static TENTHS: [f32; 256] = shares(10);
static KIND_SHARES: [f32; 256] = shares(KINDS);

/// Each byte's share of `whole`. Looking one up is several times as fast as dividing.
const fn shares(whole: usize) -> [f32; 256] {
    let mut shares = [0.0; 256];
    let mut part = 0;
    while part < shares.len() {
        shares[part] = part as f32 / whole as f32;
        part += 1;
    }
    shares
}

/// What all have seen happen round one card. It moves with the card.
#[derive(Clone, Copy, Default)]
struct Story {
    /// One more than the index of the card in whose place it came, if there was one.
    replaced: u8,
    /// Ten less the lowest number that its owner has since left on the pile or discarded.
    declined: u8,
    /// How often its owner has since passed, up to ten.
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
    #[inline]
    fn decline(&mut self, seat: Seat, card: Option<Card>) {
        let declined = card.map_or(0, |card| 10u8.saturating_sub(card.index() as u8));
        for story in self.stories.display_mut(seat) {
            story.declined = story.declined.max(declined);
        }
    }

    /// Fills the three parts that go by place, for a table of `N`.
    fn encode_places<const N: usize>(&self, view: &View, parts: &mut Parts<'_>) {
        let flag = |holds: bool| FLAGS[usize::from(holds)];
        let seats: [Seat; N] = std::array::from_fn(|step| view.seat().ahead(step, N));
        let cards = &mut parts.next(N * SLOTS * KINDS).as_chunks_mut::<KINDS>().0[..N * SLOTS];
        let seen_by = &mut parts.next(N * SLOTS * N).as_chunks_mut::<N>().0[..N * SLOTS];
        let stories = &mut parts.next(N * SLOTS * FACTS).as_chunks_mut::<FACTS>().0[..N * SLOTS];
        for (step, owner) in seats.into_iter().enumerate() {
            for slot in Slot::ALL {
                let place = SLOTS * step + slot.index();
                let card = view.card(owner, slot);
                let story = self.stories[Place::new(owner, slot)];
                // Which cards are known cannot be predicted, so an unknown one writes a zero.
                cards[place][card.map_or(KINDS, Card::index).min(KINDS - 1)] = flag(card.is_some());
                seen_by[place] = seats.map(|seat| flag(view.has_seen(seat, owner, slot)));
                stories[place] = [
                    flag(view.was_kept(owner, slot)),
                    flag(view.was_exchanged(owner, slot)),
                    flag(self.worlds.is_from_earlier_pile(owner, slot)),
                    KIND_SHARES[usize::from(story.replaced)],
                    TENTHS[usize::from(story.declined)],
                    TENTHS[usize::from(story.passes)],
                ];
            }
        }
    }
}

impl Encoding for BeaverGang {
    type Memory = Memory;
    type Worlds = Worlds;

    fn worlds(&self) -> Worlds {
        Worlds::uniform(self)
    }

    fn memory(&self) -> Memory {
        Memory { worlds: Worlds::uniform(self), stories: Default::default(), offered: None }
    }

    #[inline(always)]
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
                .for_each(|story| story.passes = (story.passes + 1).min(10)),
            _ => {}
        }
        // A card that comes into a slot has just sent the old one to the discard pile.
        memory.stories.follow(event, || Story {
            replaced: memory.offered.map_or(0, |card| card.index() as u8 + 1),
            ..Story::default()
        });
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

    fn most_a_round(&self) -> i32 {
        WORST_SCORE
    }

    fn encode(&self, known: Knowledge<'_, Self>, out: &mut [f32]) {
        let view = known.view;
        let memory = known.memory;
        let mut parts = Parts(out);
        let seats = self.players();
        let from_me = |seat: Seat| seat.distance_from(view.seat(), seats);
        let one_hot = |part: &mut [f32], index: Option<usize>| {
            index.into_iter().for_each(|index| part[index] = 1.0)
        };
        let counts = |part: &mut [f32], counts: Counts| {
            part.iter_mut()
                .zip(Card::all())
                .for_each(|(share, card)| *share = NINTHS[counts.of(card)])
        };

        match seats {
            2 => memory.encode_places::<2>(view, &mut parts),
            3 => memory.encode_places::<3>(view, &mut parts),
            4 => memory.encode_places::<4>(view, &mut parts),
            5 => memory.encode_places::<5>(view, &mut parts),
            _ => memory.encode_places::<6>(view, &mut parts),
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
        parts.finish(self, view.seat(), &known);
    }

    fn with_chance(&self, dealt: State, chance: Rng) -> Result<State, InputError> {
        let view = self.view(&dealt, Seat::default());
        let displays: Vec<_> = Seat::all(self.players()).map(|seat| dealt.display(seat)).collect();
        State::from_displays(self, view.starter(), &displays, view.top(), chance)
    }

    #[inline]
    fn find_action(&self, legal: Legal, seat: Seat, number: usize) -> Option<Action> {
        let steps = number / PLAIN_ACTIONS.len();
        let action = match PLAIN_ACTIONS.get(number) {
            Some(&action) => action,
            None if steps >= self.players() => return None,
            None => {
                let other = seat.ahead(steps, self.players());
                Action::Exchange(
                    Slot::new(number / SLOTS % SLOTS),
                    other,
                    Slot::new(number % SLOTS),
                )
            }
        };
        legal.contains(action).then_some(action)
    }

    #[inline]
    fn mask(&self, legal: Legal, seat: Seat, out: &mut [i8]) {
        let (plain, exchanges) = out.split_at_mut(PLAIN_ACTIONS.len());
        for (entry, action) in plain.iter_mut().zip(PLAIN_ACTIONS) {
            *entry = legal.contains(action).into();
        }
        if legal.contains(Action::Exchange(Slot::ALL[0], seat.left(self.players()), Slot::ALL[0])) {
            exchanges.fill(1);
        }
    }

    #[inline]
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
