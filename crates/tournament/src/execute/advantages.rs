//! The games of a table's first player, and what its moves gain over those of another bot.

use std::ops::Range;

use cardlab_bots::{Advantage, Appraiser, MoveOutcome, Ticket};
use cardlab_engine::InputError;

use super::sums::BlockSums;
use super::tally::Tally;
use crate::error::Error;
use crate::tables::{Plan, Worker, explain};

/// One block, with all its moves.
pub struct PlayedBlock {
    /// The first player's.
    pub sums: BlockSums,
    games: Vec<PlayedGame>,
}

struct PlayedGame {
    index: u64,
    ticket: Ticket,
    moves: Vec<MoveOutcome>,
}

/// Plays `blocks` of the worker's table. It counts their rounds in `tally`.
pub fn played_blocks(
    worker: &mut Worker,
    plan: &Plan,
    blocks: Range<u64>,
    tally: &mut Tally,
) -> Result<Vec<PlayedBlock>, Error> {
    let table = &plan.manifest.tables[worker.table];
    let mut played = Vec::new();
    let mut by_player = vec![BlockSums::default(); table.players()];
    let mut games = Vec::new();
    worker.outcome.moves = Some(Vec::new());
    worker.play_blocks(plan, blocks, |index, &ticket, outcome| {
        tally.count_rounds(outcome);
        BlockSums::add_game(&mut by_player, table.goal(), &ticket, outcome);
        games.push(PlayedGame { index, ticket, moves: outcome.moves.clone().unwrap_or_default() });
        if games.len() as u64 == table.block_size() {
            played.push(PlayedBlock { sums: by_player[0], games: std::mem::take(&mut games) });
            by_player.fill(BlockSums::default());
        }
    })?;
    Ok(played)
}

/// Playouts by the players of one table, whose first is the bot B.
pub struct Playouts<'a> {
    plan: &'a Plan,
    table: usize,
    appraiser: Box<dyn Appraiser>,
}

impl<'a> Playouts<'a> {
    /// So many `pairs` for each move. It refuses a table whose bots cannot all be copied.
    pub fn new(plan: &'a Plan, table: usize, pairs: u64) -> Result<Self, InputError> {
        let seats = &plan.tables[table];
        Ok(Self { plan, table, appraiser: seats.rules.appraiser(&seats.lineup, pairs as usize)? })
    }

    /// The advantages in `block`, by kind of decision. It must be of a table with the same field.
    pub fn advantages(&mut self, block: &PlayedBlock) -> Result<Vec<Advantage>, Error> {
        let header = &self.plan.manifest.tables[self.table];
        let kinds = self.plan.tables[self.table].rules.info().decisions.len();
        let mut by_kind = vec![Advantage::default(); kinds];
        for PlayedGame { index, ticket, moves } in &block.games {
            self.appraiser.appraise(ticket, moves, &self.plan.stop, &mut by_kind).map_err(
                |fault| {
                    let place = format!("a playout from game {index} (seed {})", header.seed);
                    explain(header, ticket, fault, &place, "")
                },
            )?;
        }
        Ok(by_kind)
    }
}

impl BlockSums {
    /// The total of some advantages. It is as many times too large as a move has pairs of playouts.
    pub fn of_advantages(by_kind: &[Advantage]) -> Self {
        Self {
            wins: by_kind.iter().map(|kind| kind.wins).sum(),
            score: by_kind.iter().map(|kind| kind.score).sum(),
            lead: by_kind.iter().map(|kind| kind.lead).sum(),
        }
    }
}
