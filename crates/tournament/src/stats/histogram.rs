//! Whole numbers in narrow bins, which add up to the same in any order.

use serde::{Deserialize, Serialize};

/// The numbers of one bin have these leading bits in common.
const LEADING_BITS: u32 = 4;

/// The bins that have any number, from the lowest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram(Vec<Bin>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Bin {
    least: i64,
    most: i64,
    count: u64,
    sum: i128,
}

impl Bin {
    fn key(&self) -> i64 {
        let width = 1
            << (u64::BITS - self.least.unsigned_abs().leading_zeros()).saturating_sub(LEADING_BITS);
        self.least / width * width
    }
}

impl Histogram {
    pub fn add(&mut self, value: i64) {
        self.add_bin(Bin { least: value, most: value, count: 1, sum: value.into() });
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|&bin| self.add_bin(bin));
    }

    fn add_bin(&mut self, new: Bin) {
        match self.0.binary_search_by_key(&new.key(), Bin::key) {
            Err(place) => self.0.insert(place, new),
            Ok(place) => {
                let bin = &mut self.0[place];
                bin.least = bin.least.min(new.least);
                bin.most = bin.most.max(new.most);
                bin.count += new.count;
                bin.sum += new.sum;
            }
        }
    }

    pub(super) fn count(&self) -> u64 {
        self.0.iter().map(|bin| bin.count).sum()
    }

    pub(super) fn sum(&self) -> i128 {
        self.0.iter().map(|bin| bin.sum).sum()
    }

    /// Values, each with a count. A bin's count is shared between its ends so that its sum stays. That
    /// spreads the numbers a little, and never narrows them.
    pub(super) fn points(&self) -> Vec<(f64, f64)> {
        let ends = |&Bin { least, most, count, sum }: &Bin| {
            let above_least = (sum - i128::from(least) * i128::from(count)) as f64;
            let at_most = above_least / (most - least).max(1) as f64;
            [(least as f64, count as f64 - at_most), (most as f64, at_most)]
        };
        self.0.iter().flat_map(ends).filter(|&(_, count)| count > 0.0).collect()
    }
}

#[test]
fn it_keeps_the_sum_and_hardly_widens_the_spread_in_any_order() {
    let mut rng = cardlab_engine::Rng::new(1);
    let values = Vec::from_iter((0..5000).map(|_| rng.below(90_000) as i64 - 30_000));
    let of = |values: &[i64]| {
        let mut histogram = Histogram::default();
        values.iter().for_each(|&value| histogram.add(value));
        histogram
    };
    let mut merged = of(&values[700..]);
    merged.merge(&of(&values[..700]));
    assert_eq!(merged, of(&values));
    let ratio = |power: i32| {
        let binned: f64 =
            merged.points().iter().map(|(value, count)| count * value.powi(power)).sum();
        binned / values.iter().map(|&value| (value as f64).powi(power)).sum::<f64>()
    };
    assert!((ratio(0) - 1.0).abs() < 1e-9 && (ratio(1) - 1.0).abs() < 1e-9);
    assert!((1.0..1.005).contains(&ratio(2)), "{}", ratio(2));
}
