//! How a round can have led to a sampled world: its deal, and the secret actions.
//!
//! It goes back through the points at which ids were mixed, and gives each time the mixed ids their
//! cards in a way that fits what was known just before.

use cardlab_engine::{Actions, Game, Rng, Seat, Seed};

use super::knowledge::{Id, Knowledge};
use super::matching::fit;
use crate::bits::Bits;
use crate::definition::{Card, Defined, ZoneKind, bit};
use crate::game::ScriptedGame;
use crate::limits::MAX_ARGUMENTS;
use crate::table::{Action, Deal, Event, Happening, Legal, SALTS, State};

/// The moves that a search for the secret actions may try, beside those of the round itself.
const SPARE_MOVES: usize = 5000;

/// One move, with the arguments that are known.
#[derive(Clone, Copy)]
struct PastMove {
    verb: u8,
    values: [Option<u16>; MAX_ARGUMENTS],
}

#[derive(Clone)]
enum Step {
    /// What was known before the `ids` were mixed. In an open choice, no way to undo it is favoured.
    Mixing {
        may: Vec<Bits>,
        ids: Bits,
        is_open_choice: bool,
    },
    Draw {
        id: Id,
        zone: Option<u8>,
    },
    Secret {
        id: Id,
        number: usize,
        argument: u8,
    },
    /// One of the `ids` was one of the `cards`.
    Condition {
        ids: Bits,
        cards: Bits,
    },
}

/// What must be gone back through.
#[derive(Clone, Default)]
pub struct Trace {
    steps: Vec<Step>,
    moves: Vec<PastMove>,
}

impl Trace {
    pub fn add_move(&mut self, event: &Event) {
        self.moves.extend(match event.what {
            Happening::Acted { action, .. } => {
                let info = &event.definition.actions[usize::from(action)];
                Some(PastMove { verb: info.verb, values: info.values.map(Some) })
            }
            Happening::ActedSecretly { verb, .. } => Some(PastMove { verb, values: [None; _] }),
            _ => None,
        });
    }

    pub fn add_mixing(&mut self, may: &[Bits], ids: Bits, is_open_choice: bool) {
        if ids.len() > 1 {
            self.steps.push(Step::Mixing { may: may.to_vec(), ids, is_open_choice });
        }
    }

    pub fn add_draw(&mut self, id: Id, zone: Option<u8>) {
        self.steps.push(Step::Draw { id, zone });
    }

    pub fn add_secret(&mut self, id: Id, argument: u8) {
        self.steps.push(Step::Secret { id, number: self.moves.len() - 1, argument });
    }

    pub fn add_condition(&mut self, ids: Bits, cards: Bits) {
        self.steps.push(Step::Condition { ids, cards });
    }
}

impl PastMove {
    fn action(self, definition: Defined) -> Option<Action> {
        let verb = &definition.verbs[usize::from(self.verb)];
        let is_whole = self.values[..verb.arguments.len()].iter().all(Option::is_some);
        is_whole.then(|| {
            Action::new(definition, verb.action(&self.values.map(Option::unwrap_or_default)))
        })
    }

    fn candidates(self, legal: &Legal) -> Vec<Action> {
        let fits = |action: &Action| {
            let mut pairs = self.values.iter().zip(action.info().values);
            action.info().verb == self.verb
                && pairs.all(|(known, value)| known.is_none_or(|known| known == value))
        };
        legal.iter().filter(fits).collect()
    }
}

/// The events of the last round that `seen` reaches.
pub fn this_round(seen: &[Event]) -> &[Event] {
    &seen[seen
        .iter()
        .rposition(|event| matches!(event.what, Happening::RoundStarted { .. }))
        .unwrap_or(0)..]
}

/// Orders the cards of `ids` by a hash of each, so that a world with a few other cards has a history
/// with few changes.
fn reorder(cards: &mut [Card], ids: Bits, seed: Seed) {
    let mut count = [0u8; 256];
    let keyed = |id: Id| {
        let card = cards[usize::from(id)];
        count[usize::from(card)] += 1;
        (seed.child(u64::from(card) << 8 | u64::from(count[usize::from(card)])).number(), card)
    };
    let mut order = Vec::from_iter(ids.iter().map(keyed));
    order.sort_unstable();
    ids.iter().zip(order).for_each(|(id, (_, card))| cards[usize::from(id)] = card);
}

/// A round up to a world.
pub struct History<'a> {
    world: &'a State,
    /// The events of the round that one seat has seen.
    seen: &'a [Event],
    pub deal: Deal,
    moves: Vec<PastMove>,
}

/// A point of a replay at which other secret actions are still to be tried.
struct Branch {
    state: State,
    deal: Deal,
    number: usize,
    heard: usize,
    untried: Vec<Action>,
}

impl<'a> History<'a> {
    /// It is `None` if no way to `world` is found that agrees with the cards that were `seen`.
    pub fn new(world: &'a State, seen: &'a [Event]) -> Option<Self> {
        let definition = world.definition();
        let mut knowledge = Knowledge::new(definition);
        knowledge.trace = Some(Trace::default());
        seen.iter().for_each(|event| knowledge.hear(event));
        let mut cards = cards_by_id(&knowledge, world)?;
        let Trace { steps, mut moves } = knowledge.trace?;

        let mut draws = Vec::new();
        let mut choices = 0;
        for step in steps.iter().rev() {
            match step {
                Step::Mixing { may, ids, is_open_choice } => {
                    if *is_open_choice {
                        choices += 1;
                        reorder(
                            &mut cards,
                            *ids,
                            Seed::new(world.salts[choices % SALTS].into()).child(choices as u64),
                        );
                    }
                    fit(&definition, may, &mut cards, *ids)?;
                }
                &Step::Draw { id, zone } => draws.push((zone, cards[usize::from(id)])),
                &Step::Secret { id, number, argument } => {
                    moves[number].values[usize::from(argument)] =
                        Some(cards[usize::from(id)].into());
                }
                Step::Condition { ids, cards: set } => {
                    ids.iter().find(|&id| set.contains(cards[usize::from(id)]))?;
                }
            }
        }
        let deal = Deal::new(definition, &world.carried, draws.into_iter().rev());
        Some(Self { world, seen, deal, moves })
    }

    /// The actions, if the cards settle them all.
    pub fn plain_actions(&self) -> Option<Vec<Action>> {
        self.moves.iter().map(|each| each.action(self.world.definition())).collect()
    }

    /// Plays the round again, and returns its actions and its last state. It looks for secret actions
    /// that are legal and give `seat` the events that it has seen, in an order that the world decides.
    pub fn replay(&self, game: &ScriptedGame, seat: Seat) -> Option<(Vec<Action>, State)> {
        let mut rng = Rng::new(
            self.world.salts.iter().fold(0, |bits, &salt| bits.rotate_left(7) ^ u64::from(salt)),
        );
        let listen = |heard: &mut Option<usize>, event: Event| {
            if event.audience & bit(seat) != 0 {
                *heard = heard
                    .filter(|&count| self.seen.get(count) == Some(&event))
                    .map(|count| count + 1);
            }
        };
        let mut deal = self.deal.clone();
        let mut heard = Some(0);
        let mut state = game
            .restore(self.world.round, self.world.first, &mut deal, |event| {
                listen(&mut heard, event)
            })
            .ok()?;
        let mut actions = Vec::new();
        let mut branches: Vec<Branch> = Vec::new();
        for _ in 0..=self.moves.len() + SPARE_MOVES {
            let known = match (heard, self.moves.get(actions.len())) {
                (Some(count), None) if count == self.seen.len() => return Some((actions, state)),
                (Some(heard), Some(next)) => next.action(game.definition).or_else(|| {
                    let mut untried = next.candidates(&state.legal);
                    rng.shuffle(&mut untried);
                    branches.push(Branch {
                        state,
                        deal: deal.clone(),
                        number: actions.len(),
                        heard,
                        untried,
                    });
                    None
                }),
                _ => None,
            };
            let action = match known.filter(|&action| state.legal.contains(action)) {
                Some(action) => action,
                None => {
                    while branches.pop_if(|branch| branch.untried.is_empty()).is_some() {}
                    let branch = branches.last_mut()?;
                    state = branch.state;
                    deal.clone_from(&branch.deal);
                    heard = Some(branch.heard);
                    actions.truncate(branch.number);
                    branch.untried.pop()?
                }
            };
            actions.push(action);
            if game
                .play_recorded(&mut state, action, &mut deal, |event| listen(&mut heard, event))
                .is_err()
            {
                heard = None;
            }
        }
        None
    }
}

/// The card of each id in `world`, if that fits the `knowledge`.
fn cards_by_id(knowledge: &Knowledge, world: &State) -> Option<Vec<Card>> {
    let definition = knowledge.definition;
    let mut cards = vec![0; knowledge.may.len()];
    for place in definition.places() {
        let ids = knowledge.zones.filled(place);
        if ids.clone().count() != world.zones.filled(place).count() {
            return None;
        }
        ids.zip(world.zones.filled(place))
            .for_each(|(id, token)| cards[usize::from(id)] = token.card);
    }
    if fit(&definition, &knowledge.may, &mut cards, Bits::default()).is_some() {
        return Some(cards);
    }
    // A hand has no order, so its cards may belong to other ids of it.
    let hands = definition.places().filter(|&place| definition.zone(place).kind == ZoneKind::Hand);
    let hands = Vec::from_iter(hands.map(|hand| Bits::from_iter(knowledge.zones.filled(hand))));
    let mut may = knowledge.may.clone();
    for &ids in &hands {
        let union = knowledge.union(ids);
        ids.iter().for_each(|id| may[usize::from(id)] = union);
    }
    for ids in hands {
        ids.iter().for_each(|id| may[usize::from(id)] = knowledge.may[usize::from(id)]);
        fit(&definition, &may, &mut cards, ids)?;
    }
    fit(&definition, &knowledge.may, &mut cards, Bits::default()).map(|()| cards)
}

/// Whether `world` is among those that a seat draws from, when it has `seen` these events of the round.
#[cfg(test)]
pub fn is_possible(world: &State, seen: &[Event]) -> bool {
    let mut knowledge = Knowledge::new(world.definition());
    seen.iter().for_each(|event| knowledge.hear(event));
    cards_by_id(&knowledge, world).is_some()
}
