//! One round as game records hold it, and playing it again without a generator.

use std::fmt::Display;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::{Actions, Game, IllegalAction, InputError, PerSeat, Seat};

/// A finished round, ready to be serialised.
#[derive(Serialize)]
#[serde(bound = "")]
pub struct RoundRecord<'a, G: Game> {
    #[serde(flatten, serialize_with = "first_seat::<G, _>")]
    first: Seat,
    #[serde(flatten)]
    deal: G::Deal,
    #[serde(serialize_with = "as_texts")]
    actions: &'a [G::Action],
    scores: PerSeat<i32>,
}

impl<'a, G: Game> RoundRecord<'a, G> {
    /// The record of a round with this first seat, chance, actions and scores.
    pub fn new(first: Seat, deal: G::Deal, actions: &'a [G::Action], scores: PerSeat<i32>) -> Self {
        Self { first, deal, actions, scores }
    }
}

fn first_seat<G: Game, S: Serializer>(seat: &Seat, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(1))?;
    map.serialize_entry(G::INFO.first_seat, seat)?;
    map.end()
}

fn as_texts<A: Display, S: Serializer>(actions: &&[A], serializer: S) -> Result<S::Ok, S::Error> {
    struct Text<'a, A>(&'a A);
    impl<A: Display> Serialize for Text<'_, A> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(self.0)
        }
    }
    serializer.collect_seq(actions.iter().map(Text))
}

/// Plays recorded rounds again, and checks them against the rules.
pub struct Replay<G: Game> {
    game: G,
    notation: Vec<(String, G::Action)>,
}

impl<G: Game> Replay<G> {
    /// Prepares to replay rounds of `game`.
    pub fn new(game: G) -> Self {
        let actions = game.all_actions().into_iter();
        let mut notation: Vec<_> = actions.map(|action| (action.to_string(), action)).collect();
        notation.sort_by(|a, b| a.0.cmp(&b.0));
        Self { game, notation }
    }

    /// The action that is written `text`.
    pub fn action(&self, text: &str) -> Option<G::Action> {
        let at = self.notation.binary_search_by(|entry| entry.0.as_str().cmp(text)).ok()?;
        Some(self.notation[at].1)
    }

    /// Replays a whole game, and returns each round's scores. `step` is as for
    /// [`round`](Self::round), and first gets the round's number.
    pub fn game(
        &self,
        rounds: &[Value],
        mut step: impl FnMut(usize, &G::State, &[G::Event]),
    ) -> Result<Vec<PerSeat<i32>>, InputError> {
        let expected = self.game.rounds();
        if rounds.len() != expected {
            let found = rounds.len();
            return Err(InputError::new(format!("{found} rounds, where the game has {expected}")));
        }
        let mut due = self.game.opening_seat();
        let check = |(round, record)| {
            let place = |error: InputError| error.within(format!("round {}", round + 1));
            let played = self.round(round, record, |state, events| step(round, state, events));
            let (first, scores) = played.map_err(place)?;
            if let Some(due) = due.filter(|&due| due != first) {
                let noun = G::INFO.first_seat;
                let cause = format!("the {noun} must be seat {due}, not {first}");
                return Err(place(InputError::new(cause)));
            }
            due = Some(first.left(self.game.players()));
            Ok(scores)
        };
        rounds.iter().enumerate().map(check).collect()
    }

    /// Replays one round, and returns its first seat and scores. `step` gets the state and the new
    /// events after the deal and after each action.
    pub fn round(
        &self,
        round: usize,
        record: &Value,
        mut step: impl FnMut(&G::State, &[G::Event]),
    ) -> Result<(Seat, PerSeat<i32>), InputError> {
        let game = &self.game;
        let first: usize = field(record, G::INFO.first_seat)?;
        if first >= game.players() {
            return Err(InputError::new(format!("the {} {first} is no seat", G::INFO.first_seat)));
        }
        let first = Seat::new(first);
        let deal =
            G::Deal::deserialize(record).map_err(|error| InputError::new(error.to_string()))?;
        let mut unused = deal.clone();
        let mut events = Vec::new();
        let dealt = game.restore(round, first, &mut unused, |event| events.push(event))?;
        let mut state = dealt;
        step(&state, &events);

        let actions: Vec<&str> = field(record, "actions")?;
        for (index, &text) in actions.iter().enumerate() {
            let place = || format!("action {}", index + 1);
            let legal = game.legal(&state);
            let Some(action) = self.action(text).filter(|&action| legal.contains(action)) else {
                let illegal = IllegalAction::new(text, legal.iter());
                return Err(InputError::new(illegal.to_string()).within(place()));
            };
            let told = events.len();
            game.play_recorded(&mut state, action, &mut unused, |event| events.push(event))
                .map_err(|error| error.within(place()))?;
            step(&state, &events[told..]);
        }

        if game.to_act(&state).is_some() {
            let missing = actions.len() + 1;
            return Err(InputError::new(format!(
                "action {missing}: missing, the round is not over"
            )));
        }
        if game.record_deal(&dealt, &events) != deal {
            return Err(InputError::new("the record lists cards that were never drawn"));
        }
        let (recorded, scores): (Vec<i32>, _) = (field(record, "scores")?, game.scores(&state));
        if recorded != *scores {
            return Err(InputError::new(format!("the scores are {scores:?}, not {recorded:?}")));
        }
        Ok((first, scores))
    }
}

fn field<'a, T: Deserialize<'a>>(record: &'a Value, key: &str) -> Result<T, InputError> {
    let value = record.get(key).ok_or_else(|| InputError::new(format!("`{key}` is missing")))?;
    T::deserialize(value).map_err(|error| InputError::new(format!("`{key}`: {error}")))
}
