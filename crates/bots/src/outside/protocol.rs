//! The JSON messages that an outside player gets, and its answers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use cardlab_engine::{
    Actions, Game, IllegalAction, InputError, Match, PerSeat, Seat, Seed, Settings, Spec,
};
use serde::Serialize;

use crate::kind::Maker;
use crate::player::Listener;
use crate::{BotError, Player, Recipe, Rollout};

const PROTOCOL: u32 = 1;

/// A line to one outside player. Each message is one line of JSON, with its newline.
pub trait Channel: Send {
    /// Sends a message that wants no answer. It may be held back, unless it ends a game.
    fn tell(&mut self, message: &[u8], ends_game: bool) -> Result<(), BotError>;

    /// Sends a message, and waits for the answer.
    fn ask(&mut self, message: &[u8]) -> Result<String, BotError>;

    /// Sends a message whose only legal answer is `action`. It may be held back and checked later,
    /// but before its game ends.
    fn confirm(&mut self, message: &[u8], action: &str) -> Result<(), BotError> {
        let answer = self.ask(message)?;
        pick(&answer, &[action]).map(drop).map_err(|cause| self.blame(cause))
    }

    /// The error for a `cause` that lies with the player, with whatever else is known of it.
    fn blame(&mut self, cause: String) -> BotError {
        BotError::new(cause)
    }
}

/// The place of `answer` among the `legal` actions.
pub(super) fn pick(answer: &str, legal: &[impl AsRef<str>]) -> Result<usize, String> {
    let (answer, legal) = (answer.trim(), legal.iter().map(AsRef::as_ref));
    let place = legal.clone().position(|action| action == answer);
    place.ok_or_else(|| format!("its answer {}", IllegalAction::new(answer, legal)))
}

type Connect = dyn Fn(&Arc<AtomicBool>) -> Result<Box<dyn Channel>, BotError> + Send + Sync;

/// An outside player that is available under a name.
#[derive(Clone)]
pub struct Guest {
    /// Its name in specs.
    pub name: String,
    /// Its command, or what else says which player it is.
    pub origin: String,
    /// Whether it starts a program.
    pub is_program: bool,
    connect: Arc<Connect>,
}

impl Guest {
    /// A player that `connect` reaches, once for each seat and thread. The flag asks it to give up.
    pub fn new(
        name: &str,
        origin: &str,
        connect: impl Fn(&Arc<AtomicBool>) -> Result<Box<dyn Channel>, BotError> + Send + Sync + 'static,
    ) -> Result<Self, InputError> {
        let name = name.trim().to_lowercase();
        if name.is_empty()
            || !name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter))
        {
            let name = cardlab_engine::excerpt(&name);
            return Err(InputError::new(format!(
                "`{name}` is no name for a bot: use letters, digits and - _ ."
            )));
        }
        Ok(Self { name, origin: origin.to_owned(), is_program: false, connect: Arc::new(connect) })
    }

    /// A program that is started with the arguments `words`, and has `timeout` for each answer.
    #[cfg(unix)]
    pub fn program(
        name: &str,
        command: &str,
        words: Vec<String>,
        timeout: Duration,
    ) -> Result<Self, InputError> {
        let connect = move |stop: &Arc<AtomicBool>| -> Result<Box<dyn Channel>, BotError> {
            Ok(Box::new(super::program::Program::start(&words, timeout, Arc::clone(stop))?))
        };
        Ok(Self { is_program: true, ..Self::new(name, command, connect)? })
    }

    /// Outside programs need a Unix system.
    #[cfg(not(unix))]
    pub fn program(
        _name: &str,
        _command: &str,
        _words: Vec<String>,
        _timeout: Duration,
    ) -> Result<Self, InputError> {
        Err(InputError::new("outside programs need a Unix system"))
    }

    /// Prepares the player for a game with these `options`.
    pub fn recipe<G: Game>(
        &self,
        spec: &Spec,
        options: &Settings,
        stop: &Arc<AtomicBool>,
    ) -> Result<Recipe<G>, InputError> {
        let settings = Settings::resolve(&self.name, "parameter", &[], spec, &|_| {
            unreachable!("it has no parameters")
        })?;
        let maker =
            Invitation { guest: self.clone(), options: options.clone(), stop: Arc::clone(stop) };
        Ok(Recipe {
            settings,
            version: "outside".to_owned(),
            is_deterministic: false,
            maker: Arc::new(maker),
        })
    }
}

#[derive(Clone)]
struct Invitation {
    guest: Guest,
    options: Settings,
    stop: Arc<AtomicBool>,
}

impl<G: Game> Maker<G> for Invitation {
    fn player(&self) -> Box<dyn Player<G>> {
        let (channel, listener, greeting, line) = Default::default();
        Box::new(GuestPlayer { invitation: self.clone(), channel, listener, greeting, line })
    }

    fn rollout(&self) -> Option<Rollout<G>> {
        None
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case", bound = "")]
enum Message<'a, G: Game> {
    Start {
        protocol: u32,
        game: String,
        options: BTreeMap<&'a str, &'a str>,
        players: usize,
        rounds: usize,
        seat: Seat,
        seed: u64,
    },
    Act {
        round: usize,
        seat: Seat,
        events: Vec<&'a G::Event>,
        view: G::View,
        standings: PerSeat<i32>,
        legal: &'a [String],
    },
    RoundEnd {
        round: usize,
        events: Vec<&'a G::Event>,
        scores: PerSeat<i32>,
        standings: PerSeat<i32>,
    },
    GameEnd {
        scores: PerSeat<i32>,
    },
}

impl<G: Game> Message<'_, G> {
    fn encode<'a>(&self, line: &'a mut Vec<u8>) -> Result<&'a [u8], BotError> {
        line.clear();
        serde_json::to_writer(&mut *line, self)
            .map_err(|error| BotError::new(format!("no message can be written: {error}")))?;
        line.push(b'\n');
        Ok(line)
    }
}

struct GuestPlayer {
    invitation: Invitation,
    /// Opened for the first game, and kept for all others.
    channel: Option<Box<dyn Channel>>,
    listener: Listener,
    /// The seed of a game whose `start` is still to be sent.
    greeting: Option<Seed>,
    line: Vec<u8>,
}

impl GuestPlayer {
    fn channel<G: Game>(&mut self, game: &G) -> Result<(&mut dyn Channel, &mut Vec<u8>), BotError> {
        let Invitation { guest, options, stop } = &self.invitation;
        let channel = match &mut self.channel {
            Some(channel) => channel,
            unopened => unopened.insert((guest.connect)(stop)?),
        };
        if let Some(seed) = self.greeting.take() {
            let start = Message::Start::<'_, G> {
                protocol: PROTOCOL,
                game: options.name().to_owned(),
                options: options.iter().collect(),
                players: game.players(),
                rounds: game.rounds(),
                seat: self.listener.seat,
                seed: seed.number(),
            };
            channel.tell(start.encode(&mut self.line)?, false)?;
        }
        Ok((channel.as_mut(), &mut self.line))
    }
}

impl<G: Game> Player<G> for GuestPlayer {
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError> {
        (self.listener, self.greeting) = (Listener::new(seat), Some(seed));
        Ok(())
    }

    fn listens(&self) -> bool {
        true
    }

    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        let (seat, events) = (self.listener.seat, self.listener.news::<G>(log).collect());
        let legal: Vec<String> = play.legal().iter().map(|action| action.to_string()).collect();
        let (view, standings) = (play.view(seat), *play.standings());
        let act = Message::Act::<'_, G> {
            round: play.round() + 1,
            seat,
            events,
            view,
            standings,
            legal: &legal,
        };
        let (channel, line) = self.channel(play.game())?;
        let question = act.encode(line)?;
        let index = match legal.as_slice() {
            [forced] => channel.confirm(question, forced).map(|()| 0),
            _ => pick(&channel.ask(question)?, &legal).map_err(|cause| channel.blame(cause)),
        };
        Ok(play.legal().get(index?))
    }

    fn end_round(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        let (round, events) = (play.round() + 1, self.listener.news::<G>(log).collect());
        self.listener.next_round();
        let (scores, standings) = (play.game().scores(play.state()), play.totals());
        let (channel, line) = self.channel(play.game())?;
        channel.tell(
            Message::RoundEnd::<'_, G> { round, events, scores, standings }.encode(line)?,
            false,
        )?;
        if round == play.game().rounds() {
            channel.tell(Message::GameEnd::<'_, G> { scores: standings }.encode(line)?, true)?;
        }
        Ok(())
    }
}
