//! What the runner gets of a run's results.

use cardlab_tournament::execute::Summary;
use cardlab_tournament::formats::Csv;
use cardlab_tournament::text::no_spread;

use super::metrics::metric_rows;
use super::results::{Results, is_diluted};

impl Summary for Results {
    fn csv(&self) -> Csv {
        Csv::of(&self.csv_rows())
    }

    fn metrics_csv(&self) -> Option<Csv> {
        let counts = self.manifest.tables.iter().any(|table| !table.metrics.is_empty());
        counts.then(|| Csv::of(&metric_rows(self)))
    }

    fn notes(&self) -> Vec<String> {
        let lacks_bounds = self.rows().iter().any(|row| row.mean_score.bounds.is_none());
        let diluted = self.tallies.iter().any(is_diluted).then(|| {
            "the metrics of moves are empty: an earlier release counted idle turns in some games".to_owned()
        });
        lacks_bounds
            .then(|| no_spread("a mean score", "blocks"))
            .into_iter()
            .chain(diluted)
            .collect()
    }
}
