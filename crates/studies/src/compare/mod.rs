//! `compare`: is A better than B? Both take the same seat and deals against the same field.

mod appraisal;
pub(crate) mod chapter;
mod comparison;
mod costs;
mod estimator;
mod field;
mod looks;
mod pilot;
mod question;
mod reach;
mod rows;
#[cfg(test)]
mod tests;
mod text;
mod verdict;

use std::path::Path;

use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::execute::{Playouts, Work, restore, resumed_study};
use cardlab_tournament::settings::count::{GAMES, PLAYOUTS};
use cardlab_tournament::settings::{BotSpec, BotSpecs};
use cardlab_tournament::study::{Job, Request, Study, StudyKind, Usage};
use cardlab_tournament::tables::Purpose;
use cardlab_tournament::{execution_settings, study, table_settings};
use serde_json::Value;

pub use self::appraisal::KindOfDecision;
pub use self::comparison::Comparison;
pub use self::costs::Cost;
pub(crate) use self::field::Field;
pub(crate) use self::looks::Looks;
use self::looks::OF_B;
use self::pilot::Pilot;
pub(crate) use self::question::{Question, question_settings};
use self::reach::reach;
pub(crate) use self::rows::{Closing, CompareRow, read_row};
pub use self::verdict::Verdict;

study! {
    /// The settings of `cardlab compare`. They are checked by [`play`](Self::play).
    pub struct Compare;
    table_settings: [game, players = "The number of seats. It is 4, or the nearest that the game allows, unless it is given.", seed, deals];
    struct Options {
        /// The first bot.
        a: BotSpec,
        /// The second bot.
        b: BotSpec,
        /// The other seats' bots. The last fills the table. Without any, they are B.
        field: BotSpecs,
        /// Play exactly so many games with each bot, for an estimate to publish. Without it, the
        /// comparison goes on until its verdict.
        games: u64 in GAMES,
        /// Give up after so many games with each bot.
        max_games: u64 in GAMES = "1M",
        /// Play only a short pilot, and say how many games and how much time it takes to show a
        /// difference of this size, with and without playouts. 0.02 is two percentage points.
        plan: f64,
    }
    question_settings: [on, above, margin, alpha, playouts];
    execution_settings: [title, threads, out, resume, restart, shard, exec, move_timeout, exec_log, allow_exec];
}

impl Compare {
    /// Compares the bot `a` with the bot `b` in the game with this spec. The last of `field` fills
    /// a table of four, if the game allows that.
    pub fn new(
        game: &str,
        a: &str,
        b: &str,
        field: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        Self::default().game(game).a(a).b(b).field(field)
    }

    /// Reads an experiment file, which each method then overrides. When played, it writes the files
    /// that it names. Its programs need [`allow_exec`](Self::allow_exec).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        StudyKind::of::<Self>().read(path.as_ref()).map(Self)
    }
}

impl Study for Compare {
    type Findings = Comparison;
    const USAGE: Usage = Usage {
        positional: &["a", "b"],
        examples: &[
            "cardlab compare heuristic:knock=14 heuristic --game beaver-gang --field memory",
            "cardlab compare net memory --game beaver-gang --above 0.005",
            "cardlab compare mc memory --game beaver-gang --plan 0.02",
            "cardlab compare mc memory --game beaver-gang --playouts 64",
        ],
        ..Usage::new(
            "compare",
            "Find out whether bot A is better than bot B, and stop as soon as that is known",
        )
    };

    /// Its plan has A's table and then B's, each with that bot first.
    fn job(request: Request<'_>) -> Result<Job, Error> {
        let options = Options::read(&request.given.values)?;
        let question = Question::read(&request.given.values)?;
        if options.games.is_some() && options.max_games.is_some() {
            return Err(refusal("--games fixes the size, so --max-games cannot go with it"));
        }
        let (Some(a), Some(b)) = (&options.a, &options.b) else {
            let key = if options.a.is_none() { "a" } else { "b" };
            return Err(refusal(format!(
                "`{key}` is missing: give two bots, or `{key}` in an experiment file"
            )));
        };
        let field = options.field.as_deref().unwrap_or(std::slice::from_ref(b));
        let mut plan = request.plan(Purpose::Compare)?;
        let field = Field::new(&mut plan, request.catalogue(), request.table()?, a, field)?;
        let usual = options.max_games().next_multiple_of(field.rules.players() as u64);
        let games = options.games.or(options.max_games).unwrap_or(usual);
        field.seat(&mut plan, a, games)?;
        field.seat(&mut plan, b, games)?;
        let mut looks = question.looks(field.rules.as_ref())?;
        if looks.pairs() > 0 {
            Playouts::new(&plan, OF_B, looks.pairs())?;
        }
        looks.is_sequential = options.games.is_none() || options.plan.is_some();
        let resumed = resumed_looks(&request).filter(|_| options.plan.is_none());
        if looks.is_sequential && resumed.is_none_or(|resumed| resumed.reach.is_some()) {
            looks.reach = Some(reach(&field, &plan, &mut *request.monitor)?);
        }
        match &options.plan {
            Some(difference) => {
                let pilot = Pilot::new(difference, looks.clone())?;
                Ok(request.job(plan, looks).with_procedure(pilot))
            }
            None => Ok(request.job(plan, looks)),
        }
    }

    fn restore(stored: Option<&Value>) -> Option<Box<dyn Work>> {
        restore::<Looks>(stored)
    }
}

/// Those of the checkpoint from which it will go on, if there is one.
fn resumed_looks(request: &Request<'_>) -> Option<Looks> {
    let mut study = resumed_study(&request.execution)?;
    serde_json::from_value(study.get_mut("compare")?.take()).ok()
}
