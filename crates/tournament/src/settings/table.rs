//! The settings that decide a table's results.

use cardlab_engine::InputError;

use super::count::{GAMES, PLAYERS, SEED, grouped};
use super::words::switch;
use super::{By, Deals, Key, Seating, Written};

/// The longest title or name, in characters.
const MAX_TITLE: usize = 1000;

/// `None` is not given.
#[derive(Clone, Debug, Default)]
pub(crate) struct TableSettings {
    pub game: Option<Written>,
    /// Never empty.
    pub bots: Option<Vec<Written>>,
    pub players: Option<Written<usize>>,
    pub games: Option<u64>,
    pub seed: Option<u64>,
    pub deals: Option<Deals>,
    pub seating: Option<Seating>,
    pub by: Option<By>,
    pub league: Option<bool>,
    pub name: Option<String>,
}

impl TableSettings {
    /// Returns whether `key` is a table's.
    pub fn set(&mut self, key: Key, written: &Written) -> Result<bool, InputError> {
        let text = written.value.as_str();
        let blame = |error: InputError| written.blame(error.within(key));
        match key {
            Key::Game => self.game = Some(written.clone()),
            Key::Bots => self.bots = Some(written.entries()?),
            Key::Players => {
                self.players = Some(written.with(PLAYERS.parse(text).map_err(blame)? as usize));
            }
            Key::Games => self.games = Some(GAMES.parse(text).map_err(blame)?),
            Key::Seed => self.seed = Some(SEED.parse(text).map_err(blame)?),
            Key::Deals => self.deals = Some(text.parse().map_err(blame)?),
            Key::Seating => self.seating = Some(text.parse().map_err(blame)?),
            Key::By => self.by = Some(text.parse().map_err(blame)?),
            Key::League => self.league = Some(switch(text).map_err(blame)?),
            Key::Name => self.name = Some(title(text).map_err(blame)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether a key that can be swept is given.
    pub fn has(&self, key: Key) -> bool {
        match key {
            Key::Game => self.game.is_some(),
            Key::Bots => self.bots.is_some(),
            Key::Players => self.players.is_some(),
            Key::Games => self.games.is_some(),
            Key::Seed => self.seed.is_some(),
            Key::Deals => self.deals.is_some(),
            Key::Seating => self.seating.is_some(),
            Key::By => self.by.is_some(),
            _ => false,
        }
    }

    /// These settings, and those of `other` where these are not given.
    pub fn or(&self, other: &Self) -> Self {
        let ours = self.clone();
        let other = other.clone();
        Self {
            game: ours.game.or(other.game),
            bots: ours.bots.or(other.bots),
            players: ours.players.or(other.players),
            games: ours.games.or(other.games),
            seed: ours.seed.or(other.seed),
            deals: ours.deals.or(other.deals),
            seating: ours.seating.or(other.seating),
            by: ours.by.or(other.by),
            league: ours.league.or(other.league),
            name: ours.name.or(other.name),
        }
    }

    pub fn is_league(&self) -> bool {
        self.league == Some(true)
    }
}

/// Checks the length of a title or a name.
pub(crate) fn title(text: &str) -> Result<String, InputError> {
    if text.chars().count() > MAX_TITLE {
        let limit = grouped(MAX_TITLE as u64);
        return Err(InputError::new(format!("it is longer than the limit of {limit} characters")));
    }
    Ok(text.to_owned())
}

/// Repeats the last of `bots`, which is not empty, to fill the seats.
pub(crate) fn fill(bots: &[Written], players: usize) -> Result<Vec<Written>, InputError> {
    if bots.len() > players {
        return Err(bots[0].fault(format!("{} bots are too many for {players} seats", bots.len())));
    }
    Ok((0..players).map(|seat| bots[seat.min(bots.len() - 1)].clone()).collect())
}
