use cardlab_engine::{Actions, Game, Match, PerSeat, Rng, Seed};

use super::rounds::RoundPlayouts;
use crate::roster::{BotFactory, FastPaths, Roster};
use crate::search::vectors;
use crate::table::lanes::tests::drawn_specs;
use crate::{beaver_gang, golf};

#[test]
fn lanes_finish_a_round_as_the_plain_rules_do_at_every_level() {
    let names =
        ["memory", "heuristic:knock=4", "random", "memory:knock=2:lead=20", "heuristic", "random"];
    check(&beaver_gang::roster(), &beaver_gang::fast_paths(), &names, 4);
    let names = ["memory", "heuristic:take=5", "random", "memory", "heuristic", "heuristic"];
    check(&golf::roster(), &golf::fast_paths(), &names, 1);
}

/// Plays a round of the usual rules, and of so many `variants`, at each player count.
fn check<G: Game>(roster: &Roster<G>, paths: &FastPaths<G>, names: &[&str], variants: usize) {
    let mut compared = 0;
    for players in 2..=6 {
        for spec in drawn_specs::<G>(players, variants).into_iter().chain([G::INFO.name.into()]) {
            let game = G::from_spec(&spec, players).unwrap();
            let factory =
                |name: &&str| BotFactory::new(roster, &game, &name.parse().unwrap()).unwrap();
            let factories = Vec::from_iter(names[..players].iter().map(factory));
            let lineup = Vec::from_iter(&factories);
            let mut playouts = RoundPlayouts::new(&game, paths, &lineup).unwrap();
            let mut rng = Rng::new(players as u64);
            let mut order = PerSeat::from_fn(players, |seat| seat.index() as u8);
            rng.shuffle(&mut order);
            let mut events = Vec::new();
            let mut play =
                Match::new(game.clone(), Seed::new(rng.bits()), |event| events.push(event));
            while play.to_act().is_some() {
                let world = |_| {
                    let mut state = *play.state();
                    game.redraw(&mut state, &events, &mut rng);
                    game.audit(&state).unwrap();
                    (state, Seed::new(rng.bits()))
                };
                let worlds = Vec::from_iter((0..21).map(world));
                let action = play.legal().get(rng.below(play.legal().len()));
                playouts.lanes = None;
                let expected = playouts.scores(&order, &worlds, action).unwrap();
                for (name, level) in
                    vectors::available().into_iter().filter(|(name, _)| *name != "plain")
                {
                    playouts.lanes = (paths.lane_playouts)(&game, &lineup, level);
                    compared += u32::from(playouts.lanes.is_some());
                    assert_eq!(
                        playouts.scores(&order, &worlds, action).unwrap(),
                        expected,
                        "{name} {spec}"
                    );
                }
                play.play(action, |event| events.push(event));
            }
        }
    }
    assert!(compared > 200 || vectors::available().len() == 1, "{compared}");
}
