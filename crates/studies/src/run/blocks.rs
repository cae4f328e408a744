//! A run's work: a unit is a block, a segment is a table, and a cell is a row of the results.

use cardlab_bots::{Outcome, Ticket};
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{
    Counter, Segment, Summary, Tallies, Task, TaskOutput, Work, cells_of, tally_blocks,
};
use cardlab_tournament::formats::{Encoder, Lines, Manifest};
use serde::Serialize;
use serde_json::Value;

use super::results::Results;

#[derive(Serialize)]
pub(crate) struct Blocks;

impl Work for Blocks {
    fn name(&self) -> &'static str {
        "run"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        manifest.tables.iter().map(|table| Segment::of_table(table, cells_of(table))).collect()
    }

    /// The tables say all.
    fn stored(&self) -> Option<Value> {
        None
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        let Task { plan, workers, piece, streams } = task;
        let table = piece.segment;
        let worker = workers.only(plan, table);
        let header = &plan.manifest.tables[table];
        let encoder =
            streams.any().then(|| Encoder::new(streams, table, header, &mut worker.outcome));
        let mut lines = Lines::default();
        let mut counter = (!header.metrics.is_empty()).then(|| Counter::new(header));
        if counter.is_some() {
            worker.outcome.meter.get_or_insert_with(|| plan.tables[table].rules.meter());
        }
        let needs_games = encoder.is_some() || counter.is_some();
        let mut each = |index, ticket: &Ticket, outcome: &Outcome| {
            if let Some(encoder) = &encoder {
                encoder.add(&mut lines, index, ticket, outcome);
            }
            if let Some(counter) = &mut counter {
                counter.add(index, ticket, outcome);
            }
        };
        let mut tally =
            tally_blocks(worker, plan, piece.units.clone(), needs_games.then_some(&mut each))?;
        tally.rounds_trimmed =
            Some(tally.rounds_at_limit).filter(|&rounds| rounds > 0 && counter.is_some());
        tally.ratios = counter.map_or(Ok(Vec::new()), Counter::finish)?;
        Ok(TaskOutput { tally, lines })
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        Box::new(Results::new(manifest, tallies))
    }
}
