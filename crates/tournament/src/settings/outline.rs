//! An experiment file, and the tables that it asks for.

use cardlab_engine::{InputError, normal_key};

use self::sweep::Sweep;
use super::count::grouped;
use super::setting::{Values, missing};
use super::sweep::MAX_TABLES;
use super::{By, Seating, TableSettings, Written, sweep};

const MAX_LEAGUE: usize = 100;

/// The `series` of the two bots at a league's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Hero,
    Field,
}

impl Role {
    pub const fn word(self) -> &'static str {
        match self {
            Self::Hero => "hero",
            Self::Field => "field",
        }
    }
}

/// One `[[table]]` of a file, or its top level.
#[derive(Clone, Debug, Default)]
pub(super) struct Section {
    pub values: Values,
    pub sweeps: Vec<Sweep>,
    pub start: Written<()>,
}

/// The tables and sweeps of an experiment file. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub(super) top: Section,
    pub(super) sections: Vec<Section>,
    /// The sweeps that were given beside the file, and override it.
    given_sweeps: Vec<Sweep>,
}

/// One table, with sweeps expanded but specs not yet checked.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub group: usize,
    pub game: Written,
    /// Never empty. The last fills the table.
    pub bots: Vec<Written>,
    pub settings: TableSettings,
    pub swept: Vec<(String, String)>,
}

impl Draft {
    /// The table of `settings`, which must have a game and bots.
    pub fn of(settings: TableSettings) -> Result<Self, InputError> {
        let game = settings.game.clone().ok_or_else(|| missing("game"))?;
        let bots = settings.bots.clone().ok_or_else(|| missing("bots"))?;
        Ok(Self { game, bots, settings, ..Self::default() })
    }
}

impl Outline {
    /// Sweeps `key` at every table, in place of any value or sweep that the file has for it.
    pub fn sweep(&mut self, key: &str, values: Vec<String>) -> Result<(), InputError> {
        let key = normal_key(key);
        if values.is_empty() || self.given_sweeps.iter().any(|other| other.key == key) {
            return Err(InputError::new(format!(
                "the sweep of `{key}` is empty, or is given twice"
            )));
        }
        for section in [&mut self.top].into_iter().chain(&mut self.sections) {
            section.sweeps.retain(|other| other.key != key);
        }
        self.given_sweeps
            .push(Sweep { key, values: values.into_iter().map(Written::new).collect() });
        Ok(())
    }

    /// All tables. `flags` override the file, and drop its sweeps of what they set.
    pub fn drafts(&self, flags: &Values) -> Result<Vec<Draft>, InputError> {
        self.expand(flags, true)
    }

    /// The same for a study that seats its own bots. The drafts have none.
    pub fn games(&self, flags: &Values) -> Result<Vec<Draft>, InputError> {
        self.expand(flags, false)
    }

    fn expand(&self, flags: &Values, has_bots: bool) -> Result<Vec<Draft>, InputError> {
        let whole = [Section { start: self.top.start.clone(), ..Section::default() }];
        let sections = if self.sections.is_empty() { &whole[..] } else { &self.sections };
        let all_sweeps = [&self.top].into_iter().chain(sections).flat_map(|each| &each.sweeps);
        let mut unused: Vec<&Sweep> = all_sweeps.chain(&self.given_sweeps).collect();
        if let Some(Sweep { key, .. }) = self.given_sweeps.iter().find(|each| each.is_set_in(flags))
        {
            return Err(InputError::new(format!("`{key}` has both a value and a sweep")));
        }
        let mut drafts = Vec::new();
        for (index, section) in sections.iter().enumerate() {
            let from_file = section.values.or(&self.top.values);
            let mut sweeps = self.sweeps_of(section);
            unused.retain(|&other| {
                !sweeps.iter().any(|&sweep| std::ptr::eq(sweep, other) && sweep.applies(&from_file))
            });
            let settings = flags.or(&from_file);
            let given = self.given_sweeps.iter().filter(|sweep| sweep.applies(&settings));
            unused.retain(|&other| !given.clone().any(|sweep| std::ptr::eq(sweep, other)));
            sweeps.extend(&self.given_sweeps);
            let declared: Vec<&str> = sweeps.iter().map(|sweep| sweep.key.as_str()).collect();
            sweeps.retain(|sweep| sweep.applies(&settings) && !sweep.is_set_in(flags));

            let group =
                self.first_namesake(section, &TableSettings::read(&settings)?).unwrap_or(index) + 1;
            let sizes = sweeps.iter().map(|sweep| sweep.values.len());
            let points = sizes.fold(1, usize::saturating_mul);
            for index in 0..points {
                let point = sweep::point(&settings, &sweeps, &declared, index)?;
                let missing = |key| section.start.blame(missing(key));
                let game = point.settings.game.as_ref().ok_or_else(|| missing("game"))?;
                let lineups = match &point.settings.bots {
                    _ if !has_bots => vec![Vec::new()],
                    Some(bots) => lineups(bots, &point.settings)?,
                    None => return Err(missing("bots")),
                };
                drafts.extend(lineups.into_iter().map(|bots| Draft {
                    group,
                    game: game.clone(),
                    bots,
                    settings: point.settings.clone(),
                    swept: point.swept.clone(),
                }));
                if drafts.len().max(points) > MAX_TABLES {
                    let limit = grouped(MAX_TABLES as u64);
                    return Err(section
                        .start
                        .fault(format!("more tables than the limit of {limit}")));
                }
            }
        }
        unused.first().map_or(Ok(drafts), |sweep| Err(sweep.unused()))
    }

    /// A section's own sweeps, after those of the top level that it does not override.
    fn sweeps_of<'a>(&'a self, section: &'a Section) -> Vec<&'a Sweep> {
        let is_overridden = |sweep: &Sweep| {
            sweep.is_set_in(&section.values)
                || section.sweeps.iter().any(|own| own.key == sweep.key)
        };
        let inherited = self.top.sweeps.iter().filter(|sweep| !is_overridden(sweep));
        inherited.chain(&section.sweeps).collect()
    }

    /// Sections of one name share a number, so that they can be drawn together.
    fn first_namesake(&self, section: &Section, settings: &TableSettings) -> Option<usize> {
        let identity = |section: &Section| {
            let own = TableSettings::read(&section.values).ok()?;
            Some((own.name?, own.league))
        };
        let own = identity(section).filter(|_| !settings.league())?;
        self.sections.iter().position(|other| identity(other).as_ref() == Some(&own))
    }
}

/// The one line-up of a table, or all those of a league.
fn lineups(bots: &[Written], settings: &TableSettings) -> Result<Vec<Vec<Written>>, InputError> {
    let is_usual = settings.by.unwrap_or_default() == By::Bot
        && settings.seating.unwrap_or_default() == Seating::Rotate;
    if !settings.league() {
        return Ok(vec![bots.to_vec()]);
    } else if !(2..=MAX_LEAGUE).contains(&bots.len()) {
        return Err(bots[0].fault(format!("a league has 2 to {MAX_LEAGUE} bots")));
    } else if !is_usual {
        return Err(bots[0].fault("a league rotates its seats, and has its rows by bot"));
    }
    let cast = |bot: usize, role: Role| Written {
        series: Some(role.word().to_owned()),
        ..bots[bot].clone()
    };
    let tables_of = |hero: usize| {
        let fields = (0..bots.len()).filter(move |&field| field != hero);
        fields.map(move |field| vec![cast(hero, Role::Hero), cast(field, Role::Field)])
    };
    Ok((0..bots.len()).flat_map(tables_of).collect())
}
