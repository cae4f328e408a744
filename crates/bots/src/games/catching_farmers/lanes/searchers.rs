//! `mc` at a table in lanes. It fills the lanes with worlds of its own, so it is asked game by game.

use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, MAX_SEATS};
use cardlab_engine::{Match, PerSeat, Rng};

use crate::api::{Bot, Turn};
use crate::games::catching_farmers::mc::MonteCarlo;
use crate::roster::BotFactory;
use crate::table::Ticket;

pub(super) struct Searchers {
    /// By player. Each keeps nothing between decisions, and so serves all games.
    bots: Vec<Option<MonteCarlo>>,
    games: Vec<Followed>,
    /// A bit for each game in which a move was missing or not legal.
    pub faults: u64,
}

/// A game of the lanes by the plain rules, which give the views.
struct Followed {
    play: Match<CatchingFarmers>,
    order: PerSeat<u8>,
    rngs: [Rng; MAX_SEATS],
}

impl Searchers {
    pub fn new(bots: &[&BotFactory<CatchingFarmers>]) -> Self {
        let bots = bots.iter().map(|bot| bot.in_lanes::<MonteCarlo>().cloned()).collect();
        Self { bots, games: Vec::new(), faults: 0 }
    }

    pub fn sit_down(&mut self, game: &CatchingFarmers, tickets: &[Ticket]) {
        self.faults = 0;
        self.games.clear();
        self.games.extend(tickets.iter().map(|ticket| Followed {
            play: Match::new(*game, ticket.chance, |_| {}),
            order: ticket.order,
            rngs: std::array::from_fn(|seat| ticket.bots.child(seat as u64).rng()),
        }));
    }

    /// Chooses the entry of `cards` for each game in `to_search`, and follows all of them.
    pub fn play<'a>(
        &mut self,
        cards: impl Iterator<Item = &'a mut u32>,
        to_search: u64,
        stop: &AtomicBool,
    ) {
        for (index, (game, card)) in self.games.iter_mut().zip(cards).enumerate() {
            if to_search >> index & 1 == 1 && !stop.load(Ordering::Relaxed) {
                *card = game.search(&mut self.bots).map_or(0, CardSet::bits);
            }
            let card = CardSet::from_bits(*card).lowest();
            let is_legal = card.is_some_and(|card| game.play.try_play(card, |_| {}).is_ok());
            self.faults |= u64::from(!is_legal) << index;
        }
    }

    /// Deals again, once only the forced cards of the last trick are left.
    pub fn next_round(&mut self) {
        for Followed { play, .. } in &mut self.games {
            while let Some(card) = play.to_act().and_then(|_| play.legal().lowest()) {
                play.play(card, |_| {});
            }
            play.next_round(|_| {});
        }
    }
}

impl Followed {
    fn search(&mut self, bots: &mut [Option<MonteCarlo>]) -> Option<CardSet> {
        let turn = Turn::of(&self.play)?;
        let bot = bots[usize::from(self.order[turn.seat])].as_mut()?;
        bot.choose(&turn, &mut self.rngs[turn.seat.index()]).ok().map(CardSet::from)
    }
}
