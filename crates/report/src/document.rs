//! What a report holds, apart from how it is set.

use cardlab_tournament::formats::as_written;
use cardlab_tournament::stats::Interval;
use indexmap::IndexMap;

use crate::command::Command;
use crate::draw::Chart;
use crate::table::Table;

/// One results file.
#[derive(Default)]
pub struct Chapter {
    /// The study's own, or one that says what it is about.
    pub title: String,
    /// The file's name without its ending, which starts the names of its plots and tables.
    pub stem: String,
    pub sections: Vec<Section>,
    /// What is missing from it.
    pub gaps: Vec<String>,
    /// Whether it plots against the times of `bench`.
    pub uses_timings: bool,
}

impl Chapter {
    /// Takes back the commands for which `obstacle` gives a reason.
    pub fn withdraw_commands(&mut self, obstacle: impl Fn(&Command) -> Option<&'static str>) {
        for section in &mut self.sections {
            let tables =
                section.tables.iter_mut().chain(&mut section.summary).chain(&mut section.paper);
            for command in tables.flat_map(|table| &mut table.commands) {
                command.obstacle = obstacle(command).or(command.obstacle);
            }
        }
    }

    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.sections.iter().flat_map(|section| &section.figures)
    }
}

#[derive(Default)]
pub struct Section {
    pub name: String,
    /// Paragraphs that open it.
    pub introduction: Vec<String>,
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

pub struct Figure {
    pub caption: String,
    pub chart: Chart,
    /// The file and the picture are set once the whole report is known.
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

/// More plots of one kind, or more rows in one, help nobody. The tables hold everything.
pub const MAX_PLOTS: usize = 24;
pub const MAX_ROWS: usize = 100;

pub const SMALL_FIGURES: &str = "Small figures are 95% intervals.";

/// The `items` that have each `key`, in the order in which the keys first come.
pub fn gather<T, K: std::hash::Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(T) -> K,
) -> IndexMap<K, Vec<T>>
where
    T: Copy,
{
    let mut groups: IndexMap<K, Vec<T>> = IndexMap::new();
    items.into_iter().for_each(|item| groups.entry(key(item)).or_default().push(item));
    groups
}

/// A study's `own` title, or if it has none the `usual` one.
pub fn titled(own: Option<String>, usual: &str) -> String {
    own.filter(|own| !own.is_empty()).unwrap_or_else(|| usual.to_owned())
}

pub fn in_percent(rate: Interval) -> Interval {
    rate.map(|rate| 100.0 * rate)
}

pub fn setting(game: &str, players: impl std::fmt::Display) -> String {
    format!("{game}, {players} players")
}

/// The interval in three cells of a row, as exact as a file has it.
pub fn interval(estimate: f64, low: Option<f64>, high: Option<f64>) -> Interval {
    Interval::new(estimate, low.zip(high)).map(as_written)
}
