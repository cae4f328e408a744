//! A study of any kind that is checked and ready to be played, whole or in ranges.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use cardlab_engine::InputError;

use super::probe;
use super::unfinished::{Completion, Unfinished};
use crate::catalogue::Origin;
use crate::error::Error;
use crate::execute::{
    Conclusion, Fingerprint, Layout, Listener, Runner, Session, Signatures, Summary, Tallies,
    TrainedNetwork, Work, open_log,
};
use crate::formats::{GameRecord, Manifest, Streams, rows_header};
use crate::monitor::Monitor;
use crate::settings::count::grouped;
use crate::settings::{Execution, Per};
use crate::storage::NamedFile;
use crate::tables::Plan;
use crate::text::rough_time;

/// How a study is played that is more than one row of units, such as a search or a training.
pub trait Procedure: Send + Sync {
    /// Plays the whole study, with its outputs and checkpoints.
    fn run(&self, job: &Job, monitor: &mut dyn Monitor) -> Completion;

    /// What its progress is counted in at first, if not in what its job's work counts.
    fn noun(&self) -> Option<&'static str> {
        None
    }

    /// The file that it writes beside those of its execution, with the name of its setting.
    fn output(&self) -> Option<(&'static str, &Path)> {
        None
    }

    /// The stage that follows those with these `sums`, as a job that can be played in ranges. It is
    /// `None` for a study that cannot be split.
    fn stage(&self, _job: &Job, _sums: &[Vec<i128>]) -> Option<Result<Job, Error>> {
        None
    }
}

/// What is done after a job's outputs are claimed and before its games. It may train a network.
pub type Preparation<'a> = &'a dyn Fn(&mut dyn Monitor) -> Result<Option<TrainedNetwork>, Error>;

/// A study that is checked and ready to be played.
pub struct Job {
    #[doc(hidden)]
    pub plan: Arc<Plan>,
    #[doc(hidden)]
    pub work: Box<dyn Work>,
    layout: Layout,
    execution: Execution,
    /// The file that it starts from: an experiment file, records or weights.
    pub input: Option<PathBuf>,
    procedure: Option<Box<dyn Procedure>>,
    #[doc(hidden)]
    pub signatures: Option<Signatures>,
}

#[doc(hidden)]
impl Job {
    pub fn new(
        plan: impl Into<Arc<Plan>>,
        work: impl Work + 'static,
        execution: Execution,
    ) -> Self {
        let plan = plan.into();
        let layout = Layout(work.segments(&plan.manifest));
        let work = Box::new(work);
        Self { plan, work, layout, execution, input: None, procedure: None, signatures: None }
    }

    /// Has `procedure` decide how it is played.
    #[must_use]
    pub fn with_procedure(self, procedure: impl Procedure + 'static) -> Self {
        Self { procedure: Some(Box::new(procedure)), ..self }
    }

    fn runner(&self) -> Runner<'_> {
        Runner {
            work: self.work.as_ref(),
            plan: &self.plan,
            layout: &self.layout,
            threads: self.execution.threads(),
        }
    }

    fn own_output(&self) -> Option<(&'static str, &Path)> {
        self.procedure.as_ref()?.output()
    }

    /// Its tables.
    pub fn manifest(&self) -> &Manifest {
        &self.plan.manifest
    }

    /// All that decides its findings, as JSON.
    pub fn identity(&self) -> String {
        let sources = self.plan.files.values().filter(|file| file.is_code);
        let checksums: Vec<_> = sources.map(NamedFile::checksum).collect();
        let identity = (&self.plan.manifest, self.work.stored(), &self.signatures, checksums);
        serde_json::to_string(&identity).expect("it is plain data")
    }

    /// Its threads and files.
    pub fn execution(&self) -> &Execution {
        &self.execution
    }

    /// The files that it reads.
    pub fn inputs(&self) -> Vec<&Path> {
        self.plan.inputs(self.input.as_deref())
    }

    /// Where it writes.
    pub fn outputs(&self) -> Vec<&Path> {
        let own = self.own_output().map(|(_, path)| path);
        self.execution.outputs().into_iter().chain(own).collect()
    }

    /// The threads that it uses.
    pub fn threads(&self) -> usize {
        self.runner().threads()
    }

    /// What its progress is counted in.
    pub fn noun(&self) -> &'static str {
        self.procedure.as_ref().and_then(|procedure| procedure.noun()).unwrap_or(self.work.noun())
    }

    /// What the user should know before it starts.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.plan.notes.iter().cloned().chain(self.plan.announcements());
        notes.chain(self.execution.metrics_note()).collect()
    }

    /// Notes how its bots of the host language play, if a checkpoint or a shard will be stored.
    pub fn identify_bots(&mut self, monitor: &mut dyn Monitor) -> Result<(), Error> {
        if self.execution.out.is_some() { self.probe_bots(monitor) } else { Ok(()) }
    }

    /// Notes how its bots of the host language play, so that its [`identity`](Self::identity) tells.
    pub fn probe_bots(&mut self, monitor: &mut dyn Monitor) -> Result<(), Error> {
        self.signatures = probe::signatures(&self.plan, monitor)?;
        Ok(())
    }

    /// Makes sure that the programs' log, if there is one, can be written and is none of `outputs`.
    pub fn open_log(&self, outputs: &[&Path]) -> Result<(), Error> {
        open_log(&self.execution, outputs, &self.inputs())
    }

    /// Plays it, with its outputs and checkpoints.
    pub fn run(&self, monitor: &mut dyn Monitor) -> Completion {
        match &self.procedure {
            Some(procedure) => procedure.run(self, monitor),
            None => self.run_units(monitor, &|_| Ok(None), None),
        }
    }

    /// Plays it, and calls `each` with every game.
    pub fn run_each(
        &self,
        monitor: &mut dyn Monitor,
        each: &mut dyn FnMut(&GameRecord) -> Result<(), Error>,
    ) -> Completion {
        let mut listener = |records: &[u8]| {
            let mut lines = records.split_inclusive(|&byte| byte == b'\n');
            lines.try_for_each(|line| each(&GameRecord::parse(line)?))
        };
        self.run_units(monitor, &|_| Ok(None), Some(&mut listener))
    }

    /// Plays all its units after `preparation`, with their outputs and checkpoints.
    pub fn run_units(
        &self,
        monitor: &mut dyn Monitor,
        preparation: Preparation<'_>,
        listener: Option<Listener<'_>>,
    ) -> Completion {
        let fingerprint =
            Fingerprint::new(&self.plan, self.work.stored(), self.signatures.clone())?;
        let mut session =
            Session::open(self.runner(), fingerprint, &self.execution, &self.inputs())?;
        self.open_log(&[])?;
        self.notes().iter().for_each(|note| monitor.note(note));
        if !session.is_finished() {
            session.go_on_with(preparation(monitor)?)?;
        }

        let started = Instant::now();
        let done_before = self.weight(session.tallies().range());
        let played = session.play(monitor, listener, &|tallies| self.conclusion(tallies));
        let tallies = session.tallies();
        let findings = self.findings(tallies);
        let all = self.execution.shard.map_or(0..self.units(), |shard| shard.range(self.units()));
        let done = self.weight(tallies.range());
        monitor.progress(done, self.weight(all));
        let has_pace = done > done_before && self.execution.shard.is_none();
        if let Some(games) = findings.games_needed().filter(|_| has_pace) {
            let pace = started.elapsed().as_secs_f64() / (done - done_before) as f64;
            let time = rough_time(pace * games as f64);
            let games = grouped(games);
            monitor.note(&format!("at this pace, {games} more games would take about {time}"));
        }
        let Err(error) = played else {
            if self.execution.shard.is_none() {
                findings.notes().iter().for_each(|note| monitor.note(note));
            }

            return Ok(findings);
        };
        let partial = (!tallies.range().is_empty()).then_some(findings);
        Err(Unfinished::new(error, partial, session.checkpoint()))
    }

    fn conclusion(&self, tallies: &Tallies) -> Conclusion {
        let findings = self.findings(tallies);
        Conclusion {
            out: self.execution.out.as_deref().map(|out| findings.file(out)).unwrap_or_default(),
            metrics: findings.metrics_csv().map(|csv| csv.text).unwrap_or_default(),
        }
    }

    /// The first setting that is about files, in case a caller writes none.
    pub fn first_about_files(&self) -> Option<&'static str> {
        self.execution.first_about_files().or(self.own_output().map(|(key, _)| key))
    }

    /// Whether it can be played in ranges, at once or stage by stage.
    pub fn is_divisible(&self) -> bool {
        self.procedure.as_ref().is_none_or(|procedure| procedure.stage(self, &[]).is_some())
    }

    /// The stage that follows those with these `sums`, if it has stages.
    pub fn stage(&self, sums: &[Vec<i128>]) -> Result<Option<Self>, Error> {
        self.procedure.as_ref().and_then(|procedure| procedure.stage(self, sums)).transpose()
    }

    /// Whether it seats bots of the host language.
    pub fn has_python_bots(&self) -> bool {
        self.plan
            .seated_outside_bots()
            .any(|outside_bot| matches!(outside_bot.origin, Origin::Object(_)))
    }

    /// The fewest units that are worth playing at a time.
    pub fn least_units(&self) -> u64 {
        self.plan.least_blocks()
    }

    /// The number of its units of work.
    pub fn units(&self) -> u64 {
        self.layout.units()
    }

    /// The games, or whatever else its progress counts, in a range of units.
    pub fn weight(&self, range: Range<u64>) -> u64 {
        self.layout.weight(range)
    }

    /// The units before which it may end early.
    pub fn looks(&self) -> Vec<u64> {
        let ends = self.layout.0.iter().scan(0, |end, segment| {
            *end += segment.units;
            Some(*end)
        });
        ends.filter(|_| self.work.is_open_ended()).collect()
    }

    /// Plays a range of units, and writes nothing.
    pub fn play(&self, range: Range<u64>, monitor: &mut dyn Monitor) -> Result<Tallies, Error> {
        let mut tallies = Tallies::new(&self.layout, range.start);
        let streams = Streams::default();
        self.open_log(&[])?;

        self.runner().advance(&mut tallies, range.end, streams, monitor, &mut |_, _| Ok(()))?;
        Ok(tallies)
    }

    /// The CSV of `--rows` for a range of units.
    pub fn rows(
        &self,
        range: Range<u64>,
        per: Per,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<u8>, Error> {
        let mut csv = rows_header(per).as_bytes().to_vec();
        let mut tallies = Tallies::new(&self.layout, range.start);
        let streams = Streams { records: false, rows: Some(per) };
        self.open_log(&[])?;
        self.runner().advance(&mut tallies, range.end, streams, monitor, &mut |_, lines| {
            csv.extend_from_slice(&lines.rows);
            Ok(())
        })?;
        Ok(csv)
    }

    /// The tallies before any unit is played.
    pub fn no_tallies(&self) -> Tallies {
        Tallies::new(&self.layout, 0)
    }

    /// Adds the `next` range to `total`, and says whether that settles the study.
    pub fn append(&self, total: &mut Tallies, next: &Tallies) -> Result<bool, InputError> {
        total.append(next, &self.layout)?;
        Ok(self.runner().is_settled(total))
    }

    /// What these tallies say.
    pub fn findings(&self, tallies: &Tallies) -> Box<dyn Summary> {
        self.work.findings(&self.plan.manifest, tallies)
    }
}
