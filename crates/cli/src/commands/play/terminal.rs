//! The person's side of `cardlab play`: what is shown, and what can be typed.

use std::io::{
    BufRead, IsTerminal, Read, {self},
};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{
    Receiver, RecvTimeoutError, {self},
};
use std::time::Duration;

use cardlab_bots::{BotError, Person, Prompt};
use cardlab_engine::{PerSeat, excerpt, round_title};
use cardlab_tournament::catalogue::Rules;

use super::hints::hint;
use crate::console;
use crate::score_sheet::score_sheet;
use crate::signals::is_interrupted;

const COMMANDS: &str = "Type a move, or: hint, moves, score, rules, aid, quit.";
/// More legal moves than this are offered as a pattern.
const LISTED: usize = 12;
const LONGEST_LINE: u64 = 4096;

/// A screen without scrollback, on which a card that was looked at can be hidden again.
const OWN_SCREEN: &str = "\x1b[?1049h";
const USUAL_SCREEN: &str = "\x1b[?1049l";
const CLEAR: &str = "\x1b[H\x1b[2J";

/// The table at which the person sits.
pub struct Scene {
    pub rules: Arc<dyn Rules>,
    pub title: String,
    pub names: Vec<String>,
    pub seat: usize,
    /// Whose play the hints assume, if there are any.
    pub assumption: Option<String>,
}

pub struct Terminal {
    scene: Scene,
    memory_aid: bool,
    rounds: Vec<PerSeat<i32>>,
    /// What has happened since the person last typed a move.
    news: String,
    /// Started with the first question, so that bad settings leave the terminal alone.
    lines: Option<Receiver<String>>,
    has_screen: bool,
    has_left: Arc<AtomicBool>,
}

impl Terminal {
    pub fn new(scene: Scene, memory_aid: bool) -> Self {
        Self {
            scene,
            memory_aid,
            rounds: Vec::new(),
            news: String::new(),
            lines: None,
            has_screen: false,
            has_left: Arc::default(),
        }
    }

    /// A flag that is raised if the person leaves.
    pub fn departure(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.has_left)
    }

    fn say(&self, text: &str) -> Result<(), BotError> {
        console::print(&console::paint(text, self.scene.rules.as_ref())).map_err(|_| self.leave())
    }

    fn leave(&self) -> BotError {
        self.has_left.store(true, Ordering::Relaxed);
        BotError::new("the person left")
    }

    /// Starts a new page with the news.
    fn turn_page(&mut self) -> Result<(), BotError> {
        if !self.has_screen && console::is_screen() && io::stdin().is_terminal() {
            self.has_screen = true;
            self.say(OWN_SCREEN)?;
        }
        let round =
            round_title(self.rounds.len() + 1, self.scene.rules.fixed_rounds()).to_lowercase();
        let seats = self.scene.names.iter().enumerate().map(|(seat, name)| {
            let total: i32 =
                self.rounds.iter().map(|scores| scores[cardlab_engine::Seat::new(seat)]).sum();
            format!("seat {seat} {name}: {total}")
        });
        let start = if self.has_screen { CLEAR } else { "\n" };
        let seats = seats.collect::<Vec<_>>().join(", ");
        let news = std::mem::take(&mut self.news);
        self.say(&format!("{start}{}, {round}\n{seats}\n\n{news}\n", self.scene.title))
    }

    /// The next line. It is read on another thread, so that Ctrl-C is noticed meanwhile.
    fn read(&mut self, prompt: &str) -> Result<String, BotError> {
        self.say(prompt)?;
        let lines = self.lines.get_or_insert_with(|| {
            let (sender, lines) = mpsc::sync_channel(0);
            std::thread::spawn(move || {
                let mut line = Vec::new();
                while let Ok(1..) =
                    io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line)
                {
                    if sender
                        .send(
                            String::from_utf8_lossy(&std::mem::take(&mut line))
                                .trim()
                                .to_lowercase(),
                        )
                        .is_err()
                    {
                        return;
                    }
                }
            });
            lines
        });
        while !is_interrupted() {
            match lines.recv_timeout(Duration::from_millis(50)) {
                Ok(line) if line == "quit" || line == "q" => break,
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.say("\n")?;
        Err(self.leave())
    }
}

impl Person for Terminal {
    fn hear(&mut self, sentence: &str) {
        let own = format!("seat {}", self.scene.seat);
        self.news += &format!("  {}\n", sentence.replace(&own, &format!("{own} (you)")));
    }

    fn decide(&mut self, prompt: &mut dyn Prompt) -> Result<usize, BotError> {
        let legal = prompt.legal();
        self.turn_page()?;
        self.say(&format!(
            "{}\n\nMoves: {}\n{COMMANDS}\n",
            prompt.picture(self.memory_aid),
            offer(&legal)
        ))?;
        loop {
            let line = self.read("> ")?;
            let typed = line
                .split([' ', ':'])
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(":");
            if let Some(index) = legal.iter().position(|action| action.to_lowercase() == typed) {
                return Ok(index);
            }
            let answer = match line.as_str() {
                "" if legal.len() == 1 => return Ok(0),
                "" | "help" | "?" => COMMANDS.to_owned(),
                "hint" => hint(prompt, self.scene.assumption.as_deref()),
                "moves" => legal.join(" "),
                "score" => score_sheet(&self.scene.names, &self.rounds),
                "rules" => self.scene.rules.info().rules.to_owned(),
                "aid" => {
                    self.memory_aid = !self.memory_aid;
                    format!(
                        "The memory aid is {}.\n{}",
                        if self.memory_aid { "on" } else { "off" },
                        prompt.picture(self.memory_aid)
                    )
                }
                _ => format!("`{}` is not a legal move. Moves: {}", excerpt(&line), offer(&legal)),
            };
            self.say(&format!("{}\n", answer.trim_end()))?;
        }
    }

    fn end_round(&mut self, scores: &PerSeat<i32>) -> Result<(), BotError> {
        self.turn_page()?;
        self.rounds.push(*scores);
        self.say(&score_sheet(&self.scene.names, &self.rounds))?;
        if self.has_screen {
            self.read("\nPress Enter to go on. ")?;
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.has_screen {
            console::print(USUAL_SCREEN).ok();
        }
    }
}

/// The legal moves. A long run of moves with one name becomes `exchange:0/1/2/3:1/2:0/1/2/3`.
fn offer(legal: &[String]) -> String {
    let name = |action: &str| action.split(':').next().map(str::to_owned);
    let groups = legal.chunk_by(|a, b| name(a) == name(b)).map(|group| {
        if group.len() <= LISTED {
            return group.join("  ");
        }
        let parts = (0..group[0].split(':').count()).map(|part| {
            let choices: std::collections::BTreeSet<&str> =
                group.iter().filter_map(|action| action.split(':').nth(part)).collect();
            Vec::from_iter(choices).join("/")
        });
        format!("{} (such as {})", parts.collect::<Vec<_>>().join(":"), group[0])
    });
    groups.collect::<Vec<_>>().join("  ") + if legal.len() == 1 { "  (or just Enter)" } else { "" }
}
