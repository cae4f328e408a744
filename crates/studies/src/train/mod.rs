//! `train`: a network learns a game by playing it.

mod chapter;
mod curve;
mod procedure;
mod rows;
mod trainer;
mod training;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cardlab_engine::InputError;
use cardlab_learning::{Aim, LatestNetwork, NET};
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::settings::count::STEPS;
use cardlab_tournament::settings::{
    BotSpecs, Draft, PlayerCounts, TableSettings, Written, missing,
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
        /// Start from this file of weights, or with `net` from the shipped ones.
        from: PathBuf,
        /// What the learner plays for.
        aim: Aim = "win",
        /// The learner's decisions, forced ones not counted.
        steps: u64 in STEPS = "40M",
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
            let learner = rules.trainable()?.participant(&latest_network);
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
        let start =
            options.from.as_ref().map(|_| trainable.weights(input.as_deref())).transpose()?;
        let evaluation = Some(options.evaluation(&plan, &latest_network, drafts[0].clone())?);
        let plan = Arc::new(plan);
        let trainer = Trainer {
            plan: Arc::clone(&plan),
            latest_network,
            aim: options.aim(),
            steps: options.steps(),
            start,
            evaluation,
        };
        let recipe = options.recipe(&table, &trainer);
        let mut job = request.job(plan, Blocks);
        job.input = input;
        Ok(job.with_procedure(TrainingProcedure { trainer, log: options.log, recipe }))
    }
}

impl Options {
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
    ) -> Result<Evaluation, InputError> {
        let rules = training.tables[0].rules.clone();
        draft.bots = self.field.clone().unwrap_or_else(|| vec![Written::new(rules.baseline())]);
        draft.bots.truncate(rules.players() - 1);
        draft.settings.games = Some(games_a_stage(self.steps()));
        let mut plan = training.sibling();
        let learner = rules.trainable()?.participant(latest_network);
        let participants = plan.learner_among(learner, rules.as_ref(), &draft)?;
        plan.add(rules, &participants, &draft)?;
        Ok(Evaluation { plan, steps: self.steps() })
    }

    /// The flags that decide the weights. A start is named by its checksum, wherever its file is.
    fn recipe(&self, table: &TableSettings, trainer: &Trainer) -> String {
        let specs = |bots: &Vec<Written>| {
            bots.iter().map(|bot| bot.value.as_str()).collect::<Vec<_>>().join(",")
        };
        let TrainingPlan { steps, aim, start } = trainer.training_plan();
        let flags = [
            ("game", table.game.clone().unwrap_or_default().value),
            (
                "players",
                self.players.iter().flatten().map(usize::to_string).collect::<Vec<_>>().join(","),
            ),
            ("field", self.field.as_ref().map(specs).unwrap_or_default()),
            ("among", self.among.as_ref().map(specs).unwrap_or_default()),
            ("from", start),
            ("aim", aim),
            ("steps", steps.to_string()),
            ("seed", trainer.plan.manifest.tables[0].seed.to_string()),
        ];
        let given = flags.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
    }
}
