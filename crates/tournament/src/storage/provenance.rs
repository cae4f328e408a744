//! Whether cardlab wrote a file. An experiment file may be a stranger's, so it replaces no other.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::paths::{PART, beside, destination, expand_home, is_standard_output};
use crate::error::{Error, refusal};

const SEALED: &str = r#"{"cardlab":"#;
/// The endings of the files that are kept beside results while a study runs.
const CHECKPOINTS: [&str; 2] = [".checkpoint", ".confirmation"];

/// What an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Results,
    Records,
    Rows,
    Metrics,
    Checkpoint,
    Log,
}

impl Content {
    fn starts(self, text: &str) -> bool {
        let starts: &[&str] = match self {
            Self::Results => &[
                "game,players,bot,seats,games,seed,",
                "game,players,a,b,field,",
                "game,players,bot,games,seed,win_rate,",
                "game,players,measure,value,",
                "start,tuned,",
                SEALED,
            ],
            Self::Records => &[r#"{"format":1,"game":"#],
            Self::Rows => &["table,block,index,"],
            Self::Metrics => &["table,bot,metric,value,"],
            Self::Checkpoint => &[SEALED],
            Self::Log => {
                let process = text.split_once("]: ").and_then(|(source, _)| source.split_once('['));
                return process.is_some_and(|(_, number)| number.parse::<u32>().is_ok());
            }
        };
        starts.iter().any(|start| text.starts_with(start))
    }
}

/// Refuses an output of an experiment file if it, or a working file beside it, holds anything but
/// cardlab's own `content`. `flag` names it.
pub fn refuse_foreign(path: &Path, content: Content, flag: &str) -> Result<(), Error> {
    let refuse = |file: &Path| {
        Err(refusal(format!(
            "the experiment file's `{flag}` would write over {}, which cardlab did not write as \
             such a file. Move that, or name the output yourself with --{flag}",
            file.display()
        )))
    };
    let Some(file) = destination(path)? else {
        let is_harmless =
            is_standard_output(path) || ["/dev/null", "/dev/stderr"].map(Path::new).contains(&path);
        return if is_harmless || is_pipe(&expand_home(path)) { Ok(()) } else { refuse(path) };
    };
    let mut files = vec![(file.clone(), content)];
    if content == Content::Results {
        files.extend(CHECKPOINTS.map(|ending| (beside(&file, ending), Content::Checkpoint)));
    }
    for (file, content) in files {
        for file in [beside(&file, PART), file].iter().filter(|file| file.is_file()) {
            let mut start = Vec::new();
            let read = File::open(file).and_then(|file| file.take(256).read_to_end(&mut start));
            if read.is_err()
                || !(start.is_empty() || content.starts(&String::from_utf8_lossy(&start)))
            {
                return refuse(file);
            }
        }
    }
    Ok(())
}

#[cfg(unix)]
fn is_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|found| found.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_pipe(_path: &Path) -> bool {
    false
}
