//! The work on one bot's games: a unit is a block, since its games share their deals.

use std::path::Path;

use cardlab_engine::InputError;
use cardlab_tournament::catalogue::Review;
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{Segment, Summary, Tallies, Tally, Task, TaskOutput, Work};
use cardlab_tournament::formats::{MILLIONTHS, Manifest, Position, Sample, Wanted};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Ratio;
use cardlab_tournament::tables::Plan;
use serde::{Deserialize, Serialize};

use super::analysis::{Analysis, Loss};
use super::basis::Basis;
use super::subject::BotGames;
use super::valuer::{MAX_MOVES, Valuer, worlds};

/// The row for all kinds of decision together.
pub(super) const ALL: &str = "all";

/// Its tally has two ratios for each of `kinds`: the loss a game, and the agreement. Its one cell
/// counts the games.
#[derive(Serialize, Deserialize)]
pub(super) struct Losses {
    #[serde(flatten)]
    source: BotGames,
    blocks: u64,
    checksum: u32,
    samples: usize,
    kinds: Vec<String>,
    #[serde(flatten)]
    basis: Basis,
    /// A shard holds none.
    #[serde(skip)]
    sample: Option<Sample>,
}

/// The sums of one kind of decision in one block.
#[derive(Clone, Copy, Default)]
struct Sums {
    decisions: i64,
    agreed: i64,
    loss: i64,
}

fn review(plan: &Plan, line: &[u8]) -> Result<(Position, Box<dyn Review>), InputError> {
    let table = &plan.tables[0];
    let position = Position::parse(line)?;
    let place = format!("game {} of table {}", position.index, position.table());
    let review = position.review(table.rules.as_ref(), &table.lineup[0]);
    let review = review.map_err(|error| error.within(&place))?;
    match review.totals() {
        Some(_) => Ok((position, review)),
        None => Err(InputError::new("it stops early, and --bot needs whole games").within(place)),
    }
}

impl Losses {
    pub(super) fn new(
        plan: &Plan,
        file: &Path,
        wanted: &Wanted<'_>,
        sample: Sample,
        samples: usize,
    ) -> Result<Self, InputError> {
        let mut checksum = crc32fast::Hasher::new();
        let mut basis = Basis::default();
        for line in sample.blocks.iter().flatten() {
            let (position, review) = review(plan, line)?;
            if review.decisions().len() > MAX_MOVES {
                let limit = grouped(MAX_MOVES as u64);
                let index = position.index;
                return Err(InputError::new(format!(
                    "game {index} has more than the limit of {limit} moves"
                )));
            }
            basis.add(plan.tables[0].rules.as_ref(), &position, review.as_ref());
            checksum.update(line);
        }
        let kinds = plan.tables[0].rules.info().decisions.iter().chain([&ALL]);
        Ok(Self {
            source: BotGames {
                bot: wanted.bot.to_owned(),
                records: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                table: wanted.table,
                index: wanted.index,
                population: sample.population,
            },
            blocks: sample.blocks.len() as u64,
            checksum: checksum.finalize(),
            samples,
            kinds: kinds.map(ToString::to_string).collect(),
            basis,
            sample: Some(sample),
        })
    }

    fn add_block(&self, plan: &Plan, unit: u64, tally: &mut Tally) -> Result<(), Error> {
        let block = &self.sample.as_ref().expect("a job has its games").blocks[unit as usize];
        let mut sums = vec![Sums::default(); self.kinds.len()];
        let mut seats = 0;
        for (game, line) in (0..).zip(block) {
            let (position, review) = review(plan, line)?;
            let is_own = |seat: usize| position.bot(seat) == self.source.bot;
            seats += (0..position.players()).filter(|&seat| is_own(seat)).count() as i64;
            let seed = worlds(plan).child(0).child(unit).child(game);
            let review = review.as_ref();
            let valuer = Valuer { plan, position: &position, review, samples: self.samples, seed };
            for decision in review.decisions() {
                if !is_own(decision.seat.index()) || decision.legal.len() < 2 || decision.is_idle {
                    continue;
                }
                let valued = valuer.value(&decision)?;
                for kind in [decision.kind, self.kinds.len() - 1] {
                    sums[kind].decisions += 1;
                    sums[kind].agreed += i64::from(valued.regret.is_none());
                    sums[kind].loss += valued.loss();
                }
                if valued.regret.is_some() {
                    tally.nominate(&valued);
                }
            }
        }
        for (ratios, sums) in tally.ratios.chunks_exact_mut(2).zip(sums) {
            ratios[0].add(sums.loss, seats);
            ratios[1].add(sums.agreed, sums.decisions);
        }
        tally.cells[0].score.add(block.len() as i64, 0);
        tally.units += 1;
        Ok(())
    }
}

impl Work for Losses {
    fn name(&self) -> &'static str {
        "losses"
    }

    fn segments(&self, _manifest: &Manifest) -> Vec<Segment> {
        vec![Segment { units: self.blocks, weight: 1, cells: 1 }]
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        let Task { plan, piece, .. } = task;
        let ratios = vec![Ratio::default(); 2 * self.kinds.len()];
        let mut tally = Tally { ratios, ..Tally::new(1) };
        piece.units.clone().try_for_each(|unit| self.add_block(plan, unit, &mut tally))?;
        Ok(tally.into())
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        let tally = &tallies.segments[0];
        let loss = |(kind, ratios): (&String, &[Ratio])| {
            Some(Loss {
                kind: kind.clone(),
                decisions: ratios[1].count(),
                agreement: ratios[1].share(1.0),
                loss: ratios[0].mean(MILLIONTHS)?,
            })
        };
        let mut costliest = tally.costliest.clone();
        costliest.sort_by_key(|each| std::cmp::Reverse(each.loss()));
        Box::new(Analysis {
            losses: self.kinds.iter().zip(tally.ratios.chunks_exact(2)).filter_map(loss).collect(),
            games: tally.cells[0].score.sum() as u64,
            source: Some(self.source.clone()),
            ..Analysis::new(manifest, self.samples, &self.basis, costliest)
        })
    }

    fn noun(&self) -> &'static str {
        "blocks"
    }
}
