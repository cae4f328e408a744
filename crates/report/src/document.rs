//! What a report holds, apart from how it is set.

use crate::draw::Chart;
use crate::table::Table;

/// One results file.
#[derive(Default)]
pub(crate) struct Chapter {
    /// The study's own, if it has one.
    pub title: String,
    /// The file's name without its ending, which starts the names of its plots and tables.
    pub stem: String,
    pub sections: Vec<Section>,
    /// What is missing from it.
    pub gaps: Vec<String>,
}

impl Chapter {
    pub fn heading(&self) -> &str {
        if self.title.is_empty() { &self.stem } else { &self.title }
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.sections.iter().flat_map(|section| &section.figures)
    }
}

#[derive(Default)]
pub(crate) struct Section {
    pub name: String,
    /// Sentences that must not be folded away with its tables.
    pub warnings: Vec<String>,
    pub figures: Vec<Figure>,
    /// Always shown, while many `tables` are folded away.
    pub summary: Option<Table>,
    pub tables: Vec<Table>,
    /// What a paper gets in place of all those, if it differs.
    pub paper: Option<Table>,
}

impl Section {
    pub fn of(figure: Option<Figure>, table: Table) -> Self {
        Self { figures: Vec::from_iter(figure), tables: vec![table], ..Self::default() }
    }

    pub fn paper_tables(&self) -> &[Table] {
        self.paper.as_ref().map_or(&self.tables, std::slice::from_ref)
    }
}

pub(crate) struct Figure {
    pub caption: String,
    pub chart: Chart,
    /// These two are set once the whole report is known.
    pub file: String,
    pub svg: String,
}

impl Figure {
    /// The `subject`, such as the game and the table's size, opens the caption.
    pub fn new(subject: &str, reading: &str, chart: Chart) -> Self {
        let caption =
            if subject.is_empty() { reading.to_owned() } else { format!("{subject}. {reading}") };
        Self { caption, chart, file: String::new(), svg: String::new() }
    }
}
