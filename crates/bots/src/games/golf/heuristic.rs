//! The fixed baseline. With its default parameter its play never changes.

use cardlab_engine::golf::{Action, Card, Golf, Grid, Legal, Slot, Stage, View};
use cardlab_engine::{Actions, Rng};

use crate::api::Policy;

/// What a face-down card counts.
pub(super) const FACE_DOWN: i32 = 5;

/// The looks of a slot, with room to spare the checks of an index.
const LOOKS: usize = Grid::LOOKS.next_power_of_two();

/// The worth of a column whose slots have these looks.
const fn worth(one: usize, other: usize) -> i32 {
    const fn count(look: usize) -> i32 {
        if look < Card::KINDS { Card::from_index(look).points() } else { FACE_DOWN }
    }
    if one == other && one < Card::KINDS { 0 } else { count(one) + count(other) }
}

/// A gain and its slot as one number, which is higher for more gain, and then for a lower slot.
const fn merit(gain: i32, slot: i32) -> i32 {
    gain * 8 + 7 - slot
}

/// A card's best merit in the first column, by the card and that column's two looks.
static MERITS: [[[i16; LOOKS]; LOOKS]; LOOKS] = {
    let mut merits = [[[0; LOOKS]; LOOKS]; LOOKS];
    let mut cell = 0;
    while cell < LOOKS.pow(3) {
        let card = cell / LOOKS / LOOKS;
        let upper = cell / LOOKS % LOOKS;
        let lower = cell % LOOKS;
        let above = merit(worth(upper, lower) - worth(card, lower), 0);
        let below = merit(worth(upper, lower) - worth(upper, card), 3);
        merits[card][upper][lower] = if above > below { above } else { below } as i16;
        cell += 1;
    }
    merits
};

/// The `heuristic` bot, which looks only at its own grid.
#[derive(Clone, Copy, Debug)]
pub struct Heuristic {
    pub(super) take: i32,
}

impl Heuristic {
    pub(super) const TAKE: i32 = 3;

    /// The bot that takes the top discard if that gains at least `take` points.
    pub fn taking_at(take: i32) -> Self {
        Self { take }
    }
}

impl Default for Heuristic {
    fn default() -> Self {
        Self::taking_at(Self::TAKE)
    }
}

/// The first slot in which `card` gains most, and that gain.
#[inline(always)]
fn best_slot(grid: Grid, card: Card) -> (Slot, i32) {
    let merits = &MERITS[card.index() % LOOKS];
    let in_column = |upper: Slot| {
        i32::from(merits[grid.look(upper)][grid.look(upper.partner())]) - upper.index() as i32
    };
    let [left, middle, right] = Slot::UPPER;
    let best = in_column(left).max(in_column(middle)).max(in_column(right));
    (Slot::new(7 - (best & 7) as usize), best >> 3)
}

impl Policy<Golf> for Heuristic {
    #[inline(always)]
    fn act(&self, _game: &Golf, view: &View, legal: Legal, _rng: &mut Rng) -> Action {
        let grid = view.own_grid();
        match view.held() {
            Some(card) => match best_slot(grid, card) {
                (slot, 1..) => Action::Keep(slot),
                _ => Action::Discard,
            },
            None if view.stage() == Stage::Start => match best_slot(grid, view.top()) {
                (slot, gain) if gain >= self.take => Action::Take(slot),
                _ => Action::Draw,
            },
            None => legal.get(0),
        }
    }
}
