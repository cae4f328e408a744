//! Tells bots of the host language apart by their play, since no checksum covers their code.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::catalogue::{Origin, OutsideBot};
use crate::error::Error;
use crate::execute::{Signature, Signatures, alone};
use crate::monitor::Monitor;
use crate::settings::{Deals, Draft, TableSettings, Written};
use crate::tables::{Plan, Purpose};

/// Stored checksums are of these games, so nothing here may ever change.
const GAMES: u64 = 12;

/// The signature of each such bot; `None` if there is no such bot at all.
pub(super) fn signatures(
    plan: &Plan,
    monitor: &mut dyn Monitor,
) -> Result<Option<Signatures>, Error> {
    let is_object = |outside_bot: &&OutsideBot| matches!(outside_bot.origin, Origin::Object(_));
    let objects: Vec<&OutsideBot> = plan.seated_outside_bots().filter(is_object).collect();
    let mut signatures = Signatures::new();
    for outside_bot in &objects {
        let signature = signature(plan, outside_bot, monitor).map_err(|error| match error {
            Error::Failed(cause) => Error::Failed(format!(
                "in the trial games that tell a bot without a `version` from others, {cause}"
            )),
            error => error,
        });
        signatures.insert(outside_bot.name.clone(), signature?);
    }
    Ok((!objects.is_empty()).then_some(signatures))
}

/// Without a version, seats `outside_bot` among a baseline in each of its games, and has it play all twice.
fn signature(
    plan: &Plan,
    outside_bot: &OutsideBot,
    monitor: &mut dyn Monitor,
) -> Result<Signature, Error> {
    if outside_bot.version.is_some() {
        return Ok(Signature::Version);
    }
    let mut games = BTreeMap::new();
    for table in &plan.tables {
        if let Some(bot) = table.seat_of(outside_bot) {
            games.entry(table.rules.info().name).or_insert((&table.rules, bot));
        }
    }
    let mut trial = plan.beside(Purpose::Probe);
    for (rules, bot) in games.into_values() {
        let draft = Draft {
            bots: vec![Written::new(bot.settings.short_spec()), Written::new(rules.baseline())],
            settings: TableSettings { deals: Some(Deals::Independent), ..TableSettings::default() },
            ..Draft::default()
        };
        let participants = trial.participants(rules.as_ref(), &draft)?;
        trial.add(Arc::clone(rules), &participants, &draft)?;
    }
    // One player plays both times, so that a generator of its own goes on, and shows.
    let checksums = alone(&trial.stop, monitor, |workers| {
        let mut checksums = Vec::new();
        for _ in 0..2 {
            let mut hasher = crc32fast::Hasher::new();
            for table in 0..trial.tables.len() {
                for index in 0..GAMES {
                    let worker = workers.at(&trial, table);
                    worker.record(&trial, index)?;
                    hasher.update(worker.outcome.record.as_deref().unwrap_or_default());
                }
            }
            checksums.push(hasher.finalize());
        }
        Ok(checksums)
    })?;
    Ok(if checksums[0] == checksums[1] {
        Signature::Play(checksums[0])
    } else {
        Signature::OwnChance
    })
}
