//! Remembers what the rules have done, so that most moves need no Lua.
//!
//! A script keeps no state, so what it asks next depends only on its arguments and on the answers so
//! far. Its calls therefore form a tree. A move follows the tree and performs the operations itself.
//! Where it meets a new answer, the script runs: it gets the answers up to there without any
//! operation being performed again, and what it then does is added to the tree.

use rustc_hash::FxHashMap;

use super::operation::{Answer, Operation};
use crate::table::{Fault, Round};

/// The tree stops growing at so many nodes, a few megabytes. Common paths are met first.
const MAX_NODES: usize = 1 << 17;

/// With the `answer` that was first met, the next node follows in the list.
#[derive(Clone, Copy)]
struct Node {
    /// `None` where the script returns.
    operation: Option<Operation>,
    answer: Answer,
}

/// Where a new path would be joined to the tree.
#[derive(Clone, Copy)]
enum Joint {
    Root(usize),
    Branch(u32, Answer),
}

#[derive(Default)]
pub struct Traces {
    nodes: Vec<Node>,
    /// The first node of each call, by its number.
    roots: Vec<Option<u32>>,
    /// The next node after any other answer.
    branches: FxHashMap<(u32, Answer), u32>,
    /// The answers of the path that is being followed.
    answers: Vec<Answer>,
    joint: Option<Joint>,
}

/// A run of the script.
pub struct Run<'a, 'r> {
    pub round: &'a mut Round<'r>,
    /// The answers to its first operations, which have been performed already.
    answered: std::slice::Iter<'a, Answer>,
    /// The fault of the operation after those, if that has failed.
    fault: Option<Fault>,
    /// Its further operations, unless they are not to be kept.
    path: Option<Vec<Node>>,
}

impl<'a, 'r> Run<'a, 'r> {
    /// A run that starts afresh, and is not remembered.
    pub fn plain(round: &'a mut Round<'r>) -> Self {
        Self { round, answered: [].iter(), fault: None, path: None }
    }

    #[inline(always)]
    pub fn answer(&mut self, operation: &Operation) -> Result<Answer, Fault> {
        if let Operation::Constant(seat) = operation {
            return Ok(seat.index() as Answer);
        } else if let Some(&answer) = self.answered.next() {
            return Ok(answer);
        } else if let Some(fault) = self.fault.take() {
            return Err(fault);
        }
        let answer = operation.perform(self.round)?;
        // A list is too much to branch on.
        self.path.take_if(|path| operation.gives_list() || path.len() == MAX_NODES);
        self.path
            .iter_mut()
            .for_each(|path| path.push(Node { operation: Some(*operation), answer }));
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
            let node = &self.nodes[index as usize];
            let Some(operation) = &node.operation else { return Ok(true) };
            let answer = operation.perform(round)?;
            self.answers.push(answer);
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
        let path = (self.nodes.len() < MAX_NODES).then(Vec::new);
        let mut run = Run { round, answered: self.answers.iter(), fault, path };
        script(&mut run)?;
        if let Some(path) = run.path {
            self.add(path);
        }
        Ok(())
    }

    fn add(&mut self, path: Vec<Node>) {
        let start = self.nodes.len() as u32;
        match self.joint.take() {
            Some(Joint::Root(number)) => {
                self.roots.resize(self.roots.len().max(number + 1), None);
                self.roots[number] = Some(start);
            }
            Some(Joint::Branch(index, answer)) => _ = self.branches.insert((index, answer), start),
            None => return,
        }
        self.nodes.extend(path);
        self.nodes.push(Node { operation: None, answer: 0 });
    }
}
