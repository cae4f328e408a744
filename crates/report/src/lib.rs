//! Results as one self-contained page of tables and plots.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod command;
mod draw;
mod page;
mod read;

use std::collections::HashMap;
use std::path::Path;

use cardlab_engine::one_line;
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::formats::{BenchRow, CurveRow};
use cardlab_tournament::storage::read_text;
use cardlab_tournament::studies::Results;

pub use command::shell_words;
pub use draw::difference_plot;

use crate::page::{Chapter, Section};
use crate::read::{Family, Sheet, Timing};

/// The largest results file, in MiB.
const MAX_FILE_MIB: u64 = 128;

/// Results as a page of tables and plots.
pub struct Report {
    chapters: Vec<Chapter>,
    notes: Vec<String>,
}

/// One plot of a [`Report`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Plot<'a> {
    /// A name for its file.
    pub file: &'a str,
    /// The picture.
    pub svg: &'a str,
}

/// A CSV, and what it is called.
struct Source {
    name: String,
    text: String,
}

impl Report {
    /// Reads results CSVs, and any CSVs of `bench` and of `train --log` among them.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let source = |path: &Path| {
            Ok(Source { name: path.display().to_string(), text: read_text(path, MAX_FILE_MIB)? })
        };
        let sources = paths.iter().map(AsRef::as_ref).map(source);
        Self::from_sources(&sources.collect::<Result<Vec<_>, Error>>()?)
    }

    /// The report on `results`, which must have a game.
    pub fn of(results: &Results) -> Result<Self, Error> {
        Self::from_csv(&results.to_csv())
    }

    /// The report on the text of a results CSV.
    pub fn from_csv(text: &str) -> Result<Self, Error> {
        Self::from_sources(&[Source { name: "Results".to_owned(), text: text.to_owned() }])
    }

    fn from_sources(sources: &[Source]) -> Result<Self, Error> {
        let mut studies = Vec::new();
        let mut timings = Vec::new();
        for Source { name, text } in sources {
            let sheet = Sheet::parse(name, text)?;
            if sheet.has(BenchRow::OWN_COLUMN) {
                timings.extend(read::timings(&sheet)?);
            } else if sheet.has(CurveRow::OWN_COLUMN) && !sheet.has("bot") {
                studies.push((
                    name,
                    Vec::new(),
                    draw::learning_curves(read::learning_curves(&sheet)?),
                ));
            } else {
                studies.push((name, read::families(read::scoreboards(&sheet)?), Vec::new()));
            }
        }
        if studies.is_empty() {
            return Err(refusal(
                "there are only times from `bench`: add a results file to plot against them",
            ));
        }
        let mut report = Self { chapters: Vec::new(), notes: Vec::new() };
        let mut all = studies.iter().flat_map(|(_, families, _)| families);
        if !timings.is_empty() && all.all(|family| draw::against_time(family, &timings).is_none()) {
            let note =
                "no two bots that face one field have a one-thread time in the CSV of `bench`";
            report.notes.push(note.to_owned());
        }
        let mut counts = HashMap::new();
        for (name, families, figures) in studies {
            let stem = one_line(&Path::new(name).file_stem().unwrap_or_default().to_string_lossy());
            let count = counts.entry(stem.clone()).or_insert(0);
            let mut chapter = Chapter { figures, ..chapter(&stem, families, &timings) };
            let of_tables = chapter.sections.iter_mut().flat_map(|section| &mut section.figures);
            for figure in chapter.figures.iter_mut().chain(of_tables) {
                *count += 1;
                figure.file = format!("{stem}-{count}.svg");
            }
            report.notes.extend(gaps(&chapter).map(|gap| format!("{name}: {gap}")));
            report.chapters.push(chapter);
        }
        Ok(report)
    }

    /// What a reader should know, such as that tables are missing.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The whole HTML page, which needs no other file.
    pub fn page(&self) -> String {
        page::page(&self.chapters).into_string()
    }

    /// The tables and plots alone, as HTML for a notebook or another page.
    pub fn fragment(&self) -> String {
        page::chapters(&self.chapters).into_string()
    }

    /// Its plots, in order.
    pub fn plots(&self) -> impl Iterator<Item = Plot<'_>> {
        let figures = self.chapters.iter().flat_map(Chapter::all_figures);
        figures.map(|figure| Plot { file: &figure.file, svg: &figure.svg })
    }
}

fn chapter(stem: &str, families: Vec<Family>, timings: &[Timing]) -> Chapter {
    let title = families.first().map_or("", |family| &family.tables[0].title);
    let title = if title.is_empty() { stem } else { title }.to_owned();
    let section = |family| {
        let timed = draw::against_time(&family, timings);
        Section { figures: timed.into_iter().chain(draw::figures(&family)).collect(), family }
    };
    Chapter { title, figures: Vec::new(), sections: families.into_iter().map(section).collect() }
}

/// A sentence for each table that lacks rows, and each league that lacks tables.
fn gaps(chapter: &Chapter) -> impl Iterator<Item = String> {
    chapter.sections.iter().flat_map(|Section { family, figures }| {
        let leagues = figures.iter().filter_map(|figure| figure.league.as_ref()?.why_unrated());
        family.tables.iter().filter_map(|table| table.why_incomplete()).chain(leagues)
    })
}
