//! How far a study has come, kept beside its output.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Fingerprint, Layout, Tallies};
use crate::error::{Error, refusal};
use crate::settings::{Execution, Per, Shard, Start};
use crate::storage::{Mark, beside, destination, refuse_link, sealed, write_whole};

pub const KIND: &str = "checkpoint";
pub const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);
/// The ending of a study's checkpoint.
pub const CHECKPOINT: &str = ".checkpoint";

/// Where a checkpoint with this `ending` is kept, if `--out` is a file. A link there is refused.
pub fn checkpoint_path(execution: &Execution, ending: &str) -> Result<Option<PathBuf>, Error> {
    let out = execution.out.as_deref().map(destination).transpose()?.flatten();
    let path = out.map(|file| beside(&file, ending));
    path.as_deref().map(refuse_link).transpose()?;
    Ok(path)
}

/// What the checkpoint from which `execution` will go on has stored of its study, if it can be read.
pub fn resumed_study(execution: &Execution) -> Option<Value> {
    let path = checkpoint_path(execution, CHECKPOINT).ok()?;
    let path = path.filter(|_| execution.start == Some(Start::Resume))?;
    sealed::open::<Checkpoint>(KIND, &path).ok()?.fingerprint.study
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    pub shard: Option<Shard>,
    pub per: Option<Per>,
    pub tallies: Tallies,
    pub record: Option<Mark>,
    pub rows: Option<Mark>,
}

impl Checkpoint {
    /// Reads the checkpoint at `path`, which must be of the same study as this one.
    pub fn load_same(&self, path: &Path, layout: &Layout, has_record: bool) -> Result<Self, Error> {
        let found: Self = sealed::open(KIND, path)?;
        let with = |present: bool| if present { "with" } else { "without" };
        let part = self.shard.unwrap_or(Shard::WHOLE).range(layout.units());
        let played = found.tallies.range();
        let difference = if let Some(difference) = self.fingerprint.difference(&found.fingerprint) {
            difference
        } else if found.shard != self.shard {
            format!("it is of shard {}", found.shard.unwrap_or(Shard::WHOLE))
        } else if found.record.is_some() != has_record {
            format!("it was started {} --record", with(found.record.is_some()))
        } else if found.per != self.per {
            let per = found.per.map_or(String::new(), |per| format!(" --per {per}"));
            format!("it was started {} --rows{per}", with(found.per.is_some()))
        } else if !found.tallies.fits(layout) || played.start != part.start || played.end > part.end
        {
            "its tallies are not those of its tables".to_owned()
        } else {
            return Ok(found);
        };
        Err(refusal(format!("{} belongs to another run: {difference}", path.display())))
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        write_whole(path, &sealed::seal(KIND, self))
            .map_err(|error| Error::Failed(error.to_string()))
    }
}
