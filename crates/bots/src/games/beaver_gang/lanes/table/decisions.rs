//! Asks the bots of a table, each in the lanes where it has the chair.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::Tables;
use crate::games::beaver_gang::lanes::bot::LaneBot;
use crate::games::beaver_gang::lanes::lane_policies::{Estimates, Intent, LanePolicy};
use crate::games::beaver_gang::lanes::offer::Offer;
use crate::games::beaver_gang::lanes::recall::Recall;
use crate::games::beaver_gang::lanes::{Aim, Rounds, random};
use crate::games::beaver_gang::memory::Thumb;

/// What the bots keep through a round.
pub(super) struct Knowledge<S: Simd> {
    pub estimates: Estimates<S>,
    /// It is there if any bot is forgetful.
    pub recall: Option<Recall<S>>,
}

impl<S: Simd> Knowledge<S> {
    /// What a forgetful bot in `chair` wants, and where it would knock. It is not inlined, so that
    /// it costs the other bots no registers.
    #[inline(never)]
    fn forgetful(
        &mut self,
        rounds: &Rounds<S>,
        thumb: Thumb,
        chair: usize,
        under: Option<u8x64<S>>,
    ) -> (Intent<S>, mask8x64<S>) {
        rounds.simd.vectorize(
            #[inline(always)]
            || {
                let recall = self.recall.as_ref().expect("a bot is forgetful");
                let (hazy, unknown) = recall.hazy(rounds, chair, under);
                self.estimates.recount(rounds, &thumb, unknown);
                let policy = LanePolicy::Thumb(thumb);
                let intent = policy.intent(&hazy, &self.estimates, chair);
                (intent, policy.knocks(&hazy, &self.estimates, chair))
            },
        )
    }
}

impl Tables {
    /// The lanes in which the bots accept `offer`. Those that they decide get their `aim`.
    #[inline(always)]
    pub(super) fn decide<S: Simd>(
        &mut self,
        rounds: &Rounds<S>,
        knowledge: &mut Knowledge<S>,
        offer: &Offer<S>,
        aim: &mut Aim<S>,
    ) -> mask8x64<S> {
        let chair = offer.chair;
        if let Some(recall) = &mut knowledge.recall {
            recall.take_in(&mut self.chairs, chair, offer.lanes);
        }
        let mut accepts = offer.lanes & !offer.lanes;
        for seating in &self.chairs.seatings {
            let lanes = seating.among(rounds.simd, chair, offer.lanes);
            if !lanes.any_true() {
                continue;
            }
            let (wants, its_aim) = match seating.bot {
                LaneBot::Random => {
                    let generators = &mut self.chairs.generators[chair];
                    random::decide(
                        rounds,
                        generators,
                        &self.chairs.origins,
                        &Offer { lanes, ..*offer },
                    )
                }
                LaneBot::Policy(policy) => {
                    if let LanePolicy::Thumb(thumb) = &policy {
                        let unknown = self.stocks.unseen_mean(rounds, chair);
                        knowledge.estimates.recount(rounds, thumb, unknown);
                    }
                    answer(rounds, offer, policy.intent(rounds, &knowledge.estimates, chair))
                }
                LaneBot::Forgetful { thumb, .. } => {
                    let under = offer.is_drawn.then_some(offer.under);
                    answer(rounds, offer, knowledge.forgetful(rounds, thumb, chair, under).0)
                }
            };
            accepts |= lanes & wants;
            aim.slot = lanes.select(its_aim.slot, aim.slot);
            aim.peek_slot = lanes.select(its_aim.peek_slot, aim.peek_slot);
            aim.target = lanes.select(its_aim.target, aim.target);
        }
        accepts
    }

    /// The lanes among those `open` in which the chair knocks.
    #[inline(always)]
    pub(super) fn knocks<S: Simd>(
        &mut self,
        rounds: &Rounds<S>,
        knowledge: &mut Knowledge<S>,
        chair: usize,
        open: mask8x64<S>,
    ) -> mask8x64<S> {
        if let Some(recall) = &mut knowledge.recall {
            recall.take_in(&mut self.chairs, chair, open);
        }
        let mut knocks = open & !open;
        for seating in &self.chairs.seatings {
            let lanes = seating.among(rounds.simd, chair, open);
            if !lanes.any_true() {
                continue;
            }
            let wants = match seating.bot {
                LaneBot::Random => {
                    random::knocks(rounds.simd, &mut self.chairs.generators[chair], lanes)
                }
                LaneBot::Policy(policy) => {
                    if let LanePolicy::Thumb(thumb) = &policy {
                        let unknown = self.stocks.unseen_mean(rounds, chair);
                        knowledge.estimates.recount(rounds, thumb, unknown);
                    }
                    policy.knocks(rounds, &knowledge.estimates, chair)
                }
                LaneBot::Forgetful { thumb, .. } => {
                    knowledge.forgetful(rounds, thumb, chair, None).1
                }
            };
            knocks |= lanes & wants;
        }
        knocks
    }
}

/// Where a seat with this `intent` accepts `offer`, and its aim.
#[inline(always)]
fn answer<S: Simd>(
    rounds: &Rounds<S>,
    offer: &Offer<S>,
    intent: Intent<S>,
) -> (mask8x64<S>, Aim<S>) {
    let wants = match offer.is_drawn {
        true => intent.wants(rounds.top, offer.first) | offer.forced,
        false => rounds.top.simd_lt(intent.takes_below),
    };
    (wants, intent.aim)
}
