//! A Beaver Gang search bot of one's own, with every command of cardlab:
//!
//! ```text
//! cargo run --release --example own_bot -- compare halving heuristic --game beaver-gang --field heuristic
//! ```
//!
//! It spends its playouts by sequential halving: all legal actions get a few worlds, the worse
//! half is dropped, and the rest get twice as many.

use std::process::ExitCode;

use cardlab::beaver_gang::{Action, BeaverGang, Event, Worlds};
use cardlab::{
    Actions, Bot, BotError, BotKind, Game, Param, Policy, Registry, Rng, Rollout, Tracker, Turn,
    lead,
};

#[derive(Clone)]
struct Halving {
    /// Follows the cards, and samples worlds that agree with all that the seat has seen.
    worlds: Worlds,
    rollout: Rollout<BeaverGang>,
    /// The playouts for each halving.
    playouts: usize,
}

impl Halving {
    /// Adds each candidate's lead in one new world to its total.
    fn play_world(
        &self,
        turn: &Turn<'_, BeaverGang>,
        candidates: &mut [(Action, f64)],
        rng: &mut Rng,
    ) {
        // A world holds its own draw order, so all candidates meet the same cards.
        let world = self.worlds.sample(turn.game, &turn.view, rng);
        for (action, total) in candidates {
            let mut world = world;
            turn.game.play_unchecked(&mut world, *action, |_| {});
            let scores = self.rollout.play_out(turn.game, &mut world, rng);
            *total += lead::<BeaverGang>(&scores, turn.seat);
        }
    }
}

impl Bot<BeaverGang> for Halving {
    fn observe(&mut self, event: &Event) {
        self.worlds.observe(event);
    }

    fn choose(&mut self, turn: &Turn<'_, BeaverGang>, rng: &mut Rng) -> Result<Action, BotError> {
        let mut candidates: Vec<_> = turn.legal.iter().map(|action| (action, 0.0)).collect();
        while candidates.len() > 1 {
            for _ in 0..self.playouts.div_ceil(candidates.len()) {
                self.play_world(turn, &mut candidates, rng);
            }
            candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
            candidates.truncate(candidates.len().div_ceil(2));
        }
        Ok(candidates[0].0)
    }
}

fn registry() -> Registry {
    // Raise the version whenever the bot's play changes.
    let halving = BotKind::new("halving", 1, |setup| {
        Ok(Halving {
            worlds: Worlds::reading_choices(setup.game()),
            rollout: setup.rollout("rollout")?,
            playouts: setup.integer("playouts") as usize,
        })
    })
    .about("Monte Carlo search by sequential halving.")
    .param(Param::integer("playouts", 200, 1..=100_000).about("Playouts for each halving."))
    .param(Param::bot("rollout", "heuristic").about("Who plays the playouts."));
    Registry::new().with_bot(halving)
}

fn main() -> ExitCode {
    cardlab::main(registry())
}

#[test]
fn it_beats_random_players() {
    let run = cardlab::Run::new("beaver-gang", ["halving:playouts=30", "random"]).games(100);
    let best = &run.play(&registry()).unwrap().rows()[0];
    assert!(best.bot == "halving:playouts=30" && best.win_rate.bounds.unwrap().0 > 0.5);
}
