//! The exact best reply to a table of one deterministic bot, for one hand.
//!
//! The search walks the tree of what the replying seat sees. At each node it keeps, for each other
//! seat, the hands with which the bot would have played as it did. A bot's choice depends on its
//! own hand alone, so it is asked once for each hand, not once for each deal.

mod deals;
mod endings;
mod lines;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, State, View};
use cardlab_engine::{Game, PerSeat, Rng, Seat};
use fearless_simd::Level;

use self::deals::Deals;
use self::endings::{Endings, LaneBot, Sums, can_win_a_trick};
use super::heuristic::Heuristic;
use super::lanes::memory::choose_for_each;
use super::mc::are_alike;
use super::memory::Memory;
use crate::api::Policy;
use crate::roster::{BotFactory, Hand};
use crate::search::vectors;

/// Where a hand has the index of the card that the bot has played from it.
const CARD_SHIFT: u32 = 27;

pub(super) fn deals(game: &CatchingFarmers) -> i64 {
    let size = Card::NUM / game.players();
    let hands = |seats: usize| CardSet::from_bits((1 << (seats * size)) - 1).subsets(size).len();
    (1..game.players()).map(|seats| hands(seats) as i64).product()
}

pub(super) fn gain(
    game: &CatchingFarmers,
    bot: &BotFactory<CatchingFarmers>,
    mut hand: Hand,
    stop: &AtomicBool,
) -> Option<i64> {
    let state = game.deal(hand.round, Seat::new(0), Rng::new(hand.chance.bits()), |_| {});
    let view = game.view(&state, Seat::new(hand.position));
    let level = vectors::level();
    let sums = match (bot.in_lanes::<Heuristic>(), bot.in_lanes::<Memory>()) {
        _ if !super::lanes::know(game) => solve(game, &bot.rollout()?, None, &view, stop),
        (Some(heuristic), _) => {
            solve(game, heuristic, Some((LaneBot::Heuristic, level)), &view, stop)
        }
        (_, Some(memory)) => solve(game, memory, Some((LaneBot::Memory, level)), &view, stop),
        _ => solve(game, &bot.rollout()?, None, &view, stop),
    };
    (!stop.load(Ordering::Relaxed)).then_some(sums.best - sums.own)
}

/// Solves the rest of the round, over all worlds that `view` allows.
fn solve(
    game: &CatchingFarmers,
    policy: &impl Policy<CatchingFarmers>,
    lane_bot: Option<(LaneBot, Level)>,
    view: &View,
    stop: &AtomicBool,
) -> Sums {
    let mut hands = Vec::new();
    let voids = view.voids();
    let lists = PerSeat::from_fn(view.players(), |seat| {
        let start = hands.len() as u32;
        match seat == view.seat() {
            true => hands.push(view.hand()),
            false => hands.extend((view.unseen() - voids[seat]).subsets(view.hand_size(seat))),
        }
        (start, hands.len() as u32)
    });
    let seat = view.seat();
    let chosen = Vec::new();
    let deals = Deals::new(seat, view.players());
    let endings = lane_bot.map(|(lane_bot, level)| Endings::new(game, lane_bot, level, view));
    let mut solver = Solver {
        game,
        policy,
        lane_bot,
        endings,
        stop,
        seat,
        is_usual: true,
        hands,
        lists,
        chosen,
        deals,
    };
    solver.node(&State::from_view_unchecked(view, &[]), view.hand(), view.unseen())
}

/// The search has views with supposed hands, and no whole state to ask.
#[inline(always)]
fn legal(view: &View) -> CardSet {
    (view.hand() & view.suit_led()).or(view.hand())
}

struct Solver<'a, P> {
    game: &'a CatchingFarmers,
    policy: &'a P,
    lane_bot: Option<(LaneBot, Level)>,
    endings: Option<Endings>,
    stop: &'a AtomicBool,
    seat: Seat,
    /// Whether the seat has played as the bot would, on the way to the present node.
    is_usual: bool,
    /// A stack of lists of hands. A list may still hold hands with a card that has since been
    /// played by another seat; those are skipped.
    hands: Vec<CardSet>,
    lists: PerSeat<(u32, u32)>,
    /// Scratch space: the hands of one list, each with the bot's card above it.
    chosen: Vec<u32>,
    deals: Deals,
}

impl<P: Policy<CatchingFarmers>> Solver<'_, P> {
    #[inline(always)]
    fn choice(&self, view: &View) -> Card {
        self.policy.act(self.game, view, legal(view), &mut Rng::new(0))
    }

    /// The most points that the seat can still gain in a deal, while `others` are in play too.
    fn most(&self, view: &View, others: CardSet) -> i64 {
        if view.is_minus() { 0 } else { self.game.worth(view.hand() | others).into() }
    }

    /// `table` has only the public part of a state. `unseen` are the other seats' cards.
    fn node(&mut self, table: &State, hand: CardSet, unseen: CardSet) -> Sums {
        let view = self.game.view(table, self.seat).supposing(self.seat, hand);
        let Some(seat) = self.game.to_act(table) else { return Sums { deals: 1, best: 0, own: 0 } };
        if view.trick_len() == 0 {
            if self.stop.load(Ordering::Relaxed) {
                return Sums::default();
            } else if self.game.worth(hand | unseen) == 0
                || !can_win_a_trick(hand, unseen, seat == self.seat)
            {
                let mut deals = 0;
                self.deals(&view, unseen, |_| deals += 1);
                return Sums { deals, best: 0, own: 0 };
            } else if hand.len() == 1 {
                return self.last_trick(&view, unseen);
            } else if let Some(mut endings) = self.endings.take_if(|_| !view.played().is_empty()) {
                self.deals(&view, unseen, |hands| endings.add(hands));
                let most = self.most(&view, unseen);
                return self.endings.insert(endings).solve(&view, most, self.is_usual);
            }
        }
        if seat == self.seat {
            self.reply(table, &view, unseen)
        } else {
            self.others_play(table, &view, seat, unseen)
        }
    }

    #[inline(always)]
    fn after(&mut self, table: &State, view: &View, card: Card, unseen: CardSet) -> Sums {
        let mut next = *table;
        self.game.play_unchecked(&mut next, card, |_| {});
        let gained =
            i64::from(self.game.view(&next, self.seat).points(self.seat) - view.points(self.seat));
        let sums = self.node(&next, view.hand() - card.into(), unseen - card.into());
        Sums {
            deals: sums.deals,
            best: sums.best + gained * sums.deals,
            own: sums.own + gained * sums.deals,
        }
    }

    fn reply(&mut self, table: &State, view: &View, unseen: CardSet) -> Sums {
        let usual = self.choice(view);
        let mut sums = self.after(table, view, usual, unseen);
        let in_play = unseen | view.trick();
        let mut tried = CardSet::from(usual);
        let most = self.most(view, in_play);
        let was_usual = std::mem::replace(&mut self.is_usual, false);
        for card in (legal(view) - tried).iter() {
            // `heuristic` cannot tell such cards apart, but another bot may.
            let is_repeat = matches!(self.lane_bot, Some((LaneBot::Heuristic, _)))
                && tried.iter().any(|other| are_alike(card, other, in_play));
            if sums.best < most * sums.deals && !is_repeat {
                sums.best = sums.best.max(self.after(table, view, card, unseen).best);
            }
            tried |= card.into();
        }
        self.is_usual = was_usual;
        sums
    }

    /// Fills `chosen` for the hands that `seat` can still hold.
    #[inline(always)]
    fn ask(&mut self, view: &View, seat: Seat, unseen: CardSet) {
        let (start, end) = self.lists[seat];
        let hands = self.hands[start as usize..end as usize].iter();
        let hands = hands.filter(|&&hand| (hand - unseen).is_empty());
        let entry = |hand: u32, card: u32| card.trailing_zeros() << CARD_SHIFT | (hand ^ card);
        let mut chosen = std::mem::take(&mut self.chosen);
        chosen.clear();
        if let Some((LaneBot::Memory, level)) = self.lane_bot {
            chosen.extend(hands.map(|hand| hand.bits()));
            choose_for_each(level, self.game, view, &mut chosen, entry);
        } else {
            let card = |hand| CardSet::from(self.choice(&view.supposing(seat, hand)));
            chosen.extend(hands.map(|&hand| entry(hand.bits(), card(hand).bits())));
        }
        self.chosen = chosen;
    }

    fn others_play(&mut self, table: &State, view: &View, seat: Seat, unseen: CardSet) -> Sums {
        let list = self.lists[seat];
        let base = self.hands.len();
        // A counting sort of the seat's hands by the card that the bot plays from them.
        let mut ends = [0u32; 32];
        let mut cards = CardSet::EMPTY;
        self.ask(view, seat, unseen);
        for &entry in &self.chosen {
            ends[entry as usize >> CARD_SHIFT] += 1;
            cards |= CardSet::from_bits(1 << (entry >> CARD_SHIFT));
        }
        let mut start = base as u32;
        for card in cards.iter() {
            start += std::mem::replace(&mut ends[card.index()], start);
        }
        self.hands.resize(start as usize, CardSet::EMPTY);
        for &entry in &self.chosen {
            let end = &mut ends[entry as usize >> CARD_SHIFT];
            self.hands[*end as usize] = CardSet::from_bits(entry);
            *end += 1;
        }

        let mut sums = Sums::default();
        let mut start = base as u32;
        for card in cards.iter() {
            self.lists[seat] = (start, ends[card.index()]);
            start = ends[card.index()];
            let part = self.after(table, view, card, unseen);
            sums = Sums {
                deals: sums.deals + part.deals,
                best: sums.best + part.best,
                own: sums.own + part.own,
            };
        }
        self.lists[seat] = list;
        self.hands.truncate(base);
        sums
    }

    /// Calls `visit` for each deal that is left, at the start of a trick.
    fn deals(&mut self, view: &View, unseen: CardSet, visit: impl FnMut(&PerSeat<CardSet>)) {
        let list = |seat| &self.hands[self.lists[seat].0 as usize..self.lists[seat].1 as usize];
        let mut hands = PerSeat::new(view.players());
        hands[self.seat] = view.hand();
        self.deals.for_each(list, unseen, hands, visit);
    }

    fn last_trick(&mut self, view: &View, unseen: CardSet) -> Sums {
        let mut deals = 0;
        let mut wins = 0;
        let leader = view.leader();
        let own = view.hand().lowest().unwrap_or_default();
        let is_highest = (own.above() & unseen).is_empty();
        self.deals(view, unseen, |hands| {
            deals += 1;
            wins += i64::from(is_highest && !(hands[leader] & own.suit().cards()).is_empty());
        });
        let points = wins
            * i64::from(self.game.worth(view.hand() | unseen))
            * if view.is_minus() { -1 } else { 1 };
        Sums { deals, best: points, own: points }
    }
}
