//! Dealing, playouts, single decisions, and whole games on one and on all threads.
#![allow(missing_docs, reason = "criterion generates a public function")]

use cardlab::beaver_gang::{self, BeaverGang};
use cardlab::catching_farmers::{self, CatchingFarmers};
use cardlab::{AnyBot, Bot, Deals, Game, Match, Policy, Random, Registry, Rng, Run, Seed, Turn};
use criterion::measurement::WallTime;
use criterion::{
    BatchSize, BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main,
};

const PLAYERS: usize = 4;
const BOTS: [&str; 6] = ["random", "heuristic", "memory", "mc", "ismcts", "expert"];
/// The games of one run.
const GAMES: u64 = 20_000;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// A decision early in a round at a table of `policy`, with `bot` as one who has followed it.
fn position<G: Game>(
    game: &G,
    policy: &impl Policy<G>,
    bot: &AnyBot<G>,
    seed: u64,
) -> (Match<G>, AnyBot<G>) {
    let mut log = Vec::new();
    let mut rng = Rng::new(seed);
    let mut play = Match::new(game.clone(), Seed::new(seed), |event| log.push(event));
    let to_act = |play: &Match<G>| play.to_act().expect("no round is this short");
    for _ in 0..seed % 7 {
        let action = policy.act(game, &play.view(to_act(&play)), play.legal(), &mut rng);
        play.play(action, |event| log.push(event));
    }
    let mut bot = bot.clone();
    log.iter().filter(|event| G::sees(to_act(&play), event)).for_each(|event| bot.observe(event));
    (play, bot)
}

fn playouts<G: Game>(group: &mut Group<'_>, name: &str, game: &G, policy: &impl Policy<G>) {
    let mut rng = Rng::new(1);
    group.bench_function(format!("deal-and-playout/{name}"), |bencher| {
        bencher.iter(|| {
            let mut world = *Match::new(game.clone(), Seed::new(rng.bits()), |_| {}).state();
            policy.play_out(game, &mut world, &mut rng)
        })
    });
}

fn decisions<G: Game>(group: &mut Group<'_>, game: &G, policy: &impl Policy<G>) {
    let mut seeds = 0..;
    let mut rng = Rng::new(1);
    for name in BOTS {
        let bot = Registry::new().bot(game, name).expect("the bot is built in");
        group.bench_function(format!("decision/{name}"), |bencher| {
            bencher.iter_batched_ref(
                || position(game, policy, &bot, seeds.next().unwrap_or(0)),
                |(play, bot)| bot.choose(&Turn::of(play).expect("the round goes on"), &mut rng),
                BatchSize::NumIterations(64),
            )
        });
    }
}

fn runs(group: &mut Group<'_>, game: &str) {
    let registry = Registry::new();
    let run = |bots: &[&str]| {
        Run::new(game, bots).players(PLAYERS).deals(Deals::Independent).games(GAMES)
    };
    let alone = BOTS[..3].iter().map(|&bot| (format!("games/{bot}"), run(&[bot]).threads(1)));
    let mixed = run(&["heuristic", "random"]);
    let threads = [
        ("batch/one-thread".to_owned(), mixed.clone().threads(1)),
        ("batch/all-threads".to_owned(), mixed),
    ];
    group.throughput(Throughput::Elements(GAMES)).sample_size(10);
    for (name, run) in alone.chain(threads) {
        group.bench_function(name, |bencher| {
            bencher.iter(|| run.play(&registry).expect("the run is valid"))
        });
    }
}

/// `patient` must not end a round within its first moves.
fn bench_game<G: Game>(
    criterion: &mut Criterion,
    heuristic: &impl Policy<G>,
    patient: &impl Policy<G>,
) {
    let game = G::from_spec(G::INFO.name, PLAYERS).expect("the game is for four");
    let mut group = criterion.benchmark_group(G::INFO.name);
    let mut seeds = 0..;
    group.throughput(Throughput::Elements(1));
    group.bench_function("deal", |bencher| {
        bencher.iter(|| Match::new(game.clone(), Seed::new(seeds.next().unwrap_or(0)), |_| {}))
    });
    playouts(&mut group, "random", &game, &Random);
    playouts(&mut group, "heuristic", &game, heuristic);
    decisions(&mut group, &game, patient);
    runs(&mut group, G::INFO.name);
}

fn all_games(criterion: &mut Criterion) {
    let farmer = catching_farmers::Heuristic;
    bench_game::<CatchingFarmers>(criterion, &farmer, &farmer);
    let patient = beaver_gang::Heuristic::knocking_at(0);
    bench_game::<BeaverGang>(criterion, &beaver_gang::Heuristic::default(), &patient);
}

criterion_group!(benches, all_games);
criterion_main!(benches);
