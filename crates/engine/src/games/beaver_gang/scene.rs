//! The table, for a page.

use super::{Card, Slot, State, View, picture};
use crate::{Face, Seat, Spread};

fn face(card: Option<Card>) -> Face {
    let Some(card) = card else { return Face::down() };
    let face = if card == Card::EXCHANGE { Face::up("ex- change") } else { Face::up(card) };
    face.coloured(Some(picture::colour_of(card)))
}

pub(super) fn scene(view: &View, truth: Option<&State>) -> Vec<Spread> {
    let mut spreads = vec![
        Spread::new(format!("draw pile: {}", view.pile_size()), [Face::down()]),
        Spread::new("top discard", [face(Some(view.top()))]),
    ];
    if view.stage().is_holding() {
        let held = truth.map_or(view.held(), State::held);
        spreads.push(Spread::new(format!("seat {} holds", view.to_act()), [face(held)]));
    }
    for owner in Seat::all(view.players()) {
        let display = Slot::ALL.map(|slot| {
            let card = truth.map(|state| state.display(owner)[slot.index()]);
            face(card.or(view.card(owner, slot))).unseen_if(!view.has_seen(owner, owner, slot))
        });
        let label = if view.knocker() == Some(owner) { "has knocked" } else { "" };
        spreads.push(Spread::new(label, display).before(owner));
    }
    spreads
}
