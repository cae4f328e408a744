//! The methods that the studies' builders share.

/// Adds those of every study to `$study`, whose `given` method leads to its shared settings.
macro_rules! common_methods {
    ($study:ident) => {
        const _: () = {
            use std::path::Path;

            use $crate::settings::count::{SEED, THREADS};
            use $crate::settings::{Key, Start};

            impl $study {
                /// The seed, below 2^53. The default is 1.
                pub fn seed(mut self, seed: u64) -> Self {
                    let given = self.given();
                    given.table.seed = given.accept(Key::Seed, SEED.check(seed));
                    self
                }

                /// The number of threads, which never changes a result. The default is all cores.
                pub fn threads(mut self, threads: usize) -> Self {
                    let given = self.given();
                    let checked = given.accept(Key::Threads, THREADS.check(threads as u64));
                    given.execution.threads = checked.map(|_| threads);
                    self
                }

                /// Writes the CSV, or the weights, to this file, and keeps a checkpoint beside it meanwhile.
                pub fn out(mut self, path: impl AsRef<Path>) -> Self {
                    self.given().execution.out = Some(path.as_ref().to_owned());
                    self
                }

                /// Goes on from the checkpoint beside [`out`](Self::out), if there is one.
                pub fn resume(mut self) -> Self {
                    self.given().execution.start = Some(Start::Resume);
                    self
                }

                /// Drops any checkpoint beside [`out`](Self::out).
                pub fn restart(mut self) -> Self {
                    self.given().execution.start = Some(Start::Restart);
                    self
                }
            }
        };
    };
}

/// Adds that of a study of a fixed size.
macro_rules! shard_method {
    ($study:ident) => {
        impl $study {
            /// Plays only one `part` of so many `parts`, counted from 1, and writes a shard for
            /// `merge` to [`out`](Self::out).
            pub fn shard(mut self, part: u64, parts: u64) -> Self {
                use $crate::settings::{Key, Shard};
                let given = self.given();
                given.execution.shard = given.accept(Key::Shard, Shard::new(part, parts));
                self
            }
        }
    };
}

/// Adds those, and the methods of a study that its `job` method prepares. `$variant` of `Findings`
/// holds its `$findings`. A study that is `whole` has no shards.
macro_rules! study_methods {
    ($study:ident, $variant:ident($findings:ident)) => {
        $crate::studies::builder::study_methods!(whole $study, $variant($findings));
        $crate::studies::builder::shard_method!($study);
    };
    (whole $study:ident, $variant:ident($findings:ident)) => {
        $crate::studies::builder::common_methods!($study);
        const _: () = {
            use $crate::catalogue::Registry;
            use $crate::error::Error;
            use $crate::monitor::{Monitor, Quiet};
            use $crate::settings::count::PLAYERS;
            use $crate::settings::{Key, Written};
            use $crate::studies::{Findings, Unfinished};

            impl $study {
                /// The number of seats. The last bot is repeated to fill them.
                pub fn players(mut self, players: usize) -> Self {
                    let given = self.given();
                    let checked = given.accept(Key::Players, PLAYERS.check(players as u64));
                    given.table.players = checked.map(|_| Written::new(players));
                    self
                }

                /// Checks the settings, and plays.
                pub fn play(&self, registry: &Registry) -> Result<$findings, Error> {
                    Ok(self.watch(registry, &mut Quiet)?)
                }

                /// As [`play`](Self::play), with a `monitor` that follows it and can stop it.
                pub fn watch(
                    &self,
                    registry: &Registry,
                    monitor: &mut dyn Monitor,
                ) -> Result<$findings, Unfinished<$findings>> {
                    let job = self.job(registry, Vec::new()).map_err(Error::from)?;
                    job.run(monitor).map(Self::own).map_err(|ending| ending.map(Self::own))
                }

                fn own(findings: Findings) -> $findings {
                    match findings {
                        Findings::$variant(own) => own,
                        _ => unreachable!("a study has findings of its own kind"),
                    }
                }
            }
        };
    };
}

/// Adds the methods of a study that plays whole games.
macro_rules! game_methods {
    ($study:ident) => {
        const _: () = {
            use $crate::settings::count::GAMES;
            use $crate::settings::{Deals, Key};

            impl $study {
                /// The games of each table, rounded up to whole blocks; for a rating, of all tables
                /// together; for a tuning, the most that its search may play. The default is
                /// 10,000, but 100,000 for a tuning, and a comparison goes on until its verdict.
                pub fn games(mut self, games: u64) -> Self {
                    let given = self.given();
                    given.table.games = given.accept(Key::Games, GAMES.check(games));
                    self
                }

                /// Whether the games of a block share their deals.
                pub fn deals(mut self, deals: Deals) -> Self {
                    self.given().table.deals = Some(deals);
                    self
                }
            }
        };
        $crate::studies::builder::program_methods!($study);
    };
}

/// Adds the methods of a study that seats outside programs.
macro_rules! program_methods {
    ($study:ident) => {
        const _: () = {
            use std::path::Path;
            use std::time::Duration;

            use $crate::settings::{Key, Program};

            impl $study {
                /// Makes an outside program available as the bot `name`.
                pub fn exec(mut self, name: &str, command: &str) -> Self {
                    let given = self.given();
                    let added =
                        Program::new(name, command).and_then(|new| given.execution.add(new));
                    given.accept(Key::Exec, added);
                    self
                }

                /// Lets an experiment file start the programs that it names.
                pub fn allow_exec(mut self) -> Self {
                    self.given().execution.allows_exec = true;
                    self
                }

                /// How long an outside program may take for a move. The default is ten seconds.
                pub fn move_timeout(mut self, timeout: Duration) -> Self {
                    let given = self.given();
                    let set = given.execution.set_move_timeout(timeout.as_secs_f64());
                    given.accept(Key::MoveTimeout, set);
                    self
                }

                /// Adds what outside programs write to standard error to this file.
                pub fn exec_log(mut self, path: impl AsRef<Path>) -> Self {
                    self.given().execution.exec_log = Some(path.as_ref().to_owned());
                    self
                }
            }
        };
    };
}

/// Adds the methods of a study whose games can be written out.
macro_rules! stream_methods {
    ($study:ident) => {
        const _: () = {
            use std::path::Path;

            use $crate::catalogue::Registry;
            use $crate::error::Error;
            use $crate::formats::GameRecord;
            use $crate::monitor::Monitor;
            use $crate::settings::Per;
            use $crate::studies::{Results, Unfinished};

            impl $study {
                /// Writes every game to this file, as JSON Lines.
                pub fn record(mut self, path: impl AsRef<Path>) -> Self {
                    self.given().execution.record = Some(path.as_ref().to_owned());
                    self
                }

                /// Writes a flat CSV to this file, with rows for each game, round or move.
                pub fn rows(mut self, path: impl AsRef<Path>, per: Per) -> Self {
                    let execution = &mut self.given().execution;
                    execution.rows = Some(path.as_ref().to_owned());
                    execution.per = Some(per);
                    self
                }

                /// Counts the metrics, for [`Results::metrics`].
                pub fn with_metrics(mut self) -> Self {
                    self.given().execution.keeps_metrics = true;
                    self
                }

                /// Counts the metrics, and writes their CSV to this file.
                pub fn metrics(mut self, path: impl AsRef<Path>) -> Self {
                    self.given().execution.metrics = Some(path.as_ref().to_owned());
                    self
                }

                /// As [`watch`](Self::watch), and calls `each` with every game, in order and on
                /// this thread. An error from it ends the study. Games from before a
                /// [`resume`](Self::resume) do not come again.
                pub fn each_game(
                    &self,
                    registry: &Registry,
                    monitor: &mut dyn Monitor,
                    mut each: impl FnMut(&GameRecord) -> Result<(), Error>,
                ) -> Result<Results, Unfinished<Results>> {
                    let job = self.job(registry, Vec::new()).map_err(Error::from)?;
                    let ending = job.run_each(monitor, &mut each);
                    ending.map(Self::own).map_err(|ending| ending.map(Self::own))
                }
            }
        };
    };
}

/// Adds the reading of an experiment file to `$study`, which has `empty` and `set`, and a `Kind` of
/// its name.
macro_rules! file_methods {
    ($study:ident) => {
        const _: () = {
            use std::path::Path;

            use cardlab_engine::InputError;
            use $crate::error::Error;
            use $crate::settings::{Document, Kind};

            impl $study {
                /// Reads an experiment file, which each method then overrides. When played, it
                /// writes the files that it names. Its programs need [`allow_exec`](Self::allow_exec).
                pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
                    Ok(Self::from_document(&Document::read(path.as_ref())?)?)
                }

                pub(super) fn from_document(document: &Document) -> Result<Self, InputError> {
                    let mut study = Self::empty();
                    document.configure(Kind::$study, |key, value| study.set(key, value))?;
                    study.given().end_file(document.path.clone());
                    Ok(study)
                }
            }
        };
    };
}

/// Adds the methods of a study that ends with a verdict on its `question`.
macro_rules! question_methods {
    ($study:ident) => {
        const _: () = {
            use $crate::settings::{Measure, Written};

            impl $study {
                /// The chance of a false verdict. The default is 0.05.
                pub fn alpha(mut self, alpha: f64) -> Self {
                    self.question.alpha = Some(Written::new(alpha.to_string()));
                    self
                }

                /// The largest difference that counts as equivalent. The default is 0.005 in win
                /// rate, or 0.1 points of lead.
                pub fn margin(mut self, margin: f64) -> Self {
                    self.question.margin = Some(Written::new(margin.to_string()));
                    self
                }

                /// Asks whether the difference is more than this, which may be negative.
                pub fn above(mut self, difference: f64) -> Self {
                    self.question.above = Some(Written::new(difference.to_string()));
                    self
                }

                /// The measure that decides. The default is wins.
                pub fn on(mut self, measure: Measure) -> Self {
                    self.question.on = measure;
                    self
                }
            }
        };
    };
}

pub(super) use {
    common_methods, file_methods, game_methods, program_methods, question_methods, shard_method,
    stream_methods, study_methods,
};
