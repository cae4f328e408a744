//! `expert`: learns how each seat plays, searches wider and longer than `mc`, and plays for the win.

use cardlab_engine::beaver_gang::{Action, BeaverGang, Event};
use cardlab_engine::{Game, Rng, Seat};

use super::Worlds;
use super::memory::POINT;
use super::search::{Aim, Search, WIDEST_GAP};
use super::watch::Watch;
use crate::expert::{self, Parts};
use crate::win_chance::Race;
use crate::{Bot, BotError, BotKind, Tracker, Turn, monte_carlo};

/// In points: the noise of one round, the seat's own edge in one, and the spread in the last, which
/// stands for the specials that playouts score at their mean.
const NOISE: f64 = 5.0;
const EDGE: f64 = 1.5;
const LAST_SPREAD: f64 = 1.5;
/// How many points more doubtful a candidate may be than for `mc`.
const SLACK: f32 = 1.5;
/// How many standard errors behind the leader a candidate is dropped.
const CUT: f32 = 2.8;

pub(super) fn kind() -> BotKind<BeaverGang> {
    expert::kind(2048, |setup, parts| {
        let tracker = if parts.reads_choices { Worlds::reading_choices } else { Worlds::uniform };
        Expert {
            parts,
            watch: Watch::new(setup.game()),
            search: Search::new(tracker(setup.game())),
            odds: Vec::new(),
        }
    })
}

#[derive(Clone)]
struct Expert {
    parts: Parts,
    watch: Watch,
    search: Search,
    /// The table of [`Aim::Win`], made at each round's first search.
    odds: Vec<[f32; 2 * WIDEST_GAP + 1]>,
}

fn odds(turn: &Turn<'_, BeaverGang>) -> Vec<[f32; 2 * WIDEST_GAP + 1]> {
    let race = Race::new(turn, NOISE, EDGE, LAST_SPREAD);
    let odds = |rival: Seat, gap: usize| {
        race.odds(turn, rival, (WIDEST_GAP as f64 - gap as f64) / f64::from(POINT))
    };
    let table =
        |rival| std::array::from_fn(|gap| if rival == turn.seat { 0.0 } else { odds(rival, gap) });
    Seat::all(turn.game.players()).map(table).collect()
}

impl Bot<BeaverGang> for Expert {
    fn choose(&mut self, turn: &Turn<'_, BeaverGang>, rng: &mut Rng) -> Result<Action, BotError> {
        self.search.prepare(turn, SLACK);
        if let [only] = self.search.actions[..] {
            return Ok(only);
        }
        if self.odds.is_empty() {
            self.odds = odds(turn);
        }
        let thumb = self.search.thumb;
        let mut habits = std::array::from_fn(|seat| self.watch.habit(seat, thumb));
        habits[turn.seat.index()] = self.watch.own_habit(thumb);
        let aim = if self.parts.plays_for_win { Aim::Win(&self.odds) } else { Aim::Lead };
        Ok(monte_carlo::best(self.search.run(
            turn,
            habits,
            &aim,
            (self.parts.samples, Some(CUT)),
            rng,
        )))
    }

    fn observe(&mut self, event: &Event) {
        if let Event::RoundStarted { .. } = event {
            self.odds.clear();
        }
        if self.parts.learns {
            self.watch.observe(event);
            self.search
                .worlds
                .inference
                .iter_mut()
                .for_each(|inference| inference.models = self.watch.models());
        }
        self.search.worlds.observe(event);
    }
}
