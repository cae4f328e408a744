//! The one list of the kinds of study: how each is played, and what it finds.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Analysis, Comparison, Exploitation, Ratings, Results, Tuning};
use super::{analyse, compare, exploit, rate, run, tune};
use crate::error::{Error, refusal};
use crate::execute::{Layout, Shards, Study, Tallies};
use crate::formats::{Csv, Manifest};
use crate::monitor::Monitor;

/// All that decides a study's findings beside its tables, as checkpoints and shards store it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Design {
    Run,
    Compare(compare::Looks),
    Exploit(exploit::Hands),
    Reply(exploit::Reply),
    Rate(rate::Passes),
    Tune(tune::Confirmation),
    /// With the tuning so far.
    Trial(tune::Trial, tune::Outcome),
    Moves(analyse::Moves),
    Losses(analyse::Losses),
}

impl Design {
    pub fn study(&self) -> &dyn Study {
        match self {
            Self::Run => &run::Blocks,
            Self::Compare(looks) => looks,
            Self::Exploit(hands) => hands,
            Self::Reply(reply) => reply,
            Self::Rate(passes) => passes,
            Self::Tune(confirmation) => &confirmation.looks,
            Self::Trial(trial, _) => trial,
            Self::Moves(moves) => moves,
            Self::Losses(losses) => losses,
        }
    }

    pub fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Findings {
        match self {
            Self::Run => Findings::Run(Results::new(manifest, tallies)),
            Self::Compare(looks) => Findings::Compare(looks.comparison(manifest, tallies)),
            Self::Exploit(hands) => Findings::Exploit(hands.exploitation(manifest, tallies)),
            Self::Reply(reply) => Findings::Exploit(reply.exploitation(manifest, tallies)),
            Self::Rate(passes) => Findings::Rate(passes.ratings(manifest, tallies)),
            Self::Tune(confirmation) => Findings::Tune(confirmation.tuning(manifest, tallies)),
            Self::Trial(_, so_far) => Findings::Tune(so_far.tuning(None)),
            Self::Moves(moves) => Findings::Analyse(moves.analysis(manifest, tallies)),
            Self::Losses(losses) => Findings::Analyse(losses.analysis(manifest, tallies)),
        }
    }

    /// A run stores none.
    pub fn stored(&self) -> Option<Value> {
        let stored = serde_json::to_value(self).expect("a design is plain data");
        (!matches!(self, Self::Run)).then_some(stored)
    }
}

/// What a study of any kind found. It displays as the commands print it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Findings {
    /// Those of a run, a league or an experiment file.
    Run(Results),
    /// Those of a comparison.
    Compare(Comparison),
    /// Those of a best reply.
    Exploit(Exploitation),
    /// Those of a rating.
    Rate(Ratings),
    /// Those of a tuning.
    Tune(Tuning),
    /// Those of an analysis.
    Analyse(Analysis),
}

impl Findings {
    /// The study's CSV, as `--out` has it.
    pub fn to_csv(&self) -> String {
        Csv::from(self).text
    }

    /// What a reader should know, such as why some bounds are empty.
    pub fn notes(&self) -> Vec<String> {
        match self {
            Self::Run(results) => results.notes(),
            Self::Compare(comparison) => comparison.notes(),
            Self::Exploit(exploitation) => exploitation.notes(),
            Self::Rate(ratings) => ratings.notes(),
            Self::Tune(tuning) => tuning.comparison.iter().flat_map(Comparison::notes).collect(),
            Self::Analyse(analysis) => analysis.notes(),
        }
    }

    /// The games for each bot that an undecided comparison still needs.
    pub(super) fn games_needed(&self) -> Option<u64> {
        match self {
            Self::Compare(comparison) => comparison.games_needed,
            Self::Tune(tuning) => tuning.comparison.as_ref()?.games_needed,
            _ => None,
        }
    }
}

/// The CSV of `--metrics`, if `findings` are of a run that counted them.
pub fn metrics_of(findings: &Findings) -> Option<Csv> {
    let Findings::Run(results) = findings else { return None };
    let counts = results.manifest.tables.iter().any(|table| !table.metrics.is_empty());
    counts.then(|| run::metrics_csv(results))
}

impl From<&Findings> for Csv {
    fn from(findings: &Findings) -> Self {
        match findings {
            Findings::Run(results) => results.csv(),
            Findings::Compare(comparison) => comparison.csv(),
            Findings::Exploit(exploitation) => exploitation.csv(),
            Findings::Rate(ratings) => ratings.csv(),
            Findings::Tune(tuning) => tuning.csv(),
            Findings::Analyse(analysis) => analysis.csv(),
        }
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(results) => results.fmt(f),
            Self::Compare(comparison) => comparison.fmt(f),
            Self::Exploit(exploitation) => exploitation.fmt(f),
            Self::Rate(ratings) => ratings.fmt(f),
            Self::Tune(tuning) => tuning.fmt(f),
            Self::Analyse(analysis) => analysis.fmt(f),
        }
    }
}

/// The findings of the study whose shards are the files at `paths`, in any order. `monitor` gets
/// any warnings.
pub fn merge(paths: &[impl AsRef<Path>], monitor: &mut dyn Monitor) -> Result<Findings, Error> {
    merge_with_guests(paths, monitor).map(|(findings, _)| findings)
}

/// The same, and whether they seat bots of a host language.
pub fn merge_with_guests(
    paths: &[impl AsRef<Path>],
    monitor: &mut dyn Monitor,
) -> Result<(Findings, bool), Error> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let mut shards = Shards::open(&paths)?;
    let charter = shards.charter().clone();
    let design = charter.study.map_or(Ok(Design::Run), serde_json::from_value).ok();
    let design =
        design.filter(|design| design.study().fits(&charter.manifest)).ok_or_else(|| {
            refusal(format!("{} is of a study that this release does not know", paths[0].display()))
        })?;
    let layout = Layout(design.study().segments(&charter.manifest));
    let findings = design.findings(&charter.manifest, &shards.add_up(&layout, monitor)?);
    findings.notes().iter().for_each(|note| monitor.note(note));
    Ok((findings, shards.charter().signatures.is_some()))
}
