//! Card tracking: which cards each unseen slot can hold, across reshuffles.

pub(super) mod inference;
pub(super) mod sampler;

use cardlab_engine::beaver_gang::{
    BeaverGang, Card, Counts, Event, PerPlace, Place, Slot, State, View,
};
use cardlab_engine::{Game, PerSeat, Rng, Seat};

use self::inference::{Inference, Model, Weights};
use crate::api::Tracker;

/// Enough for every slot to come from a pile of its own, and for the draw pile.
const POOLS: usize = Place::NUM + 1;

/// The [`Tracker`] of Beaver Gang.
///
/// A reshuffle makes the new draw pile's contents public, so cards hidden before it and after it
/// never mix: each draw pile has its own *pool* of the cards in it that the seat has not seen.
#[derive(Clone, Debug)]
pub struct Worlds {
    pack: Counts,
    players: usize,
    pub(super) pools: [Counts; POOLS],
    /// The pool of the present draw pile.
    pub(super) current: usize,
    /// For each slot, the pool of its card, unless the seat has seen it.
    slots: PerPlace<Option<u8>>,
    /// The card in some seat's hand, if this seat has seen it.
    held: Option<Card>,
    top: Card,
    buried: Counts,
    pub(super) inference: Option<Inference>,
}

/// A slot whose card the seat has not seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hidden {
    pub owner: Seat,
    pub slot: Slot,
    pub pool: usize,
    /// How likely each kind is, beside its count in the pool.
    pub weights: Weights,
}

impl Hidden {
    /// For each kind, the weight of the cards in `pool` that are of it or of an earlier kind.
    #[inline]
    fn bounds(&self, pool: Counts) -> [usize; Card::KINDS] {
        let mut total = 0;
        std::array::from_fn(|kind| {
            total += pool.of(Card::from_index(kind)) * usize::from(self.weights[kind]);
            total
        })
    }

    #[inline]
    fn draw(&self, pool: Counts, rng: &mut Rng) -> Card {
        let bounds = self.bounds(pool);
        let mark = rng.below(bounds[Card::KINDS - 1]);
        Card::from_index(bounds.iter().filter(|&&bound| bound <= mark).count())
    }

    /// The chance of `card` by the rules, over its chance in [`draw`](Self::draw).
    #[inline]
    fn odds(&self, pool: Counts, card: Card) -> f64 {
        let total = self.bounds(pool)[Card::KINDS - 1];
        total as f64 / (pool.len() * usize::from(self.weights[card.index()])) as f64
    }
}

impl Worlds {
    /// Samples uniformly among the worlds that the rules allow.
    pub fn uniform(game: &BeaverGang) -> Self {
        Self {
            pack: game.pack(),
            players: game.players(),
            pools: Default::default(),
            current: 0,
            slots: PerPlace::default(),
            held: None,
            top: Card::default(),
            buried: Counts::default(),
            inference: None,
        }
    }

    /// Favours worlds that explain the others' choices: a card that a seat kept is likely low.
    pub fn reading_choices(game: &BeaverGang) -> Self {
        Self { inference: Some(Inference::new(game)), ..Self::uniform(game) }
    }

    /// Reads the choices loosely, for a search that weighs the worlds by a model of its own. A world
    /// that is drawn too seldom would get a weight that drowns the others.
    pub(super) fn proposing(game: &BeaverGang) -> Self {
        let mut inference = Inference::new(game);
        inference.models.fill(Model { slip: 0.4, knocks: (8.0, 30.0) });
        Self { inference: Some(inference), ..Self::uniform(game) }
    }

    /// The cards of the present draw pile that the seat has not seen: those still in it, and
    /// those that have gone from it into unseen slots.
    pub fn unseen(&self) -> Counts {
        self.pools[self.current]
    }

    /// Whether a slot holds an unseen card from before the last reshuffle.
    #[inline]
    pub fn is_from_earlier_pile(&self, owner: Seat, slot: Slot) -> bool {
        let current = self.current as u8;
        self.slots[Place::new(owner, slot)].unwrap_or(current) != current
    }

    /// The unseen slots. Those filled by `keep` come first, as only a number can be there, and the
    /// others might use the numbers up.
    pub(super) fn hidden<'a>(&'a self, view: &'a View) -> impl Iterator<Item = Hidden> + 'a {
        let places =
            move || Seat::all(self.players).flat_map(|owner| Slot::ALL.map(|slot| (owner, slot)));
        let with =
            move |kept| places().filter(move |&(owner, slot)| view.was_kept(owner, slot) == kept);
        with(true).chain(with(false)).filter_map(move |(owner, slot)| {
            let pool = self.slots[Place::new(owner, slot)]?.into();
            Some(Hidden { owner, slot, pool, weights: self.weights(view, owner, slot) })
        })
    }

    /// How likely the play so far makes each kind of card in a slot.
    pub(super) fn weights(&self, view: &View, owner: Seat, slot: Slot) -> Weights {
        let inferred =
            self.inference.as_ref().map(|inference| inference.weights(Place::new(owner, slot)));
        let mut weights = inferred.unwrap_or([1; Card::KINDS]);
        if view.was_kept(owner, slot) {
            weights[10..].fill(0);
        }
        weights
    }

    /// The card of a slot comes into sight.
    #[inline]
    fn reveal(&mut self, place: Place, card: Card) {
        if let Some(pool) = self.slots[place].take() {
            self.pools[usize::from(pool)].remove(card);
        }
    }

    /// The card in hand goes face up on the discard pile.
    #[inline]
    fn show_held(&mut self, card: Card) {
        if self.held.take().is_none() {
            self.pools[self.current].remove(card);
        }
        self.discard(card);
    }

    #[inline]
    fn discard(&mut self, card: Card) {
        self.buried.add(std::mem::replace(&mut self.top, card));
    }
}

impl Tracker<BeaverGang> for Worlds {
    #[inline(always)]
    fn observe(&mut self, event: &Event) {
        if let Some(inference) = &mut self.inference {
            inference.observe(event, self.top, self.pools[self.current]);
        }
        // The pool of a card that comes into a slot unseen.
        let mut new_pool = None;
        match *event {
            Event::RoundStarted { .. } => {
                self.pools[0] = self.pack;
                self.current = 0;
                self.buried = Counts::default();
                self.slots =
                    PerPlace::from_fn(|place| (place.owner.index() < self.players).then_some(0));
                self.held = None;
            }
            Event::Looked { seat, slot, card } => self.reveal(Place::new(seat, slot), card),
            Event::TurnedUp { card } => {
                self.pools[0].remove(card);
                self.top = card;
            }
            Event::Took { seat, slot, replaced, .. } => {
                self.reveal(Place::new(seat, slot), replaced);
                self.top = replaced;
            }
            Event::Held { card, .. } => {
                self.pools[self.current].remove(card);
                self.held = Some(card);
            }
            Event::Kept { seat, slot, replaced } => {
                self.reveal(Place::new(seat, slot), replaced);
                new_pool = self.held.take().is_none().then_some(self.current as u8);
                self.discard(replaced);
            }
            Event::Discarded { card, .. } => self.show_held(card),
            Event::Peeked { .. } => self.show_held(Card::PEEK),
            Event::DrewTwice { .. } => self.show_held(Card::DRAW_TWICE),
            Event::Exchanged { .. } => self.show_held(Card::EXCHANGE),
            Event::Reshuffled => {
                let free = (0..POOLS).find(|&pool| !self.slots.contains(&Some(pool as u8)));
                self.current = free.expect("there are more pools than slots");
                self.pools[self.current] = std::mem::take(&mut self.buried);
            }
            _ => {}
        }
        self.slots.follow(event, || new_pool);
    }

    /// # Panics
    /// If the tracker has not heard the events that led to `view`, or another seat holds a card.
    fn sample(&self, game: &BeaverGang, view: &View, rng: &mut Rng) -> State {
        self.sample_weighted(game, view, rng).0
    }

    #[inline]
    fn sample_weighted(&self, game: &BeaverGang, view: &View, rng: &mut Rng) -> (State, f64) {
        let mut odds = 1.0;
        let mut pools = self.pools;
        let seen = |owner| Slot::ALL.map(|slot| view.card(owner, slot).unwrap_or_default());
        let mut displays = PerSeat::from_fn(self.players, seen);
        self.hidden(view).for_each(|hidden| {
            let pool = &mut pools[hidden.pool];
            let card = hidden.draw(*pool, rng);
            odds *= hidden.odds(*pool, card);
            pool.remove(card);
            displays[hidden.owner][hidden.slot.index()] = card;
        });
        (world_with(game, view, &displays, rng), odds)
    }

    /// Draws one seat's unseen cards again, or those of one or two slots.
    fn resample(
        &self,
        game: &BeaverGang,
        view: &View,
        world: &State,
        rng: &mut Rng,
    ) -> Option<(State, f64)> {
        let mut displays = PerSeat::from_fn(self.players, |owner| world.display(owner));
        let hidden: Vec<Hidden> = self.hidden(view).collect();
        let picks = [rng.below(hidden.len()), rng.below(hidden.len())];
        let owner = hidden.get(picks[0])?.owner;
        let takes_display = rng.below(3) == 0;
        let mut pools = self.pools;
        let mut redrawn = Vec::new();
        for (index, each) in hidden.iter().enumerate() {
            if if takes_display { each.owner == owner } else { picks.contains(&index) } {
                redrawn.push(each);
            } else {
                pools[each.pool].remove(displays[each.owner][each.slot.index()]);
            }
        }

        let mut old_pools = pools;
        let mut ratio = 1.0;
        for each in redrawn {
            let new = each.draw(pools[each.pool], rng);
            let old = std::mem::replace(&mut displays[each.owner][each.slot.index()], new);
            ratio *= each.odds(pools[each.pool], new) / each.odds(old_pools[each.pool], old);
            pools[each.pool].remove(new);
            old_pools[each.pool].remove(old);
        }
        Some((world_with(game, view, &displays, rng), ratio))
    }
}

fn world_with(
    game: &BeaverGang,
    view: &View,
    displays: &[[Card; Slot::NUM]],
    rng: &mut Rng,
) -> State {
    let world = State::from_view(game, view, displays, view.held(), Rng::new(rng.bits()));
    world.expect("the tracker has heard the seat's events")
}
