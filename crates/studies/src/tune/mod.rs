//! `tune`: good values for a bot's parameters, and an honest verdict on them.

mod axis;
mod chapter;
mod methods;
mod rows;
mod search;
#[cfg(test)]
mod tests;
mod trials;
mod tuning;

use std::path::Path;

use cardlab_engine::{InputError, LabelledSpec, real_number};
use cardlab_tournament::catalogue::Rules;
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::execute::Playouts;
use cardlab_tournament::settings::count::{GAMES, PLAYOUTS, grouped};
use cardlab_tournament::settings::{
    BotSpec, BotSpecs, Draft, Ranges, TableSettings, Written, missing,
};
use cardlab_tournament::study::{Job, Request, Study, StudyKind, Usage};
use cardlab_tournament::tables::{Plan, Purpose};
use cardlab_tournament::{execution_settings, study, table_settings};

use self::axis::{Axis, Values};
use self::methods::{Space, variants};
use self::search::Search;
pub use self::tuning::Tuning;
use crate::compare::{Field, Question, question_settings};

/// By default the comparison has a tenth of the budget, and at least so many games.
const LEAST_CONFIRMATION: u64 = 1000;
const MAX_AXES: usize = 32;
const MAX_CHOICES: f64 = 256.0;

study! {
    /// The settings of `cardlab tune`. They are checked by [`play`](Self::play).
    pub struct Tune;
    table_settings: [game, players = "The number of seats. It is 4, or the nearest that the game allows, unless it is given.", seed, deals];
    struct Options {
        /// The bot as it starts.
        bot: BotSpec,
        /// The parameters to vary: NAME for all its values, NAME=LOW..HIGH or NAME=A/B. A program
        /// gets a value through {NAME} in its command.
        vary: Ranges,
        /// The other seats' bots. The last fills the table. Without any, they are the bot as it
        /// starts.
        field: BotSpecs,
        /// The most games that the search may play.
        games: u64 in GAMES = "100k",
        /// The games for each bot in the closing comparison. Unless it is given, that is a tenth
        /// of `games`, and at least 1,000.
        confirm: u64 in GAMES,
    }
    question_settings: [on, above, margin, alpha, playouts = "Value each move in which a candidate differs from the best guess so far by so many pairs of playouts. That takes much of the luck out, so it needs fewer games."];
    execution_settings: [title, threads, out, resume, restart, exec, move_timeout, exec_log, allow_exec];
}

impl Tune {
    /// Tunes `bot` in the game with this spec. Each of `vary` is a parameter's `NAME`, for all its
    /// values, or `NAME=LOW..HIGH`, or `NAME=A/B`.
    pub fn new(game: &str, bot: &str, vary: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::default().game(game).bot(bot).vary(vary)
    }

    /// Reads an experiment file, which each method then overrides. When played, it writes the files
    /// that it names. Its programs need [`allow_exec`](Self::allow_exec).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        StudyKind::of::<Self>().read(path.as_ref()).map(Self)
    }
}

impl Study for Tune {
    type Findings = Tuning;
    const USAGE: Usage = Usage {
        positional: &["bot"],
        examples: &[
            "cardlab tune heuristic --vary knock=0..20 --game beaver-gang --players 2 --games 2M",
            "cardlab tune memory --vary knock=0..16,lead=0..10,takes --game beaver-gang --field heuristic --games 2M",
            "cardlab tune mine:knock=12 --vary knock=0..20 --game beaver-gang --field heuristic --games 20k \\\n    --exec 'mine=python3 examples/python/beaver_bot.py {knock}'",
        ],
        ..Usage::new(
            "tune",
            "Find good values for a bot's parameters, and confirm them on fresh deals",
        )
    };

    fn job(request: Request<'_>) -> Result<Job, Error> {
        let options = Options::read(&request.given.values)?;
        let question = Question::read(&request.given.values)?;
        let bot = options.bot.as_ref().ok_or_else(|| missing("bot"))?;
        let vary = options.vary.as_ref().ok_or_else(|| missing("vary"))?;
        let catalogue = request.catalogue();
        let mut plan = request.plan(Purpose::Confirm)?;
        let bots =
            [std::slice::from_ref(bot), options.field.as_deref().unwrap_or_default()].concat();
        let draft = Draft::of(TableSettings { bots: Some(bots), ..request.table()? })?;
        let rules = plan.rules(catalogue, &draft, true)?;
        let looks = question.looks(rules.as_ref())?;
        let (start, axes) = start_and_axes(&mut plan, rules.as_ref(), bot, vary)?;
        let hero = bot.with(start.to_string());
        let field = options.field.clone().unwrap_or_else(|| vec![hero.clone()]);
        let field = Field::new(&mut plan, catalogue, draft.settings, &hero, &field)?;

        let players = rules.players() as u64;
        let budget = options.games();
        let usual = (budget / 10).max(LEAST_CONFIRMATION).next_multiple_of(players);
        let search =
            Search { field, start, axes, budget, confirm: options.confirm.unwrap_or(usual), looks };
        let first = search.first_point();
        for (index, (axis, entry)) in search.axes.iter().zip(vary).enumerate() {
            for point in variants(&first, index, &axis.extremes()) {
                let candidate =
                    plan.participant(rules.as_ref(), &entry.with(search.bot_at(&point).value))?;
                plan.add_candidate(&candidate, catalogue.folder());
            }
        }
        let least = Space::new(&search.axes).least_blocks() * players;
        if budget < least {
            let least = grouped(least);
            return Err(refusal(format!(
                "games: this search needs at least {least}, and far more to find much"
            )));
        }
        // The job's own tables are those of the start against itself.
        let confirmation = search.confirmation(&mut plan, &first, 0)?;
        if search.looks.pairs() > 0 {
            Playouts::new(&plan, 0, search.looks.pairs())
                .map_err(|error| error.within("the tuned bot is B"))?;
        }
        Ok(request.job(plan, confirmation).with_procedure(search))
    }
}

/// The axes in `vary`, and `bot` with a value for each.
fn start_and_axes(
    plan: &mut Plan,
    rules: &dyn Rules,
    bot: &Written,
    vary: &[Written],
) -> Result<(LabelledSpec, Vec<Axis>), InputError> {
    if vary.len() > MAX_AXES {
        return Err(vary[0].fault(format!("vary: more parameters than the limit of {MAX_AXES}")));
    }
    let settings = plan.participant(rules, bot)?.settings;
    let params = (!plan.has_outside_bot(settings.name())).then(|| rules.params(settings.name()));
    let mut start: LabelledSpec = bot.value.parse()?;
    let mut axes: Vec<Axis> = Vec::new();
    for entry in vary {
        let axis = entry.read("vary", |text| Axis::parse(text, params))?;
        let name = &axis.name;
        if axes.iter().any(|other| other.name == *name) {
            return Err(entry.fault(format!("vary: `{name}` is given twice")));
        }
        let own = settings.iter().find(|(key, _)| key == name).map(|(_, value)| value.to_owned());
        let value = own.unwrap_or_else(|| {
            let middle = axis.middle();
            plan.notes.push(format!(
                "`{name}` starts at {middle}, since the bot's spec gives it no value"
            ));
            middle
        });
        if matches!(axis.values, Values::Numbers(_)) && real_number(&value).is_none() {
            return Err(entry.fault(format!("vary: `{name}` has a range, but starts at no number")));
        }
        start.spec.set(name, &value);
        axes.push(axis);
    }
    if Space::new(&axes).runners() > MAX_CHOICES {
        return Err(vary[0].fault(format!(
            "vary: the choices combine in more ways than the limit of {MAX_CHOICES}"
        )));
    }
    Ok((start, axes))
}
