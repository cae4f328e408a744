//! The one list of the settings' names.

use cardlab_engine::InputError;

/// A setting, as flags, keywords and experiment files name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Key {
    Game,
    Bots,
    Players,
    Games,
    Seed,
    Deals,
    Seating,
    By,
    League,
    Name,
    Title,
    Record,
    Rows,
    Per,
    Metrics,
    Threads,
    Out,
    Resume,
    Restart,
    Shard,
    Exec,
    MoveTimeout,
    ExecLog,
    AllowExec,
    Field,
    MaxGames,
    Alpha,
    Margin,
    Bot,
    Hands,
    Method,
    Save,
    Steps,
    Aim,
    From,
    Among,
    Log,
    A,
    B,
    Above,
    On,
    Anchor,
    Vary,
    Confirm,
    Table,
    Index,
    Round,
    Move,
    Adviser,
    Samples,
}

use Key::*;

impl Key {
    /// Those of a table that a sweep can set.
    pub const SWEPT: &[Self] = &[Game, Bots, Players, Games, Seed, Deals, Seating, By];
    /// The others of a `[[table]]`.
    pub const SECTION: &[Self] = &[League, Name];
    /// Those of a whole run or league.
    pub const RUN: &[Self] = &[Title, Record, Rows, Per, Metrics];
    /// Those that decide a comparison's verdict.
    pub const QUESTION: &[Self] = &[Alpha, Margin, Above, On];
    /// Those of every study.
    pub const STUDY: &[Self] = &[Threads, Out, Resume, Restart, Shard];
    /// Those of every study that seats outside programs.
    pub const PROGRAMS: &[Self] = &[Exec, MoveTimeout, ExecLog, AllowExec];

    pub fn word(self) -> &'static str {
        self.into()
    }

    /// The key called `word` in one of `lists`.
    pub fn find(word: &str, lists: &[&[Self]]) -> Option<Self> {
        lists.concat().into_iter().find(|key| key.word() == word)
    }

    pub fn words(lists: &[&[Self]]) -> impl Iterator<Item = &'static str> + use<> {
        lists.concat().into_iter().map(Self::word)
    }

    /// The error for a study that lacks it.
    pub fn missing(self) -> InputError {
        let flag = match self {
            A | B => "two bots".to_owned(),
            Bot => "a bot".to_owned(),
            _ => format!("--{self}"),
        };
        InputError::new(format!(
            "`{self}` is missing: give {flag}, or `{self}` in an experiment file"
        ))
    }

    /// As [`find`](Self::find), with an error that suggests another.
    pub fn among(word: &str, lists: &[&[Self]]) -> Result<Self, InputError> {
        Self::find(word, lists)
            .ok_or_else(|| InputError::unknown("setting", word, Self::words(lists)))
    }
}
