//! `expert`: learns how each seat plays, searches wider and longer than `mc`, and plays for the win.

mod judgement;
mod network;
mod reading;
mod stories;
#[cfg(feature = "trials")]
pub(super) mod trials;
mod watch;

use cardlab_engine::beaver_gang::{Action, BeaverGang, Event, MAX_SEATS};
use cardlab_engine::{Actions, Game, Param, Rng, Seat};

use self::judgement::Situation;
use self::stories::Stories;
use self::watch::Watch;
use super::lanes::lane_policies::LanePolicy;
use super::mc::search::{Aim, Budget, Search, WIDEST_GAP};
use super::memory::POINT;
use super::worlds::Worlds;
use crate::api::{Bot, BotError, Tracker, Turn};
use crate::roster::BotKind;
use crate::search::expert::{
    Parts, Race, RoundNoise, {self},
};
use crate::search::monte_carlo;

/// In points: the noise of one round, the seat's own edge in one over bold seats and over others,
/// and the spread in the last, which stands for the specials that playouts score at their mean.
const NOISE: f64 = 4.5;
const BOLD_EDGE: f64 = 0.5;
const EDGE: f64 = 2.5;
const LAST_SPREAD: f64 = 1.25;
/// How many points more doubtful a candidate may be than for `mc`.
const SLACK: f32 = 2.0;
/// How many standard errors behind the leader a candidate is dropped.
const CUT: f32 = 2.8;

pub(super) fn kind() -> BotKind<BeaverGang> {
    expert::kind(4096, super::lanes::know, |setup, parts| {
        let is_on = |key| setup.word(key) == "on";
        Expert {
            reads: is_on("reading"),
            judges: is_on("judgement"),
            ..Expert::new(setup.game(), parts)
        }
    })
    .param(
        Param::choice("reading", &["on", "off"])
            .about("Whether it adds a fitted correction to its inference."),
    )
    .param(
        Param::choice("judgement", &["on", "off"])
            .about("Whether it adds a fitted correction to its playouts."),
    )
}

#[derive(Clone)]
struct Expert {
    parts: Parts,
    reads: bool,
    judges: bool,
    watch: Watch,
    pub search: Search,
    pub stories: Stories,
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
    pub fn new(game: &BeaverGang, parts: Parts) -> Self {
        let tracker = if parts.reads_choices { Worlds::reading_choices } else { Worlds::uniform };
        let mut expert = Self {
            parts,
            reads: true,
            judges: true,
            watch: Watch::new(game),
            search: Search::new(tracker(game)),
            stories: Stories::default(),
            odds: Vec::new(),
        };
        expert.update_models();
        expert
    }

    fn update_models(&mut self) {
        if let Some(inference) = &mut self.search.worlds.inference {
            inference.models = self.watch.models();
        }
    }

    /// Lists the candidates. The fitted corrections only hold among bold seats.
    fn prepare(&mut self, turn: &Turn<'_, BeaverGang>) {
        let search = &mut self.search;
        let is_bold = self.watch.is_bold();
        search.prepare(turn);
        if is_bold && self.reads && self.parts.reads_choices {
            for hidden in &mut search.sampler.hidden {
                let clues = reading::clues(&turn.view, &search.outlook, &self.stories, hidden);
                hidden.weights = reading::reweigh(hidden.weights, &clues);
            }
            search.update_outlook(turn);
        }
        search.shortlist(turn, SLACK);
        if is_bold && self.judges && search.actions.len() > 1 {
            let situation = Situation::new(turn, search);
            let bonus = |&action| judgement::points(&situation.after(action));
            search.bonuses.extend(search.actions.iter().map(bonus));
        }
    }

    /// How each seat plays in the playouts of `seat`.
    fn lane_policies(&self, seat: Seat) -> [LanePolicy; MAX_SEATS] {
        let thumb = self.search.thumb;
        let mut lane_policies = std::array::from_fn(|other| self.watch.lane_policy(other, thumb));
        lane_policies[seat.index()] = self.watch.own_lane_policy(thumb);
        lane_policies
    }

    /// The candidates that last the search, with their values. A lone one is not searched.
    pub fn weigh(
        &mut self,
        turn: &Turn<'_, BeaverGang>,
        samples: usize,
        cut: Option<f32>,
        rng: &mut Rng,
    ) -> &[(Action, f64)] {
        self.prepare(turn);
        let samples = if self.search.actions.len() > 1 { samples } else { 0 };
        let lane_policies = self.lane_policies(turn.seat);
        let mut aim = Aim::Lead;
        if self.parts.plays_for_win {
            let edge = if self.watch.is_bold() { BOLD_EDGE } else { EDGE };
            let race = Race::new(turn, RoundNoise { noise: NOISE, edge, least: LAST_SPREAD });
            if self.odds.is_empty() {
                self.odds = odds(turn, &race);
            }
            aim = Aim::Win { odds: &self.odds, spread: race.spread as f32 };
        }
        self.search.run(turn, lane_policies, &aim, Budget { samples, cut }, rng)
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
        self.stories.observe(event);
        self.search.worlds.observe(event);
    }

    fn values(&mut self, turn: &Turn<'_, BeaverGang>, rng: &mut Rng) -> Vec<(Action, f64)> {
        self.prepare(turn);
        self.search.actions = turn.legal.iter().collect();
        // The judgement is fitted to close candidates, and says nothing of other actions.
        self.search.bonuses.clear();
        let budget = Budget { samples: self.parts.samples, cut: None };
        self.search.run(turn, self.lane_policies(turn.seat), &Aim::Lead, budget, rng).to_vec()
    }
}
