//! What a comparison found, as numbers, as a CSV and as text.

use std::fmt;

use cardlab_engine::printable;
use cardlab_tournament::catalogue::BotId;
use cardlab_tournament::execute::Summary;
use cardlab_tournament::formats::{Csv, Manifest, RESULTS_FORMAT};
use cardlab_tournament::settings::Measure;
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::{
    cells, columns, goal, level, no_spread, percent, points, setting, signed_percent,
    signed_points, warning_lines,
};

use super::rows::{CompareRow, Warnings};
use super::verdict::Verdict;

/// What a comparison found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The games that each of the two played.
    pub games: u64,
    /// The win rates of A and of B.
    pub win_rates: [f64; 2],
    /// A's win rate minus B's.
    pub win_rate_difference: Interval,
    /// A's mean score minus B's.
    pub score_difference: Interval,
    /// A's mean lead minus B's, where a lead is the points ahead of the other seats' mean. It is
    /// `None` if some games come from a checkpoint or a shard that has no leads.
    pub lead_difference: Option<Interval>,
    /// If it is undecided, about how many more games for each bot would decide it, should the
    /// estimate hold.
    pub games_needed: Option<u64>,
    /// It is undecided in a comparison that was stopped, and in a shard.
    pub verdict: Verdict,
    /// The rounds that a turn limit ended, at both tables. It is `None` if some games come from a
    /// checkpoint or a shard in which they were not counted.
    pub rounds_at_limit: Option<u64>,
    pub(super) is_whole: bool,
    pub(super) manifest: Manifest,
    pub(super) alpha: f64,
    pub(super) margin: f64,
    pub(super) above: Option<f64>,
    pub(super) on: Measure,
    pub(super) is_sequential: bool,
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

    pub(crate) fn row(&self) -> CompareRow {
        let table = &self.manifest.tables[0];
        let [a, b] = self.bots();
        let method = match self.on {
            _ if !self.is_sequential => "student-t",
            Measure::Wins => "empirical-bernstein-sequence",
            Measure::Lead => "normal-mixture-sequence",
        };
        CompareRow {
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
            alpha: self.alpha,
            margin: self.margin,
            blocks: self.games / table.block_size(),
            max_games: table.games(),
            deals: table.deals,
            game_spec: table.game_spec.clone(),
            rules_checksum: table.rules_checksum.clone(),
            a_spec: a.entry(),
            b_spec: b.entry(),
            field_specs: self.field(BotId::entry, ","),
            a_version: a.version.clone(),
            b_version: b.version.clone(),
            field_versions: self.field(|bot| bot.version.clone(), " "),
            programs: self.manifest.programs_text(|_| true),
            format: RESULTS_FORMAT,
            lead_difference: self.lead_difference.map(|lead| lead.estimate),
            lead_difference_low: self.lead_difference.and_then(|lead| lead.low()),
            lead_difference_high: self.lead_difference.and_then(|lead| lead.high()),
            on: Some(self.on),
            above: self.above,
            games_needed: self.games_needed,
            title: self.manifest.title.clone(),
            warnings: Some(Warnings {
                rounds_at_limit: self.rounds_at_limit,
                caveat: self.manifest.caveats().join(" "),
            }),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = &self.manifest.tables[0];
        let [a, b] = self.names();
        let [rate_a, rate_b] = self.win_rates.map(percent);
        let field = self.field(|bot| bot.name.clone(), ",");
        let row = |(name, cells): (String, [String; 2])| [&[name][..], &cells].concat();
        let score = format!("mean score ({} points wins)", goal(table));
        let lead =
            |lead| ("lead (points ahead of the others)".to_owned(), cells(&lead, signed_points));
        let rows = [
            Some(("win rate".to_owned(), cells(&self.win_rate_difference, signed_percent))),
            self.lead_difference.map(lead),
            Some((score, cells(&self.score_difference, signed_points))),
        ];
        let rows = rows.into_iter().flatten().map(row);
        let verdict = match self.is_whole {
            true => verdict_text(&self.row(), &self.names()),
            false => "PARTIAL: it was stopped before a verdict.".to_owned(),
        };
        let mut text = format!(
            "{}\nA: {a} wins {rate_a}. B: {b} wins {rate_b}. Field: {field}.\n\n{}\n{verdict}\n",
            setting(table, self.games),
            columns(&["", "A minus B", &level(self.alpha)], 1, rows),
        );
        if self.is_sequential {
            text += "Stopping early flatters the estimate; --games N gives one to publish.\n";
        }
        text += &warning_lines(self.rounds_at_limit, &self.manifest.caveats());
        f.write_str(&printable(&text))
    }
}

impl Summary for Comparison {
    fn csv(&self) -> Csv {
        Csv::of(&[self.row()])
    }

    fn notes(&self) -> Vec<String> {
        let differences = [("score", Some(self.score_difference)), ("lead", self.lead_difference)];
        let note = |(name, difference): (&str, Option<Interval>)| match difference {
            None => {
                Some(format!("there is no {name}: some games were stored by an earlier release"))
            }
            Some(Interval { bounds: None, .. }) => {
                Some(no_spread(&format!("the difference in {name}"), "blocks"))
            }
            Some(_) => None,
        };
        differences.into_iter().filter_map(note).collect()
    }

    fn games_needed(&self) -> Option<u64> {
        self.games_needed
    }
}

/// The verdict of `row` and its meaning, for bots with these `names`.
pub(super) fn verdict_text(row: &CompareRow, names: &[String; 2]) -> String {
    let [a, b] = names;
    let (measure, [more, less], margin, above) = match row.on.unwrap_or_default() {
        Measure::Wins => (
            "win rate",
            ["wins more", "wins less"],
            percent(row.margin),
            row.above.map(signed_percent),
        ),
        Measure::Lead => {
            let margin = format!("{} points", points(row.margin));
            let above = row.above.map(|above| format!("{} points", signed_points(above)));
            ("lead", ["leads by more", "leads by less"], margin, above)
        }
    };
    let meaning = match (row.verdict.parse().unwrap_or(Verdict::Undecided), above) {
        (Verdict::Better, Some(above)) => {
            format!("The {measure} of {a} minus that of {b} is above {above}.")
        }
        (Verdict::NotBetter, Some(above)) => {
            format!("The {measure} of {a} minus that of {b} is below {above}.")
        }
        (Verdict::Better, None) => format!("{a} {more} than {b}."),
        (Verdict::Worse, _) => format!("{a} {less} than {b}."),
        (Verdict::Equivalent, _) => format!("The {measure}s are within {margin} of each other."),
        _ => match row.games_needed {
            Some(games) => format!(
                "If the estimate holds, about {} more games for each bot would decide it.",
                grouped(games)
            ),
            None => "More games would narrow the interval.".to_owned(),
        },
    };
    format!("Verdict: {}. {meaning}", row.verdict)
}
