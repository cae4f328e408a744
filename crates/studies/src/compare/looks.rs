//! A comparison's work: a unit is a block, and a segment reaches to the next look.

use std::ops::Range;

use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{
    BlockSums, PlayedBlock, Playouts, Segment, Summary, Tallies, Tally, Task, TaskOutput, Work,
    first_players_sums, played_blocks,
};
use cardlab_tournament::formats::{Header, Manifest};
use cardlab_tournament::settings::Measure;
use cardlab_tournament::settings::count::MAX_GAMES;
use cardlab_tournament::stats::{BettingSequence, BoundedSequence, Histogram, Interval};
use cardlab_tournament::tables::{Plan, Workers};
use serde::{Deserialize, Serialize};

use super::appraisal::Appraisal;
use super::comparison::Comparison;
use super::estimator::{Estimator, Sample, fewest_blocks};
use super::verdict::Verdict;

/// The first look comes after so many blocks, and each later one after a twentieth more.
const SPACING: Spacing = Spacing { first: 10, part: 20 };
const SPACING_WITHOUT_REACH: Spacing = Spacing { first: 50, part: 10 };
/// The cells are A's, B's, and this one of A minus B.
const DIFFERENCE: usize = 2;
const CELLS: usize = 3;
/// The plan's tables.
pub(super) const OF_A: usize = 0;
pub(super) const OF_B: usize = 1;

struct Spacing {
    first: u64,
    part: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Looks {
    pub alpha: f64,
    pub margin: f64,
    /// Otherwise there is one look, at the end.
    pub is_sequential: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub above: Option<f64>,
    #[serde(default, skip_serializing_if = "is_wins")]
    pub on: Measure,
    /// The most by which a block's sums of lead are taken to differ, if it is sequential. One that was
    /// stored without this goes on with the sequences that need none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reach: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub playouts: Option<Appraisal>,
}

fn is_wins(measure: &Measure) -> bool {
    *measure == Measure::Wins
}

/// What can differ, in the order of a tally's histograms.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Wins,
    Lead,
    Score,
}

impl From<Measure> for Quantity {
    fn from(measure: Measure) -> Self {
        match measure {
            Measure::Wins => Self::Wins,
            Measure::Lead => Self::Lead,
        }
    }
}

impl Looks {
    /// The block counts at which it looks, after a 0.
    pub(super) fn edges(&self, blocks: u64) -> Vec<u64> {
        let Spacing { first, part } = match (self.is_sequential, self.reach) {
            (false, _) => return vec![0, blocks],
            (true, Some(_)) => SPACING,
            (true, None) => SPACING_WITHOUT_REACH,
        };
        let after = |look: u64| (look + (look / part).max(1)).max(first).min(blocks);
        std::iter::successors(Some(0), |&look| (look < blocks).then(|| after(look))).collect()
    }

    pub(super) fn verdict(&self, difference: &Interval) -> Verdict {
        Verdict::of(difference, self.margin, self.above)
    }

    pub fn pairs(&self) -> u64 {
        self.playouts.as_ref().map_or(0, |appraisal| appraisal.pairs)
    }

    pub(super) fn cells(&self) -> usize {
        CELLS + self.playouts.as_ref().map_or(0, Appraisal::cells)
    }

    /// The estimator of a difference over these `segments`, unless some of them have not stored it.
    pub(super) fn estimator(
        &self,
        quantity: Quantity,
        table: &Header,
        segments: &[Tally],
    ) -> Option<Estimator> {
        let all = self.total(segments);
        let size = table.block_size() as f64;
        let lead_unit = BlockSums::unit(Measure::Lead, table);
        let (moments, unit) = match quantity {
            Quantity::Wins => (all.cells[DIFFERENCE].wins, BlockSums::unit(Measure::Wins, table)),
            Quantity::Lead => (all.leads?, lead_unit),
            Quantity::Score => (all.cells[DIFFERENCE].score, size),
        };
        let unit = unit * self.pairs().max(1) as f64;
        let sample = Sample { moments, blocks: all.units, unit };
        let is_of_wins = quantity == Quantity::Wins;
        Some(match (self.is_sequential, self.reach) {
            (false, _) => Estimator::Fixed { sample, is_of_wins },
            (true, Some(reach)) => {
                let is_bounded = is_of_wins && self.playouts.is_none();
                let reach = match (is_of_wins, is_bounded) {
                    (true, true) => 1.0,
                    // As if one move turned a lost game into a won one.
                    (true, false) => 1.0 / size,
                    (false, _) => reach as f64 / lead_unit,
                };
                let histogram = all.histograms.get(quantity as usize).cloned().unwrap_or_default();
                Estimator::Betting {
                    sequence: BettingSequence::new(&histogram, unit, reach),
                    is_bounded,
                }
            }
            (true, None) if is_of_wins => {
                let mut sequence = BoundedSequence::new(unit);
                segments
                    .iter()
                    .for_each(|tally| sequence.add(&tally.cells[DIFFERENCE].wins, tally.units));
                Estimator::Bernstein(sequence)
            }
            (true, None) => Estimator::NormalMixture(sample),
        })
    }

    fn total(&self, segments: &[Tally]) -> Tally {
        let mut all = Tally::new(self.cells());
        segments.iter().for_each(|tally| all.merge(tally));
        all
    }

    fn interval(&self, quantity: Quantity, table: &Header, segments: &[Tally]) -> Option<Interval> {
        Some(self.estimator(quantity, table, segments)?.interval(self.alpha))
    }

    pub fn comparison(&self, manifest: &Manifest, segments: &[Tally]) -> Comparison {
        let table = &manifest.tables[OF_A];
        let size = table.block_size();
        let all = self.total(segments);
        let blocks = all.units;
        let nothing = Interval::new(0.0, None);
        let interval = |quantity| self.interval(quantity, table, segments);
        let estimator = self.estimator(self.on.into(), table, segments);
        let deciding = interval(self.on.into()).unwrap_or(nothing);
        let verdict = self.verdict(&deciding);
        let can_forecast =
            verdict == Verdict::Undecided && deciding.bounds.is_some() && blocks >= 2;
        let blocks_needed = estimator.as_ref().filter(|_| can_forecast).and_then(|estimator| {
            fewest_blocks(blocks, MAX_GAMES / size, |later| {
                let forecast = estimator.forecast(deciding.estimate, later, self.alpha);
                self.verdict(&forecast) != Verdict::Undecided
            })
        });
        let is_at_look = self.is_sequential && self.edges(table.blocks).contains(&blocks);
        let is_whole = blocks == table.blocks || (is_at_look && verdict != Verdict::Undecided);
        let win_rate_difference = interval(Quantity::Wins).unwrap_or(nothing);
        let win_rate =
            |bot: usize| all.cells[bot].wins.mean(blocks) / BlockSums::unit(Measure::Wins, table);
        let win_rate_b = match self.playouts {
            Some(_) => (win_rate(OF_A) - win_rate_difference.estimate).clamp(0.0, 1.0),
            None => win_rate(OF_B),
        };
        let by_kind = |appraisal: &Appraisal| appraisal.by_kind(&all, table, self.alpha);
        Comparison {
            games: blocks * size,
            win_rates: [win_rate(OF_A), win_rate_b],
            win_rate_difference,
            score_difference: interval(Quantity::Score).unwrap_or(nothing),
            lead_difference: interval(Quantity::Lead),
            games_needed: blocks_needed.map(|later| (later - blocks) * size),
            verdict: if is_whole { verdict } else { Verdict::Undecided },
            rounds_at_limit: all.known_rounds_at_limit(),
            by_kind: self.playouts.as_ref().map(by_kind).unwrap_or_default(),
            costs: Vec::new(),
            is_whole,
            method: estimator.as_ref().map_or("student-t", Estimator::method),
            manifest: manifest.clone(),
            looks: self.clone(),
        }
    }

    /// Plays `blocks`, with A and with whatever shows what B would do.
    pub(super) fn tally(
        &self,
        plan: &Plan,
        workers: &mut Workers,
        blocks: Range<u64>,
    ) -> Result<Tally, Error> {
        let mut tally = Tally::new(self.cells());
        let worker = workers.at(plan, OF_A);
        if self.playouts.is_some() {
            let of_a = played_blocks(worker, plan, blocks.clone(), &mut tally)?;
            self.add_played(plan, workers, blocks, &of_a, &mut tally)?;
        } else {
            let of_a = first_players_sums(worker, plan, blocks.clone(), &mut tally)?;
            self.add_games_of_b(plan, workers, blocks, of_a, &mut tally)?;
        }
        Ok(tally)
    }

    /// Adds `blocks` that A has played.
    pub(super) fn add_played(
        &self,
        plan: &Plan,
        workers: &mut Workers,
        blocks: Range<u64>,
        of_a: &[PlayedBlock],
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let Some(appraisal) = &self.playouts else {
            let of_a = of_a.iter().map(|block| block.sums).collect();
            return self.add_games_of_b(plan, workers, blocks, of_a, tally);
        };
        let mut playouts = Playouts::new(plan, OF_B, appraisal.pairs)?;
        for block in of_a {
            let by_kind = playouts.advantages(block)?;
            appraisal.add(tally, &by_kind);
            self.add_block(
                tally,
                [block.sums, BlockSums::default(), BlockSums::of_advantages(&by_kind)],
            );
        }
        Ok(())
    }

    fn add_games_of_b(
        &self,
        plan: &Plan,
        workers: &mut Workers,
        blocks: Range<u64>,
        of_a: Vec<BlockSums>,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let of_b = first_players_sums(workers.at(plan, OF_B), plan, blocks, tally)?;
        of_a.into_iter().zip(of_b).for_each(|(a, b)| self.add_block(tally, [a, b, a.minus(b)]));
        Ok(())
    }

    pub(super) fn add_block(&self, tally: &mut Tally, by_cell: [BlockSums; CELLS]) {
        let BlockSums { wins, lead, score } = by_cell[DIFFERENCE];
        tally.units += 1;
        tally.leads.get_or_insert_default().add(lead, 0);
        for (cell, sums) in tally.cells.iter_mut().zip(by_cell) {
            cell.wins.add(sums.wins, 0);
            cell.score.add(sums.score, 0);
        }
        if self.reach.is_some() {
            let differences = [wins, lead, score];
            tally.histograms.resize(differences.len(), Histogram::default());
            tally
                .histograms
                .iter_mut()
                .zip(differences)
                .for_each(|(histogram, sum)| histogram.add(sum));
        }
    }
}

impl Work for Looks {
    fn name(&self) -> &'static str {
        "compare"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        let table = &manifest.tables[OF_A];
        let weight = table.block_size();
        let segment =
            |pair: &[u64]| Segment { units: pair[1] - pair[0], weight, cells: self.cells() };
        self.edges(table.blocks).windows(2).map(segment).collect()
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        let Task { plan, workers, piece, .. } = task;
        let first = self.edges(plan.manifest.tables[OF_A].blocks)[piece.segment];
        Ok(self.tally(plan, workers, first + piece.units.start..first + piece.units.end)?.into())
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        Box::new(self.comparison(manifest, &tallies.segments))
    }

    fn fits(&self, manifest: &Manifest) -> bool {
        manifest.tables.len() == 2
            && manifest.tables[OF_A].players() > 1
            && self.alpha > 0.0
            && self.alpha < 1.0
    }

    fn tables_a_unit(&self) -> u64 {
        if self.playouts.is_some() { 1 } else { 2 }
    }

    fn is_open_ended(&self) -> bool {
        self.is_sequential
    }

    fn is_settled(&self, manifest: &Manifest, tallies: &Tallies) -> bool {
        let deciding = self.interval(self.on.into(), &manifest.tables[OF_A], &tallies.segments);
        deciding.is_some_and(|interval| self.verdict(&interval) != Verdict::Undecided)
    }
}
