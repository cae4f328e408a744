//! Tables of `random`, `heuristic`, `memory` and `mc`, with a game in each lane.

use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, MAX_SEATS};
use cardlab_engine::{Game, PerSeat, Rng, RoundLength, Seat, cut, round_chance};
use fearless_simd::prelude::*;
use fearless_simd::{Level, i32x16, mask32x16};

use super::deals::Deals;
use super::memory::MemoryLanes;
use super::questions::{VECTORS, answer};
use super::round::{Round, Won, turn};
use super::searchers::Searchers;
use super::{Cards, HeuristicLanes, LANES, LanePolicy, MAX_HAND, is_empty, is_single, legal, nth};
use crate::api::Random;
use crate::dispatch;
use crate::games::catching_farmers::heuristic::Heuristic;
use crate::games::catching_farmers::mc::MonteCarlo;
use crate::games::catching_farmers::memory::Memory;
use crate::roster::BotFactory;
use crate::table::{LaneTable, Outcome, RoundOutcome, Ticket, each_lane, first_lanes};

#[derive(Clone, Copy, PartialEq)]
enum LaneBot {
    Heuristic,
    Memory,
    Random,
    Searcher,
}

impl LaneBot {
    const NUM: usize = 4;

    fn of(bot: &BotFactory<CatchingFarmers>) -> Option<Self> {
        let heuristic = bot.in_lanes::<Heuristic>().map(|_| Self::Heuristic);
        let memory = bot.in_lanes::<Memory>().map(|_| Self::Memory);
        let random = bot.in_lanes::<Random>().map(|_| Self::Random);
        let searcher = bot.in_lanes::<MonteCarlo>().filter(|bot| bot.has_lanes());
        heuristic.or(memory).or(random).or(searcher.map(|_| Self::Searcher))
    }
}

pub(crate) fn seat(
    game: &CatchingFarmers,
    bots: &[&BotFactory<CatchingFarmers>],
    level: Level,
) -> Option<Box<dyn LaneTable>> {
    super::know(game).then_some(())?;
    let lane_bots: Vec<_> = bots.iter().map(|bot| LaneBot::of(bot)).collect::<Option<_>>()?;
    let mut seated = [false; LaneBot::NUM];
    lane_bots.iter().for_each(|&lane_bot| seated[lane_bot as usize] = true);
    Some(Box::new(Tables {
        game: *game,
        level,
        lane_bots,
        seated,
        seatings: Default::default(),
        rollers: Vec::new(),
        searchers: Searchers::new(bots),
    }))
}

struct Tables {
    game: CatchingFarmers,
    level: Level,
    /// By player.
    lane_bots: Vec<LaneBot>,
    /// Whether any player is each [`LaneBot`].
    seated: [bool; LaneBot::NUM],
    seatings: [Seating; VECTORS],
    rollers: Vec<Roller>,
    searchers: Searchers,
}

/// A vector of games, by seat.
#[derive(Default)]
struct Seating {
    first_dealers: [i32; LANES],
    lane_bots: [[u32; LANES]; MAX_SEATS],
    deals: Deals,
    /// The top 24 bits of `random`'s draws in a round, by the size of its hand less one.
    rolls: [[[u32; LANES]; MAX_SEATS]; MAX_HAND],
}

/// A seat of `random`.
struct Roller {
    game: usize,
    seat: usize,
    rng: Rng,
}

/// A round of each game of a [`Seating`].
#[derive(Clone, Copy)]
struct Play<S: Simd, const N: usize> {
    round: Round<S, N>,
    memory: MemoryLanes<S, N>,
    /// By seat.
    dealt: [Cards<S>; N],
    taken: [Cards<S>; N],
    /// The cards that were dealt to the seats of each [`LaneBot`].
    held_by: [Cards<S>; LaneBot::NUM],
    doubt: mask32x16<S>,
}

impl<S: Simd, const N: usize> Play<S, N> {
    #[inline(always)]
    fn new(simd: S, game: &CatchingFarmers, round: usize, seating: &Seating) -> Self {
        let none = Cards::splat(simd, 0);
        let dealt = seating.deals.hands::<S, N>(simd);
        let leader = i32x16::from_slice(simd, &seating.first_dealers) + ((round + 1) % N) as i32;
        let leader = leader.simd_ge(N as i32).select(leader - N as i32, leader);
        let mut hands = dealt;
        for steps in [1, 2, 4] {
            if steps < N {
                turn(&mut hands, steps, (leader & steps as i32).simd_eq(0));
            }
        }
        let mut held_by = [none; LaneBot::NUM];
        for (lane_bot, held) in held_by.iter_mut().enumerate() {
            for (hand, lane_bots) in dealt.iter().zip(&seating.lane_bots) {
                *held |=
                    Cards::from_slice(simd, lane_bots).simd_eq(lane_bot as u32).select(*hand, none);
            }
        }
        Self {
            round: Round::new(hands),
            memory: MemoryLanes::new(game, game.is_minus(round), leader),
            dealt,
            taken: [none; N],
            held_by,
            doubt: mask32x16::splat(simd, false),
        }
    }

    #[inline(always)]
    fn holds(&self, lane_bot: LaneBot, hand: Cards<S>) -> mask32x16<S> {
        !is_empty(self.held_by[lane_bot as usize] & hand)
    }

    #[inline(always)]
    fn award(&mut self, won: &Won<S>) {
        for (taken, &dealt) in self.taken.iter_mut().zip(&self.dealt) {
            *taken |= won.by(dealt);
        }
    }

    /// `random`'s card among the `legal` ones.
    #[inline(always)]
    fn roll(&mut self, seating: &Seating, size: usize, legal: Cards<S>) -> Cards<S> {
        let mut roll = legal;
        for (&dealt, rolls) in self.dealt.iter().zip(&seating.rolls[size - 1]) {
            roll = is_empty(legal & dealt).select(roll, Cards::from_slice(legal.simd, rolls));
        }
        let product = roll * legal.count_ones();
        // This close to a whole number, the draw's other 40 bits could decide.
        let is_close = ((product + 8) & 0xff_ffff).bitcast::<i32x16<S>>().simd_le(8);
        self.doubt |= is_close & self.holds(LaneBot::Random, legal);
        nth(legal, product >> 24, size)
    }

    /// Each seat's points.
    #[inline(always)]
    fn scores(&self, game: &CatchingFarmers, minus: bool) -> [[i32; LANES]; N] {
        let sign = if minus { -1 } else { 1 };
        let mut scores = [[0; LANES]; N];
        for (scores, &taken) in scores.iter_mut().zip(&self.taken) {
            let mut sum = i32x16::splat(taken.simd, 0);
            for jack in CardSet::JACKS.iter().map(CardSet::from) {
                sum = is_empty(taken & jack.bits()).select(sum, sum + sign * game.worth(jack));
            }
            sum.store_slice(scores);
        }
        scores
    }
}

impl LaneTable for Tables {
    fn play(&mut self, tickets: &[Ticket], stop: &AtomicBool, outcomes: &mut [Outcome]) {
        outcomes.iter_mut().for_each(|outcome| outcome.rounds.clear());
        self.sit_down(tickets);
        let mut doubts = 0;
        for round in 0..self.game.rounds() {
            doubts |= dispatch!(wide self.level, simd => match self.game.players() {
                4 => self.play_round::<_, 4>(simd, tickets, round, stop, outcomes),
                _ => self.play_round::<_, 5>(simd, tickets, round, stop, outcomes),
            });
            if stop.load(Ordering::Relaxed) {
                doubts = u64::MAX;
                break;
            }
        }
        doubts |= self.searchers.faults;
        each_lane(doubts & first_lanes(tickets.len()))
            .for_each(|index| outcomes[index].rounds.clear());
    }
}

impl Tables {
    #[inline(always)]
    fn has(&self, lane_bot: LaneBot) -> bool {
        self.seated[lane_bot as usize]
    }

    fn sit_down(&mut self, tickets: &[Ticket]) {
        self.rollers.clear();
        for (game, ticket) in tickets.iter().enumerate() {
            let seating = &mut self.seatings[game / LANES];
            seating.first_dealers[game % LANES] = cut(&self.game, ticket.chance).index() as i32;
            for (seat, &player) in ticket.order.iter().enumerate() {
                let lane_bot = self.lane_bots[usize::from(player)];
                seating.lane_bots[seat][game % LANES] = lane_bot as u32;
                if lane_bot == LaneBot::Random {
                    let rng = ticket.bots.child(seat as u64).rng();
                    self.rollers.push(Roller { game, seat, rng });
                }
            }
        }
        if self.has(LaneBot::Searcher) {
            self.searchers.sit_down(&self.game, tickets);
        }
    }

    /// Makes the draws of a round: the deals, and one of `random`'s for each card, even a forced one.
    #[inline(always)]
    fn draw<const N: usize>(&mut self, tickets: &[Ticket], round: usize) {
        for (seating, tickets) in self.seatings.iter_mut().zip(tickets.chunks(LANES)) {
            for (lane, ticket) in tickets.iter().enumerate() {
                seating.deals.draw::<N>(lane, round_chance(ticket.chance, round));
            }
        }
        for Roller { game, seat, rng } in &mut self.rollers {
            for rolls in self.seatings[*game / LANES].rolls[..Card::NUM / N].iter_mut().rev() {
                rolls[*seat][*game % LANES] = (rng.bits() >> 40) as u32;
            }
        }
    }

    /// Adds a round to each outcome, and returns a bit for each game in which a move is in doubt.
    #[inline(always)]
    fn play_round<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        tickets: &[Ticket],
        round: usize,
        stop: &AtomicBool,
        outcomes: &mut [Outcome],
    ) -> u64 {
        self.draw::<N>(tickets, round);
        let minus = self.game.is_minus(round);
        let mut plays = Vec::with_capacity(VECTORS);
        for seating in &self.seatings[..tickets.len().div_ceil(LANES)] {
            plays.push(Play::<S, N>::new(simd, &self.game, round, seating));
        }
        let mut heuristic = HeuristicLanes { minus };
        for size in (2..=Card::NUM / N).rev() {
            for place in 0..N {
                let cards = self.choose(&mut plays, heuristic, size, place, tickets.len(), stop);
                for (play, &card) in plays.iter_mut().zip(&cards) {
                    play.doubt |= !play.round.trick(place).allows(play.round.hands[place], card);
                    play.round.lay(place, card, &mut heuristic);
                    if self.has(LaneBot::Memory) {
                        play.memory.hear(card, play.round.led);
                    }
                }
            }
            for play in &mut plays {
                let won = match self.has(LaneBot::Memory) {
                    true => play.round.gather(&mut play.memory),
                    false => play.round.gather(&mut heuristic),
                };
                play.award(&won);
            }
        }
        self.searchers.next_round();
        let mut doubts = 0;
        for (vector, outcomes) in outcomes.chunks_mut(LANES).enumerate() {
            let play = &mut plays[vector];
            play.award(&play.round.last_trick());
            let scores = play.scores(&self.game, minus);
            let dealers = &self.seatings[vector].first_dealers;
            for (lane, (outcome, &dealer)) in outcomes.iter_mut().zip(dealers).enumerate() {
                outcome.rounds.push(RoundOutcome {
                    first: Seat::new((dealer as usize + round) % N),
                    phase: self.game.phase(round),
                    scores: PerSeat::from_fn(N, |seat| scores[seat.index()][lane]),
                    length: RoundLength::new(Card::NUM as u32, false),
                    moves: Card::NUM as u32,
                });
            }
            doubts |= play.doubt.to_bitmask() << (LANES * vector);
        }
        doubts
    }

    /// The card of `place` in each of the `games`. The cheap bots choose in all lanes, and count
    /// where they hold the hand. The others are asked only where they have a choice.
    #[inline(always)]
    fn choose<S: Simd, const N: usize>(
        &mut self,
        plays: &mut [Play<S, N>],
        mut heuristic: HeuristicLanes,
        size: usize,
        place: usize,
        games: usize,
        stop: &AtomicBool,
    ) -> [Cards<S>; VECTORS] {
        let mut cards = [plays[0].taken[0]; VECTORS];
        let mut to_count = 0;
        let mut to_search = 0;
        for (vector, (play, card)) in plays.iter_mut().zip(&mut cards).enumerate() {
            let hand = play.round.hands[place];
            let trick = play.round.trick(place);
            let legal = legal(hand, trick);
            *card = legal;
            if self.has(LaneBot::Heuristic) {
                let choice = heuristic.choose(hand, size, trick);
                *card = play.holds(LaneBot::Heuristic, hand).select(choice, *card);
            }
            if self.has(LaneBot::Random) {
                let choice = play.roll(&self.seatings[vector], size, legal);
                *card = play.holds(LaneBot::Random, hand).select(choice, *card);
            }
            for (lane_bot, asked) in
                [(LaneBot::Memory, &mut to_count), (LaneBot::Searcher, &mut to_search)]
            {
                if self.has(lane_bot) {
                    let lanes = play.holds(lane_bot, hand) & !is_single(legal);
                    *asked |= lanes.to_bitmask() << (LANES * vector);
                }
            }
        }
        if to_count != 0 {
            let source = |vector: usize| (&plays[vector].round, &plays[vector].memory);
            answer(source, to_count & first_lanes(games), size, place, &mut cards);
        }
        if self.has(LaneBot::Searcher) {
            let cards = cards.iter_mut().flat_map(|cards| cards.as_mut_slice());
            self.searchers.play(cards, to_search, stop);
        }
        cards
    }
}
