//! Chapters as one page, and as plots and tables for a paper.

use std::collections::HashMap;

use cardlab_tournament::error::Error;

use crate::document::{Chapter, Section};
use crate::draw::Palette;
use crate::{latex, page, width};

/// Chapters whose plots are drawn.
pub struct Publication {
    chapters: Vec<Chapter>,
    palette: Palette,
}

/// One plot of a report.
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
    #[cfg(feature = "pdf")]
    pub fn pdf(&self) -> Result<Vec<u8>, Error> {
        crate::draw::pdf(self.svg)
    }

    /// What the user of its PDF should know, if anything.
    #[cfg(feature = "pdf")]
    pub fn pdf_note(&self) -> Option<String> {
        let letters = crate::draw::missing_letters(self.svg);
        let file = std::path::Path::new(self.file).with_extension("pdf");
        (!letters.is_empty()).then(|| {
            format!("{} shows boxes for {letters}, since no font on this machine has those signs: install one, or use other labels", file.display())
        })
    }
}

/// One table of a report, for a paper.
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

impl Publication {
    /// Draws the plots of `chapters`, in which a bot has one colour throughout.
    pub fn new(chapters: Vec<Chapter>) -> Self {
        let charts = chapters.iter().flat_map(Chapter::figures).map(|figure| &figure.chart);
        Self { palette: Palette::of(charts), chapters }.drawn(None)
    }

    /// Draws the plots again, with this width.
    pub fn with_width(self, width: &str) -> Result<Self, Error> {
        Ok(self.drawn(Some(width::pixels(width)?)))
    }

    /// Puts `reason` in the place of every command.
    pub fn withdraw_commands(&mut self, reason: &'static str) {
        self.chapters.iter_mut().for_each(|chapter| chapter.withdraw_commands(|_| Some(reason)));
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
