//! The table and the moves, as `analyse` shows them.

use super::{Action, Card, Slot, State, View, picture};
use crate::{Face, Seat, Spread, Words};

fn face(card: Option<Card>) -> Face {
    let Some(card) = card else { return Face::down() };
    let text = if card == Card::EXCHANGE {
        "ex- change".to_owned()
    } else {
        card.to_string().replace('-', " ")
    };
    Face::up(text).coloured(Some(picture::colour_of(card)))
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
            face(card.or(view.card(owner, slot)))
                .unseen_if(!view.has_seen(owner, owner, slot))
                .in_slot(slot.index())
        });
        let label = if view.knocker() == Some(owner) { "has knocked" } else { "" };
        spreads.push(Spread::new(label, display).before(owner));
    }
    spreads
}

pub(super) fn words(view: &View, action: Action) -> Words {
    let own = |verb, slot| Words::new(verb).slot(None, slot, view.card(view.seat(), slot));
    match action {
        Action::Take(slot) => {
            own("replace", slot).then("with the discarded").card(Some(view.top()))
        }
        Action::Draw if view.stage().is_holding() => Words::new("use the draw-twice"),
        Action::Draw => Words::new("draw a card"),
        Action::Keep(slot) => own("replace", slot).then("with the drawn").card(view.held()),
        Action::Peek(slot) => own("look at", slot),
        Action::Exchange(slot, other, theirs) => {
            own("exchange", slot).then("for").slot(Some(other), theirs, view.card(other, theirs))
        }
        Action::Discard => Words::new("discard the drawn").card(view.held()),
        Action::Knock => Words::new("knock"),
        Action::Pass => Words::new("go on without knocking"),
    }
}
