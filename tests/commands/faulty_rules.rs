//! A faulty rules file gives no number, and a stranger's file is safe to run.

use crate::rules_files::tutorial_game;
use crate::support::Desk;

/// A line in the action `refuse`, before `ask`.
const IN_ACTION: &str = "  pot.bonus = pot.bonus + 1\n";
const TOP_LEVEL: &str = "ends { rounds = 1 }\n";

/// Both `check` and a study must refuse the game in which `old` has become `new`. If the fault
/// `is_there`, they must name the last line of `new`.
#[track_caller]
fn assert_refused(old: &str, new: &str, is_there: bool, cause: &str) {
    let text = tutorial_game();
    let line = text[..text.find(old).unwrap()].lines().count() + new.trim_end().lines().count();
    let place = if is_there { format!("game.lua:{line}:") } else { "game.lua".to_owned() };
    let desk = Desk::new();
    desk.write("game.lua", text.replacen(old, new, 1));
    for command in ["check game.lua", "run --game game.lua --bots random --players 3 --out a.csv"] {
        let ended = desk.run(command);
        ended.fails(2, &[&place, cause]);
        assert!(ended.out.is_empty() && ended.err.len() < 900, "{ended:?}");
    }
    assert_eq!(desk.files(), ["game.lua"]);
}

#[test]
fn a_sound_file_passes() {
    let desk = Desk::new();
    desk.write("game.lua", tutorial_game());
    assert!(desk.ok("check game.lua").contains("no fault"));
}

#[test]
fn hidden_cards_cannot_reach_offers_or_counters() {
    let offer = "  offer \"take\"\n";
    assert_refused(
        offer,
        "  if stock:card().points > 9 then offer \"take\" end\n",
        true,
        "has not seen",
    );
    assert_refused(
        IN_ACTION,
        "  pot.bonus = stock:sum \"points\"\n",
        true,
        "not all seats have seen",
    );
    assert_refused(offer, "  pot.bonus = 1\n", true, "ask");
}

#[test]
fn no_state_stays_outside_the_host() {
    for change in ["count = 1", "chips = 1", "math.pi = 1", "taken[0] = nil"] {
        assert_refused(IN_ACTION, &format!("  {change}\n"), true, "carry over");
    }
}

#[test]
fn a_round_must_go_on_and_end_with_all_its_cards() {
    assert_refused("  offer \"take\"\n", "\n", false, "is offered no action");
    assert_refused("  start_turn(left(seat))\n", "\n", false, "`ask` or `finish`");
    assert_refused(IN_ACTION, "  move(2, offered, stock)\n", true, "is empty");
    assert_refused(
        "kind = \"hand\",",
        "kind = \"slots\", size = 1,",
        false,
        "a card would be lost",
    );
    let endless = "action(\"take\", function(seat)\n  do return start_turn(seat) end\n";
    assert_refused("action(\"take\", function(seat)\n", endless, false, "has not ended");
}

#[test]
fn a_fault_in_play_names_the_game_and_the_move() {
    let fault = "  assert(pot.bonus < 2, \"too many\")\n  pot.bonus = pot.bonus + 1\n";
    for part in ["too many", "`refuse` by seat", "trial game", "refuse refuse refuse"] {
        assert_refused(IN_ACTION, fault, false, part);
    }

    // No trial game has a bot with this parameter.
    let desk = Desk::new();
    desk.write(
        "game.lua",
        tutorial_game().replace("local cost", "assert(limit ~= 7)\n  local cost"),
    );
    let ended = desk
        .run("run --game game.lua --bots heuristic:limit=7 --players 3 --threads 1 --out a.csv");
    ended.fails(2, &["game.lua:65:", "at move 1 of round 1", "game 0"]);
    assert!(!desk.path("a.csv").exists());
}

#[test]
fn nothing_outside_is_within_reach() {
    for name in [
        "io.open",
        "os.time",
        "require",
        "dofile",
        "load",
        "debug.sethook",
        "package.loadlib",
        "coroutine.wrap",
        "collectgarbage",
        "setmetatable",
        "rawset",
        "next",
        "math.random",
        "string.dump",
        "string.rep",
        "string.gsub",
        "pcall",
        "xpcall",
    ] {
        assert_refused(TOP_LEVEL, &format!("{name}()\n"), true, "is not defined");
    }
    assert_refused(TOP_LEVEL, "local address = ('%p'):format({})\n", true, "address");
}

#[test]
fn endless_work_and_growing_memory_end() {
    for (code, cause) in [
        ("while true do end", "steps"),
        ("repeat until false", "steps"),
        ("for _ = 1, math.huge do end", "steps"),
        ("do ::again:: goto again end", "steps"),
        ("local function again() return again() end again()", "steps"),
        ("local function deeper() return 1 + deeper() end deeper()", ""),
        ("local text = 'x' while true do text = text .. text end", "32 MiB"),
        ("local list = {} while true do list = { list, 1, 2, 3, 4, 5, 6, 7 } end", "32 MiB"),
    ] {
        for place in [TOP_LEVEL, IN_ACTION] {
            assert_refused(place, &format!("{code}\n"), false, cause);
        }
    }
}

#[test]
fn mistakes_in_the_text_name_their_line() {
    assert_refused(TOP_LEVEL, "ends { rounds = }\n", true, "unexpected symbol");
    assert_refused(TOP_LEVEL, "ends { round = 1 }\n", true, "round");
    assert_refused(TOP_LEVEL, "ends\u{a0}{ rounds = 1 }\n", true, "no-break space");
    assert_refused("format = 1", "format = 2", false, "format 2 is not known");
    assert_refused("{ 3, 5 }", "{ 3, 9 }", false, "from 2 to 8");
    assert_refused("3, 35 do", "3, 300 do", false, "limit of 255");
    assert_refused("offer \"refuse\"", "offer \"refuze\"", false, "refuze");
    assert_refused(TOP_LEVEL, &"-- Padding.\n".repeat(100_000), false, "1 MiB");
}
