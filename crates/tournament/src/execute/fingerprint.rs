//! What makes two checkpoints or shards those of one study.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Error;
use crate::formats::Manifest;
use crate::storage::NamedFile;
use crate::tables::Plan;

/// What tells a bot of the host language from others of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signature {
    /// It has a version.
    Version,
    /// The checksum of its play in some fixed games.
    Play(u32),
    /// Nothing: it does not play those games the same way twice.
    OwnChance,
}

/// By the bots' names.
pub type Signatures = BTreeMap<String, Signature>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fingerprint {
    pub manifest: Manifest,
    /// A checksum of the program, if it has a user's own bots or games: their version numbers are
    /// easily forgotten.
    executable: Option<u32>,
    /// The study's kind and its own settings, unless it is a run or a league.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub study: Option<Value>,
    /// `None` without bots of the host language, and in files from before they were told apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signatures: Option<Signatures>,
    /// The checksums of the files that programs and candidates are made from, by their names. It is
    /// `None` without any, and in files from before they were noted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    files: Option<BTreeMap<String, Option<u32>>>,
    #[serde(skip)]
    at_start: BTreeMap<String, NamedFile>,
}

impl Fingerprint {
    pub fn new(
        plan: &Plan,
        study: Option<Value>,
        signatures: Option<Signatures>,
    ) -> Result<Self, Error> {
        let checksum = || Ok(crc32fast::hash(&std::fs::read(std::env::current_exe()?)?));
        let executable =
            plan.has_own_code.then(checksum).transpose().map_err(|error: std::io::Error| {
                Error::Failed(format!("cannot read this executable: {error}"))
            })?;
        let checksums = plan.files.iter().map(|(name, file)| (name.clone(), file.checksum()));
        Ok(Self {
            manifest: plan.manifest.clone(),
            executable,
            study,
            signatures,
            files: (!plan.files.is_empty()).then(|| checksums.collect()),
            at_start: plan.files.clone(),
        })
    }

    /// Drops the files that have changed since the start and are no code. A program writes those.
    pub fn forget_written_files(&mut self) {
        let is_written = |name: &String| {
            self.at_start.get(name).is_some_and(|file| !file.is_code && file.has_changed())
        };
        self.files.iter_mut().for_each(|files| files.retain(|name, _| !is_written(name)));
    }

    /// Whether it says more about its bots than `other`, and so is the better one to check against.
    pub fn is_stricter_than(&self, other: &Self) -> bool {
        let detail = |fingerprint: &Self| {
            (fingerprint.signatures.is_some(), fingerprint.files.as_ref().map(BTreeMap::len))
        };
        detail(self) > detail(other)
    }

    fn changed_file(&self, other: &Self) -> Option<String> {
        let theirs = other.files.as_ref()?;
        let differs = |(name, ours): &(&String, &Option<u32>)| {
            theirs.get(*name).is_some_and(|theirs| theirs != *ours)
        };
        let (name, _) = self.files.iter().flatten().find(differs)?;
        Some(format!("its file {name} is not the same, so one of its bots may be another"))
    }

    /// The first thing in which `other` differs, in words.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let study = |fingerprint: &Self| {
            fingerprint.study.as_ref().map_or("a run".into(), Value::to_string)
        };
        if self.study != other.study {
            return Some(format!("it is of {}, not of {}", study(other), study(self)));
        }
        let difference = match (&self.signatures, &other.signatures) {
            (None, None) => self.manifest.difference(&other.manifest).or_else(|| {
                let cause =
                    "it was written by another executable, whose own bots may play otherwise";
                (self.executable != other.executable).then(|| cause.to_owned())
            }),
            (Some(ours), Some(theirs)) => self.manifest.difference(&other.manifest).or_else(|| {
                let (name, _) = ours.iter().find(|(name, own)| theirs.get(*name) != Some(own))?;
                Some(format!("its bot `{name}` plays otherwise, so it is another bot of that name"))
            }),
            // In the older file such bots have no versions, and the executable is the interpreter.
            (Some(bots), None) | (None, Some(bots)) => {
                self.without_versions(bots).difference(&other.without_versions(bots))
            }
        };
        difference.or_else(|| self.changed_file(other))
    }

    fn without_versions(&self, of: &Signatures) -> Manifest {
        let mut manifest = self.manifest.clone();
        let bots = manifest.tables.iter_mut().flat_map(|table| &mut table.bots);
        bots.filter(|bot| of.contains_key(&bot.spec)).for_each(|bot| bot.version.clear());
        manifest
    }

    /// A warning for each bot that may be another in `other`, although there is no difference.
    pub fn doubts(&self, other: &Self) -> Vec<String> {
        let doubt = |(name, signature): (&String, &Signature)| {
            let cause = match signature {
                _ if other.signatures.is_none() => "has games in a file of an earlier release",
                Signature::OwnChance => {
                    "has no `version`, and uses chance of its own or remembers earlier games"
                }
                Signature::Version | Signature::Play(_) => return None,
            };
            Some(format!(
                "warning: `{name}` {cause}, so nothing shows that it is the same bot throughout"
            ))
        };
        let unchecked = self.files.iter().flatten().filter(|_| other.files.is_none()).map(|(name, _)| {
            format!("warning: some games are from an earlier release, so nothing shows that {name} is the same throughout")
        });
        self.signatures.iter().flatten().filter_map(doubt).chain(unchecked).collect()
    }
}
