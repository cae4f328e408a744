//! One whole game, stepped from outside.

use crate::{Actions, Game, IllegalAction, PerSeat, Rng, Seat, Seed, is_last_round};

/// One game in progress: its rounds, their deals and the totals.
///
/// Play while [`to_act`](Self::to_act) names a seat, then call [`next_round`](Self::next_round).
/// The `events` closures get every event; pass to a seat only those that it [`sees`](Game::sees).
#[derive(Clone, Debug)]
pub struct Match<G: Game> {
    game: G,
    chance: Seed,
    round: usize,
    first: Seat,
    state: G::State,
    standings: PerSeat<i32>,
}

/// The first round's first seat, in the game whose deals `chance` decides.
#[inline]
pub fn cut(game: &impl Game, chance: Seed) -> Seat {
    game.opening_seat().unwrap_or_else(|| Seat::new(chance.child(0).rng().below(game.players())))
}

/// The generator of one round of that game.
#[inline]
pub fn round_chance(chance: Seed, round: usize) -> Rng {
    chance.child(round as u64 + 1).rng()
}

/// A game that is in this `state` of a `round`. `chance` decides its later deals.
pub fn match_at<G: Game>(
    game: G,
    chance: Seed,
    round: usize,
    first: Seat,
    state: G::State,
    standings: PerSeat<i32>,
) -> Match<G> {
    Match { game, chance, round, first, state, standings }
}

impl<G: Game> Match<G> {
    /// Cuts for the first seat and deals the first round. `chance` decides every deal.
    #[inline]
    pub fn new(game: G, chance: Seed, events: impl FnMut(G::Event)) -> Self {
        let players = game.players();
        let first = cut(&game, chance);
        let state = game.deal(0, first, round_chance(chance, 0), events);
        Self { game, chance, round: 0, first, state, standings: PerSeat::new(players) }
    }

    /// Replaces the state for the current round, such as a sampled world.
    #[must_use]
    pub fn with_state(self, state: G::State) -> Self {
        Self { state, ..self }
    }

    /// The rules.
    #[inline]
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The current round's number, from 0.
    #[inline]
    pub fn round(&self) -> usize {
        self.round
    }

    /// The current round's dealer or starter.
    #[inline]
    pub fn first_seat(&self) -> Seat {
        self.first
    }

    /// The current round's true state.
    #[inline]
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// The totals of the rounds before the current one.
    #[inline]
    pub fn standings(&self) -> &PerSeat<i32> {
        &self.standings
    }

    /// The totals of all rounds that are over.
    #[inline]
    pub fn totals(&self) -> PerSeat<i32> {
        let mut totals = self.standings;
        if self.to_act().is_none() {
            let scores = self.game.scores(&self.state);
            totals += scores;
        }
        totals
    }

    /// The seat that must decide, or `None` when the round is over.
    #[inline]
    pub fn to_act(&self) -> Option<Seat> {
        self.game.to_act(&self.state)
    }

    /// Whether the game's last round is over.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.to_act().is_none() && is_last_round(&self.game, self.round, &self.totals())
    }

    /// What the seat to act may do.
    #[inline]
    pub fn legal(&self) -> G::Actions {
        self.game.legal(&self.state)
    }

    /// What `seat` knows of the current round.
    #[inline]
    pub fn view(&self, seat: Seat) -> G::View {
        self.game.view(&self.state, seat)
    }

    /// Plays `action`, or changes nothing if it is not legal.
    #[inline(always)]
    pub fn try_play(
        &mut self,
        action: G::Action,
        events: impl FnMut(G::Event),
    ) -> Result<(), IllegalAction> {
        let legal = self.legal();
        if !legal.contains(action) {
            return Err(Self::refuse(action, legal));
        }
        self.game.play_unchecked(&mut self.state, action, events);
        Ok(())
    }

    #[cold]
    fn refuse(action: G::Action, legal: G::Actions) -> IllegalAction {
        IllegalAction::new(&action.to_string(), legal.iter())
    }

    /// Plays `action`.
    ///
    /// # Panics
    /// If it is not legal.
    #[inline]
    pub fn play(&mut self, action: G::Action, events: impl FnMut(G::Event)) {
        if let Err(error) = self.try_play(action, events) {
            panic!("{error}");
        }
    }

    /// Deals the next round, or returns `false` if the game is over.
    ///
    /// # Panics
    /// If the current round is not over.
    #[inline]
    pub fn next_round(&mut self, events: impl FnMut(G::Event)) -> bool {
        assert!(self.to_act().is_none(), "the round is not over");
        let totals = self.totals();
        if is_last_round(&self.game, self.round, &totals) {
            return false;
        }
        self.standings = totals;
        self.round += 1;
        self.first = self.game.next_first_seat(self.first, &self.state, &totals);
        let chance = round_chance(self.chance, self.round);
        self.state =
            self.game.deal_after(&self.state, &totals, self.round, self.first, chance, events);
        true
    }
}
