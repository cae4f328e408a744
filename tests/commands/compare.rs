use crate::support::{Desk, Row, number, rows};

fn compare(line: &str) -> Row {
    rows(&Desk::new().ok(&format!("compare {line} --game beaver-gang --out -"))).remove(0)
}

#[test]
fn each_verdict_is_reached_whatever_the_threads() {
    for (line, verdict) in [
        ("memory heuristic --field heuristic", "better"),
        ("random heuristic --field heuristic --players 2", "worse"),
        ("random random --field random", "equivalent"),
        ("heuristic:knock=9 heuristic --field random --max-games 40", "undecided"),
        ("heuristic heuristic --field heuristic --games 1", "undecided"),
    ] {
        let row = compare(&format!("{line} --threads 1"));
        assert!(
            row["verdict"] == verdict && row.values().all(|cell| !cell.contains("NaN")),
            "{row:?}"
        );
        assert_eq!(row, compare(&format!("{line} --threads 5")));
    }
    assert!(number(&compare("memory heuristic --field heuristic"), "games") < 5000.0);
}

#[test]
fn a_fixed_size_gives_the_true_difference_on_fresh_deals() {
    let row = compare("heuristic random --field heuristic --games 20k");
    assert_eq!((row["games"].as_str(), row["method"].as_str()), ("20000", "student-t"));
    let is_near = |column: &str, truth: f64| {
        (number(&row, column) - truth).abs()
            < number(&row, &format!("{column}_high")) - number(&row, &format!("{column}_low"))
    };
    assert!(
        is_near("win_rate_difference", 0.25 - 0.0117) && is_near("score_difference", 52.88 - 87.29),
        "{row:?}"
    );
    let run = rows(&Desk::new().ok(
        "run --game beaver-gang --bots heuristic,heuristic,heuristic,random --games 20k --out -",
    ));
    assert_ne!(run[1]["win_rate"], row["win_rate_b"]);
}

#[test]
fn a_league_ranks_its_bots() {
    let desk = Desk::new();
    let text = desk.ok(
        "league --game bauernfangen --bots random,memory,heuristic --games 2000 --out league.csv",
    );
    assert!(
        ["1. memory", "2. heuristic", "3. random", "no cycle"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    let heroes: Vec<_> =
        rows(&desk.read("league.csv")).into_iter().filter(|row| row["series"] == "hero").collect();
    assert!(heroes.len() == 6 && heroes.iter().all(|row| row["seats"] == "1"));
}

#[test]
fn exploit_is_exact_over_all_deals_and_reproducible() {
    let found = |threads| {
        Desk::new().ok(&format!("exploit --game bauernfangen:rounds=2:jacks=0/0/0/1 --bot heuristic --hands 3 --threads {threads} --out -"))
    };
    let text = found(2);
    let row = &rows(&text)[0];
    assert!(
        row["hands"] == "8" && row["deals_per_hand"] == "756756" && number(row, "gain") > 0.0,
        "{row:?}"
    );
    assert_eq!(text, found(3));
}

#[test]
fn two_bots_with_one_label_are_told_apart() {
    let text = Desk::new().ok("compare x=memory x=heuristic --game beaver-gang --field heuristic");
    let text = crate::support::as_released(&text);
    assert!(text.contains("x=memory:recall=1 wins more than x=heuristic:knock=10"), "{text}");
}

#[test]
fn a_difference_is_held_against_a_bar() {
    // The true differences are 13 points of win rate, and between 1 and 20 of lead.
    for (flags, verdict) in [
        ("--above 0.1", "better"),
        ("--above 0.16", "not-better"),
        ("--on lead --above 1", "better"),
        ("--on lead --above 20", "not-better"),
    ] {
        let row = compare(&format!("memory heuristic --field heuristic {flags}"));
        assert_eq!(row["verdict"], verdict, "{row:?}");
    }
    let line = "compare memory random --game beaver-gang --field random";
    Desk::new().run(&format!("{line} --above 2")).fails(2, &["above", "-1 to 1"]);
    Desk::new().run(&format!("{line} --above 0.1 --margin 0.1")).fails(2, &["--margin"]);
}

#[test]
fn among_two_a_lead_is_the_gap_between_the_scores() {
    let row = compare("memory heuristic --field heuristic --players 2 --games 40k");
    let run = "run --game beaver-gang --bots memory,heuristic --games 40k --out -";
    let run = rows(&Desk::new().ok(run));
    let gap = number(&run[1], "mean_score") - number(&run[0], "mean_score");
    assert!(gap > 1.0 && (number(&row, "lead_difference") - gap).abs() < 0.2, "{gap} {row:?}");
}

#[test]
fn an_undecided_comparison_forecasts_what_it_needs() {
    let line = "memory heuristic --field heuristic --above 0.11";
    let early = compare(&format!("{line} --max-games 2000 --seed 3"));
    assert_eq!(early["verdict"], "undecided");
    // What is needed goes with the inverse square of the distance from the bar.
    let whole = compare(line);
    let scaled =
        |row: &Row, games: f64| games * (number(row, "win_rate_difference") - 0.11).powi(2);
    let forecast = scaled(&early, 2000.0 + number(&early, "games_needed"));
    let ratio = forecast / scaled(&whole, number(&whole, "games"));
    assert!((0.6..1.6).contains(&ratio) && whole["games_needed"].is_empty(), "{ratio}");
    let shown = Desk::new().run(&format!("compare {line} --max-games 2000 --game beaver-gang"));
    assert!(
        shown.out.contains("more games for each bot") && shown.err.contains("second"),
        "{shown:?}"
    );
}

#[test]
fn a_file_gives_the_comparison_of_its_flags() {
    let desk = Desk::new();
    let file = "study = 'compare'\ngame = 'beaver-gang'\na = 'memory'\nb = 'random'\n\
        field = ['heuristic']\non = 'lead'\nabove = 0.5";
    desk.write("a.toml", file);
    let expected = compare("memory random --field heuristic --on lead --above 0.5");
    for command in ["run", "compare"] {
        assert_eq!(rows(&desk.ok(&format!("{command} a.toml --out -")))[0], expected);
    }
}

#[test]
fn a_clear_difference_is_shown_in_few_games() {
    let desk = Desk::new();
    for (flags, most) in [
        ("memory heuristic --game beaver-gang", 280.0),
        ("memory heuristic --game catching-farmers --on lead", 120.0),
    ] {
        let row =
            |seed| rows(&desk.ok(&format!("compare {flags} --seed {seed} --out -"))).remove(0);
        let all = Vec::from_iter((1..=41).map(row));
        assert!(
            all.iter()
                .all(|row| row["verdict"] == "better" && row["field"].starts_with("heuristic"))
        );
        assert!(all.iter().filter(|row| number(row, "games") <= most).count() > 20, "{flags}");
    }
}

#[test]
fn a_rare_jackpot_brings_no_false_verdict_on_lead() {
    let desk = Desk::new();
    // To gamble nearly always loses, but on average it is as good as to stay.
    let rules = r#"game { format = 1, players = 2, wins = "most" }
ends { rounds = 1 }
card("blank", { copies = 50, pays = -1 })
card("small", { copies = 49, pays = -3 })
card("jackpot", { pays = 197 })
local shown = zone("shown", { kind = "pile", seen_by = "all" })
function deal(first)
  ask(first)
  offer "stay"
  offer "gamble"
end
action("stay", function() finish() end)
action("gamble", function(seat)
  move(1, stock, shown)
  score(seat, shown:sum "pays")
  finish()
end)
bot("heuristic", {}, function() return "stay" end)
bot("gambler", {}, function() return "gamble" end)
"#;
    desk.write("gamble.lua", rules);
    let is_false = |seed: &u64| {
        let line =
            "compare gambler heuristic --game gamble.lua --on lead --margin 0 --max-games 600";
        rows(&desk.ok(&format!("{line} --seed {seed} --out -")))[0]["verdict"] != "undecided"
    };
    assert!((1..=60).filter(is_false).count() <= 3);
}

#[test]
fn several_comparisons_make_one_plot_and_one_table() {
    let desk = Desk::new();
    desk.ok("compare memory heuristic --game beaver-gang --games 400 --out a.csv");
    desk.ok("compare random memory --game golf --games 40 --out b.csv");
    let page = desk.ok("report a.csv b.csv --out -");
    assert_eq!(["<img", "<table", "<code>"].map(|tag| page.matches(tag).count()), [1, 1, 2]);
    desk.ok("report a.csv b.csv --latex .");
    let latex = desk.read("comparisons-1.tex");
    let line = latex.lines().find(|line| line.starts_with("beaver-gang")).unwrap();
    let row = &rows(&desk.read("a.csv"))[0];
    let [a, b, difference] =
        ["a", "b", "difference"].map(|end| 100.0 * number(row, &format!("win_rate_{end}")));
    let expected =
        format!("& memory & heuristic & 400 & {a:.2}\\% & {b:.2}\\% & {difference:+.2} &");
    assert!(line.contains(&expected), "{latex}");
}
