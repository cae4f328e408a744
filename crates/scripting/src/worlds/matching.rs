//! Gives each id a copy that it may be, by augmenting paths (Kuhn, 1955).

use super::knowledge::Id;
use crate::bits::Bits;
use crate::definition::{Card, Definition};

struct Matching<'a, F> {
    options: F,
    /// The id that has each copy, where it is `taken`.
    holders: &'a mut [Id; 256],
    taken: Bits,
}

impl<F: Fn(Id) -> Bits> Matching<'_, F> {
    fn take_any(&mut self, id: Id, copies: Bits) -> bool {
        let Some(copy) = (copies - self.taken).iter().next() else { return false };
        self.taken.insert(copy);
        self.holders[usize::from(copy)] = id;
        true
    }

    fn augment(&mut self, id: Id, visited: &mut Bits) -> bool {
        let options = (self.options)(id) - *visited;
        if self.take_any(id, options) {
            return true;
        }
        *visited |= options;
        let freed =
            options.iter().find(|&copy| self.augment(self.holders[usize::from(copy)], visited));
        freed.map(|copy| self.holders[usize::from(copy)] = id).is_some()
    }
}

/// The id of each copy, in an assignment that fits `may` and gives each id its card of `cards`. The
/// `free` ids get other cards where they must.
pub fn assign(
    definition: &Definition,
    may: &[Bits],
    cards: &[Card],
    free: Bits,
) -> Option<[Id; 256]> {
    let preferred = |id: Id| may[usize::from(id)] & definition.copies_of(cards[usize::from(id)]);
    let options = |id: Id| if free.contains(id) { may[usize::from(id)] } else { preferred(id) };
    let mut holders = [0; 256];
    let mut matching = Matching { options, holders: &mut holders, taken: Bits::default() };
    let waiting =
        Bits::from_iter((0..may.len() as Id).filter(|&id| !matching.take_any(id, preferred(id))));
    waiting.iter().all(|id| matching.augment(id, &mut Bits::default())).then_some(holders)
}

/// Changes the `cards` of the `free` ids among themselves until all fit `may`, if that can be done.
pub fn fit(definition: &Definition, may: &[Bits], cards: &mut [Card], free: Bits) -> Option<()> {
    let holders = assign(definition, may, cards, free)?;
    definition.pack.iter().zip(holders).for_each(|(&card, id)| cards[usize::from(id)] = card);
    Some(())
}
