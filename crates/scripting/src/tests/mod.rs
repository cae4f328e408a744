mod features;
mod hiding;
mod sampling;
mod shipped;
mod twins;

use cardlab_bots::{BotFactory, Listener, Tracker};
use cardlab_engine::{Actions, Game, Match, Rng, Seat, Seed, Spec};

use crate::table::{Action, Event};
use crate::{RulesFile, SHIPPED, ScriptedGame, Worlds};

/// Games that use what no shipped one does.
const OWN: [(&str, &str); 2] =
    [("auction", include_str!("auction.lua")), ("spies", include_str!("spies.lua"))];

fn file(name: &str) -> &'static RulesFile {
    let (_, text) = SHIPPED.iter().chain(&OWN).find(|(other, _)| *other == name).unwrap();
    RulesFile::read(name, text).unwrap()
}

fn game_of(file: &'static RulesFile, spec: &str, players: usize) -> ScriptedGame {
    let spec: Spec = spec.parse().unwrap();
    file.game(players, &file.info().settings(&spec, players).unwrap())
        .unwrap_or_else(|error| panic!("{error}"))
}

fn game(spec: &str, players: usize) -> ScriptedGame {
    game_of(file(spec.split(':').next().unwrap()), spec, players)
}

/// Each game for its fewest and its most players, with two rounds at most.
fn all_games() -> Vec<ScriptedGame> {
    let mut games = Vec::new();
    for (name, _) in SHIPPED.iter().chain(&OWN) {
        let counts = &file(name).info().players;
        let mut counts = vec![*counts.start(), *counts.end()];
        counts.dedup();
        games.extend(counts.into_iter().map(|players| game(&format!("{name}:rounds=2"), players)));
    }
    games
}

fn bot(game: &ScriptedGame, spec: &str) -> BotFactory<ScriptedGame> {
    BotFactory::new(&file(game.info().name).roster(), game, &spec.parse().unwrap()).unwrap()
}

/// A game in progress, with its events and the actions of this round.
struct Played {
    play: Match<ScriptedGame>,
    log: Vec<Event>,
    actions: Vec<Action>,
}

impl Played {
    fn new(game: &ScriptedGame, seed: u64) -> Self {
        let mut log = Vec::new();
        let play = Match::new(*game, Seed::new(seed), |event| log.push(event));
        Self { play, log, actions: Vec::new() }
    }

    fn act(&mut self, action: Action) {
        self.play.play(action, |event| self.log.push(event));
        self.actions.push(action);
    }

    /// Makes a random move, and deals again if that ends a round. Returns whether the game goes on.
    fn step(&mut self, rng: &mut Rng) -> bool {
        let legal = self.play.legal();
        self.act(legal.get(rng.below(legal.len())));
        if self.play.to_act().is_some() {
            return true;
        }
        self.actions.clear();
        self.play.next_round(|event| self.log.push(event))
    }

    fn seen_by(&self, seat: Seat) -> Vec<Event> {
        Listener::new(seat).news::<ScriptedGame>(&self.log).copied().collect()
    }

    fn worlds(&self, seat: Seat) -> Worlds {
        let mut worlds = Worlds::new(self.play.game());
        self.seen_by(seat).iter().for_each(|event| worlds.observe(event));
        worlds
    }
}
