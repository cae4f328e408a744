//! Dealing, whole games, playouts, single decisions, and batches on one and on all threads.
#![allow(missing_docs, reason = "criterion generates a public function")]

use std::hint::black_box;
use std::sync::atomic::AtomicBool;

use cardlab::{Game, Match, PerSeat, Policy, Registry, Rng, Roster, Run, Seed};
use cardlab_bots::{Outcome, Ticket, beaver_gang, catching_farmers};
use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};

/// The first game at a table of `policy`, up to a decision in mid-round, with its events so far.
fn position<G: Game>(game: &G, policy: &impl Policy<G>, seed: u64) -> (Match<G>, Vec<G::Event>) {
    let (mut log, mut rng) = (Vec::new(), Rng::new(seed));
    let mut play = Match::new(game.clone(), Seed::new(seed), |event| log.push(event));
    for _ in 0..seed % 7 {
        let view = play.view(play.to_act().expect("no round is this short"));
        play.play(policy.act(game, &view, play.legal(), &mut rng), |event| log.push(event));
    }
    (play, log)
}

fn bench_game<G: Game>(criterion: &mut Criterion, roster: &Roster<G>, heuristic: &impl Policy<G>) {
    let (name, mut count) = (G::INFO.name, 0);
    let game = G::from_spec(name, 4).expect("both games are for four");
    let recipe = |bot: &str| {
        roster.recipe(&game, &bot.parse().expect("a name is a spec")).expect("the bot exists")
    };
    let mut next = move || {
        count += 1;
        count
    };
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(1));
    group.bench_function("deal", |bencher| {
        bencher.iter(|| Match::new(game.clone(), Seed::new(next()), |_| {}))
    });

    for bot in ["random", "heuristic", "memory"] {
        let (mut table, mut outcome, stop) =
            (roster.table(&game, &[&recipe(bot); 4]), Outcome::default(), AtomicBool::new(false));
        let order = PerSeat::from_fn(4, |seat| seat.index() as u8);
        group.bench_function(format!("game/{bot}"), |bencher| {
            bencher.iter(|| {
                let ticket = Ticket { chance: Seed::new(next()), bots: Seed::new(next()), order };
                table.play(&ticket, &stop, black_box(&mut outcome)).expect("built-in bots finish")
            })
        });
    }

    for bot in roster.kinds().iter().map(|kind| kind.name()) {
        let recipe = recipe(bot);
        let prepare = |seed| {
            let ((play, log), mut player) = (position(&game, heuristic, seed), recipe.player());
            player
                .start(play.to_act().expect("the round goes on"), Seed::new(seed))
                .expect("built-in bots start");
            (player, play, log)
        };
        group.bench_function(format!("decision/{bot}"), |bencher| {
            bencher.iter_batched_ref(
                || prepare(next()),
                |(player, play, log)| player.act(play, log),
                BatchSize::NumIterations(64),
            )
        });
    }

    for bench in roster.playout_benches() {
        let mut rng = Rng::new(1);
        // Batches differ in size, so the time is scaled to one playout.
        group.bench_function(format!("playout/{}", bench.rollout), |bencher| {
            bencher.iter_custom(|wanted| {
                let (start, mut played) = (std::time::Instant::now(), 0);
                while played < wanted {
                    played += (bench.run)(&game, &mut rng);
                }
                start.elapsed().mul_f64(wanted as f64 / played as f64)
            })
        });
    }

    const BATCH: u64 = 100_000;
    group.throughput(Throughput::Elements(BATCH)).sample_size(10);
    let (run, registry) =
        (Run::new(name, ["heuristic", "random"]).players(4).games(BATCH), Registry::new());
    for (threads, run) in [("one-thread", run.clone().threads(1)), ("all-threads", run)] {
        group.bench_function(format!("batch/{threads}"), |bencher| {
            bencher.iter(|| run.play(&registry).expect("the run is valid"))
        });
    }
}

fn both_games(criterion: &mut Criterion) {
    bench_game(criterion, &catching_farmers::roster(), &catching_farmers::Heuristic);
    bench_game(criterion, &beaver_gang::roster(), &beaver_gang::Heuristic::knocking_at(0));
}

criterion_group!(benches, both_games);
criterion_main!(benches);
