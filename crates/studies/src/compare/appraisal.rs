//! The part that playouts have in a comparison, and what they show of each kind of decision.

use cardlab_bots::Advantage;
use cardlab_tournament::catalogue::Rules;
use cardlab_tournament::execute::{BlockSums, Tally};
use cardlab_tournament::formats::Header;
use cardlab_tournament::settings::Measure;
use cardlab_tournament::stats::{Interval, student};
use serde::{Deserialize, Serialize};

/// A kind has a cell for its advantages in wins and in lead, and one that counts its decisions.
const CELLS_A_KIND: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Appraisal {
    /// The pairs of playouts for one move.
    pub pairs: u64,
    /// The game's kinds of decision.
    kinds: Vec<String>,
}

/// What A gains over B at one kind of decision. The gains of all kinds add up to the difference.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KindOfDecision {
    /// The game's name for it.
    pub name: String,
    /// A's decisions of this kind in a game, forced ones not counted.
    pub decisions: f64,
    /// The share of them in which B would have moved otherwise.
    pub differing: f64,
    /// The gain in win rate.
    pub win_rate: Interval,
    /// The gain in lead.
    pub lead: Interval,
}

impl Appraisal {
    /// It is `None` without any `pairs`.
    pub fn new(rules: &dyn Rules, pairs: u64) -> Option<Self> {
        let kinds = rules.info().decisions.iter().map(|&kind| kind.to_owned()).collect();
        (pairs > 0).then_some(Self { pairs, kinds })
    }

    /// Its cells come last in a tally.
    pub fn cells(&self) -> usize {
        CELLS_A_KIND * self.kinds.len()
    }

    /// Adds the advantages of one block.
    pub fn add(&self, tally: &mut Tally, by_kind: &[Advantage]) {
        let first = tally.cells.len() - self.cells();
        for ([gains, counts], kind) in
            tally.cells[first..].as_chunks_mut().0.iter_mut().zip(by_kind)
        {
            gains.wins.add(kind.wins, 0);
            gains.score.add(kind.lead, 0);
            counts.wins.add(kind.decisions, 0);
            counts.score.add(kind.differing, 0);
        }
    }

    /// The kinds that have come up.
    pub fn by_kind(&self, tally: &Tally, table: &Header, alpha: f64) -> Vec<KindOfDecision> {
        let blocks = tally.units;
        let unit = |measure| BlockSums::unit(measure, table) * self.pairs as f64;
        let cells = tally.cells[tally.cells.len() - self.cells()..].as_chunks().0;
        let kinds = cells.iter().zip(&self.kinds).map(|([gains, counts], name)| KindOfDecision {
            name: name.clone(),
            decisions: counts.wins.mean(blocks) / table.block_size() as f64,
            differing: counts.score.mean(blocks) / counts.wins.mean(blocks),
            win_rate: student(&gains.wins, blocks, unit(Measure::Wins), alpha),
            lead: student(&gains.score, blocks, unit(Measure::Lead), alpha),
        });
        kinds.filter(|kind| kind.decisions > 0.0).collect()
    }
}
