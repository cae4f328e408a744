//! The fixed baseline. With its default parameter its play never changes.

use cardlab_engine::golf::{Action, Card, Golf, Grid, Legal, Slot, Stage, View};
use cardlab_engine::{Actions, Rng};

use crate::api::Policy;

/// What a face-down card counts.
const FACE_DOWN: i32 = 5;

/// The worth of a column, by the looks of its two slots.
static COLUMNS: [[i8; Grid::LOOKS]; Grid::LOOKS] = {
    const fn worth(look: usize) -> i32 {
        if look < Card::KINDS { Card::from_index(look).points() } else { FACE_DOWN }
    }
    let mut columns = [[0; Grid::LOOKS]; Grid::LOOKS];
    let mut cell = 0;
    while cell < Grid::LOOKS * Grid::LOOKS {
        let (one, other) = (cell / Grid::LOOKS, cell % Grid::LOOKS);
        let is_pair = one == other && one < Card::KINDS;
        columns[one][other] = if is_pair { 0 } else { (worth(one) + worth(other)) as i8 };
        cell += 1;
    }
    columns
};

/// The `heuristic` bot, which looks only at its own grid.
#[derive(Clone, Copy, Debug)]
pub struct Heuristic {
    take: i32,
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
    // The slot is in the low bits, so that one maximum finds both without a branch.
    let ranked = Slot::ALL.map(|slot| {
        let beside = &COLUMNS[grid.look(slot.partner())];
        let gain = i32::from(beside[grid.look(slot)] - beside[card.index()]);
        gain << 3 | (7 - slot.index() as i32)
    });
    let best = ranked.into_iter().fold(i32::MIN, i32::max);
    (Slot::new(7 - (best & 7) as usize), best >> 3)
}

impl Policy<Golf> for Heuristic {
    #[inline(always)]
    fn act(&self, _game: &Golf, view: &View, legal: Legal, _rng: &mut Rng) -> Action {
        let grid = view.grid(view.seat());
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
