//! `rate`: any number of bots on one scale, from mixed tables.

mod lineups;
mod passes;
mod ratings;

use std::sync::Arc;

use cardlab_engine::InputError;

pub(super) use self::passes::Passes;
pub use self::ratings::{Rating, Ratings, misfit_text};
use super::Job;
use super::builder::{file_methods, game_methods, study_methods};
use super::kinds::Design;
use crate::catalogue::{Catalogue, Registry, Rules, Visitor};
use crate::settings::{Draft, Given, Key, Written};
use crate::tables::{self, DEFAULT_GAMES, Entrant, Plan, Purpose};

const MAX_BOTS: usize = 100;
const KEYS: [&[Key]; 4] = [
    &[Key::Game, Key::Bots, Key::Players, Key::Games, Key::Seed, Key::Deals],
    &[Key::Anchor, Key::Title],
    Key::STUDY,
    Key::PROGRAMS,
];

/// The settings of `cardlab rate`. They are checked by [`play`](Self::play).
#[derive(Clone, Debug)]
#[must_use]
pub struct Rate {
    given: Given,
    anchor: Option<Written>,
}

impl Rate {
    /// Rates `bots` in the game with this spec, at tables of four if the game allows that.
    pub fn new(game: &str, bots: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { given: Given::new(game, bots), anchor: None }
    }

    /// The label or spec of the bot whose rating is 0. Without one, the mean is.
    pub fn anchor(self, bot: &str) -> Self {
        Self { anchor: Some(Written::new(bot)), ..self }
    }

    pub(super) fn empty() -> Self {
        Self { given: Given::default(), anchor: None }
    }

    fn given(&mut self) -> &mut Given {
        &mut self.given
    }

    pub(super) fn set(&mut self, key: &str, written: &Written) -> Result<(), InputError> {
        match Key::among(key, &KEYS).map_err(|error| written.blame(error))? {
            Key::Anchor => self.anchor = Some(written.clone()),
            key => self.given.set_written(key, written)?,
        }
        Ok(())
    }

    /// Its plan has a table for each line-up.
    pub(super) fn job(
        &self,
        registry: &Registry,
        visitors: Vec<Visitor>,
    ) -> Result<Job, InputError> {
        self.given.check()?;
        let settings = self.given.table.clone();
        let game = settings.game.clone().ok_or_else(|| Key::Game.missing())?;
        let bots = settings.bots.clone().ok_or_else(|| Key::Bots.missing())?;
        if !(2..=MAX_BOTS).contains(&bots.len()) {
            return Err(bots[0].fault(format!("a rating has 2 to {MAX_BOTS} bots")));
        }
        let catalogue = Catalogue(registry);
        let mut plan = Plan::of(catalogue, Purpose::Rate, &self.given, visitors)?;
        let mut draft = Draft { game, bots: bots[..1].to_vec(), settings, ..Draft::default() };
        let rules = plan.rules(catalogue, &draft, true)?;
        let players = rules.players() as u64;
        if players < 2 {
            return Err(InputError::new("a rating needs at least two seats"));
        }
        let entrants = entrants(&plan, rules.as_ref(), &bots)?;
        let find = |anchor| find_anchor(&plan, rules.as_ref(), &entrants, anchor);
        let anchor = self.anchor.as_ref().map(find).transpose()?;

        let blocks = draft.settings.games.unwrap_or(DEFAULT_GAMES).div_ceil(players);
        let lineups = lineups::lineups(entrants.len(), rules.players(), blocks);
        let count = lineups.len() as u64;
        let games = blocks.div_ceil(count) * players;
        let reason = format!("whole blocks of {players}, and as many for each line-up");
        plan.notes.extend(tables::rounding(&draft, games * count, &reason));
        draft.settings.games = Some(games);
        for lineup in lineups {
            let seated: Vec<Entrant> = lineup.iter().map(|&bot| entrants[bot].clone()).collect();
            plan.add(Arc::clone(&rules), &seated, &draft)?;
        }
        let passes = Passes::new(&plan, anchor);
        Ok(Job::of(plan, Design::Rate(passes), &self.given))
    }
}

study_methods!(Rate, Rate(Ratings));
game_methods!(Rate);
file_methods!(Rate);

/// The checked `bots`, sorted. A bot that is given again is rated apart, as `NAME (2)`.
fn entrants(plan: &Plan, rules: &dyn Rules, bots: &[Written]) -> Result<Vec<Entrant>, InputError> {
    let mut entrants: Vec<Entrant> = Vec::new();
    for bot in bots {
        let mut entrant = plan.entrant(rules, bot)?;
        let name = entrant.id.name.clone();
        let namesake = |name: &str| entrants.iter().find(|other| other.id.name == name);
        if let Some(namesake) = namesake(&name) {
            tables::distinct(&[namesake.clone(), entrant.clone()])
                .map_err(|error| bot.blame(error))?;
        }
        let mut copy = 1;
        while namesake(&entrant.id.name).is_some() {
            copy += 1;
            entrant.id.name = format!("{name} ({copy})");
            entrant.id.series.clone_from(&entrant.id.name);
            entrant.id.label = Some(entrant.id.name.clone());
        }
        entrants.push(entrant);
    }
    tables::sort(&mut entrants);
    Ok(entrants)
}

/// The name of the entrant that `anchor` names, or else of the first with that spec.
fn find_anchor(
    plan: &Plan,
    rules: &dyn Rules,
    entrants: &[Entrant],
    anchor: &Written,
) -> Result<String, InputError> {
    let ids = || entrants.iter().map(|entrant| &entrant.id);
    let by_spec = || {
        let wanted = plan.entrant(rules, anchor).ok()?.id;
        ids().find(|id| id.name == wanted.name).or_else(|| ids().find(|id| id.spec == wanted.spec))
    };
    let found = ids().find(|id| id.name == anchor.value.trim()).or_else(by_spec);
    let unknown = || InputError::unknown("anchor", &anchor.value, ids().map(|id| &id.name));
    found.map(|id| id.name.clone()).ok_or_else(|| anchor.blame(unknown()))
}
