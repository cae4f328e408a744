//! The actions that are worth a search: no dominated ones, and one of each group that is alike.

use cardlab_engine::beaver_gang::{Action, BeaverGang, Card, Counts, PerPlace, Place, Slot, Stage};
use cardlab_engine::{Actions, Seat};

use crate::api::Turn;
use crate::games::beaver_gang::memory::POINT;
use crate::games::beaver_gang::worlds::inference::Weights;
use crate::games::beaver_gang::worlds::{Hidden, Worlds};

// All in points. They only decide what is searched.
/// What it is worth to know one more own card.
const KNOWLEDGE: f32 = 0.5;
/// Slots, and cards to exchange for, are candidates if they are within this of the likeliest one.
const CLOSE: f32 = 2.0;
/// The least lead over the others' mean with which to think of knocking.
const KNOCK_LEAD: f32 = 2.0;
/// The least gain with which to think of taking the discard.
const TAKE_GAIN: f32 = 0.5;
/// Gains with which a take, a keep and an exchange need no second thought.
const PLAIN_TAKE: f32 = 4.0;
const PLAIN_KEEP: f32 = 2.0;
const PLAIN_EXCHANGE: f32 = 3.0;
/// With a slot as bad as this, a forced second card is no risk.
const BAD_SLOT: f32 = 6.0;

/// The expected score of a card from `pool`, if a special scores `special`.
pub(crate) fn mean_score(pool: Counts, weights: Weights, special: f32) -> f32 {
    let mut sum = 0.0;
    let mut total = 0.0;
    for (card, weight) in Card::all().zip(weights) {
        let share = (pool.of(card) * usize::from(weight)) as f32;
        sum += share * card.number().map_or(special, f32::from);
        total += share;
    }
    sum / total
}

/// The expected score of every slot.
#[derive(Clone, Default)]
pub(crate) struct Outlook(PerPlace<f32>);

impl Outlook {
    /// `replacement` is what a special scores, in quarter points.
    pub fn new(
        turn: &Turn<'_, BeaverGang>,
        worlds: &Worlds,
        hidden: &[Hidden],
        replacement: u8,
    ) -> Self {
        let special = f32::from(replacement) / f32::from(POINT);
        let score = |card: Card| card.number().map_or(special, f32::from);
        let mut means = PerPlace::default();
        for owner in Seat::all(turn.view.players()) {
            for slot in Slot::ALL {
                means[Place::new(owner, slot)] = turn.view.card(owner, slot).map_or(0.0, score);
            }
        }
        for hidden in hidden {
            means[Place::new(hidden.owner, hidden.slot)] =
                mean_score(worlds.pools[hidden.pool], hidden.weights, special);
        }
        Self(means)
    }

    pub fn mean(&self, owner: Seat, slot: Slot) -> f32 {
        self.0[Place::new(owner, slot)]
    }

    pub fn sum(&self, owner: Seat) -> f32 {
        Slot::ALL.into_iter().map(|slot| self.mean(owner, slot)).sum()
    }

    /// The first of `slots` with the highest mean times `sign`.
    fn extreme(
        &self,
        owner: Seat,
        slots: impl DoubleEndedIterator<Item = Slot>,
        sign: f32,
    ) -> Option<Slot> {
        slots
            .rev()
            .max_by(|&a, &b| (sign * self.mean(owner, a)).total_cmp(&(sign * self.mean(owner, b))))
    }

    /// Lists the candidates, never none. `slack`, in points, lets more doubtful ones in.
    pub fn candidates(&self, turn: &Turn<'_, BeaverGang>, slack: f32, actions: &mut Vec<Action>) {
        let Turn { view, seat, legal, .. } = *turn;
        let others = (1..view.players()).map(|step| seat.ahead(step, view.players()));
        let worst = |seen: bool| {
            let slots =
                Slot::ALL.into_iter().filter(|&slot| view.card(seat, slot).is_some() == seen);
            self.extreme(seat, slots, 1.0)
        };
        // To be rid of an unseen card is also to know the display better.
        let burden = |slot| {
            self.mean(seat, slot) + if view.card(seat, slot).is_none() { KNOWLEDGE } else { 0.0 }
        };
        let heaviest =
            [worst(true), worst(false)].into_iter().flatten().map(burden).fold(0.0, f32::max);
        let slots = [worst(true), worst(false)]
            .into_iter()
            .flatten()
            .filter(|&slot| burden(slot) + CLOSE + slack >= heaviest);
        let gain = |card: Card, slot| burden(slot) - card.index() as f32;
        let forced = !legal.contains(Action::Discard);

        actions.clear();
        match view.held() {
            None if view.stage() == Stage::End => {
                let field = others.clone().map(|other| self.sum(other)).sum::<f32>()
                    / others.count() as f32;
                actions.push(Action::Pass);
                actions.extend(
                    (self.sum(seat) <= field - KNOCK_LEAD + 3.0 * slack).then_some(Action::Knock),
                );
            }
            None => {
                let top = view.top();
                if top.number().is_some() {
                    actions.extend(
                        slots.filter(|&slot| gain(top, slot) > TAKE_GAIN - slack).map(Action::Take),
                    );
                }
                let is_plain =
                    top.index() <= 2 && heaviest - top.index() as f32 >= PLAIN_TAKE + 2.0 * slack;
                actions.extend((!is_plain).then_some(Action::Draw));
            }
            Some(Card::DRAW_TWICE) => {
                actions.push(Action::Draw);
                let is_risky = view.stage() != Stage::First
                    && !turn.game.may_discard_second()
                    && heaviest < BAD_SLOT + slack;
                actions.extend((!forced && is_risky).then_some(Action::Discard));
            }
            Some(Card::PEEK) => {
                let unseen = worst(false);
                let is_first = view.stage() == Stage::First;
                if unseen.is_some() || forced || is_first {
                    actions.push(Action::Peek(unseen.unwrap_or_default()));
                }
                actions.extend((actions.is_empty() || is_first).then_some(Action::Discard));
            }
            Some(Card::EXCHANGE) => {
                let offers = others.filter_map(|other| {
                    Some((other, self.extreme(other, Slot::ALL.into_iter(), -1.0)?))
                });
                let lowest =
                    offers.clone().map(|(other, slot)| self.mean(other, slot)).fold(9.0, f32::min);
                for slot in slots {
                    let is_close = |&(other, theirs): &(Seat, Slot)| {
                        self.mean(other, theirs) <= lowest + CLOSE + slack
                    };
                    actions.extend(
                        offers
                            .clone()
                            .filter(is_close)
                            .map(|(other, theirs)| Action::Exchange(slot, other, theirs)),
                    );
                }
                actions.extend(
                    (!forced && heaviest - lowest < PLAIN_EXCHANGE + slack)
                        .then_some(Action::Discard),
                );
            }
            Some(card) => {
                let doubt = if view.stage() == Stage::First { 2.0 } else { 0.0 };
                let keeps = slots.filter(|&slot| forced || gain(card, slot) > -doubt - slack);
                actions.extend(keeps.map(Action::Keep));
                let is_plain = heaviest - card.index() as f32 >= PLAIN_KEEP + doubt + slack;
                actions.extend((!forced && !is_plain).then_some(Action::Discard));
            }
        }
    }
}
