//! The studies, each with its settings, its units of work and its findings.

mod analyse;
mod bench;
mod builder;
mod compare;
mod exploit;
mod field;
mod job;
mod kinds;
mod league;
mod probe;
mod rate;
mod request;
mod run;
mod single;
pub mod text;
mod train;
mod tune;
mod unfinished;

pub use analyse::{Analyse, Analysis, HINT_SAMPLES, Loss, Valuation};
pub use bench::{Bench, cpu_name};
pub use compare::{Compare, Comparison, Verdict, verdict_text};
pub use exploit::{Exploit, Exploitation};
pub use job::Job;
pub use kinds::{Findings, merge, merge_with_guests, metrics_of};
pub use league::{League, Pairing, Ranking};
pub use rate::{Rate, Rating, Ratings, misfit_text};
pub use request::Request;
pub use run::{Experiment, MetricValue, Results, Row, Run};
pub use single::{PERSON, person};
pub use train::{Train, Training, TrainingJob, TrainingRequest};
pub use tune::{Tune, Tuning};
pub use unfinished::Unfinished;
