use cardlab::{Registry, Tune};

use crate::support::{Desk, after, number, repository, rows};

const TUNE: &str = "tune memory:knock=30:lead=0 --vary knock,lead=0..10 --game beaver-gang \
    --field heuristic --games 100k --confirm 8000";

#[test]
fn a_bad_start_is_mended_and_the_gain_agrees_with_compare() {
    let desk = Desk::new();
    let csv = desk.ok(&format!("{TUNE} --threads 1 --out -"));
    assert_eq!(desk.ok(&format!("{TUNE} --threads 4 --out -")), csv);
    let row = &rows(&csv)[0];
    assert!(row["verdict"] == "better" && number(row, "tuned_knock") < 15.0, "{row:?}");
    assert!(number(row, "search_games") <= 100_000.0);
    let line = format!("compare {} {} --game beaver-gang", row["tuned"], row["start"]);
    let other = &rows(&desk.ok(&format!("{line} --field heuristic --games 8000 --out -")))[0];
    let gap = number(row, "win_rate_difference") - number(other, "win_rate_difference");
    assert!(gap.abs() < 0.03, "{row:?} {other:?}");
}

#[test]
fn choices_race() {
    let line = "tune memory:recall=0 --vary recall=0/0.5/1 --game beaver-gang --games 20k";
    assert_eq!(rows(&Desk::new().ok(&format!("{line} --out -")))[0]["tuned"], "memory");
}

#[test]
fn it_resumes_in_the_search_and_in_the_confirmation() {
    let file = "study = 'tune'\nbot = 'memory:knock=30:lead=0'\nvary = ['knock', 'lead=0..10']\n\
        game = 'beaver-gang'\nfield = 'heuristic'\ngames = '100k'\nconfirm = 8000";
    let whole = Desk::new().ok(&format!("{TUNE} --out -"));
    for (done, is_confirming) in [(30_000, false), (104_000, true)] {
        let desk = Desk::new();
        desk.write("a.toml", file);
        let study = Tune::read(desk.path("a.toml")).unwrap().threads(1).out(desk.path("out.csv"));
        let partial = study.watch(&Registry::new(), &mut after(done)).unwrap_err().partial.unwrap();
        assert_eq!(partial.comparison.is_some(), is_confirming);
        let page = cardlab::Report::from_csv(&partial.to_csv()).unwrap().page();
        assert!(page.contains("PARTIAL"), "{partial}");
        desk.run("tune a.toml --out out.csv --resume --seed 2").fails(2, &["another"]);
        assert!(desk.run("run a.toml --out out.csv --resume").err.contains("going on"));
        assert_eq!(desk.read("out.csv"), whole);
        assert_eq!(desk.files(), ["a.toml", "out.csv"]);
    }
}

#[cfg(unix)]
#[test]
fn a_program_gets_its_parameters_in_its_command() {
    let bot = repository().join("examples/python/beaver_bot.py");
    let line = format!(
        "tune mine:knock=36 --vary knock=10/36 --game beaver-gang --field heuristic --players 2 \
         --games 600 --confirm 300 --exec 'mine=python3 {} {{knock}}' --out -",
        bot.display()
    );
    let row = &rows(&Desk::new().ok(&line))[0];
    assert_eq!([&row["tuned"], &row["verdict"]], ["mine:knock=10", "better"]);
}

#[test]
fn bad_input_is_named_before_any_game() {
    for (flags, cause) in [
        ("memory", "`vary` is missing"),
        ("memory --vary knok", "did you mean `knock`"),
        ("memory --vary knock=9..3", "knock"),
        ("memory --vary knock=0..99", "0 to 36"),
        ("memory --vary knock,knock", "given twice"),
        ("memory --vary knock=a..b", "`a` is no number"),
        ("memory --vary knock,lead --games 10", "needs at least"),
        ("mine --vary x=0..5 --exec mine=true", "x"),
        ("mine --vary x --exec 'mine=true {x}'", "no range of its own"),
    ] {
        Desk::new().run(&format!("tune {flags} --game beaver-gang")).fails(2, &[cause]);
    }
}
