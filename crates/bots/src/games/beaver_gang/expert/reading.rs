//! What a hidden card's story says beyond the model of `inference`, among seats that search.
//!
//! A network, fitted by `fit/expert.py`, gives the logarithm of a factor on each kind's weight.

use std::sync::LazyLock;

use cardlab_engine::Seat;
use cardlab_engine::beaver_gang::{Card, Slot, View};

use super::network::Network;
use super::stories::{FACTS, Stories};
use crate::games::beaver_gang::mc::candidates::Outlook;
use crate::games::beaver_gang::worlds::Hidden;
use crate::games::beaver_gang::worlds::inference::Weights;

const CIRCUMSTANCES: usize = 12;
pub(super) const CLUES: usize = FACTS + CIRCUMSTANCES;

static FITTED: LazyLock<Network<CLUES, { Card::KINDS }>> =
    LazyLock::new(|| Network::new(include_str!("reading.txt")));

/// The card's story, and how the table looks by the model alone. A change needs a new fit.
pub(super) fn clues(
    view: &View,
    outlook: &Outlook,
    stories: &Stories,
    hidden: &Hidden,
) -> [f32; CLUES] {
    let Hidden { owner, slot, .. } = *hidden;
    let players = view.players();
    let others = Seat::all(players).filter(|&seat| seat != owner);
    let field = others.clone().map(|seat| outlook.sum(seat)).sum::<f32>() / (players - 1) as f32;
    let on_offer = others.flat_map(|seat| Slot::ALL.map(|slot| outlook.mean(seat, slot)));
    let known = Slot::ALL.into_iter().filter(|&slot| view.has_seen(owner, owner, slot));
    let mean = outlook.mean(owner, slot);
    let circumstances: [f32; CIRCUMSTANCES] = [
        (mean - 4.0) / 3.0,
        (outlook.sum(owner) - mean - 12.0) / 4.0,
        (field - 16.0) / 4.0,
        on_offer.fold(9.0, f32::min) / 2.0 - 1.0,
        known.count() as f32 / 2.0 - 1.0,
        f32::from(view.has_seen(owner, owner, slot)),
        f32::from(owner == view.seat()),
        f32::from(view.knocker() == Some(owner)),
        f32::from(view.knocker().is_some()),
        4.0 / players as f32 - 1.0,
        (view.turns() as f32 / players as f32).min(4.0) / 2.0 - 1.0,
        f32::from(slot.is_outer()),
    ];
    let mut clues = [0.0; CLUES];
    clues[..FACTS].copy_from_slice(&stories.of(owner, slot));
    clues[FACTS..].copy_from_slice(&circumstances);
    clues
}

/// The kinds that are possible stay so, and no other becomes so.
pub(super) fn reweigh(weights: Weights, clues: &[f32; CLUES]) -> Weights {
    let logs = FITTED.outputs(clues);
    let products: [f32; Card::KINDS] = std::array::from_fn(|kind| {
        f32::from(weights[kind]) * libm::expf(logs[kind].clamp(-8.0, 8.0))
    });
    let scale = 255.0 / products.into_iter().fold(f32::MIN_POSITIVE, f32::max);
    products.map(|product| ((product * scale + 0.5) as u8).max(u8::from(product > 0.0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::beaver_gang::Worlds;
    use crate::games::beaver_gang::tests::position;

    #[test]
    fn the_fitted_reading_rules_no_card_in_or_out() {
        let mut changes = 0;
        for position in (0..300).map(position) {
            let worlds = position.tracker(Worlds::reading_choices);
            let mut stories = Stories::default();
            position.events.iter().for_each(|event| stories.observe(event));
            for hidden in worlds.hidden(&position.view) {
                let clues = clues(&position.view, &Outlook::default(), &stories, &hidden);
                let weights = reweigh(hidden.weights, &clues);
                assert_eq!(
                    weights.map(|weight| weight > 0),
                    hidden.weights.map(|weight| weight > 0)
                );
                changes += usize::from(weights != hidden.weights);
            }
        }
        assert!(changes > 1000);
    }
}
