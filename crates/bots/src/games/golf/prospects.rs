//! What a grid is expected to score, given the cards that may still turn up.

use cardlab_engine::golf::{Card, Counts, Grid, Slot, View};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x8};
use std::hint::select_unpredictable;

/// The look of a face-down card.
pub(super) const BACK: usize = Card::KINDS;
/// The looks, with room to fill a vector.
const LOOKS: usize = Grid::LOOKS.next_power_of_two();

/// A number for each look.
type ByLook = [f32; LOOKS];

/// The score of a column of two face-up cards.
static COLUMNS: [ByLook; LOOKS] = {
    let mut columns = [[0.0; LOOKS]; LOOKS];
    let mut cell = 0;
    while cell < Card::KINDS.pow(2) {
        let (one, other) = (cell / Card::KINDS, cell % Card::KINDS);
        columns[one][other] = Card::from_index(one).beside(Card::from_index(other)) as f32;
        cell += 1;
    }
    columns
};

/// The points of each rank, and none for a back.
pub(super) const POINTS: [i8; LOOKS] = {
    let mut points = [0; LOOKS];
    let mut rank = 0;
    while rank < Card::KINDS {
        points[rank] = Card::from_index(rank).points() as i8;
        rank += 1;
    }
    points
};

/// Expected scores, pairs included. The lanes repeat this arithmetic step by step, to round alike.
#[derive(Clone, Copy, Debug)]
pub struct Prospects<S> {
    simd: S,
    /// The expected score of a column with a face-down card, by the look of its other one.
    beside_back: ByLook,
    /// What the next card of the draw pile may be.
    draws: Counts,
}

/// The count of each rank, and then zeros.
#[inline(always)]
fn copies<S: Simd>(simd: S, cards: Counts) -> f32x16<S> {
    // Each lane masks its four bits, and a product then scales them down. Not all levels can shift by lane.
    let masks = i32x8::from_fn(simd, |lane| 15 << (4 * lane));
    let low = i32x8::splat(simd, cards.bits() as i32) & masks;
    let high = i32x8::splat(simd, (cards.bits() >> 32) as i32) & masks;
    let masked: f32x16<S> = low.combine(high).to_float();
    // Eight of the eighth rank look like a negative number.
    masked.abs() * f32x16::from_fn(simd, |lane| 1.0 / (1u32 << (4 * (lane % 8))) as f32)
}

impl<S: Simd> Prospects<S> {
    /// The prospects of a seat that forgets nothing.
    #[inline(always)]
    pub fn of(simd: S, view: &View) -> Self {
        let draws = Some(view.draw_pool()).filter(|_| view.pile_size() > 0);
        Self::new(simd, view.face_down_pool(), draws.unwrap_or(view.buried()))
    }

    /// A face-down card is any of `pool`, and a drawn one any of `draws`.
    #[inline(always)]
    pub(super) fn new(simd: S, pool: Counts, draws: Counts) -> Self {
        let size = pool.len().max(1) as f32;
        let copies = copies(simd, pool);
        let points = f32x16::from_fn(simd, |look| POINTS[look].into());
        let mean = (points * copies).reduce_sum() / size;
        let pairs = (points * copies * (copies - 1.0)).reduce_sum();
        let two_backs = 2.0 * (mean - pairs / (size * (size - 1.0).max(1.0)));
        // In a pair, neither card scores.
        let one_back = points * (f32x16::splat(simd, 1.0) - copies * 2.0 / size) + mean;
        let is_back = f32x16::from_fn(simd, |look| look as f32).simd_eq(BACK as f32);
        let beside_back = is_back.select(f32x16::splat(simd, two_backs), one_back).to_array();
        Self { simd, beside_back, draws }
    }

    /// The expected score of a column with this `look`, by the rank of its other card.
    #[inline(always)]
    fn beside(&self, look: usize) -> &ByLook {
        select_unpredictable(look == BACK, &self.beside_back, &COLUMNS[look % LOOKS])
    }

    /// The expected score of the column of `slot`.
    #[inline(always)]
    fn column(&self, grid: Grid, slot: Slot) -> f32 {
        let (one, other) = (grid.look(slot), grid.look(slot.partner()));
        self.beside(one.max(other))[one.min(other) % LOOKS]
    }

    /// What `grid` is expected to score as it lies.
    #[inline(always)]
    pub fn score(&self, grid: Grid) -> f32 {
        let [left, middle, right] = Slot::UPPER;
        self.column(grid, left) + self.column(grid, middle) + self.column(grid, right)
    }

    /// By how much that falls if `card` goes into `slot`.
    #[inline(always)]
    pub fn gain(&self, grid: Grid, slot: Slot, card: Card) -> f32 {
        self.column(grid, slot) - self.beside(grid.look(slot.partner()))[card.index() % LOOKS]
    }

    /// The first slot in which `card` gains most, and that gain.
    #[inline(always)]
    pub fn best_slot(&self, grid: Grid, card: Card) -> (Slot, f32) {
        let mut best = (Slot::default(), f32::MIN);
        for slot in Slot::ALL {
            let gain = self.gain(grid, slot, card);
            best.0 = select_unpredictable(gain > best.1, slot, best.0);
            best.1 = higher(gain, best.1);
        }
        best
    }

    /// By rank, what a card gains in its best slot, or 0 if it is better discarded.
    #[inline(always)]
    pub fn best_gains(&self, grid: Grid) -> f32x16<S> {
        let mut gains = f32x16::splat(self.simd, 0.0);
        for slot in Slot::ALL {
            let now = f32x16::splat(self.simd, self.column(grid, slot));
            gains = gains
                .max(now - f32x16::from_slice(self.simd, self.beside(grid.look(slot.partner()))));
        }
        gains
    }

    /// What a drawn card is expected to gain, if it is kept only where it does.
    #[inline(always)]
    pub fn gain_of_drawing(&self, grid: Grid) -> f32 {
        let gains = (self.best_gains(grid) * copies(self.simd, self.draws)).to_array();
        gains[..Card::KINDS].iter().sum::<f32>() / self.draws.len().max(1) as f32
    }
}

/// Whether `slot` is the first of its kind: two are alike if they and their partners look the same.
#[inline(always)]
pub fn is_distinct(grid: Grid, slot: Slot) -> bool {
    let looks = |slot: Slot| grid.look(slot) * LOOKS + grid.look(slot.partner());
    let earlier = Slot::ALL[..slot.index()].iter();
    earlier.fold(true, |is_first, &other| is_first & (looks(other) != looks(slot)))
}

/// One instruction, where `f32::max` would look out for NaN.
#[inline(always)]
fn higher(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

#[test]
fn a_column_is_expected_to_score_the_mean_of_all_its_ways() {
    let cards = ["2", "2", "2", "K", "9", "9", "J", "A"].map(|rank| rank.parse::<Card>().unwrap());
    let mut pool = Counts::default();
    cards.iter().for_each(|&card| pool.add(card));
    let prospects = Prospects::new(crate::plain_token(), pool, pool);
    for shown in Card::all() {
        let sum: i32 = cards.iter().map(|card| card.beside(shown)).sum();
        assert!((prospects.beside_back[shown.index()] - sum as f32 / 8.0).abs() < 1e-5);
    }
    let pairs = (0..8).flat_map(|one| (0..one).map(move |other| cards[one].beside(cards[other])));
    assert!((prospects.beside_back[BACK] - pairs.sum::<i32>() as f32 / 28.0).abs() < 1e-5);
}
