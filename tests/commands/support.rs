use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub type Row = BTreeMap<String, String>;

/// An empty folder in which commands run.
pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ended {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn fails(&self, status: i32, causes: &[&str]) {
        assert_eq!(self.status, Some(status), "{self:?}");
        assert!(
            causes.iter().all(|cause| self.err.contains(cause)) && !self.err.contains("panicked"),
            "{causes:?} in {}",
            self.err
        );
    }
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        self.command_under("", line)
    }

    /// With `wrapper`, such as `nohup`, before the program.
    pub fn command_under(&self, wrapper: &str, line: &str) -> Command {
        let mut words = shlex::split(wrapper).unwrap();
        words.push(env!("CARGO_BIN_EXE_cardlab").to_owned());
        let mut command = Command::new(words.remove(0));
        command.args(words).args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn typing(&self, line: &str, input: &str) -> Ended {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Ended::of(child)
    }

    pub fn run(&self, line: &str) -> Ended {
        self.typing(line, "")
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ended = self.run(line);
        assert_eq!(ended.status, Some(0), "{line}: {}", ended.err);
        ended.out
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .0
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Copies in the files of a folder of the repository.
    pub fn with(self, folder: &str) -> Self {
        for entry in repository().join(folder).read_dir().unwrap().map(Result::unwrap) {
            std::fs::copy(entry.path(), self.0.path().join(entry.file_name())).unwrap();
        }
        self
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

pub fn records(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[cfg(unix)]
pub fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

/// Stops as soon as so much is done.
pub struct Stopper {
    after: u64,
    done: u64,
}

impl cardlab::Monitor for Stopper {
    fn progress(&mut self, done: u64, _total: u64) {
        self.done = done;
    }

    fn is_interrupted(&mut self) -> bool {
        self.done >= self.after
    }
}

pub fn after(after: u64) -> Stopper {
    Stopper { after, done: 0 }
}

/// The first command on a page, without the program's name.
pub fn first_command(page: &str) -> String {
    let command = page.split("<code>cardlab ").nth(1).unwrap().split("</code>").next().unwrap();
    command.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

/// `text` as earlier releases wrote it, whose specs of Beaver Gang's `memory` left these defaults out.
pub fn as_released(text: &str) -> String {
    let defaults = ["draw-twice=4:kept=2.75:", "knock=9:lead=4:", ":takes=4:tolerance=0.75"];
    defaults.iter().fold(text.to_owned(), |text, default| text.replace(default, ""))
}
