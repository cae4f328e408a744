use std::collections::HashMap;
use std::hash::Hash;

use cardlab_engine::beaver_gang::{BeaverGang, Card};
use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers};
use cardlab_engine::{Game, Match, Rng, Seat, Seed};

/// A chi-square test that all of `cells` values are equally likely, at about five sigma.
fn assert_uniform<T: Eq + Hash>(cells: usize, draw: impl FnMut(u64) -> T) {
    let mut counts = HashMap::new();
    (0..50 * cells as u64).map(draw).for_each(|value| *counts.entry(value).or_insert(0.0) += 1.0);
    assert_eq!(counts.len(), cells);
    let (statistic, freedom) = (
        counts.values().map(|count| (count - 50.0) * (count - 50.0) / 50.0).sum::<f64>(),
        cells as f64 - 1.0,
    );
    assert!(statistic < freedom + 5.0 * (2.0 * freedom).sqrt(), "{statistic} for {freedom}");
}

#[test]
fn the_generator_is_pinned() {
    // Worked out apart from this code, from the definitions of SplitMix64 and PCG XSL RR 128/64 (MCG).
    let mut rng = Rng::new(1);
    assert_eq!([rng.bits(), rng.bits()], [6352568363411422659, 16055893445668392073]);
    assert_eq!([6, 66, 15504, 1 << 30].map(|bound| rng.below(bound)), [0, 35, 15368, 236999717]);
}

#[test]
fn a_bound_that_would_be_most_biased_is_not() {
    let (mut rng, bound) = (Rng::new(2), usize::MAX / 4 * 3);
    assert_uniform(3 * 64, |_| {
        let number = rng.below(bound);
        (number % 3, number / (bound / 64 + 1))
    });
}

#[test]
fn shuffles_and_subsets_are_uniform() {
    let mut rng = Rng::new(3);
    assert_uniform(720, |_| {
        let mut items = [0, 1, 2, 3, 4, 5];
        rng.shuffle(&mut items);
        items
    });
    let cards: CardSet = "10C 10H JS QD QH KC KS AD AH".parse().unwrap();
    assert_uniform(126, |_| {
        Some(cards.sample(4, &mut rng))
            .filter(|hand| (*hand - cards).is_empty() && hand.len() == 4)
            .unwrap()
    });
}

#[test]
fn each_seat_gets_every_hand_alike() {
    for (players, hands) in [(4, 15504), (5, 4845)] {
        let game = CatchingFarmers::from_spec("catching-farmers", players).unwrap();
        for seat in Seat::all(players) {
            assert_uniform(hands, |seed| {
                Match::new(game, Seed::new(seed), |_| {}).state().hand(seat)
            });
        }
        assert_uniform(players * 20 * 19, |seed| {
            let play = Match::new(game, Seed::new(seed), |_| {});
            let mut pick = Rng::new(!seed);
            (
                play.first_seat(),
                [0, players - 1]
                    .map(|seat| play.state().hand(Seat::new(seat)).sample(1, &mut pick)),
            )
        });
    }
}

#[test]
fn each_place_gets_every_beaver_card_alike() {
    let game = BeaverGang::from_spec("beaver-gang", 6).unwrap();
    // A random copy number splits each kind into equally likely cards.
    let mut rng = Rng::new(4);
    let mut single = |card: Card| (card, rng.below(game.pack().of(card)));
    for place in 0..24 {
        assert_uniform(66, |seed| {
            single(
                Match::new(game, Seed::new(seed), |_| {}).state().display(Seat::new(place / 4))
                    [place % 4],
            )
        });
    }
    assert_uniform(66, |seed| {
        single(Match::new(game, Seed::new(seed), |_| {}).view(Seat::new(0)).top())
    });
}
