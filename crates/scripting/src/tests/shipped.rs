//! The shipped files, and the rules of those that have no twin and no referee.

use cardlab_engine::{Actions, Game, PerSeat, Rng, Seat};
use serde_json::{Value, json};

use super::{Played, all_games, file, game, game_of};
use crate::table::{Deal, State};
use crate::{ANNOTATIONS, RulesFile, SHIPPED};

/// Stored runs and weights know a file by its checksum.
#[test]
fn their_texts_are_as_released() {
    let checksums =
        SHIPPED.map(|(name, _)| format!("{name} {}\n", file(name).info().checksum.unwrap()));
    assert_eq!(checksums.concat(), include_str!("checksums.txt"));
    assert!(SHIPPED.iter().all(|(_, text)| text.lines().count() <= 220));
}

#[test]
fn the_annotations_have_every_function() {
    let host =
        [include_str!("../lua/declarations.lua"), include_str!("../lua/helpers.lua")].concat();
    let in_lua =
        host.lines().filter_map(|line| line.strip_prefix("function globals.")?.split('(').next());
    let in_rust = include_str!("../lua/functions.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("    (\"")?.split('"').next());
    let names = Vec::from_iter(in_lua.chain(in_rust).filter(|name| !name.starts_with('_')));
    assert!(names.len() > 55);
    for name in names {
        assert!(
            [format!("function {name}("), format!(":{name}(")]
                .iter()
                .any(|head| ANNOTATIONS.contains(head)),
            "{name}"
        );
    }
}

#[test]
fn remembered_moves_are_those_of_the_script() {
    for remembered in all_games() {
        // A file that might print is always run.
        let name = remembered.info().name;
        let text = format!("{}\n-- print", file(name).text());
        let plain = game_of(
            RulesFile::read(name, &text).unwrap(),
            &format!("{name}:rounds=2"),
            remembered.players(),
        );
        let logs = [remembered, plain].map(|game| {
            let mut rng = Rng::new(1);
            let mut log = Vec::new();
            for seed in 0.. {
                let mut played = Played::new(&game, seed);
                let mut states = Vec::new();
                while played.step(&mut rng) {
                    let state = played.play.state();
                    states.push((
                        state.counters,
                        Vec::from_iter(state.legal.iter().map(|action| action.index)),
                    ));
                }
                let events =
                    Vec::from_iter(played.log.iter().map(|event| (event.audience, event.what)));
                log.push((events, states, played.play.totals()));
                if log.iter().map(|(events, ..)| events.len()).sum::<usize>() > 60_000 {
                    break;
                }
            }
            log
        });
        assert!(logs[0] == logs[1], "{remembered:?}");
    }
}

/// The state after these `actions`, with seat 0 first.
fn after(spec: &str, players: usize, round: usize, deal: Value, actions: &str) -> State {
    let game = game(spec, players);
    let mut deal: Deal = serde_json::from_value(deal).unwrap();
    let mut state = game.restore(round, Seat::new(0), &mut deal, |_| {}).unwrap();
    for notation in actions.split_whitespace() {
        let action = state.legal.iter().find(|action| action.to_string() == notation);
        let action = action.unwrap_or_else(|| panic!("{notation} is not among {:?}", state.legal));
        game.play_recorded(&mut state, action, &mut deal, |_| {}).unwrap();
    }
    state
}

fn words(text: &str) -> Vec<&str> {
    text.split(' ').collect()
}

fn scores(state: &State) -> Vec<i32> {
    assert_eq!(state.to_act, None);
    state.scores.to_vec()
}

#[test]
fn skyjo_clears_columns_and_doubles_a_closer_who_is_not_alone_the_lowest() {
    let round = |spec: &str, other: &str| {
        let mut drawn = vec!["0"; 11];
        drawn.extend(["-1"; 10]);
        let deal =
            json!({ "grids": [words("5 5 5 1 1 2 1 1 2 1 1 2"), words(other)], "drawn": drawn });
        let turns =
            (2..12).map(|slot| format!("draw discard flip:{slot} draw discard flip:{slot} "));
        after(
            spec,
            2,
            1,
            deal,
            &format!("flip:0 flip:1 flip:0 flip:1 {}", String::from_iter(turns)),
        )
    };
    assert_eq!(scores(&round("skyjo", "9 9 9 8 8 8 7 7 7 4 4 5")), [12, 13]);
    assert_eq!(scores(&round("skyjo", "9 9 9 8 8 8 7 7 7 3 4 5")), [24, 12]);
    assert_eq!(scores(&round("skyjo:doubling=off", "9 9 9 8 8 8 7 7 7 3 4 5")), [12, 12]);
    assert_eq!(round("skyjo", "9 9 9 8 8 8 7 7 7 4 4 5").next_first, Seat::new(0));

    let deal = json!({ "grids": [words("5 5 5 1 1 2 1 1 2 1 1 2"), words("9 9 9 8 8 8 7 7 7 3 4 5")], "drawn": ["0"] });
    assert_eq!(
        after("skyjo", 2, 0, deal, "flip:0 flip:1 flip:0 flip:9").to_act,
        Some(Seat::new(1))
    );
}

#[test]
fn cabo_scores_calls_ties_and_the_four_high_cards() {
    let round = |displays: [&str; 2], totals: [i32; 2], actions: &str| {
        let deal =
            json!({ "displays": displays.map(words), "drawn": ["0", "6", "6"], "totals": totals });
        scores(&after("cabo", 2, 1, deal, actions))
    };
    let call = "cabo draw discard";
    assert_eq!(round(["1 2 3 4", "1 2 3 5"], [0, 0], call), [0, 11]);
    assert_eq!(round(["1 2 3 4", "1 2 3 4"], [0, 0], call), [0, 10]);
    assert_eq!(round(["1 2 3 5", "1 2 3 4"], [0, 0], call), [16, 0]);
    assert_eq!(round(["1 2 3 4", "12 13 12 13"], [0, 0], call), [50, 0]);
    assert_eq!(round(["1 2 3 4", "1 2 3 5"], [0, 89], call), [0, -39]);
    assert_eq!(round(["1 1 1 1", "9 9 3 5"], [0, 0], "cabo take:0+1"), [0, 8]);
    assert_eq!(round(["1 1 1 1", "9 8 3 5"], [0, 0], "cabo take:0+1"), [0, 25]);

    let game = game("cabo", 2);
    let is_over =
        |total: i32| game.ending(&PerSeat::from_fn(2, |_| total)) == cardlab_engine::Ending::Now;
    assert_eq!([100, 101].map(is_over), [false, true]);
}

#[test]
fn in_crazy_eights_an_eight_names_the_suit() {
    let deal = || json!({ "hands": [words("8C 2H"), words("KD 5C")], "drawn": ["9S", "AD"] });
    let state = after("crazy-eights:cards=2", 2, 0, deal(), "8C suit:D");
    assert_eq!(format!("{:?}", state.legal), "[KD]");
    assert_eq!(scores(&after("crazy-eights:cards=2", 2, 0, deal(), "8C suit:H draw 2H")), [0, 16]);
}
