//! `memory`: counts cards and voids, and weighs each card by what it risks now and later.

use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, Event, Suit, View};
use cardlab_engine::{PerSeat, Rng, Seat};

use crate::tune::t;
use crate::{Bot, BotError, Policy, Turn};

/// The things that a seat will not remember in one round.
#[derive(Clone, Copy, Debug, Default)]
struct Lapses {
    cards: CardSet,
    /// By seat, the suits in which a void goes unnoticed.
    voids: [CardSet; 5],
}

impl Lapses {
    fn draw(recall: f64, rng: &mut Rng) -> Self {
        let mut lapses = Self::default();
        if recall < 1.0 {
            lapses.cards = CardSet::PACK.iter().filter(|_| rng.fraction() >= recall).collect();
            for voids in &mut lapses.voids {
                let missed = Suit::ALL.into_iter().filter(|_| rng.fraction() >= recall);
                *voids = missed.fold(CardSet::EMPTY, |voids, suit| voids | suit.cards());
            }
        }
        lapses
    }
}

/// The bot as a policy. It has no past, so below full recall it draws its lapses at each choice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Memory {
    recall: f64,
}

impl Memory {
    pub fn new(recall: f64) -> Self {
        Self { recall }
    }
}

impl Policy<CatchingFarmers> for Memory {
    fn act(&self, game: &CatchingFarmers, view: &View, legal: CardSet, rng: &mut Rng) -> Card {
        choose(game, view, legal, &Lapses::draw(self.recall, rng))
    }
}

/// The bot below full recall: what it misses stays missed for the round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forgetful {
    recall: f64,
    lapses: Option<Lapses>,
}

impl Forgetful {
    pub fn new(recall: f64) -> Self {
        Self { recall, lapses: None }
    }
}

impl Bot<CatchingFarmers> for Forgetful {
    fn choose(
        &mut self,
        turn: &Turn<'_, CatchingFarmers>,
        rng: &mut Rng,
    ) -> Result<Card, BotError> {
        let lapses = self.lapses.get_or_insert_with(|| Lapses::draw(self.recall, rng));
        Ok(choose(turn.game, &turn.view, turn.legal, lapses))
    }

    fn observe(&mut self, event: &Event) {
        if let Event::RoundStarted { .. } = event {
            self.lapses = None;
        }
    }
}

fn choose(game: &CatchingFarmers, view: &View, legal: CardSet, lapses: &Lapses) -> Card {
    let mut best = (legal.lowest().unwrap_or_default(), f32::NEG_INFINITY);
    if legal.len() > 1 {
        let count = Count::new(game, view, lapses);
        for card in legal.iter() {
            let points = count.points_now(card) + count.points_later(card);
            let value = if view.is_minus() { -points } else { points };
            if value > best.1 {
                best = (card, value);
            }
        }
    }
    best.0
}

/// Where the cards that are still out may be.
struct Count<'a> {
    game: &'a CatchingFarmers,
    view: &'a View,
    out: CardSet,
    /// For each seat and suit, the chance that the seat holds any one outstanding card of it.
    holds: PerSeat<[f32; 4]>,
}

impl<'a> Count<'a> {
    fn new(game: &'a CatchingFarmers, view: &'a View, lapses: &Lapses) -> Self {
        let out = view.unseen() | ((view.played() - view.trick()) & lapses.cards);
        let voids = view.voids();
        let mut holds = PerSeat::from_fn(view.players(), |seat| {
            let open = out - (voids[seat] - lapses.voids[seat.index()]);
            let size = if seat == view.seat() { 0 } else { view.hand_size(seat) };
            let density = size as f32 / open.len().max(1) as f32;
            Suit::ALL.map(|suit| if (open & suit.cards()).is_empty() { 0.0 } else { density })
        });
        for suit in 0..4 {
            let total = holds.iter().map(|seat| seat[suit]).sum::<f32>().max(1e-6);
            holds.iter_mut().for_each(|seat| seat[suit] /= total);
        }
        Self { game, view, out, holds }
    }

    /// The chance that `seat` holds none of `cards`, which are of `suit`.
    fn lacks(&self, seat: Seat, suit: Suit, cards: CardSet) -> f32 {
        let miss = 1.0 - self.holds[seat][suit as usize];
        (0..(cards & self.out).len()).fold(1.0, |chance, _| chance * miss)
    }

    /// The points to expect from this trick.
    fn points_now(&self, card: Card) -> f32 {
        let (view, suit, minus) = (self.view, card.suit(), self.view.is_minus());
        if view.trick_len() > 0 && !view.winners().contains(card) {
            return 0.0;
        }
        let own_jack = suit.cards() & CardSet::JACKS & self.out & card.below();
        let (mut wins, mut pot) = (1.0, self.game.worth(view.trick() | card.into()) as f32);
        let mut higher_is_later = 0.0;
        for step in 1..view.players() - view.trick_len() {
            let seat = view.seat().ahead(step, view.players());
            let (holds, lacks_higher) =
                (self.holds[seat][suit as usize], self.lacks(seat, suit, card.above()));
            let lacks_lower = self.lacks(seat, suit, card.below());
            higher_is_later += holds;
            // In a minus round a seat heads the trick only if it must, and sheds Jacks if it can.
            if minus {
                wins *= 1.0 - (1.0 - lacks_higher) * lacks_lower;
                pot += holds * self.game.worth(own_jack) as f32;
                pot += t(0, 0.8) * lacks_higher * lacks_lower * self.jacks_with(seat, suit);
            } else {
                let lacks_others = self.lacks(seat, suit, suit.cards() - own_jack);
                pot += holds * lacks_others * self.game.worth(own_jack) as f32 * t(1, 1.0);
            }
        }
        if !minus {
            wins = (0..(card.above() & self.out).len())
                .fold(1.0, |wins, _| wins * (1.0 - higher_is_later));
        }
        let lead = if minus { t(2, 0.1) } else { t(3, 0.05) };
        let to_come = self.game.worth((self.out | view.hand()) - card.into()) as f32;
        wins * (pot + lead * to_come)
    }

    /// The worth of the Jacks outside `suit` that `seat` is likely to hold.
    fn jacks_with(&self, seat: Seat, suit: Suit) -> f32 {
        let jacks = ((self.out & CardSet::JACKS) - suit.cards()).iter();
        jacks
            .map(|jack| {
                self.holds[seat][jack.suit() as usize] * self.game.worth(jack.into()) as f32
            })
            .sum()
    }

    /// The points to expect from the rest of the hand, once `card` is gone.
    fn points_later(&self, card: Card) -> f32 {
        let (hand, minus) = (self.view.hand() - card.into(), self.view.is_minus());
        let jacks_out = self.game.worth(self.out) as f32;
        let points = hand.iter().map(|kept| {
            let (higher, lower) = ((kept.above() & self.out).len(), kept.below() & self.out);
            let (own, catches) =
                (self.game.worth(kept.into()) as f32, self.game.worth(lower) as f32);
            let (guards, covers) = ((kept.below() & hand).len(), (kept.above() & hand).len());
            let power = |base: f32, times: usize| (0..times).fold(1.0, |x, _| x * base);
            if minus {
                let dead =
                    if (kept.suit().cards() & self.out).is_empty() { t(4, 0.4) } else { 1.0 };
                let ducks = if lower.is_empty() { t(5, 0.3) } else { t(6, 0.6) };
                dead * power(ducks, higher)
                    * power(t(7, 0.6), guards)
                    * (t(8, 0.6) * own + t(9, 0.7) * catches + t(10, 0.15) * jacks_out)
            } else {
                let dead =
                    if (kept.suit().cards() & self.out).is_empty() { t(11, 0.6) } else { 1.0 };
                let wins = power(t(12, 0.35), higher.saturating_sub(0))
                    * if guards + covers > 0 && higher > 0 { t(13, 1.5) } else { 1.0 };
                dead * wins * (t(14, 0.6) * own + t(15, 0.5) * catches + t(16, 0.1) * jacks_out)
            }
        });
        points.sum()
    }
}
