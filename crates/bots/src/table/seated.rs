//! The game loop: players round a table, with every move checked.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use cardlab_engine::{Game, Match, Move, PerSeat, RoundRecord, Seat, move_of, played_round};

use super::{Fault, MoveOutcome, Outcome, Player, Questions, RoundOutcome, Table, Ticket};
use crate::api::BotError;

/// A table of any `players`.
pub fn mixed_table<G: Game>(game: &G, players: Vec<Box<dyn Player<G>>>) -> Box<dyn Table> {
    Box::new(Seated::new(game.clone(), players))
}

/// `P` is a boxed player, or one concrete type if all seats hold the same rule-based bot.
pub(crate) struct Seated<G: Game, P> {
    game: G,
    /// In seat order, each with its number in a [`Ticket`].
    players: Vec<(u8, P)>,
    log: Vec<G::Event>,
    /// The moves and the totals are kept only for an outcome that is not bare.
    moves: Vec<Move<G::Action>>,
    totals: Vec<PerSeat<i32>>,
    /// Whose code is running, to blame the right one for a panic.
    deciding: Option<Seat>,
    paused: Option<Box<Paused<G>>>,
}

/// A game that waits for an answer.
struct Paused<G: Game> {
    play: Match<G>,
    /// Its round as dealt, and the moves since.
    dealt: G::State,
    moves: u32,
}

impl<G: Game, P: Player<G>> Seated<G, P> {
    pub fn new(game: G, players: Vec<P>) -> Self {
        let players = (0..).zip(players).collect();
        Self {
            game,
            players,
            log: Vec::new(),
            moves: Vec::new(),
            totals: Vec::new(),
            deciding: None,
            paused: None,
        }
    }

    #[inline(always)]
    fn call<T>(
        &mut self,
        seat: Seat,
        call: impl FnOnce(&mut P, &[G::Event]) -> Result<T, BotError>,
    ) -> Result<T, Fault> {
        self.deciding = Some(seat);
        let answer = call(&mut self.players[seat.index()].1, &self.log);
        self.deciding = None;
        answer.map_err(|error| Fault::of(seat, error))
    }

    #[inline(always)]
    fn sit_down<const LOG: bool>(&mut self, ticket: &Ticket) -> Result<Match<G>, Fault> {
        for seat in Seat::all(self.game.players()) {
            let place = self.players.iter().position(|player| player.0 == ticket.order[seat]);
            self.players.swap(seat.index(), place.expect("the ticket names each player"));
            self.call(seat, |player, _| {
                player.start(seat, ticket.bots.child(seat.index() as u64))
            })?;
        }
        self.log.clear();
        self.moves.clear();
        self.totals.clear();
        let log = &mut self.log;
        Ok(Match::new(self.game.clone(), ticket.chance, |event| note::<LOG, _>(log, event)))
    }

    #[inline(always)]
    fn make_move<const LOG: bool>(
        &mut self,
        play: &mut Match<G>,
        seat: Seat,
        action: G::Action,
        keeps_moves: bool,
    ) -> Result<(), Fault> {
        if keeps_moves {
            self.moves.push(move_of(seat, action, play.legal()));
        }
        play.try_play(action, |event| note::<LOG, _>(&mut self.log, event))
            .map_err(|illegal| Fault::Bot(seat, BotError::new(illegal.to_string())))
    }

    /// Ends a round of so many `moves`, and returns whether another is dealt.
    #[inline(always)]
    fn next_round<const LOG: bool>(
        &mut self,
        play: &mut Match<G>,
        dealt: Option<G::State>,
        moves: u32,
        outcome: &mut Outcome,
    ) -> Result<bool, Fault> {
        outcome.rounds.push(RoundOutcome::of(play, moves));
        if let Some(dealt) = dealt {
            // The round is kept first, since a person may leave on hearing its end.
            self.write_round(play, &dealt, outcome)?;
            for seat in Seat::all(self.game.players()) {
                self.call(seat, |player, log| player.end_round(play, log))?;
            }
            self.log.clear();
            self.moves.clear();
        }
        Ok(play.next_round(|event| note::<LOG, _>(&mut self.log, event)))
    }

    /// Without `LOG`, nobody needs events, and the compiler removes them.
    fn play_game<const LOG: bool>(
        &mut self,
        ticket: &Ticket,
        stop: &AtomicBool,
        outcome: &mut Outcome,
    ) -> Result<(), Fault> {
        let keeps_moves = LOG && !outcome.is_bare();
        let mut play = self.sit_down::<LOG>(ticket)?;
        loop {
            let dealt = LOG.then(|| *play.state());
            let mut moves = 0;
            while let Some(seat) = play.to_act() {
                if LOG {
                    check(stop)?;
                }
                let action = self.call(
                    seat,
                    #[inline(always)]
                    |player, log| player.act(&play, log),
                )?;
                self.make_move::<LOG>(&mut play, seat, action, keeps_moves)?;
                moves += 1;
            }
            check(stop)?;
            if !self.next_round::<LOG>(&mut play, dealt, moves, outcome)? {
                return Ok(());
            }
        }
    }

    /// Returns whether the game is over.
    fn play_on(
        &mut self,
        Paused { play, dealt, moves }: &mut Paused<G>,
        stop: &AtomicBool,
        questions: &mut Questions,
        outcome: &mut Outcome,
    ) -> Result<bool, Fault> {
        loop {
            while let Some(seat) = play.to_act() {
                check(stop)?;
                let action = self.call(seat, |player, log| player.poll(play, log, questions))?;
                let Some(action) = action else { return Ok(false) };
                self.make_move::<true>(play, seat, action, !outcome.is_bare())?;
                *moves += 1;
            }
            if !self.next_round::<true>(play, Some(*dealt), std::mem::take(moves), outcome)? {
                return Ok(true);
            }
            *dealt = *play.state();
        }
    }

    /// Turns a panic in `work` into the fault of whoever's code was running.
    #[inline(always)]
    fn guard<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        catch_unwind(AssertUnwindSafe(|| work(self)))
            .unwrap_or_else(|panic| Err(Fault::of_panic(panic.as_ref(), self.deciding.take())))
    }

    fn write_round(
        &mut self,
        play: &Match<G>,
        dealt: &G::State,
        outcome: &mut Outcome,
    ) -> Result<(), Fault> {
        let game = &self.game;
        if let Some(cards) = &mut outcome.cards {
            cards.extend(Seat::all(game.players()).map(|seat| game.cards_of(dealt, seat)));
        }
        if let Some(meter) = &mut outcome.meter {
            let mut totals = *play.standings();
            totals += outcome.rounds[play.round()].scores;
            self.totals.push(totals);
            meter.count(&played_round(play, dealt, &self.moves, &self.log, &self.totals));
        }
        if let Some(moves) = &mut outcome.moves {
            moves.extend(self.moves.iter().map(|&Move { seat, action, choices, .. }| {
                MoveOutcome { seat, action: action.to_string(), choices }
            }));
        }
        if let Some(json) = &mut outcome.record {
            json.extend((play.round() > 0).then_some(b','));
            let deal = game.record_deal(dealt, &self.log);
            let scores = game.scores(play.state());
            let actions: Vec<_> = self.moves.iter().map(|each| each.action).collect();
            let record = RoundRecord::new(game, play.first_seat(), deal, &actions, scores);
            serde_json::to_writer(json, &record)
                .map_err(|error| Fault::Rules(format!("a round cannot be recorded: {error}")))?;
        }
        Ok(())
    }
}

#[inline(always)]
pub(crate) fn check(stop: &AtomicBool) -> Result<(), Fault> {
    if stop.load(Ordering::Relaxed) { Err(Fault::Stopped) } else { Ok(()) }
}

#[inline(always)]
fn note<const LOG: bool, T>(log: &mut Vec<T>, item: T) {
    if LOG {
        log.push(item);
    }
}

impl<G: Game, P: Player<G>> Table for Seated<G, P> {
    fn play(
        &mut self,
        ticket: &Ticket,
        stop: &AtomicBool,
        outcome: &mut Outcome,
    ) -> Result<(), Fault> {
        outcome.clear();
        let log = !outcome.is_bare() || self.players.iter().any(|player| player.1.listens());
        self.guard(|table| match log {
            true => table.play_game::<true>(ticket, stop, outcome),
            false => table.play_game::<false>(ticket, stop, outcome),
        })
    }

    fn advance(
        &mut self,
        ticket: &Ticket,
        stop: &AtomicBool,
        questions: &mut Questions,
        outcome: &mut Outcome,
    ) -> Result<bool, Fault> {
        self.guard(|table| {
            let mut paused = match table.paused.take() {
                Some(paused) => paused,
                None => {
                    outcome.clear();
                    let play = table.sit_down::<true>(ticket)?;
                    Box::new(Paused { dealt: *play.state(), play, moves: 0 })
                }
            };
            let is_over = table.play_on(&mut paused, stop, questions, outcome)?;
            table.paused = (!is_over).then_some(paused);
            Ok(is_over)
        })
    }
}
