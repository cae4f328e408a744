//! Results as one self-contained page of tables and plots.
//!
//! Depend on the `cardlab` crate, which re-exports the supported part of this one.

mod command;
mod figures;
mod page;
mod plot;
mod sheet;
mod study;

use std::path::PathBuf;

use cardlab_tournament::{Error, read_text};

pub use command::shell_words;
pub use figures::difference_plot;

use crate::figures::Figure;
use crate::sheet::Sheet;
use crate::study::{Group, Timing};

/// The largest results file, in MiB.
const MAX_FILE_MIB: u64 = 128;

/// One results file.
struct Chapter {
    title: String,
    sections: Vec<(Group, Vec<Figure>)>,
}

/// Results files, read and drawn.
pub struct Report {
    chapters: Vec<Chapter>,
    notes: Vec<String>,
}

impl Report {
    /// Reads results CSVs, and any CSVs of `bench` among them.
    pub fn read(paths: &[PathBuf]) -> Result<Self, Error> {
        let texts = paths
            .iter()
            .map(|path| Ok((path.display().to_string(), read_text(path, MAX_FILE_MIB)?)));
        Self::from_texts(&texts.collect::<Result<Vec<_>, Error>>()?)
    }

    /// As [`read`](Self::read), from each file's name and text.
    pub fn from_texts(files: &[(String, String)]) -> Result<Self, Error> {
        let (mut studies, mut timings) = (Vec::new(), Vec::<Timing>::new());
        for (name, text) in files {
            let sheet = Sheet::parse(name, text)?;
            match sheet.has(study::BENCH_COLUMN) {
                true => timings.extend(study::timings(&sheet)?),
                false => studies.push((name, study::groups(&sheet)?)),
            }
        }
        if studies.is_empty() {
            return Err(Error::input(
                "there are only times from `bench`: add a results file to plot against them",
            ));
        }
        let (mut chapters, mut taken, mut has_timed) = (Vec::new(), Vec::new(), false);
        for (name, groups) in studies {
            let stem = std::path::Path::new(name)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let title = Some(groups[0].tables[0].title.clone())
                .filter(|title| !title.is_empty())
                .unwrap_or(stem.clone());
            let mut sections = Vec::new();
            for group in groups {
                let timed = figures::against_time(&group, &timings);
                has_timed |= timed.is_some();
                let mut figures: Vec<Figure> =
                    timed.into_iter().chain(figures::of(&group)).collect();
                for figure in &mut figures {
                    taken.push(stem.clone());
                    figure.file = format!(
                        "{stem}-{}.svg",
                        taken.iter().filter(|other| **other == stem).count()
                    );
                }
                sections.push((group, figures));
            }
            chapters.push(Chapter { title, sections });
        }
        let unused = !timings.is_empty() && !has_timed;
        let notes = unused.then(|| {
            "no two bots that face one field have a one-thread time in the CSV of `bench`"
                .to_owned()
        });
        Ok(Self { chapters, notes: notes.into_iter().collect() })
    }

    /// What the user should know.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The whole HTML page.
    pub fn page(&self) -> String {
        page::page(&self.chapters).into_string()
    }

    /// The tables and plots alone, for a notebook.
    pub fn fragment(&self) -> String {
        page::chapters(&self.chapters).into_string()
    }

    /// A file name and the SVG of each plot.
    pub fn plots(&self) -> impl Iterator<Item = (&str, &str)> {
        let figures = self
            .chapters
            .iter()
            .flat_map(|chapter| &chapter.sections)
            .flat_map(|section| &section.1);
        figures.map(|figure| (figure.file.as_str(), figure.svg.as_str()))
    }
}
