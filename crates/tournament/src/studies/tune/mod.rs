//! `tune`: good values for a bot's parameters, and an honest verdict on them.

mod axis;
mod methods;
mod search;
#[cfg(test)]
mod tests;
mod trials;
mod tuning;

use cardlab_engine::{InputError, LabelledSpec, real_number};

use self::axis::{Axis, Values};
use self::methods::{Space, variants};
pub(super) use self::search::Search;
pub(super) use self::trials::Trial;
pub use self::tuning::Tuning;
pub(super) use self::tuning::{Confirmation, Outcome};
use super::Job;
use super::builder::{file_methods, game_methods, question_methods, study_methods};
use super::compare::Question;
use super::field::Field;
use super::kinds::Design;
use crate::catalogue::{Catalogue, Registry, Rules, Visitor};
use crate::settings::count::{GAMES, grouped};
use crate::settings::{Draft, Given, Key, Written};
use crate::tables::{Plan, Purpose};

const DEFAULT_BUDGET: u64 = 100_000;
/// By default the comparison has a tenth of the budget, and at least so many games.
const LEAST_CONFIRMATION: u64 = 1000;
const MAX_AXES: usize = 32;
const MAX_CHOICES: f64 = 256.0;
const KEYS: [&[Key]; 5] = [
    &[Key::Bot, Key::Vary, Key::Field, Key::Confirm, Key::Title],
    &[Key::Game, Key::Players, Key::Games, Key::Seed, Key::Deals],
    Key::QUESTION,
    &[Key::Threads, Key::Out, Key::Resume, Key::Restart],
    Key::PROGRAMS,
];

/// The settings of `cardlab tune`. They are checked by [`play`](Self::play).
#[derive(Clone, Debug)]
#[must_use]
pub struct Tune {
    bot: Option<Written>,
    vary: Option<Vec<Written>>,
    /// Its `bots` are the field, and its `games` the budget.
    given: Given,
    confirm: Option<u64>,
    question: Question,
}

impl Tune {
    /// Tunes `bot` in the game with this spec. Each of `vary` is a parameter's `NAME`, for all its
    /// values, or `NAME=LOW..HIGH`, or `NAME=A/B`.
    pub fn new(game: &str, bot: &str, vary: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut tune = Self { bot: Some(Written::new(bot)), ..Self::empty() };
        tune.given.table.game = Some(Written::new(game));
        tune.vary = tune.given.entries(Key::Vary, vary);
        tune
    }

    /// The other seats' bots, of which the last fills the table. The default is the bot as it starts.
    pub fn field(mut self, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.given.table.bots = self.given.entries(Key::Field, bots);
        self
    }

    /// The games for each bot in the closing comparison. The default is a tenth of the budget, and
    /// at least 1,000.
    pub fn confirm(mut self, games: u64) -> Self {
        self.confirm = self.given.accept(Key::Confirm, GAMES.check(games));
        self
    }

    pub(super) fn empty() -> Self {
        Self {
            bot: None,
            vary: None,
            given: Given::default(),
            confirm: None,
            question: Question::default(),
        }
    }

    fn given(&mut self) -> &mut Given {
        &mut self.given
    }

    pub(super) fn set(&mut self, key: &str, written: &Written) -> Result<(), InputError> {
        match Key::among(key, &KEYS).map_err(|error| written.blame(error))? {
            Key::Bot => self.bot = Some(written.clone()),
            Key::Vary => self.vary = Some(written.entries()?),
            key @ Key::Confirm => self.confirm = Some(written.read(key, |text| GAMES.parse(text))?),
            Key::Field => self.given.set_written(Key::Bots, written)?,
            key if self.question.set(key, written)? => {}
            key => self.given.set_written(key, written)?,
        }
        Ok(())
    }

    pub(super) fn job(
        &self,
        registry: &Registry,
        visitors: Vec<Visitor>,
    ) -> Result<Job, InputError> {
        self.given.check()?;
        let looks = self.question.looks(false)?;
        let mut settings = self.given.table.clone();
        let bot = self.bot.as_ref().ok_or_else(|| Key::Bot.missing())?;
        let vary = self.vary.as_ref().ok_or_else(|| Key::Vary.missing())?;
        let game = settings.game.clone().ok_or_else(|| Key::Game.missing())?;
        let catalogue = Catalogue(registry);
        let mut plan = Plan::of(catalogue, Purpose::Confirm, &self.given, visitors)?;
        let bots =
            [std::slice::from_ref(bot), settings.bots.as_deref().unwrap_or_default()].concat();
        let draft = Draft { game, bots, settings: settings.clone(), ..Draft::default() };
        let rules = plan.rules(catalogue, &draft, true)?;
        let (start, axes) = start_and_axes(&mut plan, rules.as_ref(), bot, vary)?;

        let hero = bot.with(start.to_string());
        settings.bots.get_or_insert_with(|| vec![hero.clone()]);
        let players = rules.players() as u64;
        let budget = settings.games.unwrap_or(DEFAULT_BUDGET);
        let usual = (budget / 10).max(LEAST_CONFIRMATION).next_multiple_of(players);
        let field = Field::new(&mut plan, catalogue, &settings, &hero)?;
        let search =
            Search { field, start, axes, budget, confirm: self.confirm.unwrap_or(usual), looks };
        let first = search.first_point();
        for (index, (axis, entry)) in search.axes.iter().zip(vary).enumerate() {
            for point in variants(&first, index, &axis.extremes()) {
                let candidate =
                    plan.entrant(rules.as_ref(), &entry.with(search.bot_at(&point).value))?;
                plan.add_candidate(&candidate.contestant, catalogue.folder());
            }
        }
        let least = Space::new(&search.axes).least_blocks() * players;
        if budget < least {
            let least = grouped(least);
            return Err(InputError::new(format!(
                "games: this search needs at least {least}, and far more to find much"
            )));
        }
        let design = Design::Tune(search.confirmation(&mut plan, &first, 0)?);
        let mut job = Job::of(plan, design, &self.given);
        job.search = Some(Box::new(search));
        Ok(job)
    }
}

study_methods!(whole Tune, Tune(Tuning));
game_methods!(Tune);
question_methods!(Tune);
file_methods!(Tune);

/// The axes in `vary`, and `bot` with a value for each.
fn start_and_axes(
    plan: &mut Plan,
    rules: &dyn Rules,
    bot: &Written,
    vary: &[Written],
) -> Result<(LabelledSpec, Vec<Axis>), InputError> {
    if vary.len() > MAX_AXES {
        return Err(vary[0].fault(format!("vary: more parameters than the limit of {MAX_AXES}")));
    }
    let settings = plan.entrant(rules, bot)?.contestant.settings;
    let params = (!plan.has_visitor(settings.name())).then(|| rules.params(settings.name()));
    let mut start: LabelledSpec = bot.value.parse()?;
    let mut axes: Vec<Axis> = Vec::new();
    for entry in vary {
        let axis = entry.read(Key::Vary, |text| Axis::parse(text, params))?;
        let name = &axis.name;
        if axes.iter().any(|other| other.name == *name) {
            return Err(entry.fault(format!("vary: `{name}` is given twice")));
        }
        let own = settings.iter().find(|(key, _)| key == name).map(|(_, value)| value.to_owned());
        let value = own.unwrap_or_else(|| {
            let middle = axis.middle();
            plan.notes.push(format!(
                "`{name}` starts at {middle}, since the bot's spec gives it no value"
            ));
            middle
        });
        if matches!(axis.values, Values::Numbers(_)) && real_number(&value).is_none() {
            return Err(entry.fault(format!("vary: `{name}` has a range, but starts at no number")));
        }
        start.spec.set(name, &value);
        axes.push(axis);
    }
    if Space::new(&axes).runners() > MAX_CHOICES {
        return Err(vary[0].fault(format!(
            "vary: the choices combine in more ways than the limit of {MAX_CHOICES}"
        )));
    }
    Ok((start, axes))
}
