//! The worlds of one decision: uniform, or weighed by how well they explain the others' play.

use cardlab_engine::catching_farmers::{Card, CardSet, View};
use cardlab_engine::{PerSeat, Rng, Seat};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use crate::dispatch;
use crate::games::catching_farmers::lanes::{
    Batch, Cards, HeuristicLanes, LANES, LanePolicy, Trick, {self},
};
use crate::games::catching_farmers::worlds::sampler::Sampler;
use crate::search::vectors;

/// Weighted worlds, packed for the lanes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    pub batches: Vec<Batch>,
    pub len: usize,
}

impl Sample {
    pub fn clear(&mut self) {
        self.batches.clear();
        self.len = 0;
    }

    #[inline(always)]
    fn push(&mut self, hand: impl Fn(usize) -> u32, weight: u32) {
        if self.len.is_multiple_of(LANES) {
            self.batches.push(Batch::default());
        }
        let batch = &mut self.batches[self.len / LANES];
        let lane = self.len % LANES;
        for (seat, hands) in batch.hands.iter_mut().enumerate() {
            hands[lane] = hand(seat);
        }
        batch.weights[lane] = weight;
        self.len += 1;
    }

    /// Adds a world of weight 1.
    #[inline(always)]
    pub fn add(&mut self, hands: &PerSeat<CardSet>) {
        self.push(|seat| hands[Seat::new(seat)].bits(), 1);
    }

    /// Becomes `count` uniform worlds, or all worlds if there are no more than that.
    pub fn fill(&mut self, view: &View, count: usize, rng: &mut Rng) {
        let sampler = Sampler::new(view);
        if sampler.most_worlds() <= count {
            self.clear();
            sampler.for_each(|hands| self.add(hands));
        } else {
            sampler.fill(&mut self.batches, count, rng);
            self.len = count;
        }
    }

    /// Each world's hands and weight.
    pub fn iter(&self, players: usize) -> impl Iterator<Item = (PerSeat<CardSet>, u32)> {
        (0..self.len).map(move |index| {
            let batch = &self.batches[index / LANES];
            let lane = index % LANES;
            let hand = |seat: Seat| CardSet::from_bits(batch.hands[seat.index()][lane]);
            (PerSeat::from_fn(players, hand), batch.weights[lane])
        })
    }
}

/// One card that a seat chose, with what it faced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub seat: Seat,
    pub card: Card,
    /// This card and those that the seat played after it.
    pub since: CardSet,
    pub led: CardSet,
    pub best: CardSet,
    pub is_last: bool,
}

impl Choice {
    /// Lists the choices behind `plays`, which are those of one round, in order.
    pub fn list(
        plays: impl Iterator<Item = (Seat, Card)>,
        players: usize,
        choices: &mut Vec<Self>,
    ) {
        choices.clear();
        let mut led = CardSet::EMPTY;
        let mut best = CardSet::EMPTY;
        for (index, (seat, card)) in plays.enumerate() {
            let is_last = index % players == players - 1;
            choices.push(Self { seat, card, since: CardSet::EMPTY, led, best, is_last });
            led = if is_last { CardSet::EMPTY } else { led.or(card.suit().cards()) };
            best = (best & led).max(CardSet::from(card) & led);
        }
        let mut since = PerSeat::<CardSet>::new(players);
        for choice in choices.iter_mut().rev() {
            since[choice.seat] |= choice.card.into();
            choice.since = since[choice.seat];
        }
    }

    /// For each lane's remaining hand: what `heuristic` would have played, and the legal cards.
    #[inline(always)]
    pub fn reconsider<S: Simd>(&self, remaining: Cards<S>, minus: bool) -> (Cards<S>, Cards<S>) {
        let led = Cards::splat(remaining.simd, self.led.bits());
        let best = Cards::splat(remaining.simd, self.best.bits());
        let trick = Trick { led, best, is_lead: self.led.is_empty(), is_last: self.is_last };
        let hand = remaining | self.since.bits();
        (HeuristicLanes { minus }.choose(hand, 0, trick), lanes::legal(hand, trick))
    }
}

/// How many worlds are wanted, and from how many they are picked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    pub count: usize,
    pub pool: usize,
}

/// Importance resampling under a noisy model: a seat plays as `heuristic` would, except that with
/// some chance, its *noise*, it plays any legal card.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inference {
    pool: Sample,
    choices: Vec<Choice>,
    likelihoods: Vec<f32>,
}

impl Inference {
    /// Makes `sample` worlds that are drawn by likelihood from a pool of uniform ones.
    pub fn fill(
        &mut self,
        sample: &mut Sample,
        view: &View,
        noise: &PerSeat<f32>,
        sizes: Sizes,
        rng: &mut Rng,
    ) {
        let Sizes { count, pool } = sizes;
        Choice::list(view.plays(), view.players(), &mut self.choices);
        self.choices.retain(|choice| choice.seat != view.seat());
        if self.choices.is_empty() {
            return sample.fill(view, count, rng);
        }
        self.pool.fill(view, pool, rng);
        dispatch!(vectors::level(), simd => self.weigh(simd, view.is_minus(), noise));

        // Systematic resampling: evenly spaced marks on the running sum of the likelihoods.
        sample.clear();
        let scale = count as f64 / self.likelihoods.iter().map(|&x| f64::from(x)).sum::<f64>();
        let mut sum = rng.fraction();
        let mut marks = 0;
        for (index, &likelihood) in self.likelihoods.iter().enumerate() {
            sum += f64::from(likelihood) * scale;
            if sum as u32 > marks {
                let batch = &self.pool.batches[index / LANES];
                sample.push(|seat| batch.hands[seat][index % LANES], sum as u32 - marks);
                marks = sum as u32;
            }
        }
        if marks == 0 {
            // Rounding can lose the only mark.
            sample.fill(view, count, rng);
        }
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, minus: bool, noise: &PerSeat<f32>) {
        self.likelihoods.clear();
        for batch in &self.pool.batches {
            let mut above = f32x16::splat(simd, 1.0);
            let mut below = f32x16::splat(simd, 1.0);
            for choice in &self.choices {
                let hand = Cards::from_slice(simd, &batch.hands[choice.seat.index()]);
                let (card, legal) = choice.reconsider(hand, minus);
                let options: f32x16<S> = legal.count_ones().bitcast::<i32x16<S>>().to_float();
                let slip = f32x16::splat(simd, noise[choice.seat]);
                let agrees = card.simd_eq(CardSet::from(choice.card).bits());
                above *= agrees.select(options * (1.0 - noise[choice.seat]) + slip, slip);
                below *= options;
            }
            self.likelihoods.extend_from_slice((above / below).as_slice());
        }
        self.likelihoods.truncate(self.pool.len);
    }
}
