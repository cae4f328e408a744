//! The bots of a rules file: its own, and those of every game.

use std::sync::Arc;

use cardlab_bots::{BotKind, Policy, Roster};
use cardlab_engine::{Actions, InputError, Rng, Settings, abandon};
use serde_json::Value as Json;

use crate::definition::{Definition, ScriptBot};
use crate::game::ScriptedGame;
use crate::limits::MAX_LISTED;
use crate::lua::{Value, with_machine};
use crate::table::{Action, Branches, Legal, Mode, Round, View};
use crate::worlds::Worlds;

/// A bot whose chance has outcomes less likely than this has too many to list.
const LEAST_LISTED: f64 = 1e-5;

/// A bot of the script. It runs on a view, so no hidden card is within its reach.
#[derive(Clone)]
pub struct ScriptPolicy {
    index: usize,
    parameters: Arc<[Json]>,
}

impl ScriptPolicy {
    /// The bot with this `index`, with the parameters of `settings` or else its defaults.
    pub fn new(definition: &Definition, index: usize, settings: Option<&Settings>) -> Self {
        let given =
            |name: &str| settings?.iter().find(|(key, _)| *key == name).map(|(_, text)| text);
        let parameters = definition.bots[index].parameters.iter();
        Self {
            index,
            parameters: parameters
                .map(|parameter| parameter.value(given(&parameter.name)))
                .collect(),
        }
    }
}

impl ScriptPolicy {
    fn choose(
        &self,
        view: &View,
        legal: Legal,
        rng: &mut Rng,
        branches: Option<&mut Branches>,
    ) -> Action {
        let definition = legal.definition;
        let mut values = [Value::count(view.seat.index()); 1 + MAX_LISTED];
        for (value, parameter) in values[1..].iter_mut().zip(&*self.parameters) {
            *value = match (parameter.as_i64(), parameter.as_f64()) {
                (Some(whole), _) => Value::Integer(whole),
                (_, Some(number)) => Value::Number(number),
                _ => Value::Text(parameter.as_str().unwrap_or_default().as_bytes()),
            };
        }
        let mut known = view.known;
        let events = &mut |_| {};
        let mut round = Round::new(&mut known, Mode::Bot(view.seat), events);
        round.branches = branches;
        round.bot_rng = definition.bots[self.index].uses_chance.then_some(rng);
        let values = &values[..=self.parameters.len()];
        with_machine(definition, |machine| machine.choose(self.index, &mut round, &legal, values))
            .unwrap_or_else(|error| {
                abandon(InputError::new(format!("{error}\n  {}", view.moment())))
            })
    }
}

impl Policy<ScriptedGame> for ScriptPolicy {
    fn act(&self, _game: &ScriptedGame, view: &View, legal: Legal, rng: &mut Rng) -> Action {
        self.choose(view, legal, rng, None)
    }

    fn probabilities(&self, _game: &ScriptedGame, view: &View, legal: Legal) -> Option<Vec<f64>> {
        let mut probabilities = vec![0.0; legal.len()];
        let mut branches = Branches::new();
        loop {
            let choice = self.choose(view, legal, &mut Rng::new(0), Some(&mut branches));
            if branches.probability < LEAST_LISTED {
                return None;
            }
            probabilities[legal.iter().position(|action| action == choice)?] +=
                branches.probability;
            if !branches.advance() {
                return Some(probabilities);
            }
        }
    }
}

fn kind(bot: &'static ScriptBot) -> BotKind<ScriptedGame> {
    let kind = BotKind::rule(&bot.name, 1, move |setup| {
        let game: &ScriptedGame = setup.game();
        let index = game.definition.bots.iter().position(|other| other.name == bot.name);
        let index = index
            .ok_or_else(|| InputError::new("the file does not declare it for these options"))?;
        Ok(ScriptPolicy::new(&game.definition, index, Some(setup)))
    });
    let kind = bot
        .parameters
        .iter()
        .fold(kind.about(&bot.about), |kind, parameter| kind.param(parameter.param()));
    if bot.uses_chance { kind } else { kind.deterministic() }
}

pub fn roster(definition: &'static Definition) -> Roster<ScriptedGame> {
    let has_heuristic = definition.bots.iter().any(|bot| bot.name == "heuristic");
    let roster = definition.bots.iter().map(kind).fold(Roster::new(), Roster::with);
    roster
        .with_search_by(Worlds::new, if has_heuristic { "heuristic" } else { "random" })
        .with_tracker(Worlds::replaying)
}
