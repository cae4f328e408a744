//! Information-set Monte Carlo tree search, in its single-observer form.
//!
//! Cowling, Powley and Whitehouse, "Information Set Monte Carlo Tree Search", IEEE Transactions on
//! Computational Intelligence and AI in Games 4(2), 2012.

use std::hash::{Hash, Hasher};

use cardlab_engine::{Actions, Game, Param, Rng, Seat};

use crate::api::{Bot, BotError, Policy, Rollout, Tracker, Turn};
use crate::roster::BotKind;
use crate::search::monte_carlo::rollout_param;

pub(crate) fn kind<G: Game, T: Tracker<G>>(tracker: fn(&G) -> T, rollout: &str) -> BotKind<G> {
    BotKind::new("ismcts", 1, move |setup| {
        let iterations = setup.integer("iterations") as usize;
        Ok(Ismcts {
            tracker: tracker(setup.game()),
            iterations,
            exploration: setup.number("exploration"),
            patience: setup.integer("patience") as usize,
            rollout: setup.rollout("rollout")?,
            root_logs: (0..=iterations)
                .map(|count| libm::log(count.max(1) as f64).sqrt() as f32)
                .collect(),
            tree: Tree { nodes: Vec::new(), edges: Vec::new(), path: Vec::new() },
        })
    })
    .about("Information-set Monte Carlo tree search.")
    .param(
        Param::integer("iterations", 1000, 1..=1_000_000).about("Simulations for each decision."),
    )
    .param(
        Param::number("exploration", 1.5, 0.0..=100.0)
            .about("UCB's constant, in standard deviations of a playout."),
    )
    .param(
        Param::integer("patience", 20, 0..=1_000_000)
            .about("Playouts from a node, for each legal action, before it is expanded."),
    )
    .param(rollout_param(rollout))
}

/// Ends a linked list. It is the root's index, which no list holds.
const END: u32 = 0;

/// An information set of the searching seat.
#[derive(Clone, Copy, Default)]
struct Node {
    /// A hash of the events that the seat saw on the way from the parent.
    seen: u64,
    visits: u32,
    next: u32,
    first_edge: u32,
}

#[derive(Clone, Copy)]
struct Edge<A> {
    action: A,
    next: u32,
    first_node: u32,
    visits: u32,
    /// In how many iterations the action was legal. UCB uses it in place of the parent's visits.
    available: u32,
    total: f64,
    mean: f32,
    /// One over the root of `visits`.
    width: f32,
}

#[derive(Clone)]
struct Tree<A> {
    nodes: Vec<Node>,
    edges: Vec<Edge<A>>,
    path: Vec<(u32, Seat)>,
}

impl<A: Copy + Eq> Tree<A> {
    /// An iteration adds at most one node and one edge, so nothing is allocated after this.
    fn reset(&mut self, iterations: usize, any_action: A) {
        self.nodes.clear();
        self.nodes.reserve(iterations + 1);
        self.nodes.push(Node::default());
        self.edges.clear();
        self.edges.reserve(iterations + 1);
        self.path.reserve(iterations + 1);
        self.add_edge(0, any_action);
    }

    fn add_edge(&mut self, node: u32, action: A) -> u32 {
        let index = self.edges.len() as u32;
        let next = std::mem::replace(&mut self.nodes[node as usize].first_edge, index);
        self.edges.push(Edge {
            action,
            next,
            first_node: END,
            visits: 0,
            available: 1,
            total: 0.0,
            mean: 0.0,
            width: 0.0,
        });
        index
    }

    fn edges_of(&self, node: u32) -> impl Iterator<Item = &Edge<A>> {
        let edge = |index: u32| (index != END).then(|| &self.edges[index as usize]);
        std::iter::successors(edge(self.nodes[node as usize].first_edge), move |last| {
            edge(last.next)
        })
    }

    /// The legal edge with the highest bound, and how many legal edges there are.
    fn select(
        &mut self,
        node: u32,
        legal: impl Actions<A>,
        scale: f32,
        root_logs: &[f32],
    ) -> (u32, usize) {
        let mut best = END;
        let mut best_bound = f32::NEG_INFINITY;
        let mut tried = 0;
        let mut index = self.nodes[node as usize].first_edge;
        while index != END {
            let edge = &mut self.edges[index as usize];
            if legal.contains(edge.action) {
                edge.available += 1;
                tried += 1;
                let bound = edge.mean + scale * root_logs[edge.available as usize] * edge.width;
                if bound > best_bound {
                    best = index;
                    best_bound = bound;
                }
            }
            index = edge.next;
        }
        (best, tried)
    }

    /// The node that `edge` leads to when the seat sees `seen`, and whether it is new.
    fn child(&mut self, edge: u32, seen: u64) -> (u32, bool) {
        let first = &mut self.edges[edge as usize].first_node;
        let mut index = *first;
        while index != END {
            if self.nodes[index as usize].seen == seen {
                return (index, false);
            }
            index = self.nodes[index as usize].next;
        }
        index = self.nodes.len() as u32;
        self.nodes.push(Node {
            seen,
            visits: 0,
            next: std::mem::replace(first, index),
            first_edge: END,
        });
        (index, true)
    }
}

#[derive(Clone)]
struct Ismcts<G: Game, T> {
    tracker: T,
    iterations: usize,
    exploration: f64,
    /// Trying every action in a node that is seldom reached makes the way to it look bad.
    patience: usize,
    rollout: Rollout<G>,
    /// The root of the logarithm of each count.
    root_logs: std::sync::Arc<[f32]>,
    tree: Tree<G::Action>,
}

impl<G: Game, T: Tracker<G>> Ismcts<G, T> {
    fn search(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) {
        self.tree.reset(self.iterations, turn.legal.get(0));
        let mut sum = 0.0;
        let mut squares = 0.0;
        let mut scale = 0.0;
        for done in 1..=self.iterations {
            let mut world = self.tracker.sample(turn.game, &turn.view, rng);
            self.descend(turn, &mut world, scale, rng);
            let scores = self.rollout.play_out(turn.game, &mut world, rng);
            for (index, seat) in self.tree.path.drain(..) {
                let edge = &mut self.tree.edges[index as usize];
                edge.visits += 1;
                edge.total += turn.game.info().goal.lead(&scores, seat);
                edge.mean = edge.total as f32 / edge.visits as f32;
                edge.width = 1.0 / (edge.visits as f32).sqrt();
            }
            // Games' scores have no common scale, so the playouts' own spread sets it.
            let reward = turn.game.info().goal.lead(&scores, turn.seat);
            let count = done as f64;
            sum += reward;
            squares += reward * reward;
            let variance = (squares - sum * sum / count) / count;
            scale = (self.exploration * variance.max(1e-6).sqrt()) as f32;
        }
    }

    /// Follows the tree through `world`, until it has added an edge or a node.
    fn descend(&mut self, turn: &Turn<'_, G>, world: &mut G::State, scale: f32, rng: &mut Rng) {
        let game = turn.game;
        let mut node = 0;
        while let Some(seat) = game.to_act(world) {
            let legal = game.legal(world);
            let visits = &mut self.tree.nodes[node as usize].visits;
            *visits += 1;
            if node != 0 && *visits as usize <= self.patience * legal.len() {
                return;
            }
            let (mut edge, tried) = self.tree.select(node, legal, scale, &self.root_logs);
            let expands = tried < legal.len();
            if expands {
                let is_new = |action: &G::Action| {
                    self.tree.edges_of(node).all(|edge| edge.action != *action)
                };
                // The rollout's own choice goes first, so that a thin tree plays no worse than it.
                let action = Some(self.rollout.act(game, &game.view(world, seat), legal, rng))
                    .filter(is_new)
                    .or_else(|| legal.iter().filter(is_new).nth(rng.below(legal.len() - tried)));
                edge = self.tree.add_edge(node, action.expect("a legal action is untried"));
            }
            let mut seen = EventHasher(0);
            game.play_unchecked(world, self.tree.edges[edge as usize].action, |event| {
                if G::sees(turn.seat, &event) {
                    event.hash(&mut seen);
                }
            });
            self.tree.path.push((edge, seat));
            let is_new;
            (node, is_new) = self.tree.child(edge, seen.finish());
            if expands || is_new {
                return;
            }
        }
    }
}

impl<G: Game, T: Tracker<G>> Bot<G> for Ismcts<G, T> {
    fn choose(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Result<G::Action, BotError> {
        if turn.legal.len() == 1 {
            return Ok(turn.legal.get(0));
        }
        self.search(turn, rng);
        let most_visited = self
            .tree
            .edges_of(0)
            .max_by(|a, b| a.visits.cmp(&b.visits).then(a.mean.total_cmp(&b.mean)));
        Ok(most_visited.expect("there was an iteration").action)
    }

    fn observe(&mut self, event: &G::Event) {
        self.tracker.observe(event);
    }

    fn values(&mut self, turn: &Turn<'_, G>, rng: &mut Rng) -> Vec<(G::Action, f64)> {
        self.search(turn, rng);
        self.tree.edges_of(0).map(|edge| (edge.action, edge.mean.into())).collect()
    }
}

/// A quick hash. It is only tested for equality, so its value never steers the search.
struct EventHasher(u64);

impl Hasher for EventHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let word =
                chunk.iter().fold(1, |word: u64, &byte| word.rotate_left(8) ^ u64::from(byte));
            self.0 = (self.0.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
