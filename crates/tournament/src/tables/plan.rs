//! The tables of one study, all checked and ready to be played.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};

use cardlab_bots::GAMES_A_BATCH;
use cardlab_engine::{Goal, InputError, MAX_PLAYERS, is_rules_file, one_line};
use indexmap::IndexSet;

use super::lineup::{self};
use super::schedule::{Purpose, Schedule};
use crate::catalogue::{Catalogue, Interface, Origin, OutsideBot, Participant, Rules};
use crate::formats::{Header, Manifest};
use crate::settings::count::{MAX_GAMES, grouped};
use crate::settings::{By, Deals, Draft, Seating, Written, fill};
use crate::storage::{NamedFile, in_folder};

/// What is needed to play one table.
pub struct Seats {
    pub rules: Arc<dyn Rules>,
    pub lineup: Vec<Participant>,
    pub schedule: Schedule,
}

pub struct Plan {
    pub manifest: Manifest,
    pub tables: Vec<Seats>,
    /// What the user should know about the statistics.
    pub notes: Vec<String>,
    /// Tells all players to give up.
    pub stop: Arc<AtomicBool>,
    /// The games that game batches have played of their unfinished pieces, in parts of [`GAME`](super::GAME).
    pub under_way: AtomicU64,
    /// The files of its programs and of a tuning's candidates, by the names that the user gave.
    pub files: BTreeMap<String, NamedFile>,
    pub has_own_code: bool,
    pub purpose: Purpose,
    /// Whether an earlier part of the study has told the user of its programs.
    pub is_announced: bool,
    outside_bots: Vec<OutsideBot>,
    /// By spec and player count.
    known_rules: HashMap<(String, usize), Arc<dyn Rules>>,
}

impl Plan {
    /// A plan with no table yet.
    pub fn new(
        catalogue: Catalogue<'_>,
        purpose: Purpose,
        outside_bots: Vec<OutsideBot>,
    ) -> Result<Self, InputError> {
        cardlab_bots::vector_level()?;
        for (index, OutsideBot { name, .. }) in outside_bots.iter().enumerate() {
            if outside_bots[..index].iter().any(|other| other.name == *name) {
                return Err(InputError::new(format!("two outside bots are called `{name}`")));
            }
        }
        Ok(Self { has_own_code: catalogue.is_extended(), ..Self::bare(purpose, outside_bots) })
    }

    fn bare(purpose: Purpose, outside_bots: Vec<OutsideBot>) -> Self {
        Self {
            manifest: Manifest::default(),
            tables: Vec::new(),
            notes: Vec::new(),
            stop: Arc::default(),
            under_way: AtomicU64::new(0),
            files: BTreeMap::new(),
            has_own_code: false,
            purpose,
            is_announced: false,
            outside_bots,
            known_rules: HashMap::new(),
        }
    }

    /// An empty plan for other games with the same outside bots.
    pub fn beside(&self, purpose: Purpose) -> Self {
        Self::bare(purpose, self.outside_bots.clone())
    }

    /// An empty plan for more games of this study, which stop with it.
    pub fn sibling(&self) -> Self {
        Self {
            stop: Arc::clone(&self.stop),
            has_own_code: self.has_own_code,
            ..self.beside(self.purpose)
        }
    }

    /// Sets the game of `draft` up. If no player count is given, its bots fill the table or, with
    /// `has_field`, the last of them fills one of the usual size.
    pub fn rules(
        &mut self,
        catalogue: Catalogue<'_>,
        draft: &Draft,
        has_field: bool,
    ) -> Result<Arc<dyn Rules>, InputError> {
        let spec = &draft.game;
        let game = catalogue.game(&spec.value).map_err(|error| spec.blame(error))?;
        let given = draft.settings.players.as_ref();
        let usual = if has_field { game.usual_players() } else { 0 };
        let players = given.map_or(usual.max(draft.bots.len()), |players| players.value);
        let key = (spec.value.clone(), players);
        if let Some(rules) = self.known_rules.get(&key) {
            return Ok(Arc::clone(rules));
        }
        let rules = catalogue.rules(&spec.value, players).map_err(|error| match given {
            _ if game.info().players.contains(&players) => spec.blame(error),
            Some(players) => players.blame(error),
            None => draft.bots[0].fault(format!(
                "{error}: give a bot for each seat, or --players to repeat the last"
            )),
        })?;
        self.known_rules.insert(key, Arc::clone(&rules));
        Ok(rules)
    }

    /// Checks the bots of `draft`, and returns one for each seat.
    pub fn participants(
        &self,
        rules: &dyn Rules,
        draft: &Draft,
    ) -> Result<Vec<Participant>, InputError> {
        let bots = fill(&draft.bots, rules.players())?;
        bots.iter().map(|bot| self.participant(rules, bot)).collect()
    }

    /// Checks one bot.
    pub fn participant(&self, rules: &dyn Rules, bot: &Written) -> Result<Participant, InputError> {
        lineup::participant(rules, bot, &self.outside_bots, &self.stop)
    }

    /// `learner`, and for the other seats the bots of `draft`, of which the last is repeated.
    pub fn learner_among(
        &self,
        learner: Participant,
        rules: &dyn Rules,
        draft: &Draft,
    ) -> Result<Vec<Participant>, InputError> {
        let field = fill(&draft.bots, rules.players() - 1)?;
        let field = field.iter().map(|bot| self.participant(rules, bot));
        let mut participants =
            [Ok(learner)].into_iter().chain(field).collect::<Result<Vec<_>, _>>()?;
        lineup::sort(&mut participants[1..]);
        Ok(participants)
    }

    /// Adds a table of `participants`, in that order.
    pub fn add(
        &mut self,
        rules: Arc<dyn Rules>,
        participants: &[Participant],
        draft: &Draft,
    ) -> Result<(), InputError> {
        let header = header(rules.as_ref(), participants, draft)?;
        let lineup = participants.to_vec();
        let table = Seats { rules, lineup, schedule: Schedule::new(&header, self.purpose) };
        for note in self.notes_on(&header, &table, draft) {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        for outside_bot in self.outside_bots.iter().filter(|outside_bot| table.hold(outside_bot)) {
            let (Origin::Program(origin) | Origin::Object(origin)) = &outside_bot.origin;
            if let Interface::Messages(_) = outside_bot.interface {
                self.manifest.programs.push((outside_bot.name.clone(), origin.clone()));
            }
        }
        table.lineup.iter().for_each(|bot| self.add_program_files(bot));
        self.manifest.programs.sort();
        self.manifest.programs.dedup();
        self.tables.push(table);
        self.manifest.tables.push(header);
        Ok(())
    }

    /// Checks `draft`, and adds its table.
    pub fn add_draft(&mut self, catalogue: Catalogue<'_>, draft: &Draft) -> Result<(), InputError> {
        let rules = self.rules(catalogue, draft, draft.settings.league())?;
        let mut participants = self.participants(rules.as_ref(), draft)?;
        if draft.settings.seating() != Seating::Fixed {
            lineup::sort(&mut participants);
        }
        self.add(rules, &participants, draft)
    }

    fn add_program_files(&mut self, bot: &Participant) {
        let outside_bot =
            self.outside_bots.iter().find(|outside_bot| outside_bot.name == bot.settings.name());
        if let Some((outside_bot, spec)) = outside_bot
            .and_then(|outside_bot| Some((outside_bot, bot.settings.short_spec().parse().ok()?)))
        {
            self.files.extend((outside_bot.files)(&spec));
        }
    }

    /// Notes the files of a bot that may be seated later. Relative paths start in `folder`.
    pub fn add_candidate(&mut self, bot: &Participant, folder: Option<&Path>) {
        self.add_program_files(bot);
        let named = |path: &Path| {
            Some((path.display().to_string(), NamedFile::at(&in_folder(folder, path))?))
        };
        self.files.extend(bot.settings.paths().filter_map(named));
    }

    /// Has the metrics counted at each of its tables.
    pub fn count_metrics(&mut self) {
        for (header, table) in self.manifest.tables.iter_mut().zip(&self.tables) {
            header.metrics = table.rules.metrics();
            header.metric_definitions = table.rules.metric_definitions();
        }
    }

    pub fn check_size(&self) -> Result<(), InputError> {
        let games: u64 = self.manifest.tables.iter().map(Header::games).sum();
        if games > MAX_GAMES + MAX_PLAYERS as u64 {
            let limit = grouped(MAX_GAMES);
            return Err(InputError::new(format!(
                "the tables together go past the limit of {limit} games"
            )));
        }
        Ok(())
    }

    /// The files that its games and bots are made from, and `other`.
    pub fn inputs<'a>(&'a self, other: Option<&'a Path>) -> Vec<&'a Path> {
        let bots = self.tables.iter().flat_map(|table| &table.lineup);
        let named = self.files.values().map(|file| file.path.as_path());
        let games = self.tables.iter().map(|table| table.rules.options().name());
        let rules = games.filter(|name| is_rules_file(name)).map(Path::new);
        let paths: IndexSet<_> = bots
            .flat_map(|bot| bot.settings.paths())
            .chain(rules)
            .chain(named)
            .chain(other)
            .collect();
        paths.into_iter().collect()
    }

    pub fn has_outside_bot(&self, name: &str) -> bool {
        self.outside_bots.iter().any(|outside_bot| outside_bot.name == name)
    }

    /// The outside bots that have a seat at some table.
    pub fn seated_outside_bots(&self) -> impl Iterator<Item = &OutsideBot> {
        self.outside_bots
            .iter()
            .filter(|outside_bot| self.tables.iter().any(|table| table.hold(outside_bot)))
    }

    /// Whether the games of a table wait together for a batch policy. They cannot beside a player
    /// of the protocol, since each game would need its own process or copy of that.
    pub fn is_batched(&self, table: usize) -> bool {
        let seated =
            self.outside_bots.iter().filter(|outside_bot| self.tables[table].hold(outside_bot));
        let mut interfaces = seated.map(|outside_bot| &outside_bot.interface);
        interfaces.clone().any(|each| matches!(each, Interface::Batches(_)))
            && !interfaces.any(|each| matches!(each, Interface::Messages(_)))
    }

    /// How many sets of players a thread needs for a table. A program could remember the cards of
    /// a duplicate deal, so each rotation of the seats has processes of its own.
    pub fn player_sets(&self, table: usize) -> u64 {
        let header = &self.manifest.tables[table];
        let mut seated =
            self.outside_bots.iter().filter(|outside_bot| self.tables[table].hold(outside_bot));
        let has_program =
            seated.any(|outside_bot| matches!(outside_bot.origin, Origin::Program(_)));
        if has_program && header.deals == Deals::Duplicate { header.block_size() } else { 1 }
    }

    /// The fewest blocks that are worth playing at a time.
    pub fn least_blocks(&self) -> u64 {
        let batched = (0..self.tables.len()).find(|&table| self.is_batched(table));
        batched.map_or(1, |table| GAMES_OF_A_PIECE / self.manifest.tables[table].block_size())
    }

    /// A note for each program that will be started.
    pub fn announcements(&self) -> impl Iterator<Item = String> {
        let unannounced = self.seated_outside_bots().filter(|_| !self.is_announced);
        unannounced.filter_map(|OutsideBot { name, origin, .. }| match origin {
            Origin::Program(command) => {
                Some(format!("starting the program `{}` as the bot `{name}`", one_line(command)))
            }
            Origin::Object(_) => None,
        })
    }

    fn notes_on(&self, header: &Header, table: &Seats, draft: &Draft) -> Vec<String> {
        let Seats { rules, lineup, .. } = table;
        let mut notes = Vec::new();
        let size = header.block_size();
        notes.extend(rounding(draft, header.games(), &format!("whole blocks of {size}")));
        if header.seating == Seating::Fixed && draft.settings.deals == Some(Deals::Duplicate) {
            notes.push("with fixed seats a block is one game, so the deals are independent".into());
        }
        let is_duplicate = header.deals == Deals::Duplicate;
        let are_alike =
            lineup.iter().all(|bot| bot.is_deterministic && bot.settings == lineup[0].settings);
        if are_alike && is_duplicate && self.purpose == Purpose::Run {
            let bot = lineup[0].settings.short_spec();
            notes.push(format!(
                "a table of `{bot}` alone uses no chance, so a duplicate block repeats one game; \
                 try --deals independent"
            ));
        }
        if header.by == By::Seat && rules.opening_seat().is_none() {
            let first = rules.info().first_seat;
            notes.push(format!(
                "the first {first} is cut for, so the seats are alike; --by position shows what a \
                 place is worth"
            ));
        }
        notes
    }
}

/// A note, if the games that `draft` asks for have become more `games`, for this `reason`.
pub fn rounding(draft: &Draft, games: u64, reason: &str) -> Option<String> {
    let asked = draft.settings.games.filter(|&asked| asked != games)?;
    Some(format!("{} games are rounded up to {}, {reason}", grouped(asked), grouped(games)))
}

impl Seats {
    pub fn hold(&self, outside_bot: &OutsideBot) -> bool {
        self.seat_of(outside_bot).is_some()
    }

    pub fn seat_of(&self, outside_bot: &OutsideBot) -> Option<&Participant> {
        self.lineup.iter().find(|bot| bot.settings.name() == outside_bot.name)
    }
}

fn header(
    rules: &dyn Rules,
    participants: &[Participant],
    draft: &Draft,
) -> Result<Header, InputError> {
    let settings = &draft.settings;
    let (bots, lineup) =
        lineup::distinct(participants).map_err(|error| draft.bots[0].blame(error))?;
    if settings.league() && bots.len() < 2 {
        return Err(draft.bots[0].fault(format!("`{}` is in the league twice", bots[0].name)));
    }
    let info = rules.info();
    let phases = rules.phases();
    let rounds_in = |phase| phases.iter().filter(|&&other| other == phase).count() as u64;
    let named_phases = info.phases.iter().enumerate();
    let seating = settings.seating.unwrap_or_default();
    let caveats: IndexSet<_> =
        participants.iter().filter_map(|participant| participant.caveat.clone()).collect();
    let mut header = Header {
        name: settings.name.clone().unwrap_or_default(),
        group: draft.group,
        is_league: settings.league(),
        game: rules.options().short_spec(),
        game_spec: rules.options().full_spec(),
        rules_checksum: info.checksum.map(str::to_owned),
        most_wins: info.goal == Goal::Most,
        phases: named_phases.map(|(phase, &name)| (name.to_owned(), rounds_in(phase))).collect(),
        ends_on_totals: rules.fixed_rounds().is_none(),
        bots,
        lineup,
        blocks: 0,
        seed: settings.seed(),
        deals: match seating {
            Seating::Fixed => Deals::Independent,
            Seating::Rotate => settings.deals.unwrap_or_default(),
        },
        seating,
        by: settings.by.unwrap_or_default(),
        swept: draft.swept.clone(),
        metrics: Vec::new(),
        metric_definitions: Vec::new(),
        caveats: caveats.into_iter().collect(),
    };
    header.blocks = settings.games().div_ceil(header.block_size());
    Ok(header)
}

/// A game batch is given so many games at a time, so that few of its calls are for the last stragglers.
pub(super) const GAMES_OF_A_PIECE: u64 = 8 * GAMES_A_BATCH as u64;
