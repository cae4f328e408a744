//! What a network gets of a rules file.

use cardlab_engine::{Game, Seat};
use cardlab_learning::Features;

use super::{file, game};
use crate::SHIPPED;

#[test]
fn one_network_fits_every_player_count() {
    for (name, _) in SHIPPED {
        let mut sizes = Vec::from_iter(
            file(name).info().players.clone().map(|players| game(name, players).sizes()),
        );
        sizes.dedup();
        assert_eq!(sizes.len(), 1, "{name}");
    }
}

#[test]
fn trial_moves_find_the_slots_of_each_action() {
    let touched = |name: &str, notation: &str| {
        let game = game(name, 4);
        let action =
            game.all_actions().into_iter().find(|action| action.to_string() == notation).unwrap();
        let places = game.layout.get(&game).touched.by(action, Seat::new(3));
        Vec::from_iter(places.map(|place| game.definition.describe(place))).join(", ")
    };
    assert_eq!(touched("skyjo", "keep:7"), "slot 7 of the grid of seat 3");
    assert_eq!(touched("skyjo", "draw"), "");
    assert_eq!(
        touched("cabo", "take:0+2"),
        "slot 0 of the display of seat 3, slot 2 of the display of seat 3"
    );
    assert_eq!(touched("cabo", "spy:1:3"), "slot 3 of the display of seat 1");
    assert_eq!(
        touched("beaver-gang", "exchange:1:0:2"),
        "slot 1 of the display of seat 3, slot 2 of the display of seat 0"
    );
    assert_eq!(touched("hearts", "QS"), "");
}
