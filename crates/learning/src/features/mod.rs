//! Decisions as a network meets them: a few inputs that are on, and an output for each candidate.

pub(crate) mod few;
pub(crate) mod standings;

use cardlab_bots::Turn;
use cardlab_engine::{Game, Seat};

use crate::network::Query;

/// How a game looks to `net`. With it, `train` can learn the game.
pub trait Features: Game {
    /// Raise it whenever an input or an output changes its meaning: weights are tied to it.
    const LAYOUT: u32;
    /// The number of inputs. Each is on or off, and few should be on at once.
    const INPUTS: usize;
    /// The number of outputs.
    const OUTPUTS: usize;
    /// Whether good play may need chance, as bluffing does. If so, a network that has played itself
    /// draws its actions. If not, it takes its favourites, also in the playouts of its training.
    const NEEDS_MIXING: bool = true;
    /// Whether a training values actions by a learned critic, and not by playouts. That is much
    /// faster where rounds are long or candidates many. Weights are tied to it.
    const NEEDS_CRITIC: bool = false;
    /// Whether a seat's play can tell anything of the cards that another seat cannot see. If not, a
    /// search spares itself the weighing of worlds.
    const PLAY_TELLS: bool = true;

    /// What is kept of the events that every seat sees, through a whole game.
    type History: Clone + Default + Send + Sync + 'static;

    /// Switches on the inputs that hold at `turn`, and offers at least one legal action. Actions
    /// that are plainly bad, or no different from another, are best left out.
    fn describe(turn: &Turn<'_, Self>, history: &Self::History, out: &mut Situation<Self::Action>);

    /// The numbers of inputs and of outputs in this very game. Only a type whose games are not known
    /// until the program runs needs its own.
    #[inline(always)]
    fn sizes(&self) -> (usize, usize) {
        (Self::INPUTS, Self::OUTPUTS)
    }

    /// Whether the others' play so far can tell anything of the cards that `view` hides.
    fn play_tells(&self, _view: &Self::View) -> bool {
        Self::PLAY_TELLS
    }

    /// Hears an event that every seat sees.
    fn hear(&self, _history: &mut Self::History, _event: &Self::Event) {}

    /// How the round has gone so far, if `world` is the true state. `seen` are the events that the
    /// seat to act has seen, from this round's start or before. With it, `net:samples` favours the
    /// worlds in which the network would have played as the others did, and `analyse` those that
    /// explain their play.
    fn retrace(&self, _world: &Self::State, _seen: &[Self::Event]) -> Option<Past<Self>> {
        None
    }

    /// How each finished round went, in order, if its end shows all that was hidden. `seen` are the
    /// events of the game that one seat has seen. With it, `analyse` learns how the others play.
    fn finished_rounds(&self, _seen: &[Self::Event]) -> Vec<Past<Self>> {
        Vec::new()
    }
}

/// A round up to some decision, as a record would hold it.
#[derive(Clone, Debug)]
pub struct Past<G: Game> {
    pub(crate) first: Seat,
    pub(crate) deal: G::Deal,
    pub(crate) actions: Vec<G::Action>,
}

impl<G: Game> Past<G> {
    /// The round's first seat, its chance so far, and all seats' actions in order.
    pub fn new(first: Seat, deal: G::Deal, actions: Vec<G::Action>) -> Self {
        Self { first, deal, actions }
    }
}

/// Inputs, in groups that each have at most one switched on.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub(crate) on: Vec<u16>,
    /// Where the next group starts.
    next: usize,
}

impl Inputs {
    /// The next `size` inputs, of which that at `index` is on.
    ///
    /// # Panics
    /// If `index` is not below `size`.
    #[inline(always)]
    pub fn one_of(&mut self, size: usize, index: usize) {
        self.group(size).set(index);
    }

    /// The next `size` inputs, of which any may be switched on.
    #[inline(always)]
    pub fn group(&mut self, size: usize) -> Group<'_> {
        let start = self.next;
        self.next += size;
        Group { on: &mut self.on, start, size }
    }

    /// How many inputs the groups so far have in all.
    pub fn size(&self) -> usize {
        self.next
    }

    fn clear(&mut self) {
        self.on.clear();
        self.next = 0;
    }

    /// # Panics
    /// If the groups reach past `end`.
    fn check(&self, end: usize) {
        assert!(self.next <= end, "the inputs reach to {}, past the {end} declared", self.next);
    }
}

/// Some inputs that follow each other.
pub struct Group<'a> {
    on: &'a mut Vec<u16>,
    start: usize,
    size: usize,
}

impl Group<'_> {
    /// Switches the input at `index` on.
    ///
    /// # Panics
    /// If the group has no such input.
    #[inline(always)]
    pub fn set(&mut self, index: usize) {
        assert!(index < self.size, "the group has no such input");
        self.on.push((self.start + index) as u16);
    }
}

/// The outputs whose levels add up to each candidate's logit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidates {
    /// The first output of each.
    pub own: Vec<u16>,
    /// Further outputs, each after the index of its candidate.
    pub shared: Vec<(u16, u16)>,
}

impl Candidates {
    /// Sets `logits` to the candidates' sums of the `level` of each output.
    #[inline(always)]
    pub fn add_up(&self, logits: &mut Vec<f32>, level: impl Fn(usize) -> f32) {
        logits.clear();
        for &output in &self.own {
            logits.push(level(output.into()));
        }
        for &(candidate, output) in &self.shared {
            logits[usize::from(candidate)] += level(output.into());
        }
    }
}

/// One decision, as [`Features::describe`] tells it.
#[derive(Clone, Debug)]
pub struct Situation<A> {
    /// What holds. It can be left empty if there is one candidate.
    pub inputs: Inputs,
    pub(crate) actions: Vec<A>,
    pub(crate) candidates: Candidates,
}

impl<A> Default for Situation<A> {
    fn default() -> Self {
        Self { inputs: Inputs::default(), actions: Vec::new(), candidates: Candidates::default() }
    }
}

impl<A> Situation<A> {
    /// Makes `action` a candidate, for which the network's `output` speaks.
    #[inline(always)]
    pub fn offer(&mut self, action: A, output: usize) {
        self.actions.push(action);
        self.candidates.own.push(output as u16);
    }

    /// Lets a further `output` speak for the candidate that was offered last. Candidates that are
    /// alike in some way can share one, so that what is learnt of one holds for the others.
    ///
    /// # Panics
    /// If no action has been offered.
    #[inline(always)]
    pub fn add_output(&mut self, output: usize) {
        let candidate = self.actions.len().checked_sub(1).expect("an action has been offered");
        self.candidates.shared.push((candidate as u16, output as u16));
    }

    /// Whether there is more than one candidate so far.
    #[inline(always)]
    pub fn has_choice(&self) -> bool {
        self.actions.len() > 1
    }

    /// Asks a network for the `logits` of the candidates.
    #[inline(always)]
    pub(crate) fn query<'a>(&'a self, logits: &'a mut Vec<f32>) -> Query<'a> {
        Query { inputs: &self.inputs.on, candidates: &self.candidates, logits }
    }

    /// Becomes the description of `turn`. One more input, after the game's own, is always on.
    #[inline(never)]
    pub(crate) fn read<G: Features<Action = A>>(
        &mut self,
        turn: &Turn<'_, G>,
        history: &G::History,
    ) {
        self.inputs.clear();
        self.actions.clear();
        self.candidates.own.clear();
        self.candidates.shared.clear();
        G::describe(turn, history, self);
        let (inputs, _) = turn.game.sizes();
        self.inputs.check(inputs);
        self.inputs.on.push(inputs as u16);
        assert!(!self.actions.is_empty(), "no action is offered");
    }
}

/// Passes `event` to `history` if every seat sees it.
#[inline(always)]
pub(crate) fn overhear<G: Features>(game: &G, history: &mut G::History, event: &G::Event) {
    if Seat::all(game.players()).all(|seat| G::sees(seat, event)) {
        game.hear(history, event);
    }
}

/// `value` within `-reach..=reach`, as an index among `2 * reach + 1`.
#[inline(always)]
pub(crate) fn centred(value: i32, reach: usize) -> usize {
    (value.clamp(-(reach as i32), reach as i32) + reach as i32) as usize
}
