//! From the entries of `--bots` to the bots of a table.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_engine::{InputError, LabelledSpec};

use crate::catalogue::{BotId, OutsideBot, Participant, Rules};
use crate::settings::Written;

/// Checks one entry.
pub fn participant(
    rules: &dyn Rules,
    text: &Written,
    outside_bots: &[OutsideBot],
    stop: &Arc<AtomicBool>,
) -> Result<Participant, InputError> {
    let check = || {
        let LabelledSpec { label, spec } = text.value.parse()?;
        let is_taken = |label: &&String| rules.bot_names().contains(&label.to_lowercase().as_str());
        if let Some(label) = label.as_ref().filter(is_taken) {
            return Err(InputError::new(format!(
                "the label `{label}` is a built-in bot's name; choose another"
            )));
        }
        let mut participant = rules.participant(&spec, outside_bots, stop)?;
        label.into_iter().for_each(|label| participant.set_label(label));
        Ok(participant)
    };
    let mut participant = check().map_err(|error| text.blame(error))?;
    participant.id.series = text.series.clone().unwrap_or(participant.id.series);
    Ok(participant)
}

/// Sorts by short spec and then label, so that the order given changes nothing.
pub fn sort(participants: &mut [Participant]) {
    participants.sort_by_cached_key(|participant| {
        (participant.settings.short_spec(), participant.id.label.clone())
    });
}

/// The distinct bots, and for each participant its index among them.
pub fn distinct(participants: &[Participant]) -> Result<(Vec<BotId>, Vec<u8>), InputError> {
    let mut bots = Vec::<BotId>::new();
    let mut lineup = Vec::new();
    for Participant { id, .. } in participants {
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
