//! What is known of a game before it is set up: names, player counts, options.

use std::ops::RangeInclusive;

use crate::{Declaration, InputError, MAX_PLAYERS, Param, Settings, Spec};

/// Which way the score counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The highest total wins.
    Most,
    /// The lowest total wins.
    Fewest,
}

impl Goal {
    /// 1 if points are good, -1 if they are bad.
    #[inline]
    pub const fn sign(self) -> i32 {
        match self {
            Self::Most => 1,
            Self::Fewest => -1,
        }
    }
}

/// A game's entry in the catalogue. Build it, usually in a constant, starting with [`GameInfo::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameInfo {
    /// The name in specs: lower case, with hyphens.
    pub name: &'static str,
    /// The player counts that it allows.
    pub players: RangeInclusive<usize>,
    /// Which way the score counts.
    pub goal: Goal,
    /// One line for `cardlab list`.
    pub summary: &'static str,
    /// The rules, as `cardlab play` tells them.
    pub rules: &'static str,
    /// Other names, each with the spec that it stands for.
    pub aliases: &'static [(&'static str, &'static str)],
    /// What the seat that deals or starts a round is called, also as a key in records.
    pub first_seat: &'static str,
    /// Kinds of round that `--by position` keeps apart.
    pub phases: &'static [&'static str],
    /// Kinds of decision that `analyse` keeps apart.
    pub decisions: &'static [&'static str],
    /// The options for a player count.
    pub options: fn(usize) -> Vec<Param>,
    /// The checksum of its rules file, if it has one.
    pub checksum: Option<&'static str>,
    /// The text of that file.
    pub text: Option<&'static str>,
    /// Further options, for each allowed player count in turn.
    loaded_options: &'static [Vec<Param>],
}

impl GameInfo {
    /// A game with no options or aliases.
    pub const fn new(name: &'static str, players: RangeInclusive<usize>, goal: Goal) -> Self {
        assert!(*players.start() >= 1 && *players.end() <= MAX_PLAYERS, "1 to 8 players");
        Self {
            name,
            players,
            goal,
            summary: "",
            rules: "",
            aliases: &[],
            first_seat: "dealer",
            phases: &[""],
            decisions: &["move"],
            options: |_| Vec::new(),
            checksum: None,
            text: None,
            loaded_options: &[],
        }
    }

    /// Sets [`summary`](Self::summary) and [`rules`](Self::rules).
    #[must_use]
    pub const fn described(mut self, summary: &'static str, rules: &'static str) -> Self {
        self.summary = summary;
        self.rules = rules;
        self
    }

    /// Sets [`aliases`](Self::aliases).
    #[must_use]
    pub const fn with_aliases(mut self, aliases: &'static [(&'static str, &'static str)]) -> Self {
        self.aliases = aliases;
        self
    }

    /// Sets [`first_seat`](Self::first_seat).
    #[must_use]
    pub const fn with_first_seat(mut self, noun: &'static str) -> Self {
        self.first_seat = noun;
        self
    }

    /// Sets [`phases`](Self::phases).
    #[must_use]
    pub const fn with_phases(mut self, phases: &'static [&'static str]) -> Self {
        self.phases = phases;
        self
    }

    /// Sets [`decisions`](Self::decisions).
    #[must_use]
    pub const fn with_decisions(mut self, decisions: &'static [&'static str]) -> Self {
        self.decisions = decisions;
        self
    }

    /// Sets [`options`](Self::options).
    #[must_use]
    pub const fn with_options(mut self, options: fn(usize) -> Vec<Param>) -> Self {
        self.options = options;
        self
    }

    /// Gives it options that are not known until the program runs. They stay in memory for good,
    /// as does a name that is made by [`String::leak`].
    #[must_use]
    pub fn with_loaded_options(mut self, options: impl Fn(usize) -> Vec<Param>) -> Self {
        self.loaded_options = Vec::from_iter(self.players.clone().map(options)).leak();
        self
    }

    /// All options for an allowed player count.
    pub fn params(&self, players: usize) -> Vec<Param> {
        let loaded = self.loaded_options.get(players.wrapping_sub(*self.players.start()));
        [(self.options)(players), loaded.cloned().unwrap_or_default()].concat()
    }

    /// The name and the aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().map(|alias| alias.0))
    }

    /// The player counts, for people to read.
    pub fn players_text(&self) -> String {
        match (*self.players.start(), *self.players.end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) if least + 1 == most => format!("{least} or {most}"),
            (least, most) => format!("{least} to {most}"),
        }
    }

    /// Checks `spec` and the player count, resolving an alias.
    pub fn settings(&self, spec: &Spec, players: usize) -> Result<Settings, InputError> {
        let mut resolved = match self.aliases.iter().find(|alias| alias.0 == spec.name()) {
            Some(alias) => alias.1.parse()?,
            None if spec.name() == self.name => spec.clone(),
            None => return Err(InputError::unknown("game", spec.name(), self.names())),
        };
        spec.options().for_each(|(key, value)| resolved.set(key, value));
        if !self.players.contains(&players) {
            let name = self.name;
            let allowed = self.players_text();
            return Err(InputError::new(format!("{name} is for {allowed} players, not {players}")));
        }
        let no_bots = |_: &Spec| Err(InputError::new("a game's option cannot be a bot"));
        let params = &self.params(players);
        Declaration { name: self.name, noun: "option", params }.resolve(&resolved, &no_bots)
    }
}
