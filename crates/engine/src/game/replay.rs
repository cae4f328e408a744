//! Playing recorded rounds again without a generator, and checking them against the rules.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Actions, Game, IllegalAction, InputError, PerSeat, Seat, fixed_rounds, is_last_round};

/// A replayed game after a deal or an action.
#[derive(Clone, Debug)]
pub struct Moment<G: Game> {
    /// The round's number, from 0.
    pub round: usize,
    /// The actions of the round so far.
    pub moves: usize,
    /// The totals of the earlier rounds.
    pub standings: PerSeat<i32>,
    /// The true state, without any later draws.
    pub state: G::State,
    /// What has just happened, hidden events included.
    pub events: Vec<G::Event>,
    /// What was played next, if the round has more.
    pub next: Option<G::Action>,
}

/// Where in its game a record starts.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The number of its first round, from 0.
    pub round: usize,
    /// The totals before that round, unless they are all 0.
    pub standings: Option<PerSeat<i32>>,
}

/// What a round's record must hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Demand {
    /// All actions and the scores.
    Record,
    /// All actions. Any scores are checked.
    Ending,
    /// It may stop early.
    Start,
}

struct ReplayedRound<G: Game> {
    first: Seat,
    /// Its last state, if it is over.
    end: Option<G::State>,
    scores: PerSeat<i32>,
}

/// Where a game stands before a round.
struct Before<G: Game> {
    totals: PerSeat<i32>,
    /// The first seat that the round must have, if that is settled.
    due: Option<Seat>,
    /// The last state of the round before, if the record has that.
    end: Option<G::State>,
}

/// Gets the state and the new events after the deal and after each action, with that action.
type Step<'a, G> =
    &'a mut dyn FnMut(&<G as Game>::State, &[<G as Game>::Event], Option<<G as Game>::Action>);

/// Plays recorded rounds again, and checks them against the rules.
pub struct Replay<G: Game> {
    game: G,
    notation: Vec<(String, G::Action)>,
}

impl<G: Game> Replay<G> {
    /// Prepares to replay rounds of `game`.
    pub fn new(game: G) -> Self {
        let actions = game.all_actions().into_iter();
        let mut notation: Vec<_> = actions.map(|action| (action.to_string(), action)).collect();
        notation.sort_by(|a, b| a.0.cmp(&b.0));
        Self { game, notation }
    }

    /// The action that is written `text`.
    pub fn action(&self, text: &str) -> Option<G::Action> {
        let at = self.notation.binary_search_by(|entry| entry.0.as_str().cmp(text)).ok()?;
        Some(self.notation[at].1)
    }

    /// Replays a game's first rounds, or all if it `is_whole`, and returns their scores. `step` is as for
    /// [`round`](Self::round), and first gets the round's number.
    pub fn game(
        &self,
        rounds: &[Value],
        is_whole: bool,
        mut step: impl FnMut(usize, &G::State, &[G::Event]),
    ) -> Result<Vec<PerSeat<i32>>, InputError> {
        let totals = PerSeat::new(self.game.players());
        let mut before = Before { totals, due: self.game.opening_seat(), end: None };
        let mut all = Vec::new();
        let mut is_over = false;
        for (round, record) in rounds.iter().enumerate() {
            if is_over {
                return Err(miscount(rounds, round));
            }
            let place = |error: InputError| error.within(format!("round {}", round + 1));
            let played =
                self.play(round, record, Some(&before), Demand::Record, &mut |state, events, _| {
                    step(round, state, events)
                });
            let played = played.map_err(place)?;
            self.add_round(&played, &mut before).map_err(place)?;
            is_over = is_last_round(&self.game, round, &before.totals);
            all.push(played.scores);
        }
        match rounds.len() {
            0 => Err(InputError::new("0 rounds, where a game has at least 1")),
            _ if is_over || !is_whole => Ok(all),
            count if fixed_rounds(&self.game).is_none() => {
                Err(InputError::new(format!("the game is not over after its {count} rounds")))
            }
            _ => Err(miscount(rounds, self.game.rounds())),
        }
    }

    /// Replays a game from `start`. It may stop anywhere, and may lack its scores.
    pub fn moments(&self, start: &Start, rounds: &[Value]) -> Result<Vec<Moment<G>>, InputError> {
        let end = start.round + rounds.len();
        if rounds.is_empty() || (start.round == 0 && end > self.game.rounds()) {
            return Err(miscount(rounds, self.game.rounds()));
        } else if end > self.game.rounds() {
            let last = self.game.rounds();
            return Err(InputError::new(format!(
                "it reaches round {end}, and the game has {last}"
            )));
        }
        let mut moments: Vec<Moment<G>> = Vec::new();
        let players = self.game.players();
        let totals = start.standings.unwrap_or(PerSeat::new(players));
        let due = self.game.opening_seat().filter(|_| start.round == 0);
        let mut before = Before { totals, due, end: None };
        for (round, record) in (start.round..).zip(rounds) {
            let standings = before.totals;
            if round > 0 && is_last_round(&self.game, round - 1, &standings) {
                return Err(InputError::new(format!(
                    "the game is over before round {}",
                    round + 1
                )));
            }
            let demand = if round + 1 == end { Demand::Start } else { Demand::Ending };
            let start = moments.len();
            let played =
                self.play(round, record, Some(&before), demand, &mut |&state, events, action| {
                    if let Some(last) = moments[start..].last_mut() {
                        last.next = action;
                    }
                    let moves = moments.len() - start;
                    let events = events.to_vec();
                    moments.push(Moment { round, moves, standings, state, events, next: None });
                });
            let place = |error: InputError| error.within(format!("round {}", round + 1));
            self.add_round(&played.map_err(place)?, &mut before).map_err(place)?;
        }
        Ok(moments)
    }

    /// Replays one round, and returns its first seat and scores. `step` gets the state and the new
    /// events after the deal and after each action.
    pub fn round(
        &self,
        round: usize,
        record: &Value,
        mut step: impl FnMut(&G::State, &[G::Event]),
    ) -> Result<(Seat, PerSeat<i32>), InputError> {
        let played = self.play(round, record, None, Demand::Record, &mut |state, events, _| {
            step(state, events)
        })?;
        Ok((played.first, played.scores))
    }

    /// Checks that the round's first seat is the one that was due, and moves `before` on to the next round.
    fn add_round(
        &self,
        round: &ReplayedRound<G>,
        before: &mut Before<G>,
    ) -> Result<(), InputError> {
        let first = round.first;
        if let Some(due) = before.due.filter(|&due| due != first) {
            let noun = self.game.info().first_seat;
            return Err(InputError::new(format!("the {noun} must be seat {due}, not {first}")));
        }
        before.totals += round.scores;
        before.due = round.end.map(|end| self.game.next_first_seat(first, &end, &before.totals));
        before.end = round.end;
        Ok(())
    }

    /// A round that is not over scores nothing.
    fn play(
        &self,
        round: usize,
        record: &Value,
        before: Option<&Before<G>>,
        demand: Demand,
        step: Step<'_, G>,
    ) -> Result<ReplayedRound<G>, InputError> {
        let game = &self.game;
        let first: usize = field(record, game.info().first_seat)?;
        if first >= game.players() {
            return Err(InputError::new(format!(
                "the {} {first} is no seat",
                game.info().first_seat
            )));
        }
        let first = Seat::new(first);
        let mut deal =
            G::Deal::deserialize(record).map_err(|error| InputError::new(error.to_string()))?;
        if demand != Demand::Record {
            refuse_unknown_keys(game, record, &deal)?;
        }
        if let Some(Before { totals, end, .. }) = before {
            game.complete_deal(&mut deal, totals, end.as_ref())?;
        }
        let mut unused = deal.clone();
        let mut events = Vec::new();
        let dealt = game.restore(round, first, &mut unused, |event| events.push(event))?;
        let mut state = dealt;
        step(&state, &events, None);

        let actions: Vec<&str> = field(record, "actions")?;
        // Each is called as in the command that reads it.
        let noun = if demand == Demand::Record { "action" } else { "move" };
        for (index, &text) in actions.iter().enumerate() {
            let place = || format!("{noun} {}", index + 1);
            let legal = game.legal(&state);
            let exact = self.action(text).filter(|&action| legal.contains(action));
            // A position may be written by hand.
            let is_meant =
                |action: &G::Action| action.to_string().eq_ignore_ascii_case(text.trim());
            let loose = || legal.iter().find(is_meant).filter(|_| demand != Demand::Record);
            let Some(action) = exact.or_else(loose) else {
                let illegal = IllegalAction::new(text, legal.iter());
                return Err(InputError::new(illegal.to_string()).within(place()));
            };
            let told = events.len();
            game.play_recorded(&mut state, action, &mut unused, |event| events.push(event))
                .map_err(|error| error.within(place()))?;
            step(&state, &events[told..], Some(action));
        }

        if game.to_act(&state).is_some() {
            let cause = format!("{noun} {}: missing, the round is not over", actions.len() + 1);
            let nothing = ReplayedRound { first, end: None, scores: PerSeat::new(game.players()) };
            return (demand == Demand::Start).then_some(nothing).ok_or(InputError::new(cause));
        }
        if game.record_deal(&dealt, &events) != deal {
            return Err(InputError::new("the record lists cards that were never drawn"));
        }
        let scores = game.scores(&state);
        if demand == Demand::Record || record.get("scores").is_some() {
            let recorded: Vec<i32> = field(record, "scores")?;
            if recorded != *scores {
                let cause = format!("the scores are {scores:?}, not {recorded:?}");
                return Err(InputError::new(cause));
            }
        }
        Ok(ReplayedRound { first, end: Some(state), scores })
    }
}

fn miscount(rounds: &[Value], expected: usize) -> InputError {
    InputError::new(format!("{} rounds, where the game has {expected}", rounds.len()))
}

/// A key that is passed over would leave the writer of a position believing that it counts.
fn refuse_unknown_keys<G: Game>(
    game: &G,
    record: &Value,
    deal: &G::Deal,
) -> Result<(), InputError> {
    let deal = serde_json::to_value(deal).unwrap_or_default();
    let keys =
        |value: &Value| Vec::from_iter(value.as_object().into_iter().flat_map(Map::keys).cloned());
    let mut known = keys(&deal);
    known.extend([game.info().first_seat, "actions", "scores"].map(String::from));
    let Some(key) = keys(record).into_iter().find(|key| !known.contains(key)) else {
        return Ok(());
    };
    let advice = "A position's `round` and `standings` stand at its top, beside `game`";
    Err(InputError::new(format!("{}. {advice}", InputError::unknown("key", &key, known))))
}

fn field<'a, T: Deserialize<'a>>(record: &'a Value, key: &str) -> Result<T, InputError> {
    let value = record.get(key).ok_or_else(|| InputError::new(format!("`{key}` is missing")))?;
    T::deserialize(value).map_err(|error| InputError::new(format!("`{key}`: {error}")))
}
