//! Sampled worlds respect all that a seat has seen, and leave nothing out.

use std::collections::{BTreeMap, BTreeSet};

use cardlab_bots::Tracker;
use cardlab_engine::{Actions, Game, Rng, Seat};

use super::{Played, all_games, game};
use crate::definition::{Card, Place};
use crate::table::State;
use crate::worlds::{is_possible, this_round};

fn cards(state: &State, name: &str, seat: Option<usize>) -> Vec<Card> {
    let definition = state.definition().0;
    let is_it = |place: &Place| {
        definition.zone(*place).name == name && definition.zone(*place).owner == seat.map(Seat::new)
    };
    let mut cards = Vec::from_iter(
        state.zones.filled(definition.places().find(is_it).unwrap()).map(|token| token.card),
    );
    cards.sort();
    cards
}

fn samples(played: &Played, count: usize) -> Vec<State> {
    let seat = played.play.to_act().unwrap();
    let worlds = played.worlds(seat);
    let mut rng = Rng::new(1);
    (0..count)
        .map(|_| worlds.sample(played.play.game(), &played.play.view(seat), &mut rng))
        .collect()
}

#[test]
fn the_true_world_is_always_possible() {
    for game in all_games() {
        let mut rng = Rng::new(1);
        let mut decisions = 0;
        for seed in 0.. {
            let mut played = Played::new(&game, seed);
            while decisions < 1000 && played.step(&mut rng) {
                let seat = Seat::new(rng.below(game.players()));
                assert!(
                    is_possible(played.play.state(), this_round(&played.seen_by(seat))),
                    "{game:?} {seed}"
                );
                decisions += 1;
            }
            if decisions == 1000 {
                break;
            }
        }
    }
}

#[test]
fn hearts_remembers_passed_cards_and_voids() {
    let game = game("hearts", 4);
    let suit = |card: Card| card % 4;
    let mut rng = Rng::new(1);
    let mut voids_met = 0;
    for seed in 0..20 {
        let mut played = Played::new(&game, seed);
        let mut passed = [const { Vec::new() }; 4];
        let mut voids = BTreeSet::new();
        let mut trick = Vec::new();
        for number in 0..52 {
            let seat = played.play.to_act().unwrap().index();
            if number >= 12 {
                for world in samples(&played, 5) {
                    let receiver = (seat + 1) % 4;
                    let truth = cards(played.play.state(), "hands", Some(receiver));
                    let hand = cards(&world, "hands", Some(receiver));
                    assert!(
                        passed[seat].iter().all(|card| hand.contains(card) == truth.contains(card))
                    );
                    for &(other, void) in &voids {
                        assert!(
                            cards(&world, "hands", Some(other))
                                .iter()
                                .all(|&card| suit(card) != void)
                        );
                    }
                }
            }
            played.step(&mut rng);
            let card = played.actions[number].info().values[0] as Card;
            if number < 12 {
                passed[seat].push(card);
                continue;
            }
            trick.push(card);
            if suit(card) != suit(trick[0]) {
                voids.insert((seat, suit(trick[0])));
            }
            trick.truncate(trick.len() % 4);
        }
        voids_met += voids.len();
    }
    assert!(voids_met > 50);
}

#[test]
fn a_reshuffled_pile_holds_the_discards_and_nothing_else() {
    let mut played = Played::new(&game("golf", 4), 1);
    let mut stock = 27;
    while cards(played.play.state(), "stock", None).len() <= stock {
        stock = cards(played.play.state(), "stock", None).len();
        let legal = played.play.legal();
        played.act(legal.get(legal.len() - 1));
    }
    let worlds = samples(&played, 50);
    assert!(
        worlds
            .iter()
            .all(|world| cards(world, "stock", None) == cards(played.play.state(), "stock", None))
    );
    assert!(
        worlds
            .iter()
            .any(|world| cards(world, "grids", Some(0)) != cards(&worlds[0], "grids", Some(0)))
    );
}

#[test]
fn copies_weigh_as_the_pack_has_them() {
    let played = Played::new(&game("leduc-poker:first-starter=0", 2), 1);
    let own = cards(played.play.state(), "hands", Some(0))[0];
    let mut counts = BTreeMap::new();
    for world in samples(&played, 20_000) {
        *counts.entry(cards(&world, "hands", Some(1))[0]).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 3);
    for (card, count) in counts {
        assert!((count - if card == own { 4000i32 } else { 8000 }).abs() < 280, "{card}: {count}");
    }
}

#[test]
fn private_counters_get_all_values_that_earlier_rounds_allow() {
    let mut played = Played::new(&game("auction:first-dealer=0", 2), 1);
    let play = |played: &mut Played, notations: &[&str]| {
        for notation in notations {
            played.act(
                played.play.legal().iter().find(|action| action.to_string() == *notation).unwrap(),
            );
        }
    };
    play(&mut played, &["bid:2", "seal", "bid:1", "seal"]);
    played.play.next_round(|event| played.log.push(event));
    play(&mut played, &["bid:0", "seal", "bid:1", "seal"]);
    played.play.next_round(|event| played.log.push(event));
    play(&mut played, &["bid:0", "seal"]);
    // Seat 1 saw seat 0 spend 2 of its 3, and then two sealed bids. The counters are both bids, and both purses.
    let values =
        BTreeSet::from_iter(samples(&played, 200).iter().map(|world| world.counters[..4].to_vec()));
    assert_eq!(values, BTreeSet::from([vec![0, 0, 2, 1], vec![0, 0, 3, 1], vec![1, 0, 3, 1]]));
}

#[test]
fn a_redrawn_world_fits_all_that_each_seat_has_seen() {
    let mut changed = 0;
    for game in all_games() {
        let mut rng = Rng::new(1);
        let mut played = Played::new(&game, 1);
        for _ in 0..400 {
            let truth = played.play.state();
            let mut world = *truth;
            game.redraw(&mut world, this_round(&played.log), &mut rng);
            game.audit(&world).unwrap();
            for seat in Seat::all(game.players()) {
                assert_eq!(game.view(&world, seat), game.view(truth, seat));
                assert!(is_possible(&world, this_round(&played.seen_by(seat))), "{game:?}");
                changed += u32::from(game.cards_of(&world, seat) != game.cards_of(truth, seat));
            }
            if !played.step(&mut rng) {
                break;
            }
        }
    }
    assert!(changed > 1000, "{changed}");
}
