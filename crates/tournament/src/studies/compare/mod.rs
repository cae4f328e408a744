//! `compare`: is A better than B? Both take the same seat and deals against the same field.

mod comparison;
mod looks;
mod question;

use cardlab_engine::InputError;

pub use self::comparison::Comparison;
pub(super) use self::looks::Looks;
pub(super) use self::question::Question;
pub use self::question::{Verdict, verdict_text};
use super::Job;
use super::builder::{file_methods, game_methods, question_methods, study_methods};
use super::field::Field;
use super::kinds::Design;
use crate::catalogue::{Catalogue, Registry, Visitor};
use crate::settings::count::GAMES;
use crate::settings::{Given, Key, Written};
use crate::tables::{Plan, Purpose};

const DEFAULT_MAX_GAMES: u64 = 1_000_000;
const KEYS: [&[Key]; 5] = [
    &[Key::A, Key::B, Key::Field, Key::MaxGames, Key::Title],
    &[Key::Game, Key::Players, Key::Games, Key::Seed, Key::Deals],
    Key::QUESTION,
    Key::STUDY,
    Key::PROGRAMS,
];

/// The settings of `cardlab compare`. They are checked by [`play`](Self::play).
#[derive(Clone, Debug)]
#[must_use]
pub struct Compare {
    a: Option<Written>,
    b: Option<Written>,
    /// Its `bots` are the field, and its `games` a fixed size.
    given: Given,
    max_games: Option<u64>,
    question: Question,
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
        let [a, b] = [a, b].map(|bot| Some(Written::new(bot)));
        Self { a, b, given: Given::new(game, field), ..Self::empty() }
    }

    /// Gives up after so many games with each bot. The default is a million.
    pub fn max_games(mut self, games: u64) -> Self {
        self.max_games = self.given.accept(Key::MaxGames, GAMES.check(games));
        self
    }

    pub(super) fn empty() -> Self {
        Self {
            a: None,
            b: None,
            given: Given::default(),
            max_games: None,
            question: Question::default(),
        }
    }

    fn given(&mut self) -> &mut Given {
        &mut self.given
    }

    pub(super) fn set(&mut self, key: &str, written: &Written) -> Result<(), InputError> {
        match Key::among(key, &KEYS).map_err(|error| written.blame(error))? {
            Key::A => self.a = Some(written.clone()),
            Key::B => self.b = Some(written.clone()),
            key @ Key::MaxGames => {
                self.max_games = Some(written.read(key, |text| GAMES.parse(text))?)
            }
            Key::Field => self.given.set_written(Key::Bots, written)?,
            key if self.question.set(key, written)? => {}
            key => self.given.set_written(key, written)?,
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
        let settings = &self.given.table;
        let looks = self.question.looks(settings.games.is_none())?;
        if settings.games.is_some() && self.max_games.is_some() {
            return Err(InputError::new(
                "--games fixes the size, so --max-games cannot go with it",
            ));
        }
        let a = self.a.as_ref().ok_or_else(|| Key::A.missing())?;
        let b = self.b.as_ref().ok_or_else(|| Key::B.missing())?;
        let catalogue = Catalogue(registry);
        let mut plan = Plan::of(catalogue, Purpose::Compare, &self.given, visitors)?;
        let field = Field::new(&mut plan, catalogue, settings, a)?;
        let default = DEFAULT_MAX_GAMES.next_multiple_of(field.rules.players() as u64);
        let games = settings.games.or(self.max_games).unwrap_or(default);
        field.seat(&mut plan, a, games)?;
        field.seat(&mut plan, b, games)?;
        Ok(Job::of(plan, Design::Compare(looks), &self.given))
    }
}

study_methods!(Compare, Compare(Comparison));
game_methods!(Compare);
question_methods!(Compare);
file_methods!(Compare);
