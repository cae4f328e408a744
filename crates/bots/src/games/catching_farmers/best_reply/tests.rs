use std::collections::BTreeMap;

use super::super::Sampler;
use super::*;
use crate::api::Random;

/// The most points that `seat` can have at the end, summed over `worlds`, with whole states.
fn brute_force(
    game: &CatchingFarmers,
    policy: &impl Policy<CatchingFarmers>,
    seat: Seat,
    worlds: &[State],
) -> i64 {
    let played = |mut world: State, card| {
        game.play_unchecked(&mut world, card, |_| {});
        world
    };
    match game.to_act(&worlds[0]) {
        None => worlds.iter().map(|world| i64::from(game.scores(world)[seat])).sum(),
        Some(mover) if mover == seat => {
            let value = |card| {
                brute_force(
                    game,
                    policy,
                    seat,
                    &worlds.iter().map(|&world| played(world, card)).collect::<Vec<_>>(),
                )
            };
            game.legal(&worlds[0]).iter().map(value).max().unwrap()
        }
        Some(mover) => {
            let mut groups = BTreeMap::<Card, Vec<State>>::new();
            for world in worlds {
                let card =
                    policy.act(game, &game.view(world, mover), game.legal(world), &mut Rng::new(0));
                groups.entry(card).or_default().push(played(*world, card));
            }
            groups.values().map(|group| brute_force(game, policy, seat, group)).sum()
        }
    }
}

fn check(policy: &impl Policy<CatchingFarmers>, lane_bot: LaneBot, players: usize) {
    let game = CatchingFarmers::from_spec("catching-farmers", players).unwrap();
    let mut rng = Rng::new(5);
    let mut gains = 0;
    for case in 0..44 {
        let mut state = game.deal(case % 8, Seat::new(0), Rng::new(rng.bits()), |_| {});
        // The last cases begin in the first trick, where that leaves few enough worlds.
        let plays = if case >= 40 && players == 4 { 3 } else { 2 * players - 2 + case % 5 };
        for _ in 0..plays {
            let card =
                Random.act(&game, &game.view(&state, Seat::new(0)), game.legal(&state), &mut rng);
            game.play_unchecked(&mut state, card, |_| {});
        }
        let seat = Seat::new(rng.below(players));
        let view = game.view(&state, seat);
        let mut worlds = Vec::new();
        Sampler::new(&view).for_each(|hands| worlds.push(State::from_view(&view, hands).unwrap()));
        let so_far = i64::from(view.points(seat)) * worlds.len() as i64;
        let own: i64 = worlds
            .iter()
            .map(|world| i64::from(policy.play_out(&game, &mut { *world }, &mut rng)[seat]))
            .sum();
        let best = brute_force(&game, policy, seat, &worlds);
        let expected = Sums { deals: worlds.len() as i64, best: best - so_far, own: own - so_far };
        let lane_bots = vectors::available().into_iter().map(|(_, level)| Some((lane_bot, level)));
        for lane_bot in lane_bots.chain([None]) {
            let sums = solve(&game, policy, lane_bot, &view, &AtomicBool::new(false));
            assert_eq!(sums, expected, "{lane_bot:?} {view:?}");
        }
        gains += best - own;
    }
    assert!(gains > 0);
}

#[test]
fn small_endings_agree_with_brute_force() {
    for players in [4, 5] {
        check(&Heuristic, LaneBot::Heuristic, players);
        check(&Memory::new(1.0), LaneBot::Memory, players);
    }
}
