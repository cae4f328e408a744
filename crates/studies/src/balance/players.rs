//! Trains the players of all variants, and keeps their weights so that none is trained twice.
//!
//! A player has two trainings of one size. The first is on the base, and all variants whose networks have
//! its shape share it. The second is on the variant. The base gets that one too, so all have the same effort.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardlab_engine::{InputError, Seed};
use cardlab_learning::{Hyperparameters, LatestNetwork, MAX_FILE_MIB, Weights, Widths};
use cardlab_tournament::error::{Error, refusal, writing};
use cardlab_tournament::execute::{CHECKPOINT, TrainedNetwork, checkpoint_path};
use cardlab_tournament::monitor::{Monitor, Part};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::settings::{Draft, Start, TableSettings};
use cardlab_tournament::storage::{beside, expand_home, read_bytes, write_whole};
use cardlab_tournament::study::{Completion, Job, Procedure, Unfinished};
use cardlab_tournament::tables::{Plan, Purpose};

use super::{Options, Variant};
use crate::train::{Trainer, usual_aim};

const ROUGH_STEPS: u64 = 200_000;
const ROUGH_ANSWER: &str = ". For a rough answer in about a minute, add --steps 200k --games 2k";
/// The extension of the folder beside `out` that holds the weights until the study ends.
const WORKING_FOLDER: &str = "players";
/// How the names of all its files start.
const PREFIX: &str = "variant-";

/// One variant's network in one replication.
#[derive(Clone, Default)]
pub(super) struct Player {
    pub trained: LatestNetwork,
    /// As it was halfway through its last training.
    pub half_trained: LatestNetwork,
}

/// One training.
struct Stage {
    /// A table of learners alone.
    plan: Arc<Plan>,
    /// The name of its file, without the ending.
    name: String,
    /// All that decides its weights.
    recipe: String,
    /// It is 0 for a game without choices.
    steps: u64,
    /// The stage whose weights it starts from, and the player that it makes. A first stage has neither.
    sequel: Option<(usize, Player)>,
}

pub(super) struct Players {
    stages: Vec<Stage>,
    /// By replication, and then by variant.
    pub all: Vec<Vec<Player>>,
    save: Option<PathBuf>,
}

/// The seed of the training or the tables with this `number` in a `replication` of `variant`.
pub(super) fn seed(variant: &Variant, replication: usize, number: usize) -> u64 {
    Seed::new(variant.draft.settings.seed()).child(replication as u64).child(number as u64).number()
}

impl Players {
    pub fn new(study: &Plan, variants: &[Variant], options: &Options) -> Result<Self, InputError> {
        let mut players = Self {
            stages: Vec::new(),
            all: Vec::new(),
            save: options.save.as_deref().map(expand_home),
        };
        let dimensions = |variant: &Variant| variant.rules.trainable()?.dimensions();
        let dimensions = variants.iter().map(dimensions).collect::<Result<Vec<_>, _>>()?;
        dimensions.iter().try_for_each(|dimensions| dimensions.check(Widths::default()))?;
        for replication in 0..options.trainings() {
            let of_base = players.stages.len();
            let mut row = Vec::new();
            for (index, variant) in variants.iter().enumerate() {
                let name = format!("{PREFIX}{}-training-{}", index + 1, replication + 1);
                let stage = |name, number| {
                    Stage::new(study, variant, name, seed(variant, replication, number), options)
                };
                let mut first = of_base;
                if index == 0
                    || !dimensions[0].fits(&dimensions[index])
                    || variants[0].verbs.is_none()
                {
                    first = players.stages.len();
                    players.stages.push(stage(format!("{name}-start"), 2 * index + 1)?);
                }
                let mut second = stage(name, 2 * index + 2)?;
                second.recipe += &format!(", after {}", players.stages[first].recipe);
                row.push(Player::default());
                second.sequel = Some((first, row[index].clone()));
                players.stages.push(second);
            }
            players.all.push(row);
        }
        Ok(players)
    }

    /// Trains all that `folder` does not hold yet, and hands the networks to the players.
    fn train(
        &self,
        job: &Job,
        folder: Option<&Path>,
        monitor: &mut dyn Monitor,
    ) -> Result<TrainedNetwork, Error> {
        let store = Store(folder);
        let kept =
            self.stages.iter().map(|stage| store.read(stage, "")).collect::<Result<Vec<_>, _>>()?;
        let total = self.stages.iter().map(|stage| stage.steps).sum();
        let left =
            self.stages.iter().zip(&kept).filter(|(stage, kept)| stage.steps > 0 && kept.is_none());
        if let Some((stage, _)) = left.clone().next() {
            let games = grouped(job.weight(0..job.units()));
            let advice = if stage.steps > ROUGH_STEPS { ROUGH_ANSWER } else { "" };
            monitor.note(&format!(
                "{} trainings of {} steps come first, and then {games} games{advice}",
                left.count(),
                grouped(stage.steps)
            ));
        }
        if let Some(folder) = folder {
            std::fs::create_dir_all(folder).map_err(|error| writing(folder, &error))?;
        }
        monitor.stage("steps");
        let mut files: Vec<Vec<u8>> = Vec::new();
        let mut checksum = crc32fast::Hasher::new();
        let mut before = 0;
        for (stage, kept) in self.stages.iter().zip(kept) {
            let monitor = &mut Part { monitor, before, total, weight: 1 };
            let start = stage.sequel.as_ref().map(|(first, _)| &files[*first][..]);
            let (file, halfway) = match (kept, store.read(stage, HALFWAY)?) {
                (Some(file), halfway) if halfway.is_some() == start.is_some() => (file, halfway),
                (_, halfway) => stage.train(job, &store, start, halfway, monitor)?,
            };
            if let Some(((_, player), halfway)) = stage.sequel.as_ref().zip(halfway) {
                player.trained.adopt(&stage.parse(&file)?);
                player.half_trained.adopt(&stage.parse(&halfway)?);
            }
            checksum.update(&file);
            files.push(if stage.sequel.is_none() { file } else { Vec::new() });
            before += stage.steps;
        }
        monitor.stage("games");
        Ok(TrainedNetwork { checksum: checksum.finalize(), steps: total })
    }
}

impl Stage {
    fn new(
        study: &Plan,
        variant: &Variant,
        name: String,
        seed: u64,
        options: &Options,
    ) -> Result<Self, InputError> {
        let rules = &variant.rules;
        let learner = rules.trainable()?.participant(&LatestNetwork::default());
        let settings = TableSettings { seed: Some(seed), ..TableSettings::default() };
        let mut plan = study.sibling();
        plan.purpose = Purpose::Train;
        plan.add(
            Arc::clone(rules),
            &vec![learner; rules.players()],
            &Draft { settings, ..variant.draft.clone() },
        )?;
        let steps = if variant.verbs.is_some() { options.steps() } else { 0 };
        let text =
            rules.info().checksum.map(|checksum| format!(" text={checksum}")).unwrap_or_default();
        let recipe = format!(
            "game={}{text} players={} steps={steps} seed={seed}",
            rules.options().full_spec(),
            rules.players()
        );
        Ok(Self { plan: Arc::new(plan), name, recipe, steps, sequel: None })
    }

    fn parse(&self, file: &[u8]) -> Result<Weights, InputError> {
        Weights::parse(file, self.plan.tables[0].rules.trainable()?.dimensions()?)
    }

    /// Returns its file of weights and, if it has a `start`, that from `halfway`, which may be known already.
    fn train(
        &self,
        job: &Job,
        store: &Store<'_>,
        start: Option<&[u8]>,
        mut halfway: Option<Vec<u8>>,
        monitor: &mut dyn Monitor,
    ) -> Result<(Vec<u8>, Option<Vec<u8>>), Error> {
        let trainer = Trainer {
            plan: Arc::clone(&self.plan),
            latest_network: LatestNetwork::default(),
            aim: usual_aim(self.plan.tables[0].rules.as_ref())?,
            steps: self.steps,
            widths: Widths::default(),
            hyperparameters: Hyperparameters {
                keeps_exploring: true,
                ..Hyperparameters::default()
            },
            start: start.map(|file| self.parse(file)).transpose()?,
            evaluation: None,
        };
        let checkpoint = store.0.map(|folder| beside(&folder.join(&self.name), CHECKPOINT));
        let mut training_run = trainer.begin(job.execution(), checkpoint, None, monitor)?;
        if start.is_some() && halfway.is_none() {
            training_run.train_to(self.steps / 2, monitor)?;
            halfway = Some(store.write(self, HALFWAY, training_run.file(&self.recipe))?);
        }
        training_run.train(monitor)?;
        let file = store.write(self, "", training_run.file(&self.recipe))?;
        training_run.checkpoint().map(std::fs::remove_file);
        Ok((file, halfway))
    }
}

/// Ends the name of a file of weights from halfway through a training.
const HALFWAY: &str = "-halfway";

/// The folder of the weights, if there is one.
struct Store<'a>(Option<&'a Path>);

impl Store<'_> {
    fn path(&self, stage: &Stage, suffix: &str) -> Option<PathBuf> {
        Some(self.0?.join(format!("{}{suffix}.safetensors", stage.name)))
    }

    /// A file of `stage`, if it is there. One of another training is refused, and never replaced.
    fn read(&self, stage: &Stage, suffix: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(path) = self.path(stage, suffix).filter(|path| path.exists()) else {
            return Ok(None);
        };
        let file = read_bytes(&path, MAX_FILE_MIB)?;
        let recipe = Weights::recipe(&file).map_err(|error| error.within(path.display()))?;
        if recipe != stage.recipe {
            return Err(refusal(format!(
                "{} is from another study, with other rules, --steps or --seed. Move its folder, or name \
                 another with --save",
                path.display()
            )));
        }
        Ok(Some(file))
    }

    fn write(&self, stage: &Stage, suffix: &str, file: Vec<u8>) -> Result<Vec<u8>, Error> {
        self.path(stage, suffix).map_or(Ok(()), |path| write_whole(&path, &file)).map(|()| file)
    }
}

/// Removes the study's own files from its working `folder`, and then that too if it is empty.
fn remove_working_folder(folder: &Path) {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        std::fs::remove_file(entry.path()).ok();
    }
    std::fs::remove_dir(folder).ok();
}

impl Procedure for Players {
    fn run(&self, job: &Job, monitor: &mut dyn Monitor) -> Completion {
        let checkpoint =
            checkpoint_path(job.execution(), CHECKPOINT)?.filter(|_| self.save.is_none());
        let working = checkpoint.map(|path| path.with_extension(WORKING_FOLDER));
        if let Some(path) = working.as_deref().filter(|path| path.is_symlink() || path.is_file()) {
            let path = path.display();
            return Err(refusal(format!(
                "{path} is a link or no folder, and cardlab needs that name: move it"
            ))
            .into());
        }
        match (working.as_deref().filter(|folder| folder.exists()), job.execution().start) {
            (Some(folder), None) => return Err(Start::undecided(folder).into()),
            (Some(folder), Some(Start::Restart)) => remove_working_folder(folder),
            _ => {}
        }
        let folder = self.save.as_deref().or(working.as_deref());
        let train = |monitor: &mut dyn Monitor| self.train(job, folder, monitor).map(Some);
        let mut completion = job.run_units(monitor, &train, None);
        match &mut completion {
            Ok(_) => working.as_deref().into_iter().for_each(remove_working_folder),
            Err(Unfinished { error: Error::Input(_), .. }) => {}
            Err(Unfinished { checkpoint, .. }) => {
                *checkpoint = checkpoint
                    .take()
                    .or(folder.filter(|folder| folder.exists()).map(Path::to_owned));
            }
        }
        completion
    }

    fn noun(&self) -> Option<&'static str> {
        Some("steps")
    }
}
