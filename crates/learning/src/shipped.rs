//! The weights that are built in. `weights/remake` trains them.

/// For Catching Farmers.
pub static CATCHING_FARMERS: &[u8] = include_bytes!("../weights/catching-farmers.safetensors");
/// For Beaver Gang.
pub static BEAVER_GANG: &[u8] = include_bytes!("../weights/beaver-gang.safetensors");
