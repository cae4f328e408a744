//! `train` and `net` in rules files.

use cardlab::{Registry, Train};

use crate::exact_reply::gain;
use crate::formats::assert_holds;
use crate::rules_files::tutorial_game;
use crate::support::{Desk, Row, after, number, rows};

fn bytes(desk: &Desk, name: &str) -> Vec<u8> {
    std::fs::read(desk.path(name)).unwrap()
}

fn best(desk: &Desk, flags: &str) -> Row {
    rows(&desk.ok(&format!("run {flags} --out -"))).remove(0)
}

#[test]
fn self_play_learns_a_game_that_is_not_shipped() {
    let desk = Desk::new();
    desk.write("game.lua", tutorial_game());
    desk.ok("train --game game.lua --players 3 --steps 600k --layers 64,16 --out mine");
    let row =
        best(&desk, "--game game.lua --players 3 --bots net:weights=[mine],heuristic --games 900");
    assert!(row["bot"].contains("mine") && number(&row, "win_rate_low") > 0.4, "{row:?}");
}

#[test]
fn self_play_learns_to_bluff() {
    let desk = Desk::new();
    desk.ok("train --game kuhn-poker:rounds=1 --steps 2M --layers 64,16 --out mine");
    // No strategy without chance is below 1/6.
    let gain = gain(&desk, "kuhn-poker:rounds=1", "net:weights=[mine]");
    assert!(gain < 0.04, "{gain}");
}

#[test]
fn many_threads_and_a_stop_change_no_byte() {
    let desk = Desk::new();
    let train =
        "train --game leduc-poker --steps 60k --layers 128,24 --learning-rate 0.004 --entropy 0.1";
    desk.ok(&format!("{train} --threads 1 --out one"));
    desk.ok(&format!("{train} --threads 12 --out many"));
    let same =
        Train::new("leduc-poker").steps(60_000).layers([128, 24]).learning_rate(0.004).entropy(0.1);
    same.out(desk.path("parts")).watch(&Registry::new(), &mut after(20_000)).unwrap_err();
    let other = train.replace("0.004", "0.003");
    desk.run(&format!("{other} --out parts --resume")).fails(2, &["another training"]);
    assert!(desk.run(&format!("{train} --out parts --resume")).err.contains("going on"));
    assert!(["many", "parts"].iter().all(|name| bytes(&desk, name) == bytes(&desk, "one")));

    let tail = |name| bytes(&desk, name).split_off(10_000);
    for other in [other, train.replace("0.1", "0.2")] {
        desk.ok(&format!("{other} --out other"));
        assert!(tail("other") != tail("one"));
    }
    desk.run("train --game leduc-poker --from one --layers 64,8 --out a")
        .fails(2, &["128,24", "not shrink to 64,8"]);
}

#[test]
fn weights_play_any_text_of_their_sizes_and_results_say_if_it_is_not_theirs() {
    let desk = Desk::new();
    let text = desk.ok("rules beaver-gang");
    for name in ["a.lua", "copy.lua"] {
        desk.write(name, &text);
    }
    desk.write(
        "changed.lua",
        text.replace("points_of(knocker) > lowest", "points_of(knocker) >= lowest"),
    );
    desk.ok("train --game a.lua:rounds=1 --players 3,4 --steps 1 --layers 64,8 --out mine");
    let run = |game: &str| format!("--game {game} --bots net:weights=[mine] --games 12");
    let caveat = |game| best(&desk, &run(game)).get("caveat").cloned().unwrap_or_default();
    assert_eq!(caveat("copy.lua --players 3"), "");
    assert!(caveat("a.lua:penalty=5:cards=3 --players 4").contains("was not trained for"));
    assert!(caveat("a.lua --players 6").contains("with 6 players"));
    assert!(caveat("changed.lua --players 4").contains("another text"));
    desk.run(&format!("run {}", run("a.lua:cards=6 --players 4")))
        .fails(2, &["inputs", "this one has"]);
    desk.run(&format!("run {}", run("beaver-gang --players 4"))).fails(2, &["is for a rules file"]);
}

#[test]
fn a_file_can_add_inputs() {
    // Only the input tells a network which action scores.
    let game = r#"
game { format = 1, players = 3, wins = "most" }
ends { rounds = 1 }
card(0, { copies = 9 })
card(1, { copies = 9 })
local sign = zone("sign", { kind = "pile", seen_by = "all" })
local now = counters({ wanted = "number" }, { shown = false })
function deal(first)
  move(1, stock, sign)
  now.wanted = tonumber(sign:card().name)
  move(1, sign, stock)
  shuffle(stock)
  ask(first)
  offer "guess"
end
action("guess", range(0, 1), function(seat, guess)
  score(seat, guess == now.wanted and 3 or 0)
  finish()
end)
"#;
    let desk = Desk::new();
    let mean_score = |text: String| {
        desk.write("game.lua", text);
        desk.ok("train --game game.lua --players 3 --steps 200k --layers 64,8 --out mine");
        let run =
            "--game game.lua --players 3 --bots net:weights=[mine] --games 900 --deals independent";
        number(&best(&desk, run), "mean_score")
    };
    assert!(mean_score(game.to_owned()) < 0.6);
    assert!(
        mean_score(format!("{game}input('wanted', 2, function() return now.wanted end)")) > 0.95
    );
    desk.write("game.lua", format!("{game}input('wanted', 1, function() return now.wanted end)"));
    desk.run("check game.lua").fails(2, &["game.lua:20:", "below 1"]);
}

#[test]
fn the_shipped_weights_win_and_serve_every_command() {
    let desk = Desk::new();
    for game in ["skyjo", "cabo", "hearts"] {
        let row =
            best(&desk, &format!("--game {game} --players 4 --bots net,heuristic --games 600"));
        assert!(row["bot"] == "net" && number(&row, "win_rate_low") > 0.45, "{row:?}");
        assert_eq!(row.get("caveat"), None);

        let table = format!("--game {game}:rounds=1 --players 4");
        desk.ok(&format!(
            "run {table} --bots net:samples=2,net --games 1 --deals independent --record a.jsonl"
        ));
        assert!(desk.ok("analyse a.jsonl --index 0 --samples 2").contains("net"));
        let played =
            desk.typing(&format!("play --game {game} --bots net --seed 1"), "hint\nquit\n");
        assert!(played.out.contains("play on as `net`"), "{played:?}");
        let reply = desk.ok(&format!("exploit {table} --bot heuristic --steps 1 --games 8"));
        assert!(reply.contains("learned reply"));
    }
}

#[test]
fn stored_weights_and_a_stored_training_of_format_2_go_on() {
    let desk = Desk::new().with("tests/fixtures/weights-2");
    let run =
        "run --game kuhn-poker --bots net:weights=[kuhn-poker.safetensors],heuristic --games 1000";
    assert_holds(&desk.read("results.csv"), &desk.ok(&format!("{run} --out -")));
    let train = "train --game kuhn-poker --steps 400k --layers 64,8 --out stopped --resume";
    assert!(desk.run(train).err.contains("going on after"));
    assert!(gain(&desk, "kuhn-poker", "net:weights=[stopped]") < 0.15);
}
