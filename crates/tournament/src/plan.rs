//! A run whose tables are all checked, and ready to be played.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_bots::Guest;
use cardlab_engine::{Goal, InputError};

use crate::experiment::Draft;
use crate::lineup::{self, Entrant};
use crate::schedule::{Purpose, Schedule};
use crate::{
    By, Contestant, Deals, Experiment, Header, MAX_GAMES, Manifest, Registry, Rules, Seating,
    grouped,
};

const DEFAULT_GAMES: u64 = 10_000;
pub(crate) const DEFAULT_SEED: u64 = 1;

/// What is needed to play one table.
pub(crate) struct TablePlan {
    pub rules: Arc<dyn Rules>,
    pub lineup: Vec<Contestant>,
    pub schedule: Schedule,
}

/// A run that is ready to be played.
pub struct Plan {
    /// Its tables.
    pub manifest: Manifest,
    /// What the user should know before it starts.
    pub notes: Vec<String>,
    pub(crate) tables: Vec<TablePlan>,
    pub(crate) stop: Arc<AtomicBool>,
    pub(crate) has_own_code: bool,
    pub(crate) guests: Vec<Guest>,
}

impl Plan {
    /// Checks every table of `experiment`. `guests` are outside players beside its programs.
    pub fn new(
        registry: &Registry,
        experiment: &Experiment,
        guests: Vec<Guest>,
    ) -> Result<Self, InputError> {
        let mut plan = Self::empty(registry, [experiment.options.programs()?, guests].concat())?;
        plan.manifest.title.clone_from(&experiment.title);
        let mut known_rules = HashMap::new();
        for draft in experiment.drafts()? {
            let key = (draft.game.text.clone(), draft.bots.len());
            if !known_rules.contains_key(&key) {
                let rules =
                    registry.rules(&key.0, key.1).map_err(|error| draft.blame_game(error))?;
                known_rules.insert(key.clone(), rules);
            }
            let rules = Arc::clone(&known_rules[&key]);
            let entrant = |text| Entrant::new(rules.as_ref(), text, &plan.guests, &plan.stop);
            let mut entrants = draft.bots.iter().map(entrant).collect::<Result<Vec<_>, _>>()?;
            if draft.settings.seating != Some(Seating::Fixed) {
                lineup::sort(&mut entrants);
            }
            plan.add(rules, &entrants, &draft, Purpose::Run)?;
        }
        if plan.manifest.tables.iter().map(Header::games).sum::<u64>() > MAX_GAMES + 8 {
            return Err(InputError::new(format!(
                "the tables together go past the limit of {} games",
                grouped(MAX_GAMES)
            )));
        }
        Ok(plan)
    }

    pub(crate) fn empty(registry: &Registry, guests: Vec<Guest>) -> Result<Self, InputError> {
        cardlab_bots::vector_level()?;
        for (index, guest) in guests.iter().enumerate() {
            if guests[..index].iter().any(|other| other.name == guest.name) {
                return Err(InputError::new(format!(
                    "two outside bots are called `{}`",
                    guest.name
                )));
            }
        }
        let manifest = Manifest { title: String::new(), tables: Vec::new(), programs: Vec::new() };
        let (notes, tables, stop) = Default::default();
        Ok(Self { manifest, notes, tables, stop, has_own_code: registry.is_extended(), guests })
    }

    /// Adds a table of `entrants`, in that order.
    pub(crate) fn add(
        &mut self,
        rules: Arc<dyn Rules>,
        entrants: &[Entrant],
        draft: &Draft,
        purpose: Purpose,
    ) -> Result<(), InputError> {
        let (bots, lineup) =
            lineup::distinct(entrants).map_err(|error| draft.bots[0].blame(error))?;
        if draft.settings.league == Some(true) && bots.len() < 2 {
            return Err(draft.bots[0]
                .blame(InputError::new(format!("`{}` is in the league twice", bots[0].name))));
        }
        let (info, phases, settings) = (rules.info(), rules.phases(), &draft.settings);
        let seating = settings.seating.unwrap_or_default();
        let rounds_in = |phase| phases.iter().filter(|&&other| other == phase).count() as u64;
        let mut header = Header {
            name: settings.name.clone().unwrap_or_default(),
            group: draft.group,
            is_league: settings.league == Some(true),
            game: rules.options().short_spec(),
            game_spec: rules.options().full_spec(),
            most_wins: info.goal == Goal::Most,
            phases: info
                .phases
                .iter()
                .enumerate()
                .map(|(phase, &name)| (name.to_owned(), rounds_in(phase)))
                .collect(),
            bots,
            lineup,
            blocks: 0,
            seed: settings.seed.unwrap_or(DEFAULT_SEED),
            deals: if seating == Seating::Fixed {
                Deals::Independent
            } else {
                settings.deals.unwrap_or_default()
            },
            seating,
            by: settings.by.unwrap_or_default(),
            swept: draft.swept.clone(),
        };
        header.blocks = settings.games.unwrap_or(DEFAULT_GAMES).div_ceil(header.block_size());
        let lineup: Vec<_> = entrants.iter().map(|entrant| entrant.contestant.clone()).collect();
        self.add_notes(&header, rules.as_ref(), &lineup, draft, purpose);
        self.tables.push(TablePlan { rules, lineup, schedule: Schedule::new(&header, purpose) });
        self.manifest.tables.push(header);
        Ok(())
    }

    fn add_notes(
        &mut self,
        header: &Header,
        rules: &dyn Rules,
        lineup: &[Contestant],
        draft: &Draft,
        purpose: Purpose,
    ) {
        let mut notes = Vec::new();
        if let Some(asked) = draft.settings.games.filter(|&asked| asked != header.games()) {
            let (asked, games, size) =
                (grouped(asked), grouped(header.games()), header.block_size());
            notes.push(format!("{asked} games are rounded up to {games}, whole blocks of {size}"));
        }
        if header.seating == Seating::Fixed && draft.settings.deals == Some(Deals::Duplicate) {
            notes.push(
                "with fixed seats a block is one game, so the deals are independent".to_owned(),
            );
        }
        let are_alike =
            lineup.iter().all(|bot| bot.is_deterministic && bot.settings == lineup[0].settings);
        if are_alike && header.deals == Deals::Duplicate && matches!(purpose, Purpose::Run) {
            let bot = lineup[0].settings.short_spec();
            notes.push(format!("a table of `{bot}` alone uses no chance, so a duplicate block repeats one game; try --deals independent"));
        }
        if header.by == By::Seat && rules.opening_seat().is_none() {
            let first = rules.info().first_seat;
            notes.push(format!("the first {first} is cut for, so the seats are alike; --by position shows what a place is worth"));
        }
        for guest in self
            .guests
            .iter()
            .filter(|guest| lineup.iter().any(|bot| bot.settings.name() == guest.name))
        {
            notes.extend(guest.is_program.then(|| {
                format!(
                    "starting the program `{}` as the bot `{}`",
                    guest.origin.replace(char::is_control, " "),
                    guest.name
                )
            }));
            self.manifest.programs.push((guest.name.clone(), guest.origin.clone()));
            self.manifest.programs.sort();
            self.manifest.programs.dedup();
        }
        notes.retain(|note| !self.notes.contains(note));
        self.notes.extend(notes);
    }
}
