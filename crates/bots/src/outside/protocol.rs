//! The JSON messages that an outside player gets, and its answers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_engine::{Actions, Game, Match, PerSeat, Seat, Seed, Settings};
use serde::Serialize;

use super::channel::{Channel, pick};
use crate::api::BotError;
use crate::roster::Maker;
use crate::table::{Listener, Player};

const PROTOCOL: u32 = 1;

pub(super) type Connect =
    dyn Fn(&Arc<AtomicBool>) -> Result<Box<dyn Channel>, BotError> + Send + Sync;

/// Makes the players of one protocol bot.
#[derive(Clone)]
pub(super) struct Connector {
    pub connect: Arc<Connect>,
    /// The game's options.
    pub options: Settings,
    pub stop: Arc<AtomicBool>,
}

impl<G: Game> Maker<G> for Connector {
    fn player(&self) -> Box<dyn Player<G>> {
        Box::new(ProtocolPlayer {
            connector: self.clone(),
            channel: None,
            listener: Listener::default(),
            greeting: None,
            line: Vec::new(),
        })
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

struct ProtocolPlayer {
    connector: Connector,
    /// Opened for the first game, and kept for all others.
    channel: Option<Box<dyn Channel>>,
    listener: Listener,
    /// The seed of a game whose `start` is still to be sent.
    greeting: Option<Seed>,
    line: Vec<u8>,
}

impl ProtocolPlayer {
    fn channel<G: Game>(&mut self, game: &G) -> Result<(&mut dyn Channel, &mut Vec<u8>), BotError> {
        let Connector { connect, options, stop } = &self.connector;
        let channel = match &mut self.channel {
            Some(channel) => channel,
            unopened => unopened.insert(connect(stop)?),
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

impl<G: Game> Player<G> for ProtocolPlayer {
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError> {
        self.listener = Listener::new(seat);
        self.greeting = Some(seed);
        Ok(())
    }

    fn listens(&self) -> bool {
        true
    }

    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        let seat = self.listener.seat;
        let events = self.listener.news::<G>(log).collect();
        let legal: Vec<String> = play.legal().iter().map(|action| action.to_string()).collect();
        let view = play.view(seat);
        let standings = *play.standings();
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
        let round = play.round() + 1;
        let events = self.listener.news::<G>(log).collect();
        self.listener.next_round();
        let scores = play.game().scores(play.state());
        let standings = play.totals();
        let (channel, line) = self.channel(play.game())?;
        channel.tell(
            Message::RoundEnd::<'_, G> { round, events, scores, standings }.encode(line)?,
            false,
        )?;
        if play.is_over() {
            channel.tell(Message::GameEnd::<'_, G> { scores: standings }.encode(line)?, true)?;
        }
        Ok(())
    }
}
