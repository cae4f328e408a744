use cardlab::catching_farmers::{CardSet, CatchingFarmers, Heuristic, State, View};
use cardlab::{Analyse, Game, Policy, RecordFile, Registry, Rng, Seat, lead};
use serde_json::json;

use crate::support::{Desk, number, records, rows};

/// Seat 0 has knocked, and seat 1 holds a 0 in its last turn.
fn last_turn(theirs: [u8; 4], inner: [u8; 2]) -> String {
    let cards = |cards: &[u8]| Vec::from_iter(cards.iter().map(u8::to_string));
    let round = json!({
        "starter": 0,
        "displays": [cards(&theirs), cards(&[8, inner[0], inner[1], 3])],
        "drawn": cards(&[5, 7, 0]),
        "actions": ["draw", "discard", "knock", "draw"],
    });
    let bots = ["random", "random"];
    format!("{:#}", json!({"game": "beaver-gang", "players": 2, "rounds": [round], "bots": bots}))
}

fn recorded(game: &str, games: u64) -> Desk {
    let desk = Desk::new();
    let bots = "--bots heuristic,memory,random --players 4";
    desk.ok(&format!("run --game {game} {bots} --games {games} --record games.jsonl"));
    desk
}

#[test]
fn a_last_turn_has_its_hand_worked_values() {
    let desk = Desk::new();
    desk.write("position.json", last_turn([1, 9, 9, 2], [4, 4]));
    let csv = desk.ok("analyse position.json --adviser heuristic --samples 200k --out -");
    assert!(csv.starts_with("action,value,value_low,value_high,"));
    // Each unseen card ends as one of 40 numbers, which come to 225 - 23.
    let unseen = 202.0 / 40.0;
    let exact = [
        ("keep:0", 2.0, 3.0),
        ("keep:1", 3.0, 11.0),
        ("keep:2", 3.0, 11.0),
        ("keep:3", 2.0, 8.0),
        ("discard", 2.0, 11.0),
    ];
    let rows = rows(&csv);
    assert!(rows.is_sorted_by_key(|row| -number(row, "value")) && rows.len() == exact.len());
    for (action, cards, known) in exact {
        let row = rows.iter().find(|row| row["action"] == action).unwrap();
        let radius = number(row, "value_high") - number(row, "value");
        let error = number(row, "value") - (cards * unseen - known);
        assert!(radius < 0.2 && error.abs() < 2.0 * radius, "{row:?}");
    }
}

/// All deals of the cards that are `left` that agree with `view`.
fn enumerate(view: &View, hands: &mut Vec<CardSet>, left: CardSet) -> Vec<State> {
    let seat = Seat::new(hands.len());
    if hands.len() == view.players() {
        return State::from_view(view, hands).into_iter().collect();
    }
    let options: Vec<CardSet> = match seat == view.seat() {
        true => vec![view.hand()],
        false => left.subsets(view.hand_size(seat)).collect(),
    };
    let worlds = options.into_iter().flat_map(|hand| {
        hands.push(hand);
        let worlds = enumerate(view, hands, left - hand);
        hands.pop();
        worlds
    });
    worlds.collect()
}

/// Whether `heuristic` would have played all that `view` shows, with the cards of `world`.
fn explains(game: &CatchingFarmers, round: usize, view: &View, world: &State) -> bool {
    let mut hands: Vec<_> = Seat::all(4).map(|seat| world.hand(seat)).collect();
    view.plays().for_each(|(seat, card)| hands[seat.index()] |= card.into());
    let mut state = State::from_hands(game, round, view.dealer(), &hands).unwrap();
    view.plays().all(|(seat, card)| {
        let own =
            Heuristic.act(game, &game.view(&state, seat), game.legal(&state), &mut Rng::new(0));
        game.play_unchecked(&mut state, card, |_| {});
        own == card
    })
}

#[test]
fn intervals_cover_the_exact_values_of_endings() {
    let desk = Desk::new();
    desk.ok("run --game catching-farmers --bots heuristic --players 4 --games 20 --deals independent --record games.jsonl");
    let registry = Registry::new();
    let game = CatchingFarmers::from_spec("catching-farmers", 4).unwrap();
    let mut tried = 0;
    let mut covered = 0;
    for record in RecordFile::open(desk.path("games.jsonl")).unwrap().map(Result::unwrap) {
        let mut endings = Vec::new();
        let replayed = record.replay::<CatchingFarmers>(|step| {
            let view = game.to_act(step.state).map(|seat| game.view(step.state, seat));
            endings.extend(
                view.filter(|view| view.played().len() == 8 + step.round % 4)
                    .map(|view| (step.round, view)),
            );
        });
        replayed.unwrap();
        for (round, view) in endings {
            let analyse = Analyse::new(desk.path("games.jsonl"))
                .index(record.index)
                .seed(record.index)
                .adviser("heuristic");
            let analyse =
                analyse.round(round as u64 + 1).move_number(view.played().len() as u64 + 1);
            let analysis = analyse.samples(400).threads(1).play(&registry).unwrap();
            let mut worlds = enumerate(&view, &mut Vec::new(), view.unseen());
            worlds.retain(|world| explains(&game, round, &view, world));
            for (action, value) in &analysis.decisions[0].values {
                let leads = worlds.iter().map(|&(mut world)| {
                    game.play_unchecked(&mut world, action.parse().unwrap(), |_| {});
                    lead::<CatchingFarmers>(
                        &Heuristic.play_out(&game, &mut world, &mut Rng::new(0)),
                        view.seat(),
                    )
                });
                let exact = leads.sum::<f64>() / worlds.len() as f64;
                let (low, high) = value.bounds.unwrap();
                assert!(
                    high - low < 2.5 && (value.estimate - exact).abs() < high - low,
                    "{exact} {value:?}"
                );
                tried += 1;
                covered += i32::from((low..=high).contains(&exact));
            }
        }
    }
    assert!(tried > 250 && covered * 100 >= tried * 92, "{covered} of {tried}");
}

#[test]
fn hidden_cards_and_later_moves_change_nothing() {
    let desk = recorded("catching-farmers", 4);
    desk.write("a.json", last_turn([1, 9, 9, 2], [4, 4]));
    desk.write("b.json", last_turn([9, 0, 0, 9], [1, 9]).replace("knock", " Knock"));
    let mut game = records(&desk.read("games.jsonl")).remove(0);
    let round = &mut game["rounds"][0];
    round["actions"] = json!([]);
    let leader = (round["dealer"].as_u64().unwrap() as usize + 1) % 4;
    game["rounds"].as_array_mut().unwrap().truncate(1);
    desk.write("c.json", game.to_string());
    game["rounds"][0]["hands"].as_array_mut().unwrap().swap((leader + 1) % 4, (leader + 2) % 4);
    desk.write("d.json", game.to_string());
    for adviser in ["net", "memory"] {
        let values = |file: &str| {
            desk.ok(&format!("analyse {file} --adviser {adviser} --samples 200 --out -"))
        };
        assert_eq!(values("a.json"), values("b.json"));
        assert_eq!(values("c.json"), values("d.json"));
        let figures =
            |file| Vec::from_iter(rows(&values(file)).into_iter().map(|row| row["value"].clone()));
        assert_eq!(figures("c.json"), figures("games.jsonl --round 1 --move 1"));
    }
}

#[test]
fn a_games_values_are_those_of_its_decisions_on_any_threads_and_shards() {
    let desk = recorded("beaver-gang:rounds=2", 8);
    let analyse = "analyse games.jsonl --index 5 --samples 16";
    let whole = desk.ok(&format!("{analyse} --threads 1 --out -"));
    assert_eq!(desk.ok(&format!("{analyse} --threads 3 --out -")), whole);
    for part in 1..=2 {
        desk.ok(&format!("{analyse} --shard {part}/2 --out {part}.json"));
    }
    assert_eq!(desk.ok("merge 2.json 1.json --out -"), whole);
    let last = rows(&whole).pop().unwrap();
    let one = desk.ok(&format!("{analyse} --round 2 --move {} --out -", last["move"]));
    assert!(whole.ends_with(one.split_once('\n').unwrap().1));
    desk.write("one.csv", one);
    assert!(desk.ok("report one.csv --out -").contains("(played)"));
    assert!(desk.ok(analyse).contains("play on as `net`"));
}

#[test]
fn an_impossible_position_or_request_is_refused_with_its_cause() {
    let desk = recorded("beaver-gang", 4);
    let good = last_turn([1, 9, 9, 2], [4, 4]);
    for (text, causes) in [
        (
            good.replace("knock", "keep:1"),
            &["round 1: move 3", "`keep:1` is not legal", "knock pass"][..],
        ),
        (last_turn([0, 0, 0, 0], [4, 4]), &["round 1: move 4", "0"]),
        (last_turn([4, 4, 4, 2], [4, 4]), &["round 1", "more `4` cards"]),
        (r#"{"game": "beaver-gang", "rounds": []}"#.to_owned(), &["`players`"]),
        (good.replace("\"players\": 2", "\"players\": 3"), &["3 players"]),
        (good.replace("beaver", "beever"), &["did you mean `beaver-gang`"]),
        (good.replace("\"starter\": 0,", "\"starter\": 0"), &["line 7"]),
        (good[..90].to_owned(), &["cut off"]),
        (String::new(), &["no record"]),
    ] {
        desk.write("position.json", text);
        desk.run("analyse position.json").fails(2, causes);
    }
    for (flags, cause) in [
        ("--index 4", "no game 4"),
        ("--round 5", "no round 5"),
        ("--round 1 --move 999", "no move 999"),
        ("--move 1", "needs --round"),
        ("--adviser mc", "rule-based"),
        ("--bot memroy", "did you mean `memory`"),
        ("--bot memory --out page.html", "one whole game"),
        ("--games 5", "needs --bot"),
        ("--out games.jsonl", "games.jsonl"),
    ] {
        desk.run(&format!("analyse games.jsonl {flags}")).fails(2, &[cause]);
    }
    assert_eq!(desk.files(), ["games.jsonl", "position.json"]);
}

#[test]
fn a_long_decision_can_be_stopped() {
    let desk = recorded("beaver-gang", 4);
    let analyse = Analyse::new(desk.path("games.jsonl")).round(1).move_number(1).samples(1_000_000);
    let ending = analyse.watch(&Registry::new(), &mut Impatient(3)).unwrap_err();
    assert!(matches!(ending.error, cardlab::Error::Interrupted) && ending.partial.is_none());
}

/// Stops when it has been asked so many times.
struct Impatient(u32);

impl cardlab::Monitor for Impatient {
    fn is_interrupted(&mut self) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 == 0
    }
}

#[test]
fn a_game_past_the_limit_has_values_but_no_page() {
    let desk = Desk::new();
    let game = "beaver-gang:rounds=4:turn-limit=1000:specials=0/0/0";
    let table = format!("--game {game} --bots heuristic:knock=0 --players 6 --seating fixed");
    desk.ok(&format!("run {table} --games 1 --record games.jsonl"));
    desk.run("analyse games.jsonl --out game.html").fails(2, &["20,000 moves"]);
    let one = Analyse::new(desk.path("games.jsonl")).round(1).move_number(2).adviser("random");
    let analysis = one.samples(8).play(&Registry::new()).unwrap();
    assert!(analysis.decisions.len() == 1 && analysis.page().is_none());
}
