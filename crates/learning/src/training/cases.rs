//! Decisions as a network's inputs and outputs, stored one after the other.

use std::ops::Range;

use crate::features::Candidates;

#[derive(Default)]
pub(super) struct Cases {
    inputs: Vec<u16>,
    terms: Vec<(u16, u16)>,
    /// Where each case ends in the inputs, the terms and the logits.
    ends: Vec<[usize; 3]>,
}

pub(super) struct Case<'a> {
    /// The inputs that are on.
    pub inputs: &'a [u16],
    /// Each output that is wanted, after the index of the logit that it adds to.
    pub terms: &'a [(u16, u16)],
    /// Where its logits are among those of all cases.
    pub logits: Range<usize>,
}

impl Cases {
    pub fn clear(&mut self) {
        self.inputs.clear();
        self.terms.clear();
        self.ends.clear();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of all cases' logits.
    pub fn logits(&self) -> usize {
        self.ends.last().map_or(0, |ends| ends[2])
    }

    fn close(&mut self, logits: usize) {
        self.ends.push([self.inputs.len(), self.terms.len(), self.logits() + logits]);
    }

    pub fn push(&mut self, inputs: &[u16], candidates: &Candidates) {
        self.inputs.extend_from_slice(inputs);
        self.terms.extend((0..).zip(candidates.own.iter().copied()));
        self.terms.extend_from_slice(&candidates.shared);
        self.close(candidates.own.len());
    }

    pub fn push_copy(&mut self, case: &Case<'_>) {
        self.inputs.extend_from_slice(case.inputs);
        self.terms.extend_from_slice(case.terms);
        self.close(case.logits.len());
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Case<'_> {
        let starts = index.checked_sub(1).map_or([0; 3], |before| self.ends[before]);
        let ends = self.ends[index];
        Case {
            inputs: &self.inputs[starts[0]..ends[0]],
            terms: &self.terms[starts[1]..ends[1]],
            logits: starts[2]..ends[2],
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Case<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }
}
