//! From the entries of `--bots` to the bots of a table.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_engine::{InputError, LabelledSpec};

use crate::catalogue::{Contestant, Rules, Visitor};
use crate::formats::BotId;
use crate::settings::Written;

/// One checked entry.
#[derive(Clone)]
pub struct Entrant {
    pub id: BotId,
    pub contestant: Contestant,
}

impl Entrant {
    pub fn new(
        rules: &dyn Rules,
        text: &Written,
        visitors: &[Visitor],
        stop: &Arc<AtomicBool>,
    ) -> Result<Self, InputError> {
        let check = || {
            let LabelledSpec { label, spec } = text.value.parse()?;
            if let Some(label) =
                label.as_ref().filter(|label| rules.reserves(&label.to_lowercase()))
            {
                return Err(InputError::new(format!(
                    "the label `{label}` is a built-in bot's name; choose another"
                )));
            }
            Ok((label, rules.contestant(&spec, visitors, stop)?))
        };
        let (label, contestant) = check().map_err(|error| text.blame(error))?;
        let name = label.clone().unwrap_or_else(|| contestant.settings.short_spec());
        let spec = contestant.settings.full_spec();
        let version = contestant.version.clone();
        let series = text.series.clone().unwrap_or_else(|| name.clone());
        Ok(Self { id: BotId { name, label, spec, version, series }, contestant })
    }

    /// The bot that is being trained. No spec can be mistaken for its name.
    pub fn learner(contestant: Contestant) -> Self {
        let name = "the learner".to_owned();
        let version = contestant.version.clone();
        let id = BotId { label: None, spec: name.clone(), series: name.clone(), name, version };
        Self { id, contestant }
    }
}

/// Sorts by short spec and then label, so that the order given changes nothing.
pub fn sort(entrants: &mut [Entrant]) {
    entrants.sort_by_cached_key(|entrant| {
        (entrant.contestant.settings.short_spec(), entrant.id.label.clone())
    });
}

/// The distinct bots, and for each entrant its index among them.
pub fn distinct(entrants: &[Entrant]) -> Result<(Vec<BotId>, Vec<u8>), InputError> {
    let mut bots = Vec::<BotId>::new();
    let mut lineup = Vec::new();
    for Entrant { id, .. } in entrants {
        let index = bots.iter().position(|bot| bot.name == id.name).unwrap_or(bots.len());
        match bots.get_mut(index) {
            None => bots.push(id.clone()),
            Some(bot) if bot.spec != id.spec || bot.label != id.label => {
                return Err(InputError::new(format!(
                    "the label `{}` covers two bots: `{}` and `{}`",
                    id.name,
                    bot.entry(),
                    id.entry()
                )));
            }
            // Where a swept bot equals the field, the row belongs to the sweep's curve.
            Some(bot) if bot.series == bot.name => bot.series.clone_from(&id.series),
            Some(_) => {}
        }
        lineup.push(index as u8);
    }
    Ok((bots, lineup))
}
