//! A user's own bots and games, beside the built-in ones.

use cardlab::beaver_gang::BeaverGang;
use cardlab::catching_farmers::{self, CatchingFarmers};
use cardlab::{BotKind, Exploit, Random, Registry, Run};

fn scores(registry: &Registry, bot: &str) -> f64 {
    let run = Run::new("beaver-gang", [&format!("hero={bot}"), "heuristic"]).games(40);
    let rows = run.play(registry).unwrap().rows();
    rows.iter().find(|row| row.bot == "hero").unwrap().mean_score.estimate
}

#[test]
fn mc_plays_out_with_a_bot_that_has_replaced_memory() {
    let recall = cardlab::Param::number("recall", 1.0, 0.0..=1.0);
    let plain = BotKind::<BeaverGang>::rule("memory", 7, |_| Ok(Random));
    let expected = scores(&Registry::new(), "mc:samples=8:rollout=random");
    assert_ne!(scores(&Registry::new(), "mc:samples=8"), expected);
    for kind in [plain.clone(), plain.param(recall)] {
        assert_eq!(scores(&Registry::new().with_bot(kind), "mc:samples=8"), expected);
    }
}

#[test]
fn a_wrapped_bot_plays_as_itself_and_cannot_wrap_itself() {
    let wrapper = |name, spec: &'static str| {
        BotKind::<BeaverGang>::new(name, 1, move |setup| setup.build(spec))
    };
    for spec in ["random", "memory:recall=0.5", "expert:samples=64"] {
        let registry = Registry::new().with_bot(wrapper("wrapped", spec));
        // Labels sort after specs, so both line-ups are given in order.
        let play = |bot| {
            let run = Run::new("beaver-gang", [bot, "heuristic"]).seating(cardlab::Seating::Fixed);
            run.games(20).by(cardlab::By::Seat).play(&registry).unwrap().rows()[0].mean_score
        };
        assert_eq!(play("wrapped"), play(spec));
    }
    let registry = Registry::new().with_bot(wrapper("mc", "mc"));
    let error = Run::new("beaver-gang", ["mc", "random"]).play(&registry).unwrap_err();
    assert!(error.to_string().contains("built from itself"));
}

#[test]
fn exploit_says_how_to_declare_a_bot_free_of_chance() {
    let kind = BotKind::<CatchingFarmers>::rule("own", 1, |_| Ok(catching_farmers::Heuristic));
    let exploit = Exploit::new("catching-farmers", "own").method(cardlab::Method::Exact);
    let error = exploit.play(&Registry::new().with_bot(kind));
    assert!(error.unwrap_err().to_string().contains("`.deterministic()`"));
}

#[test]
fn a_builders_bad_value_is_reported_when_it_is_played() {
    let run = Run::new("beaver-gang", ["random", "random"]);
    for (bad, cause) in [
        (run.clone().games(0), "too few games"),
        (run.clone().players(99), "from 1 to 8"),
        (run.clone().seed(u64::MAX), "is no seed"),
        (run.clone().threads(0), "number of threads"),
        (run.clone().shard(3, 2), "is no shard"),
        (run.clone().exec("x", "a && b"), "shell syntax"),
        (Run::new("beaver-gang", [""; 0]), "empty entry"),
    ] {
        let error = bad.play(&Registry::new()).unwrap_err();
        assert!(
            matches!(error, cardlab::Error::Input(_)) && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_bot_of_ones_own_hides_net() {
    let own = BotKind::<BeaverGang>::rule("net", 1, |_| Ok(Random));
    let registry = Registry::new().with_bot(own);
    let score = |registry: &Registry, bot| {
        let run = Run::new("beaver-gang", [bot, "heuristic"]).seating(cardlab::Seating::Fixed);
        run.games(20).by(cardlab::By::Seat).play(registry).unwrap().rows()[0].mean_score
    };
    assert_eq!(score(&registry, "net"), score(&registry, "random"));

    assert_ne!(score(&Registry::new(), "net"), score(&registry, "random"));
}
