//! Values one decision, and what the move that was played gave away.

use std::cmp::Reverse;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::atomic::Ordering;

use cardlab_bots::Appraisal;
use cardlab_engine::Seed;
use cardlab_tournament::catalogue::{Decision, Review};
use cardlab_tournament::error::Error;
use cardlab_tournament::formats::{Points, Position, Regret, Valued};
use cardlab_tournament::stats::weighted_mean;
use cardlab_tournament::tables::{Plan, Purpose};

/// The worlds for a decision on its own, as in a hint.
pub const HINT_SAMPLES: usize = 2000;
/// The worlds for each of many decisions.
pub(super) const SAMPLES_FOR_MANY: usize = 128;
/// The most moves of a game whose choices are all valued, or that becomes a page.
pub(super) const MAX_MOVES: usize = 20_000;

/// Values the decisions of one game.
pub(super) struct Valuer<'a> {
    pub plan: &'a Plan,
    pub position: &'a Position,
    pub review: &'a dyn Review,
    pub samples: usize,
    /// With a decision's round and number, it decides the worlds.
    pub seed: Seed,
}

/// The root of the seeds of an analysis's worlds.
pub(super) fn worlds(plan: &Plan) -> Seed {
    Seed::new(plan.manifest.tables[0].seed).child(Purpose::Analyse as u64).child(1)
}

/// What one action gains over an `other`, in each world.
fn gains(appraisal: &Appraisal, action: usize, other: usize) -> Vec<f64> {
    let pairs = appraisal.leads[action].iter().zip(&appraisal.leads[other]);
    pairs.map(|(lead, other)| lead - other).collect()
}

/// The action that is furthest ahead of the one `played`, less about one standard error, with the
/// lower bound of its gain. Without that margin noise would often pick a worse one, and hide losses.
fn challenger(appraisal: &Appraisal, played: usize) -> Option<(usize, i64)> {
    let rate = |action| {
        let gains = gains(appraisal, action, played);
        let gain = weighted_mean(&gains, &appraisal.weights, appraisal.is_correlated, 0.0);
        let Points { estimate, bounds } = gain.into();
        bounds.map(|(low, _)| (estimate.midpoint(low), Reverse(action), low))
    };
    let (margin, Reverse(action), low) = (0..appraisal.leads.len()).filter_map(rate).max()?;
    (margin > 0).then_some((action, low))
}

impl Valuer<'_> {
    /// Returns too what each of `others`, which are places among the legal actions, would have lost.
    pub fn value(
        &self,
        decision: &Decision,
        others: &[usize],
    ) -> Result<(Valued, Vec<i64>), Error> {
        let Decision { round, number, seat, kind, legal, played, .. } = decision;
        let all: Vec<usize> = (0..legal.len()).collect();
        let first = self.appraise(decision, &all, 0)?;
        let values: Vec<Points> =
            first.leads.iter().map(|leads| self.mean(leads, &first)).collect();
        let mut ranking = all;
        ranking.sort_by_key(|&action| (Reverse(values[action].estimate), Some(action) != *played));

        let mut regrets = HashMap::new();
        for &action in played.iter().chain(others) {
            if let Entry::Vacant(entry) = regrets.entry(action) {
                entry.insert(self.regret(decision, &first, action)?);
            }
        }
        let loss =
            |action| regrets[action].as_ref().map_or(0, |regret: &Regret| regret.loss.estimate);
        let gain = |&action: &usize| Some(self.mean(&gains(&first, action, (*played)?), &first));
        let kinds = self.plan.tables[0].rules.info().decisions;
        let unknown = || Error::Failed(format!("the game has no kind of decision {kind}"));
        let valued = Valued {
            table: self.position.table(),
            index: self.position.index,
            round: *round,
            number: *number,
            seat: seat.index(),
            bot: self.position.bot(seat.index()).to_owned(),
            kind: kinds.get(*kind).ok_or_else(unknown)?.to_string(),
            values: ranking.iter().map(|&action| (legal[action].clone(), values[action])).collect(),
            played: played.map(|played| legal[played].clone()),
            words: ranking
                .iter()
                .map(|&action| self.review.words(decision, action).particular)
                .collect(),
            gains: ranking.iter().filter_map(gain).collect(),
            regret: played.and_then(|played| regrets[&played].clone()),
        };
        Ok((valued, others.iter().map(loss).collect()))
    }

    /// What `played` gives away, if the `first` worlds find a better action.
    fn regret(
        &self,
        decision: &Decision,
        first: &Appraisal,
        played: usize,
    ) -> Result<Option<Regret>, Error> {
        let Some((better, promise)) = challenger(first, played) else { return Ok(None) };
        // The best of noisy values is too high, so fresh worlds say what it really gains.
        let second = self.appraise(decision, &[better, played], 1)?;
        let loss = self.mean(&gains(&second, 0, 1), &second);
        Ok(Some(Regret { better: decision.legal[better].clone(), promise, loss }))
    }

    fn appraise(
        &self,
        decision: &Decision,
        actions: &[usize],
        sample: u64,
    ) -> Result<Appraisal, Error> {
        let Decision { round, number, .. } = *decision;
        let mut rng = self.seed.child(round as u64).child(number as u64).child(sample).rng();
        let stop = &self.plan.stop;
        let appraisal = self.review.appraise(decision, actions, self.samples, stop, &mut rng);
        if stop.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        appraisal.map_err(|cause| {
            let index = self.position.index;
            Error::Failed(format!("game {index}, round {round}, move {number}: {cause}"))
        })
    }

    fn mean(&self, leads: &[f64], appraisal: &Appraisal) -> Points {
        // Points that go to another seat count twice: against this one, and for the others' mean.
        let others = (self.position.players() - 1).max(1) as f64;
        let reach = f64::from(appraisal.stake.max(1)) * (1.0 + 1.0 / others);
        weighted_mean(leads, &appraisal.weights, appraisal.is_correlated, reach).into()
    }
}
