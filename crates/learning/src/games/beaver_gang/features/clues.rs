//! What the seats' choices have shown of each card, and of themselves.

use std::hint::select_unpredictable;

use cardlab_engine::beaver_gang::{
    BeaverGang, Card, Event, MAX_SEATS, PerPlace, Place, Slot, Stage,
};
use cardlab_engine::{Game, Seat};

/// Estimates are in quarter points.
pub(super) const POINT: i32 = 4;
/// The mean of the numbers, which a special comes to as well.
pub(super) const MEAN: i32 = 5 * POINT;
/// The values of [`Clue::code`].
pub(super) const CODES: usize = 2 * (2 + 2 * CEILINGS);
/// A seat has never knocked, or at the earliest after two passes, after one, or at once.
pub(super) const HASTES: usize = 4;
const CEILINGS: usize = 9;
/// `heuristic` takes no higher discard, and passes so often in many a round.
const HIGHEST_TAKE: u8 = 4;
const PATIENT_PASSES: u8 = 3;

/// How a card came to lie where it does.
#[derive(Clone, Copy, Default, PartialEq)]
enum Origin {
    /// No seat has judged it.
    #[default]
    Blind,
    /// A seat that knew it gave it away.
    Dumped,
    /// A seat saw it, without having chosen it.
    Seen,
    /// A seat chose it.
    Chosen,
}

/// What every seat can tell of one card.
#[derive(Clone, Copy, Default)]
pub(super) struct Clue {
    origin: Origin,
    /// An owner who knew it would have given it up if it were above this.
    ceiling: u8,
    /// A bit for each seat that has seen it.
    seen_by: u8,
}

/// For each origin and ceiling, an estimate of the card and its story.
static READINGS: [[(u8, u8); 16]; 4] = {
    let mut readings = [[(0, 0); 16]; 4];
    let mut ceiling = 0;
    while ceiling <= CEILINGS {
        let story = 2 + ceiling.saturating_sub(1) as u8;
        let seen = 2 * ceiling as u8 + 3;
        readings[Origin::Blind as usize][ceiling] = (MEAN as u8, 0);
        readings[Origin::Dumped as usize][ceiling] = (7 * POINT as u8 + 1, 1);
        readings[Origin::Seen as usize][ceiling] =
            (if seen < MEAN as u8 { seen } else { MEAN as u8 - 1 }, story);
        readings[Origin::Chosen as usize][ceiling] =
            ((7 * ceiling as u8).div_ceil(4), CEILINGS as u8 + story);
        ceiling += 1;
    }
    readings
};

impl Clue {
    #[inline(always)]
    fn is_known_to(self, seat: Seat) -> bool {
        self.seen_by >> seat.index() & 1 == 1
    }

    #[inline(always)]
    fn reading(self) -> (u8, u8) {
        READINGS[self.origin as usize][usize::from(self.ceiling) % 16]
    }

    /// Only a guess to sort by: the network gets the clue itself.
    #[inline(always)]
    pub fn estimate(self) -> i32 {
        self.reading().0.into()
    }

    #[inline(always)]
    pub fn code(self, owner: Seat) -> usize {
        2 * usize::from(self.reading().1) + usize::from(self.is_known_to(owner))
    }
}

/// What a seat has shown of its kind. It only ever moves down this list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Style {
    #[default]
    Unknown,
    /// It has done what `heuristic` would, once and then again.
    Plain,
    Patient,
    /// It has done what `heuristic` never does.
    Bold,
    Careless,
}

impl Style {
    pub const NUM: usize = 5;
}

#[derive(Clone)]
pub struct History {
    pub(super) clues: PerPlace<Clue>,
    pub(super) passes: [u8; MAX_SEATS],
    pub(super) styles: [Style; MAX_SEATS],
    pub(super) hastes: [u8; MAX_SEATS],
    top: Card,
    stage: Stage,
}

impl Default for History {
    fn default() -> Self {
        Self {
            clues: PerPlace::default(),
            passes: [0; MAX_SEATS],
            styles: [Style::Unknown; MAX_SEATS],
            hastes: [0; MAX_SEATS],
            top: Card::default(),
            stage: Stage::Start,
        }
    }
}

impl History {
    /// Inlined into the rules, it needs no branch on the kind of event.
    #[inline(always)]
    pub(super) fn hear(&mut self, game: &BeaverGang, event: &Event) {
        self.note_style(game, event);
        let is_forced = self.stage == Stage::Second && !game.may_discard_second();
        let mut new = Clue::default();
        let mut next = Stage::Start;
        match *event {
            Event::RoundStarted { .. } => {
                self.passes = [0; MAX_SEATS];
                self.clues = PerPlace::from_fn(|place| match place.slot.is_outer() {
                    true => {
                        Clue { origin: Origin::Seen, ceiling: 9, seen_by: 1 << place.owner.index() }
                    }
                    false => Clue::default(),
                });
            }
            Event::TurnedUp { card } => self.top = card,
            Event::Drew { seat } if self.stage == Stage::Start => {
                let top = self.top.index() as u8;
                self.lower(seat, select_unpredictable(top <= HIGHEST_TAKE, top + 2, u8::MAX));
                next = Stage::Drawn;
            }
            Event::Drew { .. } | Event::Reshuffled => next = self.stage,
            Event::DrewTwice { .. } => {
                self.top = Card::DRAW_TWICE;
                next = Stage::First;
            }
            Event::Took { seat, slot, card, replaced } => {
                self.give_up(seat, slot, replaced);
                new =
                    Clue { origin: Origin::Chosen, ceiling: card.index() as u8, seen_by: u8::MAX };
            }
            Event::Kept { seat, slot, replaced } => {
                let old = self.give_up(seat, slot, replaced);
                let origin = if is_forced { Origin::Seen } else { Origin::Chosen };
                new = Clue {
                    origin,
                    ceiling: if is_forced { 9 } else { old },
                    seen_by: 1 << seat.index(),
                };
            }
            Event::Discarded { seat, card } => {
                self.top = card;
                match card.number() {
                    Some(number) if self.stage == Stage::First => self.lower(seat, number + 2),
                    Some(number) => self.lower(seat, number),
                    None if card == Card::EXCHANGE => self.lower(seat, 4),
                    None => {}
                }
                next = if self.stage == Stage::First { Stage::Second } else { Stage::Start };
            }
            Event::Peeked { seat, slot } => {
                self.top = Card::PEEK;
                let clue = &mut self.clues[Place::new(seat, slot)];
                clue.seen_by |= 1 << seat.index();
                if clue.origin == Origin::Blind {
                    *clue = Clue { origin: Origin::Seen, ceiling: 9, ..*clue };
                }
            }
            Event::Exchanged { seat, slot, .. } => {
                self.top = Card::EXCHANGE;
                let clue = &mut self.clues[Place::new(seat, slot)];
                if !clue.is_known_to(seat) {
                    self.lower(seat, 6);
                } else if clue.origin == Origin::Seen {
                    clue.origin = Origin::Dumped;
                }
            }
            Event::Knocked { seat } => {
                let haste = HASTES as u8 - 1 - self.passes[seat.index()].min(2);
                self.hastes[seat.index()] = self.hastes[seat.index()].max(haste);
            }
            Event::Passed { seat } => {
                self.passes[seat.index()] = self.passes[seat.index()].saturating_add(1)
            }
            _ => {}
        }
        self.clues.follow(event, || new);
        self.stage = next;
    }

    /// The seat has shown that no card which it knows is above `ceiling`.
    #[inline]
    fn lower(&mut self, seat: Seat, ceiling: u8) {
        for clue in self.clues.display_mut(seat) {
            clue.ceiling =
                clue.ceiling.min(select_unpredictable(clue.is_known_to(seat), ceiling, u8::MAX));
        }
    }

    /// The seat has discarded what it took for its worst card. Returns what it took that for.
    fn give_up(&mut self, seat: Seat, slot: Slot, replaced: Card) -> u8 {
        let was_known = self.clues[Place::new(seat, slot)].is_known_to(seat);
        let worth = select_unpredictable(
            was_known & replaced.number().is_some(),
            replaced.index() as u8,
            6,
        );
        self.lower(seat, worth);
        self.top = replaced;
        worth
    }

    #[inline(always)]
    fn note_style(&mut self, game: &BeaverGang, event: &Event) {
        let (seat, style) = match *event {
            Event::Took { seat, card, .. } if card.index() > 7 => (seat, Style::Careless),
            Event::Took { seat, card, .. } if card.index() > HIGHEST_TAKE.into() => {
                (seat, Style::Bold)
            }
            Event::Discarded { seat, card: Card::DRAW_TWICE } => (seat, Style::Bold),
            Event::Exchanged { seat, other, other_slot, .. } => {
                let is_plain = other == seat.left(game.players()) && other_slot == Slot::new(0);
                (seat, if is_plain { Style::Plain } else { Style::Bold })
            }
            Event::Passed { seat } if self.passes[seat.index()] >= PATIENT_PASSES => {
                (seat, Style::Patient)
            }
            _ => return,
        };
        self.styles[seat.index()] = self.styles[seat.index()].max(style);
    }
}
