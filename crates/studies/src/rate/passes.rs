//! A rating's work: a unit is a block, and a segment is one line-up's part of a pass through all.

use std::ops::Range;

use cardlab_engine::WIN;
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{
    Segment, Summary, Tallies, Tally, Task, TaskOutput, Work, player_sums,
};
use cardlab_tournament::formats::{Header, Manifest};
use cardlab_tournament::stats::{Lineup, standings};
use cardlab_tournament::tables::Plan;
use serde::{Deserialize, Serialize};

use super::ratings::{Ratings, bots};

pub(super) const MAX_BOTS: usize = 100;
const MAX_PASSES: u64 = 16;
/// There are several passes only while the segments are fewer and longer than these.
const MAX_SEGMENTS: u64 = 1024;
const LEAST_BLOCKS: u64 = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Passes {
    /// It changes no result. Several keep the line-ups balanced in a rating that is stopped.
    count: u64,
    /// A bot's name.
    anchor: Option<String>,
}

impl Passes {
    pub fn new(plan: &Plan, anchor: Option<String>) -> Self {
        let tables = &plan.manifest.tables;
        let count = match plan.seated_outside_bots().next() {
            // Each pass would start the programs again.
            Some(_) => 1,
            None => (tables[0].blocks / LEAST_BLOCKS).min(MAX_SEGMENTS / tables.len() as u64),
        };
        Self { count: count.clamp(1, MAX_PASSES), anchor }
    }

    /// A segment's table, and its blocks. No two tables share a block, and so a deal.
    fn place(&self, manifest: &Manifest, segment: usize) -> (usize, Range<u64>) {
        let table = segment % manifest.tables.len();
        let pass = (segment / manifest.tables.len()) as u64;
        let blocks = manifest.tables[table].blocks;
        let edge = |pass: u64| table as u64 * blocks + blocks * pass / self.count;
        (table, edge(pass)..edge(pass + 1))
    }
}

impl Work for Passes {
    fn name(&self) -> &'static str {
        "rate"
    }

    fn segments(&self, manifest: &Manifest) -> Vec<Segment> {
        let segment = |segment| {
            let (table, blocks) = self.place(manifest, segment);
            let table = &manifest.tables[table];
            Segment {
                units: blocks.end - blocks.start,
                weight: table.block_size(),
                cells: Lineup::sums_of(table.bots.len()),
            }
        };
        (0..manifest.tables.len() * self.count as usize).map(segment).collect()
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        let Task { plan, workers, piece, .. } = task;
        let (index, all) = self.place(&plan.manifest, piece.segment);
        let table = &plan.manifest.tables[index];
        let below_par = |bot| -(table.seats(bot) as i64) * i64::from(WIN);
        let without_wins: Vec<i64> = (0..table.bots.len()).map(below_par).collect();
        let mut surplus = without_wins.clone();
        let mut tally = Tally::new(Lineup::sums_of(table.bots.len()));
        let blocks = all.start + piece.units.start..all.start + piece.units.end;
        let mut cells = std::mem::take(&mut tally.cells);
        player_sums(workers.only(plan, index), plan, blocks, &mut tally, &mut |players| {
            surplus.copy_from_slice(&without_wins);
            for (&bot, sums) in table.lineup.iter().zip(players) {
                surplus[usize::from(bot)] += sums.wins;
            }
            let sums = cells.iter_mut().zip(Lineup::observations(&surplus));
            sums.for_each(|(cell, value)| cell.wins.add(value, 0));
        })?;
        tally.cells = cells;
        Ok(tally.into())
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        let bots = bots(manifest);
        let number = |name: &str| bots.get_index_of(name);
        let lineup = |(index, table): (usize, &Header)| {
            let mut tally = Tally::new(Lineup::sums_of(table.bots.len()));
            let passes = tallies.segments[index..].iter().step_by(manifest.tables.len());
            passes.for_each(|pass| tally.merge(pass));
            Lineup {
                bots: table.bots.iter().filter_map(|bot| number(&bot.name)).collect(),
                seats: (0..table.bots.len()).map(|bot| table.seats(bot)).collect(),
                blocks: tally.units,
                sums: tally.cells.iter().map(|cell| cell.wins).collect(),
            }
        };
        let lineups: Vec<Lineup> = manifest.tables.iter().enumerate().map(lineup).collect();
        let standings = standings(bots.len(), &lineups, self.anchor.as_deref().and_then(number));
        let blocks = lineups.iter().map(|lineup| lineup.blocks).sum();
        let at_limit = tallies.segments.iter().map(Tally::known_rounds_at_limit).sum();
        Box::new(Ratings::new(manifest, standings, blocks, at_limit, self.anchor.clone()))
    }

    fn fits(&self, manifest: &Manifest) -> bool {
        (1..=MAX_PASSES).contains(&self.count) && (2..=MAX_BOTS).contains(&bots(manifest).len())
    }
}
