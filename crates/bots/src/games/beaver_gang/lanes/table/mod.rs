//! Tables of `random`, `heuristic` and `memory`, with a game in each lane.

mod decisions;
mod playouts;

use std::sync::atomic::AtomicBool;

use cardlab_engine::beaver_gang::{BeaverGang, Knock, MAX_SEATS, Slot};
use cardlab_engine::{Game, PerSeat, RoundLength};
use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x64, u8x64};

use self::decisions::Knowledge;
use super::bot::LaneBot;
use super::lane_policies::Estimates;
use super::offer::Offer;
use super::recall::Recall;
use super::stocks::Stocks;
use super::{Aim, DRAW_TWICE, NOBODY, Rounds, know};
use crate::dispatch;
use crate::games::beaver_gang::memory::Thumb;
use crate::games::beaver_gang::worlds::sampler::{Bytes, LANES};
use crate::roster::BotFactory;
use crate::table::{
    Chairs, LaneTable, Outcome, RoundOutcome, Ticket, each_lane, first_lanes, play_rounds,
};

pub(crate) struct Tables {
    game: BeaverGang,
    level: Level,
    thumb: Thumb,
    chairs: Chairs<LaneBot>,
    stocks: Stocks,
}

/// How the rounds ended.
struct Endings<S: Simd> {
    knocker: u8x64<S>,
    /// The turns up to the knock.
    turns: [u16; LANES],
    /// Where a move was not legal.
    faults: mask8x64<S>,
}

impl LaneTable for Tables {
    fn play(&mut self, tickets: &[Ticket], stop: &AtomicBool, outcomes: &mut [Outcome]) {
        self.chairs.sit_down(&self.game, tickets);
        play_rounds(
            self.game.rounds(),
            stop,
            outcomes,
            |round, outcomes| dispatch!(wide self.level, simd => self.play_round(simd, tickets, round, outcomes)),
        );
    }
}

impl Tables {
    /// It is `None` unless each of `bots` has a version for lanes.
    pub fn new(game: &BeaverGang, bots: &[&BotFactory<BeaverGang>], level: Level) -> Option<Self> {
        know(game).then_some(())?;
        Some(Self {
            game: *game,
            level,
            thumb: Thumb::new(game, game.pack()),
            chairs: Chairs::new(bots, LaneBot::of)?,
            stocks: Stocks::new(game),
        })
    }

    /// Whether any bot is below full recall. It can then not take a round up midway.
    pub fn is_forgetful(&self) -> bool {
        self.chairs.seatings.iter().any(|seating| seating.bot.recall().is_some())
    }

    /// Adds a round to each outcome, and returns a bit for each in which a move was not legal.
    #[inline(always)]
    fn play_round<S: Simd>(
        &mut self,
        simd: S,
        tickets: &[Ticket],
        round: usize,
        outcomes: &mut [Outcome],
    ) -> u64 {
        let players = self.game.players();
        let lanes = mask8x64::from_bitmask(simd, first_lanes(tickets.len()));
        let mut rounds = self.stocks.deal(simd, tickets, &self.chairs.origins, round);
        let recall = self.is_forgetful().then(
            #[inline(always)]
            || Recall::dealt(simd, &self.game, &mut self.chairs),
        );
        let nobody = rounds.splat(NOBODY.into());
        let endings = self.play_turns(&mut rounds, recall, round % players, 0, nobody, lanes);
        let sums = self.score(&rounds, endings.knocker, lanes);
        let starter = round % players;
        for (lane, outcome) in outcomes.iter_mut().enumerate().take(LANES) {
            let origin = self.chairs.origins[lane];
            let knock = usize::from(endings.turns[lane]);
            let hit_limit = self.game.knock_after(knock) == Knock::Forced;
            let turns = (knock + players - 1) as u32;
            let offers = knock + usize::from(!hit_limit) - self.game.first_knock();
            outcome.rounds.push(RoundOutcome {
                first: origin.ahead(starter, players),
                phase: self.game.phase(round),
                scores: PerSeat::new(players),
                length: RoundLength::new(turns, hit_limit),
                moves: turns + self.stocks.draws(lane) + offers as u32,
            });
            for (chair, sums) in sums.iter().enumerate().take(players) {
                outcome.rounds[round].scores[origin.ahead(chair, players)] = sums[lane].into();
            }
        }
        endings.faults.to_bitmask()
    }

    /// Plays on from the turn of `chair`, which follows so many `turns`.
    #[inline(always)]
    fn play_turns<S: Simd>(
        &mut self,
        rounds: &mut Rounds<S>,
        recall: Option<Recall<S>>,
        mut chair: usize,
        mut turns: usize,
        knocker: u8x64<S>,
        mut playing: mask8x64<S>,
    ) -> Endings<S> {
        let none = playing & !playing;
        let mut knowledge = Knowledge { estimates: Estimates::new(rounds, &self.thumb), recall };
        self.stocks.reshuffled = 0;
        let mut endings = Endings { knocker, turns: [0; LANES], faults: none };

        while playing.any_true() {
            endings.faults |= self.take_turn(rounds, &mut knowledge, chair, playing);
            turns += 1;
            let open = playing & endings.knocker.simd_eq(NOBODY);
            let knocks = match self.game.knock_after(turns) {
                Knock::Forced => open,
                Knock::Barred => none,
                Knock::Offered => self.knocks(rounds, &mut knowledge, chair, open),
            };
            each_lane(knocks.to_bitmask()).for_each(|lane| endings.turns[lane] = turns as u16);
            endings.knocker = knocks.select(rounds.splat(chair), endings.knocker);
            chair = rounds.left(chair);
            playing &= endings.knocker.simd_ne(chair as u8);
        }
        endings
    }

    /// Returns the lanes in which a move was not legal.
    #[inline(always)]
    fn take_turn<S: Simd>(
        &mut self,
        rounds: &mut Rounds<S>,
        knowledge: &mut Knowledge<S>,
        chair: usize,
        lanes: mask8x64<S>,
    ) -> mask8x64<S> {
        let none = lanes & !lanes;
        let mut offer =
            Offer { chair, lanes, is_drawn: false, under: rounds.top, first: none, forced: none };
        let mut aim = Aim { slot: rounds.top, peek_slot: rounds.top, target: rounds.top };
        let mut takes = none;
        let mut uses = none;
        let mut faults = none;
        loop {
            let accepts = self.decide(rounds, knowledge, &offer, &mut aim);
            faults |= offer.refuses(rounds, accepts, &aim);
            if offer.is_drawn {
                if let Some(recall) = &mut knowledge.recall {
                    recall.note_covered(offer.under, offer.lanes);
                }
                let again = accepts & rounds.top.simd_eq(DRAW_TWICE);
                let second = offer.first & !accepts;
                uses |= accepts & !again;
                offer.first = again;
                offer.forced = if self.game.may_discard_second() { none } else { second };
                offer.lanes = again | second;
            } else {
                takes = accepts;
                offer.lanes &= !takes;
                offer.is_drawn = true;
            }
            if !offer.lanes.any_true() {
                let (takes, uses) = (takes & !faults, uses & !faults);
                if let Some(recall) = &mut knowledge.recall {
                    recall.note_turn(chair, rounds.effects(takes, uses), &aim);
                }
                rounds.settle(chair, takes, uses, &aim);
                return faults;
            }
            let cards = self.stocks.draw::<S, false>(rounds, offer.lanes);
            if let Some(recall) = &mut knowledge.recall {
                recall.note_reshuffle(std::mem::take(&mut self.stocks.reshuffled));
            }
            offer.under = rounds.top;
            rounds.top = offer.lanes.select(cards, rounds.top);
        }
    }

    /// Each chair's sum, once its specials are replaced, from the knocker on.
    #[inline(always)]
    fn score<S: Simd>(
        &mut self,
        rounds: &Rounds<S>,
        knocker: u8x64<S>,
        lanes: mask8x64<S>,
    ) -> [Bytes; MAX_SEATS] {
        let mut sums = [[0; LANES]; MAX_SEATS];
        for is_wrapped in [false, true] {
            for (chair, sums) in sums.iter_mut().enumerate().take(rounds.players) {
                let is_before = knocker.simd_gt(chair as u8);
                let lanes = lanes & if is_wrapped { is_before } else { !is_before };
                let mut sum = rounds.splat(0);
                let mut specials = sum;
                for &card in &rounds.cards[Slot::NUM * chair..][..Slot::NUM] {
                    sum = card.simd_le(9).select(sum + card, sum);
                    specials = card.simd_le(9).select(specials, specials + 1);
                }
                let mut drawing = lanes & specials.simd_ne(0);
                while drawing.any_true() {
                    let card = self.stocks.draw::<S, true>(rounds, drawing);
                    let stays = drawing & card.simd_le(9);
                    sum = stays.select(sum + card, sum);
                    specials = stays.select(specials - 1, specials);
                    drawing &= specials.simd_ne(0);
                }
                lanes.select(sum, u8x64::from_slice(rounds.simd, sums)).store_slice(sums);
            }
        }
        sums
    }
}
