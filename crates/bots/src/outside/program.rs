//! A child process as a [`Channel`]. One `poll` watches its three pipes, so that it can block nothing.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cardlab_engine::{excerpt, printable};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, setrlimit,
    waitid,
};

use super::Launch;
use super::channel::{Channel, pick};
use crate::api::BotError;

/// The longest answer, in bytes.
const MAX_LINE: usize = 4096;
/// The most that a program may write to standard error in one game, in MiB.
const MAX_ERROR_MIB: usize = 4;
/// How much of its standard error, and of the question, a message shows.
const SHOWN: usize = 1500;
/// How often a wait looks at the stop flag.
const GLANCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
/// A glance that takes this long was held up: the whole job was suspended, or the machine slept.
const PAUSE: Duration = Duration::from_millis(250);
/// How long a wait stays awake. A quick program answers sooner than a sleeping thread is woken.
const VIGIL: Duration = Duration::from_micros(100);
/// How long a program has to leave by itself once its input ends.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Program {
    child: Child,
    input: Option<ChildStdin>,
    output: ChildStdout,
    errors: Option<ChildStderr>,
    launch: Launch,
    stop: Arc<AtomicBool>,
    unsent: Vec<u8>,
    received: Vec<u8>,
    question: Vec<u8>,
    /// Questions with one legal action, and that action. Not waiting for each saves a round trip.
    unconfirmed: VecDeque<(Vec<u8>, String)>,
    error_tail: Vec<u8>,
    /// The end of its standard error that is not yet in the log.
    unlogged: Vec<u8>,
    error_bytes: usize,
    has_answered: bool,
}

/// What a wait has found.
struct Pipes {
    has_output: bool,
    has_errors: bool,
    input_is_closed: bool,
}

/// Each thread has several programs, with three pipes each, and the usual soft limit is 1,024.
fn allow_many_open_files() {
    const WANTED: u64 = 10_240;
    let limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < WANTED) {
        let current = Some(limit.maximum.map_or(WANTED, |maximum| maximum.min(WANTED)));
        setrlimit(Resource::Nofile, Rlimit { current, ..limit }).ok();
    }
}

impl Program {
    pub fn start(launch: &Launch, stop: Arc<AtomicBool>) -> Result<Self, BotError> {
        if let Some(objection) = (launch.objection)() {
            return Err(BotError::new(objection));
        }
        allow_many_open_files();
        let words = &launch.words;
        let fault = |error: std::io::Error| match Errno::from_io_error(&error) {
            Some(Errno::MFILE | Errno::NFILE | Errno::AGAIN | Errno::NOMEM) => {
                BotError::of_machine(format!(
                    "the system has no room for another program: {error}. Each thread starts its \
                     own, with three open files; lower --threads, or raise the limit (ulimit -a)"
                ))
            }
            _ => BotError::new(format!("`{}` cannot be started: {error}", excerpt(&words[0]))),
        };
        // In a process group of its own it misses the terminal's Ctrl-C, and whatever it starts
        // can be ended with it.
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(folder) = &launch.folder {
            command.current_dir(folder);
        }
        let mut child = command.process_group(0).spawn().map_err(fault)?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let unblocked = ioctl_fionbio(&input, true)
            .and(ioctl_fionbio(&output, true))
            .and(ioctl_fionbio(&errors, true));
        let program = Self {
            child,
            input: Some(input),
            output,
            errors: Some(errors),
            launch: launch.clone(),
            stop,
            unsent: Vec::new(),
            received: Vec::new(),
            question: Vec::new(),
            unconfirmed: VecDeque::new(),
            error_tail: Vec::new(),
            unlogged: Vec::new(),
            error_bytes: 0,
            has_answered: false,
        };
        unblocked.map(|()| program).map_err(|error| fault(error.into()))
    }

    /// Checks the answers to the questions that were not waited for.
    fn catch_up(&mut self, more_to_come: bool) -> Result<(), String> {
        while let Some((question, action)) = self.unconfirmed.pop_front() {
            self.question = question;
            let is_last = self.unconfirmed.is_empty() && !more_to_come;
            pick(&self.answer(is_last)?, &[action])?;
        }
        Ok(())
    }

    /// Waits for the next line. After the last that is due, nothing may follow.
    fn answer(&mut self, is_last: bool) -> Result<String, String> {
        self.exchange(true)?;
        self.has_answered = true;
        let end = self.received.iter().position(|&byte| byte == b'\n').unwrap_or_default();
        let rest = self.received[end..].trim_ascii_start().to_vec();
        if is_last && !rest.is_empty() {
            return Err(format!("its answer `{}` is more than one line", shown(&self.received)));
        }
        self.received.truncate(end);
        String::from_utf8(std::mem::replace(&mut self.received, rest))
            .map_err(|error| format!("its answer `{}` is not UTF-8 text", shown(error.as_bytes())))
    }

    /// Sends all that is unsent and, if `wants_answer`, waits for a line.
    fn exchange(&mut self, wants_answer: bool) -> Result<(), String> {
        let mut waited = Duration::ZERO;
        let mut glanced = Instant::now();
        loop {
            self.send()?;
            if self.unsent.is_empty() && (!wants_answer || self.received.contains(&b'\n')) {
                return Ok(());
            } else if self.stop.load(Ordering::Relaxed) {
                return Err("the run was stopped".to_owned());
            } else if waited >= self.launch.timeout {
                return Err(self.why_late());
            }
            let Pipes { has_output, has_errors, input_is_closed } = self.wait();
            let before = std::mem::replace(&mut glanced, Instant::now());
            if glanced - before < PAUSE {
                waited += glanced - before;
            }
            if has_errors {
                self.read_errors();
            }
            if self.error_bytes > MAX_ERROR_MIB << 20 {
                return Err(format!(
                    "it floods its standard error: over {MAX_ERROR_MIB} MiB in one game"
                ));
            } else if has_output {
                self.read_output()?;
            } else if input_is_closed {
                return Err(self.why_gone("stopped reading its input"));
            } else if !has_errors && self.has_exited() {
                return Err(self.why_gone("ended"));
            }
        }
    }

    fn send(&mut self) -> Result<(), String> {
        let Some(input) = self.input.as_mut().filter(|_| !self.unsent.is_empty()) else {
            return Ok(());
        };
        match input.write(&self.unsent) {
            Ok(count) => drop(self.unsent.drain(..count)),
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(_) => return Err(self.why_gone("stopped reading its input")),
        }
        Ok(())
    }

    fn wait(&self) -> Pipes {
        let room = if self.unsent.is_empty() { PollFlags::empty() } else { PollFlags::OUT };
        let input = self.input.as_ref().expect("only `drop` closes the input");
        let mut pipes = vec![PollFd::new(input, room), PollFd::new(&self.output, PollFlags::IN)];
        pipes.extend(self.errors.as_ref().map(|errors| PollFd::new(errors, PollFlags::IN)));
        let bedtime = Instant::now() + VIGIL;
        let polled = loop {
            let is_awake = Instant::now() < bedtime;
            match poll(&mut pipes, Some(&if is_awake { Timespec::default() } else { GLANCE })) {
                // With every core busy, the program may be waiting for this one.
                Ok(0) if is_awake => std::thread::yield_now(),
                outcome => break outcome.is_ok(),
            }
        };
        let found = |index| pipes.get(index).filter(|_| polled).map(PollFd::revents);
        let is_ready = |index| found(index).is_some_and(|flags| !flags.is_empty());
        let closed = PollFlags::ERR | PollFlags::HUP;
        Pipes {
            has_output: is_ready(1),
            has_errors: is_ready(2),
            input_is_closed: found(0).is_some_and(|flags| flags.intersects(closed)),
        }
    }

    fn read_output(&mut self) -> Result<(), String> {
        let mut bytes = [0; 1024];
        match self.output.read(&mut bytes) {
            Ok(0) => return Err(self.why_gone("closed its output")),
            Ok(count) => self.received.extend_from_slice(&bytes[..count]),
            Err(_) => {}
        }
        let most_due = self.unconfirmed.len() + 2;
        if self.received.len() > most_due * (MAX_LINE + 1)
            || self.received.split(|&byte| byte == b'\n').any(|line| line.len() > MAX_LINE)
        {
            return Err(format!(
                "its answer `{}` goes past the limit of {MAX_LINE} bytes",
                shown(&self.received)
            ));
        }
        Ok(())
    }

    /// Reads what there is, and says whether there was anything.
    fn read_errors(&mut self) -> bool {
        let mut bytes = [0; 1 << 16];
        let Some(Ok(count)) = self.errors.as_mut().map(|errors| errors.read(&mut bytes)) else {
            return false;
        };
        self.errors.take_if(|_| count == 0);
        self.error_bytes += count;
        self.error_tail.extend_from_slice(&bytes[..count]);
        self.error_tail.drain(..self.error_tail.len().saturating_sub(SHOWN));
        if self.launch.log.is_some() {
            self.unlogged.extend_from_slice(&bytes[..count]);
            let last_newline = self.unlogged.iter().rposition(|&byte| byte == b'\n');
            let overlong = (self.unlogged.len() > bytes.len()).then_some(self.unlogged.len());
            self.log(last_newline.map(|at| at + 1).or(overlong).unwrap_or(0));
        }
        count > 0
    }

    /// Logs so many bytes. The log was tried before the run, and is not worth ending the run for.
    fn log(&mut self, count: usize) {
        if let Some(log) = self.launch.log.as_ref().filter(|_| count > 0) {
            let source = format!("{}[{}]", self.launch.name, self.child.id());
            log.append(&source, self.unlogged.drain(..count).as_slice()).ok();
        }
    }

    fn why_late(&self) -> String {
        let seconds = self.launch.timeout.as_secs_f64();
        if !self.unsent.is_empty() {
            return format!("it stopped reading its input for {seconds} s");
        }
        let mut cause = format!("it gave no answer within {seconds} s (--move-timeout)");
        if !self.received.is_empty() {
            cause += &format!(", only `{}` without a newline", shown(&self.received));
        }
        if !self.has_answered {
            cause += ". This was its first move: does it flush its output after each line?";
        }
        cause
    }

    fn why_gone(&mut self, symptom: &str) -> String {
        self.await_exit();
        match self.exit_status() {
            Some(status) => match (status.exit_status(), status.terminating_signal()) {
                (Some(code), _) => format!("it exited with status {code}"),
                (_, signal) => format!("it was ended by signal {}", signal.unwrap_or(0)),
            },
            None => format!("it {symptom}"),
        }
    }

    /// Leaves the child unreaped, so that its group's number cannot pass to another process.
    fn exit_status(&self) -> Option<rustix::process::WaitIdStatus> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(Pid::from_child(&self.child)), options).ok().flatten()
    }

    fn has_exited(&self) -> bool {
        self.exit_status().is_some()
    }

    fn await_exit(&mut self) {
        let deadline = Instant::now() + GRACE;
        while !self.has_exited() && Instant::now() < deadline {
            if !self.read_errors() {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }
}

fn shown(bytes: &[u8]) -> String {
    excerpt(String::from_utf8_lossy(bytes).trim())
}

impl Channel for Program {
    fn tell(&mut self, message: &[u8], ends_game: bool) -> Result<(), BotError> {
        self.unsent.extend_from_slice(message);
        if ends_game {
            let sent = self.catch_up(false).and_then(|()| self.exchange(false));
            sent.map_err(|cause| self.blame(cause))?;
            self.error_bytes = 0;
        }
        Ok(())
    }

    fn ask(&mut self, message: &[u8]) -> Result<String, BotError> {
        self.unsent.extend_from_slice(message);
        self.catch_up(true).map_err(|cause| self.blame(cause))?;
        message.clone_into(&mut self.question);
        self.answer(true).map_err(|cause| self.blame(cause))
    }

    fn confirm(&mut self, message: &[u8], action: &str) -> Result<(), BotError> {
        self.unsent.extend_from_slice(message);
        self.unconfirmed.push_back((message.to_vec(), action.to_owned()));
        // A program with the wrong habits, such as two lines for an answer, shows them best alone.
        if !self.has_answered {
            self.catch_up(false).map_err(|cause| self.blame(cause))?;
        }
        Ok(())
    }

    fn blame(&mut self, mut cause: String) -> BotError {
        self.read_errors();
        if !self.question.is_empty() {
            // The legal actions come last, so it is the end of a long question that matters.
            let cut = self.question.len().saturating_sub(SHOWN);
            let question = String::from_utf8_lossy(&self.question[cut..]);
            cause += &format!(
                "\n  it was last asked: {}{}",
                if cut > 0 { "…" } else { "" },
                question.trim()
            );
        }
        let errors =
            printable(&String::from_utf8_lossy(&self.error_tail).replace(['\t', '\r'], " "));
        let lines: Vec<&str> = errors.trim_end().lines().collect();
        cause += &match lines.len() {
            0 => "\n  its standard error is empty".to_owned(),
            count => format!(
                "\n  its standard error ends:\n    {}",
                lines[count.saturating_sub(12)..].join("\n    ")
            ),
        };
        BotError::new(cause)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.input = None;
        self.await_exit();
        // Errors here mean that nothing is left to end.
        kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
        self.child.kill().ok();
        self.child.wait().ok();
        self.read_errors();
        self.log(self.unlogged.len());
    }
}
