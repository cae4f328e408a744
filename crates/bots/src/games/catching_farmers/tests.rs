//! The lanes against the plain rules, and the sampler against exact enumeration.

use std::collections::BTreeMap;

use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, State, View};
use cardlab_engine::{Game, Rng, Seat};
use fearless_simd::prelude::*;

use super::lanes::round::Root;
use super::lanes::{Cards, HeuristicLanes, LanePolicy, RandomLanes, Trick};
use super::worlds::inference::{Inference, Sample, Sizes};
use super::{Heuristic, Sampler};
use crate::api::{Policy, Random};
use crate::dispatch;
use crate::search::vectors;
use crate::table::lanes::tests::{check_table, drawn_specs};

/// The view of the seat to act after `plays` random cards.
fn position(players: usize, plays: usize, rng: &mut Rng) -> (CatchingFarmers, View) {
    let game = CatchingFarmers::from_spec("catching-farmers", players).unwrap();
    let mut state =
        game.deal(rng.below(8), Seat::new(rng.below(players)), Rng::new(rng.bits()), |_| {});
    for _ in 0..plays {
        let card = Random.act(&game, &game.view(&state, Seat::new(0)), game.legal(&state), rng);
        game.play_unchecked(&mut state, card, |_| {});
    }
    (game, game.view(&state, game.to_act(&state).unwrap()))
}

struct Logged<P>(P, Vec<Vec<u32>>);

impl<S: Simd, P: LanePolicy<S>> LanePolicy<S> for Logged<P> {
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        let cards = self.0.choose(hand, size, trick);
        self.1.push(cards.as_slice().to_vec());
        cards
    }
}

/// Plays the lanes' cards again by the plain rules, and returns them.
fn check_lanes<S: Simd, const N: usize>(
    simd: S,
    policy: impl LanePolicy<S>,
    is_heuristic: bool,
    (game, view): (CatchingFarmers, View),
) -> Vec<Vec<u32>> {
    let mut sample = Sample::default();
    let mut logged = Logged(policy, Vec::new());
    let root = Root::new(&view);
    sample.fill(&view, 16, &mut Rng::new(1));
    let hands = root.hands::<S, N>(simd, &sample.batches[0]);
    let taken = root.play_out(hands, None, hands, &mut logged);
    for (lane, (hands, _)) in sample.iter(N).enumerate() {
        let mut state = State::from_view(&view, &hands).unwrap();
        let mut cards = logged.1.iter();
        while let Some(seat) = game.to_act(&state) {
            let legal = game.legal(&state);
            let chosen = cards.next().map_or(legal, |cards| CardSet::from_bits(cards[lane]));
            assert!(chosen.len() == 1 && (chosen - legal).is_empty());
            assert!(
                !is_heuristic
                    || chosen
                        == Heuristic
                            .act(&game, &game.view(&state, seat), legal, &mut Rng::new(0))
                            .into()
            );
            game.play_unchecked(&mut state, chosen.lowest().unwrap(), |_| {});
        }
        for (place, taken) in taken.iter().enumerate() {
            let seat = view.leader().ahead(place, N);
            assert_eq!(
                (game.scores(&state)[seat] - view.points(seat)).abs(),
                game.worth(CardSet::from_bits(taken[lane]))
            );
        }
    }
    logged.1
}

#[test]
fn lanes_play_by_the_plain_rules_at_every_level() {
    fn check<S: Simd, const N: usize>(simd: S, case: u64) -> Vec<Vec<u32>> {
        let position = position(N, case as usize % 20, &mut Rng::new(case));
        check_lanes::<S, N>(simd, HeuristicLanes { minus: position.1.is_minus() }, true, position);
        check_lanes::<S, N>(simd, RandomLanes::new(simd, Rng::new(case)), false, position)
    }
    for case in 0..400 {
        let levels = vectors::available().into_iter();
        let plays: Vec<_> = levels.map(|(_, level)| dispatch!(level, simd => [check::<_, 4>(simd, case), check::<_, 5>(simd, case)])).collect();
        assert!(plays.iter().all(|play| *play == plays[0]));
    }
}

#[test]
fn whole_tables_in_lanes_play_the_plain_games_at_every_level() {
    let tables: [&[&str]; 6] = [
        &["memory"; 4],
        &["memory"; 5],
        &["heuristic"; 4],
        &["random"; 5],
        &["memory", "heuristic", "random", "random"],
        &["memory", "heuristic", "random", "memory", "heuristic"],
    ];
    for bots in [
        &["mc", "memory", "heuristic", "random"][..],
        &["mc:samples=5:rollout=random", "mc:inference=choices", "mc", "memory", "random"],
    ] {
        check_table(&super::roster(), &super::fast_paths(), "catching-farmers", bots, 100);
    }
    for bots in tables {
        for (spec, games) in [
            ("catching-farmers", 1500),
            ("catching-farmers:rounds=6:jacks=1/1/1/1:first-dealer=2", 500),
            ("catching-farmers:rounds=34:jacks=7/0/1000/1", 100),
        ] {
            check_table(&super::roster(), &super::fast_paths(), spec, bots, games);
        }
        for spec in drawn_specs::<CatchingFarmers>(bots.len(), 6) {
            check_table(&super::roster(), &super::fast_paths(), &spec, bots, 100);
        }
    }
}

#[test]
fn worlds_that_are_sampled_in_lanes_are_the_plain_ones_at_every_level() {
    let mut rng = Rng::new(6);
    for case in 0..600 {
        let (_, view) = position(4, case % 16, &mut rng);
        let sampler = Sampler::new(&view);
        let len = 1 + case % 70;
        let mut plain = rng;
        let expected: Vec<_> = (0..len).map(|_| (sampler.hands(&mut plain), 1)).collect();
        for (name, level) in vectors::available() {
            let mut draws = rng;
            let mut sample = Sample { batches: Vec::new(), len };
            dispatch!(level, simd => sampler.fill_in_lanes(simd, &mut sample.batches, len, &mut draws));
            assert_eq!(sample.iter(4).collect::<Vec<_>>(), expected, "{name} {view:?}");
            assert_eq!(draws, plain, "{name} {view:?}");
            let weights = sample.batches.iter().flat_map(|batch| batch.weights);
            assert_eq!(weights.sum::<u32>() as usize, len);
        }
    }
}

/// Whether `counts` could be those of so many equally likely cells, at about five sigma.
fn is_uniform(counts: &[f64]) -> bool {
    let mean = counts.iter().sum::<f64>() / counts.len() as f64;
    let freedom = counts.len() as f64 - 1.0;
    counts.iter().map(|count| (count - mean) * (count - mean) / mean).sum::<f64>()
        <= freedom + 5.0 * (2.0 * freedom).sqrt() + 10.0
}

#[test]
fn random_lanes_pick_uniformly() {
    fn pick<S: Simd>(simd: S, seed: u64) -> (u32, u32, u32) {
        let hand = Cards::splat(simd, 0b1000_0100_0010_0000_0011);
        let mut lanes = RandomLanes::new(simd, Rng::new(seed));
        let cards = [(); 2].map(|()| {
            lanes.choose(hand, 5, Trick { led: hand, best: hand, is_lead: true, is_last: false })
        });
        (cards[0][0], cards[1][0], cards[1][9])
    }
    let mut counts = BTreeMap::new();
    for seed in 0..20_000 {
        *counts.entry(dispatch!(vectors::level(), simd => pick(simd, seed))).or_insert(0.0) += 1.0;
    }
    assert!(counts.len() == 125 && is_uniform(&counts.into_values().collect::<Vec<_>>()));
}

/// Every world, found by giving each unseen card to each seat and asking the engine.
fn all_worlds(view: &View) -> Vec<Vec<CardSet>> {
    let mut worlds = vec![vec![CardSet::EMPTY; view.players()]];
    worlds[0][view.seat().index()] = view.hand();
    for card in view.unseen().iter() {
        let give = |hands: &Vec<CardSet>, seat: Seat| {
            let mut hands = hands.clone();
            hands[seat.index()] |= card.into();
            (hands[seat.index()].len() <= view.hand_size(seat)).then_some(hands)
        };
        worlds = worlds
            .iter()
            .flat_map(|hands| Seat::all(view.players()).filter_map(|seat| give(hands, seat)))
            .collect();
    }
    worlds.retain(|hands| State::from_view(view, hands).is_ok());
    worlds.sort();
    worlds
}

#[test]
fn sampled_worlds_are_exactly_the_possible_ones_and_uniform() {
    let mut rng = Rng::new(7);
    let mut with_two_voids = 0;
    for case in 0..240 {
        let (_, view) = position(4 + case % 2, 9 + case / 2 % 8, &mut rng);
        let worlds = all_worlds(&view);
        let sampler = Sampler::new(&view);
        let mut listed = Vec::new();
        sampler.for_each(|hands| listed.push(hands.to_vec()));
        listed.sort();
        assert!(listed == worlds && worlds.len() <= sampler.most_worlds());
        let mut counts = vec![0.0; worlds.len()];
        (0..60 * worlds.len()).for_each(|_| {
            counts[worlds.binary_search(&sampler.hands(&mut rng).to_vec()).unwrap()] += 1.0
        });
        assert!(is_uniform(&counts), "{view:?}");
        with_two_voids += usize::from(
            view.voids().iter().filter(|&&voids| !(voids & view.unseen()).is_empty()).count() > 1,
        );
    }
    assert!(with_two_voids > 30);
}

#[test]
fn inference_finds_the_hands_that_explain_a_heuristic() {
    let game = CatchingFarmers::from_spec("catching-farmers", 4).unwrap();
    let mut rng = Rng::new(3);
    for round in 0..40 {
        let mut state = game.deal(round % 8, Seat::new(0), Rng::new(rng.bits()), |_| {});
        let mut history = Vec::new();
        for _ in 0..10 {
            let view = game.view(&state, game.to_act(&state).unwrap());
            history.push((view, Heuristic.act(&game, &view, game.legal(&state), &mut rng)));
            game.play_unchecked(&mut state, history.last().unwrap().1, |_| {});
        }
        let view = game.view(&state, game.to_act(&state).unwrap());
        let mut sample = Sample::default();
        Inference::default().fill(
            &mut sample,
            &view,
            &cardlab_engine::PerSeat::new(4),
            Sizes { count: 50, pool: 2000 },
            &mut rng,
        );
        assert_eq!(sample.iter(4).map(|world| world.1).sum::<u32>(), 50);
        for (mut hands, _) in sample.iter(4) {
            for (then, card) in history.iter().rev() {
                hands[then.seat()] |= (*card).into();
                let hand = hands[then.seat()];
                assert_eq!(
                    Heuristic.act(
                        &game,
                        &then.supposing(then.seat(), hand),
                        (hand & then.suit_led()).or(hand),
                        &mut rng
                    ),
                    *card
                );
            }
        }
    }
}
