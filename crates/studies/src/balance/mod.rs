//! `balance`: what a change of the rules does to a game between trained players.

mod chapter;
mod labels;
mod measure;
mod players;
mod plots;
mod rows;
mod sentences;
mod tables;
mod text;
mod variants;

use std::path::PathBuf;
use std::sync::Arc;

use cardlab_engine::{InputError, catch_faults};
use cardlab_tournament::catalogue::Rules;
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::settings::count::{Count, STEPS};
use cardlab_tournament::settings::{Draft, PlayerCounts, TableSettings, Written};
use cardlab_tournament::study::{Input, Job, Request, Study, Usage};
use cardlab_tournament::tables::{Plan, Purpose};
use cardlab_tournament::{execution_settings, study, table_settings};

use self::players::Players;
use self::tables::Measuring;
pub use self::variants::Variants;

const TRAININGS: Count = Count::new("number of trainings", 2..=20);
/// The most variants times trainings. Each keeps two networks in memory.
const MAX_PLAYERS_TRAINED: usize = 400;

study! {
    /// The settings of `cardlab balance`. They are checked by [`play`](Self::play).
    pub struct Balance;
    table_settings: [
        game = "The games, with commas between. Each with each number of seats is a variant, and the first is the base.",
        games = "The games of each table, shared among the trainings.",
        seed,
    ];
    struct Options {
        /// The numbers of seats. It is 4, or the nearest that a game allows, unless it is given.
        players: PlayerCounts,
        /// The size of each training. For a rough answer in about a minute, give 200k, with 2k games.
        steps: u64 in STEPS = "4M",
        /// How many players are trained for each variant. More make the intervals narrower.
        trainings: usize in TRAININGS = "4",
        /// Keep the weights in this folder. Those that are there already are not trained again.
        save: PathBuf,
    }
    execution_settings: [title, threads, out, resume, restart];
}

/// A game with its options and its number of seats.
struct Variant {
    rules: Arc<dyn Rules>,
    draft: Draft,
    /// The kinds of action that a seat can avoid. It is `None` if no seat ever has a choice.
    verbs: Option<Vec<String>>,
}

impl Balance {
    /// The study of the games with these specs, with commas between. The first is the base.
    pub fn new(games: &str) -> Self {
        Self::default().game(games)
    }
}

impl Study for Balance {
    type Findings = Variants;
    const USAGE: Usage = Usage {
        input: Input::Tables,
        examples: &[
            "cardlab balance --game house.lua,house.lua:penalty=5 --players 3,4 --out balance.csv",
            "cardlab balance --game beaver-gang,beaver-gang:specials=0/7/5 --steps 200k --games 2k",
        ],
        ..Usage::new("balance", "Show what a change of the rules does to length, fairness and luck")
    };

    fn job(request: Request<'_>) -> Result<Job, Error> {
        let options = Options::read(&request.given.values)?;
        let mut plan = request.plan(Purpose::Run)?;
        let drafts = options.drafts(&request)?;
        if drafts.len() * options.trainings() > MAX_PLAYERS_TRAINED {
            return Err(refusal(format!(
                "{} variants with {} trainings each go past the limit of {MAX_PLAYERS_TRAINED} players",
                drafts.len(),
                options.trainings()
            )));
        }
        let variants = drafts.into_iter().map(|draft| Variant::new(&request, &mut plan, draft));
        let variants = variants.collect::<Result<Vec<_>, _>>()?;
        let players = Players::new(&plan, &variants, &options)?;
        let work = Measuring::new(&mut plan, &variants, &players, &options)?;
        plan.check_size()?;
        // Those are about tables that the user has not asked for one by one.
        plan.notes.clear();
        Ok(request.job(plan, work).with_procedure(players))
    }
}

impl Options {
    /// One for each variant.
    fn drafts(&self, request: &Request<'_>) -> Result<Vec<Draft>, InputError> {
        let outline = request.given.outline.as_ref().expect("it has tables");
        let mut drafts = Vec::new();
        for draft in outline.games(&request.given.values.without("players"))? {
            refuse_other_settings(&draft)?;
            let counts = match &self.players {
                Some(counts) => {
                    Vec::from_iter(counts.iter().map(|&count| Some(Written::new(count))))
                }
                None => vec![draft.settings.players.clone()],
            };
            for game in draft.game.entries("game")? {
                for players in counts.iter().cloned() {
                    let settings = TableSettings { players, ..draft.settings.clone() };
                    drafts.push(Draft { game: game.clone(), settings, ..draft.clone() });
                }
            }
        }
        Ok(drafts)
    }
}

/// A table of an experiment file can have any setting of `run`.
fn refuse_other_settings(draft: &Draft) -> Result<(), InputError> {
    let TableSettings { bots, deals, seating, by, league, name, .. } = &draft.settings;
    let others = [
        ("bots", bots.is_some()),
        ("deals", deals.is_some()),
        ("seating", seating.is_some()),
        ("by", by.is_some()),
        ("league", league.is_some()),
        ("name", name.is_some()),
    ];
    match others.into_iter().find(|(_, is_given)| *is_given) {
        Some((key, _)) => {
            Err(draft.game.fault(format!("`balance` sets its own tables up, and takes no `{key}`")))
        }
        None => Ok(()),
    }
}

impl Variant {
    fn new(request: &Request<'_>, plan: &mut Plan, draft: Draft) -> Result<Self, InputError> {
        let rules = plan.rules(request.catalogue(), &draft, true)?;
        if rules.players() < 2 {
            return Err(draft
                .game
                .fault("`balance` compares seats, so it needs two players or more"));
        }
        let trainable = rules.trainable()?;
        let verbs = catch_faults(|| trainable.optional_verbs())?;
        Ok(Self { rules, draft, verbs })
    }
}
