//! The true draw piles of 64 rounds, which give the very cards of the plain rules.

use cardlab_engine::beaver_gang::{BeaverGang, Card, Counts, Pile, Place, Slot};
use cardlab_engine::{Game, Rng, Seat, round_chance};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u16x32};

use super::Rounds;
use crate::games::beaver_gang::memory::{BLIND_GUESS, POINT};
use crate::games::beaver_gang::worlds::sampler::{Bytes, LANES};
use crate::table::{Playout, Ticket, each_lane};

#[derive(Clone, Copy)]
struct Stock {
    chance: Rng,
    pile: Pile,
    /// The cards that were drawn in turns, and those drawn for the scoring.
    draws: u32,
    replacements: Counts,
}

pub(super) struct Stocks {
    game: BeaverGang,
    stocks: [Stock; LANES],
    /// The sum and the count of the numbers in each pile.
    sums: Bytes,
    counts: Bytes,
    /// A bit for each lane that has been reshuffled since this was last cleared.
    pub reshuffled: u64,
}

/// The sum and the count of the numbers among `cards`.
pub(super) fn tally(cards: Counts) -> (u8, u8) {
    let (sum, count) = cards.numbers();
    (sum as u8, count as u8)
}

impl Stocks {
    pub fn new(game: &BeaverGang) -> Self {
        let pile = Pile::full(game);
        let stock = Stock { chance: Rng::new(0), pile, draws: 0, replacements: Counts::default() };
        Self {
            game: *game,
            stocks: [stock; LANES],
            sums: [0; LANES],
            counts: [0; LANES],
            reshuffled: 0,
        }
    }

    /// Deals a round of each ticket's game. Its seats count from that game's entry of `origins`.
    #[inline(always)]
    pub fn deal<S: Simd>(
        &mut self,
        simd: S,
        tickets: &[Ticket],
        origins: &[Seat; LANES],
        round: usize,
    ) -> Rounds<S> {
        let game = &self.game;
        let players = game.players();
        let mut cards = [[0; LANES]; Place::NUM];
        let mut tops = [0; LANES];
        for (lane, (stock, ticket)) in self.stocks.iter_mut().zip(tickets).enumerate() {
            let mut chance = round_chance(ticket.chance, round);
            let mut pile = Pile::full(game);
            let top = pile.deal(
                game,
                &mut chance,
                #[inline(always)]
                |seat, display| {
                    let chair = Seat::new(seat).distance_from(origins[lane], players);
                    for (cards, card) in
                        cards[Slot::NUM * chair..][..Slot::NUM].iter_mut().zip(display)
                    {
                        cards[lane] = card.index() as u8;
                    }
                },
            );
            tops[lane] = top.index() as u8;
            *stock = Stock { chance, pile, draws: 0, replacements: Counts::default() };
        }
        let (sum, count) = tally(game.pack());
        self.sums.fill(sum);
        self.counts.fill(count);
        let mut rounds = Rounds::new(players, u8x64::from_slice(simd, &tops));
        let everywhere = mask8x64::splat(simd, true);
        self.count_out(rounds.top, everywhere);
        for (place, cards) in cards.iter().enumerate().take(Slot::NUM * players) {
            let is_outer = Slot::new(place % Slot::NUM).is_outer();
            rounds.cards[place] = u8x64::from_slice(simd, cards);
            rounds.marks[place] = rounds.splat(usize::from(is_outer) << (place / Slot::NUM));
            self.count_out(rounds.cards[place], everywhere);
        }
        rounds
    }

    /// Takes up the round of each playout, with its seats as they are.
    #[inline(always)]
    pub fn take_up<S: Simd>(&mut self, simd: S, playouts: &[Playout<BeaverGang>]) -> Rounds<S> {
        let players = self.game.players();
        let mut cards = [[0; LANES]; Place::NUM];
        let mut marks = [[0; LANES]; Place::NUM];
        let mut tops = [0; LANES];
        for (lane, Playout { state, .. }) in playouts.iter().enumerate() {
            for place in Place::all(players) {
                let slot = place.slot.index();
                cards[place.index()][lane] = state.display(place.owner)[slot].index() as u8;
                marks[place.index()][lane] = state.marks(place.owner)[slot];
            }
            tops[lane] = self.game.view(state, Seat::default()).top().index() as u8;
            let (pile, chance) = state.stock();
            self.stocks[lane] = Stock { chance, pile, draws: 0, replacements: Counts::default() };
            (self.sums[lane], self.counts[lane]) = tally(state.draw_pile());
        }
        let mut rounds = Rounds::new(players, u8x64::from_slice(simd, &tops));
        for place in 0..Slot::NUM * players {
            rounds.cards[place] = u8x64::from_slice(simd, &cards[place]);
            rounds.marks[place] = u8x64::from_slice(simd, &marks[place]);
        }
        rounds
    }

    /// How many cards were drawn in the turns of a lane's round.
    #[inline(always)]
    pub fn draws(&self, lane: usize) -> u32 {
        self.stocks[lane].draws
    }

    /// Draws a card in `lanes`, for a turn or else for the `SCORING`. The other lanes get 0.
    #[inline(always)]
    pub fn draw<S: Simd, const SCORING: bool>(
        &mut self,
        rounds: &Rounds<S>,
        lanes: mask8x64<S>,
    ) -> u8x64<S> {
        let mut cards = [0; LANES];
        for lane in each_lane(lanes.to_bitmask()) {
            if self.stocks[lane].pile.cards().is_empty() {
                self.reshuffle(rounds, lane);
            }
            let stock = &mut self.stocks[lane];
            let card = stock.pile.draw(&mut stock.chance);
            cards[lane] = card.index() as u8;
            match SCORING {
                true => stock.replacements.add(card),
                false => stock.draws += 1,
            }
        }
        let cards = u8x64::from_slice(rounds.simd, &cards);
        self.count_out(cards, lanes);
        cards
    }

    /// The mean of the numbers that `seat` has not seen, as [`Thumb`](super::super::memory::Thumb)
    /// has it. They are in the pile, or on the table.
    #[inline(always)]
    pub fn unseen_mean<S: Simd>(&self, rounds: &Rounds<S>, seat: usize) -> u8x64<S> {
        let mut sum = u8x64::from_slice(rounds.simd, &self.sums);
        let mut count = u8x64::from_slice(rounds.simd, &self.counts);
        for (card, mark) in rounds.cards.iter().zip(&rounds.marks).take(Slot::NUM * rounds.players)
        {
            let counts = (*mark & (1 << seat)).simd_eq(0) & card.simd_le(9);
            sum = counts.select(sum + *card, sum);
            count = counts.select(count + 1, count);
        }
        mean(sum, count)
    }

    #[inline(always)]
    fn count_out<S: Simd>(&mut self, cards: u8x64<S>, lanes: mask8x64<S>) {
        let sums = u8x64::from_slice(cards.simd, &self.sums);
        let counts = u8x64::from_slice(cards.simd, &self.counts);
        let (sums, counts) = without((sums, counts), cards, lanes);
        sums.store_slice(&mut self.sums);
        counts.store_slice(&mut self.counts);
    }

    /// The new pile is the pack without the displays, the top discard and the replacements.
    #[cold]
    fn reshuffle<S: Simd>(&mut self, rounds: &Rounds<S>, lane: usize) {
        let stock = &mut self.stocks[lane];
        let mut buried = self.game.pack().without(stock.replacements);
        for cards in rounds.cards[..Slot::NUM * rounds.players].iter().chain([&rounds.top]) {
            buried.remove(Card::from_index(cards[lane].into()));
        }
        stock.pile = Pile::new(buried);
        self.reshuffled |= 1 << lane;
        (self.sums[lane], self.counts[lane]) = tally(buried);
    }
}

/// The sum and the count of some numbers, after `card` has left them in `lanes`.
#[inline(always)]
pub(super) fn without<S: Simd>(
    (sum, count): (u8x64<S>, u8x64<S>),
    card: u8x64<S>,
    lanes: mask8x64<S>,
) -> (u8x64<S>, u8x64<S>) {
    let numbers = lanes & card.simd_le(9);
    (numbers.select(sum - card, sum), numbers.select(count - 1, count))
}

/// The mean of `count` numbers, in quarter points.
#[inline(always)]
pub(super) fn mean<S: Simd>(sum: u8x64<S>, count: u8x64<S>) -> u8x64<S> {
    let sums = sum.widen();
    let counts = count.widen();
    let mean = quarters(sums.0, counts.0).narrow(quarters(sums.1, counts.1));
    count.simd_eq(0).select(u8x64::splat(sum.simd, BLIND_GUESS), mean)
}

/// That mean for half of the lanes, by long division.
#[inline(always)]
fn quarters<S: Simd>(sum: u16x32<S>, count: u16x32<S>) -> u16x32<S> {
    let mut rest = sum * u16::from(POINT) + (count >> 1);
    let mut mean = u16x32::splat(sum.simd, 0);
    for bit in (0..6).rev() {
        let fits = rest.simd_ge(count << bit);
        rest = fits.select(rest - (count << bit), rest);
        mean = fits.select(mean | (1 << bit), mean);
    }
    mean
}
