//! A toolkit for research on card games with hidden information.
//!
//! This adds a bot of one's own, and plays it against three `heuristic` bots:
//!
//! ```
//! use cardlab::catching_farmers::{Card, CardSet, CatchingFarmers, View};
//! use cardlab::{BotKind, Policy, Registry, Rng, Run};
//!
//! #[derive(Clone)]
//! struct Timid;
//!
//! impl Policy<CatchingFarmers> for Timid {
//!     fn act(&self, _: &CatchingFarmers, _: &View, legal: CardSet, _: &mut Rng) -> Card {
//!         legal.lowest().expect("some card is legal")
//!     }
//! }
//!
//! let registry = Registry::new().with_bot(BotKind::rule("timid", 1, |_| Ok(Timid)));
//! let run = Run::new("catching-farmers", ["timid", "heuristic"]).players(4).games(10_000);
//! for row in run.play(&registry)?.rows() {
//!     println!("{}: {:.3}", row.bot, row.win_rate.estimate);
//! }
//! # Ok::<(), cardlab::Error>(())
//! ```
//!
//! [`main`] gives such a registry every command of the `cardlab` program. The [`guide`] has an
//! example of each other thing that a program can do. What this crate shows in its documentation
//! stays supported; the `cardlab-*` crates behind it are not an interface.

pub use cardlab_bots::{
    AnyBot, Bot, BotError, BotKind, Policy, Random, Rollout, Roster, Setup, Tracker, Turn,
};
#[cfg(feature = "cli")]
pub use cardlab_cli::{main, main_with};
pub use cardlab_engine::{
    ActionList, Actions, Cases, ChanceVisitor, Colour, Ending, Face, Game, GameInfo, Goal,
    IllegalAction, InputError, MAX_PLAYERS, Match, Metric, Move, Param, PerSeat, PlayedRound, Rng,
    RoundLength, Scale, Seat, Seed, Settings, Spread, Words, lead,
};
pub use cardlab_learning::{Aim, Features, Group, Inputs, Past, Situation};
pub use cardlab_report::publication::{LatexTable, Plot};
pub use cardlab_studies::analyse::{Habit, Loss, Valuation};
pub use cardlab_studies::compare::{Cost, KindOfDecision, Verdict};
pub use cardlab_studies::exploit::Method;
pub use cardlab_studies::listed::*;
pub use cardlab_studies::rate::Rating;
pub use cardlab_studies::run::{Experiment, MetricValue, Ranking, Row};
pub use cardlab_studies::{Findings, Report, Reported, merge};
pub use cardlab_tournament::Error;
pub use cardlab_tournament::catalogue::Registry;
pub use cardlab_tournament::formats::{GameRecord, RecordFile, ReplayStep};
pub use cardlab_tournament::monitor::{Monitor, Quiet};
pub use cardlab_tournament::settings::{By, Deals, Measure, Per, Seating};
pub use cardlab_tournament::stats::{BlockMean, Interval};
pub use cardlab_tournament::study::Unfinished;

/// What a study of your own is made of. `examples/own_study.rs` has a whole one.
pub mod study {
    pub use cardlab_tournament::catalogue::BotId;
    pub use cardlab_tournament::execute::{
        Piece, Segment, Summary, Tallies, Tally, Task, TaskOutput, Work, restore,
    };
    pub use cardlab_tournament::formats::{Csv, CsvRow, Header, Manifest};
    pub use cardlab_tournament::settings::count::Count;
    pub use cardlab_tournament::settings::{BotSpec, BotSpecs, Text, Values, Written};
    pub use cardlab_tournament::stats::Ratio;
    pub use cardlab_tournament::study::{Input, Job, Request, Study, StudyKind, Usage};
    pub use cardlab_tournament::{execution_settings, study, table_settings};
}

#[doc = include_str!("guide.md")]
pub mod guide {}

/// The checks that every game must pass, your own too.
///
/// ```
/// use cardlab::beaver_gang::{BeaverGang, Worlds};
/// use cardlab::{Game, conformance};
///
/// let game = BeaverGang::from_spec("rat-a-tat-cat", 3)?;
/// conformance::check(&game, 10)?;
/// conformance::check_with_tracker(&game, Worlds::uniform, 10)?;
/// # Ok::<(), cardlab::InputError>(())
/// ```
pub mod conformance {
    pub use cardlab_bots::check_with_tracker;
    pub use cardlab_engine::conformance::check;
}

/// Catching Farmers (Bauernfangen): its cards and states, its baseline bot and its worlds.
pub mod catching_farmers {
    pub use cardlab_bots::catching_farmers::{Heuristic, Sampler, Worlds};
    pub use cardlab_engine::catching_farmers::{
        Card, CardSet, CatchingFarmers, Deal, Event, Rank, State, Suit, View,
    };
}

/// Beaver Gang (Biberbande): its cards and states, its baseline bot and its worlds.
pub mod beaver_gang {
    pub use cardlab_bots::beaver_gang::{Heuristic, Worlds};
    pub use cardlab_engine::beaver_gang::{
        Action, BeaverGang, Card, Counts, Deal, Event, Legal, Slot, Stage, State, View,
    };
}

/// Six-card Golf: its cards and states, its baseline bot and its worlds.
pub mod golf {
    pub use cardlab_bots::golf::{Heuristic, Worlds};
    pub use cardlab_engine::golf::{
        Action, Card, Counts, Deal, Event, Golf, Grid, Legal, Slot, Stage, State, View,
    };
}
