use std::collections::BTreeMap;

use cardlab::beaver_gang::{self, Action, BeaverGang};
use cardlab::catching_farmers::{self, CardSet, CatchingFarmers, Rank};
use cardlab::{Game, GameRecord, Metric, Quiet, Registry, Run, Seat};

use crate::support::{Desk, after, first_command, number, records, rows};

const BOTS: [&str; 4] = ["memory", "heuristic", "random", "random"];

/// The sum and the number of the cases of each bot and metric.
#[derive(Default)]
struct Recount(BTreeMap<(String, String), (f64, u64)>);

impl Recount {
    fn add(&mut self, record: &GameRecord, seat: usize, metric: &str, value: impl Into<f64>) {
        let sums = self.0.entry((record.bots[seat].clone(), metric.to_owned())).or_default();
        *sums = (sums.0 + value.into(), sums.1 + 1);
    }

    /// Counts what all games share, and returns each round's shares of the win.
    fn common<G: Game>(&mut self, record: &GameRecord) -> Vec<Vec<f64>> {
        let winners = |scores: &[i32]| {
            let best = scores.iter().map(|score| score * G::INFO.goal.sign()).max().unwrap();
            Vec::from_iter((0..4).filter(|&seat| scores[seat] * G::INFO.goal.sign() == best))
        };
        let share = |scores: &[i32], seat| {
            f64::from(winners(scores).contains(&seat)) / winners(scores).len() as f64
        };
        let rounds = record.replay::<G>(|step| {
            if let Some(seat) = step.game.to_act(step.state) {
                let choices = cardlab::Actions::len(&step.game.legal(step.state));
                self.add(record, seat.index(), "choices", choices as u32);
            }
        });
        let rounds = rounds.unwrap();
        let after = |count: usize| {
            [0, 1, 2, 3].map(|seat| rounds[..count].iter().map(|scores| (**scores)[seat]).sum())
        };
        let alone =
            (1..=rounds.len()).map(|count| winners(&after(count))).filter(|seats| seats.len() == 1);
        let mut leaders: Vec<_> = alone.flatten().collect();
        leaders.dedup();
        for seat in 0..4 {
            rounds
                .iter()
                .for_each(|scores| self.add(record, seat, "round-wins", share(scores, seat)));
            let changes = leaders.iter().skip(1).filter(|&&leader| leader == seat).count();
            self.add(record, seat, "lead-changes", changes as u32);
            if share(&after(rounds.len() / 2), seat) == 0.0 {
                self.add(record, seat, "comebacks", share(&record.scores, seat));
            }
            if share(&record.scores, seat) > 0.0 {
                let mut ranked =
                    Vec::from_iter(record.scores.iter().map(|score| score * G::INFO.goal.sign()));
                ranked.sort();
                self.add(record, seat, "winning-margin", ranked[3] - ranked[2]);
            }
        }
        rounds.iter().map(|scores| (0..4).map(|seat| share(scores, seat)).collect()).collect()
    }

    fn beavers(&mut self, record: &GameRecord) {
        use beaver_gang::Event::*;
        let wins = self.common::<BeaverGang>(record);
        let mut held = None;
        let mut knocker = None;
        let replayed = record.replay::<BeaverGang>(|step| {
            match (step.events[0], held) {
                (Took { seat, .. }, _) => self.add(record, seat.index(), "takes", true),
                (Drew { seat }, None) => self.add(record, seat.index(), "takes", false),
                (Knocked { seat }, _) => {
                    let worths = step.state.display(seat).map(|card| card.number().unwrap_or(5));
                    self.add(record, seat.index(), "knock-sum", worths.iter().sum::<u8>());
                    self.add(record, seat.index(), "knock-wins", wins[step.round][seat.index()]);
                    knocker = Some(seat.index());
                }
                (event, Some((seat, card))) if beaver_gang::Card::number(card).is_none() => {
                    let is_used = !matches!(event, Discarded { .. });
                    self.add(record, Seat::index(seat), &format!("uses-{card}"), is_used);
                }
                _ => {}
            }
            held = step.game.to_act(step.state).zip(step.state.held());
            if step.game.to_act(step.state).is_none() {
                (0..4).for_each(|seat| self.add(record, seat, "knocks", knocker == Some(seat)));
                knocker = None;
            }
        });
        replayed.unwrap();
    }

    fn farmers(&mut self, record: &GameRecord) {
        self.common::<CatchingFarmers>(record);
        let mut tricks = [0; 4];
        let replayed = record.replay::<CatchingFarmers>(|step| {
            let Some(&catching_farmers::Event::TrickWon { seat: winner, .. }) = step.events.last()
            else {
                return;
            };
            let view = step.game.view(step.state, winner);
            let phase = if view.is_minus() { "minus" } else { "plus" };
            for card in
                view.cards_played().iter().rev().take(4).filter(|card| card.rank() == Rank::Jack)
            {
                (0..4).for_each(|seat| {
                    self.add(record, seat, &format!("takes-{card}-{phase}"), seat == winner.index())
                });
            }
            tricks[winner.index()] += 1;
            if view.played() == CardSet::PACK {
                (0..4).for_each(|seat| {
                    self.add(record, seat, &format!("tricks-{phase}"), tricks[seat])
                });
                tricks = [0; 4];
            }
        });
        replayed.unwrap();
    }
}

#[test]
fn every_metric_is_what_the_records_give() {
    type Count = fn(&mut Recount, &GameRecord);
    let games: [(&str, Count); 3] = [
        ("beaver-gang", Recount::beavers),
        ("beaver-gang:turn-limit=2:rounds=5", Recount::beavers),
        ("catching-farmers", Recount::farmers),
    ];
    for (game, count) in games {
        let mut recount = Recount::default();
        let run = Run::new(game, BOTS).games(300).with_metrics();
        let results = run.each_game(&Registry::new(), &mut Quiet, |record| {
            count(&mut recount, record);
            Ok(())
        });
        for each in results.unwrap().metrics() {
            let (sum, cases) =
                recount.0.remove(&(each.bot.clone(), each.metric.clone())).unwrap_or_default();
            let is_of_moves =
                ["choices", "takes"].contains(&&*each.metric) || each.metric.starts_with("uses");
            if is_of_moves && game.contains("turn-limit") {
                // Idle turns are left out.
                assert!((cases * 9 / 10..=cases).contains(&each.count), "{each:?}");
                continue;
            }
            assert_eq!(each.count, cases, "{each:?}");
            assert!(
                each.value
                    .map_or(cases == 0, |value| (value.estimate - sum / cases as f64).abs() < 1e-9),
                "{each:?}"
            );
        }
        assert!(recount.0.is_empty(), "{:?}", recount.0);
    }
}

#[test]
fn the_intervals_of_ratios_cover_in_real_games() {
    let registry = Registry::new();
    let metrics = |seed, games| {
        let run = Run::new("beaver-gang", ["memory", "heuristic"]).players(4).threads(1);
        let all = run.seed(seed).games(games).with_metrics().play(&registry).unwrap().metrics();
        let ratios = ["knock-wins", "knock-sum", "comebacks", "winning-margin"];
        Vec::from_iter(
            all.into_iter()
                .filter(|each| ratios.contains(&&*each.metric))
                .map(|each| each.value.unwrap()),
        )
    };
    let truth = metrics(0, 200_000);
    let mut covered = vec![0; truth.len()];
    for seed in 1..=400 {
        for ((count, value), truth) in covered.iter_mut().zip(metrics(seed, 400)).zip(&truth) {
            *count += i32::from(
                value.bounds.is_some_and(|(low, high)| (low..=high).contains(&truth.estimate)),
            );
        }
    }
    assert!(
        covered.len() == 8 && covered.iter().all(|count| (364..=394).contains(count)),
        "{covered:?}"
    );
}

#[test]
fn threads_shards_and_a_stop_change_no_byte() {
    let desk = Desk::new();
    let run = "run --game beaver-gang --bots memory,heuristic,random --games 30k";
    desk.ok(&format!("{run} --threads 1 --metrics whole.csv --out results.csv"));
    let whole = desk.read("whole.csv");
    assert!(whole.starts_with("table,bot,metric,value,value_low,value_high,count,"));
    assert_eq!(desk.ok(&format!("{run} --out -")), desk.read("results.csv"));
    assert_eq!(desk.ok(&format!("{run} --threads 3 --by position --metrics -")), whole);

    for part in 1..=3 {
        let shard = format!("{run} --shard {part}/3 --out {part}.json --metrics unwritten.csv");
        let ended = desk.run(&shard);
        assert_eq!(ended.status, Some(0), "{ended:?}");
        assert!(ended.err.contains("unwritten.csv is not written"), "{ended:?}");
    }
    assert_eq!(desk.ok("merge 3.json 1.json 2.json --metrics -"), whole);
    assert!(!desk.path("unwritten.csv").exists());
    desk.ok(&format!("{run} --shard 1/1 --out bare.json"));
    desk.run("merge bare.json --metrics -").fails(2, &["without --metrics"]);

    let stopped = Run::new("beaver-gang", ["memory", "heuristic", "random"]).games(30_000);
    let stopped = stopped.out(desk.path("stopped.csv")).metrics(desk.path("resumed.csv"));
    assert!(stopped.watch(&Registry::new(), &mut after(100)).is_err());
    desk.run(&format!("{run} --out stopped.csv --resume")).fails(2, &["metrics are"]);
    desk.ok(&format!("{run} --out stopped.csv --resume --metrics resumed.csv"));
    assert_eq!(desk.read("resumed.csv"), whole);
    desk.run(&format!("{run} --out same.csv --metrics same.csv")).fails(2, &["same.csv"]);

    let page = desk.ok("report whole.csv --out -");
    assert_eq!(page.matches("<img").count(), 12);
    desk.ok(&first_command(&page));
    assert_eq!(desk.read("metrics.csv"), whole);
}

#[test]
fn a_users_metric_is_counted_hides_a_namesake_and_is_checked() {
    let play = |metric| {
        let run = Run::new("beaver-gang", ["memory", "random"]).games(200).with_metrics();
        run.play(&Registry::new().with_metric::<BeaverGang>(metric))
    };
    let own = Metric::share("takes", |round, cases| {
        for (state, each) in round.states().filter(|(_, each)| each.action == Action::Knock) {
            cases.add(each.seat, beaver_gang::State::held(&state).is_none());
        }
    });
    let metrics = play(own).unwrap().metrics();
    let of = |name: &str| Vec::from_iter(metrics.iter().filter(|each| each.metric == name));
    assert_eq!(of("takes").len(), 2);
    for (own, knocks) in of("takes").into_iter().zip(of("knock-wins")) {
        assert_eq!((own.count, own.value.unwrap().estimate), (knocks.count, 1.0));
    }
    for stray in [f64::NAN, 2.0] {
        let metric = Metric::share("odd", move |round, cases| cases.add(round.first, stray));
        let error = play(metric).unwrap_err().to_string();
        assert!(error.contains(&format!("`odd` got {stray}")), "{error}");
    }
}

#[test]
fn rows_for_each_move_are_the_records_actions() {
    let desk = Desk::new();
    let run = "run --game beaver-gang --bots @x=memory,random --games 20";
    desk.ok(&format!("{run} --record games.jsonl --rows moves.csv --per move"));
    let csv = desk.read("moves.csv");
    assert!(csv.starts_with("table,block,index,round,move,seat,bot,action,choices,score\n"));
    let mut moves = rows(&csv).into_iter();
    for game in records(&desk.read("games.jsonl")) {
        for (round, played) in (1..).zip(game["rounds"].as_array().unwrap()) {
            for (place, action) in (1..).zip(played["actions"].as_array().unwrap()) {
                let row = moves.next().unwrap();
                let seat = number(&row, "seat") as usize;
                assert_eq!(
                    [&row["index"], &row["round"], &row["move"]],
                    [&game["index"].to_string(), &round.to_string(), &place.to_string()]
                );
                assert_eq!(
                    (&row["action"], &row["score"]),
                    (&action.as_str().unwrap().to_owned(), &played["scores"][seat].to_string())
                );
                assert_eq!(row["bot"], game["bots"][seat].as_str().unwrap().replace('@', "'@"));
                assert!(row["action"] != "knock" || row["choices"] == "2");
                assert!(!row["action"].starts_with("take") || row["choices"] == "5");
            }
        }
    }
    assert!(moves.next().is_none());
}
