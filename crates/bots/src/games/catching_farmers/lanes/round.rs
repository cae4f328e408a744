//! The rules in lanes.

use cardlab_engine::catching_farmers::{CardSet, MAX_SEATS, View};
use fearless_simd::mask32x16;
use fearless_simd::prelude::*;

use super::{Batch, Cards, LanePolicy, Trick, is_empty, suit_of};

/// A round in each lane. All have as many cards in hand, and as many in the trick.
#[derive(Clone, Copy)]
pub(crate) struct Round<S: Simd, const N: usize> {
    /// By place in the trick.
    pub hands: [Cards<S>; N],
    laid: [Cards<S>; N],
    pub led: Cards<S>,
    pub best: Cards<S>,
}

/// A trick that is complete.
pub(crate) struct Won<S: Simd> {
    cards: Cards<S>,
    best: Cards<S>,
}

impl<S: Simd> Won<S> {
    /// Its cards, where it goes to the `owner` of these cards.
    #[inline(always)]
    pub fn by(&self, owner: Cards<S>) -> Cards<S> {
        is_empty(self.best & owner).select(Cards::splat(owner.simd, 0), self.cards)
    }
}

impl<S: Simd, const N: usize> Round<S, N> {
    /// At the start of a trick.
    #[inline(always)]
    pub fn new(hands: [Cards<S>; N]) -> Self {
        let none = Cards::splat(hands[0].simd, 0);
        Self { hands, laid: [none; N], led: none, best: none }
    }

    /// What the seat in `place` finds.
    #[inline(always)]
    pub fn trick(&self, place: usize) -> Trick<S> {
        Trick { led: self.led, best: self.best, is_lead: place == 0, is_last: place == N - 1 }
    }

    /// Plays the `card` of the seat in `place`.
    #[inline(always)]
    pub fn lay(&mut self, place: usize, card: Cards<S>, policy: &mut impl LanePolicy<S>) {
        self.lay_as(place, card, card & self.led, policy);
    }

    #[inline(always)]
    fn lay_as(
        &mut self,
        place: usize,
        card: Cards<S>,
        contender: Cards<S>,
        policy: &mut impl LanePolicy<S>,
    ) {
        if place == 0 {
            self.led = suit_of(card);
            self.best = card;
        } else {
            self.best = self.best.max(contender);
        }
        self.hands[place] ^= card;
        self.laid[place] = card;
        policy.hear(card, self.led);
    }

    /// Plays the `given` card in `place`, or if that is none, the policy's choice.
    #[inline(always)]
    fn play(&mut self, place: usize, given: u32, size: usize, policy: &mut impl LanePolicy<S>) {
        let hand = self.hands[place];
        if given != 0 {
            return self.lay(place, Cards::splat(hand.simd, given), policy);
        }
        let card = policy.choose(hand, size, self.trick(place));
        let contender = match place == N - 1 {
            true => card & self.led,
            false => policy.contender(hand, card, self.led),
        };
        self.lay_as(place, card, contender, policy);
    }

    /// Ends the trick. Its winner leads, so the hands turn by its place, a binary digit at a time.
    #[inline(always)]
    pub fn gather(&mut self, policy: &mut impl LanePolicy<S>) -> Won<S> {
        let Self { laid, best, .. } = *self;
        self.pass_lead(policy, 1, best & (laid[1] | laid[3]));
        self.pass_lead(policy, 2, best & (laid[2] | laid[3]));
        if N == 5 {
            self.pass_lead(policy, 4, best & laid[N - 1]);
        }
        self.led = Cards::splat(best.simd, 0);
        self.best = self.led;
        let mut cards = best;
        for card in laid {
            cards |= card;
        }
        Won { cards, best }
    }

    /// The trick of the hands, once each has one card.
    #[inline(always)]
    pub fn last_trick(&self) -> Won<S> {
        let led = suit_of(self.hands[0]);
        let mut won = Won { cards: self.hands[0], best: self.hands[0] };
        for &card in &self.hands[1..] {
            won.cards |= card;
            won.best = won.best.max(card & led);
        }
        won
    }

    /// Turns the hands by `steps` in the lanes where `winner` is a card.
    #[inline(always)]
    fn pass_lead(&mut self, policy: &mut impl LanePolicy<S>, steps: usize, winner: Cards<S>) {
        turn(&mut self.hands, steps, is_empty(winner));
        policy.pass_lead(steps, is_empty(winner));
    }
}

#[inline(always)]
pub(super) fn turn<S: Simd, const N: usize>(
    by_place: &mut [Cards<S>; N],
    steps: usize,
    stays: mask32x16<S>,
) {
    let before = *by_place;
    for (place, cards) in by_place.iter_mut().enumerate() {
        *cards = stays.select(before[place], before[(place + steps) % N]);
    }
}

/// What all worlds of one decision share.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub leader: usize,
    /// The deciding seat's place in the trick.
    pub place: usize,
    /// The cards on the table, by place.
    pub trick: [u32; MAX_SEATS],
    pub hand_size: usize,
}

impl Root {
    pub fn new(view: &View) -> Self {
        let played = view.cards_played();
        let place = view.trick_len();
        let mut trick = [0; MAX_SEATS];
        for (bits, &card) in trick.iter_mut().zip(&played[played.len() - place..]) {
            *bits = CardSet::from(card).bits();
        }
        Self { leader: view.leader().index(), place, trick, hand_size: view.hand().len() }
    }

    /// The hands of `batch` in the order of the trick, each with the card that it has put there.
    #[inline(always)]
    pub fn hands<S: Simd, const N: usize>(&self, simd: S, batch: &Batch) -> [Cards<S>; N] {
        let mut hands = [Cards::splat(simd, 0); N];
        for (place, hand) in hands.iter_mut().enumerate() {
            *hand = Cards::from_slice(simd, &batch.hands[(self.leader + place) % N])
                | self.trick[place];
        }
        hands
    }

    /// Plays `card`, or the policy's choice, and then the rest of the round. Returns the cards
    /// that each of `owners` takes, where an owner is one of `hands`.
    #[inline(always)]
    pub fn play_out<S: Simd, const N: usize, const OWNERS: usize>(
        &self,
        hands: [Cards<S>; N],
        card: Option<CardSet>,
        owners: [Cards<S>; OWNERS],
        policy: &mut impl LanePolicy<S>,
    ) -> [Cards<S>; OWNERS] {
        let none = Cards::splat(hands[0].simd, 0);
        let mut round = Round::new(hands);
        let mut given = self.trick;
        given[self.place] = card.map_or(0, CardSet::bits);
        let mut taken = [none; OWNERS];
        for size in (2..=self.hand_size).rev() {
            // The compiler does not unroll a loop here, and the round would leave the registers.
            round.play(0, given[0], size, policy);
            round.play(1, given[1], size, policy);
            round.play(2, given[2], size, policy);
            round.play(3, given[3], size, policy);
            if N == 5 {
                round.play(4, given[4], size, policy);
            }
            given = [0; MAX_SEATS];
            let won = round.gather(policy);
            for (taken, owner) in taken.iter_mut().zip(owners) {
                *taken |= won.by(owner);
            }
        }
        let won = round.last_trick();
        for (taken, owner) in taken.iter_mut().zip(owners) {
            *taken |= won.by(owner);
        }
        taken
    }
}
