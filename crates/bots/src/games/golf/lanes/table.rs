//! Tables of `random`, `heuristic` and `memory`, with a game or a playout in each lane.

use std::sync::atomic::AtomicBool;

use cardlab_engine::golf::{Golf, Stage, State};
use cardlab_engine::{Game, PerSeat, RoundLength, Seat};
use fearless_simd::Level;

use super::bots::LaneBot;
use super::turns::Start;
use super::{KNOWN_OPTIONS, LANES};
use crate::roster::BotFactory;
use crate::table::{
    Chairs, Generators, LanePlayouts, LaneTable, Outcome, Playout, RoundOutcome, Seating, Ticket,
    play_rounds,
};

#[derive(Clone)]
pub(crate) struct Tables {
    pub(super) game: Golf,
    pub(super) level: Level,
    pub(super) chairs: Chairs<LaneBot>,
    /// The generators of the draws.
    pub(super) chance: Generators,
    /// Whether a round in which no card is worth keeping must go on unchanged.
    pub(super) can_stall: bool,
}

impl LaneTable for Tables {
    fn play(&mut self, tickets: &[Ticket], stop: &AtomicBool, outcomes: &mut [Outcome]) {
        let game = self.game;
        let players = game.players();
        let opening = (game.opening_flips() * players) as u32;
        self.chairs.sit_down(&game, tickets);
        play_rounds(game.rounds(), stop, outcomes, |round, outcomes| {
            let endings = self.play_round(Start::Deal { tickets, round });
            let starter = round % players;
            for (lane, outcome) in (0..LANES).zip(outcomes) {
                let origin = self.chairs.origins[lane];
                let turns = endings.turns[lane].into();
                outcome.rounds.push(RoundOutcome {
                    first: origin.ahead(starter, players),
                    phase: game.phase(round),
                    scores: endings.scores(lane, origin, players),
                    length: RoundLength::new(turns, endings.at_limit >> lane & 1 == 1),
                    moves: opening + turns + u32::from(endings.further_moves[lane]),
                });
            }
            endings.doubts
        });
    }
}

impl LanePlayouts<Golf> for Tables {
    fn can_start(&self, state: &State) -> bool {
        self.game.view(state, Seat::default()).stage() == Stage::Start
    }

    fn finish(
        &mut self,
        order: &PerSeat<u8>,
        playouts: &[Playout<Golf>],
    ) -> Vec<Option<PerSeat<i32>>> {
        self.chairs.take_up(order, playouts);
        let endings = self.play_round(Start::TakeUp(playouts));
        let scores = |lane: usize| {
            let is_finished = endings.doubts >> lane & 1 == 0;
            is_finished.then(|| endings.scores(lane, Seat::default(), self.game.players()))
        };
        (0..playouts.len()).map(scores).collect()
    }
}

impl Tables {
    /// It is `None` unless each of `bots` has a version for lanes.
    pub fn new(game: &Golf, bots: &[&BotFactory<Golf>], level: Level) -> Option<Self> {
        game.changes_only(KNOWN_OPTIONS).then_some(())?;
        let chairs = Chairs::new(bots, LaneBot::of)?;
        let is_choosy = |seating: &Seating<LaneBot>| seating.bot.takes_only_what_it_would_keep();
        let can_stall = !game.flips_after_discard() && chairs.seatings.iter().all(is_choosy);
        Some(Self { game: *game, level, chairs, chance: Generators::default(), can_stall })
    }
}
