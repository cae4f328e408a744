//! Tells bots of the host language apart by their play, since no checksum covers their code.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::catalogue::{Origin, Visitor};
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
    let is_object = |visitor: &&Visitor| matches!(visitor.origin, Origin::Object(_));
    let objects: Vec<&Visitor> = plan.seated_visitors().filter(is_object).collect();
    let mut signatures = Signatures::new();
    for visitor in &objects {
        let signature = signature(plan, visitor, monitor).map_err(|error| match error {
            Error::Failed(cause) => Error::Failed(format!(
                "in the trial games that tell a bot without a `version` from others, {cause}"
            )),
            error => error,
        });
        signatures.insert(visitor.name.clone(), signature?);
    }
    Ok((!objects.is_empty()).then_some(signatures))
}

/// Without a version, seats `visitor` among a baseline in each of its games, and has it play all twice.
fn signature(
    plan: &Plan,
    visitor: &Visitor,
    monitor: &mut dyn Monitor,
) -> Result<Signature, Error> {
    if visitor.version.is_some() {
        return Ok(Signature::Version);
    }
    let mut games = BTreeMap::new();
    for table in &plan.tables {
        if let Some(bot) = table.seat_of(visitor) {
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
        let entrants = trial.entrants(rules.as_ref(), &draft)?;
        trial.add(Arc::clone(rules), &entrants, &draft)?;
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
