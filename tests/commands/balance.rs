//! `balance`, on games whose answers are known.

use cardlab::{Balance, Registry};

use crate::support::{Desk, Row, after, first_command, number, repository, rows};

const QUICK: &str = "--steps 20k --games 4k --trainings 3";

/// A game for two of one round with a pack of 1 to 9, where each seat gets a card.
fn game(rules: &str) -> String {
    format!(
        r#"game {{ format = 1, players = 2, wins = "most", first_seat = "starter" }}
ends {{ rounds = 1 }}
local bonus = option("bonus", 0, {{ 0, 20 }}, "The first seat's extra points.")
for points = 1, 9 do card(points, {{ points = points }}) end
local hands = zone("hands", {{ kind = "hand", each_seat = true }})
local function turn(seat) ask(seat) offer "pick" end
function deal(first)
  for seat in seats() do move(1, stock, hands[seat]) end
  score(first, bonus)
  turn(first)
end
action("pick", range(0, 3), function(seat, number)
  {rules}
  if seat == first_seat() then turn(left(seat)) else finish() end
end)
"#
    )
}

const CHANCE: &str = r#"turn_up(hands[seat]) score(seat, hands[seat], "points")"#;
const SKILL: &str = "score(seat, number)";

fn study(rules: &str, flags: &str) -> Vec<Row> {
    let desk = Desk::new();
    desk.write("own.lua", game(rules));
    rows(&desk.ok(&format!("balance {flags} --out -")))
}

#[track_caller]
fn assert_covers(rows: &[Row], variant: &str, measure: &str, truth: f64, width: f64) {
    let row =
        rows.iter().find(|row| row["variant"] == variant && row["measure"] == measure).unwrap();
    let [low, high] = ["value_low", "value_high"].map(|bound| number(row, bound));
    assert!(low <= truth && truth <= high && high - low <= width, "{row:?}");
}

#[test]
fn a_game_of_pure_chance_is_all_luck() {
    let rows = study(CHANCE, &format!("--game own.lua {QUICK}"));
    assert_covers(&rows, "1", "luck", 1.0, 0.15);
    assert_covers(&rows, "1", "careless-100", 0.5, 0.1);
    assert_covers(&rows, "1", "seat-0-wins", 0.5, 0.1);
    assert_eq!(rows[1]["measure"].clone() + " " + &rows[1]["value"], "turns 2.000000");
}

#[test]
fn a_game_without_chance_rewards_care() {
    // Best play always ties. A random pick ties a quarter of the time, and else loses.
    let rows = study(SKILL, &format!("--game own.lua {QUICK}"));
    assert_covers(&rows, "1", "ties", 1.0, 0.02);
    assert_covers(&rows, "1", "careless-100", 0.125, 0.05);
    assert_covers(&rows, "1", "luck", 0.75 + 0.25 * 0.25, 0.1);
}

#[test]
fn a_first_seat_that_always_wins_is_found_and_told() {
    let desk = Desk::new();
    desk.write("own.lua", game(CHANCE));
    let text = desk.ok(&format!("balance --game own.lua:bonus=10,own.lua {QUICK} --out own.csv"));
    let rows = rows(&desk.read("own.csv"));
    assert_covers(&rows, "1", "seat-0-wins", 1.0, 0.02);
    assert_covers(&rows, "1", "seat-1-wins", 0.0, 0.02);
    let sentence = text.lines().next().unwrap();
    assert!(
        sentence.starts_with("With bonus=0, ")
            && sentence.contains("the first seat's advantage is gone"),
        "{text}"
    );
    let page = desk.ok("report own.csv --out -");
    assert!(page.contains("advantage is gone") && page.contains("<img"));
    assert_eq!(desk.ok(&format!("{} --out -", first_command(&page))), desk.read("own.csv"));
}

#[test]
fn kuhn_poker_costs_its_first_player_an_eighteenth() {
    let csv = Desk::new()
        .ok("balance --game kuhn-poker:rounds=1 --steps 300k --games 200k --trainings 3 --out -");
    assert_covers(&rows(&csv), "1", "seat-0-score", -1.0 / 18.0, 0.05);
}

#[test]
fn variants_that_change_nothing_differ_no_more_than_by_chance() {
    let games = "catching-farmers:rounds=4,bauernfangen:rounds=4";
    let mut differences = Vec::new();
    for seed in 1..=8 {
        let csv = Desk::new().ok(&format!(
            "balance --game {games} --steps 10k --games 600 --trainings 3 --seed {seed} --out -"
        ));
        differences.extend(
            rows(&csv)
                .into_iter()
                .filter(|row| row["variant"] == "2" && !row["difference_low"].is_empty()),
        );
    }
    let differs =
        |row: &&Row| number(row, "difference_low") > 0.0 || number(row, "difference_high") < 0.0;
    let count = differences.iter().filter(differs).count();
    assert!(
        differences.len() > 120 && 10 * count <= differences.len(),
        "{count} of {}",
        differences.len()
    );
}

#[test]
fn players_that_were_still_improving_are_pointed_out() {
    let text = Desk::new()
        .ok("balance --game golf:rounds=1 --players 2 --steps 20k --games 2k --trainings 4");
    assert!(text.contains("still improving"), "{text}");
}

#[test]
fn a_stopped_study_resumes_and_kept_weights_are_not_trained_again() {
    let desk = Desk::new();
    let line =
        "balance --game kuhn-poker,kuhn-poker:rounds=2 --steps 20k --games 400 --trainings 2";
    let whole = desk.run(&format!("{line} --threads 1 --save kept --out -"));
    assert!(whole.err.contains("6 trainings"), "{}", whole.err);
    let again = desk.run(&format!("{line} --threads 3 --save kept --out -"));
    assert!(again.out == whole.out && !again.err.contains("trainings"), "{}", again.err);
    desk.run(&format!("{line} --seed 2 --save kept")).fails(2, &["another study"]);
    desk.ok("run --game kuhn-poker --bots net:weights=[kept/variant-1-training-1.safetensors],random --games 2");

    let stopped =
        Balance::new("kuhn-poker,kuhn-poker:rounds=2").steps(20_000).games(400).trainings(2);
    stopped.out(desk.path("own.csv")).watch(&Registry::new(), &mut after(70_000)).unwrap_err();
    desk.run(&format!("{line} --out own.csv")).fails(2, &["--resume"]);
    let resumed = desk.run(&format!("{line} --out own.csv --resume"));
    assert!(resumed.err.contains("3 trainings"), "{}", resumed.err);
    assert_eq!(desk.read("own.csv"), whole.out);
    assert!(!desk.path("own.csv.players").exists());
}

#[test]
fn a_length_that_never_varies_is_compared_too() {
    let text = Desk::new().ok(
        "balance --game goofspiel:cards=4,goofspiel:cards=5 --steps 1k --games 200 --trainings 2",
    );
    assert!(text.contains("games are 25% longer"), "{text}");
}

#[test]
fn a_swept_option_gets_curves() {
    let desk = Desk::new();
    desk.write("own.lua", game(CHANCE));
    let sweep = "study = 'balance'\ngame = 'own.lua:bonus={bonus}'\nsweep.bonus = [0, 2, 4]\n";
    desk.write("own.toml", format!("steps = '2k'\ngames = 400\ntrainings = 2\n{sweep}"));
    desk.ok("balance own.toml --out own.csv");
    assert!(desk.ok("report own.csv --out -").contains("How does it go with bonus?"));
}

#[test]
fn a_stored_study_is_reported() {
    let page = Desk::new().with("tests/fixtures/format-1-balance").ok("report balance.csv --out -");
    assert!(page.contains("With specials=0/7/5, <code>exchange</code> is never a choice."));
    let page = Desk::new().ok(&format!(
        "report {}/results/balance-catching-farmers.csv --out -",
        repository().display()
    ));
    assert!(page.contains("seat 4 wins 16.2% where par is 20.0%"));
}
