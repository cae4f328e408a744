//! A run's settings, from an experiment file, from flags, or from both.

mod file;
mod settings;
mod sweep;

use std::path::{Path, PathBuf};

use cardlab_engine::{InputError, MAX_PLAYERS};

pub(crate) use settings::Text;
pub use settings::{KEYS, RunOptions, TableSettings};
use sweep::Sweep;

use crate::{Error, grouped, read_text};

/// The largest experiment file, in MiB.
const MAX_FILE_MIB: u64 = 1;
/// The most tables of one run.
const MAX_TABLES: usize = 10_000;

/// One `[[table]]` of a file, or its top level.
#[derive(Clone, Debug, Default)]
struct Group {
    settings: TableSettings,
    sweeps: Vec<Sweep>,
    place: Option<String>,
}

/// What to play, and what to do with it.
#[derive(Clone, Debug, Default)]
pub struct Experiment {
    /// The question that it asks.
    pub title: String,
    /// Settings that change no result.
    pub options: RunOptions,
    /// The file that it was read from.
    pub path: Option<PathBuf>,
    top: Group,
    groups: Vec<Group>,
    flags: TableSettings,
    /// The keys in `flags`, whose sweeps are dropped.
    overridden: Vec<String>,
}

/// One table, with sweeps expanded but specs not yet checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub group: usize,
    pub game: Text,
    /// One for each seat.
    pub bots: Vec<Text>,
    pub settings: TableSettings,
    pub swept: Vec<(String, String)>,
}

impl Draft {
    /// A game refuses a player count too, and that may be set elsewhere.
    pub fn blame_game(&self, error: InputError) -> InputError {
        match &self.settings.players {
            _ if !error.to_string().contains(" players, not ") => self.game.blame(error),
            Some(players) => players.blame(error),
            None => self.bots[0].blame(InputError::new(format!(
                "{error}: give a bot for each seat, or --players to repeat the last"
            ))),
        }
    }
}

impl Experiment {
    /// Reads an experiment file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let experiment = file::parse(&read_text(path, MAX_FILE_MIB)?, &path.display().to_string())?;
        Ok(Self { path: Some(path.to_owned()), ..experiment })
    }

    /// Sets one of [`KEYS`] as its flag does, over anything in the file.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), InputError> {
        if key == "title" {
            value.clone_into(&mut self.title);
        } else if self.flags.set(key, &[Text::new(value, None)])? {
            self.overridden.push(key.to_owned());
        } else if !self.options.set(key, value)? {
            return Err(InputError::unknown("setting", key, KEYS));
        }
        Ok(())
    }

    pub(crate) fn drafts(&self) -> Result<Vec<Draft>, InputError> {
        let (whole, mut drafts) =
            ([Group { place: self.top.place.clone(), ..Group::default() }], Vec::new());
        let mut unused: Vec<&Sweep> = self
            .top
            .sweeps
            .iter()
            .chain(self.groups.iter().flat_map(|group| &group.sweeps))
            .collect();
        for (index, group) in
            if self.groups.is_empty() { &whole[..] } else { &self.groups }.iter().enumerate()
        {
            let from_file = group.settings.or(&self.top.settings);
            let is_own = |key: &String| {
                group.sweeps.iter().any(|own| own.key == *key) || group.settings.has(key)
            };
            let mut sweeps: Vec<&Sweep> = self
                .top
                .sweeps
                .iter()
                .filter(|sweep| !is_own(&sweep.key))
                .chain(&group.sweeps)
                .collect();
            unused.retain(|&other| {
                !sweeps.iter().any(|&sweep| std::ptr::eq(sweep, other) && sweep.applies(&from_file))
            });
            let settings = self.flags.or(&from_file);
            let declared: Vec<&str> = sweeps.iter().map(|sweep| sweep.key.as_str()).collect();
            sweeps
                .retain(|sweep| sweep.applies(&settings) && !self.overridden.contains(&sweep.key));

            // Tables of one name are drawn together, though their sizes may differ.
            let is_namesake = |other: &Group| {
                other.settings.name == settings.name && other.settings.league == settings.league
            };
            let can_share = group.settings.name.is_some() && settings.league != Some(true);
            let number = self
                .groups
                .iter()
                .position(|other| can_share && is_namesake(other))
                .unwrap_or(index)
                + 1;
            let place = Text::new("", group.place.clone());
            let points = sweeps
                .iter()
                .fold(1, |points: usize, sweep| points.saturating_mul(sweep.values.len()));
            for point in 0..points {
                let (settings, swept) = sweep::at(&settings, &sweeps, &declared, point)?;
                for (game, bots) in lineups(&settings, &place)? {
                    drafts.push(Draft {
                        group: number,
                        game,
                        bots,
                        settings: settings.clone(),
                        swept: swept.clone(),
                    });
                }
                if drafts.len().max(points) > MAX_TABLES {
                    return Err(place.blame(InputError::new(format!(
                        "more tables than the limit of {}",
                        grouped(MAX_TABLES as u64)
                    ))));
                }
            }
        }
        unused.first().map_or(Ok(drafts), |sweep| Err(sweep.unused()))
    }
}

/// The one line-up of a table, or all those of a league.
fn lineups(settings: &TableSettings, place: &Text) -> Result<Vec<(Text, Vec<Text>)>, InputError> {
    let missing = |key: &str| {
        place.blame(InputError::new(format!(
            "`{key}` is missing: give --{key}, or `{key}` in an experiment file"
        )))
    };
    let game = settings.game.clone().ok_or_else(|| missing("game"))?;
    let bots = settings.bots.as_deref().ok_or_else(|| missing("bots"))?;
    let players = settings.players()?;
    if settings.league != Some(true) {
        return Ok(vec![(game, fill(bots, players.unwrap_or(bots.len()))?)]);
    }
    let fault = |cause: &str| Err(bots[0].blame(InputError::new(cause)));
    if !(2..=100).contains(&bots.len()) {
        return fault("a league has 2 to 100 bots");
    } else if settings.by.unwrap_or_default() != crate::By::Bot
        || settings.seating.unwrap_or_default() != crate::Seating::Rotate
    {
        return fault("a league rotates its seats, and has its rows by bot");
    }
    let pairs = (0..bots.len()).flat_map(|hero| {
        (0..bots.len()).filter(move |&field| field != hero).map(move |field| (hero, field))
    });
    let role = |bot: usize, role: &str| Text { series: Some(role.to_owned()), ..bots[bot].clone() };
    pairs
        .map(|(hero, field)| {
            Ok((game.clone(), fill(&[role(hero, HERO), role(field, FIELD)], players.unwrap_or(4))?))
        })
        .collect()
}

/// The `series` of the two bots at a league's table.
pub(crate) const HERO: &str = "hero";
pub(crate) const FIELD: &str = "field";

/// Repeats the last of `bots`, which is not empty, to fill the seats.
pub(crate) fn fill(bots: &[Text], players: usize) -> Result<Vec<Text>, InputError> {
    if bots.len() > players.min(MAX_PLAYERS) {
        let seats = players.min(MAX_PLAYERS);
        return Err(bots[0].blame(InputError::new(format!(
            "{} bots are too many for {seats} seats",
            bots.len()
        ))));
    }
    Ok((0..players).map(|seat| bots[seat.min(bots.len() - 1)].clone()).collect())
}
