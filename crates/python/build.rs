//! Gives the package a checksum of its sources, which tells two builds of one version apart.

use std::path::Path;
use std::{fs, io};

/// The folders whose files decide what a study finds.
const SOURCES: [&str; 7] = [
    "../engine/src",
    "../bots/src",
    "../learning/src",
    "../learning/weights",
    "../tournament/src",
    "../studies/src",
    "src",
];
const ENDINGS: [&str; 3] = ["rs", "safetensors", "txt"];

fn add(path: &Path, hasher: &mut crc32fast::Hasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = path.read_dir()?.map(|entry| entry.map(|entry| entry.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| add(path, hasher));
    } else if path.extension().is_some_and(|ending| ENDINGS.iter().any(|own| ending == *own)) {
        // A checkout on Windows may have other line ends.
        fs::read(path)?.split(|&byte| byte == b'\r').for_each(|part| hasher.update(part));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hasher = crc32fast::Hasher::new();
    for folder in SOURCES {
        println!("cargo::rerun-if-changed={folder}");
        add(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=CARDLAB_BUILD={:08x}", hasher.finalize());
    Ok(())
}
