//! What the runner gets of an analysis.

use std::path::Path;

use cardlab_tournament::execute::Summary;
use cardlab_tournament::formats::Csv;
use cardlab_tournament::text::no_spread;

use super::analysis::{Analysis, Loss};

/// Whether a file of this name is for a page.
pub(super) fn is_page(out: &Path) -> bool {
    let ending = out.extension().unwrap_or_default();
    ending.eq_ignore_ascii_case("html") || ending.eq_ignore_ascii_case("htm")
}

impl Analysis {
    /// The CSV of `cardlab analyse --out`.
    pub fn to_csv(&self) -> String {
        self.csv().text
    }
}

impl Summary for Analysis {
    fn csv(&self) -> Csv {
        self.loss_rows().map_or_else(|| Csv::of(&self.value_rows()), |rows| Csv::of(&rows))
    }

    fn file(&self, out: &Path) -> String {
        is_page(out).then(|| self.page()).flatten().unwrap_or_else(|| self.to_csv())
    }

    fn notes(&self) -> Vec<String> {
        let is_open = |each: &Loss| each.decisions > 0 && each.loss.bounds.is_none();
        let spread = self.losses.iter().any(is_open).then(|| no_spread("a loss", "blocks"));
        // Shards of these games lack their readings only if every seat was read as the adviser.
        let name = self.table.game_spec.split(':').next();
        let is_misread = self.basis.read_as.is_empty()
            && matches!(name, Some("beaver-gang" | "catching-farmers"));
        let warning =
            "warning: these values are from a release that misread the others' play. Analyse again";
        spread.into_iter().chain(is_misread.then(|| warning.to_owned())).collect()
    }
}
