use crate::support::{Desk, records};

#[test]
fn a_whole_game_of_each_is_played_and_recorded() {
    let cards = "10c 10s 10d 10h jc js jd jh qc qs qd qh kc ks kd kh ac as ad ah "
        .replace(' ', "\n")
        .repeat(11);
    let turns = "draw\nkeep 1\ndiscard\npeek:0\nexchange 0 0 0\nknock\n".repeat(60);
    for (game, moves) in [("bauernfangen:rounds=2", cards), ("biberbande", turns)] {
        let desk = Desk::new();
        let ended = desk.typing(
            &format!("play --game {game} --bots mc,memory --seat 1 --seed 3 --record game.jsonl"),
            &format!("rules\nhint\nscore\nnonsense\n{moves}"),
        );
        for part in [
            "points wins",
            "expected lead",
            "`nonsense` is not a legal move",
            "seat 1 (you)",
            "Won by",
        ] {
            assert!(
                ended.status == Some(0) && ended.out.contains(part) && !ended.out.contains('\x1b'),
                "{part}: {ended:?}"
            );
        }
        assert_eq!(records(&desk.read("game.jsonl"))[0]["bots"][1], "you");
        desk.ok("replay game.jsonl --check");
    }
}

#[test]
fn hints_say_whose_play_they_assume() {
    for game in ["bauernfangen", "biberbande"] {
        for (flag, assumed) in [
            ("", "as `net`"),
            ("--adviser memory", "as `memory`"),
            ("--adviser mc:rollout=random", "as `random`"),
            ("--adviser net:samples=8", "as `net`"),
            ("--adviser expert", "as the search of `expert`"),
        ] {
            let ended =
                Desk::new().typing(&format!("play --game {game} --seed 1 {flag}"), "hint\n");
            assert!(
                ended.out.contains("expected lead") && ended.out.contains(assumed),
                "{ended:?}"
            );
        }
    }
}

#[test]
fn cards_are_hidden_again_without_the_aid_and_the_end_of_input_leaves_cleanly() {
    let desk = Desk::new();
    let display = |flags: &str| {
        let out = desk.ok(&format!(
            "play --game beaver-gang:first-starter=0 --seed 1 --record game.jsonl {flags}"
        ));
        assert!(
            out.contains("You left the game")
                && out.contains("seat 0 (you) sees")
                && !out.contains("seat 1 sees")
        );
        out.lines().find(|line| line.starts_with("seat 0: ")).unwrap().matches("[?]").count()
    };
    assert_eq!((display(""), display("--memory-aid")), (4, 2));
    assert!(desk.files().is_empty());
}
