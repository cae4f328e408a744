//! Determinized Monte Carlo, with playouts in lanes where the rollout has them.

use std::hint::black_box;

use cardlab_engine::catching_farmers::{Card, CardSet, CatchingFarmers, State, Suit, View};
use cardlab_engine::{Game, Match, PerSeat, Rng, Seed};
use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::heuristic::Heuristic;
use super::lanes::round::Root;
use super::lanes::{Batch, Cards, HeuristicLanes, LANES, LanePolicy, RandomLanes, is_empty};
use super::worlds::inference::{Inference, Sample, Sizes};
use crate::api::{Bot, BotError, Policy, Random, Rollout, Turn};
use crate::dispatch;
use crate::roster::BotKind;
use crate::search::monte_carlo::{
    inference_param, rollout_param, samples_param, {self},
};
use crate::search::vectors;

/// Under `inference=choices`: how often a seat is taken to stray from `heuristic`, and from how
/// many uniform worlds each sample is picked.
const NOISE: f32 = 0.3;
const POOL: usize = 4;

pub(super) fn kind() -> BotKind<CatchingFarmers> {
    BotKind::new("mc", 1, |setup| {
        let rollout = setup.nested("rollout")?;
        let playouts = if !super::lanes::know(setup.game()) {
            Playouts::Plain(setup.rollout("rollout")?)
        } else if rollout.in_lanes::<Heuristic>().is_some() {
            Playouts::Lanes(Style::Heuristic)
        } else if rollout.in_lanes::<Random>().is_some() {
            Playouts::Lanes(Style::Random)
        } else {
            Playouts::Plain(setup.rollout("rollout")?)
        };
        Ok(MonteCarlo {
            samples: setup.integer("samples") as usize,
            playouts,
            inference: (setup.word("inference") == "choices").then(Inference::default),
            sample: Sample::default(),
            values: Vec::new(),
        })
    })
    .with_lanes()
    .about(monte_carlo::ABOUT)
    .param(samples_param(48))
    .param(rollout_param("heuristic"))
    .param(inference_param(&["none", "choices"]))
}

#[derive(Clone, Copy)]
enum Style {
    Heuristic,
    Random,
}

#[derive(Clone)]
enum Playouts {
    Lanes(Style),
    Plain(Rollout<CatchingFarmers>),
}

#[derive(Clone)]
pub(super) struct MonteCarlo {
    samples: usize,
    playouts: Playouts,
    inference: Option<Inference>,
    sample: Sample,
    values: Vec<(Card, f64)>,
}

/// Two cards of a suit are alike if neither is a Jack and no card `in_play` ranks between them.
#[inline]
pub(super) fn are_alike(a: Card, b: Card, in_play: CardSet) -> bool {
    let low = a.min(b);
    let high = a.max(b);
    let between = low.above() & high.below() & in_play;
    low.above().contains(high)
        && (between | (CardSet::JACKS & (CardSet::from(a) | b.into()))).is_empty()
}

/// The legal cards that can differ in effect, `heuristic`'s choice first so that it wins ties.
pub(super) fn candidates(
    turn: &Turn<'_, CatchingFarmers>,
    rng: &mut Rng,
    values: &mut Vec<(Card, f64)>,
) {
    let Turn { game, view, legal, .. } = turn;
    let favourite = Heuristic.act(game, view, *legal, rng);
    values.clear();
    values.push((favourite, 0.0));
    if legal.len() == 1 {
        return;
    }
    let in_play = view.unseen() | view.trick();
    if game.worth(in_play | view.hand()) == 0 {
        return;
    }
    for card in (*legal - favourite.into()).iter() {
        if !values.iter().any(|&(other, _)| are_alike(card, other, in_play)) {
            values.push((card, 0.0));
        }
    }
}

impl MonteCarlo {
    /// Whether its playouts run in lanes, and so run no code of a user's.
    pub fn has_lanes(&self) -> bool {
        matches!(self.playouts, Playouts::Lanes(_))
    }

    fn search(&mut self, turn: &Turn<'_, CatchingFarmers>, rng: &mut Rng) {
        let view = &turn.view;
        let players = turn.game.players();
        match &mut self.inference {
            Some(inference) => {
                let noise = PerSeat::from_fn(players, |_| NOISE);
                inference.fill(
                    &mut self.sample,
                    view,
                    &noise,
                    Sizes { count: self.samples, pool: POOL * self.samples },
                    rng,
                );
            }
            None => self.sample.fill(view, self.samples, rng),
        }
        match &self.playouts {
            Playouts::Lanes(style) => {
                let search =
                    Search { game: turn.game, view, batches: &self.sample.batches, style: *style };
                search.run(&mut self.values, rng);
            }
            Playouts::Plain(rollout) => {
                let worlds = self.sample.iter(players);
                let worlds = worlds
                    .map(|(hands, weight)| (State::from_view_unchecked(view, &hands), weight));
                monte_carlo::evaluate(
                    turn,
                    rollout,
                    worlds,
                    &mut self.values,
                    Rng::new(rng.bits()),
                );
            }
        }
    }
}

impl Bot<CatchingFarmers> for MonteCarlo {
    fn choose(
        &mut self,
        turn: &Turn<'_, CatchingFarmers>,
        rng: &mut Rng,
    ) -> Result<Card, BotError> {
        candidates(turn, rng, &mut self.values);
        if self.values.len() > 1 {
            self.search(turn, rng);
        }
        Ok(monte_carlo::best(&self.values))
    }

    fn values(&mut self, turn: &Turn<'_, CatchingFarmers>, rng: &mut Rng) -> Vec<(Card, f64)> {
        self.values = turn.legal.iter().map(|card| (card, 0.0)).collect();
        self.search(turn, rng);
        self.values.clone()
    }
}

/// Each legal card's mean lead in `sample`, if all seats play on as `heuristic`.
pub(super) fn leads(
    turn: &Turn<'_, CatchingFarmers>,
    sample: &Sample,
    rng: &mut Rng,
) -> Vec<(Card, f64)> {
    let mut values: Vec<_> = turn.legal.iter().map(|card| (card, 0.0)).collect();
    let batches = &sample.batches;
    Search { game: turn.game, view: &turn.view, batches, style: Style::Heuristic }
        .run(&mut values, rng);
    values
}

/// One decision's playouts in lanes.
struct Search<'a> {
    game: &'a CatchingFarmers,
    view: &'a View,
    batches: &'a [Batch],
    style: Style,
}

impl Search<'_> {
    /// Sets each card's value to its mean lead in the round.
    fn run(&self, values: &mut [(Card, f64)], rng: &mut Rng) {
        let heuristic = HeuristicLanes { minus: self.view.is_minus() };
        let draws = Rng::new(rng.bits());
        dispatch!(vectors::level(), simd => match (self.style, self.game.players()) {
            (Style::Heuristic, 4) => self.sum_up::<_, 4>(simd, heuristic, values),
            (Style::Heuristic, _) => self.sum_up::<_, 5>(simd, heuristic, values),
            (Style::Random, 4) => self.sum_up::<_, 4>(simd, RandomLanes::new(simd, draws), values),
            (Style::Random, _) => self.sum_up::<_, 5>(simd, RandomLanes::new(simd, draws), values),
        });
        let sign = if self.view.is_minus() { -1.0 } else { 1.0 };
        let pot = sign * f64::from(self.game.worth(CardSet::JACKS));
        let others = self.game.players() as f64 - 1.0;
        for (_, value) in values {
            let own = sign * *value + f64::from(self.view.points(self.view.seat()));
            *value = own - (pot - own) / others;
        }
    }

    /// Sets each card's value to the mean worth of the Jacks that the seat goes on to take.
    #[inline(always)]
    fn sum_up<S: Simd, const N: usize>(
        &self,
        simd: S,
        policy: impl LanePolicy<S> + Copy,
        values: &mut [(Card, f64)],
    ) {
        let root = Root::new(self.view);
        let zero = u32x16::splat(simd, 0);
        let own = Cards::splat(simd, self.view.hand().bits());
        let jacks = Suit::ALL.map(|suit| suit.cards() & CardSet::JACKS);
        let worths = jacks.map(|jack| self.game.worth(jack) as u32);
        for (card, value) in values {
            // Each card starts from the same generator, and so meets the same draws.
            let mut policy = policy;
            let mut total = zero;
            let mut weight = zero;
            for batch in self.batches {
                let hands = root.hands::<S, N>(simd, batch);
                let [taken] = root.play_out(hands, Some((*card).into()), [own], &mut policy);
                let mut points = zero;
                for (jack, worth) in jacks.into_iter().zip(worths) {
                    points = is_empty(taken & jack.bits()).select(points, points + worth);
                }
                let weights = u32x16::from_slice(simd, &batch.weights);
                total += points * weights;
                weight += weights;
            }
            *value = f64::from(total.reduce_sum()) / f64::from(weight.reduce_sum());
        }
    }
}

/// Plays each lead of a fresh deal out in 1,024 lanes, which all hold that deal.
fn deal_playouts(game: &CatchingFarmers, style: Style, rng: &mut Rng) -> u64 {
    const BATCHES: usize = 64;
    let round = rng.below(game.rounds());
    let dealt = *Match::new(*game, Seed::new(rng.bits()), |_| {}).state();
    let hands = PerSeat::from_fn(game.players(), |seat| dealt.hand(seat));
    let state =
        State::from_hands(game, round, Default::default(), &hands).expect("the hands were dealt");
    let view = game.view(&state, game.to_act(&state).expect("the round has just begun"));
    let mut batch = Batch { weights: [1; LANES], ..Batch::default() };
    batch.hands.iter_mut().zip(hands.iter()).for_each(|(lanes, hand)| lanes.fill(hand.bits()));
    let mut values: Vec<_> = view.hand().iter().map(|card| (card, 0.0)).collect();
    Search { game, view: &view, batches: black_box(&[batch; BATCHES]), style }
        .run(&mut values, rng);
    (black_box(values).len() * BATCHES * LANES) as u64
}

pub(super) fn random_playouts(game: &CatchingFarmers, rng: &mut Rng) -> u64 {
    deal_playouts(game, Style::Random, rng)
}

pub(super) fn heuristic_playouts(game: &CatchingFarmers, rng: &mut Rng) -> u64 {
    deal_playouts(game, Style::Heuristic, rng)
}
