//! The lanes against the plain rules.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_engine::golf::{Action, Golf};
use cardlab_engine::{Actions, Game, Match, Rng, Seed};

use super::{KNOWN_OPTIONS, Tables};
use crate::api::{AnyTracker, Turn};
use crate::golf::{Worlds, fast_paths, roster};
use crate::roster::BotFactory;
use crate::search::adviser::Adviser;
use crate::search::vectors;
use crate::table::lanes::tests::{check_table, drawn_specs};

const SPECS: [&str; 4] = [
    "golf",
    "golf:open=0:discard=flip:ending=last-lap:rounds=3",
    "golf:open=5:ending=last-lap:turn-limit=2:first-starter=1",
    "golf:turn-limit=11:rounds=4",
];

#[test]
fn tables_in_lanes_play_the_games_of_the_plain_loop() {
    let tables: [&[&str]; 6] = [
        &["heuristic"; 4],
        &["memory"; 4],
        &["memory", "heuristic:take=0"],
        &["random", "memory", "heuristic:take=24"],
        &["memory", "heuristic", "random", "heuristic", "memory"],
        &["memory"; 6],
    ];
    let mut at_limit = 0;
    let mut reshuffled = 0;
    for bots in tables {
        for spec in SPECS {
            let games = check_table(&roster(), &fast_paths(), spec, bots, 150);
            for round in games.iter().flat_map(|game| &game.rounds) {
                at_limit += usize::from(round.length.hit_limit);
                reshuffled += usize::from(bots == ["memory"; 4] && round.length.turns > 45);
            }
        }
        for spec in drawn_specs::<Golf>(bots.len(), 4) {
            check_table(&roster(), &fast_paths(), &spec, bots, 10);
        }
    }
    assert!(at_limit > 1000 && reshuffled > 20, "{at_limit} {reshuffled}");
}

#[test]
fn the_lanes_know_every_option() {
    let params = Golf::INFO.params(4);
    assert_eq!(Vec::from_iter(params.iter().map(|param| param.name())), KNOWN_OPTIONS);
}

#[test]
fn playouts_in_lanes_score_as_those_of_the_plain_loop() {
    let mut rng = Rng::new(1);
    for (spec, players) in SPECS.into_iter().zip([4, 2, 6, 3]) {
        for bot in ["heuristic", "memory"] {
            let game = Golf::from_spec(spec, players).unwrap();
            let factory = BotFactory::new(&roster(), &game, &bot.parse().unwrap()).unwrap();
            let rollout = factory.rollout().unwrap();
            let worlds = Arc::new(AnyTracker::new(Worlds));
            let adviser = Adviser { worlds, continuation: Arc::new(rollout.clone()) };
            let mut play = Match::new(game, Seed::new(rng.bits()), |_| {});
            while let Some(turn) = Turn::of(&play) {
                let actions = Vec::from_iter(turn.legal.iter());
                let draws = Rng::new(rng.bits());
                let mut after = draws;
                let expected =
                    adviser.appraise(&turn, &[], &actions, 11, &AtomicBool::new(false), &mut after);
                let expected = expected.unwrap().leads;
                let has_lanes =
                    |(name, _): &(_, _)| *name != "plain" && !matches!(actions[0], Action::Flip(_));
                for (name, level) in vectors::available().into_iter().filter(has_lanes) {
                    let mut tables = Tables::new(&game, &vec![&factory; players], level).unwrap();
                    let mut draws = draws;
                    let leads = tables.appraise(&turn.view, &actions, 11, &mut draws).leads;
                    assert_eq!((&leads, draws), (&expected, after), "{name} {spec}");
                }
                play.play(rollout.act_in(&game, play.state(), turn.seat, &mut rng), |_| {});
            }
        }
    }
}
