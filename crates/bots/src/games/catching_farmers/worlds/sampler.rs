//! Uniform worlds: the unseen cards, dealt so that no seat holds a suit that it failed to follow.

use cardlab_engine::catching_farmers::{CardSet, CatchingFarmers, MAX_SEATS, State, View};
use cardlab_engine::{PerSeat, Rng, Seat};
use fearless_simd::mask32x16;
use fearless_simd::prelude::*;

use crate::api::Tracker;
use crate::dispatch;
use crate::games::catching_farmers::lanes::{Batch, Cards, LANES, is_empty};
use crate::search::vectors;
use crate::table::each_lane;

/// The [`Tracker`] of Catching Farmers. A view holds the whole round, so it keeps nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Worlds;

impl Tracker<CatchingFarmers> for Worlds {
    #[inline]
    fn sample(&self, _game: &CatchingFarmers, view: &View, rng: &mut Rng) -> State {
        State::from_view_unchecked(view, &Sampler::new(view).hands(rng))
    }

    /// Swaps two unseen cards. Some worlds are linked by no such swaps, so it also deals afresh.
    fn resample(
        &self,
        game: &CatchingFarmers,
        view: &View,
        world: &State,
        rng: &mut Rng,
    ) -> Option<(State, f64)> {
        let unseen = view.unseen();
        if unseen.len() < 2 || rng.below(4) == 0 {
            return Some((self.sample(game, view, rng), 1.0));
        }
        let pair = unseen.sample(2, rng);
        let swapped = |seat| match world.hand(seat) {
            hand if (hand & pair).len() == 1 => (hand - pair) | (pair - hand),
            hand => hand,
        };
        let hands = PerSeat::from_fn(view.players(), swapped);
        let fits =
            hands.iter().zip(view.voids().iter()).all(|(&hand, &void)| (hand & void).is_empty());
        Some((if fits { State::from_view_unchecked(view, &hands) } else { *world }, 1.0))
    }
}

/// One other seat's part in a deal.
#[derive(Clone, Copy, Debug, Default)]
struct Share {
    seat: Seat,
    allowed: CardSet,
    size: usize,
    /// The most hands that can be open to the seat once the earlier ones are dealt.
    most_hands: usize,
}

/// Deals many worlds for one view. Each world that agrees with the view is equally likely.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    own: PerSeat<CardSet>,
    unseen: CardSet,
    /// The most constrained seat first.
    shares: [Share; MAX_SEATS - 1],
    has_voids: bool,
}

impl Sampler {
    /// Prepares to sample for `view`.
    #[inline]
    pub fn new(view: &View) -> Self {
        let players = view.players();
        let unseen = view.unseen();
        let voids = view.voids();
        let mut own = PerSeat::new(players);
        own[view.seat()] = view.hand();
        let mut all_shares = [Share::default(); MAX_SEATS - 1];
        let shares = &mut all_shares[..players - 1];
        for (step, share) in shares.iter_mut().enumerate() {
            let seat = view.seat().ahead(step + 1, players);
            *share = Share {
                seat,
                allowed: unseen - voids[seat],
                size: view.hand_size(seat),
                most_hands: 0,
            };
        }
        let has_voids = shares.iter().any(|share| share.allowed != unseen);
        if has_voids {
            shares.sort_unstable_by_key(|share| (share.allowed.len(), share.seat));
            for index in 0..shares.len() {
                let Share { allowed, size, .. } = shares[index];
                let earlier = &shares[..index];
                let taken = earlier
                    .iter()
                    .map(|other| other.size.saturating_sub((other.allowed - allowed).len()));
                let left = unseen.len() - earlier.iter().map(|other| other.size).sum::<usize>();
                let open = left.min(allowed.len() - taken.sum::<usize>());
                shares[index].most_hands = CardSet::from_bits((1 << open) - 1).subsets(size).len();
            }
        }
        Self { own, unseen, shares: all_shares, has_voids }
    }

    /// What each seat holds in one world.
    #[inline(always)]
    pub fn hands(&self, rng: &mut Rng) -> PerSeat<CardSet> {
        let mut hands = self.own;
        let put = |seat, hand| hands[seat] = hand;
        match self.own.len() {
            4 => self.deal::<3>(self.has_voids, rng, put),
            _ => self.deal::<4>(self.has_voids, rng, put),
        }
        hands
    }

    /// Makes `batches` hold `count` worlds, which are those that `hands` would give.
    pub(super) fn fill(&self, batches: &mut Vec<Batch>, count: usize, rng: &mut Rng) {
        if self.own.len() == 4 {
            return dispatch!(vectors::level(), simd => self.fill_in_lanes(simd, batches, count, rng));
        }
        batches.clear();
        batches.extend((0..count).step_by(LANES).map(|first| match self.has_voids {
            false => self.batch::<false>(count - first, rng),
            true => self.batch::<true>(count - first, rng),
        }));
    }

    /// Samples in lanes for four players, where every try takes two draws, whether it fails or not.
    #[inline(always)]
    pub(in crate::games::catching_farmers) fn fill_in_lanes<S: Simd>(
        &self,
        simd: S,
        batches: &mut Vec<Batch>,
        count: usize,
        rng: &mut Rng,
    ) {
        let [first, second, ..] = self.shares;
        // A hand is drawn as a pattern, whose bit n stands for the n-th of the cards that are open.
        let patterns = |share: Share, open: usize| {
            let patterns = CardSet::from_bits((1 << open) - 1).patterns(share.size);
            if self.has_voids {
                &CardSet::PACK.patterns(share.size)[..share.most_hands]
            } else {
                patterns
            }
        };
        let firsts = patterns(first, self.unseen.len());
        let seconds = patterns(second, self.unseen.len() - first.size);
        let mut draws = *rng;
        let mut rngs = [draws; LANES];
        let mut fits = mask32x16::splat(simd, false);
        // The worlds that are not yet in a batch. All past the first batch are of the last tries.
        let mut kept = [[0; 2 * LANES]; 3];
        let mut len = 0;
        batches.resize(count.div_ceil(LANES), Batch::default());
        for (index, batch) in batches.iter_mut().enumerate() {
            let wanted = LANES.min(count - index * LANES);
            while len < wanted {
                let mut drawn = [[0; LANES]; 2];
                for (lane, after) in rngs.iter_mut().enumerate() {
                    drawn[0][lane] = firsts[draws.below(firsts.len())];
                    drawn[1][lane] = seconds[draws.below(seconds.len())];
                    *after = draws;
                }
                let hands;
                (hands, fits) = self.lay_out(simd, &drawn);
                for (kept, hand) in kept.iter_mut().zip(hands) {
                    hand.compress(fits).store_slice(&mut kept[len..][..LANES]);
                }
                len += fits.to_bitmask().count_ones() as usize;
            }
            for (hands, own) in batch.hands.iter_mut().zip(self.own.iter()) {
                *hands = [own.bits(); LANES];
            }
            for (kept, share) in kept.iter_mut().zip(&self.shares) {
                batch.hands[share.seat.index()].copy_from_slice(&kept[..LANES]);
                kept.copy_within(LANES.., 0);
            }
            batch.weights = std::array::from_fn(|lane| u32::from((lane as u32) < wanted as u32));
            len -= wanted;
        }
        // The generator goes back to just after the last world that is used.
        let fits = fits.to_bitmask();
        let used = fits.count_ones() as usize - len;
        if let Some(lane) = each_lane(fits).take(used).last() {
            *rng = rngs[lane];
        }
    }

    /// The three hands that the `drawn` patterns give, and the lanes in which they fit.
    #[inline(always)]
    fn lay_out<S: Simd>(
        &self,
        simd: S,
        drawn: &[[u32; LANES]; 2],
    ) -> ([Cards<S>; 3], mask32x16<S>) {
        let [first, second, last, _] = self.shares;
        let none = Cards::splat(simd, 0);
        let mut pattern = Cards::from_slice(simd, &drawn[0]);
        let mut one = none;
        for card in first.allowed.iter() {
            one |= (none - (pattern & 1)) & CardSet::from(card).bits();
            pattern >>= 1;
        }
        let mut pattern = Cards::from_slice(simd, &drawn[1]);
        let mut two = none;
        for card in second.allowed.iter() {
            let open = !one & CardSet::from(card).bits();
            two |= (none - (pattern & 1)) & open;
            pattern = is_empty(open).select(pattern, pattern >> 1);
        }
        let rest = !(one | two) & self.unseen.bits();
        ([one, two, rest], is_empty(pattern | (rest & !last.allowed.bits())))
    }

    /// Up to `count` worlds of five seats. With the table's shape fixed, the loop unrolls and the
    /// generator stays in registers.
    fn batch<const HAS_VOIDS: bool>(&self, count: usize, rng: &mut Rng) -> Batch {
        let mut batch = Batch::default();
        let mut draws = *rng;
        for (hands, own) in batch.hands.iter_mut().zip(self.own.iter()) {
            *hands = [own.bits(); LANES];
        }
        for lane in 0..count.min(LANES) {
            let put = |seat: Seat, hand: CardSet| batch.hands[seat.index()][lane] = hand.bits();
            self.deal::<4>(HAS_VOIDS, &mut draws, put);
            batch.weights[lane] = 1;
        }
        *rng = draws;
        batch
    }

    /// Gives each other seat its hand. Only a seat's last one counts.
    #[inline(always)]
    fn deal<const OTHERS: usize>(
        &self,
        has_voids: bool,
        rng: &mut Rng,
        mut put: impl FnMut(Seat, CardSet),
    ) {
        let shares = &self.shares[..OTHERS - 1];
        let last = self.shares[OTHERS - 1];
        'deal: loop {
            let mut rest = self.unseen;
            for share in shares {
                let hand = if has_voids {
                    // Dealing in turn would favour worlds that leave later seats few hands to
                    // choose from. Drawing among the most there could be, and starting again on a
                    // miss, gives every world the same chance.
                    match (rest & share.allowed).subset(share.size, rng.below(share.most_hands)) {
                        Some(hand) => hand,
                        None => continue 'deal,
                    }
                } else {
                    rest.sample(share.size, rng)
                };
                put(share.seat, hand);
                rest -= hand;
            }
            if !has_voids || (rest - last.allowed).is_empty() {
                return put(last.seat, rest);
            }
        }
    }

    /// Calls `visit` with every world.
    pub fn for_each(&self, mut visit: impl FnMut(&PerSeat<CardSet>)) {
        fn deal(
            shares: &[Share],
            rest: CardSet,
            hands: &mut PerSeat<CardSet>,
            visit: &mut impl FnMut(&PerSeat<CardSet>),
        ) {
            match shares {
                [last] if (rest - last.allowed).is_empty() => {
                    hands[last.seat] = rest;
                    visit(hands);
                }
                [] | [_] => {}
                [share, later @ ..] => {
                    for hand in (rest & share.allowed).subsets(share.size) {
                        hands[share.seat] = hand;
                        deal(later, rest - hand, hands, visit);
                    }
                }
            }
        }
        deal(&self.shares[..self.own.len() - 1], self.unseen, &mut { self.own }, &mut visit);
    }

    /// A number that the count of worlds does not exceed.
    pub(crate) fn most_worlds(&self) -> usize {
        let mut rest = self.unseen;
        let hands = self.shares[..self.own.len() - 1].iter().map(|share| {
            let free = rest.subsets(share.size).len();
            rest -= rest.subset(share.size, 0).unwrap_or_default();
            if self.has_voids { share.most_hands } else { free }
        });
        hands.product()
    }
}
