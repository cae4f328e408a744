//! One round as game records hold it.

use std::fmt::Display;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::{Game, PerSeat, Seat};

/// A finished round, ready to be serialised.
#[derive(Serialize)]
#[serde(bound = "")]
pub struct RoundRecord<'a, G: Game> {
    /// With the game's name for it.
    #[serde(flatten, serialize_with = "first_seat")]
    first: (&'static str, Seat),
    #[serde(flatten)]
    deal: G::Deal,
    #[serde(serialize_with = "as_texts")]
    actions: &'a [G::Action],
    scores: PerSeat<i32>,
}

impl<'a, G: Game> RoundRecord<'a, G> {
    /// The record of a round with this first seat, chance, actions and scores.
    pub fn new(
        game: &G,
        first: Seat,
        deal: G::Deal,
        actions: &'a [G::Action],
        scores: PerSeat<i32>,
    ) -> Self {
        Self { first: (game.info().first_seat, first), deal, actions, scores }
    }
}

fn first_seat<S: Serializer>((key, seat): &(&str, Seat), serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(1))?;
    map.serialize_entry(key, seat)?;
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
