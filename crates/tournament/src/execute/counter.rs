//! Sums the cases of a run's metrics over blocks.

use cardlab_bots::{Outcome, Ticket};
use cardlab_engine::{Scale, Seat};

use crate::error::Error;
use crate::formats::Header;
use crate::stats::Ratio;

/// Sums the cases of some blocks, by bot and then by metric.
pub struct Counter<'a> {
    header: &'a Header,
    /// The sum and the count of each in the present block.
    block: Vec<(i64, i64)>,
    games: u64,
    room: u64,
    ratios: Vec<Ratio>,
    fault: Option<String>,
}

impl<'a> Counter<'a> {
    pub fn new(header: &'a Header) -> Self {
        let size = header.bots.len() * header.metrics.len();
        Self {
            header,
            block: vec![(0, 0); size],
            games: 0,
            room: Ratio::room(header.blocks),
            ratios: vec![Ratio::default(); size],
            fault: None,
        }
    }

    pub fn add(&mut self, index: u64, ticket: &Ticket, outcome: &Outcome) {
        let Some(meter) = outcome.meter.as_ref().filter(|_| self.fault.is_none()) else { return };
        let Header { metrics, lineup, .. } = self.header;
        if let Some((place, value)) = meter.ledger.stray() {
            let (name, scale) = &metrics[place];
            let allowed =
                if *scale == Scale::Share { "from 0 to 1" } else { "within a billion of 0" };
            let cause =
                format!("the metric `{name}` got {value} in game {index}, which is not {allowed}");
            return self.fault = Some(cause);
        }
        for seat in Seat::all(lineup.len()) {
            let bot = usize::from(lineup[usize::from(ticket.order[seat])]);
            let sums = self.block[bot * metrics.len()..].iter_mut();
            for ((sum, count), (more, cases)) in sums.zip(meter.ledger.of(seat)) {
                *sum = sum.saturating_add(more);
                *count += i64::from(cases);
            }
        }
        self.games += 1;
        if self.games == self.header.block_size() {
            self.games = 0;
            self.end_block();
        }
    }

    fn end_block(&mut self) {
        for (place, (ratio, sums)) in self.ratios.iter_mut().zip(&mut self.block).enumerate() {
            let (sum, count) = std::mem::take(sums);
            if sum.unsigned_abs() > self.room {
                let (name, _) = &self.header.metrics[place % self.header.metrics.len()];
                return self.fault = Some(format!("the metric `{name}` is too large to add up"));
            }
            ratio.add(sum, count);
        }
    }

    pub fn finish(self) -> Result<Vec<Ratio>, Error> {
        self.fault.map_or(Ok(self.ratios), |cause| Err(Error::Failed(cause)))
    }
}
