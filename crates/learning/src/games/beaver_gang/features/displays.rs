//! What the deciding seat makes of each display.

use std::hint::select_unpredictable;

use cardlab_engine::Seat;
use cardlab_engine::beaver_gang::{Card, Place, Slot, View};

use super::clues::{CODES, History, MEAN, POINT};

/// The numbers, and all specials as one.
pub(super) const FACES: usize = 11;
/// A card is a face, which its owner knows or not, or else a clue.
pub(super) const LOOKS: usize = 2 * FACES + CODES;

/// What the deciding seat makes of one card. Guesses sort by their estimates.
#[derive(Clone, Copy, Default)]
pub(super) struct Guess(i32);

impl Guess {
    /// No card. Its estimate is below any other.
    const NONE: Self = Self(i32::MIN);

    #[inline(always)]
    fn new(estimate: i32, look: usize, slot: Slot) -> Self {
        Self(estimate << 16 | (look as i32) << 8 | slot.index() as i32)
    }

    /// In quarter points.
    #[inline(always)]
    pub fn estimate(self) -> i32 {
        self.0 >> 16
    }

    #[inline(always)]
    pub fn look(self) -> usize {
        usize::from((self.0 >> 8) as u8)
    }

    /// Its look, or `otherwise` if it is no card.
    #[inline(always)]
    pub fn look_or(self, otherwise: usize) -> usize {
        select_unpredictable(self.0 < 0, otherwise, self.look())
    }

    #[inline(always)]
    pub fn slot(self) -> Slot {
        Slot::new(self.0 as usize % Slot::NUM)
    }
}

/// A seat's cards, the lowest first. Nothing here branches on a card, which could not be predicted.
#[derive(Clone, Copy, Default)]
pub(super) struct Display {
    pub guesses: [Guess; Slot::NUM],
    /// That of the estimates.
    pub sum: i32,
}

impl Display {
    #[inline(always)]
    pub fn of(view: &View, history: &History, owner: Seat) -> Self {
        let mut display = Self::default();
        for (guess, slot) in display.guesses.iter_mut().zip(Slot::ALL) {
            let card = view.card(owner, slot);
            let face = card.map_or(FACES, Card::index).min(FACES - 1);
            let estimate = select_unpredictable(face < FACES - 1, POINT * face as i32, MEAN);
            let seen = Guess::new(
                estimate,
                2 * face + usize::from(view.has_seen(owner, owner, slot)),
                slot,
            );
            let clue = history.clues[Place::new(owner, slot)];
            let unseen = Guess::new(clue.estimate(), 2 * FACES + clue.code(owner), slot);
            *guess = select_unpredictable(card.is_some(), seen, unseen);
            display.sum += guess.estimate();
        }
        for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            let (a, b) = (display.guesses[low], display.guesses[high]);
            display.guesses[low] = Guess(a.0.min(b.0));
            display.guesses[high] = Guess(a.0.max(b.0));
        }
        display
    }

    /// Its worst seen card, and its worst unseen one. Either may be no card.
    #[inline(always)]
    pub fn worst(&self) -> [Guess; 2] {
        let mut worst = [Guess::NONE; 2];
        for guess in self.guesses {
            let is_seen = guess.look() < 2 * FACES;
            worst[0] = select_unpredictable(is_seen, guess, worst[0]);
            worst[1] = select_unpredictable(is_seen, worst[1], guess);
        }
        worst
    }
}
