//! Reading a user's file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use cardlab_engine::InputError;
use encoding_rs::{UTF_8, WINDOWS_1252};

use super::expand_home;
use crate::error::{Error, refusal};

/// Reads a file of at most `max_mib` MiB.
pub fn read_bytes(path: &Path, max_mib: u64) -> Result<Vec<u8>, InputError> {
    let limit = max_mib << 20;
    let name = path.display();
    let too_large = || InputError::new(format!("{name} is larger than the limit of {max_mib} MiB"));
    let unreadable = |error| InputError::new(format!("cannot read {name}: {error}"));
    let file = File::open(expand_home(path)).map_err(unreadable)?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large());
    }
    // A pipe has no length.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Reads a text file of at most `max_mib` MiB. Its lines end in `\n`.
pub fn read_text(path: &Path, max_mib: u64) -> Result<String, Error> {
    let bytes = read_bytes(path, max_mib)?;
    let fault = |cause: &str| refusal(format!("{} {cause}", path.display()));
    // A byte-order mark overrules this. Format 1 allows Windows-1252, so such files must open.
    let encoding = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, _, is_damaged) = encoding.decode(&bytes);
    if is_damaged || text.contains('\0') {
        return Err(fault("is not text; save it as UTF-8, or as UTF-16 with a byte-order mark"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
