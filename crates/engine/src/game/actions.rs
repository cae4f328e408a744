//! Lists of legal actions that need no allocation.

use std::fmt::Debug;

/// The legal actions of one decision, in the game's fixed order.
pub trait Actions<A>: Copy + Debug {
    /// How many there are.
    fn len(&self) -> usize;

    /// The action at `index`, which must be below [`len`](Self::len).
    fn get(&self, index: usize) -> A;

    /// Whether `action` is among them.
    fn contains(&self, action: A) -> bool;

    /// Whether there are none, as after the end of a round.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The actions in order.
    fn iter(&self) -> impl Iterator<Item = A> {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// Up to `N` actions, for a game with no set type of its own. Build one with `collect`, which
/// panics past `N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActionList<A, const N: usize> {
    actions: [Option<A>; N],
    len: usize,
}

impl<A: Copy, const N: usize> FromIterator<A> for ActionList<A, N> {
    fn from_iter<I: IntoIterator<Item = A>>(actions: I) -> Self {
        let mut list = Self { actions: [None; N], len: 0 };
        for action in actions {
            list.actions[list.len] = Some(action);
            list.len += 1;
        }
        list
    }
}

impl<A: Copy + Debug + PartialEq, const N: usize> Actions<A> for ActionList<A, N> {
    fn len(&self) -> usize {
        self.len
    }

    fn get(&self, index: usize) -> A {
        self.actions[index].expect("the index is below the length")
    }

    fn contains(&self, action: A) -> bool {
        self.actions.contains(&Some(action))
    }
}
