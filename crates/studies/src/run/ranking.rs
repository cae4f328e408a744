//! The matrix of a league, its ratings and its cycles.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use cardlab_tournament::settings::Role;
use cardlab_tournament::stats::Interval;

use super::results::Results;

/// So many missing tables are named.
const NAMED: usize = 6;

/// One table of a league.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// The bot in one seat.
    pub hero: String,
    /// The bot in all others.
    pub field: String,
    /// The number of seats.
    pub players: usize,
    /// The hero's, unless the table has no game.
    pub win_rate: Option<Interval>,
}

impl Pairing {
    /// The `series` of the hero and of the field in results.
    pub const ROLES: [&str; 2] = [Role::Hero.word(), Role::Field.word()];

    /// The league of these tables, of which there is at least one.
    pub fn rank(tables: &[Self]) -> Ranking {
        let names = tables.iter().flat_map(|table| [&table.hero, &table.field]);
        let by_name: Vec<&String> = names.collect::<BTreeSet<_>>().into_iter().collect();
        let rates: HashMap<_, _> =
            tables.iter().map(|table| ((&table.hero, &table.field), table.win_rate)).collect();
        let arrange = |bots: &[&String]| {
            let row = |&hero| bots.iter().map(|&field| *rates.get(&(hero, field))?).collect();
            Ranking {
                bots: bots.iter().map(|&bot| bot.clone()).collect(),
                matrix: bots.iter().map(row).collect(),
                par: 1.0 / tables[0].players as f64,
            }
        };
        let unranked = arrange(&by_name);
        let rating = |bot| unranked.rating(bot).unwrap_or(0.0);
        let mut rated: Vec<_> = (0..by_name.len()).map(rating).zip(by_name).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        arrange(&rated.into_iter().map(|(_, bot)| bot).collect::<Vec<_>>())
    }
}

impl Results {
    /// The matrix of each league among the tables.
    pub fn rankings(&self) -> Vec<Ranking> {
        let leagues = self.spans().filter(|tables| self.manifest.tables[tables.start].is_league);
        leagues.map(|tables| self.ranking(tables, |rate| rate)).collect()
    }

    pub(super) fn ranking(&self, tables: Range<usize>, round: fn(f64) -> f64) -> Ranking {
        let pairing = |table: usize| {
            let header = &self.manifest.tables[table];
            let name = |role| {
                let bot = header.bots.iter().find(|bot| bot.series == role);
                bot.unwrap_or(&header.bots[0]).name.clone()
            };
            let [hero, field] = Pairing::ROLES.map(name);
            let row = self.rows_of(table).into_iter().find(|row| row.bot == hero);
            Pairing {
                hero,
                field,
                players: header.players(),
                win_rate: row.map(|row| row.win_rate.map(round)),
            }
        };
        Pairing::rank(&tables.map(pairing).collect::<Vec<_>>())
    }
}

/// A league's matrix, its ratings and its cycles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ranking {
    /// The bots: best first if they have ratings, and else by name.
    pub bots: Vec<String>,
    /// The win rate of the row's bot against a table of the column's.
    pub matrix: Vec<Vec<Option<Interval>>>,
    /// The win rate of a bot that is like the others.
    pub par: f64,
}

impl Ranking {
    /// The mean win rate of the bot with this index over all fields, where its own counts as par.
    /// While any table is missing no bot has one, as the means would not be over the same fields.
    pub fn rating(&self, bot: usize) -> Option<f64> {
        let rates = self.matrix[bot].iter().flatten().map(|rate| rate.estimate);
        let mean = rates.chain([self.par]).sum::<f64>() / self.bots.len() as f64;
        self.missing().next().is_none().then_some(mean)
    }

    /// If there are no ratings, a sentence that names the missing tables.
    pub fn why_unrated(&self) -> Option<String> {
        let name = |(hero, field): (usize, usize)| {
            format!("{} against {}", self.bots[hero], self.bots[field])
        };
        let named: Vec<String> = self.missing().take(NAMED).map(name).collect();
        let more = match self.missing().count() - named.len() {
            0 => String::new(),
            more => format!(", and {more} more"),
        };
        let missing = named.join(", ");
        (!named.is_empty())
            .then(|| format!("There is no rating, since tables are missing: {missing}{more}."))
    }

    fn missing(&self) -> impl Iterator<Item = (usize, usize)> {
        let bots = 0..self.bots.len();
        let pairs = bots.clone().flat_map(move |hero| bots.clone().map(move |field| (hero, field)));
        pairs.filter(|&(hero, field)| hero != field && self.matrix[hero][field].is_none())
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
        let mut paths = std::collections::VecDeque::from([vec![start]]);
        let mut is_reached = vec![false; self.bots.len()];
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

    fn league(wins: &[(&str, &str)], radius: f64) -> Ranking {
        let both = |&(a, b): &(&str, &str)| {
            [(a, b, 0.6), (b, a, 0.4)].map(|(hero, field, rate)| Pairing {
                hero: hero.to_owned(),
                field: field.to_owned(),
                players: 2,
                win_rate: Some(Interval::around(rate, radius)),
            })
        };
        Pairing::rank(&wins.iter().flat_map(both).collect::<Vec<_>>())
    }

    #[test]
    fn a_clear_cycle_is_pointed_out() {
        let wins = [("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")];
        assert_eq!(league(&wins, 0.01).cycles().len(), 1);
        assert!(league(&wins, 0.01).cycles()[0].contains("rock beats scissors"));
        assert!(league(&wins, 0.2).cycles().is_empty());
    }

    #[test]
    fn a_league_with_a_missing_table_has_no_rating() {
        let league = league(&[("c", "b"), ("b", "a")], 0.01);
        assert!((0..3).all(|bot| league.rating(bot).is_none()));
        assert!(league.why_unrated().unwrap().contains("a against c, c against a."));
    }

    #[test]
    fn a_chain_is_ranked_in_order() {
        let league = league(&[("c", "b"), ("b", "a"), ("c", "a")], 0.01);
        assert_eq!(league.bots, ["c", "b", "a"]);
        assert!((league.rating(0).unwrap() - 1.7 / 3.0).abs() < 1e-12);
        assert!(league.cycles().is_empty());
    }
}
