//! What a grid is expected to score, given the cards that may still turn up.

use cardlab_engine::golf::{Card, Counts, Grid, Slot, View};

/// The look of a face-down card.
const BACK: usize = Card::KINDS;

/// Expected scores, pairs included.
#[derive(Clone, Copy, Debug)]
pub struct Prospects {
    /// The expected score of a column with a face-down card, by the look of its other one.
    beside_back: [f32; Grid::LOOKS],
    /// What the next card of the draw pile may be.
    draws: Counts,
}

impl Prospects {
    /// The prospects of a seat that forgets nothing.
    #[inline]
    pub fn of(view: &View) -> Self {
        let draws = Some(view.draw_pool()).filter(|_| view.pile_size() > 0);
        Self::new(view.face_down_pool(), draws.unwrap_or(view.buried()))
    }

    /// A face-down card is any of `pool`, and a drawn one any of `draws`.
    #[inline]
    pub(super) fn new(pool: Counts, draws: Counts) -> Self {
        let size = pool.len().max(1) as f32;
        let mut beside_back = [0.0; Grid::LOOKS];
        let mut sum = 0;
        let mut pairs = 0;
        for card in Card::all() {
            let copies = pool.of(card) as i32;
            sum += card.points() * copies;
            pairs += card.points() * copies * (copies - 1);
        }
        let mean = sum as f32 / size;
        for card in Card::all() {
            // In a pair, neither card scores.
            let paired = 2.0 * pool.of(card) as f32 / size;
            beside_back[card.index()] = card.points() as f32 * (1.0 - paired) + mean;
        }
        beside_back[BACK] = 2.0 * (mean - pairs as f32 / (size * (size - 1.0).max(1.0)));
        Self { beside_back, draws }
    }

    #[inline(always)]
    fn column(&self, one: Option<Card>, other: Option<Card>) -> f32 {
        match (one, other) {
            (Some(one), Some(other)) => one.beside(other) as f32,
            _ => self.beside_back[one.or(other).map_or(BACK, Card::index)],
        }
    }

    /// What `grid` is expected to score as it lies.
    #[inline]
    pub fn score(&self, grid: Grid) -> f32 {
        Slot::UPPER.map(|slot| self.column(grid.card(slot), grid.card(slot.partner()))).iter().sum()
    }

    /// By how much that falls if `card` goes into `slot`.
    #[inline(always)]
    pub fn gain(&self, grid: Grid, slot: Slot, card: Card) -> f32 {
        let partner = grid.card(slot.partner());
        self.column(grid.card(slot), partner) - self.column(Some(card), partner)
    }

    /// The first slot in which `card` gains most, and that gain.
    #[inline]
    pub fn best_slot(&self, grid: Grid, card: Card) -> (Slot, f32) {
        let gains = Slot::ALL.map(|slot| (slot, self.gain(grid, slot, card)));
        gains.into_iter().fold(gains[0], |best, next| if next.1 > best.1 { next } else { best })
    }

    /// What a drawn card is expected to gain, if it is kept only where it does.
    #[inline]
    pub fn gain_of_drawing(&self, grid: Grid) -> f32 {
        let mut gains = [0.0f32; Card::KINDS];
        for slot in Slot::ALL {
            let partner = grid.card(slot.partner());
            let now = self.column(grid.card(slot), partner);
            for (best, card) in gains.iter_mut().zip(Card::all()) {
                *best = best.max(now - self.column(Some(card), partner));
            }
        }
        let total: f32 =
            Card::all().map(|card| self.draws.of(card) as f32 * gains[card.index()]).sum();
        total / self.draws.len().max(1) as f32
    }

    /// One slot of each kind: two are alike if they and their partners look the same.
    #[inline]
    pub fn distinct_slots(grid: Grid) -> impl Iterator<Item = Slot> + Clone {
        let looks = move |slot: Slot| (grid.look(slot), grid.look(slot.partner()));
        let is_first = move |slot: &Slot| {
            Slot::ALL[..slot.index()].iter().all(|&earlier| looks(earlier) != looks(*slot))
        };
        Slot::ALL.into_iter().filter(is_first)
    }
}

#[test]
fn a_column_is_expected_to_score_the_mean_of_all_its_ways() {
    let cards = ["2", "2", "2", "K", "9", "9", "J", "A"].map(|rank| rank.parse::<Card>().unwrap());
    let mut pool = Counts::default();
    cards.iter().for_each(|&card| pool.add(card));
    let prospects = Prospects::new(pool, pool);
    for shown in Card::all() {
        let sum: i32 = cards.iter().map(|card| card.beside(shown)).sum();
        assert!((prospects.column(Some(shown), None) - sum as f32 / 8.0).abs() < 1e-5);
    }
    let pairs = (0..8).flat_map(|one| (0..one).map(move |other| cards[one].beside(cards[other])));
    assert!((prospects.column(None, None) - pairs.sum::<i32>() as f32 / 28.0).abs() < 1e-5);
}
