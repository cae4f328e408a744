//! Adds up the shards of any study.

use std::path::Path;

use super::kind::StudyKind;
use crate::error::{Error, refusal};
use crate::execute::{Fingerprint, Layout, Shards, Summary};
use crate::monitor::Monitor;

/// The findings of the study, one of `all`, whose shards are the files at `paths` in any order. It
/// also says whether they seat Python bots. `monitor` gets any warnings.
pub fn merge(
    all: &[StudyKind],
    paths: &[&Path],
    monitor: &mut dyn Monitor,
) -> Result<(Box<dyn Summary>, bool), Error> {
    let mut shards = Shards::open(paths)?;
    let Fingerprint { manifest, study, .. } = shards.fingerprint().clone();
    let work = all.iter().find_map(|kind| (kind.restore)(study.as_ref()));
    let work = work.filter(|work| work.fits(&manifest)).ok_or_else(|| {
        refusal(format!("{} is of a study that this release does not know", paths[0].display()))
    })?;
    let layout = Layout(work.segments(&manifest));
    let findings = work.findings(&manifest, &shards.add_up(&layout, monitor)?);
    findings.notes().iter().for_each(|note| monitor.note(note));
    Ok((findings, shards.fingerprint().signatures.is_some()))
}
