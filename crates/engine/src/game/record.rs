//! One round as game records hold it.

use std::fmt::Display;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::{Game, PerSeat, Seat};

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
