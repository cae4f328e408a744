//! The work on one game: a unit is a decision.

use std::sync::Arc;

use cardlab_engine::InputError;
use cardlab_tournament::catalogue::Decision;
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::{Segment, Summary, Tallies, Tally, Task, TaskOutput, Work};
use cardlab_tournament::formats::{Manifest, Position};
use cardlab_tournament::settings::count::grouped;
use cardlab_tournament::tables::Plan;
use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use super::basis::Basis;
use super::subject::Subject;
use super::valuer::{HINT_SAMPLES, MAX_MOVES, SAMPLES_FOR_MANY, Valuer, worlds};

/// Which decisions are asked for.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub round: Option<u64>,
    pub number: Option<u64>,
    pub seat: Option<u64>,
    pub is_page: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Moves {
    checksum: u32,
    round: Option<u64>,
    number: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seat: Option<u64>,
    decisions: u64,
    samples: usize,
    #[serde(flatten)]
    basis: Basis,
    /// A shard holds none.
    #[serde(skip)]
    subject: Option<Arc<Subject>>,
}

impl Moves {
    pub(super) fn new(
        plan: &Plan,
        position: Position,
        scope: Scope,
        samples: Option<u64>,
    ) -> Result<Self, InputError> {
        let table = &plan.tables[0];
        let review = position.review(table.rules.as_ref(), &table.lineup[0])?;
        let mut basis = Basis::default();
        basis.add(table.rules.as_ref(), &position, review.as_ref());
        let all = review.decisions();
        let fits_a_page = all.len() <= MAX_MOVES;
        let decisions = scope.pick(all)?;
        let usual = if decisions.len() == 1 { HINT_SAMPLES } else { SAMPLES_FOR_MANY };
        Ok(Self {
            checksum: crc32fast::hash(&serde_json::to_vec(&position).expect("it is plain data")),
            round: scope.round,
            number: scope.number,
            seat: scope.seat,
            decisions: decisions.len() as u64,
            samples: samples.map_or(usual, |samples| samples as usize),
            basis,
            subject: Some(Arc::new(Subject {
                position,
                review,
                rules: table.rules.info().rules,
                decisions,
                fits_a_page,
            })),
        })
    }
}

impl Scope {
    fn pick(self, mut decisions: Vec<Decision>) -> Result<Vec<Decision>, InputError> {
        let fault = |cause: String| Err(InputError::new(cause));
        let Some(last) = decisions.last().cloned() else { return fault("it has no move".into()) };
        let is_open = last.played.is_none();
        let is_wanted =
            |each: &Decision| self.seat.is_none_or(|seat| seat == each.seat.index() as u64);
        let too_long = || {
            let limit = grouped(MAX_MOVES as u64);
            fault(format!(
                "it has more than the limit of {limit} moves for a page, or for all choices"
            ))
        };
        if self.is_page && decisions.len() > MAX_MOVES {
            return too_long();
        }
        let round = match (self.round, self.number) {
            (None, None) if is_open && !self.is_page && is_wanted(&last) => return Ok(vec![last]),
            (None, Some(_)) if is_open || last.round == 1 => Some(last.round),
            (None, Some(_)) => {
                return fault("--move counts within a round, so it needs --round".into());
            }
            (round, _) => round.map(|round| round as usize),
        };
        decisions.retain(|each| round.is_none_or(|round| round == each.round));
        let moves = decisions.len();
        if let Some(round) = round.filter(|_| moves == 0) {
            return fault(format!("there is no round {round}: the last is {}", last.round));
        }
        match self.number {
            Some(number) => decisions.retain(|each| each.number as u64 == number),
            None if moves > MAX_MOVES => return too_long(),
            None => decisions
                .retain(|each| (each.legal.len() > 1 && !each.is_idle) || each.played.is_none()),
        }
        let first_seat = decisions.first().map(|first| first.seat);
        decisions.retain(is_wanted);
        match (self.number, first_seat, self.seat) {
            _ if !decisions.is_empty() => Ok(decisions),
            (Some(number), Some(seat), _) => fault(format!("move {number} is that of seat {seat}")),
            (Some(number), None, _) => {
                fault(format!("there is no move {number}: the round has {moves}"))
            }
            (None, _, Some(seat)) => fault(format!("seat {seat} had no choice")),
            (None, _, None) => fault("no seat had a choice".into()),
        }
    }
}

impl Work for Moves {
    fn name(&self) -> &'static str {
        "moves"
    }

    fn segments(&self, _manifest: &Manifest) -> Vec<Segment> {
        vec![Segment { units: self.decisions, weight: 1, cells: 0 }]
    }

    fn play(&self, task: Task<'_>) -> Result<TaskOutput, Error> {
        let Task { plan, piece, .. } = task;
        let subject = self.subject.as_deref().expect("a job has its game");
        let valuer = Valuer {
            plan,
            position: &subject.position,
            review: subject.review.as_ref(),
            samples: self.samples,
            seed: worlds(plan),
        };
        let decisions = piece.units.clone().map(|unit| &subject.decisions[unit as usize]);
        let valued = decisions
            .map(|each| valuer.value(each, &[]).map(|(valued, _)| valued))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Tally { units: valued.len() as u64, valued, ..Tally::default() }.into())
    }

    fn findings(&self, manifest: &Manifest, tallies: &Tallies) -> Box<dyn Summary> {
        let valued = tallies.segments[0].valued.clone();
        Box::new(Analysis {
            subject: self.subject.clone(),
            ..Analysis::new(manifest, self.samples, &self.basis, valued)
        })
    }

    fn noun(&self) -> &'static str {
        "decisions"
    }
}
