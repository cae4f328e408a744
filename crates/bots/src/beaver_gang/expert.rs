//! `expert`: learns how each seat plays, searches wider and longer than `mc`, and plays for the win.

use cardlab_engine::beaver_gang::{Action, BeaverGang, Event};
use cardlab_engine::{Game, Param, Rng, Seat};

use super::Worlds;
use super::features::Situation;
use super::judgement::Judgement;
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
const SLACK: f32 = 2.0;
/// How many standard errors behind the leader a candidate is dropped.
const CUT: f32 = 2.8;

pub(super) fn kind() -> BotKind<BeaverGang> {
    expert::kind(2048, |setup, parts| {
        Expert::new(setup.game(), parts, (setup.word("judgement") == "on").then(Judgement::fitted))
    })
    .param(
        Param::choice("judgement", &["on", "off"])
            .about("Whether it adds a fitted correction to its playouts."),
    )
}

#[derive(Clone)]
pub(super) struct Expert {
    parts: Parts,
    watch: Watch,
    pub search: Search,
    pub judgement: Option<Judgement>,
    /// The table of [`Aim::Win`], made at each round's first search.
    odds: Vec<[f32; 2 * WIDEST_GAP + 1]>,
}

fn odds(turn: &Turn<'_, BeaverGang>, race: &Race) -> Vec<[f32; 2 * WIDEST_GAP + 1]> {
    let odds = |rival: Seat, gap: usize| {
        race.odds(turn, rival, (WIDEST_GAP as f64 - gap as f64) / f64::from(POINT))
    };
    let table =
        |rival| std::array::from_fn(|gap| if rival == turn.seat { 0.0 } else { odds(rival, gap) });
    Seat::all(turn.game.players()).map(table).collect()
}

impl Expert {
    fn new(game: &BeaverGang, parts: Parts, judgement: Option<Judgement>) -> Self {
        let tracker = if parts.reads_choices { Worlds::reading_choices } else { Worlds::uniform };
        let (watch, search) = (Watch::new(game), Search::new(tracker(game)));
        let mut expert = Self { parts, watch, search, judgement, odds: Vec::new() };
        expert.update_models();
        expert
    }

    /// The bot that plays for points, and takes every seat for a bold one.
    #[cfg(feature = "trials")]
    pub fn on_trial(game: &BeaverGang, judgement: Judgement, samples: usize) -> Self {
        let parts = Parts { samples, reads_choices: true, plays_for_win: false, learns: false };
        Self::new(game, parts, Some(judgement))
    }

    fn update_models(&mut self) {
        if let Some(inference) = &mut self.search.worlds.inference {
            inference.models = self.watch.models();
        }
    }

    /// The candidates that last the search, with their values. A lone one is not searched.
    pub fn weigh(
        &mut self,
        turn: &Turn<'_, BeaverGang>,
        samples: usize,
        cut: Option<f32>,
        rng: &mut Rng,
    ) -> &[(Action, f64)] {
        self.search.prepare(turn, SLACK);
        let has_choice = self.search.actions.len() > 1;
        if let Some(judgement) = &self.judgement
            && has_choice
            && self.watch.is_bold()
        {
            let situation = Situation::new(turn, &self.search);
            let bonus = |&action| judgement.points(&situation.after(action));
            self.search.bonuses.extend(self.search.actions.iter().map(bonus));
        }
        let thumb = self.search.thumb;
        let mut habits = std::array::from_fn(|seat| self.watch.habit(seat, thumb));
        habits[turn.seat.index()] = self.watch.own_habit(thumb);
        let mut aim = Aim::Lead;
        if self.parts.plays_for_win {
            let race = Race::new(turn, NOISE, EDGE, LAST_SPREAD);
            if self.odds.is_empty() {
                self.odds = odds(turn, &race);
            }
            aim = Aim::Win { odds: &self.odds, spread: race.spread as f32 };
        }
        self.search.run(turn, habits, &aim, (if has_choice { samples } else { 0 }, cut), rng)
    }
}

impl Bot<BeaverGang> for Expert {
    fn choose(&mut self, turn: &Turn<'_, BeaverGang>, rng: &mut Rng) -> Result<Action, BotError> {
        Ok(monte_carlo::best(self.weigh(turn, self.parts.samples, Some(CUT), rng)))
    }

    fn observe(&mut self, event: &Event) {
        if let Event::RoundStarted { .. } = event {
            self.odds.clear();
        }
        if self.parts.learns {
            self.watch.observe(event);
            self.update_models();
        }
        self.search.worlds.observe(event);
    }
}
