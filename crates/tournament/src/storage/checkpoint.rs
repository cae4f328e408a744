//! How far a run has come, kept beside its output.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::output::beside;
use super::{Shard, Tallies, sealed, write_whole};
use crate::{Error, Manifest, Per, Plan};

/// How much of a stream is written, and a checksum of its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub length: u64,
    pub crc32_of_end: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    manifest: Manifest,
    executable: Option<u32>,
    shard: Option<Shard>,
    per: Option<Per>,
    pub tallies: Tallies,
    pub record: Option<Mark>,
    pub rows: Option<Mark>,
}

/// A checksum of this program, if it has a user's own bots or games: their version numbers are
/// easily forgotten.
pub(super) fn executable(plan: &Plan) -> Result<Option<u32>, Error> {
    let checksum = || Ok(crc32fast::hash(&std::fs::read(std::env::current_exe()?)?));
    let checksum = plan.has_own_code.then(checksum).transpose();
    checksum.map_err(|error: std::io::Error| {
        Error::Failed(format!("cannot read this executable: {error}"))
    })
}

impl Checkpoint {
    pub fn path(out: &Path) -> PathBuf {
        beside(out, ".checkpoint")
    }

    /// That of a run which has played nothing yet.
    pub fn new(plan: &Plan, shard: Option<Shard>, per: Option<Per>) -> Result<Self, Error> {
        let tallies =
            Tallies::new(&plan.manifest, shard.unwrap_or_default().blocks(&plan.manifest).start);
        let (manifest, executable) = (plan.manifest.clone(), executable(plan)?);
        Ok(Self { manifest, executable, shard, per, tallies, record: None, rows: None })
    }

    /// Reads the checkpoint at `path`, which must be of the same run as this one.
    pub fn load_same(&self, path: &Path, has_record: bool) -> Result<Self, Error> {
        let found: Self = sealed::open("checkpoint", path)?;
        let with = |present: bool| if present { "with" } else { "without" };
        let part = self.shard.unwrap_or_default().blocks(&self.manifest);
        let difference = if let Some(difference) = self.manifest.difference(&found.manifest) {
            difference
        } else if found.executable != self.executable {
            "it was written by another executable, whose own bots may play otherwise".to_owned()
        } else if found.shard != self.shard {
            format!("it is of shard {}", found.shard.unwrap_or_default())
        } else if found.record.is_some() != has_record {
            format!("it was started {} --record", with(found.record.is_some()))
        } else if found.per != self.per {
            format!(
                "it was started {} --rows{}",
                with(found.per.is_some()),
                found.per.map_or(String::new(), |per| format!(" --per {per}"))
            )
        } else if !found.tallies.fits(&self.manifest)
            || found.tallies.blocks.start != part.start
            || found.tallies.blocks.end > part.end
        {
            "its tallies are not those of its tables".to_owned()
        } else {
            return Ok(found);
        };
        Err(Error::input(format!("{} belongs to another run: {difference}", path.display())))
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        write_whole(path, &sealed::seal("checkpoint", self))
            .map_err(|error| Error::Failed(error.to_string()))
    }

    pub(crate) fn into_shard(self) -> super::ShardFile {
        let Self { manifest, executable, shard, tallies, .. } = self;
        super::ShardFile { manifest, executable, shard: shard.unwrap_or_default(), tallies }
    }
}
