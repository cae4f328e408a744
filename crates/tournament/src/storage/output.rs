//! Output files that appear whole or not at all.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::Error;

/// How much of the end of a file its [`Mark`](super::Mark) covers.
const MARKED: u64 = 1 << 16;

/// `path` with `suffix` after its whole name.
pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Somewhere to write. A file grows as `FILE.part`, which is locked against other runs and renamed
/// by [`finish`](Self::finish). Standard output, pipes and devices are written directly.
pub struct Output {
    path: PathBuf,
    target: Target,
}

enum Target {
    Direct(Box<dyn Write + Send>),
    Part { file: File, destination: PathBuf, is_kept: bool },
}

impl Output {
    /// Makes any missing folders, and claims the output. `-` is standard output.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut output = Self::claim(path)?;
        output.restart()?;
        Ok(output)
    }

    /// As [`open`](Self::open), but leaves what an earlier run wrote to `FILE.part`.
    pub(crate) fn claim(path: &Path) -> Result<Self, Error> {
        let target = Self::target(path)
            .map_err(|error| Error::input(format!("cannot write {}: {error}", path.display())))?;
        Ok(Self { path: path.to_owned(), target })
    }

    fn target(path: &Path) -> io::Result<Target> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Target::Direct(Box::new(io::stdout())));
        }
        let is_descriptor =
            ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|folder| path.starts_with(folder));
        let names_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        let destination = match fs::metadata(path) {
            _ if path.as_os_str().is_empty() => return Err(io::Error::other("the name is empty")),
            _ if names_folder || path.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(found) if is_descriptor || !found.is_file() => {
                return Ok(Target::Direct(Box::new(OpenOptions::new().append(true).open(path)?)));
            }
            // A link is followed, and a file that may not be written is not replaced either.
            Ok(_) => {
                OpenOptions::new().append(true).open(path).and_then(|_| path.canonicalize())?
            }
            Err(_) => {
                let path = std::path::absolute(
                    fs::read_link(path).map_or(path.to_owned(), |link| path.with_file_name(link)),
                )?;
                let folder = path.parent().unwrap_or(&path);
                fs::create_dir_all(folder)?;
                folder
                    .canonicalize()?
                    .join(path.file_name().ok_or_else(|| io::Error::other("it is a folder"))?)
            }
        };
        let part = beside(&destination, ".part");
        loop {
            let file = OpenOptions::new().read(true).append(true).create(true).open(&part)?;
            // Some network file systems have no locks; a run there is still better than none.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::other("another run is writing it, or it is named twice"));
            }
            // The run that held the lock may have renamed the file in the meantime.
            if same_file::Handle::from_path(&part).ok()
                == Some(same_file::Handle::from_file(file.try_clone()?)?)
            {
                let is_kept = file.metadata()?.len() > 0;
                return Ok(Target::Part { file, destination, is_kept });
            }
        }
    }

    /// The file that [`finish`](Self::finish) makes, unless the output is written directly.
    pub fn destination(&self) -> Option<&Path> {
        match &self.target {
            Target::Direct(_) => None,
            Target::Part { destination, .. } => Some(destination),
        }
    }

    /// Refuses to replace a file that the command reads.
    pub fn spare(&self, input: &Path) -> Result<(), Error> {
        if self
            .destination()
            .is_some_and(|file| same_file::is_same_file(file, input).unwrap_or(false))
        {
            return Err(Error::input(format!(
                "{} is also an input, and would be lost",
                self.path.display()
            )));
        }
        Ok(())
    }

    /// Adds `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let written = match &mut self.target {
            Target::Direct(writer) => writer.write_all(bytes).and_then(|()| writer.flush()),
            Target::Part { file, .. } => file.write_all(bytes),
        };
        written.map_err(|error| Error::writing(&self.path, &error))
    }

    /// Puts the file in place of any earlier one.
    pub fn finish(mut self) -> Result<(), Error> {
        if let Target::Part { file, destination, is_kept } = &mut self.target {
            if let Ok(earlier) = fs::metadata(&*destination) {
                file.set_permissions(earlier.permissions()).ok();
            }
            let renamed = file
                .sync_data()
                .and_then(|()| fs::rename(beside(destination, ".part"), destination));
            renamed.map_err(|error| Error::writing(&self.path, &error))?;
            *is_kept = true;
        }
        Ok(())
    }

    /// Drops what an earlier run wrote.
    pub(crate) fn restart(&mut self) -> Result<(), Error> {
        if let Target::Part { file, is_kept, .. } = &mut self.target {
            *is_kept = false;
            file.set_len(0).map_err(|error| Error::writing(&self.path, &error))?;
        }
        Ok(())
    }

    /// Makes what is written so far last, and says how to recognise it.
    pub(crate) fn mark(&mut self) -> Result<super::Mark, Error> {
        let Target::Part { file, is_kept, .. } = &mut self.target else {
            unreachable!("direct outputs have no checkpoint")
        };
        *is_kept = true;
        let marked = file.sync_data().and_then(|()| mark_at(file, file.metadata()?.len()));
        marked.map_err(|error| Error::writing(&self.path, &error))
    }

    /// Whether the file holds what `mark` was made of. A run that was killed as it finished may
    /// have renamed the file already; then it is copied back.
    pub(crate) fn holds(&mut self, mark: &super::Mark) -> bool {
        let Target::Part { file, destination, .. } = &mut self.target else { return false };
        let matches = |file: &File| mark_at(file, mark.length).is_ok_and(|found| found == *mark);
        if file.metadata().is_ok_and(|part| part.len() == 0) && mark.length > 0 {
            let finished = File::open(destination).ok().filter(matches);
            return finished.is_some_and(|mut finished| {
                finished.rewind().and_then(|()| io::copy(&mut finished, file)).is_ok()
            });
        }
        matches(file)
    }

    /// Cuts off what was written after `mark`.
    pub(crate) fn rewind(&mut self, mark: &super::Mark) -> Result<(), Error> {
        if let Target::Part { file, is_kept, .. } = &mut self.target {
            *is_kept = true;
            file.set_len(mark.length).map_err(|error| Error::writing(&self.path, &error))?;
        }
        Ok(())
    }
}

fn mark_at(mut file: &File, length: u64) -> io::Result<super::Mark> {
    let mut end = vec![0; length.min(MARKED) as usize];
    file.seek(SeekFrom::Start(length - end.len() as u64))?;
    file.read_exact(&mut end)?;
    Ok(super::Mark { length, crc32_of_end: crc32fast::hash(&end) })
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Target::Part { destination, is_kept: false, .. } = &self.target {
            fs::remove_file(beside(destination, ".part")).ok();
        }
    }
}

/// Writes `bytes` as an [`Output`].
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut output = Output::open(path)?;
    output.write(bytes)?;
    output.finish()
}
