//! `memory` in lanes, with the arithmetic of [`Prospects`](crate::golf::Prospects).
//!
//! A vector holds only 16 real numbers, so the lanes in which it must decide are gathered first.

use cardlab_engine::golf::{Card, Slot};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u8x16, u8x64};

use super::bots::Offer;
use super::rounds::Rounds;
use super::{BACK, LANES, NO_SLOT};
use crate::games::golf::prospects::POINTS;
use crate::table::first_lanes;

const GATHERED: usize = 16;

/// The slot for the card of `offer`. It is not inlined, so that it costs the other bots no registers.
#[inline(never)]
pub(super) fn place<S: Simd>(rounds: &Rounds<S>, offer: Offer<S>) -> u8x64<S> {
    rounds.simd.vectorize(
        #[inline(always)]
        || {
            let mut slots = [NO_SLOT; LANES + 1];
            let mut lanes = offer.lanes.to_bitmask();
            while lanes != 0 {
                // Once the lanes run out, the picks name one that is thrown away.
                let mut picks = [0; LANES];
                let is_picked =
                    mask32x16::from_bitmask(rounds.simd, first_lanes(lanes.count_ones() as usize));
                for pick in &mut picks[..GATHERED] {
                    *pick = lanes.trailing_zeros() as u8;
                    lanes &= lanes.wrapping_sub(1);
                }
                let wrapped = u8x64::from_slice(rounds.simd, &picks) & (LANES as u8 - 1);
                let chosen = choose(rounds, offer, wrapped, is_picked).to_int::<i32x16<S>>();
                for (&lane, &slot) in picks.iter().zip(chosen.as_slice()) {
                    slots[usize::from(lane)] = slot as u8;
                }
            }
            u8x64::from_slice(rounds.simd, &slots[..LANES])
        },
    )
}

/// The lanes of `bytes` that the first `picks` name.
#[inline(always)]
fn gather<S: Simd>(bytes: u8x64<S>, picks: u8x64<S>) -> u8x16<S> {
    bytes.swizzle_dyn(picks).split().0.split().0
}

#[inline(always)]
fn real<S: Simd>(signed: u8x16<S>) -> f32x16<S> {
    let bytes = signed.to_array();
    f32x16::from_fn(
        signed.simd,
        #[inline(always)]
        |lane| f32::from(bytes[lane] as i8),
    )
}

/// The cards of which a face-down one is any.
struct Pool<S: Simd> {
    copies: [u8x16<S>; Card::KINDS],
    size: f32x16<S>,
    mean: f32x16<S>,
    /// The expected score of a column of two face-down cards.
    two_backs: f32x16<S>,
}

/// A card, or a back.
#[derive(Clone, Copy)]
struct Face<S: Simd> {
    look: f32x16<S>,
    points: f32x16<S>,
    /// The expected score of a column of this and a face-down card.
    beside_back: f32x16<S>,
}

impl<S: Simd> Pool<S> {
    #[inline(always)]
    fn new(simd: S, copies: [u8x16<S>; Card::KINDS]) -> Self {
        let mut size = u8x16::splat(simd, 0);
        let mut sum = f32x16::splat(simd, 0.0);
        let mut squares = sum;
        for (&copies, points) in copies.iter().zip(POINTS) {
            size += copies;
            sum += real(copies) * f32::from(points);
            squares += real(copies) * f32::from(points) * real(copies);
        }
        let size = real(size.max(1));
        let mean = sum / size;
        let two_backs = (mean - (squares - sum) / (size * (size - 1.0).max(1.0))) * 2.0;
        Self { copies, size, mean, two_backs }
    }

    #[inline(always)]
    fn beside_back(&self, points: f32x16<S>, copies: u8x16<S>) -> f32x16<S> {
        let paired = real(copies) * 2.0 / self.size;
        points * (f32x16::splat(copies.simd, 1.0) - paired) + self.mean
    }

    #[inline(always)]
    fn face(&self, look: u8x16<S>) -> Face<S> {
        let mut copies = u8x16::splat(look.simd, 0);
        for (&of_rank, rank) in self.copies.iter().zip(0..BACK) {
            copies = look.simd_eq(rank).select(of_rank, copies);
        }
        let points = real(u8x16::from_fn(look.simd, |look| POINTS[look] as u8).swizzle_dyn(look));
        let look = real(look);
        let beside_back =
            look.simd_eq(f32::from(BACK)).select(self.two_backs, self.beside_back(points, copies));
        Face { look, points, beside_back }
    }
}

impl<S: Simd> Face<S> {
    /// The expected score of a column of `other` and this card, which is face up.
    #[inline(always)]
    fn beside(&self, other: &Self) -> f32x16<S> {
        let none = f32x16::splat(self.look.simd, 0.0);
        let both_up = self.look.simd_eq(other.look).select(none, self.points + other.points);
        other.look.simd_eq(f32::from(BACK)).select(self.beside_back, both_up)
    }
}

/// The decisions in the lanes that `picks` names.
#[inline(always)]
fn choose<S: Simd>(
    rounds: &Rounds<S>,
    offer: Offer<S>,
    picks: u8x64<S>,
    is_picked: mask32x16<S>,
) -> f32x16<S> {
    let simd = rounds.simd;
    let face_down = rounds.face_down.as_ref().expect("the table counts cards");
    // Until a reshuffle, nobody can tell the draw pile from the face-down cards.
    let mut copies = [u8x16::splat(simd, 0); Card::KINDS];
    let mut draws = copies;
    let mut lower = rounds.splat(0);
    for rank in 0..Card::KINDS {
        let in_pile = rounds.pile[rank] - lower;
        let unseen = in_pile + face_down[rank];
        lower = rounds.pile[rank];
        copies[rank] = gather(rounds.reshuffled.select(face_down[rank], unseen), picks);
        if !offer.is_drawn {
            draws[rank] = gather(rounds.reshuffled.select(in_pile, unseen), picks);
        }
    }
    let pool = Pool::new(simd, copies);
    let card = pool.face(gather(offer.card, picks));
    let mut faces = [card; Slot::NUM];
    for (face, &look) in faces.iter_mut().zip(&rounds.looks[offer.chair]) {
        *face = pool.face(gather(look, picks));
    }

    let none = f32x16::splat(simd, 0.0);
    let no_slot = f32x16::splat(simd, NO_SLOT.into());
    let mut columns = [none; Slot::NUM];
    let mut most = none;
    let mut best = no_slot;
    for slot in Slot::ALL {
        let (own, partner) = (&faces[slot.index()], &faces[slot.partner().index()]);
        let now =
            own.look.simd_eq(f32::from(BACK)).select(partner.beside_back, own.beside(partner));
        let gain = now - card.beside(partner);
        columns[slot.index()] = now;
        best = gain.simd_gt(most).select(f32x16::splat(simd, slot.index() as f32), best);
        most = most.max(gain);
    }
    if offer.is_drawn || !(most.simd_gt(0.0) & is_picked).any_true() {
        return best;
    }

    let mut total = none;
    let mut size = u8x16::splat(simd, 0);
    for (rank, &draws) in draws.iter().enumerate() {
        let points = f32x16::splat(simd, POINTS[rank].into());
        let beside_back = pool.beside_back(points, copies[rank]);
        let drawn = Face { look: f32x16::splat(simd, rank as f32), points, beside_back };
        let mut gain = none;
        for slot in Slot::ALL {
            gain = gain.max(columns[slot.index()] - drawn.beside(&faces[slot.partner().index()]));
        }
        total += gain * real(draws);
        size += draws;
    }
    most.simd_ge(total / real(size.max(1))).select(best, no_slot)
}
