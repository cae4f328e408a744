//! A rules file that has been read: its entry in the catalogue, and its games.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use cardlab_bots::Roster;
use cardlab_engine::{GameInfo, InputError, Param, Settings, Spec, printable};

use crate::bots::roster;
use crate::check::{SHORT, Trial, trial};
use crate::definition::{Defined, Definition};
use crate::features::LazyLayout;
use crate::game::ScriptedGame;
use crate::lua::{Failure, load};
use crate::source::Source;

/// The moves for each bot in a full check: at each player count, and at each other value of an option.
const MOVES_A_TABLE: usize = 40_000;
const MOVES_A_VALUE: usize = 6000;

/// States and actions are `Copy` and refer to their file, so each text stays for good, once.
static FILES: Mutex<Vec<&'static RulesFile>> = Mutex::new(Vec::new());

/// A game in Lua.
pub struct RulesFile {
    source: &'static Source,
    info: GameInfo,
    /// With the fewest players and the default options.
    plain: &'static Definition,
    /// With each player count and the default options.
    by_players: Vec<&'static Definition>,
    /// By the player count and the full spec.
    games: Mutex<HashMap<(usize, String), ScriptedGame>>,
}

/// What a full check has played.
#[derive(Debug, Default)]
#[allow(missing_docs)]
pub struct Checked {
    pub tables: usize,
    pub rounds: usize,
    pub moves: usize,
    pub notes: Vec<String>,
}

fn leaked(texts: &'static [String]) -> &'static [&'static str] {
    Vec::from_iter(texts.iter().map(String::as_str)).leak()
}

impl RulesFile {
    /// The file with this `text`. `name` is its path, or the name of a shipped game.
    pub fn read(name: &str, text: &str) -> Result<&'static Self, InputError> {
        let source = Source::new(name, text);
        let mut files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) =
            files.iter().find(|file| file.source.name == name && file.source.text == source.text)
        {
            return Ok(file);
        }
        let file = Box::leak(Box::new(Self::new(Box::leak(Box::new(source)))?));
        files.push(file);
        Ok(file)
    }

    fn new(source: &'static Source) -> Result<Self, InputError> {
        let with_defaults = |players| match load(source, players, None) {
            Ok(definition) => Ok(&*Box::leak(Box::new(definition))),
            Err(Failure { error, .. }) => Err(error),
        };
        let plain = with_defaults(None)?;
        let header = &plain.header;
        let [fewest, most] = header.player_counts().expect("they were checked");
        let others = (fewest + 1..=most).map(|players| with_defaults(Some(players)));
        let by_players = [Ok(plain)].into_iter().chain(others).collect::<Result<Vec<_>, _>>()?;

        let first_seat = &*plain.first_seat_option().leak();
        let options = |players: usize| {
            let own = by_players[players - fewest].options.iter().map(|option| {
                let is_usual = |other: &&Definition| {
                    other
                        .options
                        .iter()
                        .any(|each| each.name == option.name && each.has_default_of(option))
                };
                if by_players.iter().all(is_usual) {
                    option.param()
                } else {
                    option.param().default_shown_as("by the player count")
                }
            });
            own.chain([
                Param::seat_or_cut(first_seat, players).about("The first seat of the first round.")
            ])
            .collect()
        };
        let mut info = GameInfo::new(&source.name, fewest..=most, header.goal())
            .described(printable(&header.summary).leak(), printable(header.rules.trim()).leak())
            .with_first_seat(&header.first_seat)
            .with_decisions(leaked(&header.decisions))
            .with_loaded_options(options);
        if !plain.phase_names.is_empty() {
            info = info.with_phases(leaked(&plain.phase_names));
        }
        info.checksum = Some(&source.checksum);
        info.text = Some(&source.text);
        Ok(Self { source, info, plain, by_players, games: Mutex::default() })
    }

    /// Its entry in the catalogue.
    pub fn info(&self) -> &GameInfo {
        &self.info
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Its bots.
    pub fn roster(&self) -> Roster<ScriptedGame> {
        roster(self.plain)
    }

    fn unchecked(
        &'static self,
        players: usize,
        options: &Settings,
    ) -> Result<ScriptedGame, Failure> {
        let definition =
            Defined(Box::leak(Box::new(load(self.source, Some(players), Some(options.clone()))?)));
        let entry = |definition: &'static Definition| {
            let header = &definition.header;
            (header.goal(), &header.first_seat, &header.decisions, &definition.phase_names)
        };
        if entry(definition.0) != entry(self.plain) {
            let error = self.source.fault(
                None,
                "the names of the phases must be the same for all options and player counts",
            );
            return Err(Failure { error, is_refusal: false });
        }
        Ok(ScriptedGame {
            definition,
            info: &self.info,
            opening_seat: options.seat(&definition.first_seat_option()),
            layout: Box::leak(Box::new(LazyLayout::new(&self.by_players))),
            needs_replay: false,
            widest_gap: 0,
        })
    }

    /// Sets the game up for a player count and checked options, after some trial games.
    pub fn game(
        &'static self,
        players: usize,
        options: &Settings,
    ) -> Result<ScriptedGame, InputError> {
        self.try_game(players, options).map_err(|failure| failure.error)
    }

    fn try_game(
        &'static self,
        players: usize,
        options: &Settings,
    ) -> Result<ScriptedGame, Failure> {
        let key = (players, options.full_spec());
        let mut games = self.games.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(game) = games.get(&key) {
            return Ok(*game);
        }
        let mut game = self.unchecked(players, options)?;
        let trial = trial(&game, SHORT).map_err(|error| Failure { error, is_refusal: false })?;
        game.needs_replay = trial.needs_replay() || game.has_private_counters();
        game.widest_gap = trial.widest_gap;
        Ok(*games.entry(key).or_insert(game))
    }

    /// Plays many trial games: at each player count unless one is given, and with the ends of each
    /// option that `spec` leaves open.
    pub fn check(
        &'static self,
        spec: &Spec,
        players: Option<usize>,
    ) -> Result<Checked, InputError> {
        let mut checked = Checked::default();
        let counts = players.map_or(self.info.players.clone(), |players| players..=players);
        for players in counts.clone() {
            let game = self.game(players, &self.info.settings(spec, players)?)?;
            checked.add(&game, trial(&game, MOVES_A_TABLE)?);
        }
        let players = 4.clamp(*counts.start(), *counts.end());
        for option in self.plain.options.iter().filter(|option| spec.get(&option.name).is_none()) {
            for value in option.extremes() {
                let mut spec = spec.clone();
                spec.set(&option.name, &value);
                // The range may differ between player counts.
                let Ok(options) = self.info.settings(&spec, players) else { continue };
                match self.try_game(players, &options) {
                    Ok(game) => checked.add(&game, trial(&game, MOVES_A_VALUE)?),
                    Err(Failure { is_refusal: true, .. }) => {}
                    Err(Failure { error, .. }) => {
                        return Err(error.within(format!("with `{}={value}`", option.name)));
                    }
                }
            }
        }
        Ok(checked)
    }
}

impl Checked {
    fn add(&mut self, game: &ScriptedGame, trial: Trial) {
        self.tables += 1;
        self.rounds += trial.rounds;
        self.moves += trial.moves;
        if game.needs_replay && !game.has_private_counters() && self.notes.is_empty() {
            self.notes.push(
                "some actions tell others about hidden cards, so a search replays the round in each world, which is \
                 slow. It need not if the file says what they tell, with `follow` or `announce`"
                    .to_owned(),
            );
        }
    }
}
