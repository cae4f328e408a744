//! Output files that appear whole or not at all.

use std::fs::{
    File, OpenOptions, TryLockError, {self},
};
use std::io::{
    Read, Seek, SeekFrom, Write, {self},
};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::paths::{PART, beside, destination, expand_home, is_standard_output, refuse_link};
use crate::error::{Error, refusal, writing};

/// How much of the end of a file its [`Mark`] covers.
const MARKED: u64 = 1 << 16;

/// How much of a stream is written, and a checksum of its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    length: u64,
    crc32_of_end: u32,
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

    /// Locks the file like [`open`](Self::open), but leaves what an earlier run wrote to `FILE.part`.
    pub fn claim(path: &Path) -> Result<Self, Error> {
        let target = match destination(path)? {
            Some(file) => {
                refuse_link(&beside(&file, PART))?;
                Self::lock_part(file)
            }
            None if is_standard_output(path) => Ok(Target::Direct(Box::new(io::stdout()))),
            None => {
                let device = OpenOptions::new().append(true).open(expand_home(path));
                device.map(|device| Target::Direct(Box::new(device)))
            }
        };
        let fault = |error| refusal(format!("cannot write {}: {error}", path.display()));
        Ok(Self { path: path.to_owned(), target: target.map_err(fault)? })
    }

    fn lock_part(destination: PathBuf) -> io::Result<Target> {
        if destination.exists() {
            // A file that may not be written is not replaced either.
            OpenOptions::new().append(true).open(&destination)?;
        }
        destination.parent().map_or(Ok(()), fs::create_dir_all)?;
        let part = beside(&destination, PART);
        loop {
            // Not to append: Windows would then deny it a new length.
            let file = OpenOptions::new()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(&part)?;
            // Some network file systems have no locks; a run there is still better than none.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::other("another run is writing it"));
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

    /// Adds `bytes`.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let written = match &mut self.target {
            Target::Direct(writer) => writer.write_all(bytes).and_then(|()| writer.flush()),
            Target::Part { file, .. } => file.write_all(bytes),
        };
        written.map_err(|error| writing(&self.path, &error))
    }

    /// Puts the file in place of any earlier one.
    pub fn finish(mut self) -> Result<(), Error> {
        if let Target::Part { file, destination, is_kept } = &mut self.target {
            if let Ok(earlier) = fs::metadata(&*destination) {
                file.set_permissions(earlier.permissions()).ok();
            }
            let renamed =
                file.sync_data().and_then(|()| fs::rename(beside(destination, PART), destination));
            renamed.map_err(|error| writing(&self.path, &error))?;
            *is_kept = true;
        }
        Ok(())
    }

    /// Drops what an earlier run wrote.
    pub fn restart(&mut self) -> Result<(), Error> {
        if let Target::Part { file, is_kept, .. } = &mut self.target {
            *is_kept = false;
            cut(file, 0).map_err(|error| writing(&self.path, &error))?;
        }
        Ok(())
    }

    /// Makes what is written so far last, and says how to recognise it.
    pub fn mark(&mut self) -> Result<Mark, Error> {
        let Target::Part { file, is_kept, .. } = &mut self.target else {
            unreachable!("direct outputs have no checkpoint")
        };
        *is_kept = true;
        let marked = file.sync_data().and_then(|()| mark_at(file, file.metadata()?.len()));
        marked.map_err(|error| writing(&self.path, &error))
    }

    /// Whether the file holds what `mark` was made of. A run that was killed as it finished may
    /// have renamed the file already; then it is copied back.
    pub fn holds(&mut self, mark: &Mark) -> bool {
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
    pub fn rewind(&mut self, mark: &Mark) -> Result<(), Error> {
        if let Target::Part { file, is_kept, .. } = &mut self.target {
            *is_kept = true;
            cut(file, mark.length).map_err(|error| writing(&self.path, &error))?;
        }
        Ok(())
    }
}

/// Cuts `file` off at `length`, where the next write goes.
fn cut(file: &mut File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    file.seek(SeekFrom::Start(length)).map(drop)
}

/// Leaves the file's position at `length`.
fn mark_at(mut file: &File, length: u64) -> io::Result<Mark> {
    let mut end = vec![0; length.min(MARKED) as usize];
    file.seek(SeekFrom::Start(length - end.len() as u64))?;
    file.read_exact(&mut end)?;
    Ok(Mark { length, crc32_of_end: crc32fast::hash(&end) })
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Target::Part { destination, is_kept: false, .. } = &self.target {
            fs::remove_file(beside(destination, PART)).ok();
        }
    }
}

/// Writes `bytes` as an [`Output`].
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut output = Output::open(path)?;
    output.write(bytes)?;
    output.finish()
}
