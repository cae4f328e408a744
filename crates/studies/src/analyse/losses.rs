//! The work on one bot's games: a unit is a block, since its games share their deals.

use std::path::Path;

use cardlab_engine::{InputError, Seat, one_line};
use cardlab_tournament::catalogue::{Decision, Participant, Review};
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{Segment, Summary, Tallies, Tally, Task, TaskOutput, Work};
use cardlab_tournament::formats::{MILLIONTHS, Manifest, Position, Sample, Valued, Wanted};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::stats::Ratio;
use cardlab_tournament::tables::Plan;
use serde::{Deserialize, Serialize};

use super::analysis::{Analysis, Loss};
use super::basis::Basis;
use super::habits::{self, BlockSums};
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
    /// The bots that give a scale, with their names. A shard holds none.
    #[serde(skip)]
    references: Vec<(&'static str, Participant)>,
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
        seat: Option<u64>,
        sample: Sample,
        samples: usize,
    ) -> Result<Self, InputError> {
        let mut checksum = crc32fast::Hasher::new();
        let mut basis = Basis::default();
        let mut is_seated = seat.is_none();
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
            is_seated |= seat.is_some_and(|seat| position.bot(seat as usize) == wanted.bot);
        }
        if let Some(seat) = seat.filter(|_| !is_seated) {
            return Err(InputError::new(format!("`{}` never has seat {seat}", wanted.bot)));
        }
        let kinds = plan.tables[0].rules.info().decisions.iter().chain([&ALL]);
        Ok(Self {
            source: BotGames {
                bot: wanted.bot.to_owned(),
                records: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                table: wanted.table,
                index: wanted.index,
                seat,
                population: sample.population,
            },
            blocks: sample.blocks.len() as u64,
            checksum: checksum.finalize(),
            samples,
            kinds: kinds.map(ToString::to_string).collect(),
            basis,
            sample: Some(sample),
            references: habits::references(plan.tables[0].rules.as_ref()),
        })
    }

    fn add_block(&self, plan: &Plan, unit: u64, tally: &mut Tally) -> Result<(), Error> {
        let block = &self.sample.as_ref().expect("a job has its games").blocks[unit as usize];
        let mut sums = vec![Sums::default(); self.kinds.len()];
        let mut breakdown = BlockSums::default();
        let mut seats = 0;
        for (game, line) in (0..).zip(block) {
            let (position, review) = review(plan, line)?;
            let seed = worlds(plan).child(0).child(unit).child(game);
            let review = review.as_ref();
            let valuer = Valuer { plan, position: &position, review, samples: self.samples, seed };
            let is_own = |seat: &Seat| {
                position.bot(seat.index()) == self.source.bot
                    && self.source.seat.is_none_or(|wanted| wanted == seat.index() as u64)
            };
            for seat in Seat::all(position.players()).filter(is_own) {
                seats += 1;
                let others = (0..position.players()).filter(|&other| other != seat.index());
                let names = others
                    .map(|other| one_line(position.bot(other)))
                    .filter(|name| !name.is_empty());
                tally.breakdown.get_or_insert_default().opponents.extend(names);
                self.add_seat(&valuer, seat, &mut sums, &mut breakdown, tally)?;
            }
        }
        breakdown.finish(seats, tally.breakdown.get_or_insert_default());
        for (ratios, sums) in tally.ratios.chunks_exact_mut(2).zip(sums) {
            ratios[0].add(sums.loss, seats);
            ratios[1].add(sums.agreed, sums.decisions);
        }
        tally.cells[0].score.add(block.len() as i64, 0);
        tally.units += 1;
        Ok(())
    }

    fn add_seat(
        &self,
        valuer: &Valuer<'_>,
        seat: Seat,
        sums: &mut [Sums],
        breakdown: &mut BlockSums,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let review = valuer.review;
        // The seeds of worlds start at child 1, for round 1.
        let seed = valuer.seed.child(0).child(seat.index() as u64);
        let choices =
            self.references.iter().map(|(_, bot)| review.choices(bot, seat, &mut seed.rng()));
        let choices = choices.collect::<Result<Vec<_>, _>>()?;
        let counts = |each: &Decision| each.seat == seat && each.legal.len() > 1 && !each.is_idle;
        for decision in review.decisions().into_iter().filter(counts) {
            let choice = |choices: &Vec<Option<usize>>| {
                choices[decision.frame].expect("a bot's action is legal")
            };
            let (valued, losses) =
                valuer.value(&decision, &Vec::from_iter(choices.iter().map(choice)))?;
            for kind in [decision.kind, self.kinds.len() - 1] {
                sums[kind].decisions += 1;
                sums[kind].agreed += i64::from(valued.regret.is_none());
                sums[kind].loss += valued.loss();
            }
            for ((name, _), loss) in self.references.iter().zip(losses) {
                breakdown.add_reference(name, loss);
            }
            let better = valued.regret.as_ref().map(|regret| &regret.better);
            let better = decision.legal.iter().position(|action| Some(action) == better);
            if let Some(actions) = decision.played.zip(better) {
                let [played, better] =
                    <[_; 2]>::from(actions).map(|action| review.words(&decision, action).general);
                breakdown.add_habit(&valued.kind, &played, &better, valued.loss());
            }
            if valued.is_mistake() {
                tally.nominate(&valued);
            }
        }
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
        costliest.retain(Valued::is_mistake);
        // Habits and a scale from only some of the games would not fit the losses.
        let seats = tally.ratios.first().map_or(0, Ratio::count);
        let breakdown =
            tally.breakdown.as_deref().filter(|breakdown| breakdown.references.count() == seats);
        costliest.sort_by_key(|each| std::cmp::Reverse(each.loss()));
        Box::new(Analysis {
            losses: self.kinds.iter().zip(tally.ratios.chunks_exact(2)).filter_map(loss).collect(),
            habits: breakdown.map(habits::costliest).unwrap_or_default(),
            scale: breakdown.map(habits::scale).unwrap_or_default(),
            opponents: breakdown.iter().flat_map(|breakdown| breakdown.opponents.clone()).collect(),
            games: tally.cells[0].score.sum() as u64,
            source: Some(self.source.clone()),
            ..Analysis::new(manifest, self.samples, &self.basis, costliest)
        })
    }

    fn noun(&self) -> &'static str {
        "blocks"
    }
}
