//! The games that rules files bring: a user's own, and the shipped ones.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cardlab_engine::{InputError, is_rules_file};
use cardlab_scripting::{MAX_FILE_MIB, RulesFile, SHIPPED, SHIPPED_WEIGHTS};

use super::listing::{AnyGame, Listing};
use crate::storage::{in_folder, read_text};

/// A file, the folder in which its bots look for weights, and their listing.
type Listed = (&'static RulesFile, Option<PathBuf>, &'static dyn AnyGame);

static LISTED: Mutex<Vec<Listed>> = Mutex::new(Vec::new());

pub(super) fn shipped_names() -> impl Iterator<Item = &'static str> {
    SHIPPED.iter().map(|(name, _)| *name)
}

/// The file at the path `name` in `folder`, or the shipped one of that name. `sent` is its text, if
/// that came from another process.
pub(super) fn read(
    name: &str,
    folder: Option<&Path>,
    sent: Option<&str>,
) -> Result<&'static RulesFile, InputError> {
    if let Some(text) = sent {
        RulesFile::read(name, text)
    } else if is_rules_file(name) {
        let text = read_text(&in_folder(folder, name.as_ref()), MAX_FILE_MIB);
        RulesFile::read(name, &text.map_err(|error| InputError::new(error.to_string()))?)
    } else {
        let shipped = SHIPPED.iter().find(|(other, _)| *other == name);
        RulesFile::read(
            name,
            shipped.ok_or_else(|| InputError::unknown("game", name, shipped_names()))?.1,
        )
    }
}

pub(super) fn listing(file: &'static RulesFile, folder: Option<&Path>) -> &'static dyn AnyGame {
    let mut listed = LISTED.lock().unwrap_or_else(PoisonError::into_inner);
    let is_it =
        |(other, place, _): &&Listed| std::ptr::eq(*other, file) && place.as_deref() == folder;
    if let Some(&(.., listing)) = listed.iter().find(is_it) {
        return listing;
    }
    let new = Box::new(move |players, options: &_| file.game(players, options));
    let mut listing = Listing::plain(file.info().clone(), new, file.roster()).with_encoding();
    let weights = SHIPPED_WEIGHTS.iter().find(|(name, _)| *name == file.info().name);
    let built_in = weights.map(|&(_, weights)| (cardlab_learning::SHIPPED, weights));
    listing.add_networks(built_in.as_slice(), folder);
    let listing = Box::leak(Box::new(listing));
    listed.push((file, folder.map(Path::to_owned), listing));
    listing
}
