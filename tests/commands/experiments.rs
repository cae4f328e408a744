use cardlab::Quiet;
use cardlab::study::Header;
use cardlab_studies::STUDIES;

use crate::support::{Desk, as_released, records, repository, rows};

const CLEAN: &str = r#"title = "Knöcks"
game = "beaver-gang"
bots = ["heuristic:knock={knock}", "memory"]
games = 200
move-timeout = 5

[sweep]
players = [2, 4]
knock = { from = 8, to = 12, step = 2 }
"#;

fn run(file: impl AsRef<[u8]>, flags: &str) -> crate::support::Ended {
    let desk = Desk::new();
    desk.write("a.toml", file);
    desk.run(&format!("run a.toml {flags}"))
}

#[test]
fn a_grid_is_its_tables_played_one_by_one() {
    let grid = rows(&run(CLEAN, "--out -").out);
    assert_eq!(grid.len(), 12);
    for row in grid.iter().filter(|row| row["series"] == "heuristic:knock={knock}") {
        let line = format!(
            "run --game beaver-gang --bots heuristic:knock={},memory --players {} --games 200 --out -",
            row["sweep_knock"], row["sweep_players"]
        );
        let alone = rows(&Desk::new().ok(&line))
            .into_iter()
            .find(|alone| alone["bot"] == row["bot"])
            .unwrap();
        assert!(
            ["win_rate", "win_rate_low", "mean_score"]
                .iter()
                .all(|&column| alone[column] == row[column])
        );
    }
    let games = records(&run(CLEAN, "--record -").out);
    assert_eq!(
        (&games[200]["table"], &games[200]["rounds"][1]["displays"]),
        (&2.into(), &games[0]["rounds"][1]["displays"])
    );
}

#[test]
fn a_flag_overrides_the_file_and_tables_inherit_from_its_top() {
    let flagged = rows(&run(CLEAN, "--out - --players 3 --games 30").out);
    assert!(
        flagged.len() == 6
            && flagged.iter().all(|row| row["players"] == "3" && row["games"] == "30")
    );
    let tables = "game = 'bauernfangen'\nplayers = 4\ngames = 8\nbots = 'random'\n[[table]]\nname = 'a'\n\
        [[table]]\ngame = 'beaver-gang:rounds={n}'\nsweep.n = [1, 2]\n[[table]]\nleague = true\nbots = ['random', 'memory']";
    let mut games: Vec<_> = rows(&run(tables, "--out -").out)
        .iter()
        .map(|row| format!("{} {} {}", row["table"], row["game"], row["kind"]))
        .collect();
    games.dedup();
    assert_eq!(
        games,
        [
            "1 catching-farmers run",
            "2 beaver-gang:rounds=1 run",
            "3 beaver-gang:rounds=2 run",
            "4 catching-farmers league",
            "5 catching-farmers league"
        ]
    );
}

#[test]
fn files_as_people_save_them_give_the_same_bytes() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let expected = run(CLEAN, "--out -").out;
    for file in [
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.replace('\n', "\r\n").into_bytes(),
        utf16(&format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")), u16::to_le_bytes),
        utf16(&format!("\u{feff}{CLEAN}"), u16::to_be_bytes),
        CLEAN.chars().map(|letter| letter as u8).collect(),
        CLEAN
            .replace("move-timeout", "Move_Timeout")
            .replace("games", "GAMES")
            .replace("[sweep]", "[Sweep]")
            .replace("knock =", "Knock =")
            .into_bytes(),
        CLEAN.replace("200", "\"0.2k\"").into_bytes(),
        format!("format = 1\n{}", CLEAN.replace("200", "2e2")).into_bytes(),
        CLEAN
            .replace(
                r#"["heuristic:knock={knock}", "memory"]"#,
                r#""heuristic:knock={knock}, memory""#,
            )
            .into_bytes(),
    ] {
        let ended = run(&file, "--out -");
        assert!(ended.out == expected, "{}: {}", String::from_utf8_lossy(&file), ended.err);
    }
}

#[test]
fn mistakes_get_their_line_and_limits_hold() {
    for (file, causes) in [
        (CLEAN.replace("games", "gmaes"), &["a.toml, line 4", "did you mean `games`?"][..]),
        (CLEAN.replace("memory", "memry"), &["line 3", "did you mean `memory`?"]),
        (CLEAN.replace("200", "-3"), &["line 4", "no number of games"]),
        (CLEAN.replace("[2, 4]", "[2, 7]"), &["line 8", "2 to 6 players"]),
        (CLEAN.replace("to = 12", "to = 38"), &["line 3 (with knock = 38 from line 9)", "0 to 36"]),
        (CLEAN.replace("{knock}", "{knok}"), &["line 3", "did you mean `knock`?"]),
        (CLEAN.replace("players", "player"), &["line 8", "did you mean `players`?"]),
        (CLEAN.replace("step = 2", "step = 0"), &["line 9", "gives no value"]),
        (CLEAN.replace("\"beaver-gang\"", "beaver-gang"), &["line 2", "game = beaver-gang"]),
        (format!("Games = 1\n{CLEAN}"), &["line 5", "given twice"]),
        (format!("format = 2\n{CLEAN}"), &["line 1", "format 1"]),
        (format!("{CLEAN}seed = {{ from = 1, to = 9999 }}"), &["limit of 10,000"]),
        (format!("bots = {}", "[".repeat(100_000)), &["line 1", "limit of 80"]),
        ("# padding\n".repeat(200_000), &["limit of 1 MiB"]),
        (CLEAN.replace("Knöcks", &"x".repeat(1001)), &["line 1", "limit of 1,000 characters"]),
        (format!("exec = {{ a = 'x', A = 'y' }}\n{CLEAN}"), &["line 1", "two programs"]),
        (String::new(), &["`game` is missing"]),
    ] {
        run(file, "--out x.csv").fails(2, causes);
    }
    run(CLEAN, "--out a.toml").fails(2, &["also an input"]);
}

#[test]
fn the_committed_experiments_run_and_draw() {
    let desk = Desk::new().with("experiments");
    let files: Vec<String> = desk
        .files()
        .iter()
        .filter_map(|file| Some(file.strip_suffix(".toml")?.to_owned()))
        .collect();
    assert!(files.len() >= 7);
    for name in files {
        let committed = repository().join(format!("results/{name}.csv"));
        let file = desk.path(&format!("{name}.toml"));
        let (kind, given) = STUDIES[0].open(STUDIES, Some(&file)).unwrap();
        let job = kind.job(&given, &cardlab::Registry::new(), Vec::new(), &mut Quiet).unwrap();
        let tables = &job.manifest().tables;
        // The results must be those of today's file and today's bots.
        for row in rows(&std::fs::read_to_string(&committed).unwrap()) {
            if kind.usage.name == "balance" {
                let is_planned = |table: &Header| {
                    let checksum = row.get("rules_checksum");
                    table.game_spec == row["game_spec"] && table.rules_checksum.as_ref() == checksum
                };
                assert!(tables.iter().any(is_planned), "{name}");
                continue;
            }
            let (tables, games, bot) = match kind.usage.name {
                "rate" => (&tables[..], "total_games", "bot"),
                "tune" => (&tables[1..], "max_games", "b"),
                _ => {
                    let number: usize = row["table"].parse().unwrap();
                    (&tables[number - 1..number], "table_games", "bot")
                }
            };
            let planned: u64 = tables.iter().map(|table| table.games()).sum();
            assert_eq!(
                (&tables[0].game_spec, &planned.to_string()),
                (&row["game_spec"], &row[games])
            );
            let id = (as_released(&row[&format!("{bot}_spec")]), &row[&format!("{bot}_version")]);
            let mut bots = tables.iter().flat_map(|table| &table.bots);
            assert!(
                row[bot] == "all" || bots.any(|bot| (as_released(&bot.spec), &bot.version) == id),
                "{name}"
            );
        }
        std::fs::copy(committed, desk.path("results.csv")).unwrap();
        assert!(desk.ok("report results.csv --out -").contains("<img"));
    }
}
