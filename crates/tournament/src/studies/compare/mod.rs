//! `compare`: is A better than B? Both take the same seat and deals against the same field.

mod comparison;
mod looks;

use std::ops::RangeInclusive;

use cardlab_engine::{InputError, excerpt, real_number};

pub use self::comparison::{Comparison, Verdict};
pub(super) use self::looks::Looks;
use super::Job;
use super::builder::{game_methods, study_methods};
use super::kinds::Design;
use crate::catalogue::{Catalogue, Registry, Visitor};
use crate::settings::count::GAMES;
use crate::settings::{Draft, Given, Key, Written};
use crate::tables::{self, Plan, Purpose};

const DEFAULT_MAX_GAMES: u64 = 1_000_000;
const ALPHAS: RangeInclusive<f64> = 1e-9..=0.5;
const MARGINS: RangeInclusive<f64> = 0.0..=1.0;
const KEYS: [&[Key]; 4] = [
    &[Key::Game, Key::Players, Key::Games, Key::Seed, Key::Deals],
    &[Key::Field, Key::MaxGames, Key::Alpha, Key::Margin],
    Key::STUDY,
    Key::PROGRAMS,
];

/// The settings of `cardlab compare`. They are checked by [`play`](Self::play).
#[derive(Clone, Debug)]
#[must_use]
pub struct Compare {
    bots: [Written; 2],
    /// Its `bots` are the field, and its `games` a fixed size.
    given: Given,
    max_games: Option<u64>,
    alpha: f64,
    margin: f64,
}

impl Compare {
    /// Compares the bot `a` with the bot `b` in the game with this spec. The last of `field` fills
    /// a table of four, if the game allows that.
    pub fn new(
        game: &str,
        a: &str,
        b: &str,
        field: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        Self { given: Given::new(game, field), ..Self::of(a, b) }
    }

    /// Gives up after so many games with each bot. The default is a million.
    pub fn max_games(mut self, games: u64) -> Self {
        self.max_games = self.given.accept(Key::MaxGames, GAMES.check(games));
        self
    }

    /// The chance of a false verdict. The default is 0.05.
    pub fn alpha(mut self, alpha: f64) -> Self {
        self.given.accept(Key::Alpha, within(ALPHAS, Some(alpha), &alpha.to_string()));
        Self { alpha, ..self }
    }

    /// The largest difference in win rate that counts as equivalent. The default is 0.005.
    pub fn margin(mut self, margin: f64) -> Self {
        self.given.accept(Key::Margin, within(MARGINS, Some(margin), &margin.to_string()));
        Self { margin, ..self }
    }

    pub(super) fn of(a: &str, b: &str) -> Self {
        let bots = [a, b].map(Written::new);
        Self { bots, given: Given::default(), max_games: None, alpha: 0.05, margin: 0.005 }
    }

    fn given(&mut self) -> &mut Given {
        &mut self.given
    }

    pub(super) fn set(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        let blame = |error: InputError| error.within(key);
        match Key::among(key, &KEYS)? {
            Key::Alpha => self.alpha = within(ALPHAS, real_number(text), text).map_err(blame)?,
            Key::Margin => self.margin = within(MARGINS, real_number(text), text).map_err(blame)?,
            Key::MaxGames => self.max_games = Some(GAMES.parse(text).map_err(blame)?),
            Key::Field => self.given.set(Key::Bots, text)?,
            key => self.given.set(key, text)?,
        }
        Ok(())
    }

    /// Its plan has A's table and then B's, each with that bot first.
    pub(super) fn job(
        &self,
        registry: &Registry,
        visitors: Vec<Visitor>,
    ) -> Result<Job, InputError> {
        self.given.check()?;
        let Given { table: settings, execution, .. } = &self.given;
        if settings.games.is_some() && self.max_games.is_some() {
            return Err(InputError::new(
                "--games fixes the size, so --max-games cannot go with it",
            ));
        }
        let (Some(game), Some(field)) = (&settings.game, &settings.bots) else {
            return Err(InputError::new("a comparison needs a game and a field"));
        };
        let catalogue = Catalogue(registry);
        let mut plan =
            Plan::new(catalogue, Purpose::Compare, [execution.visitors()?, visitors].concat())?;
        for hero in &self.bots {
            let mut draft = Draft {
                game: game.clone(),
                bots: [std::slice::from_ref(hero), field].concat(),
                settings: settings.clone(),
                ..Draft::default()
            };
            let rules = plan.rules(catalogue, &draft, true)?;
            let default = DEFAULT_MAX_GAMES.next_multiple_of(rules.players() as u64);
            draft.settings.games = settings.games.or(self.max_games).or(Some(default));
            let mut entrants = plan.entrants(rules.as_ref(), &draft)?;
            tables::sort(&mut entrants[1..]);
            plan.add(rules, &entrants, &draft)?;
        }
        let looks = Looks {
            alpha: self.alpha,
            margin: self.margin,
            is_sequential: settings.games.is_none(),
        };
        Ok(Job::new(plan, Design::Compare(looks), execution.clone()))
    }
}

study_methods!(Compare, Compare(Comparison));
game_methods!(Compare);

/// `number`, which was given as `text`, if it is in `range`.
fn within(range: RangeInclusive<f64>, number: Option<f64>, text: &str) -> Result<f64, InputError> {
    let limits = format!("from {} to {}", range.start(), range.end());
    let fault = || InputError::new(format!("`{}` is no number {limits}", excerpt(text)));
    number.filter(|number| range.contains(number)).ok_or_else(fault)
}
