//! `mc`: playouts correct the expected gains by which `memory` plays.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use cardlab_engine::Rng;
use cardlab_engine::golf::{Action, Golf, Slot, Stage, View};
use fearless_simd::Simd;

use super::lanes::Tables;
use super::{Prospects, Worlds, is_distinct, memory};
use crate::api::{AnyTracker, Bot, BotError, Turn};
use crate::plain_token;
use crate::roster::BotKind;
use crate::search::adviser::{Adviser, Appraisal};
use crate::search::monte_carlo::{ABOUT, rollout_param, samples_param};

/// An action that is expected to gain so much less than the best is not tried, unless it closes.
const WIDEST_GAP: f32 = 4.0;
/// The worlds between two cuts.
const HEAT: usize = 16;
/// The number of worlds for which an expected gain counts, and how much of it is taken to last.
const PRIOR_WORLDS: f64 = 24.0;
const LASTING: f64 = 0.5;
/// A rival stays while it would lead, were it so many standard errors better than it seems.
const CUT: f64 = 1.3;

pub(super) fn kind() -> BotKind<Golf> {
    BotKind::new("mc", 1, |setup| {
        let playouts = Adviser {
            worlds: Arc::new(AnyTracker::new(Worlds)),
            continuation: Arc::new(setup.rollout("rollout")?),
        };
        let lanes = Tables::of_rollout(setup.game(), &setup.nested("rollout")?);
        Ok(MonteCarlo { playouts, lanes, samples: setup.integer("samples") as usize })
    })
    .about(ABOUT)
    .param(samples_param(128))
    .param(rollout_param("heuristic"))
}

#[derive(Clone)]
struct MonteCarlo {
    playouts: Adviser<Golf>,
    /// The same playouts, if the rollout has a version for lanes.
    lanes: Option<Tables>,
    samples: usize,
}

/// An action beside that of `memory`, with the sums of its gains over that one and of their squares.
#[derive(Clone, Copy)]
struct Rival {
    action: Action,
    prior: f64,
    gains: f64,
    squares: f64,
}

impl Rival {
    /// The mean gain after so many `worlds`, and its standard error.
    fn gain(&self, worlds: usize) -> (f64, f64) {
        let worlds = worlds as f64;
        let evidence = worlds + PRIOR_WORLDS;
        let variance = (self.squares / worlds - (self.gains / worlds).powi(2)).max(0.0);
        ((self.gains + PRIOR_WORLDS * self.prior) / evidence, (variance / evidence).sqrt())
    }
}

/// The actions that may be better than `favourite`. No flip is: they differ too little to tell.
fn rivals(view: &View, prospects: &Prospects<impl Simd>, favourite: Action) -> Vec<Rival> {
    let grid = view.own_grid();
    let (card, put, pass): (_, fn(_) -> _, _) = match view.held() {
        Some(card) => (card, Action::Keep, (Action::Discard, 0.0)),
        None if view.stage() == Stage::Start => {
            (view.top(), Action::Take, (Action::Draw, prospects.gain_of_drawing(grid)))
        }
        None => return Vec::new(),
    };
    let best = prospects.best_slot(grid, card).1.max(pass.1);
    let slots = Slot::ALL.into_iter().filter(|&slot| is_distinct(grid, slot));
    let puts = slots.filter_map(|slot| {
        let gain = prospects.gain(grid, slot, card);
        let closes = grid.face_down() == 1 && grid.card(slot).is_none();
        (closes || gain > best - WIDEST_GAP).then(|| (put(slot), gain))
    });
    let passes = pass.1 > best - WIDEST_GAP || grid.face_down() == 1;
    let others = puts.chain(passes.then_some(pass)).filter(|&(action, _)| action != favourite);
    let rival = |(action, gain)| Rival {
        action,
        prior: LASTING * f64::from(gain - best),
        gains: 0.0,
        squares: 0.0,
    };
    others.map(rival).collect()
}

impl Bot<Golf> for MonteCarlo {
    fn choose(&mut self, turn: &Turn<'_, Golf>, rng: &mut Rng) -> Result<Action, BotError> {
        let prospects = Prospects::of(plain_token(), &turn.view);
        let favourite = memory::choose(&turn.view, turn.legal, &prospects);
        let mut rivals = rivals(&turn.view, &prospects, favourite);
        let mut leader = (favourite, 0.0);
        let mut worlds = 0;
        while worlds < self.samples && !rivals.is_empty() {
            let heat = HEAT.min(self.samples - worlds);
            let actions: Vec<_> =
                [favourite].into_iter().chain(rivals.iter().map(|rival| rival.action)).collect();
            let Appraisal { leads, .. } = match &mut self.lanes {
                Some(lanes) => lanes.appraise(&turn.view, &actions, heat, rng),
                None => self.playouts.appraise(
                    turn,
                    &[],
                    &actions,
                    heat,
                    &AtomicBool::new(false),
                    rng,
                )?,
            };
            worlds += heat;
            leader = (favourite, 0.0);
            for (rival, own) in rivals.iter_mut().zip(&leads[1..]) {
                for gain in own.iter().zip(&leads[0]).map(|(own, par)| own - par) {
                    rival.gains += gain;
                    rival.squares += gain * gain;
                }
                let (gain, _) = rival.gain(worlds);
                if gain > leader.1 {
                    leader = (rival.action, gain);
                }
            }
            rivals.retain(|rival| {
                let (gain, error) = rival.gain(worlds);
                gain + CUT * error >= leader.1
            });
            if matches!(&rivals[..], [last] if leader.1 > CUT * last.gain(worlds).1) {
                break;
            }
        }
        Ok(leader.0)
    }

    fn values(&mut self, turn: &Turn<'_, Golf>, rng: &mut Rng) -> Vec<(Action, f64)> {
        self.playouts.values(turn, &[], self.samples, rng)
    }
}
