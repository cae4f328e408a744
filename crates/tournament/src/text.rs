//! Text files as people save them, and text that must stay text in a spreadsheet.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

/// A spreadsheet takes a cell that starts with one of these for a formula, or drops the letter.
const GUARDED: [char; 5] = ['=', '+', '-', '@', '\''];

/// Makes a text cell safe for spreadsheets.
pub fn guard_cell(text: &str) -> String {
    if text.starts_with(GUARDED) { format!("'{text}") } else { text.to_owned() }
}

/// Undoes [`guard_cell`].
pub fn unguard_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| text.starts_with(GUARDED)).unwrap_or(cell)
}

/// A CSV of `rows`, which are all as long.
pub fn csv_bytes(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row)
            .expect("the rows are as long as the header, and memory takes them");
    }
    writer.into_inner().expect("memory takes the rows")
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and else Windows-1252.
pub fn decode_text(bytes: &[u8]) -> Result<String, String> {
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, _, is_damaged) = encoding.decode(bytes);
    if is_damaged || text.contains('\0') {
        return Err("it is not text in UTF-8, UTF-16 or Windows-1252".to_owned());
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Reads a text file of at most `max_mib` MiB.
pub fn read_text(path: &Path, max_mib: u64) -> Result<String, Error> {
    let (mut bytes, limit) = (Vec::new(), max_mib << 20);
    let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
    let is_large = file.metadata().is_ok_and(|metadata| metadata.len() > limit);
    if is_large
        || file
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Error::reading(path, &error))? as u64
            > limit
    {
        return Err(Error::input(format!(
            "{} is larger than the limit of {max_mib} MiB",
            path.display()
        )));
    }
    decode_text(&bytes).map_err(|cause| Error::input(format!("{}: {cause}", path.display())))
}
