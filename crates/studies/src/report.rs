//! The findings of any studies, or their files, as one report.

use std::collections::HashSet;
use std::path::Path;

use cardlab_engine::one_line;
use cardlab_report::command::PYTHON;
use cardlab_report::document::Chapter;
use cardlab_report::publication::{LatexTable, Plot, Publication};
use cardlab_report::sheet::Sheet;
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::storage::read_text;

use crate::chapter::Reported;
use crate::compare::chapter::{holds_comparisons, read_together};
use crate::list::read_chapter;
use crate::{bench, run};

/// The largest results file, in MiB.
const MAX_FILE_MIB: u64 = 128;
/// The heading of findings that come from no file.
const UNNAMED: &str = "Results";
/// The name of the one chapter that the comparisons of several files share.
const COMPARISONS: &str = "comparisons";
const ROUNDED_SEED: &str =
    "The seed was rounded when the file was saved, so no command can be given.";

/// Results as a page, and as plots and tables for a paper.
pub struct Report {
    publication: Publication,
    notes: Vec<String>,
}

/// `chapter` without the commands whose seeds have lost digits in its `sheets`.
fn checked(mut chapter: Chapter, sheets: &[&Sheet]) -> Chapter {
    let lines = sheets.iter().flat_map(|sheet| sheet.rows());
    let rounded: HashSet<u64> = lines.filter_map(|line| line.rounded_seed()).collect();
    chapter.withdraw_commands(|command| rounded.contains(&command.seed?).then_some(ROUNDED_SEED));
    chapter
}

impl Report {
    /// Reads the CSVs of any studies, and any of `bench` and of `train --log` among them.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let sheet = |path: &Path| {
            let name = path.display().to_string();
            let sheet = Sheet::parse(&name, &read_text(path, MAX_FILE_MIB)?)?;
            Ok((name, sheet))
        };
        Self::of_sheets(paths.iter().map(AsRef::as_ref).map(sheet).collect::<Result<_, Error>>()?)
    }

    /// The report on the findings of any built-in study, which must have played something.
    pub fn of(findings: &(impl Reported + ?Sized)) -> Result<Self, Error> {
        let chapter = findings.chapter();
        if chapter.sections.is_empty() {
            return Err(refusal("there are no rows to report, since nothing was played"));
        }
        Ok(Self::of_chapters(vec![(UNNAMED.to_owned(), chapter)], Vec::new()))
    }

    /// The report on the text of any study's CSV.
    pub fn from_csv(text: &str) -> Result<Self, Error> {
        Self::of_sheets(vec![(UNNAMED.to_owned(), Sheet::parse(UNNAMED, text)?)])
    }

    fn of_sheets(sheets: Vec<(String, Sheet)>) -> Result<Self, Error> {
        let (benches, studies): (Vec<_>, Vec<_>) =
            sheets.into_iter().partition(|(_, sheet)| bench::is_of_bench(sheet));
        let mut timings = Vec::new();
        for (_, sheet) in &benches {
            timings.extend(bench::timings(sheet)?);
        }
        if studies.is_empty() {
            return Err(refusal(
                "there are only times from `bench`: add a results file to plot against them",
            ));
        }
        let comparisons =
            studies.iter().map(|(_, sheet)| sheet).filter(|sheet| holds_comparisons(sheet));
        let comparisons = Vec::from_iter(comparisons);
        let mut chapters = Vec::new();
        for (name, sheet) in &studies {
            let place = comparisons.iter().position(|other| std::ptr::eq(*other, sheet));
            chapters.push(match place.filter(|_| comparisons.len() > 1) {
                Some(0) => {
                    (COMPARISONS.to_owned(), checked(read_together(&comparisons)?, &comparisons))
                }
                Some(_) => continue,
                None => {
                    let chapter = read_chapter(sheet, &timings);
                    let chapter = chapter.unwrap_or_else(|| run::read_results(sheet, &timings))?;
                    (name.clone(), checked(chapter, &[sheet]))
                }
            });
        }
        let are_unused =
            !timings.is_empty() && !chapters.iter().any(|(_, chapter)| chapter.uses_timings);
        let note = "no two bots that face one field have a one-thread time in the CSV of `bench`";
        Ok(Self::of_chapters(chapters, Vec::from_iter(are_unused.then(|| note.to_owned()))))
    }

    fn of_chapters(named: Vec<(String, Chapter)>, mut notes: Vec<String>) -> Self {
        let mut chapters = Vec::new();
        for (name, chapter) in named {
            let stem =
                one_line(&Path::new(&name).file_stem().unwrap_or_default().to_string_lossy());
            notes.extend(chapter.gaps.iter().map(|gap| format!("{name}: {gap}")));
            chapters.push(Chapter { stem, ..chapter });
        }
        Self { publication: Publication::new(chapters), notes }
    }

    /// The report of a study that seats Python bots, which no command can repeat.
    #[doc(hidden)]
    pub fn without_commands(mut self) -> Self {
        self.publication.withdraw_commands(PYTHON);
        self
    }

    /// Draws the plots with this width, such as `8.5cm`, `85mm`, `3.3in`, `240pt` or `640px`. Their
    /// text has 9 points at any width.
    pub fn with_width(self, width: &str) -> Result<Self, Error> {
        Ok(Self { publication: self.publication.with_width(width)?, ..self })
    }

    /// What a reader should know, such as that tables are missing.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The whole HTML page, which needs no other file.
    pub fn page(&self) -> String {
        self.publication.page()
    }

    /// The tables and plots alone, as HTML for a notebook or another page.
    pub fn fragment(&self) -> String {
        self.publication.fragment()
    }

    /// Its plots, in order.
    pub fn plots(&self) -> impl Iterator<Item = Plot<'_>> {
        self.publication.plots()
    }

    /// Its tables, in order. A sweep or a league is one table, and a long one is cut into pages.
    pub fn latex_tables(&self) -> Vec<LatexTable> {
        self.publication.latex_tables()
    }
}
