//! Learning what kind of player each seat is, from what all seats see.

use cardlab_engine::beaver_gang::{BeaverGang, Card, Event, MAX_SEATS, PerPlace, Place, Slot};
use cardlab_engine::{Game, Seat};

use crate::games::beaver_gang::heuristic::{Heuristic, TAKES, UNKNOWN};
use crate::games::beaver_gang::lanes::lane_policies::LanePolicy;
use crate::games::beaver_gang::memory::{POINT, Thumb};
use crate::games::beaver_gang::worlds::inference::Model;

/// The kinds of player. A seat only ever moves down this list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    #[default]
    Unknown,
    /// It minds its own display, and waits for a low sum, as `heuristic` does.
    Patient,
    /// It goes for the others' good cards, and knocks as soon as it seems ahead.
    Bold,
    /// Its choices say nothing about its cards.
    Careless,
}

/// A seat that passes so often in one round is patient.
const PATIENT_PASSES: u8 = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    players: usize,
    kinds: [Kind; MAX_SEATS],
    /// The watching seat, whose own play is no evidence.
    own: Option<Seat>,
    passes: [u8; MAX_SEATS],
    /// For each slot, whether `heuristic` would know its card.
    known: PerPlace<bool>,
    /// The knocker, and the part of its sum that has come to light.
    knock: Option<(Seat, u8)>,
    /// Where the cards that it knew at its knock are now.
    knocked_on: PerPlace<bool>,
}

impl Watch {
    pub fn new(game: &BeaverGang) -> Self {
        Self { players: game.players(), ..Self::default() }
    }

    pub fn observe(&mut self, event: &Event) {
        match *event {
            Event::RoundStarted { .. } => {
                if let Some((seat, sum)) = self.knock.take() {
                    self.learn(
                        seat,
                        if sum <= Heuristic::default().knock { Kind::Patient } else { Kind::Bold },
                    );
                }
                self.known = PerPlace::from_fn(|place| place.slot.is_outer());
                self.passes = [0; MAX_SEATS];
            }
            Event::Looked { seat, .. } => self.own = Some(seat),
            Event::Peeked { seat, slot } => self.known[Place::new(seat, slot)] = true,
            Event::Kept { seat, slot, replaced } => self.reveal(seat, slot, replaced),
            Event::Took { seat, slot, card, replaced } => {
                self.reveal(seat, slot, replaced);
                if card.index() > TAKES.into() {
                    self.learn(seat, if card.index() > 7 { Kind::Careless } else { Kind::Bold });
                }
            }
            Event::Discarded { seat, card: Card::DRAW_TWICE } => self.learn(seat, Kind::Bold),
            Event::Exchanged { seat, slot, other, other_slot } => {
                let given = Place::new(seat, slot);
                let taken = Place::new(other, other_slot);
                self.known[given] = false;
                self.known[taken] = false;
                if other != seat.left(self.players) || other_slot.index() != 0 {
                    self.learn(seat, Kind::Bold);
                }
            }
            Event::Passed { seat } => {
                self.passes[seat.index()] = self.passes[seat.index()].saturating_add(1);
                if self.passes[seat.index()] == PATIENT_PASSES {
                    self.learn(seat, Kind::Patient);
                }
            }
            Event::Knocked { seat } => {
                self.knocked_on =
                    PerPlace::from_fn(|place| place.owner == seat && self.known[place]);
                let known = self.knocked_on.iter().filter(|&&known| known).count() as u8;
                self.knock = Some((seat, (Slot::NUM as u8 - known) * UNKNOWN));
            }
            Event::Shown { seat, display } => Slot::ALL
                .into_iter()
                .for_each(|slot| self.reveal(seat, slot, display[slot.index()])),
            _ => {}
        }
        self.known.follow(event, || true);
        self.knocked_on.follow(event, || false);
    }

    fn learn(&mut self, seat: Seat, kind: Kind) {
        if self.own != Some(seat) {
            self.kinds[seat.index()] = self.kinds[seat.index()].max(kind);
        }
    }

    fn reveal(&mut self, seat: Seat, slot: Slot, card: Card) {
        if let (true, Some((_, sum))) =
            (std::mem::take(&mut self.knocked_on[Place::new(seat, slot)]), &mut self.knock)
        {
            *sum += card.number().unwrap_or(UNKNOWN);
        }
    }

    /// A seat that has shown no more than patience is taken to be like the boldest at the table,
    /// and before anything is known, bold: that is the cheaper mistake.
    fn table_kind(&self) -> Kind {
        if self.kinds.into_iter().max() == Some(Kind::Patient) { Kind::Patient } else { Kind::Bold }
    }

    /// Whether the other seats are all taken for bold ones.
    pub fn is_bold(&self) -> bool {
        self.table_kind() == Kind::Bold && !self.kinds.contains(&Kind::Careless)
    }

    fn kind(&self, seat: usize) -> Kind {
        self.kinds[seat].max(self.table_kind())
    }

    /// How `seat` plays in playouts.
    pub fn lane_policy(&self, seat: usize, thumb: Thumb) -> LanePolicy {
        match self.kind(seat) {
            Kind::Patient => LanePolicy::Heuristic(Heuristic::default()),
            _ => LanePolicy::Thumb(Thumb { knock_lead: POINT, ..thumb }),
        }
    }

    /// How the watching seat does: among patient players it can afford to wait for a long lead.
    pub fn own_lane_policy(&self, thumb: Thumb) -> LanePolicy {
        let knock_lead =
            if self.table_kind() == Kind::Patient { 8 * POINT } else { thumb.knock_lead };
        LanePolicy::Thumb(Thumb { knock_lead, ..thumb })
    }

    /// How each seat's choices are read.
    pub fn models(&self) -> [Model; MAX_SEATS] {
        std::array::from_fn(|seat| match self.kind(seat) {
            Kind::Patient => Model { slip: 0.05, knocks: (10.0, 11.0) },
            Kind::Careless => Model { slip: 0.9, knocks: (0.0, 80.0) },
            _ => Model { slip: 0.1, knocks: (12.0, 19.0) },
        })
    }
}
