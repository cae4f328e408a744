//! Learning which of the playouts' habits each seat is most like.

use cardlab_engine::Game;
use cardlab_engine::beaver_gang::{BeaverGang, Card, Event};

use super::Heuristic;
use super::habits::Habit;
use super::heuristic::TAKES;
use super::memory::Thumb;
use crate::tune::t;

#[derive(Clone, Copy, Debug, Default)]
struct Conduct {
    /// Choices that `heuristic` never makes, whatever its cards.
    departures: u32,
    /// Choices that no careful player makes.
    blunders: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Watch {
    players: usize,
    seats: [Conduct; 6],
}

impl Watch {
    pub fn new(game: &BeaverGang) -> Self {
        Self { players: game.players(), seats: Default::default() }
    }

    pub fn observe(&mut self, event: &Event) {
        match *event {
            Event::Exchanged { seat, other, other_slot, .. }
                if other != seat.left(self.players) || other_slot.index() != 0 =>
            {
                self.seats[seat.index()].departures += 1;
            }
            Event::Discarded { seat, card: Card::DRAW_TWICE } => {
                self.seats[seat.index()].departures += 1
            }
            Event::Took { seat, card, .. } if card.index() > TAKES.into() => {
                self.seats[seat.index()].departures += 1;
                self.seats[seat.index()].blunders += u32::from(card.index() > 6);
            }
            _ => {}
        }
    }

    pub fn habit(&self, seat: usize, thumb: Thumb) -> Habit {
        match self.seats[seat].departures + t(15, 0.0) as u32 {
            0 => Habit::Heuristic(Heuristic::default()),
            _ => Habit::Thumb(Thumb {
                knock: t(16, thumb.knock.into()) as u8,
                knock_lead: t(17, thumb.knock_lead.into()) as u8,
                ..thumb
            }),
        }
    }

    /// For each seat, how likely a choice against the model of the inference is.
    pub fn slips(&self) -> [f32; 6] {
        self.seats.map(|conduct| match conduct {
            Conduct { blunders: 1.., .. } => 0.9,
            Conduct { departures: 1.., .. } => t(18, 0.15),
            _ => t(19, 0.05),
        })
    }
}
