//! Parts of a study for a cluster's job array, and putting them together.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Fingerprint, Layout, Tallies};
use crate::error::{Error, refusal};
use crate::monitor::Monitor;
use crate::settings::Shard;
use crate::storage::sealed;

const KIND: &str = "shard";
/// So many missing shards are named.
const NAMED: usize = 20;

#[derive(Serialize, Deserialize)]
pub(super) struct ShardFile {
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    pub shard: Shard,
    pub tallies: Tallies,
}

fn damaged(path: &Path) -> Error {
    refusal(format!("{} is damaged: its tallies are not those of its tables", path.display()))
}

impl ShardFile {
    pub fn bytes(&self) -> Vec<u8> {
        sealed::seal(KIND, self)
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let file: Self = sealed::open(KIND, path)?;
        let is_sound = file.fingerprint.manifest.is_sound()
            && Shard::new(file.shard.part, file.shard.of).is_ok();
        if is_sound { Ok(file) } else { Err(damaged(path)) }
    }

    pub fn is_whole(&self, layout: &Layout) -> bool {
        self.tallies.fits(layout) && self.tallies.range() == self.shard.range(layout.units())
    }
}

/// The files of one study's shards, in any order.
pub struct Shards<'a> {
    paths: &'a [&'a Path],
    /// The file that the others are compared with.
    model_path: &'a Path,
    model: ShardFile,
}

impl<'a> Shards<'a> {
    pub fn open(paths: &'a [&'a Path]) -> Result<Self, Error> {
        let first = paths.first().ok_or_else(|| refusal("there are no shards to merge"))?;
        Ok(Self { paths, model_path: first, model: ShardFile::read(first)? })
    }

    pub fn fingerprint(&self) -> &Fingerprint {
        &self.model.fingerprint
    }

    /// The tallies of the whole study.
    pub fn add_up(&mut self, layout: &Layout, monitor: &mut dyn Monitor) -> Result<Tallies, Error> {
        let count = self.model.shard.of;
        let mut parts: Vec<Option<(&Path, Tallies)>> = vec![None; count as usize];
        let mut doubts = Vec::new();
        for &path in self.paths {
            if monitor.is_interrupted() {
                return Err(Error::Interrupted);
            }
            let file = ShardFile::read(path)?;
            self.check(&file, path, layout)?;
            doubts.extend(self.model.fingerprint.doubts(&file.fingerprint));
            doubts.extend(file.fingerprint.doubts(&self.model.fingerprint));
            let place = &mut parts[file.shard.part as usize - 1];
            if let Some((earlier, _)) = place.replace((path, file.tallies.clone())) {
                let names = format!("{} and {}", earlier.display(), path.display());
                return Err(refusal(format!("shard {} is given twice: {names}", file.shard)));
            }
            if file.fingerprint.is_stricter_than(&self.model.fingerprint) {
                self.model = file;
                self.model_path = path;
            }
        }
        let missing = (1..=count).filter(|part| parts[*part as usize - 1].is_none());
        let mut missing: Vec<String> = missing.map(|part| format!("{part}/{count}")).collect();
        if !missing.is_empty() {
            let more = missing.split_off(missing.len().min(NAMED)).len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            return Err(refusal(format!("missing shards: {}{more}", missing.join(", "))));
        }
        doubts.sort();
        doubts.dedup();
        doubts.iter().for_each(|doubt| monitor.note(doubt));
        let mut whole = Tallies::new(layout, 0);
        parts.iter().flatten().try_for_each(|(_, tallies)| whole.append(tallies, layout))?;
        Ok(whole)
    }

    fn check(&self, file: &ShardFile, path: &Path, layout: &Layout) -> Result<(), Error> {
        let ours = self.model.shard.of;
        let theirs = file.shard.of;
        let split =
            (ours != theirs).then(|| format!("it is one of {theirs} shards, not of {ours}"));
        if let Some(difference) = self.model.fingerprint.difference(&file.fingerprint).or(split) {
            let model = self.model_path.display();
            return Err(refusal(format!(
                "{} is of another run than {model}: {difference}",
                path.display()
            )));
        }
        if file.is_whole(layout) { Ok(()) } else { Err(damaged(path)) }
    }
}
