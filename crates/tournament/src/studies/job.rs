//! A study of any kind that is checked and ready to be played, whole or in ranges.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use cardlab_engine::InputError;

use super::analyse::is_page;
use super::kinds::{Design, Findings, metrics_of};
use super::probe;
use super::text::rough_time;
use super::train::Preparation;
use super::tune::Search;
use super::unfinished::Unfinished;
use crate::catalogue::Origin;
use crate::error::{Error, refusal};
use crate::execute::{
    CHECKPOINT, Charter, Conclusion, Layout, Listener, Session, Signatures, Tallies,
    TrainedNetwork, Work, checkpoint_path, open_log,
};
use crate::formats::{GameRecord, Manifest, Streams, rows_header};
use crate::monitor::Monitor;
use crate::settings::count::grouped;
use crate::settings::{Execution, Given, Key, Per};
use crate::storage::{NamedFile, keep_apart};
use crate::tables::Plan;

/// A study that is ready to be played.
pub struct Job {
    pub(super) plan: Plan,
    pub(super) design: Design,
    layout: Layout,
    execution: Execution,
    /// The experiment file, or the records.
    pub(super) input: Option<PathBuf>,
    pub(super) preparation: Option<Box<Preparation>>,
    /// That of a tuning, whose own tables are then those of its start against itself.
    pub(super) search: Option<Box<Search>>,
    pub(super) signatures: Option<Signatures>,
}

impl Job {
    pub(super) fn new(plan: Plan, design: Design, execution: Execution) -> Self {
        let layout = Layout(design.study().segments(&plan.manifest));
        Self {
            plan,
            design,
            layout,
            execution,
            input: None,
            preparation: None,
            search: None,
            signatures: None,
        }
    }

    /// The same with the execution and the experiment file that are `given`.
    pub(super) fn of(plan: Plan, design: Design, given: &Given) -> Self {
        Self { input: given.file.clone(), ..Self::new(plan, design, given.whole_execution()) }
    }

    fn work(&self) -> Work<'_> {
        Work {
            study: self.design.study(),
            plan: &self.plan,
            layout: &self.layout,
            threads: self.execution.threads(),
        }
    }

    /// Its tables.
    pub fn manifest(&self) -> &Manifest {
        &self.plan.manifest
    }

    /// All that decides its findings, as JSON.
    pub fn identity(&self) -> String {
        let sources = self.plan.files.values().filter(|file| file.is_code);
        let checksums: Vec<_> = sources.map(NamedFile::checksum).collect();
        let identity = (&self.plan.manifest, &self.design, &self.signatures, checksums);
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
        let weights = self.preparation.as_deref().and_then(Preparation::output);
        self.execution.outputs().into_iter().chain(weights).collect()
    }

    /// The threads that it uses.
    pub fn threads(&self) -> usize {
        self.work().threads()
    }

    /// What its progress is counted in.
    pub fn noun(&self) -> &'static str {
        self.design.study().noun()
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
    pub fn run(&self, monitor: &mut dyn Monitor) -> Result<Findings, Unfinished<Findings>> {
        match &self.search {
            Some(search) => search.run(self, monitor),
            None => self.run_with(monitor, None),
        }
    }

    pub(super) fn run_each(
        &self,
        monitor: &mut dyn Monitor,
        each: &mut dyn FnMut(&GameRecord) -> Result<(), Error>,
    ) -> Result<Findings, Unfinished<Findings>> {
        let mut listener = |records: &[u8]| {
            let mut lines = records.split_inclusive(|&byte| byte == b'\n');
            lines.try_for_each(|line| each(&GameRecord::parse(line)?))
        };
        self.run_with(monitor, Some(&mut listener))
    }

    fn run_with(
        &self,
        monitor: &mut dyn Monitor,
        listener: Option<Listener<'_>>,
    ) -> Result<Findings, Unfinished<Findings>> {
        let charter = Charter::new(&self.plan, self.design.stored(), self.signatures.clone())?;
        let training = self.training_checkpoint()?;
        let mut session = Session::open(self.work(), charter, &self.execution, &self.inputs())?;
        self.open_log(&[])?;
        self.notes().iter().for_each(|note| monitor.note(note));
        let kept = || training.clone().filter(|path| path.exists());
        if !session.is_finished() {
            let checkpoint = |error: &Error| kept().filter(|_| !matches!(error, Error::Input(_)));
            let network = self
                .prepare(monitor)
                .map_err(|error| Unfinished { checkpoint: checkpoint(&error), ..error.into() })?;
            session.go_on_with(network)?;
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
            kept().map(fs::remove_file);
            return Ok(findings);
        };
        let partial = (!tallies.range().is_empty()).then(|| Box::new(findings));
        Err(Unfinished { error, partial, checkpoint: session.checkpoint().or_else(kept) })
    }

    fn conclusion(&self, tallies: &Tallies) -> Conclusion {
        let findings = self.findings(tallies);
        let out = match &findings {
            Findings::Analyse(analysis) if is_page(&self.execution) => analysis.page(),
            _ => None,
        };
        let metrics = metrics_of(&findings).map(|csv| csv.text).unwrap_or_default();
        Conclusion { out: out.unwrap_or_else(|| findings.to_csv()), metrics }
    }

    /// That of any training before its games, whose files must be apart from the others.
    fn training_checkpoint(&self) -> Result<Option<PathBuf>, Error> {
        let Some(_) = self.preparation else { return Ok(None) };
        let training = Preparation::checkpoint(&self.execution)?;
        let games = checkpoint_path(&self.execution, CHECKPOINT)?;
        let mut files = self.outputs();
        files.extend(
            [&training, &games, &self.execution.exec_log].into_iter().filter_map(Option::as_deref),
        );
        keep_apart(&files, &self.inputs())?;
        Ok(training)
    }

    fn prepare(&self, monitor: &mut dyn Monitor) -> Result<Option<TrainedNetwork>, Error> {
        let run = |preparation: &Preparation| {
            preparation.run(&self.execution, self.signatures.clone(), monitor)
        };
        self.preparation.as_deref().map(run).transpose()
    }

    /// The first setting that is about files, in case a caller writes none.
    pub fn first_about_files(&self) -> Option<&'static str> {
        let saves = self.preparation.as_deref().and_then(Preparation::output).is_some();
        self.execution.first_about_files().or(saves.then(|| Key::Save.word()))
    }

    /// Whether it trains first, so that it cannot be played in ranges.
    pub fn trains(&self) -> bool {
        self.preparation.is_some()
    }

    /// The part of a tuning that follows the trials with these `sums`, as a job that can be played
    /// in ranges: the next trial, or the closing comparison. Any other study has no parts.
    pub fn stage(&self, sums: &[Vec<i128>]) -> Result<Option<Self>, Error> {
        self.search.as_ref().map(|search| search.stage(self, sums)).transpose()
    }

    /// What a trial adds to the sums of its tuning, if it is one.
    pub fn sums(&self, tallies: &Tallies) -> Option<Vec<i128>> {
        let Design::Trial(trial, _) = &self.design else { return None };
        Some(trial.sums(tallies))
    }

    /// Whether it seats bots of the host language.
    pub fn has_guests(&self) -> bool {
        self.plan.seated_visitors().any(|visitor| matches!(visitor.origin, Origin::Object(_)))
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
        ends.filter(|_| self.design.study().is_open_ended()).collect()
    }

    /// Plays a range of units, and writes nothing.
    pub fn play(&self, range: Range<u64>, monitor: &mut dyn Monitor) -> Result<Tallies, Error> {
        let mut tallies = Tallies::new(&self.layout, range.start);
        let streams = Streams::default();
        self.open_log(&[])?;
        tallies.go_on_with(self.prepare(monitor)?)?;
        self.work().advance(&mut tallies, range.end, streams, monitor, &mut |_, _| Ok(()))?;
        Ok(tallies)
    }

    /// The CSV of `--rows` for a range of units.
    pub fn rows(
        &self,
        range: Range<u64>,
        per: Per,
        monitor: &mut dyn Monitor,
    ) -> Result<Vec<u8>, Error> {
        if !matches!(self.design, Design::Run) {
            return Err(refusal("only a run or a league has rows"));
        }
        let mut csv = rows_header(per).as_bytes().to_vec();
        let mut tallies = Tallies::new(&self.layout, range.start);
        let streams = Streams { records: false, rows: Some(per) };
        self.open_log(&[])?;
        self.work().advance(&mut tallies, range.end, streams, monitor, &mut |_, lines| {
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
        Ok(self.work().is_settled(total))
    }

    /// What these tallies say.
    pub fn findings(&self, tallies: &Tallies) -> Findings {
        self.design.findings(&self.plan.manifest, tallies)
    }
}
