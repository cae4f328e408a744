//! The sums of the integer network, in vectors.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

/// The layers are worked out in blocks of so many units. Units of zeros fill the last one.
pub(super) const WIDE: usize = 256;
pub(super) const NARROW: usize = 64;
/// So many decisions can share each load of the second layer's weights.
pub(crate) const GROUP: usize = 4;

/// A row that starts on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row<const N: usize, T = i16>(pub [T; N]);

/// The levels of a wide block, two in each number.
pub(super) type Pairs = Row<{ WIDE / 2 }, i32>;
/// For each pair of a wide block, their weights side by side for each unit of a narrow one.
pub(super) type Weights = [Row<{ 2 * NARROW }>; WIDE / 2];
/// The sums of a narrow block.
pub(super) type Sums<S> = [i32x16<S>; NARROW / 16];

/// The sum of the `rows` of the `inputs`. It wraps at 16 bits.
#[inline(always)]
pub(super) fn add_rows<S: Simd>(simd: S, rows: &[Row<WIDE>], inputs: &[u16]) -> Row<WIDE> {
    // Only the widest vectors hold all sums in registers, so that a row is read in one go.
    match S::i16s::LEN {
        32.. => add_rows_by::<S, 8>(simd, rows, inputs),
        _ => add_rows_by::<S, 4>(simd, rows, inputs),
    }
}

/// So many `VECTORS` of sums grow at a time.
#[inline(always)]
fn add_rows_by<S: Simd, const VECTORS: usize>(
    simd: S,
    rows: &[Row<WIDE>],
    inputs: &[u16],
) -> Row<WIDE> {
    let mut total = Row([0; WIDE]);

    for start in (0..WIDE).step_by(32 * VECTORS) {
        let mut sums = [i16x32::splat(simd, 0); VECTORS];
        for &input in inputs {
            let row = &rows[usize::from(input)].0[start..][..32 * VECTORS];
            for (sum, weights) in sums.iter_mut().zip(row.chunks_exact(32)) {
                *sum += i16x32::from_slice(simd, weights);
            }
        }
        for (sum, out) in sums.into_iter().zip(total.0[start..].chunks_exact_mut(32)) {
            sum.store_slice(out);
        }
    }
    total
}

/// Sets `pairs` to the `sums`, cut off at 0 and at `top`.
#[inline(always)]
pub(super) fn cut_off<S: Simd>(simd: S, sums: &Row<WIDE>, top: i16, pairs: &mut Pairs) {
    for (sums, out) in sums.0.chunks_exact(32).zip(pairs.0.chunks_exact_mut(16)) {
        i16x32::from_slice(simd, sums).max(0).min(top).bitcast::<i32x16<S>>().store_slice(out);
    }
}

/// Adds to the `sums` of a narrow block what a wide block gives them, for one decision.
#[inline(always)]
pub(super) fn add_products<S: Simd>(simd: S, pairs: &Pairs, weights: &Weights, sums: &mut Sums<S>) {
    for (pairs, rows) in pairs.0.chunks_exact(64).zip(weights.chunks_exact(64)) {
        // Units at zero add nothing.
        let mut active = 0u64;
        for (index, part) in pairs.chunks_exact(16).enumerate() {
            active |= i32x16::from_slice(simd, part).simd_ne(0).to_bitmask() << (16 * index);
        }
        while active != 0 {
            let pair = active.trailing_zeros() as usize;
            active &= active - 1;
            let levels: i16x32<S> = i32x16::splat(simd, pairs[pair]).bitcast();
            for (sum, weights) in sums.iter_mut().zip(rows[pair].0.chunks_exact(32)) {
                *sum += levels.pairwise_dot_product(i16x32::from_slice(simd, weights));
            }
        }
    }
}

/// Whether so many `decisions` are faster as a group than one by one.
#[inline(always)]
pub(super) fn group_pays<S: Simd>(decisions: usize) -> bool {
    match S::i16s::LEN {
        32.. => decisions > GROUP / 2,
        16.. => decisions == GROUP,
        _ => false,
    }
}

/// The same for a whole group, which skips no units but loads each weight once.
#[inline(always)]
pub(super) fn add_group_products<S: Simd>(
    simd: S,
    pairs: &[Pairs; GROUP],
    weights: &Weights,
    sums: &mut [Sums<S>; GROUP],
) {
    match S::i16s::LEN {
        32.. => add_group_products_by::<S, 4>(simd, pairs, weights, sums),
        _ => add_group_products_by::<S, 1>(simd, pairs, weights, sums),
    }
}

/// So many `VECTORS` of each decision's sums grow at a time.
#[inline(always)]
fn add_group_products_by<S: Simd, const VECTORS: usize>(
    simd: S,
    pairs: &[Pairs; GROUP],
    weights: &Weights,
    sums: &mut [Sums<S>; GROUP],
) {
    for start in (0..NARROW / 16).step_by(VECTORS) {
        let mut parts = [[i32x16::splat(simd, 0); VECTORS]; GROUP];
        for (pair, row) in weights.iter().enumerate() {
            for (parts, pairs) in parts.iter_mut().zip(pairs) {
                let levels: i16x32<S> = i32x16::splat(simd, pairs.0[pair]).bitcast();
                for (part, weights) in parts.iter_mut().zip(row.0[32 * start..].chunks_exact(32)) {
                    *part += levels.pairwise_dot_product(i16x32::from_slice(simd, weights));
                }
            }
        }
        for (sums, parts) in sums.iter_mut().zip(parts) {
            for (sum, part) in sums[start..].iter_mut().zip(parts) {
                *sum += part;
            }
        }
    }
}
