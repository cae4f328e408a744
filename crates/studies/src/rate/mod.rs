//! `rate`: any number of bots on one scale, from mixed tables.

mod chapter;
mod lineups;
mod passes;
mod ratings;
mod rows;

use std::path::Path;
use std::sync::Arc;

use cardlab_engine::InputError;
use cardlab_tournament::catalogue::{Participant, Rules};
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::execute::{Work, restore};
use cardlab_tournament::settings::{BotSpec, Draft, Written};
use cardlab_tournament::study::{Job, Request, Study, StudyKind, Usage};
use cardlab_tournament::tables::{Plan, Purpose};
use cardlab_tournament::{execution_settings, study, table_settings, tables};
use serde_json::Value;

use self::passes::{MAX_BOTS, Passes};
pub use self::ratings::{Rating, Ratings};

study! {
    /// The settings of `cardlab rate`. They are checked by [`play`](Self::play).
    pub struct Rate;
    table_settings: [
        game,
        bots = "The 2 to 100 bots to rate, each SPEC or LABEL=SPEC.",
        players = "The number of seats. It is 4, or the nearest that the game allows, unless it is given.",
        games = "The games of all tables together.",
        seed,
        deals,
    ];
    struct Options {
        /// The label or spec of the bot whose rating is 0. Without one, the mean is 0.
        anchor: BotSpec,
    }
    execution_settings: [title, threads, out, resume, restart, shard, exec, move_timeout, exec_log, allow_exec];
}

impl Rate {
    /// Rates `bots` in the game with this spec, at tables of four if the game allows that.
    pub fn new(game: &str, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::default().game(game).bots(bots)
    }

    /// Reads an experiment file, which each method then overrides. When played, it writes the files
    /// that it names. Its programs need [`allow_exec`](Self::allow_exec).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        StudyKind::of::<Self>().read(path.as_ref()).map(Self)
    }
}

impl Study for Rate {
    type Findings = Ratings;
    const USAGE: Usage = Usage {
        examples: &[
            "cardlab rate --game beaver-gang --bots random,heuristic,memory,memory:recall=0.8,net --games 200k",
        ],
        ..Usage::new(
            "rate",
            "Rate any number of bots at mixed tables, with intervals for ratings and ranks",
        )
    };

    /// Its plan has a table for each line-up.
    fn job(request: Request<'_>) -> Result<Job, Error> {
        let options = Options::read(&request.given.values)?;
        let mut draft = Draft::of(request.table()?)?;
        let bots = draft.bots.clone();
        // Their number says nothing of the seats.
        draft.bots.truncate(1);
        if !(2..=MAX_BOTS).contains(&bots.len()) {
            return Err(bots[0].fault(format!("a rating has 2 to {MAX_BOTS} bots")).into());
        }

        let mut plan = request.plan(Purpose::Rate)?;

        let rules = plan.rules(request.catalogue(), &draft, true)?;
        let players = rules.players() as u64;
        if players < 2 {
            return Err(refusal("a rating needs at least two seats"));
        }
        let participants = participants(&plan, rules.as_ref(), &bots)?;
        let find = |anchor| find_anchor(&plan, rules.as_ref(), &participants, anchor);
        let anchor = options.anchor.as_ref().map(find).transpose()?;

        let blocks = draft.settings.games().div_ceil(players);
        let lineups = lineups::lineups(participants.len(), rules.players(), blocks);
        let count = lineups.len() as u64;
        let games = blocks.div_ceil(count) * players;
        let reason = format!("whole blocks of {players}, and as many for each line-up");
        plan.notes.extend(tables::rounding(&draft, games * count, &reason));
        draft.settings.games = Some(games);
        for lineup in lineups {
            let seated: Vec<Participant> =
                lineup.iter().map(|&bot| participants[bot].clone()).collect();
            plan.add(Arc::clone(&rules), &seated, &draft)?;
        }
        let passes = Passes::new(&plan, anchor);
        Ok(request.job(plan, passes))
    }

    fn restore(stored: Option<&Value>) -> Option<Box<dyn Work>> {
        restore::<Passes>(stored)
    }
}

/// The checked `bots`, sorted. A bot that is given again is rated apart, as `NAME (2)`.
fn participants(
    plan: &Plan,
    rules: &dyn Rules,
    bots: &[Written],
) -> Result<Vec<Participant>, InputError> {
    let mut participants: Vec<Participant> = Vec::new();
    for bot in bots {
        let mut participant = plan.participant(rules, bot)?;
        let name = participant.id.name.clone();
        let namesake = |name: &str| participants.iter().find(|other| other.id.name == name);
        if let Some(namesake) = namesake(&name) {
            tables::distinct(&[namesake.clone(), participant.clone()])
                .map_err(|error| bot.blame(error))?;
        }
        let mut copy = 1;
        while namesake(&participant.id.name).is_some() {
            copy += 1;
            participant.set_label(format!("{name} ({copy})"));
        }
        participants.push(participant);
    }
    tables::sort(&mut participants);
    Ok(participants)
}

/// The name of the participant that `anchor` names, or else of the first with that spec.
fn find_anchor(
    plan: &Plan,
    rules: &dyn Rules,
    participants: &[Participant],
    anchor: &Written,
) -> Result<String, InputError> {
    let ids = || participants.iter().map(|participant| &participant.id);
    let by_spec = || {
        let wanted = plan.participant(rules, anchor).ok()?.id;
        ids().find(|id| id.name == wanted.name).or_else(|| ids().find(|id| id.spec == wanted.spec))
    };
    let found = ids().find(|id| id.name == anchor.value.trim()).or_else(by_spec);
    let unknown = || InputError::unknown("anchor", &anchor.value, ids().map(|id| &id.name));
    found.map(|id| id.name.clone()).ok_or_else(|| anchor.blame(unknown()))
}
