//! Which file a path means, and keeping a command's files apart.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use crate::error::{Error, refusal};

/// Behind the name of a file that is still growing.
pub(super) const PART: &str = ".part";

/// `path` with `suffix` after its whole name.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// `path` with the home folder for a leading `~`, as a shell would have it.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// `path` as it is meant in `folder`, or in the working folder.
pub fn in_folder(folder: Option<&Path>, path: &Path) -> PathBuf {
    folder.unwrap_or(Path::new("")).join(expand_home(path))
}

/// Whether `path` stands for standard output.
pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// The file that writing to `path` makes, with links followed; `None` for a pipe or a device.
/// It creates nothing.
pub fn destination(path: &Path) -> Result<Option<PathBuf>, Error> {
    let find = || {
        let names_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        let path = expand_home(path);
        let is_descriptor =
            ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|folder| path.starts_with(folder));
        match fs::metadata(&path) {
            _ if is_standard_output(&path) => Ok(None),
            _ if path.as_os_str().is_empty() => Err(io::Error::other("the name is empty")),
            _ if names_folder || path.is_dir() => Err(io::Error::other("it is a folder")),
            Ok(found) if is_descriptor || !found.is_file() => Ok(None),
            Ok(_) => path.canonicalize().map(Some),
            Err(_) => {
                let target = fs::read_link(&path).map(|link| path.with_file_name(link));
                future_name(&target.unwrap_or(path)).map(Some)
            }
        }
    };
    find().map_err(|error| refusal(format!("cannot write {}: {error}", path.display())))
}

/// The canonical name that `path` will have once it and its folders exist.
fn future_name(path: &Path) -> io::Result<PathBuf> {
    let mut name = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => _ = name.pop(),
            _ => name.push(part),
        }
        if matches!(part, Component::Normal(_)) {
            name = name.canonicalize().unwrap_or(name);
        }
    }
    Ok(name)
}

/// Refuses a working file of cardlab's that is another name of some other file.
pub fn refuse_link(path: &Path) -> Result<(), Error> {
    let Ok(found) = fs::symlink_metadata(path) else { return Ok(()) };
    #[cfg(unix)]
    let has_other_names = std::os::unix::fs::MetadataExt::nlink(&found) > 1;
    #[cfg(not(unix))]
    let has_other_names = false;
    if found.is_file() && !has_other_names {
        return Ok(());
    }
    let path = path.display();
    Err(refusal(format!("{path} is a link or no plain file, and cardlab needs that name: move it")))
}

/// Refuses `outputs` that would write over each other or over one of `inputs`, also by way of
/// their working files.
pub fn keep_apart(outputs: &[&Path], inputs: &[&Path]) -> Result<(), Error> {
    let mut taken = HashMap::new();
    for output in outputs {
        let Some(file) = destination(output)? else { continue };
        for name in [beside(&file, PART), file] {
            let is_input = |input: &&&Path| {
                same_file::is_same_file(&name, expand_home(input)).unwrap_or(false)
            };
            if let Some(input) = inputs.iter().find(is_input) {
                return Err(refusal(format!(
                    "writing {} needs {}, which is also an input and would be lost",
                    output.display(),
                    input.display()
                )));
            }
            if let Some(other) = taken.insert(name.clone(), output) {
                return Err(refusal(format!(
                    "{} is named twice: writing {} and {} both need it",
                    name.display(),
                    other.display(),
                    output.display()
                )));
            }
        }
    }
    Ok(())
}
