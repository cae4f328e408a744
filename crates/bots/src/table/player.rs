//! The wall between the true state and a bot: only views and visible events get through.

use cardlab_engine::{Game, Match, Rng, Seat, Seed};

use super::Questions;
use crate::api::{Bot, BotError, Policy, Turn, act_in};

/// What the game loop talks to. `log` holds all events of the round so far, hidden ones too.
///
/// A bot costs one dynamic call a decision; its events and its view are inlined behind that.
pub trait Player<G: Game>: Send {
    /// Forgets the last game, and sits down for a new one.
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError>;

    /// Whether the player needs `log`.
    fn listens(&self) -> bool;

    /// Decides for the seat to act.
    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError>;

    /// Chooses like [`act`](Self::act), but it may add its decision to `questions` instead. It is then polled
    /// again once they are answered.
    fn poll(
        &mut self,
        play: &Match<G>,
        log: &[G::Event],
        _questions: &mut Questions,
    ) -> Result<Option<G::Action>, BotError> {
        self.act(play, log).map(Some)
    }

    /// Hears the end of a round.
    fn end_round(&mut self, _play: &Match<G>, _log: &[G::Event]) -> Result<(), BotError> {
        Ok(())
    }

    /// [`Bot::values`] for the seat to act.
    fn values(&mut self, _play: &Match<G>, _log: &[G::Event]) -> Vec<(G::Action, f64)> {
        Vec::new()
    }
}

// A method left to its default here would hide the boxed player's own.
#[deny(clippy::missing_trait_methods)]
impl<G: Game> Player<G> for Box<dyn Player<G>> {
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError> {
        (**self).start(seat, seed)
    }

    fn listens(&self) -> bool {
        (**self).listens()
    }

    #[inline(always)]
    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        (**self).act(play, log)
    }

    #[inline(always)]
    fn poll(
        &mut self,
        play: &Match<G>,
        log: &[G::Event],
        questions: &mut Questions,
    ) -> Result<Option<G::Action>, BotError> {
        (**self).poll(play, log, questions)
    }

    fn end_round(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        (**self).end_round(play, log)
    }

    fn values(&mut self, play: &Match<G>, log: &[G::Event]) -> Vec<(G::Action, f64)> {
        (**self).values(play, log)
    }
}

/// A seat's place in the round's log.
#[derive(Clone, Copy, Default)]
pub struct Listener {
    /// Who listens.
    pub seat: Seat,
    heard: usize,
}

impl Listener {
    /// A listener that has heard nothing.
    pub fn new(seat: Seat) -> Self {
        Self { seat, heard: 0 }
    }

    /// The events that the seat may see and has not yet heard.
    #[inline]
    pub fn news<'a, G: Game>(
        &mut self,
        log: &'a [G::Event],
    ) -> impl Iterator<Item = &'a G::Event> + use<'a, G> {
        let seat = self.seat;
        let from = std::mem::replace(&mut self.heard, log.len());
        log[from..].iter().filter(move |event| G::sees(seat, event))
    }

    /// Goes to the start of a new log.
    pub fn next_round(&mut self) {
        self.heard = 0;
    }
}

pub(crate) struct PolicyPlayer<P> {
    policy: P,
    seat: Seat,
    rng: Rng,
}

impl<P> PolicyPlayer<P> {
    pub fn new(policy: P) -> Self {
        Self { policy, seat: Seat::default(), rng: Rng::new(0) }
    }
}

impl<G: Game, P: Policy<G>> Player<G> for PolicyPlayer<P> {
    #[inline]
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError> {
        self.seat = seat;
        self.rng = seed.rng();
        Ok(())
    }

    #[inline]
    fn listens(&self) -> bool {
        false
    }

    #[inline(always)]
    fn act(&mut self, play: &Match<G>, _log: &[G::Event]) -> Result<G::Action, BotError> {
        let seat = play.to_act().unwrap_or(self.seat);
        Ok(act_in(&self.policy, play.game(), play.state(), seat, &mut self.rng))
    }
}

pub(crate) struct BotPlayer<B> {
    fresh: B,
    bot: B,
    listener: Listener,
    rng: Rng,
}

impl<B: Clone> BotPlayer<B> {
    pub fn new(bot: B) -> Self {
        Self { fresh: bot.clone(), bot, listener: Listener::default(), rng: Rng::new(0) }
    }

    #[inline]
    fn catch_up<G: Game>(&mut self, log: &[G::Event])
    where
        B: Bot<G>,
    {
        self.listener.news::<G>(log).for_each(|event| self.bot.observe(event));
    }
}

impl<G: Game, B: Bot<G>> Player<G> for BotPlayer<B> {
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError> {
        self.bot.clone_from(&self.fresh);
        self.listener = Listener::new(seat);
        self.rng = seed.rng();
        Ok(())
    }

    fn listens(&self) -> bool {
        true
    }

    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        self.catch_up::<G>(log);
        let turn = Turn::of(play).ok_or_else(|| BotError::new("the round is over"))?;
        self.bot.choose(&turn, &mut self.rng)
    }

    fn end_round(&mut self, _play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        self.catch_up::<G>(log);
        self.listener.next_round();
        Ok(())
    }

    fn values(&mut self, play: &Match<G>, log: &[G::Event]) -> Vec<(G::Action, f64)> {
        self.catch_up::<G>(log);
        Turn::of(play).map(|turn| self.bot.values(&turn, &mut self.rng)).unwrap_or_default()
    }
}
