//! The game for people: in words at a terminal, and drawn on a page.

use super::{Action, Card, Counts, Slot, Stage, State, View};
use crate::{Colour, Face, Seat, Spread, Words};

pub(super) const RULES: &str = "\
Each seat has a grid of six face-down cards: slots 0 1 2 over 3 4 5. It first turns two up, with flip:S.
Start a turn with take:S, which puts the top discard face up into your slot S, or with draw.
Then keep:S puts the drawn card face up into slot S, or you discard it. A replaced card is discarded.
The round ends once a seat's six cards are all face up. The options `open`, `discard` and `ending` vary this.
A column of two equal ranks scores 0. Otherwise [A] is 1, [2] is -2, [3] to [10] are their number,
[J] and [Q] are 10, and [K] is 0. Fewest points wins.";

pub(super) fn picture(view: &View, memory_aid: bool) -> String {
    let mut lines = Vec::new();
    for owner in Seat::all(view.players()) {
        let text =
            |slot| view.grid(owner).card(slot).map_or("[?]".to_owned(), |card| format!("[{card}]"));
        let cards = Slot::ALL.map(|slot| format!("{:4}", text(slot)));
        let closed = if view.closer() == Some(owner) { " all face up" } else { "" };
        let upper = format!("seat {owner}, slots 0-2: {}{closed}", cards[..3].join(" "));
        let lower = format!("seat {owner}, slots 3-5: {}", cards[3..].join(" "));
        lines.extend([upper, lower].map(|line| line.trim_end().to_owned()));
    }
    lines.push(format!("Top discard: [{}]. Draw pile: {} cards.", view.top(), view.pile_size()));
    if memory_aid && view.stage() != Stage::Over {
        lines.push(format!("Unseen: {}", counted(view.face_down_pool())));
        lines.extend(
            view.is_reshuffled().then(|| format!("To draw: {}", counted(view.draw_pool()))),
        );
    }
    lines.extend(view.held().map(|card| format!("In hand: [{card}]")));
    lines.join("\n")
}

fn counted(cards: Counts) -> String {
    cards.ranks().map(|(card, count)| format!("{count}×{card}")).collect::<Vec<_>>().join(" ")
}

pub(super) fn colour(card: Card) -> Colour {
    match card.points() {
        ..=3 => Colour::Green,
        4..=6 => Colour::Yellow,
        _ => Colour::Red,
    }
}

pub(super) fn scene(view: &View, truth: Option<&State>) -> Vec<Spread> {
    let face = |card: Option<Card>| {
        card.map_or(Face::down(), |card| Face::up(card).coloured(Some(colour(card))))
    };
    let held = truth.map_or(view.held(), State::held);
    let middle = [
        Some((format!("draw pile: {}", view.pile_size()), None)),
        Some(("top discard".to_owned(), Some(view.top()))),
        (view.stage() == Stage::Drawn).then(|| (format!("seat {} holds", view.to_act()), held)),
    ];
    let grids = Seat::all(view.players()).map(|owner| {
        let faces = Slot::ALL.map(|slot| {
            let shown = view.grid(owner).card(slot);
            face(truth.map(|state| state.grid(owner)[slot.index()]).or(shown))
                .unseen_if(shown.is_none())
                .in_slot(slot.index())
        });
        let label = if view.closer() == Some(owner) { "has closed" } else { "" };
        Spread::new(label, faces).before(owner).in_rows_of(Slot::UPPER.len())
    });
    let middle = middle.into_iter().flatten().map(|(label, card)| Spread::new(label, [face(card)]));
    middle.chain(grids).collect()
}

pub(super) fn words(view: &View, action: Action) -> Words {
    let own = |verb, slot| Words::new(verb).slot(None, slot, view.own_grid().card(slot));
    match action {
        Action::Take(slot) => {
            own("replace", slot).then("with the discarded").card(Some(view.top()))
        }
        Action::Draw => Words::new("draw a card"),
        Action::Keep(slot) => own("replace", slot).then("with the drawn").card(view.held()),
        Action::Discard => Words::new("discard the drawn").card(view.held()),
        Action::Flip(slot) => own("turn up", slot),
    }
}
