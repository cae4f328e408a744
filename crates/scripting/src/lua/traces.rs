//! Remembers what the rules have done, so that most moves need no Lua.
//!
//! A script keeps no state, so what it asks next depends only on its arguments and on the answers so
//! far. Its calls therefore form a tree. A move follows the tree and performs the operations itself.
//! Where it meets a new answer, the script runs: it gets the answers up to there without any
//! operation being performed again, and what it then does is added to the tree.
//!
//! Paths that make the same tail call go on alike, so they share the nodes from there on.

use std::hash::BuildHasher;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::operation::{Answer, Operation};
use crate::table::{Fault, Round};

/// The tree stops growing at so many nodes, a few megabytes.
const MAX_NODES: usize = 1 << 17;
/// A path is added only if it is met again within about so many others. Rare ones would fill the
/// tree, and push the common ones out of the processor's cache.
const RECENT: usize = 2048;
/// In place of an operation, this says that the script returns.
const RETURN: u32 = u32::MAX;
/// In place of an operation, this says that the path goes on at the node that `answer` names.
const JUMP: u32 = u32::MAX - 1;
/// Past so many operations the script takes over, since only it counts the steps of an endless loop.
const MAX_PATH: usize = 4096;

/// It is small, since a move spends most of its time waiting for nodes to be loaded.
#[derive(Clone, Copy)]
struct Node {
    /// Its index among the different operations.
    operation: u32,
    /// The answer that was first met. After it, the next node follows in the list.
    answer: i32,
}

/// Where a new path would be joined to the tree.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Joint {
    Root(usize),
    Branch(u32, i32),
}

#[derive(Default)]
pub struct Traces {
    nodes: Vec<Node>,
    operations: IndexSet<Operation, FxBuildHasher>,
    /// The first node of each call, by its number.
    roots: Vec<Option<u32>>,
    /// The first node of each tail call, by its number.
    tail_calls: FxHashMap<u16, u32>,
    /// The next node after any other answer.
    branches: FxHashMap<(u32, i32), u32>,
    /// The answers of the path that is being followed.
    answers: Vec<Answer>,
    /// `None` if the rest of that path is not to be kept.
    joint: Option<Joint>,
    /// Paths that were met lately and not added, by their hashes.
    recent: Vec<Option<Joint>>,
}

/// A run of the script.
pub struct Run<'a, 'r> {
    pub round: &'a mut Round<'r>,
    /// The answers to its first operations, which have been performed already.
    answered: std::slice::Iter<'a, Answer>,
    /// The fault of the operation after those, if that has failed.
    fault: Option<Fault>,
    /// Its further operations with their answers, unless they are not to be kept.
    path: Option<Vec<(Operation, i32)>>,
}

impl<'a, 'r> Run<'a, 'r> {
    /// A run that starts afresh, and is not remembered.
    pub fn plain(round: &'a mut Round<'r>) -> Self {
        Self { round, answered: [].iter(), fault: None, path: None }
    }

    pub fn is_kept(&self) -> bool {
        self.path.is_some()
    }

    #[inline(always)]
    pub fn answer(&mut self, operation: &Operation) -> Result<Answer, Fault> {
        if let Operation::Constant(seat) = operation {
            return Ok(seat.index() as Answer);
        } else if let Operation::TailCall(_) = operation {
            let path = self.path.as_mut().filter(|_| self.answered.len() == 0);
            path.into_iter().for_each(|path| path.push((*operation, 0)));
            return Ok(0);
        } else if let Some(&answer) = self.answered.next() {
            return Ok(answer);
        } else if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        let answer = operation.perform(self.round)?;
        if let Some(path) = &mut self.path {
            match i32::try_from(answer) {
                // A list is too much to branch on.
                Ok(answer) if !operation.gives_list() && path.len() < MAX_PATH => {
                    path.push((*operation, answer))
                }
                _ => self.path = None,
            }
        }
        Ok(answer)
    }
}

impl Traces {
    /// Performs the call with this `number` as far as the tree knows it. Returns whether that was to its end.
    #[inline]
    fn follow(&mut self, number: usize, round: &mut Round<'_>) -> Result<bool, Fault> {
        self.answers.clear();
        let Some(&Some(mut index)) = self.roots.get(number) else {
            self.joint = Some(Joint::Root(number));
            return Ok(false);
        };
        loop {
            let node = self.nodes[index as usize];
            let Some(operation) = self.operations.get_index(node.operation as usize) else {
                if node.operation == RETURN || self.answers.len() > MAX_PATH {
                    return Ok(node.operation == RETURN);
                }
                index = node.answer as u32;
                continue;
            };
            let answer = operation.perform(round)?;
            self.answers.push(answer);
            let Ok(answer) = i32::try_from(answer) else { return Ok(false) };
            if answer == node.answer {
                index += 1;
            } else if let Some(&next) = self.branches.get(&(index, answer)) {
                index = next;
            } else {
                self.joint = Some(Joint::Branch(index, answer));
                return Ok(false);
            }
        }
    }

    /// Performs the call with this `number`. Where the tree does not know it, `script` is run.
    #[inline]
    pub fn perform<E>(
        &mut self,
        number: usize,
        round: &mut Round<'_>,
        script: impl FnOnce(&mut Run<'_, '_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let fault = match self.follow(number, round) {
            Ok(true) => return Ok(()),
            // The script runs up to a fault too, since only it knows the line.
            unfinished => unfinished.err(),
        };
        let joint = self
            .joint
            .take()
            .filter(|&joint| self.nodes.len() < MAX_NODES && self.is_met_again(joint));
        let mut run =
            Run { round, answered: self.answers.iter(), fault, path: joint.map(|_| Vec::new()) };
        script(&mut run)?;
        if let Some((joint, path)) = joint.zip(run.path) {
            self.add(joint, path);
        }
        Ok(())
    }

    fn is_met_again(&mut self, joint: Joint) -> bool {
        self.recent.resize(RECENT, None);
        let place = FxBuildHasher.hash_one(joint) as usize % RECENT;
        self.recent[place].replace(joint) == Some(joint)
    }

    fn add(&mut self, joint: Joint, path: Vec<(Operation, i32)>) {
        let mut start = self.nodes.len() as u32;
        let mut last = Node { operation: RETURN, answer: 0 };
        for (operation, answer) in path {
            let Operation::TailCall(number) = operation else {
                let (operation, _) = self.operations.insert_full(operation);
                self.nodes.push(Node { operation: operation as u32, answer });
                continue;
            };
            let next = self.nodes.len() as u32;
            let shared = *self.tail_calls.entry(number).or_insert(next);
            if shared != next {
                last = Node { operation: JUMP, answer: shared as i32 };
                start = if start == next { shared } else { start };
                break;
            }
        }
        self.nodes.push(last);
        match joint {
            Joint::Root(number) => {
                self.roots.resize(self.roots.len().max(number + 1), None);
                self.roots[number] = Some(start);
            }
            Joint::Branch(index, answer) => _ = self.branches.insert((index, answer), start),
        }
    }
}
