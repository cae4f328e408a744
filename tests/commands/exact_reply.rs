//! `exploit` in the whole tree of a small game for two.

use crate::support::{Desk, number, rows};

/// An equilibrium of Kuhn poker, in which the first seat never bets.
const NASH: &str = r#"
bot("nash", { uses_chance = true }, function(seat)
  local rank, is_rare = hands[seat]:sum "rank", random(3) == 1
  if decision() == "answer" then
    return (rank == 3 or rank == 2 and is_rare) and "bet" or "pass"
  end
  return seat ~= first_seat() and (rank == 3 or rank == 1 and is_rare) and "bet" or "pass"
end)
bot("vague", { uses_chance = true }, function() return random() < 0.5 and "bet" or "pass" end)
bot("timid", function() return "pass" end)
"#;

pub fn gain(desk: &Desk, game: &str, bot: &str) -> f64 {
    let row = rows(&desk.ok(&format!("exploit --game {game} --bot {bot} --out -"))).remove(0);
    assert_eq!(row["method"], "exact");
    assert_eq!([&row["gain_low"], &row["gain_high"]], [&row["gain"]; 2]);
    number(&row, "gain")
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("kuhn.lua", desk.ok("rules kuhn-poker") + NASH);
    desk
}

#[test]
fn random_is_as_exploitable_as_openspiel_says() {
    let desk = desk();
    assert_eq!(gain(&desk, "kuhn-poker", "random"), 0.458333);
    assert_eq!(gain(&desk, "leduc-poker", "random"), 2.373611);
    assert_eq!(gain(&desk, "leduc-poker:first-starter=1:rounds=1", "random"), 2.373611);
}

#[test]
fn gains_that_can_be_worked_out_by_hand() {
    let desk = desk();
    assert_eq!(gain(&desk, "kuhn.lua", "nash"), 0.0);
    assert_eq!(gain(&desk, "kuhn.lua", "timid"), 1.0);
    // The reply bids one more for the prizes 1 to 3 and gives up the 4, so it wins 6 to 4.
    assert_eq!(gain(&desk, "goofspiel:cards=4", "heuristic"), 1.0);
    desk.write("fewest.lua", desk.read("kuhn.lua").replace("\"most\"", "\"fewest\""));
    // Now the lower card wins a showdown, and a bet would make the other seat fold and so win.
    assert_eq!(gain(&desk, "fewest.lua", "timid"), 0.0);
}

#[test]
fn what_cannot_be_exact_is_refused_with_its_cause() {
    let desk = desk();
    for (flags, cause) in [
        ("--game goofspiel --bot random", "20 million states"),
        ("--game skyjo --players 2 --bot random", "20 million states"),
        ("--game hearts --bot heuristic", "game for two"),
        ("--game golf --players 2 --bot heuristic", "deals can all be listed"),
        ("--game kuhn.lua --bot vague", "cannot be listed"),
        ("--game kuhn.lua --bot mc", "cannot be listed"),
        ("--game kuhn.lua --bot nash --hands 4", "--hands has no use"),
    ] {
        desk.run(&format!("exploit {flags} --method exact")).fails(2, &[cause]);
    }
}

#[test]
fn it_merges_and_has_a_page() {
    let desk = desk();
    let exploit = "exploit --game leduc-poker --bot heuristic";
    desk.ok(&format!("{exploit} --out whole.csv"));
    for shard in [1, 2] {
        desk.ok(&format!("{exploit} --shard {shard}/2 --out {shard}.json"));
    }
    assert_eq!(desk.ok("merge 1.json 2.json --out -"), desk.read("whole.csv"));
    assert!(desk.ok("report whole.csv --out -").contains("points a round"));
}
