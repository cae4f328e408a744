//! What the blocks of one line-up say, as exact sums.

use cardlab_engine::WIN;

use crate::stats::Moments;

/// Some bots at one table. A *place* is an index into its `bots`, and a place's *surplus* is its
/// wins in a block beyond par, which is one for each of its seats.
#[derive(Clone, Debug)]
pub struct Lineup {
    /// Their numbers among all bots.
    pub bots: Vec<usize>,
    /// How many seats each has.
    pub seats: Vec<u64>,
    pub blocks: u64,
    /// The sums of its [`observations`](Self::observations), in their order.
    pub sums: Vec<Moments>,
}

impl Lineup {
    /// How many sums so many places have.
    pub fn sums_of(places: usize) -> usize {
        places * (places + 1) / 2
    }

    /// What one block adds to the sums: each place's `surplus`, and each pair's together, whose
    /// squares give their products.
    pub fn observations(surplus: &[i64]) -> impl Iterator<Item = i64> {
        surplus.iter().enumerate().flat_map(|(place, &own)| {
            surplus[..place].iter().map(move |other| own + other).chain([own])
        })
    }

    pub(super) fn places(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.bots.iter().copied().enumerate()
    }

    /// Also the games of a block.
    pub(super) fn players(&self) -> f64 {
        self.seats.iter().sum::<u64>() as f64
    }

    pub(super) fn games(&self) -> f64 {
        self.blocks as f64 * self.players()
    }

    pub(super) fn surplus(&self, place: usize) -> &Moments {
        &self.sums[Self::sums_of(place) + place]
    }

    pub(super) fn wins(&self, place: usize) -> f64 {
        let par = i128::from(self.blocks * self.seats[place]) * i128::from(WIN);
        (par + self.surplus(place).sum()) as f64 / f64::from(WIN)
    }

    /// Each place's chance to win a game, if the bots have these logarithms of strength.
    pub(super) fn chances(&self, strengths: &[f64]) -> Vec<f64> {
        let weight =
            |(place, bot): (usize, usize)| self.seats[place] as f64 * libm::exp(strengths[bot]);
        let total: f64 = self.places().map(weight).sum();
        self.places().map(|each| weight(each) / total).collect()
    }

    /// The sum over blocks of the product of two places' distances from the wins that `chances`
    /// predict.
    pub(super) fn scatter(&self, a: usize, b: usize, chances: &[f64]) -> f64 {
        let win = f64::from(WIN);
        let squares = |moments: &Moments| moments.squares_about(0, self.blocks);
        let products = match a == b {
            true => squares(self.surplus(a)),
            false => {
                let pair = &self.sums[Self::sums_of(a.max(b)) + a.min(b)];
                (squares(pair) - squares(self.surplus(a)) - squares(self.surplus(b))) / 2
            }
        };
        let sum = |place| self.surplus(place).sum() as f64 / win;
        let predicted = |place: usize| self.players() * chances[place] - self.seats[place] as f64;
        products as f64 / (win * win) - predicted(a) * sum(b) - predicted(b) * sum(a)
            + self.blocks as f64 * predicted(a) * predicted(b)
    }
}

/// The covariance of two places' wins in one game without ties.
pub(super) fn covariance(a: usize, b: usize, chances: &[f64]) -> f64 {
    chances[a] * (f64::from(a == b) - chances[b])
}
