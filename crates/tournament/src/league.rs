//! A league's matrix, its ranking and its cycles.

use crate::experiment::{FIELD, HERO};
use crate::{Interval, Results};

/// Each bot as one seat against a table of each other bot.
#[derive(Clone, Debug)]
pub struct League {
    /// The bots, best first.
    pub bots: Vec<String>,
    /// The win rate of the row's bot against a table of the column's.
    pub matrix: Vec<Vec<Option<Interval>>>,
    /// The win rate of a bot that is like the others.
    pub par: f64,
}

impl League {
    /// From each table's hero, field and hero's win rate.
    pub fn new(tables: &[(String, String, Interval)], players: usize) -> Self {
        let mut bots: Vec<String> =
            tables.iter().flat_map(|(hero, field, _)| [hero.clone(), field.clone()]).collect();
        bots.sort();
        bots.dedup();
        let arrange = |bots: Vec<String>| {
            let cell = |hero: &String, field: &String| {
                tables
                    .iter()
                    .find(|table| (&table.0, &table.1) == (hero, field))
                    .map(|table| table.2)
            };
            let matrix = bots
                .iter()
                .map(|hero| bots.iter().map(|field| cell(hero, field)).collect())
                .collect();
            Self { bots, matrix, par: 1.0 / players as f64 }
        };
        let by_name = arrange(bots);
        let mut order: Vec<usize> = (0..by_name.bots.len()).collect();
        order.sort_by(|&a, &b| by_name.rating(b).total_cmp(&by_name.rating(a)));
        arrange(order.into_iter().map(|bot| by_name.bots[bot].clone()).collect())
    }

    /// The league at the tables with these indices.
    pub fn of(results: &Results, tables: std::ops::Range<usize>) -> Self {
        let players = results.manifest.tables[tables.start].players();
        let pairing = |table| {
            let rows = results.rows_of(table);
            let [hero, field] =
                [HERO, FIELD].map(|role| rows.iter().find(|row| row.series() == role));
            Some((hero?.bot.clone(), field?.bot.clone(), hero?.win_rate))
        };
        Self::new(&tables.filter_map(pairing).collect::<Vec<_>>(), players)
    }

    /// A bot's mean win rate over all fields. Its own field counts as par, so that all bots are
    /// rated against the same ones.
    pub fn rating(&self, bot: usize) -> f64 {
        let rates: Vec<f64> =
            self.matrix[bot].iter().flatten().map(|rate| rate.estimate).chain([self.par]).collect();
        rates.iter().sum::<f64>() / rates.len() as f64
    }

    /// Whether `a` clearly does better among `b`s than `b` does among `a`s.
    fn beats(&self, a: usize, b: usize) -> bool {
        let bounds =
            |hero: usize, field: usize| self.matrix[hero][field].and_then(|rate| rate.bounds);
        bounds(a, b).zip(bounds(b, a)).is_some_and(|(ours, theirs)| ours.0 > theirs.1)
    }

    /// A shortest cycle through each bot that is on one and in none listed before, in words.
    pub fn cycles(&self) -> Vec<String> {
        let mut cycles: Vec<Vec<usize>> = Vec::new();
        for bot in 0..self.bots.len() {
            if !cycles.iter().any(|cycle| cycle.contains(&bot)) {
                cycles.extend(self.shortest_cycle(bot));
            }
        }
        let words = |cycle: Vec<usize>| {
            cycle.iter().map(|&bot| self.bots[bot].as_str()).collect::<Vec<_>>().join(" beats ")
        };
        cycles.into_iter().map(words).collect()
    }

    fn shortest_cycle(&self, start: usize) -> Option<Vec<usize>> {
        let (mut paths, mut is_reached) =
            (std::collections::VecDeque::from([vec![start]]), vec![false; self.bots.len()]);
        while let Some(path) = paths.pop_front() {
            for next in (0..self.bots.len()).filter(|&next| self.beats(path[path.len() - 1], next))
            {
                let longer = [&path[..], &[next]].concat();
                if next == start {
                    return Some(longer);
                } else if !std::mem::replace(&mut is_reached[next], true) {
                    paths.push_back(longer);
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn league(wins: &[(&str, &str)], radius: f64) -> League {
        let both = |&(a, b): &(&str, &str)| {
            [(a, b, 0.6), (b, a, 0.4)].map(|(hero, field, rate)| {
                (hero.to_owned(), field.to_owned(), Interval::around(rate, radius))
            })
        };
        League::new(&wins.iter().flat_map(both).collect::<Vec<_>>(), 2)
    }

    #[test]
    fn a_clear_cycle_is_pointed_out() {
        let wins = [("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")];
        assert_eq!(league(&wins, 0.01).cycles().len(), 1);
        assert!(league(&wins, 0.01).cycles()[0].contains("rock beats scissors"));
        assert!(league(&wins, 0.2).cycles().is_empty());
    }

    #[test]
    fn a_chain_is_ranked_in_order() {
        let league = league(&[("c", "b"), ("b", "a"), ("c", "a")], 0.01);
        assert_eq!(league.bots, ["c", "b", "a"]);
        assert!((league.rating(0) - 1.7 / 3.0).abs() < 1e-12);
        assert!(league.cycles().is_empty());
    }
}
