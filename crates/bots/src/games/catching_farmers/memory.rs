//! `memory`: counts cards and voids, and weighs each card by what it risks now and later.

use cardlab_engine::catching_farmers::{
    Card, CardSet, CatchingFarmers, Event, MAX_SEATS, Suit, View,
};
use cardlab_engine::{PerSeat, Rng, Seat};

use crate::api::{Bot, BotError, Policy, Turn};

/// Rough guesses at what becomes of a card that is kept. They are set by judgement, not fitted.
pub(super) struct Odds {
    /// Its chance of taking a trick shrinks by this factor for each higher card that is out,
    pub passes_higher: f32,
    /// by this one if nobody else can lead its suit,
    pub lonely: f32,
    /// and changes by this one if other cards of the suit give the seat a choice.
    pub company: f32,
    /// The share that it then takes of its own worth, of a lower Jack of its suit, and of all Jacks out.
    pub own_jack: f32,
    pub lower_jack: f32,
    pub any_jack: f32,
    /// The share of the Jacks to come that goes with having the lead.
    pub lead: f32,
}

pub(super) const MINUS: Odds = Odds {
    passes_higher: 0.6,
    lonely: 0.4,
    company: 0.6,
    own_jack: 0.6,
    lower_jack: 0.7,
    any_jack: 0.15,
    lead: 0.1,
};
pub(super) const PLUS: Odds = Odds {
    passes_higher: 0.35,
    lonely: 0.6,
    company: 1.5,
    own_jack: 0.6,
    lower_jack: 0.5,
    any_jack: 0.1,
    lead: 0.05,
};
/// How much of its Jacks' worth a seat that cannot follow sheds in a minus round.
pub(super) const SHEDS: f32 = 0.8;
/// Keeps a suit that nobody can hold from dividing by zero.
pub(super) const LEAST_DENSITY: f32 = 1e-6;

/// The things that a seat will not remember in one round.
#[derive(Clone, Copy, Debug, Default)]
struct Lapses {
    cards: CardSet,
    /// By seat, the suits in which a void goes unnoticed.
    voids: [CardSet; MAX_SEATS],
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
            let total = holds.iter().map(|seat| seat[suit]).sum::<f32>().max(LEAST_DENSITY);
            holds.iter_mut().for_each(|seat| seat[suit] /= total);
        }
        Self { game, view, out, holds }
    }

    /// The chance that `seat` holds none of `cards`, which are of `suit`.
    fn lacks(&self, seat: Seat, suit: Suit, cards: CardSet) -> f32 {
        let miss = 1.0 - self.holds[seat][suit as usize];
        power(miss, (cards & self.out).len())
    }

    /// The points to expect from this trick.
    fn points_now(&self, card: Card) -> f32 {
        let view = self.view;
        let suit = card.suit();
        let minus = self.view.is_minus();
        if view.trick_len() > 0 && !view.winners().contains(card) {
            return 0.0;
        }
        let lower_jack = suit.cards() & CardSet::JACKS & self.out & card.below();
        let mut wins = 1.0;
        let mut pot = self.game.worth(view.trick() | card.into()) as f32;
        let mut higher_is_later = 0.0;
        for step in 1..view.players() - view.trick_len() {
            let seat = view.seat().ahead(step, view.players());
            let holds = self.holds[seat][suit as usize];
            let lacks_higher = self.lacks(seat, suit, card.above());
            let lacks_lower = self.lacks(seat, suit, card.below());
            higher_is_later += holds;
            // In a minus round a seat heads the trick only if it must, and sheds Jacks if it can.
            if minus {
                wins *= 1.0 - (1.0 - lacks_higher) * lacks_lower;
                pot += holds * self.game.worth(lower_jack) as f32;
                pot += SHEDS * lacks_higher * lacks_lower * self.jacks_with(seat, suit);
            } else {
                let lacks_others = self.lacks(seat, suit, suit.cards() - lower_jack);
                pot += holds * lacks_others * self.game.worth(lower_jack) as f32;
            }
        }
        if !minus {
            wins = power(1.0 - higher_is_later, (card.above() & self.out).len());
        }
        let to_come = self.game.worth((self.out | view.hand()) - card.into()) as f32;
        wins * (pot + self.odds().lead * to_come)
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
        let hand = self.view.hand() - card.into();
        let odds = self.odds();
        let worth = |cards: CardSet| self.game.worth(cards) as f32;
        let points = hand.iter().map(|kept| {
            let higher = kept.above() & self.out;
            let lower = kept.below() & self.out;
            let mut wins = if (higher | lower).is_empty() { odds.lonely } else { 1.0 };
            if self.view.is_minus() {
                wins *= power(
                    if lower.is_empty() { odds.passes_higher / 2.0 } else { odds.passes_higher },
                    higher.len(),
                );
                wins *= power(odds.company, (kept.below() & hand).len());
            } else {
                let has_company = !higher.is_empty() && (kept.suit().cards() & hand).len() > 1;
                wins *= power(odds.passes_higher, higher.len())
                    * if has_company { odds.company } else { 1.0 };
            }
            wins * (odds.own_jack * worth(kept.into())
                + odds.lower_jack * worth(lower)
                + odds.any_jack * worth(self.out))
        });
        points.sum()
    }

    fn odds(&self) -> &'static Odds {
        if self.view.is_minus() { &MINUS } else { &PLUS }
    }
}

/// `powi` may round differently from one platform to the next.
fn power(base: f32, times: usize) -> f32 {
    (0..times).fold(1.0, |product, _| product * base)
}
