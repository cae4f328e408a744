//! Tables of `random`, `heuristic` and `memory`, with a game in each lane.
//!
//! A *chair* counts from the first round's starter, so one chair starts a round in all lanes.

mod playouts;

use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::beaver_gang::{BeaverGang, Knock, MAX_SEATS, Slot};
use cardlab_engine::{Game, PerSeat, Rng, RoundLength, Seat, cut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x64, u8x64};

use super::lane_policies::{Estimates, LanePolicy};
use super::offer::Offer;
use super::random::RandomLanes;
use super::stocks::Stocks;
use super::{Aim, DRAW_TWICE, NOBODY, Rounds, know};
use crate::api::Random;
use crate::dispatch;
use crate::games::beaver_gang::heuristic::Heuristic;
use crate::games::beaver_gang::memory::{Memory, Thumb};
use crate::games::beaver_gang::worlds::sampler::{Bytes, LANES};
use crate::roster::BotFactory;
use crate::table::{LaneTable, Outcome, RoundOutcome, Ticket, each_lane, first_lanes};

/// One of the table's bots, as it plays in lanes.
struct LaneBot {
    /// `random` has none.
    lane_policy: Option<LanePolicy>,
    /// By chair, a bit for each lane in which it sits there.
    lanes: [u64; MAX_SEATS],
}

pub(crate) struct Tables {
    game: BeaverGang,
    level: Level,
    thumb: Thumb,
    lane_bots: Vec<LaneBot>,
    /// For each player, an index into `lane_bots`.
    lineup: Vec<usize>,
    /// The seat of each lane's chair 0.
    origins: [Seat; LANES],
    random: RandomLanes,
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
        self.sit_down(tickets);
        outcomes.iter_mut().for_each(|outcome| outcome.rounds.clear());
        let mut doubts = 0;
        for round in 0..self.game.rounds() {
            if stop.load(Ordering::Relaxed) {
                doubts = u64::MAX;
                break;
            }
            doubts |=
                dispatch!(wide self.level, simd => self.play_round(simd, tickets, round, outcomes));
        }
        each_lane(doubts & first_lanes(tickets.len()))
            .for_each(|lane| outcomes[lane].rounds.clear());
    }
}

impl Tables {
    /// It is `None` unless each of `bots` has a version for lanes.
    pub fn new(game: &BeaverGang, bots: &[&BotFactory<BeaverGang>], level: Level) -> Option<Self> {
        know(game).then_some(())?;
        let thumb = Thumb::new(game, game.pack());
        let mut lane_bots = Vec::<LaneBot>::new();
        let mut lineup = Vec::new();
        for (player, bot) in bots.iter().enumerate() {
            let heuristic =
                bot.in_lanes::<Heuristic>().map(|bot| Some(LanePolicy::Heuristic(*bot)));
            let memory = bot.in_lanes::<Memory>().map(|bot| Some(LanePolicy::Thumb(bot.thumb)));
            let lane_policy = heuristic.or(memory).or(bot.in_lanes::<Random>().map(|_| None))?;
            let same = bots[..player].iter().position(|other| other.settings == bot.settings);
            lineup.push(same.map_or(lane_bots.len(), |other| lineup[other]));
            lane_bots
                .extend(same.is_none().then_some(LaneBot { lane_policy, lanes: [0; MAX_SEATS] }));
        }
        Some(Self {
            game: *game,
            level,
            thumb,
            lane_bots,
            lineup,
            origins: [Seat::default(); LANES],
            random: RandomLanes::new(),
            stocks: Stocks::new(game),
        })
    }

    fn sit_down(&mut self, tickets: &[Ticket]) {
        self.lane_bots.iter_mut().for_each(|lane_bot| lane_bot.lanes.fill(0));
        for (lane, ticket) in tickets.iter().enumerate() {
            let rng = |seat: Seat| ticket.bots.child(seat.index() as u64).rng();
            self.fill_lane(lane, cut(&self.game, ticket.chance), &ticket.order, rng);
        }
    }

    /// Seats the players of `order` in a `lane` whose chair 0 is the seat `origin`.
    #[inline(always)]
    fn fill_lane(
        &mut self,
        lane: usize,
        origin: Seat,
        order: &PerSeat<u8>,
        rng: impl Fn(Seat) -> Rng,
    ) {
        let players = self.game.players();
        self.origins[lane] = origin;
        for seat in Seat::all(players) {
            let chair = seat.distance_from(origin, players);
            let lane_bot = &mut self.lane_bots[self.lineup[usize::from(order[seat])]];
            lane_bot.lanes[chair] |= 1 << lane;
            if lane_bot.lane_policy.is_none() {
                self.random.sit_down(lane, origin, chair, rng(seat));
            }
        }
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
        let mut rounds = self.stocks.deal(simd, tickets, &self.origins, round);
        let nobody = rounds.splat(NOBODY.into());
        let endings = self.play_turns(&mut rounds, round % players, 0, nobody, lanes);
        let sums = self.score(&rounds, endings.knocker, lanes);
        let starter = round % players;
        for (lane, outcome) in outcomes.iter_mut().enumerate().take(LANES) {
            let origin = self.origins[lane];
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
        mut chair: usize,
        mut turns: usize,
        knocker: u8x64<S>,
        mut playing: mask8x64<S>,
    ) -> Endings<S> {
        let none = playing & !playing;
        let mut estimates = Estimates::new(rounds, &self.thumb);
        let mut endings = Endings { knocker, turns: [0; LANES], faults: none };

        while playing.any_true() {
            endings.faults |= self.take_turn(rounds, &mut estimates, chair, playing);
            turns += 1;
            let open = playing & endings.knocker.simd_eq(NOBODY);
            let knocks = match self.game.knock_after(turns) {
                Knock::Forced => open,
                Knock::Barred => none,
                Knock::Offered => self.knocks(rounds, &mut estimates, chair, open),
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
        estimates: &mut Estimates<S>,
        chair: usize,
        lanes: mask8x64<S>,
    ) -> mask8x64<S> {
        let none = lanes & !lanes;
        let mut offer = Offer { chair, lanes, is_drawn: false, first: none, forced: none };
        let mut aim = Aim { slot: rounds.top, peek_slot: rounds.top, target: rounds.top };
        let mut takes = none;
        let mut uses = none;
        let mut faults = none;
        loop {
            let accepts = self.decide(rounds, estimates, &offer, &mut aim);
            faults |= offer.refuses(rounds, accepts, &aim);
            if offer.is_drawn {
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
                rounds.settle(chair, takes & !faults, uses & !faults, &aim);
                return faults;
            }
            let cards = self.stocks.draw::<S, false>(rounds, offer.lanes);
            rounds.top = offer.lanes.select(cards, rounds.top);
        }
    }

    /// The lanes in which the bots accept `offer`. Those that they decide get their `aim`.
    #[inline(always)]
    fn decide<S: Simd>(
        &mut self,
        rounds: &Rounds<S>,
        estimates: &mut Estimates<S>,
        offer: &Offer<S>,
        aim: &mut Aim<S>,
    ) -> mask8x64<S> {
        let mut accepts = offer.lanes & !offer.lanes;
        for lane_bot in &self.lane_bots {
            let lanes =
                offer.lanes & mask8x64::from_bitmask(rounds.simd, lane_bot.lanes[offer.chair]);
            if !lanes.any_true() {
                continue;
            }
            let (wants, its_aim) = match &lane_bot.lane_policy {
                None => self.random.decide(rounds, &Offer { lanes, ..*offer }),
                Some(lane_policy) => {
                    if let LanePolicy::Thumb(thumb) = lane_policy {
                        estimates.recount(
                            rounds,
                            thumb,
                            self.stocks.unseen_mean(rounds, offer.chair),
                        );
                    }
                    let intent = lane_policy.intent(rounds, estimates, offer.chair);
                    let wants = match offer.is_drawn {
                        true => intent.wants(rounds.top, offer.first) | offer.forced,
                        false => rounds.top.simd_lt(intent.takes_below),
                    };
                    (wants, intent.aim)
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
    fn knocks<S: Simd>(
        &mut self,
        rounds: &Rounds<S>,
        estimates: &mut Estimates<S>,
        chair: usize,
        open: mask8x64<S>,
    ) -> mask8x64<S> {
        let mut knocks = open & !open;
        for lane_bot in &self.lane_bots {
            let lanes = open & mask8x64::from_bitmask(rounds.simd, lane_bot.lanes[chair]);
            if !lanes.any_true() {
                continue;
            }
            if let Some(LanePolicy::Thumb(thumb)) = &lane_bot.lane_policy {
                estimates.recount(rounds, thumb, self.stocks.unseen_mean(rounds, chair));
            }
            knocks |= lanes
                & match &lane_bot.lane_policy {
                    None => self.random.knocks(rounds.simd, chair, lanes),
                    Some(lane_policy) => lane_policy.knocks(rounds, estimates, chair),
                };
        }
        knocks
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
