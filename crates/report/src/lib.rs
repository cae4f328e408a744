//! Results as one self-contained page, and as plots and tables for a paper.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod chapters;
mod command;
mod document;
mod draw;
mod latex;
mod page;
mod read;
mod table;
mod width;

use std::collections::HashMap;
use std::path::Path;

use cardlab_engine::one_line;
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::storage::read_text;
use cardlab_tournament::studies::Results;

pub use command::shell_words;

use crate::document::{Chapter, Section};
use crate::draw::Palette;
use crate::read::{Contents, Sheet};

/// The largest results file, in MiB.
const MAX_FILE_MIB: u64 = 128;

/// Results as a page, and as plots and tables for a paper.
pub struct Report {
    chapters: Vec<Chapter>,
    palette: Palette,
    notes: Vec<String>,
}

/// One plot of a [`Report`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Plot<'a> {
    /// A name for its file.
    pub file: &'a str,
    /// The picture, which has no title.
    pub svg: &'a str,
    /// What it shows.
    pub caption: &'a str,
}

impl Plot<'_> {
    /// The picture as a PDF of its own size, with its font embedded.
    pub fn pdf(&self) -> Result<Vec<u8>, Error> {
        draw::pdf(self.svg)
    }

    /// What the user of its PDF should know, if anything.
    pub fn pdf_note(&self) -> Option<String> {
        let letters = draw::missing_letters(self.svg);
        let file = Path::new(self.file).with_extension("pdf");
        (!letters.is_empty()).then(|| {
            format!("{} shows boxes for {letters}, since no font on this machine has those signs: install one, or use other labels", file.display())
        })
    }
}

/// One table of a [`Report`], for a paper.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LatexTable {
    /// A name for its file.
    pub file: String,
    /// What it is of.
    pub title: String,
    /// A `tabular`, which needs the package `booktabs`. Comments above it say what it shows.
    pub latex: String,
}

impl LatexTable {
    /// What its user should know, if anything.
    pub fn note(&self) -> Option<String> {
        latex::needs(&self.latex).map(|advice| format!("{} {advice}", self.file))
    }
}

/// A CSV, and what it is called.
struct Source {
    name: String,
    text: String,
}

impl Report {
    /// Reads the CSVs of any studies, and any of `bench` and of `train --log` among them.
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

    /// The report on the text of any study's CSV.
    pub fn from_csv(text: &str) -> Result<Self, Error> {
        Self::from_sources(&[Source { name: "Results".to_owned(), text: text.to_owned() }])
    }

    fn from_sources(sources: &[Source]) -> Result<Self, Error> {
        let mut studies = Vec::new();
        let mut timings = Vec::new();
        for Source { name, text } in sources {
            match read::contents(&Sheet::parse(name, text)?)? {
                Contents::Timings(times) => timings.extend(times),
                Contents::Study(study) => studies.push((name, study)),
            }
        }
        if studies.is_empty() {
            return Err(refusal(
                "there are only times from `bench`: add a results file to plot against them",
            ));
        }
        let mut notes = Vec::new();
        if !timings.is_empty() && !studies.iter().any(|(_, all)| chapters::is_timed(all, &timings))
        {
            let note =
                "no two bots that face one field have a one-thread time in the CSV of `bench`";
            notes.push(note.to_owned());
        }
        let mut chapters = Vec::new();
        for (name, study) in studies {
            let stem = one_line(&Path::new(name).file_stem().unwrap_or_default().to_string_lossy());
            let chapter = Chapter { stem, ..chapters::chapter(&study, &timings) };
            notes.extend(chapter.gaps.iter().map(|gap| format!("{name}: {gap}")));
            chapters.push(chapter);
        }
        let charts = chapters.iter().flat_map(Chapter::figures).map(|figure| &figure.chart);
        Ok(Self { palette: Palette::of(charts), chapters, notes }.drawn(None))
    }

    /// With plots of this width, such as `8.5cm`, `85mm`, `3.3in`, `240pt` or `640px`. Their text
    /// has 9 points at any width.
    pub fn with_width(self, width: &str) -> Result<Self, Error> {
        Ok(self.drawn(Some(width::pixels(width)?)))
    }

    fn drawn(mut self, width: Option<f64>) -> Self {
        let mut files = FileNames::default();
        for Chapter { stem, sections, .. } in &mut self.chapters {
            for figure in sections.iter_mut().flat_map(|section| &mut section.figures) {
                figure.file = files.next(stem, "svg");
                figure.svg = figure.chart.svg(width, &self.palette);
            }
        }
        self
    }

    /// What a reader should know, such as that tables are missing.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The whole HTML page, which needs no other file.
    pub fn page(&self) -> String {
        page::page(&self.chapters, &self.palette).into_string()
    }

    /// The tables and plots alone, as HTML for a notebook or another page.
    pub fn fragment(&self) -> String {
        page::chapters(&self.chapters, &self.palette).into_string()
    }

    /// Its plots, in order.
    pub fn plots(&self) -> impl Iterator<Item = Plot<'_>> {
        let figures = self.chapters.iter().flat_map(Chapter::figures);
        figures.map(|each| Plot { file: &each.file, svg: &each.svg, caption: &each.caption })
    }

    /// Its tables, in order. A sweep or a league is one table, and a long one is cut into pages.
    pub fn latex_tables(&self) -> Vec<LatexTable> {
        let mut files = FileNames::default();
        let mut tables = Vec::new();
        for Chapter { stem, sections, .. } in &self.chapters {
            for table in sections.iter().flat_map(Section::paper_tables) {
                tables.extend(table.rows.chunks(latex::MAX_ROWS).map(|rows| LatexTable {
                    file: files.next(stem, "tex"),
                    title: table.title.clone(),
                    latex: latex::tabular(table, rows),
                }));
            }
        }
        tables
    }
}

/// `report` for a study that seats Python bots. Its CSV may not tell that no command can repeat it.
pub fn of_python_bots(mut report: Report) -> Report {
    for section in report.chapters.iter_mut().flat_map(|chapter| &mut chapter.sections) {
        for table in section.tables.iter_mut().chain(&mut section.summary) {
            table.commands.fill(Err(command::PYTHON));
        }
    }
    report
}

/// Numbers files. CSVs in different folders may share a stem.
#[derive(Default)]
struct FileNames(HashMap<String, usize>);

impl FileNames {
    fn next(&mut self, stem: &str, ending: &str) -> String {
        let count = self.0.entry(stem.to_owned()).or_default();
        *count += 1;
        format!("{stem}-{count}.{ending}")
    }
}
