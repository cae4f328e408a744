//! The bots that have a version for whole tables in lanes.

use cardlab_engine::beaver_gang::BeaverGang;

use super::lane_policies::LanePolicy;
use crate::api::Random;
use crate::games::beaver_gang::heuristic::Heuristic;
use crate::games::beaver_gang::memory::{Forgetful, Memory, Thumb};
use crate::roster::BotFactory;

#[derive(Clone, Copy)]
pub(super) enum LaneBot {
    Random,
    Policy(LanePolicy),
    Forgetful { thumb: Thumb, recall: f64 },
}

impl LaneBot {
    pub fn of(bot: &BotFactory<BeaverGang>) -> Option<Self> {
        let random = bot.in_lanes::<Random>().map(|_| Self::Random);
        let heuristic = bot.in_lanes::<Heuristic>().map(|bot| LanePolicy::Heuristic(*bot));
        let memory = bot.in_lanes::<Memory>().map(|bot| LanePolicy::Thumb(bot.thumb));
        let forgetful = bot
            .in_lanes::<Forgetful>()
            .map(|&Forgetful { thumb, recall, .. }| Self::Forgetful { thumb, recall });
        heuristic.or(memory).map(Self::Policy).or(random).or(forgetful)
    }

    /// Its chance of remembering a card, if it may forget any.
    #[inline(always)]
    pub fn recall(&self) -> Option<f64> {
        match *self {
            Self::Forgetful { recall, .. } => Some(recall),
            _ => None,
        }
    }
}
