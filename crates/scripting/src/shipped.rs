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

/// The game, the name and the definition of each of their metrics. They stand here so that they can be
/// reworded while the texts stay.
pub const SHIPPED_METRICS: [(&str, &str, &str); 13] = [
    ("catching-farmers", "tricks-minus", "The tricks that it took in a minus round."),
    ("catching-farmers", "tricks-plus", "The tricks that it took in a plus round."),
    (
        "golf",
        "closes",
        "The share of rounds that it closed, by being first with all cards face up.",
    ),
    (
        "skyjo",
        "closes",
        "The share of rounds that it closed, by being first with all cards face up.",
    ),
    ("skyjo", "cleared-columns", "The columns that it cleared in a round."),
    ("hearts", "takes-queen", "The share of rounds in which it took the Queen of spades."),
    ("hearts", "shoots-the-moon", "The share of rounds in which it took all 26 points."),
    ("hearts", "tricks", "The tricks that it took in a round."),
    ("kuhn-poker", "bluffs", "The share of its openings with the lowest card in which it bet."),
    ("leduc-poker", "folds", "The share of its answers to a raise in which it folded."),
    ("euchre", "makes", "The share of rounds in which it named trumps."),
    (
        "euchre",
        "euchred",
        "The share of those rounds in which its side took fewer than three tricks.",
    ),
    ("crazy-eights", "draws", "The share of its plays and draws that were draws."),
];

/// The weights that `net` plays in some of them. Each file is made by `remake` in the crate `learning`.
pub static SHIPPED_WEIGHTS: [(&str, &[u8]); 3] = [
    ("skyjo", include_bytes!("../weights/skyjo.safetensors")),
    ("cabo", include_bytes!("../weights/cabo.safetensors")),
    ("hearts", include_bytes!("../weights/hearts.safetensors")),
];

/// The interface of rules files, as annotations for the Lua language server.
pub const ANNOTATIONS: &str = include_str!("../annotations/cardlab.lua");
