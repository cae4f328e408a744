//! A faster way to describe a decision, for games whose lists are known to be short.
//!
//! The lists never grow, so their lengths stay in registers. And an entry can be left out with no branch
//! to mispredict: it is written, but not counted.

use super::{Inputs, Situation};

/// More than are ever on.
const MOST_INPUTS: usize = 128;

/// [`Inputs`] of which few are on.
pub(crate) struct FewInputs<'a> {
    on: &'a mut [u16; MOST_INPUTS],
    count: usize,
    /// Where the next group starts.
    next: usize,
}

/// Some inputs that follow each other.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    start: usize,
    size: usize,
}

impl FewInputs<'_> {
    /// The next `size` inputs.
    #[inline(always)]
    pub fn group(&mut self, size: usize) -> Span {
        self.next += size;
        Span { start: self.next - size, size }
    }

    /// Switches the input at `index` of `group` on, if it `holds`.
    #[inline(always)]
    pub fn set_if(&mut self, holds: bool, group: Span, index: usize) {
        assert!(!holds | (index < group.size), "the group has no such input");
        self.on[self.count % MOST_INPUTS] = (group.start + index) as u16;
        self.count += usize::from(holds);
    }

    #[inline(always)]
    pub fn set(&mut self, group: Span, index: usize) {
        self.set_if(true, group, index);
    }

    /// The next `size` inputs, of which that at `index` is on if it `holds`.
    #[inline(always)]
    pub fn one_of_if(&mut self, holds: bool, size: usize, index: usize) {
        let group = self.group(size);
        self.set_if(holds, group, index);
    }

    #[inline(always)]
    pub fn one_of(&mut self, size: usize, index: usize) {
        self.one_of_if(true, size, index);
    }
}

impl Inputs {
    /// Lets `describe` switch all inputs on that hold.
    #[inline(always)]
    pub(crate) fn fill(&mut self, describe: impl FnOnce(&mut FewInputs<'_>)) {
        let mut few = FewInputs { on: room(&mut self.on, 0), count: 0, next: 0 };
        describe(&mut few);
        let FewInputs { count, next, .. } = few;
        assert!(count < MOST_INPUTS, "too many inputs are on");
        self.on.truncate(count);
        self.next = next;
    }
}

/// The candidates of a decision that tries at most `N`.
pub(crate) struct FewOffers<'a, A, const N: usize> {
    actions: &'a mut [A; N],
    outputs: &'a mut [u16; N],
    count: usize,
}

impl<A, const N: usize> FewOffers<'_, A, N> {
    /// Makes `action` a candidate if it `holds`, for which the network's `output` speaks.
    #[inline(always)]
    pub fn offer_if(&mut self, holds: bool, action: A, output: usize) {
        self.actions[self.count] = action;
        self.outputs[self.count] = output as u16;
        self.count += usize::from(holds);
    }

    #[inline(always)]
    pub fn offer(&mut self, action: A, output: usize) {
        self.offer_if(true, action, output);
    }
}

impl<A: Copy> Situation<A> {
    /// Lets `offer` name all candidates. Any action serves as the `filler`.
    #[inline(always)]
    pub(crate) fn fill<const N: usize>(
        &mut self,
        filler: A,
        offer: impl FnOnce(&mut FewOffers<'_, A, N>),
    ) {
        let actions = room(&mut self.actions, filler);
        let outputs = room(&mut self.candidates.own, 0);
        let mut few = FewOffers { actions, outputs, count: 0 };
        offer(&mut few);
        let count = few.count;
        self.actions.truncate(count);
        self.candidates.own.truncate(count);
    }
}

#[inline(always)]
fn room<T: Copy, const N: usize>(list: &mut Vec<T>, filler: T) -> &mut [T; N] {
    list.clear();
    list.extend_from_slice(&[filler; N]);
    list.first_chunk_mut().expect("it has been filled")
}
