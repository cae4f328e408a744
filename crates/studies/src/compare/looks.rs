//! A comparison's work: a unit is a block at both tables, and a segment reaches to the next look.

use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{
    BlockSums, Segment, Summary, Tallies, Tally, Task, TaskOutput, Work, first_players_sums,
};
use cardlab_tournament::formats::Manifest;
use cardlab_tournament::settings::Measure;
use cardlab_tournament::settings::count::MAX_GAMES;
use cardlab_tournament::stats::{
    BoundedSequence, Interval, Moments, asymptotic_forecast, asymptotic_sequence, bounded_student,
    student, student_forecast,
};
use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::verdict::Verdict;

/// The first look comes after so many blocks, and each later one after a tenth more.
const FIRST_LOOK: u64 = 50;
/// The cells are A's, B's, and this one of A minus B.
const DIFFERENCE: usize = 2;
const CELLS: usize = 3;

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
}

fn is_wins(measure: &Measure) -> bool {
    *measure == Measure::Wins
}

/// The block counts at which a sequential comparison looks, after a 0.
fn edges(blocks: u64) -> Vec<u64> {
    let next =
        |&look: &u64| (look < blocks).then(|| (look + look / 10).max(FIRST_LOOK).min(blocks));
    std::iter::successors(Some(0), next).collect()
}

impl Looks {
    fn edges(&self, manifest: &Manifest) -> Vec<u64> {
        let blocks = manifest.tables[0].blocks;
        if self.is_sequential { edges(blocks) } else { vec![0, blocks] }
    }

    fn verdict(&self, difference: &Interval) -> Verdict {
        Verdict::of(difference, self.margin, self.above)
    }

    /// About how many blocks in all would give a verdict, if `estimate` stayed as it is.
    fn blocks_to_decide(
        &self,
        estimate: f64,
        blocks: u64,
        most: u64,
        radius_after: impl Fn(u64) -> f64,
    ) -> Option<u64> {
        let sizes = std::iter::successors(Some(blocks), |&size| Some(size + size / 20 + 1));
        let decides = |&later: &u64| {
            self.verdict(&Interval::around(estimate, radius_after(later))) != Verdict::Undecided
        };
        sizes.skip(1).take_while(|&later| later <= most).find(decides)
    }

    pub fn comparison(&self, manifest: &Manifest, tallies: &Tallies) -> Comparison {
        let table = &manifest.tables[0];
        let size = table.block_size();
        let unit = BlockSums::unit(Measure::Wins, table);
        let lead_unit = BlockSums::unit(Measure::Lead, table);
        let mut all = Tally::new(CELLS);
        let mut sequence = BoundedSequence::new(unit);
        for tally in &tallies.segments {
            all.merge(tally);
            sequence.add(&tally.cells[DIFFERENCE].wins, tally.units);
        }
        let blocks = all.units;
        let difference = &all.cells[DIFFERENCE];
        let win_rate = match self.is_sequential {
            true => sequence.interval(self.alpha),
            false => bounded_student(&difference.wins, blocks, unit, self.alpha),
        };
        let score_interval = if self.is_sequential { asymptotic_sequence } else { student };
        let lead = all.leads.map(|leads| score_interval(&leads, blocks, lead_unit, self.alpha));
        let leads = all.leads.unwrap_or_default();
        let deciding = match self.on {
            Measure::Wins => win_rate,
            Measure::Lead => lead.unwrap_or(Interval::new(0.0, None)),
        };
        let radius_after = |later| match (self.on, self.is_sequential) {
            (Measure::Wins, true) => sequence.radius(later, self.alpha),
            (Measure::Wins, false) => {
                student_forecast(&difference.wins, blocks, unit, self.alpha, later)
            }
            (Measure::Lead, true) => {
                asymptotic_forecast(&leads, blocks, lead_unit, self.alpha, later)
            }
            (Measure::Lead, false) => {
                student_forecast(&leads, blocks, lead_unit, self.alpha, later)
            }
        };
        let verdict = self.verdict(&deciding);
        let can_forecast =
            verdict == Verdict::Undecided && deciding.bounds.is_some() && blocks >= 2;
        let forecast =
            || self.blocks_to_decide(deciding.estimate, blocks, MAX_GAMES / size, radius_after);
        let has_all_blocks = blocks == table.blocks;
        let is_at_look = self.is_sequential && self.edges(manifest).contains(&blocks);
        let is_whole = has_all_blocks || (is_at_look && verdict != Verdict::Undecided);
        Comparison {
            games: blocks * size,
            win_rates: [0, 1].map(|bot| all.cells[bot].wins.mean(blocks) / unit),
            win_rate_difference: win_rate,
            score_difference: score_interval(&difference.score, blocks, size as f64, self.alpha),
            lead_difference: lead,
            games_needed: can_forecast
                .then(forecast)
                .flatten()
                .map(|later| (later - blocks) * size),
            verdict: if is_whole { verdict } else { Verdict::Undecided },
            is_whole,
            rounds_at_limit: all.known_rounds_at_limit(),
            manifest: manifest.clone(),
            alpha: self.alpha,
            margin: self.margin,
            above: self.above,
            on: self.on,
            is_sequential: self.is_sequential,
        }
    }
}

impl Work for Looks {
    fn name(&self) -> &'static str {
        "compare"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        let weight = manifest.tables[0].block_size();
        let segment = |pair: &[u64]| Segment { units: pair[1] - pair[0], weight, cells: CELLS };
        self.edges(manifest).windows(2).map(segment).collect()
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        let Task { plan, workers, piece, .. } = task;
        let first = self.edges(&plan.manifest)[piece.segment];
        let blocks = first + piece.units.start..first + piece.units.end;
        let mut tally = Tally::new(CELLS);
        let of_a = first_players_sums(workers.at(plan, 0), plan, blocks.clone(), &mut tally)?;
        let of_b = first_players_sums(workers.at(plan, 1), plan, blocks, &mut tally)?;
        let mut leads = Moments::default();
        for (a, b) in of_a.into_iter().zip(of_b) {
            let difference = a.minus(b);
            tally.units += 1;
            leads.add(difference.lead, 0);
            for (cell, sums) in tally.cells.iter_mut().zip([a, b, difference]) {
                cell.wins.add(sums.wins, 0);
                cell.score.add(sums.score, 0);
            }
        }
        tally.leads = Some(leads);
        Ok(tally.into())
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        Box::new(self.comparison(manifest, tallies))
    }

    fn fits(&self, manifest: &Manifest) -> bool {
        manifest.tables.len() == 2
            && manifest.tables[0].players() > 1
            && self.alpha > 0.0
            && self.alpha < 1.0
    }

    fn tables_a_unit(&self) -> u64 {
        2
    }

    fn is_open_ended(&self) -> bool {
        self.is_sequential
    }

    fn is_settled(&self, manifest: &Manifest, tallies: &Tallies) -> bool {
        self.comparison(manifest, tallies).verdict != Verdict::Undecided
    }
}

#[cfg(test)]
mod tests {
    use cardlab_engine::Rng;

    use super::*;

    /// The verdict on blocks whose difference is 1 or -1 with these chances, and else 0.
    fn simulate(up: f64, down: f64, margin: f64, rng: &mut Rng) -> Verdict {
        let mut sequence = BoundedSequence::new(1000.0);
        for pair in edges(20_000).windows(2) {
            let mut batch = Moments::default();
            for _ in pair[0]..pair[1] {
                let draw = rng.fraction();
                batch.add(1000 * (i64::from(draw < up) - i64::from(draw >= 1.0 - down)), 0);
            }
            sequence.add(&batch, pair[1] - pair[0]);
            match Verdict::of(&sequence.interval(0.05), margin, None) {
                Verdict::Undecided => {}
                verdict => return verdict,
            }
        }
        Verdict::Undecided
    }

    fn share(up: f64, down: f64, margin: f64, counts: impl Fn(Verdict) -> bool) -> f64 {
        let mut rng = Rng::new(1);
        (0..400).filter(|_| counts(simulate(up, down, margin, &mut rng))).count() as f64 / 400.0
    }

    #[test]
    fn false_verdicts_stay_under_alpha() {
        for chance in [0.5, 0.05, 0.001] {
            assert!(share(chance, chance, 0.0, |verdict| verdict != Verdict::Undecided) < 0.05);
        }
        // A true difference just past the margin, where `equivalent` is the likeliest mistake.
        assert!(
            share(0.0051, 0.0, 0.005, |verdict| matches!(
                verdict,
                Verdict::Equivalent | Verdict::Worse
            )) < 0.05
        );
        assert!(
            share(0.0551, 0.05, 0.005, |verdict| matches!(
                verdict,
                Verdict::Equivalent | Verdict::Worse
            )) < 0.05
        );
    }

    #[test]
    fn true_verdicts_are_reached() {
        assert!(share(0.06, 0.04, 0.005, |verdict| verdict == Verdict::Better) > 0.95);
        assert_eq!(simulate(0.0, 0.0, 0.005, &mut Rng::new(1)), Verdict::Equivalent);
        assert_eq!(simulate(0.0, 1.0, 0.005, &mut Rng::new(1)), Verdict::Worse);
    }

    #[test]
    fn false_verdicts_on_a_skewed_lead_stay_under_alpha() {
        let mut rng = Rng::new(1);
        // One block in fifty gains 49 where the others lose 1, on top of a true difference of 2.
        let is_false = |_: &u32| {
            let mut leads = Moments::default();
            edges(20_000).windows(2).any(|pair| {
                (pair[0]..pair[1])
                    .for_each(|_| leads.add(if rng.below(50) == 0 { 51 } else { 1 }, 0));
                let interval = asymptotic_sequence(&leads, pair[1], 1.0, 0.05);
                Verdict::of(&interval, 0.0, Some(2.0)) != Verdict::Undecided
            })
        };
        assert!((0..400).filter(is_false).count() < 20);
    }

    #[test]
    fn a_few_equal_blocks_prove_nothing() {
        let interval = bounded_student(&Moments::default(), 5, 1.0, 0.05);
        assert_eq!(Verdict::of(&interval, 0.005, None), Verdict::Undecided);
    }
}
