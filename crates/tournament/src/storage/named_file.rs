//! A file that a bot is made from, as it was when the study started.

use std::fs::{
    File, {self},
};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Files with these endings are code, as are those that can be run.
const CODE: [&str; 18] = [
    "class", "dll", "exe", "jar", "java", "jl", "js", "lua", "mjs", "php", "pl", "py", "pyz", "r",
    "rb", "sh", "so", "ts",
];

#[derive(Clone, Debug)]
pub struct NamedFile {
    pub path: PathBuf,
    /// A program may write to other files that its command names, such as its log.
    pub is_code: bool,
    stamp: (u64, Option<SystemTime>),
}

impl NamedFile {
    /// `None` unless there is a plain file at `path`.
    pub fn at(path: &Path) -> Option<Self> {
        let found = fs::metadata(path).ok().filter(|found| {
            found.is_file() && !path.starts_with("/dev") && !path.starts_with("/proc")
        })?;
        #[cfg(unix)]
        let can_run = std::os::unix::fs::PermissionsExt::mode(&found.permissions()) & 0o111 != 0;
        #[cfg(not(unix))]
        let can_run = false;
        let ending = path.extension().unwrap_or_default();
        Some(Self {
            path: path.to_owned(),
            is_code: can_run || CODE.iter().any(|code| ending.eq_ignore_ascii_case(code)),
            stamp: (found.len(), found.modified().ok()),
        })
    }

    pub fn has_changed(&self) -> bool {
        Self::at(&self.path).is_none_or(|now| now.stamp != self.stamp)
    }

    /// `None` if it cannot be read.
    pub fn checksum(&self) -> Option<u32> {
        let mut file = BufReader::with_capacity(1 << 20, File::open(&self.path).ok()?);
        let mut hasher = crc32fast::Hasher::new();
        while let bytes @ [_, ..] = file.fill_buf().ok()? {
            let length = bytes.len();
            hasher.update(bytes);
            file.consume(length);
        }
        Some(hasher.finalize())
    }
}
