//! `expert`: learns how each seat plays, weighs worlds by that, and plays for the win.

mod watch;

use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, Event, Suit};
use cardlab_engine::{Game, Param, PerSeat, Rng, Seat};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use self::watch::Watch;
use super::lanes::round::Root;
use super::lanes::{Cards, HeuristicLanes, LanePolicy, RandomLanes, Trick, is_empty, legal};
use super::mc::{candidates, leads};
use super::worlds::inference::{Inference, Sample, Sizes};
use crate::api::{Bot, BotError, Turn};
use crate::dispatch;
use crate::roster::BotKind;
use crate::search::expert::{
    Parts, Race, RoundNoise, {self},
};
use crate::search::{monte_carlo, vectors};

/// From how many uniform worlds each sample is picked.
const POOL: usize = 3;
/// Seats stray more in playouts than they were seen to: a stray is seldom as harmless as a random card.
const CAUTION: f32 = 1.25;
/// As shares of all Jacks' worth: the noise of one round, the seat's own edge in one, and the
/// spread in the last.
const NOISE: f64 = 0.27;
const EDGE: f64 = 0.05;
const LAST_SPREAD: f64 = 0.04;

pub(super) fn kind() -> BotKind<CatchingFarmers> {
    expert::kind::<CatchingFarmers, _>(320, super::lanes::know, |setup, parts| Expert {
        parts,
        looks_ahead: setup.word("lookahead") == "on",
        watch: Watch::new(setup.game().players()),
        inference: Inference::default(),
        sample: Sample::default(),
        values: Vec::new(),
    })
    .param(
        Param::choice("lookahead", &["on", "off"])
            .about("Whether it also searches its own next card."),
    )
}

#[derive(Clone)]
struct Expert {
    parts: Parts,
    looks_ahead: bool,
    watch: Watch,
    inference: Inference,
    sample: Sample,
    values: Vec<(Card, f64)>,
}

impl Bot<CatchingFarmers> for Expert {
    fn choose(
        &mut self,
        turn: &Turn<'_, CatchingFarmers>,
        rng: &mut Rng,
    ) -> Result<Card, BotError> {
        candidates(turn, rng, &mut self.values);
        if self.values.len() > 1 {
            let noise = self.sample_worlds(turn, rng);
            let stakes = Stakes::new(turn, self.parts.plays_for_win);
            let draws = Rng::new(rng.bits());
            let stray =
                (noise.iter().sum::<f32>() - noise[turn.seat]) / (noise.len() - 1) as f32 * CAUTION;
            dispatch!(vectors::level(), simd => {
                let policy = Straying::new(simd, turn, stray, draws);
                match turn.game.players() {
                    4 => self.sum_up::<_, 4>(simd, turn, &stakes, policy),
                    _ => self.sum_up::<_, 5>(simd, turn, &stakes, policy),
                }
            });
        }
        Ok(monte_carlo::best(&self.values))
    }

    fn observe(&mut self, event: &Event) {
        if self.parts.learns {
            self.watch.observe(event);
        }
    }

    fn values(&mut self, turn: &Turn<'_, CatchingFarmers>, rng: &mut Rng) -> Vec<(Card, f64)> {
        self.sample_worlds(turn, rng);
        leads(turn, &self.sample, rng)
    }
}

/// What the Jacks mean for the game: a seat's chance is in proportion to its odds so far, times
/// the factor of each Jack that it goes on to take.
struct Stakes {
    odds: PerSeat<f32>,
    jacks: [(u32, f32); 4],
}

impl Stakes {
    fn new(turn: &Turn<'_, CatchingFarmers>, plays_for_win: bool) -> Self {
        let Turn { game, view, seat, .. } = *turn;
        let pot = f64::from(game.worth(CardSet::JACKS));
        // With a vast spread the chance is linear in the seat's own points.
        let least = pot * if plays_for_win { LAST_SPREAD } else { 30.0 };
        let race = Race::new(turn, RoundNoise { noise: pot * NOISE, edge: pot * EDGE, least });
        let odds = |rival| {
            if rival == seat {
                1.0
            } else {
                race.odds(turn, rival, (view.points(rival) - view.points(seat)).into())
            }
        };
        let sign = if view.is_minus() { -1 } else { 1 };
        let jacks = Suit::ALL.map(|suit| suit.cards() & CardSet::JACKS);
        Self {
            odds: PerSeat::from_fn(game.players(), odds),
            jacks: jacks.map(|jack| (jack.bits(), race.factor((sign * game.worth(jack)).into()))),
        }
    }

    /// The deciding seat's chance, if the seats take these cards. They are in the order of the trick.
    #[inline(always)]
    fn chance<S: Simd, const N: usize>(&self, root: &Root, taken: [Cards<S>; N]) -> f32x16<S> {
        let zero = f32x16::splat(taken[0].simd, 0.0);
        let mut own = zero;
        let mut all = zero;
        for (place, taken) in taken.into_iter().enumerate() {
            let mut odds =
                f32x16::splat(taken.simd, self.odds[Seat::new((root.leader + place) % N)]);
            for (jack, factor) in self.jacks {
                odds = is_empty(taken & jack).select(odds, odds * factor);
            }
            all += odds;
            own = if place == root.place { odds } else { own };
        }
        own / all
    }
}

impl Expert {
    /// Fills `sample`, and returns how often each seat is taken to stray.
    fn sample_worlds(&mut self, turn: &Turn<'_, CatchingFarmers>, rng: &mut Rng) -> PerSeat<f32> {
        let count = self.parts.samples;
        let noise = self.watch.noise();
        if self.parts.reads_choices {
            let sizes = Sizes { count, pool: POOL * count };
            self.inference.fill(&mut self.sample, &turn.view, &noise, sizes, rng);
        } else {
            self.sample.fill(&turn.view, count, rng);
        }
        noise
    }

    /// Sets each card's value to its summed chance of winning the game.
    #[inline(always)]
    fn sum_up<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        turn: &Turn<'_, CatchingFarmers>,
        stakes: &Stakes,
        policy: Straying<S>,
    ) {
        let root = Root::new(&turn.view);
        let hand = turn.view.hand();
        for (card, value) in &mut self.values {
            // The seat's next card is chosen anew for each situation that it could tell apart, as
            // the best of `heuristic`'s choice and each card that it will hold.
            let rest = hand - (*card).into();
            let plans = [CardSet::EMPTY].into_iter().chain(
                rest.iter().map(CardSet::from).filter(|_| self.looks_ahead && rest.len() > 1),
            );
            let mut best = [0.0f32; SITUATIONS];
            for plan in plans {
                let mut policy = Planned {
                    usual: policy,
                    size: rest.len(),
                    card: plan.bits(),
                    situation: Cards::splat(simd, 0),
                };
                let mut totals = [0.0f32; SITUATIONS];
                for batch in &self.sample.batches {
                    let hands = root.hands::<S, N>(simd, batch);
                    let taken = root.play_out(hands, Some((*card).into()), hands, &mut policy);
                    let weights: f32x16<S> =
                        u32x16::from_slice(simd, &batch.weights).bitcast::<i32x16<S>>().to_float();
                    let chances = weights * stakes.chance(&root, taken);
                    for (&situation, chance) in
                        policy.situation.as_slice().iter().zip(chances.as_slice())
                    {
                        totals[situation as usize % SITUATIONS] += chance;
                    }
                }
                best = std::array::from_fn(|situation| best[situation].max(totals[situation]));
            }
            *value = best.into_iter().map(f64::from).sum();
        }
    }
}

/// A situation is the lead, or the bit of the suit led. Finer ones gain nothing.
const SITUATIONS: usize = 16;

/// Plays `card` for the deciding seat when it holds `size` cards, wherever that is legal.
struct Planned<S: Simd> {
    usual: Straying<S>,
    size: usize,
    card: u32,
    /// What the seat then faced.
    situation: Cards<S>,
}

impl<S: Simd> LanePolicy<S> for Planned<S> {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        let usual = self.usual.choose(hand, size, trick);
        if size != self.size {
            return usual;
        }
        let situation = if trick.is_lead { Cards::splat(hand.simd, 0) } else { trick.led & 15 };
        self.situation = is_empty(hand & self.usual.own).select(self.situation, situation);
        let planned = legal(hand, trick) & self.card;
        is_empty(planned).select(usual, planned)
    }
}

/// `heuristic`, except that the other seats now and then play any card.
#[derive(Clone, Copy)]
struct Straying<S: Simd> {
    heuristic: HeuristicLanes,
    random: RandomLanes<S>,
    own: u32,
    /// The chance of straying, on the scale of a roll; zero if it is too small to matter.
    threshold: i32,
}

impl<S: Simd> Straying<S> {
    #[inline(always)]
    fn new(simd: S, turn: &Turn<'_, CatchingFarmers>, chance: f32, draws: Rng) -> Self {
        let threshold = if chance < 0.08 { 0 } else { (chance * (1 << 24) as f32) as i32 };
        let heuristic = HeuristicLanes { minus: turn.view.is_minus() };
        Self {
            heuristic,
            random: RandomLanes::new(simd, draws),
            own: turn.view.hand().bits(),
            threshold,
        }
    }
}

impl<S: Simd> LanePolicy<S> for Straying<S> {
    #[inline(always)]
    fn choose(&mut self, hand: Cards<S>, size: usize, trick: Trick<S>) -> Cards<S> {
        let usual = self.heuristic.choose(hand, size, trick);
        if self.threshold == 0 {
            return usual;
        }
        let strays = self.random.roll().bitcast::<i32x16<S>>().simd_lt(self.threshold)
            & is_empty(hand & self.own);
        strays.select(self.random.choose(hand, size, trick), usual)
    }
}
