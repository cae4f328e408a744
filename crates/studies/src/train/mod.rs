//! `train`: a network learns a game by playing it.

mod chapter;
mod curve;
mod procedure;
mod rows;
mod trainer;
mod training;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardlab_engine::{InputError, catch_faults};
use cardlab_learning::{Aim, Hyperparameters, LatestNetwork, NET, SHIPPED, Weights, Widths};
use cardlab_tournament::catalogue::{Participant, Role, Rules};
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::settings::count::STEPS;
use cardlab_tournament::settings::{
    BotSpec, BotSpecs, Draft, LayerSizes, PlayerCounts, TableSettings, Written, missing,
};
use cardlab_tournament::study::{Input, Job, Request, Study, Usage};
use cardlab_tournament::tables::{Plan, Purpose};
use cardlab_tournament::{execution_settings, study, table_settings};

use self::curve::{Evaluation, games_a_stage};
use self::procedure::TrainingProcedure;
pub(crate) use self::trainer::{Trainer, TrainingPlan};
pub use self::training::Training;
use crate::run::Blocks;

/// In `--among`, a table of the learner alone.
const SELF: &str = "self";
/// The most kinds of table: games, player counts and opponents multiplied.
const MAX_TABLES: usize = 1000;
/// The default steps. A step with a critic takes much less time than one with playouts, and teaches less.
const STEPS_WITH_PLAYOUTS: u64 = 40_000_000;
const STEPS_WITH_CRITIC: u64 = 60_000_000;
/// An equilibrium of two seats needs more.
const STEPS_FOR_TWO: u64 = 100_000_000;

study! {
    /// The settings of `cardlab train`. They are checked by [`play`](Self::play).
    pub struct Train;
    table_settings: [game = "The game. Several specs of one game, with commas between, share a network.", seed];
    struct Options {
        /// The numbers of seats, all equally likely. It is 4, or the nearest that the game allows,
        /// unless it is given.
        players: PlayerCounts,
        /// Seat one learner with these bots, of which the last fills the table. Without any, the
        /// learner has all seats.
        field: BotSpecs,
        /// Draw one of these bots for each game, to fill the other seats. `self` is the learner.
        among: BotSpecs,
        /// Seat this bot in the learner's place, and learn to choose as it does.
        teacher: BotSpec,
        /// Start from this file of weights, or with `net` or `large` from shipped ones.
        from: PathBuf,
        /// What the learner plays for. It is the win, but points in a rules file whose rounds sum to
        /// zero, as poker's do.
        aim: Aim,
        /// The learner's decisions, forced ones not counted. They are 40M, but 60M in a rules file, and
        /// 100M in one for two players.
        steps: u64 in STEPS,
        /// The units of the two hidden layers. They are 256,64, or those of the weights that it starts
        /// from, which can grow.
        layers: LayerSizes,
        /// The highest learning rate. It is 0.0015, but 0.002 in self-play of two seats that may mix. With `from` it is half that.
        learning_rate: f64,
        /// The entropy coefficient at the start. More explores longer. The default depends on the game.
        entropy: f64,
        /// Write the learning curve to this file as a CSV, for `report`.
        log: PathBuf,
    }
    execution_settings: [
        threads, out = "Write the weights to this file, and keep a checkpoint beside it meanwhile.",
        resume, restart, exec, move_timeout, exec_log, allow_exec,
    ];
}

impl Train {
    /// Self-play in the game with this spec. Several specs of one game, with commas between, train
    /// one network for all of them.
    pub fn new(game: &str) -> Self {
        Self::default().game(game)
    }
}

impl Study for Train {
    type Findings = Training;
    const USAGE: Usage = Usage {
        input: Input::None,
        required: &["game", "out"],
        examples: &[
            "cardlab train --game beaver-gang --steps 20M --out mine.safetensors --log mine.csv",
            "cardlab run --game beaver-gang --bots 'net:weights=[mine.safetensors],mc' --players 4",
        ],
        ..Usage::new("train", "Train a network for the bot `net`, by self-play or against a field")
    };

    fn job(request: Request<'_>) -> Result<Job, Error> {
        let options = Options::read(&request.given.values)?;
        // A table has one number of seats, and a training several.
        let table = TableSettings::read(&request.given.values.without("players"))?;
        let catalogue = request.catalogue();
        let mut plan = request.plan(Purpose::Train)?;
        let latest_network = LatestNetwork::default();
        let drafts = options.drafts(&table)?;
        for draft in &drafts {
            let is_self_play = options.field.is_none() && draft.bots[0].value == SELF;
            // The learner takes a seat too.
            let bots = [&draft.bots[..1], &draft.bots].concat();
            let rules = plan.rules(catalogue, &Draft { bots, ..draft.clone() }, true)?;
            let learner = match &options.teacher {
                Some(bot) => teacher(&plan, rules.as_ref(), bot)?,
                None => rules.trainable()?.participant(&latest_network),
            };
            let participants = match is_self_play {
                true => vec![learner; rules.players()],
                false => plan.learner_among(learner, rules.as_ref(), draft)?,
            };
            if plan.tables.first().is_some_and(|first| first.rules.info().name != rules.info().name)
            {
                return Err(refusal("a network learns one game, with any of its options"));
            }
            plan.add(rules, &participants, draft)?;
        }

        let input = options.from.clone().filter(|path| path != Path::new(NET));
        let trainable = plan.tables[0].rules.trainable()?;
        let name = options.from.as_ref().map(|_| input.as_deref().unwrap_or(Path::new(SHIPPED)));
        let start = name.map(|name| trainable.weights(name)).transpose()?;
        let dimensions = trainable.dimensions()?;
        let widths = options.widths(start.as_ref())?;
        dimensions.check(widths)?;
        let are_duels = plan.tables.iter().all(|table| table.rules.players() == 2);
        let steps = options.steps.unwrap_or(match (dimensions.has_critic(), are_duels) {
            (false, _) => STEPS_WITH_PLAYOUTS,
            (true, false) => STEPS_WITH_CRITIC,
            (true, true) => STEPS_FOR_TWO,
        });
        let aim = match options.aim {
            Some(aim) => aim,
            None => usual_aim(plan.tables[0].rules.as_ref())?,
        };
        let evaluation =
            Some(options.evaluation(&plan, &latest_network, drafts[0].clone(), steps)?);
        let plan = Arc::new(plan);
        let trainer = Trainer {
            plan: Arc::clone(&plan),
            latest_network,
            aim,
            steps,
            widths,
            hyperparameters: options.hyperparameters()?,
            start,
            evaluation,
        };
        let recipe = options.recipe(&table, &trainer);
        let mut job = request.job(plan, Blocks);
        job.input = input;
        Ok(job.with_procedure(TrainingProcedure { trainer, log: options.log, recipe }))
    }
}

/// Its label tells it from an opponent of the same spec.
fn teacher(plan: &Plan, rules: &dyn Rules, bot: &Written) -> Result<Participant, InputError> {
    let mut teacher = plan.participant(rules, bot)?;
    teacher.role = Role::Teacher;
    teacher.set_label("the teacher".to_owned());
    Ok(teacher)
}

/// The stakes of a game such as poker count as they are, and not as steps towards a win.
pub(crate) fn usual_aim(rules: &dyn Rules) -> Result<Aim, InputError> {
    let trainable = rules.trainable()?;
    let is_for_stakes = rules.info().text.is_some()
        && catch_faults(|| trainable.reward_model(Aim::Win))?.is_zero_sum();
    Ok(if is_for_stakes { Aim::Points } else { Aim::Win })
}

impl Options {
    fn widths(&self, start: Option<&Weights>) -> Result<Widths, InputError> {
        match (self.layers, start.map(Weights::widths)) {
            (Some(asked), Some(stored)) if !asked.holds(stored) => Err(InputError::new(format!(
                "the weights of --from have the layers {stored}, which can grow but not shrink to {asked}"
            ))),
            (asked, stored) => Ok(asked.or(stored).unwrap_or_default()),
        }
    }

    fn hyperparameters(&self) -> Result<Hyperparameters, InputError> {
        let learning_rate = self.learning_rate.as_ref().map(|rate| rate.value);
        let entropy = self.entropy.as_ref().map(|entropy| entropy.value);
        if learning_rate.is_some_and(|rate| !(rate > 0.0 && rate <= 0.1)) {
            return Err(InputError::new("the learning rate must be above 0, and at most 0.1"));
        } else if entropy.is_some_and(|entropy| !(0.0..=10.0).contains(&entropy)) {
            return Err(InputError::new("the entropy coefficient must be from 0 to 10"));
        }
        Ok(Hyperparameters { learning_rate, entropy, keeps_exploring: false })
    }

    /// A table for each game, player count and kind of opponents.
    fn drafts(&self, settings: &TableSettings) -> Result<Vec<Draft>, InputError> {
        let games = settings.game.as_ref().ok_or_else(|| missing("game"))?.entries("game")?;
        let fields = match (&self.field, &self.among) {
            (Some(_), Some(_)) => return Err(InputError::new("give --field or --among, not both")),
            (Some(field), None) => vec![field.clone()],
            (None, Some(among)) => among.iter().map(|bot| vec![bot.clone()]).collect(),
            (None, None) => vec![vec![Written::new(SELF)]],
        };
        let counts: Vec<_> = match &self.players {
            None => vec![None],
            Some(counts) => counts.iter().map(|&count| Some(Written::new(count))).collect(),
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

    /// The first table, with the field or else with the game's baseline.
    fn evaluation(
        &self,
        training: &Plan,
        latest_network: &LatestNetwork,
        mut draft: Draft,
        steps: u64,
    ) -> Result<Evaluation, InputError> {
        let rules = training.tables[0].rules.clone();
        draft.bots = self.field.clone().unwrap_or_else(|| vec![Written::new(rules.baseline())]);
        draft.bots.truncate(rules.players() - 1);
        draft.settings.games = Some(games_a_stage(steps, rules.info().text.is_some()));
        let mut plan = training.sibling();
        let learner = rules.trainable()?.participant(latest_network);
        let participants = plan.learner_among(learner, rules.as_ref(), &draft)?;
        plan.add(rules, &participants, &draft)?;
        Ok(Evaluation { plan, steps })
    }

    /// The flags that decide the weights. A start is named by its checksum, wherever its file is.
    fn recipe(&self, table: &TableSettings, trainer: &Trainer) -> String {
        let specs = |bots: &Vec<Written>| {
            bots.iter().map(|bot| bot.value.as_str()).collect::<Vec<_>>().join(",")
        };
        let TrainingPlan { steps, aim, start, layers, hyperparameters } = trainer.training_plan();
        let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
        let flags = [
            ("game", table.game.clone().unwrap_or_default().value),
            (
                "players",
                self.players.iter().flatten().map(usize::to_string).collect::<Vec<_>>().join(","),
            ),
            ("field", self.field.as_ref().map(specs).unwrap_or_default()),
            ("among", self.among.as_ref().map(specs).unwrap_or_default()),
            ("teacher", self.teacher.clone().unwrap_or_default().value),
            ("from", start),
            ("aim", aim),
            ("steps", steps.to_string()),
            ("layers", if layers.is_default() { String::new() } else { layers.to_string() }),
            ("learning-rate", number(hyperparameters.learning_rate)),
            ("entropy", number(hyperparameters.entropy)),
            ("seed", trainer.plan.manifest.tables[0].seed.to_string()),
        ];
        let given = flags.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
    }
}
