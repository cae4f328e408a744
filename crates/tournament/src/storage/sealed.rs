//! JSON with a kind, a format number and a checksum, so that damage is noticed.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::read_text;
use crate::error::{Error, refusal};

const FORMAT: u32 = 1;
const MAX_MIB: u64 = 256;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    cardlab: &'a str,
    format: u32,
    crc32: u32,
    #[serde(borrow)]
    body: &'a RawValue,
}

pub fn seal(kind: &str, body: &impl Serialize) -> Vec<u8> {
    let body = serde_json::value::to_raw_value(body).expect("the body is plain data");
    let envelope = Envelope {
        cardlab: kind,
        format: FORMAT,
        crc32: crc32fast::hash(body.get().as_bytes()),
        body: &body,
    };
    let mut bytes = serde_json::to_vec(&envelope).expect("the envelope is plain data");
    bytes.push(b'\n');
    bytes
}

pub fn open<T: DeserializeOwned>(kind: &str, path: &Path) -> Result<T, Error> {
    let text = read_text(path, MAX_MIB)?;
    let fault = |cause: String| refusal(format!("{} {cause}", path.display()));
    let envelope: Envelope<'_> =
        serde_json::from_str(&text).map_err(|error| match error.is_eof() {
            true => fault(format!("is a truncated {kind}")),
            false => fault(format!("is damaged, or is no {kind} of cardlab")),
        })?;
    if envelope.cardlab != kind {
        return Err(fault(format!(
            "is a {}, not a {kind}",
            cardlab_engine::excerpt(envelope.cardlab)
        )));
    } else if envelope.format != FORMAT {
        return Err(fault(format!(
            "has format {}, which needs a later release of cardlab",
            envelope.format
        )));
    } else if envelope.crc32 != crc32fast::hash(envelope.body.get().as_bytes()) {
        return Err(fault("is damaged: its checksum is wrong".to_owned()));
    }
    serde_json::from_str(envelope.body.get()).map_err(|error| fault(format!("is damaged: {error}")))
}
