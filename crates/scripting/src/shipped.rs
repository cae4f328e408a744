//! The rules files that come with cardlab.

macro_rules! shipped {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../games/", $name, ".lua")))),*]
    };
}

/// The name and the text of each. Stored runs know a text by its checksum, so a released one never changes.
pub const SHIPPED: [(&str, &str); 11] = shipped![
    "catching-farmers",
    "beaver-gang",
    "golf",
    "skyjo",
    "cabo",
    "hearts",
    "kuhn-poker",
    "leduc-poker",
    "goofspiel",
    "euchre",
    "crazy-eights"
];

/// The weights that `net` plays in some of them. Each file is made by `remake` in the crate `learning`.
pub static SHIPPED_WEIGHTS: [(&str, &[u8]); 3] = [
    ("skyjo", include_bytes!("../weights/skyjo.safetensors")),
    ("cabo", include_bytes!("../weights/cabo.safetensors")),
    ("hearts", include_bytes!("../weights/hearts.safetensors")),
];

/// The interface of rules files, as annotations for the Lua language server.
pub const ANNOTATIONS: &str = include_str!("../annotations/cardlab.lua");
