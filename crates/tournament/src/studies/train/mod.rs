//! `train`: a network learns a game by playing it.

mod coach;
mod curve;
mod job;
mod preparation;
mod training;

use std::path::{Path, PathBuf};

use cardlab_engine::{InputError, split_list};
use cardlab_learning::{Aim, NET, Pupil};

pub(super) use self::coach::{Coach, Syllabus, Term};
use self::curve::{Exam, games_a_stage};
pub use self::job::TrainingJob;
pub(super) use self::preparation::Preparation;
pub use self::training::Training;
use super::builder::{common_methods, program_methods};
use super::unfinished::Unfinished;
use crate::catalogue::{Catalogue, Registry, Visitor};
use crate::error::Error;
use crate::monitor::{Monitor, Quiet};
use crate::settings::count::{PLAYERS, STEPS};
use crate::settings::{Draft, Given, Key, Written, pick};
use crate::tables::{Entrant, Plan, Purpose};

const DEFAULT_STEPS: u64 = 40_000_000;
/// In `--among`, a table of the learner alone.
const SELF: &str = "self";
/// The most kinds of table: games, player counts and opponents multiplied.
const MAX_TABLES: usize = 1000;
const KEYS: [&[Key]; 3] = [
    &[Key::Game, Key::Players, Key::Field, Key::Among, Key::From, Key::Aim, Key::Steps, Key::Seed],
    &[Key::Log, Key::Threads, Key::Out, Key::Resume, Key::Restart],
    Key::PROGRAMS,
];

/// The settings of `cardlab train`. They are checked by [`play`](Self::play).
#[derive(Clone, Debug)]
#[must_use]
pub struct Train {
    given: Given,
    players: Vec<usize>,
    among: Option<Vec<Written>>,
    start: Option<PathBuf>,
    aim: Aim,
    steps: u64,
    log: Option<PathBuf>,
}

impl Train {
    /// Self-play in the game with this spec. Several specs of one game, with commas between, train
    /// one network for all of them.
    pub fn new(game: &str) -> Self {
        let mut given = Given::default();
        given.table.game = Some(Written::new(game));
        Self {
            given,
            players: Vec::new(),
            among: None,
            start: None,
            aim: Aim::Win,
            steps: DEFAULT_STEPS,
            log: None,
        }
    }

    /// The numbers of seats, all equally likely. The default is four, or the nearest allowed.
    pub fn players(mut self, counts: impl IntoIterator<Item = usize>) -> Self {
        let check = |count: usize| PLAYERS.check(count as u64).map(|_| count);
        let checked = counts.into_iter().map(check).collect();
        self.players = self.given.accept(Key::Players, checked).unwrap_or_default();
        self
    }

    /// Seats one learner with these bots, of which the last fills the table.
    pub fn field(mut self, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.given.table.bots = self.given.entries(Key::Field, bots);
        self
    }

    /// Draws one of these bots for each game, to fill the other seats. `self` is the learner.
    pub fn among(mut self, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.among = self.given.entries(Key::Among, bots);
        self
    }

    /// Starts from a file of weights, or with `net` from the shipped ones.
    pub fn from(self, weights: impl AsRef<Path>) -> Self {
        Self { start: Some(weights.as_ref().to_owned()), ..self }
    }

    /// What the learner plays for. The default is the win.
    pub fn aim(self, aim: Aim) -> Self {
        Self { aim, ..self }
    }

    /// The learner's decisions, forced ones not counted.
    pub fn steps(mut self, steps: u64) -> Self {
        self.given.accept(Key::Steps, STEPS.check(steps));
        Self { steps, ..self }
    }

    /// Writes the learning curve to this file.
    pub fn log(self, path: impl AsRef<Path>) -> Self {
        Self { log: Some(path.as_ref().to_owned()), ..self }
    }

    /// Checks the settings, and trains.
    pub fn play(&self, registry: &Registry) -> Result<Training, Error> {
        Ok(self.watch(registry, &mut Quiet)?)
    }

    /// As [`play`](Self::play), with a `monitor` that follows it and can stop it.
    pub fn watch(
        &self,
        registry: &Registry,
        monitor: &mut dyn Monitor,
    ) -> Result<Training, Unfinished<Training>> {
        self.job(registry, Vec::new()).map_err(Error::from)?.run(monitor)
    }

    fn given(&mut self) -> &mut Given {
        &mut self.given
    }

    fn set(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        let blame = |error: InputError| error.within(key);
        match Key::among(key, &KEYS)? {
            Key::Players => {
                let count = |text| PLAYERS.parse(text).map(|count| count as usize);
                let counts = split_list(text).and_then(|all| all.into_iter().map(count).collect());
                self.players = counts.map_err(blame)?;
            }
            Key::Field => self.given.set(Key::Bots, text)?,
            Key::Among => self.among = Some(Written::new(text).entries().map_err(blame)?),
            Key::From => self.start = Some(text.into()),
            Key::Aim => self.aim = aim(text)?,
            Key::Steps => self.steps = STEPS.parse(text).map_err(blame)?,
            Key::Log => self.log = Some(text.into()),
            key => self.given.set(key, text)?,
        }
        Ok(())
    }

    /// One for each game, player count and kind of opponents.
    fn drafts(&self) -> Result<Vec<Draft>, InputError> {
        let settings = &self.given.table;
        let games = settings
            .game
            .clone()
            .unwrap_or_default()
            .entries()
            .map_err(|error| error.within(Key::Game))?;
        let fields = match (&settings.bots, &self.among) {
            (Some(_), Some(_)) => return Err(InputError::new("give --field or --among, not both")),
            (Some(field), None) => vec![field.clone()],
            (None, Some(among)) => among.iter().map(|bot| vec![bot.clone()]).collect(),
            (None, None) => vec![vec![Written::new(SELF)]],
        };
        let counts: Vec<_> = match self.players.is_empty() {
            true => vec![None],
            false => self.players.iter().map(|&count| Some(Written::new(count))).collect(),
        };
        if games.len() * counts.len() * fields.len() > MAX_TABLES {
            return Err(InputError::new(format!(
                "that makes more than {MAX_TABLES} kinds of table"
            )));
        }
        let mut drafts = Vec::new();
        for game in &games {
            for count in &counts {
                for field in &fields {
                    let mut draft = Draft {
                        game: game.clone(),
                        bots: field.clone(),
                        settings: settings.clone(),
                        ..Draft::default()
                    };
                    draft.settings.players.clone_from(count);
                    drafts.push(draft);
                }
            }
        }
        Ok(drafts)
    }

    fn job(&self, registry: &Registry, visitors: Vec<Visitor>) -> Result<TrainingJob, InputError> {
        self.given.check()?;
        let catalogue = Catalogue(registry);
        let execution = self.given.execution.clone();
        let mut plan = Plan::new(
            catalogue,
            Purpose::Train,
            [execution.visitors(catalogue.folder())?, visitors].concat(),
        )?;
        let pupil = Pupil::default();
        let drafts = self.drafts()?;
        for draft in &drafts {
            let is_self_play = self.given.table.bots.is_none() && draft.bots[0].value == SELF;
            // The learner takes a seat too.
            let bots = [&draft.bots[..1], &draft.bots].concat();
            let rules = plan.rules(catalogue, &Draft { bots, ..draft.clone() }, true)?;
            let learner = Entrant::learner(rules.school()?.contestant(&pupil));
            let entrants = match is_self_play {
                true => vec![learner; rules.players()],
                false => plan.learner_among(learner, rules.as_ref(), draft)?,
            };
            if plan.tables.first().is_some_and(|first| first.rules.info().name != rules.info().name)
            {
                return Err(InputError::new("a network learns one game, with any of its options"));
            }
            plan.add(rules, &entrants, draft)?;
        }
        let input = self.start.clone().filter(|path| path != Path::new(NET));
        let school = plan.tables[0].rules.school()?;
        let start = self.start.as_ref().map(|_| school.weights(input.as_deref())).transpose()?;
        let exam = Some(self.exam(&plan, &pupil, drafts[0].clone())?);
        let coach = Coach { plan, pupil, aim: self.aim, steps: self.steps, start, exam };
        let recipe = self.recipe(&coach);
        Ok(TrainingJob { coach, execution, log: self.log.clone(), input, recipe, signatures: None })
    }

    /// The first table, with the field or else with the game's baseline.
    fn exam(&self, training: &Plan, pupil: &Pupil, mut draft: Draft) -> Result<Exam, InputError> {
        let rules = training.tables[0].rules.clone();
        draft.bots =
            self.given.table.bots.clone().unwrap_or_else(|| vec![Written::new(rules.baseline())]);
        draft.bots.truncate(rules.players() - 1);
        draft.settings.games = Some(games_a_stage(self.steps));
        let mut plan = training.sibling();
        let learner = Entrant::learner(rules.school()?.contestant(pupil));
        let entrants = plan.learner_among(learner, rules.as_ref(), &draft)?;
        plan.add(rules, &entrants, &draft)?;
        Ok(Exam { plan, steps: self.steps })
    }

    /// The flags that decide the weights. A start is named by its checksum, wherever its file is.
    fn recipe(&self, coach: &Coach) -> String {
        let specs = |bots: &Vec<Written>| {
            bots.iter().map(|bot| bot.value.as_str()).collect::<Vec<_>>().join(",")
        };
        let Syllabus { steps, aim, start } = coach.syllabus();
        let flags = [
            (Key::Game, self.given.table.game.clone().unwrap_or_default().value),
            (Key::Players, self.players.iter().map(usize::to_string).collect::<Vec<_>>().join(",")),
            (Key::Field, self.given.table.bots.as_ref().map(specs).unwrap_or_default()),
            (Key::Among, self.among.as_ref().map(specs).unwrap_or_default()),
            (Key::From, start),
            (Key::Aim, aim),
            (Key::Steps, steps.to_string()),
            (Key::Seed, coach.plan.manifest.tables[0].seed.to_string()),
        ];
        let given = flags.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
    }
}

common_methods!(Train);
program_methods!(Train);

pub(super) fn aim(text: &str) -> Result<Aim, InputError> {
    pick("aim", text, &[Aim::Win, Aim::Points])
}

/// A training whose settings come as text, from flags or keywords.
pub struct TrainingRequest(Train);

impl Default for TrainingRequest {
    fn default() -> Self {
        Self(Train::new(""))
    }
}

impl TrainingRequest {
    /// Sets what the flag `key` sets.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        self.0.set(key, text)
    }

    /// Checks all settings. `visitors` are outside players beside its programs.
    pub fn job(
        &self,
        registry: &Registry,
        visitors: Vec<Visitor>,
    ) -> Result<TrainingJob, InputError> {
        self.0.job(registry, visitors)
    }
}
