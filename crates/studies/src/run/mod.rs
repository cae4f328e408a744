//! `run`: many games at given tables, from code or from an experiment file.

mod blocks;
mod chapter;
mod family;
mod league_chapter;
mod lineups;
mod metrics;
mod metrics_chapter;
mod ranking;
mod results;
mod rows;
mod scoreboard;
mod summary;
mod sweep_plots;
mod text;

use std::path::Path;

use cardlab_tournament::catalogue::Registry;
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::Work;
use cardlab_tournament::formats::GameRecord;
use cardlab_tournament::monitor::{Monitor, Quiet};
use cardlab_tournament::settings::Values;
use cardlab_tournament::study::{Completion, Input, Job, Request, Study, StudyKind, Usage, play};
use cardlab_tournament::tables::Purpose;
use cardlab_tournament::{execution_settings, study, table_settings};
use serde_json::Value;

pub(crate) use self::blocks::Blocks;
pub(crate) use self::chapter::read_results;
pub use self::metrics::MetricValue;
pub use self::metrics_chapter::Metrics;
pub use self::ranking::Ranking;
pub use self::results::{Results, Row};

study! {
    /// The settings of `cardlab run`. They are checked by [`play`](Self::play).
    pub struct Run;
    table_settings: [game, bots, players, games, seed, deals, seating, by, league, name];
    struct Options {}
    execution_settings: [
        title, threads, out, resume, restart, shard, record, rows, per, metrics,
        exec, move_timeout, exec_log, allow_exec,
    ];
}

/// A run that is [`read`](Run::read) from an experiment file.
pub type Experiment = Run;

/// Adds the methods of `$builder` that no single setting gives.
macro_rules! run_methods {
    ($builder:ident) => {
        impl $builder {
            /// Counts the metrics, for [`Results::metrics`].
            pub fn with_metrics(mut self) -> Self {
                self.0.keeps_metrics = true;
                self
            }

            /// Plays like [`watch`](Self::watch), and calls `each` with every game, in order and on
            /// this thread. An error from it ends the study. Games from before a
            /// [`resume`](Self::resume) do not come again.
            pub fn each_game(
                &self,
                registry: &Registry,
                monitor: &mut dyn Monitor,
                mut each: impl FnMut(&GameRecord) -> Result<(), Error>,
            ) -> Completion<Results> {
                play::<Self>(&self.0, registry, monitor, |job, monitor| {
                    job.run_each(monitor, &mut each)
                })
            }
        }
    };
}
pub(crate) use run_methods;

run_methods!(Run);

impl Run {
    /// A run of the game with this spec, with one of `bots` in each seat.
    pub fn new(game: &str, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::default().game(game).bots(bots)
    }

    /// Checks the settings.
    pub(crate) fn prepared(&self, registry: &Registry) -> Result<Job, Error> {
        StudyKind::of::<Self>().job(&self.0, registry, Vec::new(), &mut Quiet)
    }

    /// Reads an experiment file, which each method then overrides. When played, it writes the files
    /// that it names. Its programs need [`allow_exec`](Self::allow_exec).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        StudyKind::of::<Self>().read(path.as_ref()).map(Self)
    }
}

impl Study for Run {
    type Findings = Results;
    const USAGE: Usage = Usage {
        input: Input::Tables,
        examples: &[
            "cardlab run --game catching-farmers --bots mc,memory,heuristic,random --games 1M --out results.csv",
            "cardlab run --game beaver-gang:rounds=4 --bots bold=heuristic:knock=14,heuristic --players 5",
            "cardlab run experiments/knock.toml --out knock.csv --resume",
        ],
        ..Usage::new("run", "Play many games, and report win rates with intervals")
    };

    fn job(request: Request<'_>) -> Result<Job, Error> {
        job_with(&request, &request.given.values)
    }

    fn restore(stored: Option<&Value>) -> Option<Box<dyn Work>> {
        stored.is_none().then(|| Box::new(Blocks) as _)
    }
}

/// The job of all tables that `request` asks for, where `values` override its file.
pub(crate) fn job_with(request: &Request<'_>, values: &Values) -> Result<Job, Error> {
    let mut plan = request.plan(Purpose::Run)?;
    let outline = request.given.outline.as_ref().expect("a run has tables");
    for draft in outline.drafts(values)? {
        plan.add_draft(request.catalogue(), &draft)?;
    }
    plan.check_size()?;
    if request.execution.counts_metrics() {
        plan.count_metrics();
    }
    Ok(request.job(plan, Blocks))
}
