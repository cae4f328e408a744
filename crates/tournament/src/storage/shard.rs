//! Parts of a run for a cluster's job array, and putting them together.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use cardlab_engine::{InputError, excerpt};
use serde::{Deserialize, Serialize};

use super::{Tallies, sealed};
use crate::{Error, Manifest, Results};

const MAX_SHARDS: u64 = 1_000_000;

/// Part `K/N` of a run, with K from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    part: u64,
    of: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { part: 1, of: 1 }
    }
}

impl Shard {
    /// Its range of all tables' blocks.
    pub(crate) fn blocks(self, manifest: &Manifest) -> Range<u64> {
        let edge = |part: u64| {
            (u128::from(manifest.blocks()) * u128::from(part) / u128::from(self.of)) as u64
        };
        edge(self.part - 1)..edge(self.part)
    }

    fn is_valid(&self) -> bool {
        (1..=self.of).contains(&self.part) && self.of <= MAX_SHARDS
    }
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let shard = text.split_once('/').and_then(|(part, of)| {
            Some(Self { part: part.trim().parse().ok()?, of: of.trim().parse().ok()? })
        });
        shard.filter(Self::is_valid).ok_or_else(|| {
            InputError::new(format!(
                "`{}` is no shard: write K/N, with K from 1 to N and N at most {MAX_SHARDS}",
                excerpt(text)
            ))
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ShardFile {
    pub(super) manifest: Manifest,
    pub(super) executable: Option<u32>,
    pub(super) shard: Shard,
    pub(super) tallies: Tallies,
}

impl ShardFile {
    pub fn bytes(&self) -> Vec<u8> {
        sealed::seal("shard", self)
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let file: Self = sealed::open("shard", path)?;
        let is_whole =
            file.manifest.is_sound() && file.shard.is_valid() && file.tallies.fits(&file.manifest);
        if !is_whole || file.tallies.blocks != file.shard.blocks(&file.manifest) {
            return Err(Error::input(format!(
                "{} is damaged: its tallies are not those of its tables",
                path.display()
            )));
        }
        Ok(file)
    }

    fn difference(&self, other: &Self) -> Option<String> {
        let split = (self.shard.of != other.shard.of)
            .then(|| format!("it is one of {} shards, not of {}", other.shard.of, self.shard.of));
        let code = (self.executable != other.executable)
            .then(|| "it was played by another executable".to_owned());
        self.manifest.difference(&other.manifest).or(split).or(code)
    }
}

/// The results of the run whose shards are the files at `paths`, in any order.
pub fn merge(paths: &[PathBuf]) -> Result<Results, Error> {
    let first_path = paths.first().ok_or_else(|| Error::input("there are no shards to merge"))?;
    let first = ShardFile::read(first_path)?;
    let mut parts: Vec<Option<(&PathBuf, Tallies)>> = vec![None; first.shard.of as usize];
    for path in paths {
        let file = ShardFile::read(path)?;
        if let Some(difference) = first.difference(&file) {
            return Err(Error::input(format!(
                "{} is of another run than {}: {difference}",
                path.display(),
                first_path.display()
            )));
        }
        if let Some((earlier, _)) =
            parts[file.shard.part as usize - 1].replace((path, file.tallies))
        {
            return Err(Error::input(format!(
                "shard {} is given twice: {} and {}",
                file.shard,
                earlier.display(),
                path.display()
            )));
        }
    }
    let missing: Vec<String> = (1..)
        .zip(&parts)
        .filter(|(_, part)| part.is_none())
        .map(|(part, _)| format!("{part}/{}", first.shard.of))
        .collect();
    if !missing.is_empty() {
        let more = if missing.len() > 20 {
            format!(" and {} more", missing.len() - 20)
        } else {
            String::new()
        };
        return Err(Error::input(format!(
            "missing shards: {}{more}",
            missing[..missing.len().min(20)].join(", ")
        )));
    }
    let mut whole = Tallies::new(&first.manifest, 0);
    parts.iter().flatten().try_for_each(|(_, tallies)| whole.append(tallies, &first.manifest))?;
    Ok(whole.results(&first.manifest))
}
