//! What a bot A gains over a bot B, from the games of A alone.
//!
//! That gain is the expected sum, over A's decisions, of the *advantage* of its move: how much better
//! the game ends after it than after B's move, if B plays on in both. This is the performance difference
//! lemma of Kakade and Langford (2002). Where the two agree the advantage is 0, and elsewhere pairs of
//! playouts estimate it.
//!
//! The estimate is unbiased if each playout starts in a world that is as likely as the true one, given
//! all that has happened. Worlds from a `Tracker` are not, since they ignore how the others have played.

mod copies;
mod futures;
mod hands;
mod rounds;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;

use cardlab_engine::{
    Actions, Game, Goal, InputError, MAX_PLAYERS, PerSeat, Rng, Seat, Seed, win_shares,
};

use self::copies::{Copies, seat_rngs};
use self::hands::RoundSoFar;
use self::rounds::RoundPlayouts;
use crate::api::AnyBot;
use crate::roster::{BotFactory, FastPaths, Redeal};
use crate::table::{Fault, MoveOutcome, Ticket, check};

/// The children of a ticket's seed for the bots, past those of the seats.
const SEED_OF_B: u64 = MAX_PLAYERS as u64;
const SEED_OF_WORLDS: u64 = SEED_OF_B + 1;
const SEED_OF_FUTURES: u64 = SEED_OF_B + 2;

/// Sums over some decisions of A. The advantages are also summed over the pairs of playouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Advantage {
    /// The decisions with more than one legal action.
    pub decisions: i64,
    /// Those in which B would have moved otherwise.
    pub differing: i64,
    /// In units of [`WIN`](cardlab_engine::WIN).
    pub wins: i64,
    /// In the seat's own points.
    pub score: i64,
    /// In points of lead, times the number of other seats.
    pub lead: i64,
}

impl Advantage {
    /// Adds the points by which `seat` does better with the first `scores` than with the second.
    fn add_points(&mut self, goal: Goal, seat: Seat, scores: &[PerSeat<i32>; 2]) {
        let gain = |seat: Seat| i64::from(scores[0][seat]) - i64::from(scores[1][seat]);
        let players = scores[0].len();
        let of_all: i64 = Seat::all(players).map(gain).sum();
        self.score += gain(seat);
        self.lead += i64::from(goal.sign()) * (players as i64 * gain(seat) - of_all);
    }
}

/// Values the moves of A, with the game's type hidden.
pub trait Appraiser: Send {
    /// Adds to `by_kind` the advantages of the first player's moves, in the game of `ticket` that had
    /// these `moves`. There is an entry for each kind of decision.
    fn appraise(
        &mut self,
        ticket: &Ticket,
        moves: &[MoveOutcome],
        stop: &AtomicBool,
        by_kind: &mut [Advantage],
    ) -> Result<(), Fault>;
}

/// An appraiser with so many `pairs` of playouts for a move. `lineup` has B, and then the field. It
/// refuses a bot that cannot be copied.
pub fn appraiser<G: Game>(
    game: &G,
    paths: &FastPaths<G>,
    lineup: &[&BotFactory<G>],
    pairs: usize,
) -> Result<Box<dyn Appraiser>, InputError> {
    let copy = |factory: &&BotFactory<G>| {
        factory.bot().map_err(|_| {
            InputError::new(format!(
                "playouts need copies of B and of the field in mid-game, and `{}` cannot be copied, \
                 since it plays by the protocol",
                factory.settings.name()
            ))
        })
    };
    Ok(Box::new(GameAppraiser {
        game: game.clone(),
        bots: lineup.iter().map(copy).collect::<Result<_, _>>()?,
        pairs,
        redeal: paths.redeal,
        round_playouts: RoundPlayouts::new(game, paths, lineup),
    }))
}

struct GameAppraiser<G: Game> {
    game: G,
    /// By player, before any game.
    bots: Vec<AnyBot<G>>,
    pairs: usize,
    redeal: Option<Redeal<G>>,
    /// Without these, each playout goes on to the end of the game.
    round_playouts: Option<RoundPlayouts<G>>,
}

/// A decision at which A and B differ.
struct Decision<'a, G: Game> {
    ticket: &'a Ticket,
    round: &'a RoundSoFar<G>,
    /// B has made its choice, and has heard nothing since.
    table: &'a Copies<G>,
    seat: Seat,
    /// That of A, and that of B.
    actions: [G::Action; 2],
}

impl<G: Game> Appraiser for GameAppraiser<G> {
    fn appraise(
        &mut self,
        ticket: &Ticket,
        moves: &[MoveOutcome],
        stop: &AtomicBool,
        by_kind: &mut [Advantage],
    ) -> Result<(), Fault> {
        catch_unwind(AssertUnwindSafe(|| self.follow(ticket, moves, stop, by_kind)))
            .unwrap_or_else(|panic| Err(Fault::of_panic(panic.as_ref(), None)))
    }
}

impl<G: Game> GameAppraiser<G> {
    /// Plays the game again. B is asked in A's seat, and the field as it was, so that each copy
    /// comes to know what the bot itself would.
    fn follow(
        &mut self,
        ticket: &Ticket,
        moves: &[MoveOutcome],
        stop: &AtomicBool,
        by_kind: &mut [Advantage],
    ) -> Result<(), Fault> {
        let own = ticket.order.iter().position(|&player| player == 0).expect("A has a seat");
        let mut rngs = seat_rngs(ticket.bots);
        // With the generator of A, the next draws of B could be ones that have steered A already.
        rngs[own] = ticket.bots.child(SEED_OF_B).rng();
        let bots = ticket.order.iter().map(|&player| self.bots[usize::from(player)].clone());
        let (mut table, mut round) = RoundSoFar::first(&self.game, ticket.chance, bots.collect());
        self.round_playouts.iter_mut().for_each(RoundPlayouts::next_game);
        for (number, MoveOutcome { seat, action, choices }) in (0..).zip(moves) {
            check(stop)?;
            while table.play.to_act().is_none() && round.deal_next(&mut table) {}
            let choice = table.choose(&mut rngs)?;
            let legal = table.play.legal();
            let mut likeliest_first = [choice].into_iter().chain(legal.iter());
            let played = likeliest_first.find(|legal| legal.to_string() == *action);
            let played = played.ok_or_else(|| Fault::Rules("one seed gave two games".into()))?;
            if seat.index() == own && *choices > 1 {
                let sums = &mut by_kind[self.game.decision(&table.play.view(*seat))];
                sums.decisions += 1;
                if played != choice {
                    sums.differing += 1;
                    let actions = [played, choice];
                    let decision =
                        Decision { ticket, round: &round, table: &table, seat: *seat, actions };
                    let rng = ticket.bots.child(SEED_OF_WORLDS).child(number).rng();
                    self.value(&decision, rng, stop, sums)?;
                }
            }
            round.make_move(&mut table, played);
        }
        Ok(())
    }

    /// Both moves of a pair get the same world, and the same chance after it.
    fn value(
        &mut self,
        decision: &Decision<'_, G>,
        mut rng: Rng,
        stop: &AtomicBool,
        sums: &mut Advantage,
    ) -> Result<(), Fault> {
        let &Decision { round, seat, actions, .. } = decision;
        let goal = self.game.info().goal;
        let mut table = decision.table.clone();
        let mut worlds = Vec::new();
        for _ in 0..self.pairs {
            check(stop)?;
            if let Some(redeal) = self.redeal {
                round.redeal(redeal, &mut table, seat, &mut rng)?;
            }
            let mut state = *table.play.state();
            self.game.redraw(&mut state, &round.events, &mut rng);
            let seed = Seed::new(rng.bits());
            if self.round_playouts.is_some() {
                worlds.push((state, seed));
                continue;
            }
            let finish = |action| table.finish(state, action, seed, stop);
            let totals = [finish(actions[0])?, finish(actions[1])?];
            let [of_a, of_b] = totals.map(|totals| win_shares(&totals, goal)[seat]);
            sums.wins += i64::from(of_a - of_b);
            sums.add_points(goal, seat, &totals);
        }
        match &mut self.round_playouts {
            Some(playouts) => playouts.value(decision, &worlds, stop, sums),
            None => Ok(()),
        }
    }
}
