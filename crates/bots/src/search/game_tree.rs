//! The exact best reply in the first round of a small game for two, by a walk of its whole tree.
//!
//! A seat's *information set* is all that it has seen and done. Each leaf's payoff, weighed by chance
//! and by the bot's probabilities, is added to the replying seat's last action on the way there. The
//! best action of each information set then passes its sum up to the action before. This is the
//! sequence form of von Stengel (1996), so the tree itself is never stored.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::{Actions, ChanceVisitor, Game, InputError, PerSeat, Rng, Seat};

use crate::api::{AnyBot, Bot, Turn, turn_at};
use crate::roster::BotFactory;

/// The most states in a tree, and the most moves in a round.
const MAX_STATES: u64 = 20_000_000;
const MAX_MOVES: usize = 100;
/// Chance that is less likely than this has too many outcomes to list.
const LEAST_PROBABILITY: f64 = 1e-6;
/// The random paths that estimate a tree's size, and by how much that may be above the limit.
const PROBES: usize = 100;
const ESTIMATE_MARGIN: f64 = 3.0;
/// Rounding leaves probabilities this far from a sum of 1.
const TOLERANCE: f64 = 1e-5;

/// What the best reply gains.
#[derive(Clone, Copy, Debug)]
pub struct TreeReply {
    /// Its points in the round beside the table's mean, as a mean over both seats.
    pub gain: f64,
    /// The states of the tree that were visited.
    pub states: u64,
}

fn too_large(game: &impl Game) -> InputError {
    InputError::new(format!(
        "{} has no exact best reply: a round has more than {} million states, or more than {MAX_MOVES} moves",
        game.info().name,
        MAX_STATES / 1_000_000
    ))
}

fn first_seats(game: &impl Game) -> Vec<Seat> {
    game.opening_seat().map_or_else(|| Seat::all(2).collect(), |seat| vec![seat])
}

/// So many random picks among the outcomes that `list` gives, and the number of those outcomes.
fn sample_outcomes<G: Game>(
    game: &G,
    picks: usize,
    rng: &mut Rng,
    list: impl FnOnce(&mut ChanceVisitor<'_, G>),
) -> Result<(Vec<G::State>, f64), InputError> {
    let mut picked = Vec::new();
    let mut count = 0;
    let mut total = 0.0f64;
    let mut is_listable = true;
    list(&mut |probability, state, _| {
        count += 1;
        total += probability;
        picked.resize(picks, *state);
        picked.iter_mut().filter(|_| rng.below(count) == 0).for_each(|pick| *pick = *state);
        is_listable = probability >= LEAST_PROBABILITY;
        is_listable
    });
    let name = game.info().name;
    match count {
        _ if !is_listable => Err(too_large(game)),
        0 => Err(InputError::new(format!(
            "{name} has no exact best reply: that needs a game whose deals can all be listed"
        ))),
        _ if (total - 1.0).abs() > TOLERANCE => Err(InputError::new(format!(
            "the outcomes that {name} lists have probabilities that sum to {total}"
        ))),
        _ => Ok((picked, count as f64)),
    }
}

/// Knuth's estimate (1975) of the states from `state` on: each step of a random path stands for all
/// that it could have been.
fn probe<G: Game>(game: &G, mut state: G::State, rng: &mut Rng) -> Result<f64, InputError> {
    let mut width = 1.0;
    let mut states = 1.0;
    for _ in 0..=MAX_MOVES {
        let legal = game.legal(&state);
        if legal.is_empty() {
            return Ok(states);
        }
        let action = legal.get(rng.below(legal.len()));
        let (next, outcomes) =
            sample_outcomes(game, 1, rng, |visit| game.for_each_outcome(&state, action, visit))?;
        state = next[0];
        width *= legal.len() as f64 * outcomes;
        states += width;
    }
    Err(too_large(game))
}

/// Says quickly why there is no [`reply_in_tree`] to `bot`, if that can be told beforehand.
pub fn check_tree<G: Game>(game: &G, bot: &BotFactory<G>) -> Result<(), InputError> {
    if game.players() != 2 {
        let name = game.info().name;
        return Err(InputError::new(format!(
            "{name} has no exact best reply: that needs a small game for two"
        )));
    }
    let mut rng = Rng::new(0);
    let mut states = 0.0;
    for first in first_seats(game) {
        let (picked, deals) =
            sample_outcomes(game, PROBES, &mut rng, |visit| game.for_each_deal(first, visit))?;
        for state in picked {
            states += deals * probe(game, state, &mut rng)? / PROBES as f64;
            if states > ESTIMATE_MARGIN * MAX_STATES as f64 {
                return Err(too_large(game));
            }
        }
    }
    // One path shows whether the bot's probabilities can be read.
    let stop = AtomicBool::new(false);
    let mut walk = Walk::new(game, bot, &stop)?;
    walk.is_trial = true;
    walk.whole()
}

/// The best reply to `bot`, unless it is stopped.
pub fn reply_in_tree<G: Game>(
    game: &G,
    bot: &BotFactory<G>,
    stop: &AtomicBool,
) -> Result<Option<TreeReply>, InputError> {
    let mut walk = Walk::new(game, bot, stop)?;
    walk.whole()?;
    let gain = walk.seats.map(Sequences::best_value).iter().sum::<f64>() / 2.0;
    Ok((!stop.load(Ordering::Relaxed)).then_some(TreeReply { gain, states: walk.states }))
}

/// What leads to an information set: the seat's last choice, its events since, and its view.
type Key<G> = (usize, Vec<<G as Game>::Event>, String);

struct InformationSet {
    /// The seat's last choice before it.
    parent: usize,
    /// The numbers of its actions as sequences.
    sequences: std::ops::Range<usize>,
}

/// One seat's choices. A *sequence* is an action at an information set, and 0 stands for none yet.
struct Sequences<G: Game> {
    numbers: HashMap<Key<G>, usize>,
    sets: Vec<InformationSet>,
    /// For each sequence, the weighed payoffs of the leaves that follow it with no further choice.
    values: Vec<f64>,
    /// For each sequence, the bot's probability of that last action.
    probabilities: Vec<f64>,
}

impl<G: Game> Sequences<G> {
    fn new() -> Self {
        Self {
            numbers: HashMap::new(),
            sets: Vec::new(),
            values: vec![0.0],
            probabilities: vec![1.0],
        }
    }

    /// A set is always met after its parent, so the later ones are settled first.
    fn best_value(mut self) -> f64 {
        for set in self.sets.into_iter().rev() {
            let best = self.values[set.sequences].iter().copied().fold(f64::MIN, f64::max);
            self.values[set.parent] += best;
        }
        self.values[0]
    }
}

/// Where one seat stands on a path.
#[derive(Clone, Copy)]
struct Progress {
    sequence: usize,
    /// The length of the log at its last choice.
    heard: usize,
    /// The probability that the bot in this seat would have made its choices so far.
    reach: f64,
}

/// One walk serves both seats as the reply.
struct Walk<'a, G: Game> {
    game: &'a G,
    factory: &'a BotFactory<G>,
    bot: AnyBot<G>,
    stop: &'a AtomicBool,
    /// Whether it ends at the first leaf.
    is_trial: bool,
    has_met_leaf: bool,
    seats: [Sequences<G>; 2],
    /// The events of the present path, and its states with the length of the log at each.
    log: Vec<G::Event>,
    path: Vec<(G::State, usize)>,
    states: u64,
}

impl<'a, G: Game> Walk<'a, G> {
    fn new(
        game: &'a G,
        factory: &'a BotFactory<G>,
        stop: &'a AtomicBool,
    ) -> Result<Self, InputError> {
        Ok(Self {
            game,
            factory,
            bot: factory.bot()?,
            stop,
            is_trial: false,
            has_met_leaf: false,
            seats: [Sequences::new(), Sequences::new()],
            log: Vec::new(),
            path: Vec::new(),
            states: 0,
        })
    }

    fn is_over(&self) -> bool {
        (self.is_trial && self.has_met_leaf) || self.stop.load(Ordering::Relaxed)
    }

    fn whole(&mut self) -> Result<(), InputError> {
        let game = self.game;
        let firsts = first_seats(game);
        let start = [Progress { sequence: 0, heard: 0, reach: 1.0 }; 2];
        for &first in &firsts {
            // All seats know who is first, whether or not an event says so.
            self.seats.iter_mut().for_each(|seat| seat.numbers.clear());
            self.branch(1.0 / firsts.len() as f64, start, |visit| {
                game.for_each_deal(first, visit)
            })?;
        }
        Ok(())
    }

    /// Goes on from each outcome that `list` gives. `chance` is that of the path so far.
    fn branch(
        &mut self,
        chance: f64,
        progress: [Progress; 2],
        list: impl FnOnce(&mut ChanceVisitor<'_, G>),
    ) -> Result<(), InputError> {
        let mut result = Ok(());
        let before = self.log.len();
        list(&mut |probability, state, events| {
            self.log.extend_from_slice(events);
            self.path.push((*state, self.log.len()));
            result = self.visit(state, chance * probability, progress);
            self.path.pop();
            self.log.truncate(before);
            result.is_ok() && !self.is_over()
        });
        result
    }

    fn visit(
        &mut self,
        state: &G::State,
        chance: f64,
        progress: [Progress; 2],
    ) -> Result<(), InputError> {
        let game = self.game;
        self.states += 1;
        if self.states > MAX_STATES || self.path.len() > MAX_MOVES + 1 {
            return Err(too_large(game));
        }
        let Some(seat) = game.to_act(state) else {
            self.add_leaf(&game.scores(state), chance, progress);
            return Ok(());
        };
        let legal = game.legal(state);
        let own = progress[seat.index()];
        let first = (legal.len() > 1).then(|| self.first_sequence(seat, state, own)).transpose()?;
        for (index, action) in legal.iter().enumerate() {
            let mut next = progress;
            if let Some(sequence) = first.map(|first| first + index) {
                let reach = own.reach * self.seats[seat.index()].probabilities[sequence];
                next[seat.index()] = Progress { sequence, heard: self.log.len(), reach };
            }
            if next.iter().any(|seat| seat.reach > 0.0) && !self.is_over() {
                self.branch(chance, next, |visit| game.for_each_outcome(state, action, visit))?;
            }
        }
        Ok(())
    }

    fn add_leaf(&mut self, scores: &PerSeat<i32>, chance: f64, progress: [Progress; 2]) {
        self.has_met_leaf = true;
        let gap = f64::from(scores[Seat::new(0)]) - f64::from(scores[Seat::new(1)]);
        let payoff = chance * f64::from(self.game.info().goal.sign()) * gap / 2.0;
        self.seats[0].values[progress[0].sequence] += payoff * progress[1].reach;
        self.seats[1].values[progress[1].sequence] -= payoff * progress[0].reach;
    }

    /// The first sequence of the information set in which `seat` is at `state`.
    #[inline(never)]
    fn first_sequence(
        &mut self,
        seat: Seat,
        state: &G::State,
        own: Progress,
    ) -> Result<usize, InputError> {
        let game = self.game;
        let news = self.log[own.heard..].iter().copied().filter(|event| G::sees(seat, event));
        // A game in Rust may show more in its views than in its events. A rules file cannot.
        let view = match game.info().text {
            Some(_) => String::new(),
            None => serde_json::to_string(&game.view(state, seat)).unwrap_or_default(),
        };
        let key = (own.sequence, news.collect(), view);
        if let Some(&first) = self.seats[seat.index()].numbers.get(&key) {
            return Ok(first);
        }
        let count = game.legal(state).len();
        let probabilities = if own.reach > 0.0 { self.ask_bot(seat)? } else { vec![0.0; count] };
        let sequences = &mut self.seats[seat.index()];
        let first = sequences.values.len();
        sequences.numbers.insert(key, first);
        sequences
            .sets
            .push(InformationSet { parent: own.sequence, sequences: first..first + count });
        sequences.values.resize(first + count, 0.0);
        sequences.probabilities.extend(probabilities);
        Ok(first)
    }

    /// The probabilities at the end of the path, from a bot that has come along all of it.
    fn ask_bot(&self, seat: Seat) -> Result<Vec<f64>, InputError> {
        let mut bot = self.bot.clone();
        let mut heard = 0;
        let mut probabilities = Vec::new();
        let own = self.path.iter().filter(|(state, _)| self.game.to_act(state) == Some(seat));
        for (state, logged) in own {
            let news = self.log[heard..*logged].iter().filter(|event| G::sees(seat, event));
            news.for_each(|event| bot.observe(event));
            heard = *logged;
            let turn = turn_at(self.game, state, 0, PerSeat::new(2)).expect("the seat is to act");
            probabilities = self.read(&mut bot, &turn)?;
        }
        Ok(probabilities)
    }

    fn read(&self, bot: &mut AnyBot<G>, turn: &Turn<'_, G>) -> Result<Vec<f64>, InputError> {
        let fault = |cause: &str| {
            InputError::new(format!("`{}` {cause}", self.factory.settings.short_spec()))
        };
        let probabilities = if self.factory.is_deterministic {
            let choice = bot.choose(turn, &mut Rng::new(0));
            let choice = choice.map_err(|error| fault(&format!("has failed: {error}")))?;
            turn.legal.iter().map(|action| f64::from(u8::from(action == choice))).collect()
        } else {
            bot.probabilities(turn).ok_or_else(|| {
                fault("uses chance in a way that cannot be listed, so no reply to it is exact")
            })?
        };
        let is_whole = (probabilities.iter().sum::<f64>() - 1.0).abs() <= TOLERANCE;
        let are_valid = probabilities.iter().all(|probability| *probability >= 0.0);
        match probabilities.len() == turn.legal.len() && is_whole && are_valid {
            true => Ok(probabilities),
            false => Err(fault("does not give each legal action a probability, with a sum of 1")),
        }
    }
}
