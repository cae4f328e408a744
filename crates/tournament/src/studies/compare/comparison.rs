//! What a comparison found, as numbers, as a CSV and as text.

use std::fmt;

use cardlab_engine::printable;

use super::Looks;
use crate::formats::{BotId, CompareRow, Csv, Manifest, RESULTS_FORMAT};
use crate::stats::Interval;
use crate::studies::text::{cells, columns, goal, no_spread, percent, setting};

/// What a comparison found about A's win rate, beside B's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It is higher.
    Better,
    /// It is lower.
    Worse,
    /// It is within the margin.
    Equivalent,
    /// The games were too few to tell.
    Undecided,
}

impl Verdict {
    pub(super) fn of(difference: &Interval, margin: f64) -> Self {
        match difference.bounds {
            Some((low, _)) if low > 0.0 => Self::Better,
            Some((_, high)) if high < 0.0 => Self::Worse,
            Some((low, high)) if -margin <= low && high <= margin => Self::Equivalent,
            _ => Self::Undecided,
        }
    }
}

/// What a comparison found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The games that each of the two played.
    pub games: u64,
    /// Those of A and of B.
    pub win_rates: [f64; 2],
    /// A's win rate minus B's.
    pub win_rate_difference: Interval,
    /// A's mean score minus B's.
    pub score_difference: Interval,
    /// It is undecided in a comparison that was stopped, and in a shard.
    pub verdict: Verdict,
    pub(super) is_whole: bool,
    pub(super) manifest: Manifest,
    pub(super) looks: Looks,
}

impl Comparison {
    /// The names of A and B. If two different bots have one label, their specs follow it.
    pub fn names(&self) -> [String; 2] {
        let [a, b] = self.bots();
        let are_namesakes = a.name == b.name && a.spec != b.spec;
        [a, b].map(|bot| if are_namesakes { bot.entry() } else { bot.name.clone() })
    }

    /// The CSV of `cardlab compare --out`.
    pub fn to_csv(&self) -> String {
        self.csv().text
    }

    fn bots(&self) -> [&BotId; 2] {
        [0, 1].map(|table| self.manifest.tables[table].bot(0))
    }

    fn field(&self, text: impl Fn(&BotId) -> String, separator: &str) -> String {
        let table = &self.manifest.tables[0];
        let texts: Vec<_> = (1..table.players()).map(|player| text(table.bot(player))).collect();
        texts.join(separator)
    }

    pub(in crate::studies) fn notes(&self) -> Vec<String> {
        let lacks_bounds = self.score_difference.bounds.is_none();
        lacks_bounds.then(|| no_spread("the difference in score", "blocks")).into_iter().collect()
    }

    pub(in crate::studies) fn csv(&self) -> Csv {
        let table = &self.manifest.tables[0];
        let [a, b] = self.bots();
        let method =
            if self.looks.is_sequential { "empirical-bernstein-sequence" } else { "student-t" };
        Csv::of(&[CompareRow {
            game: table.game.clone(),
            players: table.players(),
            a: a.name.clone(),
            b: b.name.clone(),
            field: self.field(|bot| bot.name.clone(), ","),
            games: self.games,
            seed: table.seed,
            win_rate_a: self.win_rates[0],
            win_rate_b: self.win_rates[1],
            win_rate_difference: self.win_rate_difference.estimate,
            win_rate_difference_low: self.win_rate_difference.low(),
            win_rate_difference_high: self.win_rate_difference.high(),
            score_difference: self.score_difference.estimate,
            score_difference_low: self.score_difference.low(),
            score_difference_high: self.score_difference.high(),
            verdict: self.verdict.to_string(),
            method: method.to_owned(),
            alpha: self.looks.alpha,
            margin: self.looks.margin,
            blocks: self.games / table.block_size(),
            max_games: table.games(),
            deals: table.deals,
            game_spec: table.game_spec.clone(),
            a_spec: a.entry(),
            b_spec: b.entry(),
            field_specs: self.field(BotId::entry, ","),
            a_version: a.version.clone(),
            b_version: b.version.clone(),
            field_versions: self.field(|bot| bot.version.clone(), " "),
            programs: self.manifest.programs_text(|_| true),
            format: RESULTS_FORMAT,
        }])
    }

    fn verdict_text(&self) -> String {
        let [a, b] = self.names();
        let margin = percent(self.looks.margin);
        let meaning = match self.verdict {
            _ if !self.is_whole => return "PARTIAL: it was stopped before a verdict.".to_owned(),
            Verdict::Better => format!("{a} wins more than {b}."),
            Verdict::Worse => format!("{a} wins less than {b}."),
            Verdict::Equivalent => format!("The win rates are within {margin} of each other."),
            Verdict::Undecided => "More games would narrow the interval.".to_owned(),
        };
        format!("Verdict: {}. {meaning}", self.verdict)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = &self.manifest.tables[0];
        let [a, b] = self.names();
        let [rate_a, rate_b] = self.win_rates.map(percent);
        let field = self.field(|bot| bot.name.clone(), ",");
        let row = |name: String, [estimate, bounds]: [String; 2]| vec![name, estimate, bounds];
        let rates = cells(&self.win_rate_difference, |rate| format!("{:+.2}%", 100.0 * rate));
        let scores = cells(&self.score_difference, |score| format!("{score:+.3}"));
        let rows = [
            row("win rate".to_owned(), rates),
            row(format!("mean score ({} points wins)", goal(table)), scores),
        ];
        let level = format!("{}% interval", (1e9 * (1.0 - self.looks.alpha)).round() / 1e7);
        let mut text = format!(
            "{}\nA: {a} wins {rate_a}. B: {b} wins {rate_b}. Field: {field}.\n\n{}\n{}\n",
            setting(table, self.games),
            columns(&["", "A minus B", &level], 1, rows),
            self.verdict_text(),
        );
        if self.looks.is_sequential {
            text += "Stopping early flatters the estimate; --games N gives one to publish.\n";
        }
        f.write_str(&printable(&text))
    }
}
