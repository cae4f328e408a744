//! Ratios whose names are not known beforehand.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Ratio;

/// A ratio for each key. In a block that lacks a key, that key's sum is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyedRatios {
    /// That of a key which no block has had.
    absent: Ratio,
    ratios: BTreeMap<String, Ratio>,
}

impl KeyedRatios {
    /// Adds a block of `count` cases, with these `sums`.
    pub fn add(&mut self, sums: BTreeMap<String, i64>, count: i64) {
        let ratio = |sum| {
            let mut ratio = Ratio::default();
            ratio.add(sum, count);
            ratio
        };
        let ratios = sums.into_iter().map(|(key, sum)| (key, ratio(sum))).collect();
        self.merge(&Self { absent: ratio(0), ratios });
    }

    pub fn merge(&mut self, other: &Self) {
        for key in other.ratios.keys() {
            self.ratios.entry(key.clone()).or_insert(self.absent);
        }
        for (key, ratio) in &mut self.ratios {
            ratio.merge(other.ratios.get(key).unwrap_or(&other.absent));
        }
        self.absent.merge(&other.absent);
    }

    /// The number of cases.
    pub fn count(&self) -> u64 {
        self.absent.count()
    }

    pub fn get(&self, key: &str) -> Option<&Ratio> {
        self.ratios.get(key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Ratio)> {
        self.ratios.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_key_counts_as_zero_in_any_order() {
        let blocks = [("a", 3, 2), ("b", 5, 1), ("a", 4, 3)];
        let keyed = |order: [usize; 3]| {
            let mut keyed = KeyedRatios::default();
            for (key, sum, count) in order.map(|index| blocks[index]) {
                keyed.add([(key.to_owned(), sum)].into(), count);
            }
            keyed
        };
        let mut expected = Ratio::default();
        [(0, 2), (5, 1), (0, 3)].into_iter().for_each(|(sum, count)| expected.add(sum, count));
        assert_eq!(keyed([0, 1, 2]).get("b"), Some(&expected));
        assert_eq!(keyed([0, 1, 2]), keyed([1, 2, 0]));
    }
}
