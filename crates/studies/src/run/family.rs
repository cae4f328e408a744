//! Which tables belong together: those of one league, or of one sweep.
//!
//! A name or a group's number is not enough, since sections may share a name and files may be
//! pasted together. Tables are of one family only if they differ in nothing but what is swept (and,
//! in a sweep, their size). So a curve, which runs along one swept key, shows that key alone.

use std::collections::{HashMap, HashSet};

use cardlab_engine::normal_key;
use cardlab_tournament::settings::{By, placeholder};
use indexmap::IndexMap;

use super::ranking::Pairing;
use super::scoreboard::{Scoreboard, Standing, Terms};

/// The tables of one league or sweep, or one that stands alone; never none.
pub(crate) struct Family {
    /// The name of its `[[table]]`, with whatever tells it from its namesakes.
    pub name: String,
    pub tables: Vec<Scoreboard>,
    /// The points of a sweep that are taken, or the pairings of a league.
    taken: HashSet<Vec<String>>,
    /// For each choice of the swept words, the index of its table with the most rows.
    models: HashMap<Vec<String>, usize>,
    /// A league has each table's number once, and one bot for each name.
    numbers: HashSet<u64>,
    bots: HashMap<String, String>,
}

/// A table is tried in so many of the latest families with its name and settings. A file with more
/// is only split finer, and takes no time that grows with the square of its size.
const FAMILIES_TRIED: usize = 64;

/// The settings of a table that no sweep changes, each in words. All of a family share them.
fn fixed_settings(table: &Scoreboard) -> Vec<String> {
    let Terms { is_league, players, games, seed, deals, seating, by, .. } = table.terms;
    let keys = table.keys();
    let unless = |swept: &[&str], words: String| {
        let is_free = !is_league && swept.iter().any(|key| keys.contains(key));
        if is_free { String::new() } else { words }
    };
    vec![
        format!("by {}", keys.join(" and ")),
        unless(&["players", "bots"], format!("{players} players")),
        unless(&["seed"], format!("seed {seed}")),
        unless(&["deals", "seating"], format!("{deals} deals")),
        unless(&["seating"], format!("seating: {seating}")),
        unless(&["by"], format!("rows by {by}")),
        if is_league { format!("{games} games") } else { String::new() },
    ]
}

pub(crate) fn families(tables: Vec<Scoreboard>) -> Vec<Family> {
    let mut namesakes: IndexMap<_, Vec<Family>> = IndexMap::new();
    // The places among their namesakes of the families that share all that no sweep changes.
    let mut candidates: HashMap<_, Vec<usize>> = HashMap::new();
    for table in tables {
        let Terms { group, is_league, game_spec, swept, .. } = &table.terms;
        let entry = namesakes.entry((table.title.clone(), table.name.clone(), *group, *is_league));
        let league = is_league.then(|| (game_spec.clone(), swept.clone()));
        let alike = candidates.entry((entry.index(), fixed_settings(&table), league)).or_default();
        let families = entry.or_default();
        let place = place(&table);
        let mut tried = alike.iter().rev().take(FAMILIES_TRIED);
        match tried.find(|&&index| families[index].admits(&table, &place)) {
            Some(&index) => families[index].add(table),
            None => {
                alike.push(families.len());
                families.push(Family::new(table));
            }
        }
    }
    namesakes.values_mut().for_each(|families| tell_apart(families));
    namesakes.into_values().flatten().collect()
}

/// Adds to each family's name the settings in which it differs from its namesakes.
fn tell_apart(families: &mut [Family]) {
    let describe = |family: &Family| {
        let table = &family.tables[0];
        let series: std::collections::BTreeSet<&str> =
            table.rows.iter().map(|row| &*row.series).collect();
        let mut words = vec![table.game.clone()];
        words.push(
            table
                .terms
                .rules_checksum
                .iter()
                .map(|checksum| format!("checksum {checksum}"))
                .collect(),
        );
        words.extend(fixed_settings(table));
        words.push(Vec::from_iter(series).join(" and "));
        words
    };
    let all: Vec<Vec<String>> = families.iter().map(describe).collect();
    let varies: Vec<bool> =
        (0..all[0].len()).map(|at| all.iter().any(|own| own[at] != all[0][at])).collect();
    for (family, own) in families.iter_mut().zip(&all) {
        let telling = own.iter().zip(&varies).filter(|(words, varies)| **varies && *words != "by ");
        let words = [&family.name].into_iter().chain(telling.map(|(words, _)| words));
        if !family.name.is_empty() || varies.contains(&true) {
            family.name =
                words.filter(|words| !words.is_empty()).cloned().collect::<Vec<_>>().join(", ");
        }
    }
}

/// `text` with each swept `{key}` replaced: by its value if `tables` agree on it, and else by `…`.
pub(crate) fn fill(text: &str, tables: &[&Scoreboard]) -> String {
    placeholder::fill(text, |wanted| {
        let key = tables[0].keys().into_iter().find(|key| normal_key(key) == wanted)?;
        let value = tables[0].value(key);
        Some(if tables.iter().all(|table| table.value(key) == value) { value } else { "…" })
    })
}

fn is_number(value: &str) -> bool {
    value.parse::<f64>().is_ok_and(f64::is_finite)
}

/// The swept values that are no numbers. A curve keeps to one choice of them.
fn swept_words(table: &Scoreboard) -> Vec<String> {
    let values = table.terms.swept.iter().map(|(_, value)| value);
    values.filter(|value| !is_number(value)).cloned().collect()
}

/// Where a table stands in its family.
fn place(table: &Scoreboard) -> Vec<String> {
    match table.terms.is_league {
        true => Pairing::ROLES
            .iter()
            .filter_map(|role| Some(table.row_of(role)?.name.clone()))
            .collect(),
        false => table.terms.swept.iter().map(|(_, value)| value.clone()).collect(),
    }
}

impl Family {
    fn new(table: Scoreboard) -> Self {
        let mut family = Self {
            name: table.name.clone(),
            tables: Vec::new(),
            taken: HashSet::new(),
            models: HashMap::new(),
            numbers: HashSet::new(),
            bots: HashMap::new(),
        };
        family.add(table);
        family
    }

    pub fn is_league(&self) -> bool {
        self.tables[0].terms.is_league
    }

    /// The swept keys in which its tables differ.
    pub fn varied_keys(&self) -> Vec<&str> {
        let first = &self.tables[0];
        let varies = |key: &&str| self.tables.iter().any(|t| t.value(key) != first.value(key));
        first.keys().into_iter().filter(varies).collect()
    }

    /// [`fill`] for all its tables.
    pub fn fill(&self, text: &str) -> String {
        fill(text, &Vec::from_iter(&self.tables))
    }

    fn add(&mut self, table: Scoreboard) {
        self.taken.insert(place(&table));
        if table.terms.is_league {
            self.numbers.insert(table.terms.number);
            self.bots.extend(table.rows.iter().map(|row| (row.name.clone(), row.bot.clone())));
        }
        let index = self.tables.len();
        let model = self.models.entry(swept_words(&table)).or_insert(index);
        if self.tables.get(*model).is_some_and(|model| model.rows.len() < table.rows.len()) {
            *model = index;
        }
        self.tables.push(table);
    }

    /// Whether it takes a `table` with its fixed settings, which would stand at `place`.
    fn admits(&self, table: &Scoreboard, place: &[String]) -> bool {
        let first = &self.tables[0];
        let is_edited = first.game.split(':').next() == table.game.split(':').next()
            && first.terms.rules_checksum != table.terms.rules_checksum;
        if self.taken.contains(place) || is_edited {
            return false;
        } else if self.is_league() {
            let agrees =
                |row: &Standing| self.bots.get(&row.name).is_none_or(|bot| *bot == row.bot);
            return !self.numbers.contains(&table.terms.number) && table.rows.iter().all(agrees);
        }
        let model = self.models.get(&swept_words(table)).map(|&index| &self.tables[index]);
        has_same_game(first, table)
            && model.is_none_or(|model| has_same_game(model, table) && has_same_bots(model, table))
    }
}

fn has_same_game(a: &Scoreboard, b: &Scoreboard) -> bool {
    let is_in_bot = |key: &str| {
        let placeholder = format!("{{{key}}}");
        let mut series = a.rows.iter().map(|row| row.series.to_lowercase().replace('-', "_"));
        series.any(|series| series.contains(&placeholder))
    };
    // A swept word that is in no bot's spec may be in the game's, even as an alias.
    let could_be_game = |key: &&str| {
        let is_setting =
            ["bots", "players", "games", "seed", "deals", "seating", "by"].contains(key);
        a.value(key) != b.value(key) && !is_number(a.value(key)) && !is_setting && !is_in_bot(key)
    };
    let is_changed_by_sweep = a.keys().iter().any(could_be_game);
    is_changed_by_sweep || differ_by_sweep(a, b, &a.terms.game_spec, &b.terms.game_spec)
}

fn has_same_bots(a: &Scoreboard, b: &Scoreboard) -> bool {
    let has_counterpart = |row: &Standing, own: &Scoreboard, other: &Scoreboard| {
        match other.row_of(&row.series) {
            Some(counterpart) => {
                let keeps_seats = own.terms.players != other.terms.players
                    || own.rows.len() != other.rows.len()
                    || counterpart.seats == row.seats;
                keeps_seats
                    && (row.series.contains('{')
                        || differ_by_sweep(own, other, &row.bot, &counterpart.bot))
            }
            // More players have more seats and positions.
            None if own.terms.by != By::Bot => true,
            // Where a swept bot equals another, they share a row.
            None => {
                own.rows.len() > other.rows.len()
                    && (row.series.contains('{')
                        || other.rows.iter().any(|counterpart| counterpart.bot == row.bot))
            }
        }
    };
    a.rows.iter().all(|row| has_counterpart(row, a, b))
        && b.rows.iter().all(|row| has_counterpart(row, b, a))
}

/// Whether two full specs, one of each table, differ only by those tables' swept numbers.
fn differ_by_sweep(a: &Scoreboard, b: &Scoreboard, spec_a: &str, spec_b: &str) -> bool {
    let words = |spec| str::split(spec, [':', '=', '/', '[', ']', ' ']).collect::<Vec<_>>();
    let equal =
        |word: &str, value: &str| word.parse::<f64>().ok().is_some_and(|x| value.parse() == Ok(x));
    let players = [a, b].map(|table| table.terms.players.to_string());
    let is_swept = |word_a: &str, word_b: &str| {
        // An option's default may be the player count.
        let mut pairs = a
            .keys()
            .into_iter()
            .map(|key| [a.value(key), b.value(key)])
            .chain([[&*players[0], &*players[1]]]);
        pairs.any(|[value_a, value_b]| equal(word_a, value_a) && equal(word_b, value_b))
    };
    let words_a = words(spec_a);
    let words_b = words(spec_b);
    words_a.len() == words_b.len()
        && words_a.iter().zip(&words_b).all(|(a, b)| a == b || is_swept(a, b))
}
