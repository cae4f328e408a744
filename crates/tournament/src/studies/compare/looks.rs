//! A comparison's work: a unit is a block at both tables, and a segment reaches to the next look.

use cardlab_engine::{Seat, WIN, win_shares};
use serde::{Deserialize, Serialize};

use super::{Comparison, Verdict};
use crate::error::Error;
use crate::execute::{Harvest, Piece, Segment, Study, Tallies, Tally};
use crate::formats::{Manifest, Streams};
use crate::stats::{BoundedSequence, asymptotic_sequence, bounded_student, student};
use crate::tables::{Plan, Workers};

/// The first look comes after so many blocks, and each later one after a tenth more.
const FIRST_LOOK: u64 = 50;
/// The cells are A's, B's, and this one of A minus B.
const DIFFERENCE: usize = 2;
const CELLS: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::studies) struct Looks {
    pub alpha: f64,
    pub margin: f64,
    /// Otherwise there is one look, at the end.
    pub is_sequential: bool,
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

    pub fn comparison(&self, manifest: &Manifest, tallies: &Tallies) -> Comparison {
        let size = manifest.tables[0].block_size() as f64;
        let unit = size * f64::from(WIN);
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
        let verdict = Verdict::of(&win_rate, self.margin);
        let has_all_blocks = blocks == manifest.tables[0].blocks;
        let is_at_look = self.is_sequential && self.edges(manifest).contains(&blocks);
        let is_whole = has_all_blocks || (is_at_look && verdict != Verdict::Undecided);
        Comparison {
            games: blocks * manifest.tables[0].block_size(),
            win_rates: [0, 1].map(|bot| all.cells[bot].wins.mean(blocks) / unit),
            win_rate_difference: win_rate,
            score_difference: score_interval(&difference.score, blocks, size, self.alpha),
            verdict: if is_whole { verdict } else { Verdict::Undecided },
            is_whole,
            manifest: manifest.clone(),
            looks: self.clone(),
        }
    }
}

impl Study for Looks {
    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        let weight = manifest.tables[0].block_size();
        let segment = |pair: &[u64]| Segment { units: pair[1] - pair[0], weight, cells: CELLS };
        self.edges(manifest).windows(2).map(segment).collect()
    }

    fn play(
        &self,
        plan: &Plan,
        workers: &mut Workers,
        piece: &Piece,
        _: Streams,
    ) -> Result<Harvest, Error> {
        let first = self.edges(&plan.manifest)[piece.segment];
        let goal = plan.manifest.tables[0].goal();
        let size = plan.manifest.tables[0].block_size();
        let blocks = first + piece.units.start..first + piece.units.end;
        let mut sums = vec![([0; CELLS], [0; CELLS]); (blocks.end - blocks.start) as usize];
        for table in 0..DIFFERENCE {
            workers.at(plan, table).play_blocks(
                plan,
                blocks.clone(),
                |index, ticket, outcome| {
                    let (wins, scores) = &mut sums[(index / size - blocks.start) as usize];
                    let seat = ticket.order.iter().position(|&player| player == 0);
                    let seat = Seat::new(seat.expect("every player has a seat"));
                    let totals = outcome.totals();
                    wins[table] += i64::from(win_shares(&totals, goal)[seat]);
                    scores[table] += i64::from(totals[seat]);
                },
            )?;
        }
        let mut tally = Tally::new(CELLS);
        for (mut wins, mut scores) in sums {
            wins[DIFFERENCE] = wins[0] - wins[1];
            scores[DIFFERENCE] = scores[0] - scores[1];
            tally.units += 1;
            for (index, cell) in tally.cells.iter_mut().enumerate() {
                cell.wins.add(wins[index], 0);
                cell.score.add(scores[index], 0);
            }
        }
        Ok(tally.into())
    }

    fn fits(&self, manifest: &Manifest) -> bool {
        manifest.tables.len() == 2 && self.alpha > 0.0 && self.alpha < 1.0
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
    use crate::stats::Moments;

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
            match Verdict::of(&sequence.interval(0.05), margin) {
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
    fn a_few_equal_blocks_prove_nothing() {
        let interval = bounded_student(&Moments::default(), 5, 1.0, 0.05);
        assert_eq!(Verdict::of(&interval, 0.005), Verdict::Undecided);
    }
}
