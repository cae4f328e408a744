//! Trial games, which find a file's faults before a study does.
//!
//! The host refuses each fault where it happens, in any game. These games only bring that forward.

use cardlab_bots::{Listener, Policy, Random, Tracker};
use cardlab_engine::{
    Game, InputError, Match, Move, PerSeat, Rng, Seat, Seed, abandon, all_metrics, catch_faults,
    move_of, played_round,
};

use crate::bots::ScriptPolicy;
use crate::features::own_input;
use crate::game::ScriptedGame;
use crate::table::{Action, Event};
use crate::worlds::Worlds;

/// The moves for each bot before a study. They decide `needs_replay`, and so the play of the search
/// bots in stored runs: this may never change.
pub const SHORT: usize = 1500;
/// The worlds of that check that are replayed.
const REPLAYS: usize = 100;
/// Every so many moves a world is replayed.
const REPLAY_EVERY: usize = 7;
/// A message lists so many of the last moves.
const LISTED: usize = 40;

/// What trial games have shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trial {
    pub rounds: usize,
    pub moves: usize,
    pub rounds_at_limit: usize,
    pub widest_gap: i32,
    replays: usize,
    /// The sampled worlds in which the round could not have gone as it did.
    misfits: usize,
}

impl Trial {
    /// A rare misfit is not worth a much slower search.
    pub fn needs_replay(&self) -> bool {
        self.misfits > 1
    }
}

struct Table<'a> {
    game: &'a ScriptedGame,
    /// In every seat but one, which plays at random so that the bot meets more positions.
    bot: Option<ScriptPolicy>,
    moves: Vec<Move<Action>>,
    trial: &'a mut Trial,
}

impl Table<'_> {
    fn try_world(&mut self, play: &Match<ScriptedGame>, seat: Seat, log: &[Event], rng: &mut Rng) {
        let mut worlds = Worlds::new(self.game);
        Listener::new(seat).news::<ScriptedGame>(log).for_each(|event| worlds.observe(event));
        let view = play.view(seat);
        self.trial.replays += 1;
        self.trial.misfits +=
            usize::from(worlds.confirm(self.game, &view, worlds.draw(&view, rng), rng).is_none());
    }

    /// Plays the game of `seed`, or its rounds until the trial has had `until` moves.
    fn play(&mut self, seed: u64, until: usize) {
        let game = self.game;
        let metrics = all_metrics(game, &[]);
        let mut ledger = metrics.ledger();
        let mut rng = Rng::new(!seed);
        let mut log = Vec::new();
        let mut totals = Vec::new();
        self.moves.clear();
        let mut play = Match::new(*game, Seed::new(seed), |event| log.push(event));
        loop {
            let dealt = *play.state();
            while let Some(seat) = play.to_act() {
                let is_due =
                    self.trial.replays < REPLAYS && self.trial.moves.is_multiple_of(REPLAY_EVERY);
                if is_due && !game.has_private_counters() {
                    self.try_world(&play, seat, &log, &mut rng);
                }
                for input in 0..game.definition.inputs.len() {
                    own_input(&play.view(seat), input);
                }
                let action = match self
                    .bot
                    .as_ref()
                    .filter(|_| seat.index() != seed as usize % (game.players() + 1))
                {
                    Some(bot) => bot.act(game, &play.view(seat), play.legal(), &mut rng),
                    None => Random.act(game, &play.view(seat), play.legal(), &mut rng),
                };
                self.moves.push(move_of(seat, action, play.legal()));
                self.trial.moves += 1;
                let before = action.verb().is_secret.then(|| *play.state());
                play.play(action, |event| log.push(event));
                if let Some(before) = before {
                    game.check_secret(&before, action, play.state())
                        .unwrap_or_else(|error| abandon(error));
                }
            }
            totals.push(play.totals());
            metrics.count(&played_round(&play, &dealt, &self.moves, &log, &totals), &mut ledger);
            self.note_round(&game.scores(play.state()), play.state().hit_limit);
            log.clear();
            self.moves.clear();
            if play.is_over() || self.trial.moves >= until {
                return;
            }
            play.next_round(|event| log.push(event));
        }
    }

    fn note_round(&mut self, scores: &PerSeat<i32>, hit_limit: bool) {
        let (least, most) =
            scores.iter().fold((0, 0), |(least, most), &score| (score.min(least), score.max(most)));
        self.trial.widest_gap = self.trial.widest_gap.max(most - least);
        self.trial.rounds += 1;
        self.trial.rounds_at_limit += usize::from(hit_limit);
        // A deal counts as a move, so that a game whose rounds have none ends its trial too.
        self.trial.moves += 1;
    }

    fn explain(&self, error: InputError, seed: u64) -> InputError {
        let skipped = self.moves.len().saturating_sub(LISTED);
        let mut moves =
            Vec::from_iter(self.moves[skipped..].iter().map(|each| each.action.to_string()))
                .join(" ");
        if !moves.is_empty() {
            moves = format!(". The round's moves: {}{moves}", if skipped > 0 { "… " } else { "" });
        }
        let spec = self
            .game
            .definition
            .given_options
            .as_ref()
            .map(|options| options.short_spec())
            .unwrap_or_default();
        let spec = shlex::try_quote(&spec).unwrap_or_default();
        let players = self.game.players();
        InputError::new(format!(
            "{error}\n  in trial game {seed} of `cardlab check {spec} --players {players}`{moves}"
        ))
    }
}

/// Plays about so many `moves` at random, and as many with each of the script's bots.
pub fn trial(game: &ScriptedGame, moves: usize) -> Result<Trial, InputError> {
    let mut trial = Trial::default();
    let bots = (0..game.definition.bots.len())
        .map(|index| Some(ScriptPolicy::new(&game.definition, index, None)));
    let mut seeds = 0..;
    for bot in [None].into_iter().chain(bots) {
        let until = trial.moves + moves;
        let mut table = Table { game, bot, moves: Vec::new(), trial: &mut trial };
        while table.trial.moves < until {
            let seed = seeds.next().unwrap_or_default();
            catch_faults(|| table.play(seed, until)).map_err(|error| table.explain(error, seed))?;
        }
    }
    Ok(trial)
}
