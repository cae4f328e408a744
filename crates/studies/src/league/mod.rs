//! `league`: each bot as one seat against a table of each other bot. It is a run of those tables.

use cardlab_tournament::catalogue::Registry;
use cardlab_tournament::error::Error;
use cardlab_tournament::formats::GameRecord;
use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::settings::{TableSettings, Written, find_setting};
use cardlab_tournament::study::{Completion, Input, Job, Request, Study, Usage, play};
use cardlab_tournament::{execution_settings, study, table_settings};

use crate::run::{Results, job_with, run_methods};

study! {
    /// The settings of `cardlab league`. [`Results::rankings`] has its matrix.
    pub struct League;
    table_settings: [
        game,
        bots = "The 2 to 100 bots to rank, each SPEC or LABEL=SPEC.",
        players = "The number of seats. It is 4, or the nearest that the game allows, unless it is given.",
        games = "The games for each pair of one bot and a table of another.",
        seed,
        deals,
        seating = "A league takes only the default.",
        by = "A league takes only the default.",
        name,
    ];
    struct Options {}
    execution_settings: [
        title, threads, out, resume, restart, shard, record, rows, per, metrics,
        exec, move_timeout, exec_log, allow_exec,
    ];
}

run_methods!(League);

impl League {
    /// A league of `bots` in the game with this spec, at tables of four if the game allows that.
    pub fn new(game: &str, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::default().game(game).bots(bots)
    }
}

impl Study for League {
    type Findings = Results;
    const USAGE: Usage = Usage {
        input: Input::Tables,
        examples: &[
            "cardlab league --game beaver-gang --bots random,heuristic,memory --games 100k",
        ],
        ..Usage::new("league", "Play each bot against a table of each other bot, and rank them")
    };

    fn job(request: Request<'_>) -> Result<Job, Error> {
        let mut values = request.given.values.clone();
        values
            .set(find_setting(&TableSettings::settings(), "league")?, vec![Written::new("true")])?;
        job_with(&request, &values)
    }
}
