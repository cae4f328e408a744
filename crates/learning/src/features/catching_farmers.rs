//! Catching Farmers for `net`. Minus and plus rounds have their own inputs and outputs.

use cardlab_bots::catching_farmers::{Heuristic, are_alike};
use cardlab_bots::{Policy, Turn};
use cardlab_engine::catching_farmers::{
    Card, CardSet, CatchingFarmers, Event, MAX_SEATS, State, Suit,
};
use cardlab_engine::{Game, Rng, Seat};

use super::{Features, Inputs, Situation, standings};

const CARDS: usize = Card::NUM;
const SUITS: usize = Suit::ALL.len();
const RANKS: usize = CARDS / SUITS;
const OTHERS: usize = MAX_SEATS - 1;
/// The sets of one suit's cards, and of the four suits or Jacks.
const RANK_SETS: usize = 1 << RANKS;
const SUIT_SETS: usize = 1 << SUITS;
/// Each card of a suit is in the hand, with another seat, or played.
const PATTERNS: usize = 3usize.pow(RANKS as u32);
const STYLES: usize = 5;
/// So many rounds tell a seat's style.
const TELLING_ROUNDS: u8 = 3;

/// The inputs of one kind of round.
const PHASE_INPUTS: usize = SUITS * PATTERNS
    + 2 * CARDS
    + OTHERS * 2 * CARDS
    + OTHERS * SUIT_SETS
    + (CARDS + 1) * MAX_SEATS
    + 2 * SUIT_SETS
    + RANKS * MAX_SEATS
    + MAX_SEATS;

/// The present round's cards, and how often each seat has strayed from `heuristic` before it.
#[derive(Clone, Default)]
pub struct History {
    dealer: Seat,
    is_minus: bool,
    plays: [(Seat, Card); CARDS],
    played: usize,
    rounds_watched: u8,
    strays: [u8; MAX_SEATS],
}

impl History {
    /// A finished round shows every hand, and so what `heuristic` would have played.
    fn review(&mut self, game: &CatchingFarmers) {
        let mut hands = [CardSet::EMPTY; MAX_SEATS];
        self.plays.iter().for_each(|&(seat, card)| hands[seat.index()] |= card.into());
        let round = if self.is_minus { 0 } else { game.rounds() - 1 };
        let dealt = State::from_hands(game, round, self.dealer, &hands[..game.players()]);
        let mut state = dealt.expect("the cards were dealt");
        for (seat, card) in self.plays {
            let view = game.view(&state, seat);
            let usual = Heuristic.act(game, &view, game.legal(&state), &mut Rng::new(0));
            self.strays[seat.index()] += u8::from(card != usual);
            game.play_unchecked(&mut state, card, |_| {});
        }
        self.rounds_watched += 1;
    }

    fn style(&self, seat: Seat) -> usize {
        match (self.rounds_watched, self.strays[seat.index()]) {
            (0, _) => 0,
            (1, 0) => 1,
            (_, 0) => 2,
            (rounds, strays) if strays <= rounds => 3,
            _ => 4,
        }
    }
}

/// The ranks of `suit` among `cards`, as bits.
#[inline]
fn ranks(cards: CardSet, suit: usize) -> usize {
    let spread = cards.bits() >> suit & 0x1_1111;
    (0..RANKS).map(|rank| (spread >> (3 * rank)) as usize & 1 << rank).sum()
}

/// Each set of ranks as a number in base 3.
const TERNARY: [u8; RANK_SETS] = {
    let mut table = [0; RANK_SETS];
    let mut set = 1;
    while set < RANK_SETS {
        table[set] = 3 * table[set / 2] + set as u8 % 2;
        set += 1;
    }
    table
};

#[inline]
fn jacks(cards: CardSet) -> usize {
    (cards & CardSet::JACKS).bits() as usize >> SUITS
}

impl Features for CatchingFarmers {
    const LAYOUT: u32 = 1;
    const INPUTS: usize = 2 * PHASE_INPUTS + OTHERS * STYLES + 2 + standings::inputs(MAX_SEATS);
    const OUTPUTS: usize = 4 * CARDS;
    const SECRETS: usize = 2 * OTHERS * SUITS * RANK_SETS;

    type History = History;

    fn describe(turn: &Turn<'_, Self>, history: &History, out: &mut Situation<Card>) {
        let Turn { game, view, seat, legal, .. } = turn;
        let players = game.players();
        let hand = view.hand();
        let unseen = view.unseen();
        let in_play = unseen | view.trick();
        let phase = usize::from(view.is_minus());
        let is_lead = view.trick_len() == 0;
        let is_decided = game.worth(in_play | hand) == 0;
        for card in legal.iter() {
            let next_lower = (card.below() & *legal).highest();
            if !next_lower.is_some_and(|lower| are_alike(lower, card, in_play)) {
                out.offer(card, (2 * phase + usize::from(is_lead)) * CARDS + card.index());
            }
            if is_decided {
                break;
            }
        }
        if !out.has_choice() {
            return;
        }

        let inputs = &mut out.inputs;
        let other = |owner: Seat| owner.distance_from(*seat, players) - 1;
        inputs.group(phase * PHASE_INPUTS);
        for suit in 0..SUITS {
            let pattern = TERNARY[ranks(hand, suit)] + 2 * TERNARY[ranks(unseen, suit)];
            inputs.one_of(PATTERNS, pattern.into());
        }
        let mut held = inputs.group(CARDS);
        hand.iter().for_each(|card| held.set(card.index()));
        inputs.one_of(CARDS, Heuristic.act(game, view, *legal, &mut Rng::new(0)).index());

        let mut plays = inputs.group(OTHERS * 2 * CARDS);
        let mut voids = [0; OTHERS];
        for trick in history.plays[..history.played].chunks(players) {
            let led = trick[0].1.suit();
            for (place, &(owner, card)) in
                trick.iter().enumerate().filter(|(_, play)| play.0 != *seat)
            {
                plays.set((2 * other(owner) + usize::from(place == 0)) * CARDS + card.index());
                voids[other(owner)] |= usize::from(card.suit() != led) << led as usize;
            }
        }
        let mut shown = inputs.group(OTHERS * SUIT_SETS);
        for (step, suits) in voids.into_iter().enumerate().filter(|&(_, suits)| suits != 0) {
            shown.set(step * SUIT_SETS + suits);
        }

        let to_follow = players - 1 - view.trick_len();
        let best = view.best().map_or(CARDS, |(_, card)| card.index());
        inputs.one_of((CARDS + 1) * MAX_SEATS, best * MAX_SEATS + to_follow);
        inputs.one_of(SUIT_SETS, jacks(view.trick()));
        inputs.one_of(SUIT_SETS, jacks(unseen));
        inputs.one_of(RANKS * MAX_SEATS, (hand.len() - 1) * MAX_SEATS + to_follow);
        inputs.one_of(MAX_SEATS, view.best().map_or(OTHERS, |(owner, _)| other(owner)));
        inputs.group((1 - phase) * PHASE_INPUTS);

        let mut styles = inputs.group(OTHERS * STYLES);
        for step in 1..players {
            styles.set((step - 1) * STYLES + history.style(seat.ahead(step, players)));
        }
        inputs.one_of(2, MAX_SEATS - players);
        let unit = game.worth(CardSet::JACKS).max(1) as f32 / 10.0;
        standings::describe(turn, MAX_SEATS, unit, |seat| view.points(seat), inputs);
    }

    #[inline]
    fn hear(&self, history: &mut History, event: &Event) {
        match *event {
            Event::Played { seat, card } => {
                history.plays[history.played] = (seat, card);
                history.played += 1;
            }
            Event::RoundStarted { dealer, minus } => {
                if history.played == CARDS && history.rounds_watched < TELLING_ROUNDS {
                    history.review(self);
                }
                history.dealer = dealer;
                history.is_minus = minus;
                history.played = 0;
            }
            _ => {}
        }
    }

    fn reveal(&self, state: &State, seat: Seat, out: &mut Inputs) {
        out.group(usize::from(self.view(state, seat).is_minus()) * Self::SECRETS / 2);
        for step in 1..self.players() {
            let hand = state.hand(seat.ahead(step, self.players()));
            (0..SUITS).for_each(|suit| out.one_of(RANK_SETS, ranks(hand, suit)));
        }
    }
}
