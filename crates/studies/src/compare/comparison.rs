//! What a comparison found, as numbers and as a CSV.

use cardlab_tournament::catalogue::BotId;
use cardlab_tournament::execute::Summary;
use cardlab_tournament::formats::{Csv, Manifest, RESULTS_FORMAT};
use cardlab_tournament::stats::Interval;
use cardlab_tournament::text::no_spread;

use super::appraisal::KindOfDecision;
use super::costs::{Cost, CostRow};
use super::looks::Looks;
use super::rows::{Closing, CompareRow};
use super::verdict::Verdict;

/// What a comparison found. It displays as the command prints it.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The games that each of the two played. With playouts, only A plays them.
    pub games: u64,
    /// The win rates of A and of B. With playouts, B's is A's less the difference.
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
    /// With playouts, where A gains and loses.
    pub by_kind: Vec<KindOfDecision>,
    /// With `plan`, what each number of playouts would cost. All else is then that of the pilot.
    pub costs: Vec<Cost>,
    pub(super) is_whole: bool,
    pub(super) method: &'static str,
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

    pub(crate) fn row(&self) -> CompareRow {
        let table = &self.manifest.tables[0];
        let [a, b] = self.bots();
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
            method: self.method.to_owned(),
            alpha: self.looks.alpha,
            margin: self.looks.margin,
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
            on: Some(self.looks.on),
            above: self.looks.above,
            games_needed: self.games_needed,
            title: self.manifest.title.clone(),
            closing: Some(Closing {
                rounds_at_limit: self.rounds_at_limit,
                caveat: self.manifest.caveats().join(" "),
                playouts: self.looks.pairs(),
            }),
        }
    }

    /// There are none without `plan`.
    pub(super) fn cost_rows(&self) -> Vec<CostRow> {
        self.costs.iter().map(|cost| CostRow::new(self.row(), cost)).collect()
    }
}

impl Summary for Comparison {
    fn csv(&self) -> Csv {
        if self.costs.is_empty() { Csv::of(&[self.row()]) } else { Csv::of(&self.cost_rows()) }
    }

    fn notes(&self) -> Vec<String> {
        if !self.costs.is_empty() {
            return Vec::new();
        }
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
