use std::io::Read;

use cardlab::beaver_gang::{Action, BeaverGang};
use cardlab::{Actions, Bot, BotError, BotKind, Error, Registry, Rng, Run, Turn};

use crate::support::{Desk, Ended};

/// Plays well enough until the last round.
#[derive(Clone)]
struct Faulty(fn() -> Result<Action, BotError>);

impl Bot<BeaverGang> for Faulty {
    fn choose(&mut self, turn: &Turn<'_, BeaverGang>, _: &mut Rng) -> Result<Action, BotError> {
        if turn.round == 1 { self.0() } else { Ok(turn.legal.get(0)) }
    }
}

#[test]
fn a_failing_bot_is_named_with_the_seed_and_the_game() {
    for (bot, cause) in [
        (Faulty(|| panic!("out of ideas")), "it panicked: out of ideas"),
        (Faulty(|| Ok(Action::Discard)), "`discard` is not legal"),
        (Faulty(|| Err(BotError::new("no luck"))), "no luck"),
    ] {
        let registry =
            Registry::new().with_bot(BotKind::new("faulty", 1, move |_| Ok(bot.clone())));
        let Err(Error::Failed(message)) =
            Run::new("beaver-gang", ["faulty", "random"]).seed(42).threads(1).play(&registry)
        else {
            panic!("it must fail")
        };
        assert!(
            ["`faulty`", "game 0 (seed 42), round 2", cause]
                .iter()
                .all(|part| message.contains(part)),
            "{message}"
        );

        let desk = Desk::new();
        desk.write("out.csv", "earlier");
        let words =
            "cardlab run --game beaver-gang --bots faulty,random --out".split(' ').map(Into::into);
        assert_eq!(cardlab_cli::run(&registry, &[], words.chain([desk.path("out.csv").into()])), 1);
        assert_eq!((desk.read("out.csv").as_str(), desk.files().len()), ("earlier", 1));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_status_1_and_spares_the_earlier_file() {
    let desk = Desk::new();
    desk.write("out.csv", "earlier");
    let run = "run --game beaver-gang --bots random,random";
    desk.run(&format!("{run} --out /dev/full")).fails(1, &["/dev/full", "No space left"]);
    desk.run(&format!("{run} --out out.csv --record /dev/full")).fails(1, &["No space left"]);
    assert_eq!((desk.read("out.csv").as_str(), desk.files().len()), ("earlier", 1));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let desk = Desk::new();
    let mut child = desk
        .command("run --game beaver-gang --bots random,random --games 1e11 --record -")
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let ended = Ended::of(child);
    assert_eq!((ended.status, ended.err.as_str()), (Some(0), ""));
}
