use crate::support::{Desk, Ended, repository, rows};

#[test]
fn bad_settings_get_one_message_and_status_2() {
    let desk = Desk::new();
    desk.write("file", "");
    let farmers = "run --game catching-farmers --players 4 --bots";
    for (line, cause) in [
        (
            "run --game catching-farmer --bots mc",
            "did you mean `catching-farmers`? Choose from: catching-farmers, beaver-gang",
        ),
        ("run --game bauernfangen:round=2 --bots mc --players 4", "did you mean `rounds`?"),
        ("run --game bauernfangen:rounds=3 --bots mc --players 4", "must be even"),
        ("run --game bauernfangen --bots mc,mc", "for 4 or 5 players, not 2"),
        ("run --game beaver-gang --bots mc,mc,mc --players 2", "3 bots are too many for 2 seats"),
        ("run --game beaver-gang --bots mc --players 99999999999", "from 1 to 8"),
        ("run --bots mc", "`game` is missing"),
        (&format!("{farmers} heurstic"), "did you mean `heuristic`?"),
        (&format!("{farmers} mc:sample=3"), "did you mean `samples`?"),
        (&format!("{farmers} mc:samples=0"), "from 1 to 100000"),
        (&format!("{farmers} memory:recall=nan"), "from 0 to 1"),
        (&format!("{farmers} mc:rollout=mc"), "not rule-based"),
        (&format!("{farmers} mc,,mc"), "empty entry"),
        (&format!("{farmers} MC=random"), "built-in bot's name"),
        (&format!("{farmers} x=random,x=mc"), "covers two bots"),
        (&format!("{farmers} mc --games 0"), "too few games"),
        (&format!("{farmers} mc --games 1e13"), "past the limit"),
        (&format!("{farmers} mc --seed -1"), "is no seed"),
        (&format!("{farmers} mc --threads 0"), "number of threads"),
        (&format!("{farmers} mc --deals duplicated"), "did you mean `duplicate`?"),
        (&format!("{farmers} mc --games 1e9 --out file/x.csv"), "cannot write file/x.csv"),
        (&format!("{farmers} mc --games 1e9 --out ."), "it is a folder"),
        (&format!("{farmers} mc --out x --record ./x"), "named twice"),
        (&format!("{farmers} mc --out - --rows -"), "only one of"),
        (&format!("{farmers} mc --shard 3/2 --out x"), "is no shard"),
        (&format!("{farmers} mc --resume"), "need --out"),
        (&format!("{farmers} mc --exec mc=true"), "built-in bot"),
        (&format!("{farmers} mc --exec x"), "NAME=COMMAND"),
        (&format!("{farmers} mc --exec net=a --exec Net=b"), "two programs are called `net`"),
        (&format!("{farmers} mc --exec 'x=./bot 2>log'"), "`2>log` is shell syntax"),
        (&format!("{farmers} mc --exec 'x=A=1 ./bot'"), "sh -c"),
        (&format!("{farmers} mc:samples=10.000"), "is ambiguous"),
        (&format!("{farmers} mc --seed 1.000"), "is ambiguous"),
        ("exploit --game catching-farmers --bot heuristic --hands 0", "too few hands"),
        ("league --game beaver-gang --bots mc,MC", "in the league twice"),
        ("compare mc mc --game beaver-gang --field mc --alpha 0", "alpha"),
        ("exploit --game catching-farmers --bot random --method exact", "uses chance"),
        ("exploit --game catching-farmers --bot mc --hands 8", "uses chance"),
        ("exploit --game beaver-gang --bot heuristic --method exact", "no exact best reply"),
        ("exploit --game beaver-gang --bot mc --method exact --steps 9", "--method learn alone"),
        ("exploit --game beaver-gang --bot mc --save a --out a", "named twice"),
        ("exploit --game beaver-gang --bot mc --save a.training --out a", "named twice"),
        ("train --game beaver-gang --out a --log a.checkpoint", "named twice"),
        ("train --game beaver-gang --out a --steps 0", "too few steps"),
        ("train --game beaver-gang --out a --players 4,7", "2 to 6"),
        ("train --game beaver-gang --out a --aim fun", "unknown aim"),
        ("train --game beaver-gang --out a --field mc --among self", "not both"),
        ("train --game beaver-gang --out a --players 2 --field mc,mc", "too many"),
        ("train --game beaver-gang,catching-farmers --out a", "one game"),
        ("train --game beaver-gang --out a --from nothing", "cannot read nothing"),
        ("train --game beaver-gang --out a --layers 500,64", "a multiple of 64"),
        ("train --game beaver-gang --out a --layers 512", "two layers"),
        ("train --game beaver-gang --out a --learning-rate 0", "above 0"),
        ("train --game beaver-gang --out a --entropy=-1", "from 0 to 10"),
        ("bench --bots nobody", "unknown bot"),
        ("list chess", "unknown game"),
    ] {
        let ended = desk.run(line);
        ended.fails(2, &[cause]);
        assert!(ended.out.is_empty() && ended.err.lines().count() == 1, "{ended:?}");
    }
    assert_eq!(desk.files(), ["file"]);
    Ended::of(desk.command(&format!("{farmers} mc")).env("CARDLAB_SIMD", "mmx").spawn().unwrap())
        .fails(2, &["CARDLAB_SIMD", "plain"]);
}

#[test]
fn labels_stay_text_and_a_row_reproduces_its_run() {
    let desk = Desk::new();
    desk.ok(r#"run --game beaver-gang --bots "[=1+1]=random,[a, \"b\"]=mc:rollout=[heuristic:knock=8],'x=random" --games 9 --out new/folder/a.csv --rows rows.csv"#);
    let results = rows(&desk.read("new/folder/a.csv"));
    for table in [&results, &rows(&desk.read("rows.csv"))] {
        let bots: std::collections::BTreeSet<&str> =
            table.iter().map(|row| row["bot"].as_str()).collect();
        assert_eq!(Vec::from_iter(bots), ["''x", "'=1+1", "a, \"b\""]);
    }
    let lineup = shlex::try_quote(&results[0]["lineup"]).unwrap();
    assert_eq!(
        desk.ok(&format!(
            "run --game {} --bots {lineup} --games 9 --out -",
            results[0]["game_spec"]
        )),
        desk.read("new/folder/a.csv")
    );
}

#[test]
fn every_command_has_an_example_and_the_docs_name_every_setting() {
    let desk = Desk::new();
    for command in [
        "run",
        "compare",
        "league",
        "merge",
        "report",
        "exploit",
        "train",
        "bench",
        "replay",
        "play",
        "list",
        "rules",
        "check",
        "completions",
    ] {
        assert!(
            desk.ok(&format!("{command} --help")).contains(&format!("\n  cardlab {command} ")),
            "{command}"
        );
        assert!(desk.ok("completions bash").contains(command));
    }
    let docs = ["docs/rules.md", "docs/bots.md"]
        .map(|page| std::fs::read_to_string(repository().join(page)).unwrap())
        .concat();
    let list = desk.ok("list");
    let settings: Vec<_> = list
        .lines()
        .filter(|line| line.starts_with("    "))
        .filter_map(|line| line.trim().split_once('='))
        .collect();
    assert!(
        settings.len() > 25 && settings.iter().all(|(key, _)| docs.contains(&format!("`{key}`"))),
        "{settings:?}"
    );
}

#[test]
fn bench_measures_what_is_asked() {
    let measured = rows(
        &Desk::new()
            .ok("bench --game beaver-gang --bots heuristic --threads 2 --seconds 1 --out -"),
    );
    let work: Vec<_> = measured
        .iter()
        .map(|row| (row["work"].as_str(), row["bot"].as_str(), row["threads"].as_str()))
        .collect();
    assert_eq!(work, [("games", "heuristic", "2"), ("playouts", "heuristic", "2")]);
    let moves = crate::support::number(&measured[0], "moves_per_second")
        / crate::support::number(&measured[0], "per_second");
    assert!((170.0..210.0).contains(&moves), "{moves} moves a game");
}
