use cardlab::golf::{Action, Card, Golf, Heuristic, Slot, State};
use cardlab::{Deals, Game, Policy, Registry, Rng, Run, Seat};

use crate::support::{Desk, number, records, rows};

const OUTSIDE: &str = "golf:open=0:discard=flip:ending=last-lap";

#[test]
fn scores_are_those_of_a_separate_simulator() {
    // The first bot's mean score a round, with its standard error.
    for (game, bot, score, error) in [
        ("golf", "heuristic", 10.28, 0.08),
        ("golf", "random", 36.05, 0.09),
        (OUTSIDE, "heuristic", 10.34, 0.07),
    ] {
        let run =
            Run::new(game, [bot, "heuristic"]).players(4).games(10_000).deals(Deals::Independent);
        let rows = run.play(&Registry::new()).unwrap().rows();
        let found = rows.iter().find(|row| row.bot == bot).unwrap().mean_score.estimate / 9.0;
        assert!((found - score).abs() < 3.0 * error, "{game} {bot}: {found}");
    }
}

#[test]
fn heuristic_follows_its_table() {
    let game = Golf::from_spec("golf", 2).unwrap();
    let cards =
        |text: &str| Vec::from_iter(text.split(' ').map(|rank| rank.parse::<Card>().unwrap()));
    let grids = ["9 2 5 5 5 6", "K K K K A A"].map(|grid| cards(grid).try_into().unwrap());
    // It shows a 9 in slot 0 and a 2 in slot 1.
    for (top, take, expected) in [
        ("6", 3, "take:0"),
        ("7", 3, "draw"),
        ("7", 2, "take:0"),
        ("9", 3, "take:3"),
        ("2", 3, "take:0"),
    ] {
        let mut state =
            State::from_grids(&game, Seat::new(0), &grids, cards(top)[0], Rng::new(1)).unwrap();
        let act = |state: &State| {
            let view = game.view(state, game.to_act(state).unwrap());
            Heuristic::taking_at(take).act(&game, &view, game.legal(state), &mut Rng::new(1))
        };
        for slot in [0, 1, 0, 1] {
            assert_eq!(act(&state), Action::Flip(Slot::new(slot)));
            game.play_unchecked(&mut state, Action::Flip(Slot::new(slot)), |_| {});
        }
        assert_eq!(act(&state).to_string(), expected, "{top}");
    }
}

#[test]
fn each_bot_beats_the_one_before_and_net_wins_a_third() {
    for (game, bot, field, games, bar) in [
        ("golf", "heuristic", "random", 100, 0.25),
        ("golf", "memory", "heuristic", 1000, 0.25),
        ("golf", "memory", "memory:recall=0", 4000, 0.25),
        ("golf", "mc", "memory", 60, 0.25),
        ("golf", "net", "memory", 600, 0.33),
        (OUTSIDE, "net", "memory", 2000, 0.25),
    ] {
        let results = Run::new(game, [bot, field]).players(4).games(games).play(&Registry::new());
        let best = results.unwrap().rows().remove(0);
        assert!(best.bot == bot && best.win_rate.bounds.unwrap().0 > bar, "{game}: {best:?}");
    }
}

#[test]
fn metrics_are_what_the_records_give() {
    let desk = Desk::new();
    let csv = desk.ok(&format!("run --game {OUTSIDE} --bots memory,random,heuristic --games 90 --record games.jsonl --metrics -"));
    let mut counted = [0.0; 5];
    let mut turns = 0.0;
    for record in cardlab::RecordFile::open(desk.path("games.jsonl")).unwrap().map(Result::unwrap) {
        let own = Seat::new(record.bots.iter().position(|bot| bot == "memory").unwrap());
        let mut closed = Vec::new();
        let rounds = record.replay::<Golf>(|step| {
            for event in step.events {
                use cardlab::golf::Event::*;
                match *event {
                    Shown { seat, grid } if seat == own => {
                        counted[0] +=
                            (0..3).filter(|&slot| grid[slot] == grid[slot + 3]).count() as f64
                    }
                    Closed { seat } if seat == own => closed.push(step.round),
                    Took { seat, .. } if seat == own => counted[4] += 1.0,
                    Drew { seat } if seat == own => turns += 1.0,
                    _ => {}
                }
            }
        });
        let rounds = rounds.unwrap();
        for scores in closed.into_iter().map(|round| rounds[round]) {
            let level = scores.iter().filter(|&&score| score == scores[own]).count() as f64;
            counted[1] += 1.0;
            counted[2] += f64::from(scores.iter().all(|&score| score >= scores[own])) / level;
            counted[3] += f64::from(scores[own]);
        }
    }
    let cases = [810.0, 810.0, counted[1], counted[1], counted[4] + turns];
    let rows = rows(&csv);
    for (place, metric) in
        ["pairs", "closes", "close-wins", "close-score", "takes"].into_iter().enumerate()
    {
        let row =
            rows.iter().find(|row| row["bot"] == "memory" && row["metric"] == metric).unwrap();
        assert_eq!(number(row, "count"), cases[place], "{metric}");
        assert!((number(row, "value") - counted[place] / cases[place]).abs() < 1e-6, "{metric}");
    }
}

#[test]
fn every_command_takes_it() {
    let desk = Desk::new().with("examples/python");
    let game = "--game golf:rounds=2";
    for (line, part) in [
        (
            format!(
                "run {game} --bots net:samples=2,ismcts:iterations=9,mc --games 6 --record games.jsonl"
            ),
            "Par is",
        ),
        ("replay games.jsonl --check".into(), "keep the rules"),
        ("replay games.jsonl --seat 1".into(), "turns up"),
        ("analyse games.jsonl --samples 8 --out game.html".into(), "mistakes"),
        ("analyse games.jsonl --bot mc --samples 4".into(), "keep-or-discard"),
        (format!("compare memory random {game} --field heuristic"), "better"),
        (format!("league {game} --bots random,heuristic --games 20"), "heuristic"),
        (format!("rate {game} --bots random,heuristic,memory --games 60"), "elo"),
        (format!("tune heuristic --vary take {game} --games 2000 --confirm 100"), "take"),
        (format!("exploit {game} --bot heuristic --steps 200 --games 20"), "lower bound"),
        (format!("train {game} --steps 200 --out golf.safetensors"), "steps"),
        ("list".into(), "six-card-golf"),
    ] {
        assert!(desk.ok(&line).contains(part), "{line}");
    }
    desk.run("run --game golf --bots expert,random")
        .fails(2, &["random, heuristic, memory, mc, ismcts, net"]);

    let moves = "flip 0\nflip 1\nhint\n".to_owned() + &"take 2\ntake 3\ntake 4\ntake 5\n".repeat(2);
    let ended =
        desk.typing("play --game golf:rounds=1 --seed 1 --memory-aid --record mine.jsonl", &moves);
    assert!(
        ["as `net`", "Unseen:", "Won by"].iter().all(|part| ended.out.contains(part)),
        "{ended:?}"
    );
}

#[cfg(unix)]
#[test]
fn the_example_program_plays_as_heuristic_does() {
    let desk = Desk::new().with("examples/python");
    for game in ["golf", OUTSIDE] {
        let rounds = |bots: &str| {
            let line = format!(
                "run --game {game} --bots {bots},random --seating fixed --games 20 --record - --exec 'mine=python3 golf_bot.py'"
            );
            Vec::from_iter(records(&desk.ok(&line)).into_iter().map(|game| game["rounds"].clone()))
        };
        assert_eq!(rounds("mine"), rounds("heuristic"));
    }
}
