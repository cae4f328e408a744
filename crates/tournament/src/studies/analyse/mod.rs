//! `analyse`: what each move of a recorded game was worth, and where a bot loses points.

mod analysis;
mod basis;
mod judge;
mod losses;
mod moves;
mod page;
mod text;

use std::path::{Path, PathBuf};

use cardlab_engine::{InputError, Seed};

pub use self::analysis::{Analysis, Loss, Valuation};
pub(super) use self::losses::Losses;
pub(super) use self::moves::Moves;
use self::moves::Scope;
use super::builder::{common_methods, shard_method};
use super::kinds::Design;
use super::{Findings, Job, Unfinished};
use crate::catalogue::{Catalogue, Registry};
use crate::error::{Error, refusal};
use crate::formats::{Position, RecordFile, Sample, Wanted};
use crate::monitor::{Monitor, Quiet, Unmetered};
use crate::settings::count::{Count, INDEX, TABLE};
use crate::settings::{Draft, Execution, Given, Key, Written};
use crate::tables::{DEFAULT_SEED, Plan, Purpose};

/// The worlds for a decision on its own, as in a hint.
pub const HINT_SAMPLES: usize = 2000;
/// The worlds for each of many decisions.
const SAMPLES_FOR_MANY: usize = 128;
/// The most moves of a game whose choices are all valued, or that becomes a page.
const MAX_MOVES: usize = 20_000;
const DEFAULT_GAMES: u64 = 200;

const ROUND: Count = Count::new("round's number", 1..=u32::MAX as u64);
const MOVE: Count = Count::new("move's number", 1..=u32::MAX as u64);
const SAMPLES: Count = Count::new("number of samples", 1..=1_000_000);
const GAMES: Count = Count::new("number of games", 1..=1_000_000);
const KEYS: [&[Key]; 3] = [
    &[Key::Table, Key::Index, Key::Round, Key::Move, Key::Bot, Key::Games],
    &[Key::Adviser, Key::Samples, Key::Seed],
    Key::STUDY,
];

/// The settings of `cardlab analyse`. They are checked by [`play`](Self::play).
///
/// It values the decision at which a position stops, or else each choice of one game. With
/// [`bot`](Self::bot) it adds up that bot's losses over many games.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Analyse {
    file: PathBuf,
    given: Given,
    table: Option<u64>,
    index: Option<u64>,
    round: Option<u64>,
    number: Option<u64>,
    bot: Option<String>,
    games: Option<u64>,
    adviser: Option<String>,
    samples: Option<u64>,
}

/// Whether `--out` is for a page.
pub(super) fn is_page(execution: &Execution) -> bool {
    let ending = execution.out.as_deref().and_then(Path::extension).unwrap_or_default();
    ending.eq_ignore_ascii_case("html") || ending.eq_ignore_ascii_case("htm")
}

impl Analyse {
    /// An analysis of a file of records, or of a position.
    pub fn new(file: impl AsRef<Path>) -> Self {
        Self { file: file.as_ref().to_owned(), ..Self::default() }
    }

    /// Only games of the table with this number, from 1.
    pub fn table(mut self, table: u64) -> Self {
        self.table = self.given.accept(Key::Table, TABLE.check(table));
        self
    }

    /// The game with this number, from 0. The default is the first.
    pub fn index(mut self, index: u64) -> Self {
        self.index = self.given.accept(Key::Index, INDEX.check(index));
        self
    }

    /// Only the round with this number, from 1.
    pub fn round(mut self, round: u64) -> Self {
        self.round = self.given.accept(Key::Round, ROUND.check(round));
        self
    }

    /// Only the move with this number in its round, from 1.
    pub fn move_number(mut self, number: u64) -> Self {
        self.number = self.given.accept(Key::Move, MOVE.check(number));
        self
    }

    /// Adds up the losses of the bot that the records call `name`.
    pub fn bot(self, name: &str) -> Self {
        Self { bot: Some(name.to_owned()), ..self }
    }

    /// How many of that bot's games to sample, rounded up to whole blocks. The default is 200.
    pub fn games(mut self, games: u64) -> Self {
        self.games = self.given.accept(Key::Games, GAMES.check(games));
        self
    }

    /// How all seats are taken to play on: as `net` or as a rule-based bot. The default is `net` at
    /// the tables of its training, and else `memory`.
    pub fn adviser(self, spec: &str) -> Self {
        Self { adviser: Some(spec.to_owned()), ..self }
    }

    /// The worlds for each decision. The default is 2,000 for one, and 128 for each of many.
    pub fn samples(mut self, samples: u64) -> Self {
        self.samples = self.given.accept(Key::Samples, SAMPLES.check(samples));
        self
    }

    /// Checks the settings, and analyses.
    pub fn play(&self, registry: &Registry) -> Result<Analysis, Error> {
        Ok(self.watch(registry, &mut Quiet)?)
    }

    /// As [`play`](Self::play), with a `monitor` that follows it and can stop it.
    pub fn watch(
        &self,
        registry: &Registry,
        monitor: &mut dyn Monitor,
    ) -> Result<Analysis, Unfinished<Analysis>> {
        let own = |findings| match findings {
            Findings::Analyse(analysis) => analysis,
            _ => unreachable!("a study has findings of its own kind"),
        };
        let job = self.job(registry, &mut Unmetered(monitor))?;
        job.run(monitor).map(own).map_err(|ending| ending.map(own))
    }

    fn given(&mut self) -> &mut Given {
        &mut self.given
    }

    pub(super) fn set(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        let read = |count: &Count| count.parse(text).map(Some).map_err(|error| error.within(key));
        match Key::among(key, &KEYS)? {
            Key::Table => self.table = read(&TABLE)?,
            Key::Index => self.index = read(&INDEX)?,
            Key::Round => self.round = read(&ROUND)?,
            Key::Move => self.number = read(&MOVE)?,
            Key::Games => self.games = read(&GAMES)?,
            Key::Samples => self.samples = read(&SAMPLES)?,
            Key::Bot => self.bot = Some(text.to_owned()),
            Key::Adviser => self.adviser = Some(text.to_owned()),
            key => self.given.set(key, text)?,
        }
        Ok(())
    }

    pub(super) fn job(&self, registry: &Registry, monitor: &mut dyn Monitor) -> Result<Job, Error> {
        self.given.check()?;
        let execution = self.given.execution.clone();
        let is_page = is_page(&execution);
        if self.bot.is_none() && self.games.is_some() {
            return Err(refusal("--games needs --bot"));
        } else if self.bot.is_some() && self.round.or(self.number).is_some() {
            return Err(refusal("--bot adds up whole games, and cannot go with --round or --move"));
        } else if is_page && (self.bot.is_some() || execution.shard.is_some()) {
            return Err(refusal(
                "a page shows one whole game, and cannot go with --bot or --shard",
            ));
        }
        let mut file = RecordFile::open(&self.file)?;
        let (plan, design) = match &self.bot {
            Some(bot) => self.of_bot(bot, &mut file, registry, monitor)?,
            None => self.of_game(is_page, &mut file, registry, monitor)?,
        };
        let mut job = Job::new(plan, design, execution);
        job.input = Some(self.file.clone());
        Ok(job)
    }

    fn of_game(
        &self,
        is_page: bool,
        file: &mut RecordFile,
        registry: &Registry,
        monitor: &mut dyn Monitor,
    ) -> Result<(Plan, Design), Error> {
        let position = Position::find(file, self.table, self.index, monitor)?;
        let plan = self.plan(registry, &position)?;
        let scope = Scope { round: self.round, number: self.number, is_page };
        let place = format!("{}, game {}", self.file.display(), position.index);
        let moves = Moves::new(&plan, position, scope, self.samples);
        Ok((plan, Design::Moves(moves.map_err(|error| error.within(place))?)))
    }

    fn of_bot(
        &self,
        bot: &str,
        file: &mut RecordFile,
        registry: &Registry,
        monitor: &mut dyn Monitor,
    ) -> Result<(Plan, Design), Error> {
        let seed = self.given.table.seed.unwrap_or(DEFAULT_SEED);
        let wanted = Wanted {
            bot,
            table: self.table,
            index: self.index,
            games: self.games.unwrap_or(DEFAULT_GAMES),
            seed: Seed::new(seed).child(Purpose::Analyse as u64).child(0),
        };
        let sample = Sample::draw(file, &wanted, monitor)?;
        let place = |error: InputError| error.within(self.file.display());
        let mut plan =
            self.plan(registry, &Position::parse(&sample.blocks[0][0]).map_err(place)?)?;
        if sample.unfinished > 0 {
            plan.notes.push(format!("unfinished games are left out: {}", sample.unfinished));
        }
        let samples = self.samples.map_or(SAMPLES_FOR_MANY, |samples| samples as usize);
        let losses = Losses::new(&plan, &self.file, &wanted, sample, samples).map_err(place)?;
        Ok((plan, Design::Losses(losses)))
    }

    /// One table of the record's game, with the adviser in every seat.
    fn plan(&self, registry: &Registry, position: &Position) -> Result<Plan, InputError> {
        let mut settings = self.given.table.clone();
        settings.players = Some(Written::new(position.players()));
        let mut draft =
            Draft { game: Written::new(position.game.as_str()), settings, ..Draft::default() };
        let mut plan = Plan::new(Catalogue(registry), Purpose::Analyse, Vec::new())?;
        let rules = plan.rules(Catalogue(registry), &draft, true);
        let rules = rules.map_err(|error| error.within(self.file.display()))?;
        let adviser = self.adviser.as_deref().unwrap_or_else(|| rules.usual_adviser());
        draft.bots = vec![Written::new(adviser)];
        let entrants = plan.entrants(rules.as_ref(), &draft)?;
        rules.advising(&entrants[0].contestant, &[], 1)?;
        plan.add(rules, &entrants, &draft)?;
        Ok(plan)
    }
}

common_methods!(Analyse);
shard_method!(Analyse);
