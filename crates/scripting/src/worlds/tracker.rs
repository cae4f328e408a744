//! The one tracker of all rules files.

use std::sync::{Arc, OnceLock};

use cardlab_bots::Tracker;
use cardlab_engine::{Rng, Seat, abandon};

use super::distribution::Distribution;
use super::history::{History, this_round};
use super::knowledge::{Id, Knowledge};
use crate::definition::{Card, Place, ZoneKind};
use crate::game::ScriptedGame;
use crate::table::{Carried, Event, Happening, Lie, SALTS, State, Token, Vacancy, View};

/// So many worlds are drawn for one that agrees with the actions too. Without one, a world that
/// agrees with the cards will do, but private counters would have no values.
const ATTEMPTS: usize = 50;
const ATTEMPTS_WITH_COUNTERS: usize = 2000;

/// Follows a seat's events in a game of a rules file, and samples worlds that agree with them.
#[derive(Clone)]
pub struct Worlds {
    knowledge: Knowledge,
    /// The events of this round, or of the game if private counters last that long.
    seen: Vec<Event>,
    keeps_rounds: bool,
    /// Whether each world is checked by playing the round again.
    replays: bool,
    prepared: OnceLock<Arc<Prepared>>,
}

/// What all worlds of one decision share.
struct Prepared {
    distribution: Distribution,
    /// The places of the cards that the seat does not know, with their ids. Those in shuffled piles come last.
    hidden: Vec<(Place, Id)>,
    unshuffled: usize,
}

impl Worlds {
    /// A tracker that replays only where the game needs that.
    pub fn new(game: &ScriptedGame) -> Self {
        Self {
            knowledge: Knowledge::new(game.definition),
            seen: Vec::new(),
            keeps_rounds: game.definition.game_counters().any(|(_, counter)| counter.is_private),
            replays: game.needs_replay,
            prepared: OnceLock::new(),
        }
    }

    /// A tracker whose worlds can be retraced.
    pub fn replaying(game: &ScriptedGame) -> Self {
        Self { replays: true, ..Self::new(game) }
    }

    fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| {
            let knowledge = &self.knowledge;
            let spots = |place: Place| {
                (0..=u8::MAX)
                    .map(move |slot| Place { slot: Some(slot), ..place })
                    .zip(knowledge.zones.at(place).iter().copied())
            };
            let is_hidden = |&(_, id): &(Place, Id)| id != Id::VACANT && !knowledge.is_known(id);
            let mut hidden =
                Vec::from_iter(knowledge.definition.places().flat_map(spots).filter(is_hidden));
            hidden.sort_by_key(|&(_, id)| knowledge.shuffled.contains(id));
            let unshuffled = hidden.partition_point(|&(_, id)| !knowledge.shuffled.contains(id));
            Arc::new(Prepared {
                distribution: Distribution::new(&knowledge.definition, &knowledge.may),
                hidden,
                unshuffled,
            })
        })
    }

    /// A world that agrees with all cards that the seat has seen.
    pub(crate) fn draw(&self, view: &View, rng: &mut Rng) -> State {
        let knowledge = &self.knowledge;
        let definition = knowledge.definition.0;
        let cards = self.prepared().distribution.draw(definition, rng);
        let mut world = view.known;
        for place in definition.places() {
            let ids = knowledge.zones.at(place);
            let tokens = world.zones.at_mut(place);
            if definition.zone(place).kind != ZoneKind::Hand {
                let pairs = tokens.iter_mut().zip(ids).filter(|(_, id)| **id != Id::VACANT);
                pairs.for_each(|(token, &id)| token.card = cards[usize::from(id)]);
                continue;
            }
            // A view sorts its hands, and a world keeps them in the order of the ids.
            let seen = view.known.readers[usize::from(place.zone)];
            for (token, &id) in tokens.iter_mut().zip(ids) {
                *token = Token { card: cards[usize::from(id)], seen, lie: Lie::FaceDown };
            }
            let is_marked = |token: &&Token| token.seen != seen || token.is_face_up();
            for marked in view.known.zones.at(place).iter().filter(is_marked) {
                let plain = Token { card: marked.card, seen, lie: Lie::FaceDown };
                let fitting = (0..tokens.len()).filter(|&at| tokens[at] == plain);
                if let Some(at) = fitting.min_by_key(|&at| !knowledge.is_known(ids[at])) {
                    tokens[at] = *marked;
                }
            }
        }
        world.chance = Rng::new(rng.bits());
        world.salts = (u128::from(rng.bits()) << 64 | u128::from(rng.bits())).to_le_bytes();
        world
    }

    /// What the rounds before this one can have left in the counters.
    fn carried(&self, game: &ScriptedGame, seat: Seat, rng: &mut Rng) -> Option<Carried> {
        let definition = game.definition;
        let earlier = &self.seen[..self.seen.len() - this_round(&self.seen).len()];
        let mut carried = Carried::nothing(definition.players);
        for seen in earlier.chunk_by(|_, next| !matches!(next.what, Happening::RoundStarted { .. }))
        {
            let Happening::RoundStarted { round, first } = seen[0].what else { return None };
            let mut knowledge = Knowledge::new(definition);
            seen.iter().for_each(|event| knowledge.hear(event));
            let cards = Distribution::new(&definition, &knowledge.may).draw(&definition, rng);
            let mut world = State::undealt(definition, round.into(), first, carried, *rng);
            world.zones = knowledge.zones.map(|id| Token::shuffled(cards[usize::from(id)]));
            world.salts = std::array::from_fn(|_| rng.bits() as u8);
            let (_, end) = History::new(&world, seen)?.replay(game, seat)?;
            let mut totals = carried.totals;
            totals += end.scores;
            carried = end.carry(totals);
        }
        Some(carried)
    }

    /// `world` with its private counters, if a round that the seat cannot tell from the true one leads to it.
    pub(crate) fn confirm(
        &self,
        game: &ScriptedGame,
        view: &View,
        mut world: State,
        rng: &mut Rng,
    ) -> Option<State> {
        if self.keeps_rounds {
            world.carried = self.carried(game, view.seat, rng)?;
        }
        let (_, end) = History::new(&world, this_round(&self.seen))?.replay(game, view.seat)?;
        world.counters = end.counters;
        (!game.has_private_counters() || View::new(&world, view.seat) == *view).then_some(world)
    }
}

impl Tracker<ScriptedGame> for Worlds {
    fn observe(&mut self, event: &Event) {
        if let Happening::RoundStarted { .. } = event.what {
            self.knowledge = Knowledge::new(event.definition);
            self.seen.truncate(if self.keeps_rounds { usize::MAX } else { 0 });
        }
        self.knowledge.hear(event);
        self.seen.push(*event);
        self.prepared.take();
    }

    fn sample(&self, game: &ScriptedGame, view: &View, rng: &mut Rng) -> State {
        if !self.replays {
            return self.draw(view, rng);
        }
        let attempts = if game.has_private_counters() { ATTEMPTS_WITH_COUNTERS } else { ATTEMPTS };
        match (0..attempts).find_map(|_| self.confirm(game, view, self.draw(view, rng), rng)) {
            Some(world) => world,
            None if game.has_private_counters() => abandon(game.definition.source.fault(
                None,
                &format!(
                    "in {attempts} attempts no values of the private counters were found that agree with what \
                     seat {} has seen, so it cannot search. Counters that last for the game need its play from round 1",
                    view.seat
                ),
            )),
            None => self.draw(view, rng),
        }
    }

    /// It swaps two hidden cards, or changes one hidden choice of the past.
    fn resample(
        &self,
        game: &ScriptedGame,
        _view: &View,
        world: &State,
        rng: &mut Rng,
    ) -> Option<(State, f64)> {
        let Prepared { hidden, unshuffled, .. } = self.prepared();
        if game.has_private_counters() || *unshuffled == 0 {
            return None;
        }
        let mut other = *world;
        if game.has_hands() && rng.below(4) == 0 {
            other.salts[rng.below(SALTS)] = rng.bits() as u8;
            return Some((other, 1.0));
        }
        let pair = [*unshuffled, hidden.len()].map(|count| hidden[rng.below(count)]);
        let [a, b] = pair.map(|(place, _)| world.zones.at(place)[0].card);
        let swapped = pair.into_iter().zip([b, a]);
        let fits = |((_, id), card): ((Place, Id), Card)| {
            self.knowledge.may[usize::from(id)].meets(game.definition.copies_of(card))
        };
        if swapped.clone().all(fits) {
            swapped.for_each(|((place, _), card)| other.zones.at_mut(place)[0].card = card);
        }
        Some((other, 1.0))
    }
}
