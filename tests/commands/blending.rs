//! `report` keeps apart what does not belong together.

use crate::support::Desk;

fn desk() -> Desk {
    Desk::new().with("tests/fixtures/faults")
}

/// The page for the results of an experiment, and how many points each curve of its plots has.
fn drawn(desk: &Desk, experiment: &str) -> (String, Vec<usize>) {
    desk.ok(&format!("run {experiment} --out out.csv"));
    std::fs::remove_dir_all(desk.path("plots")).ok();
    let page = desk.ok("report out.csv --out - --svg plots");
    let plots =
        (1..=page.matches("<img").count()).map(|plot| desk.read(&format!("plots/out-{plot}.svg")));
    (page, plots.map(|svg| svg.matches("<circle").count()).collect())
}

#[test]
fn two_leagues_in_one_file_are_rated_apart() {
    let page = desk().ok("report two-leagues.csv --out -");
    let rating = |rest: &str| rest[..4].to_owned();
    let ratings: Vec<_> = page.split(". memory</th><td>").skip(1).map(rating).collect();
    assert_eq!(ratings, ["65.0", "41.0"]);
}

#[test]
fn a_league_with_a_missing_table_has_no_rating() {
    let ended = desk().run("report league-missing-table.csv --out -");
    assert!(ended.status == Some(0) && !ended.out.contains("<th>1. "), "{ended:?}");
    for text in [&ended.out, &ended.err] {
        assert!(text.contains("There is no rating, since tables are missing: "), "{text}");
    }
}

#[test]
fn sections_of_one_name_share_a_curve_only_if_nothing_else_differs() {
    let desk = desk();
    let (page, points) = drawn(&desk, "same-name.toml");
    assert_eq!(points, [3, 3]);
    assert!(
        page.contains("<h2>knock, 2 players</h2>") && page.contains("<h2>knock, 6 players</h2>")
    );
    assert_eq!(drawn(&desk, "same-name-other-keys.toml").1, [3, 3]);
    assert_eq!(drawn(&desk, "same-name-no-sweep.toml").1, [2, 2]);

    let top = "game = 'beaver-gang'\nbots = 'heuristic:knock={k},x=heuristic'\ngames = 40\n\
        [[table]]\nname = 'a'\nsweep.k = [6, 8]\n[[table]]\nname = 'a'\nsweep.k = [10, 12, 14]\n";
    for (change, points) in [
        ("games = 80", &[5][..]),
        ("seed = 2", &[2, 3]),
        ("deals = 'independent'", &[2, 3]),
        ("game = 'rat-a-tat-cat'", &[2, 3]),
        ("game = 'beaver-gang:rounds=3'", &[2, 3]),
        ("bots = 'heuristic:knock={k},x=memory'", &[2, 3]),
        ("bots = 'heuristic:knock={k},random'", &[2, 3]),
    ] {
        desk.write("a.toml", format!("{top}{change}"));
        assert_eq!(drawn(&desk, "a.toml").1, points, "{change}");
    }
}

#[test]
fn one_sweep_stays_one_curve() {
    let desk = desk();
    for settings in [
        "game = 'beaver-gang:rounds={n}'\nbots = 'memory,random'\nplayers = 3\nsweep.n = [1, 2, 3]",
        "game = 'beaver-gang'\nbots = 'memory,random'\nsweep.players = [3, 2, 4]",
        "game = 'beaver-gang'\nbots = 'heuristic:knock={k},heuristic'\nsweep.k = [10, 8, 12]",
        "game = 'beaver-gang'\nbots = 'me=memory:recall={r},random'\nsweep.r = [0, 0.50, 1]",
    ] {
        desk.write("a.toml", format!("games = 40\n{settings}"));
        assert_eq!(drawn(&desk, "a.toml").1, [3], "{settings}");
    }
}

#[test]
fn a_retyped_title_splits_no_table_and_seats_must_add_up() {
    let desk = desk();
    let ended = desk.run("report title-nbsp.csv --out -");
    assert_eq!((ended.out.matches("<h3>").count(), ended.err.as_str()), (2, ""));

    let csv = desk.ok("run --game beaver-gang --bots memory,random --players 3 --games 30 --out -");
    desk.write("part.csv", csv.lines().take(2).collect::<Vec<_>>().join("\n"));
    assert!(desk.run("report part.csv --out -").err.contains("no row for 2 of its 3 seats"));
    desk.write("more.csv", csv.replace(",memory,1,", ",memory,2,"));
    desk.run("report more.csv --out -").fails(2, &["line 3", "4 seats, but it has 3 players"]);
}

#[test]
fn keys_that_differ_by_a_space_are_two_columns() {
    let (page, _) = drawn(&desk(), "column-clash.toml");
    assert!(page.contains("a b = 1, a_b = 3"));
}

#[test]
fn control_characters_reach_no_page_plot_or_terminal() {
    let desk = desk();
    let file = "title = \"\\u001b[2J\"\nname = \"\\u0007\\uffff\"\ngame = 'beaver-gang'\n\
        bots = \"x\\u202e=memory,random\"\ngames = 40";
    desk.write("a.toml", file);
    let shown =
        desk.ok("run a.toml --out out.csv --record games.jsonl") + &desk.ok("replay games.jsonl");
    desk.write("out.csv", desk.read("out.csv").replace("random", "ran\u{8}dom"));
    let page = desk.ok("report out.csv --out - --svg plots");
    for text in [shown, page, desk.read("plots/out-1.svg")] {
        assert!(!text.contains(['\u{1b}', '\u{7}', '\u{8}', '\u{ffff}', '\u{202e}']), "{text:?}");
    }
}
