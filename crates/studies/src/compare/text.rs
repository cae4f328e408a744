//! A comparison in words, for the terminal and for a report.

use std::fmt;

use cardlab_engine::printable;
use cardlab_tournament::settings::Measure;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::{
    cells, columns, goal, level, percent, percentage_points, points, setting, signed_points,
    warning_lines,
};

use super::appraisal::KindOfDecision;
use super::comparison::Comparison;
use super::costs;
use super::rows::CompareRow;
use super::verdict::Verdict;

pub(super) const WIN_RATE: &str = "win rate (percentage points)";
pub(super) const LEAD: &str = "lead (points ahead of the others)";
pub(super) const PARTIAL: &str = "PARTIAL: it was stopped before a verdict.";
pub(super) const STOPPED_EARLY: &str =
    "Stopping early flatters the estimate; --games N gives one to publish.";

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.costs.is_empty() {
            return f.write_str(&printable(&costs::text(&self.cost_rows())));
        }
        let table = &self.manifest.tables[0];
        let row = self.row();
        let [a, b] = self.names();
        let [rate_a, rate_b] = self.win_rates.map(percent);
        let wins = if row.playouts() > 0 { "would win about" } else { "wins" };
        let line = |name: &str, cells: [String; 2]| [&[name.to_owned()][..], &cells].concat();
        let score = format!("mean score ({} points wins)", goal(table));
        let lines = [
            Some(line(WIN_RATE, cells(&self.win_rate_difference, percentage_points))),
            self.lead_difference.map(|lead| line(LEAD, cells(&lead, signed_points))),
            Some(line(&score, cells(&self.score_difference, signed_points))),
        ];
        let mut text = format!(
            "{}\nA: {a} wins {rate_a}. B: {b} {wins} {rate_b}. Field: {}.\n\n{}\n",
            setting(table, self.games),
            row.field,
            columns(&["", "A minus B", &level(row.alpha)], 1, lines.into_iter().flatten()),
        );
        if let Some(sentence) = playouts_text(row.playouts()) {
            text += &format!(
                "{sentence}\nWhere A gains and loses:\n\n{}\n",
                by_kind(&self.by_kind, row.alpha)
            );
        }
        text += &if self.is_whole { verdict_text(&row) } else { PARTIAL.to_owned() };
        text += "\n";
        if row.is_sequential() {
            text += &format!("{STOPPED_EARLY}\n");
        }
        text += &warning_lines(self.rounds_at_limit, &self.manifest.caveats());
        f.write_str(&printable(&text))
    }
}

fn by_kind(kinds: &[KindOfDecision], alpha: f64) -> String {
    let line = |kind: &KindOfDecision| {
        let gain = |interval: &Interval, text: fn(f64) -> String| match kind.differing > 0.0 {
            true => cells(interval, text),
            false => ["0".to_owned(), String::new()],
        };
        let counts = [kind.name.clone(), format!("{:.1}", kind.decisions), percent(kind.differing)];
        [&counts[..], &gain(&kind.win_rate, percentage_points), &gain(&kind.lead, signed_points)]
            .concat()
    };
    let level = level(alpha);
    let header = ["decision", "a game", "B differs", "win rate", &level, "lead", &level];
    columns(&header, 1, kinds.iter().map(line))
}

/// How the differences were found, if by so many `pairs` of playouts.
pub(super) fn playouts_text(pairs: u64) -> Option<String> {
    let pairs = match pairs {
        0 => return None,
        1 => "1 pair".to_owned(),
        _ => format!("{} pairs", grouped(pairs)),
    };
    Some(format!(
        "Only A played. Each move in which B would differ was valued by {pairs} of playouts."
    ))
}

/// A difference in `measure` with its unit, and without a sign unless it is negative.
pub(super) fn amount(measure: Measure, difference: f64) -> String {
    match measure {
        Measure::Wins => {
            format!("{} percentage points", percentage_points(difference).trim_start_matches('+'))
        }
        Measure::Lead => format!("{} points", points(difference)),
    }
}

/// The verdict of `row` and its meaning.
pub(super) fn verdict_text(row: &CompareRow) -> String {
    let [a, b] = row.names();
    let on = row.on.unwrap_or_default();
    let (measure, more, less) = match on {
        Measure::Wins => ("win rate", "wins more", "wins less"),
        Measure::Lead => ("lead", "leads by more", "leads by less"),
    };
    let above = row.above.map(|above| amount(on, above));
    let meaning = match (row.verdict.parse().unwrap_or(Verdict::Undecided), above) {
        (Verdict::Better, Some(above)) => {
            format!("The {measure} of {a} minus that of {b} is above {above}.")
        }
        (Verdict::NotBetter, Some(above)) => {
            format!("The {measure} of {a} minus that of {b} is below {above}.")
        }
        (Verdict::Better, None) => format!("{a} {more} than {b}."),
        (Verdict::Worse, _) => format!("{a} {less} than {b}."),
        (Verdict::Equivalent, _) => {
            format!("The {measure}s are within {} of each other.", amount(on, row.margin))
        }
        _ => match row.games_needed {
            Some(games) => format!(
                "If the estimate holds, about {} more games{} would decide it.",
                grouped(games),
                if row.playouts() > 0 { "" } else { " for each bot" }
            ),
            None => "More games would narrow the interval.".to_owned(),
        },
    };
    format!("Verdict: {}. {meaning}", row.verdict)
}
