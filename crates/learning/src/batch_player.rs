//! The seat of a policy that answers for many games in one call.

use std::sync::Arc;

use cardlab_bots::{BatchChooser, BotError, Listener, Player, Questions, Receipt, Rows};
use cardlab_engine::{Match, Rng, Seat, Seed};

use crate::encoding::{Encoding, Knowledge, Shape};
use crate::observer::Chooser;

/// Asks a plain batch policy about one decision at a time.
pub(crate) struct OneRow(pub Arc<dyn BatchChooser>);

impl Chooser for OneRow {
    fn choose(&self, observations: Vec<f32>, masks: Vec<i8>) -> Result<i64, BotError> {
        let row = Rows { observations, masks, seeds: vec![0], slots: vec![0], is_new: vec![true] };
        Ok(self.0.choose(row)?[0])
    }
}

pub(crate) struct BatchPlayer<G: Encoding> {
    chooser: Arc<dyn BatchChooser>,
    size: usize,
    actions: usize,
    fresh: G::Memory,
    memory: G::Memory,
    listener: Listener,
    rng: Rng,
    is_new: bool,
    /// The receipt of the decision for which it waits.
    receipt: Option<Receipt>,
    /// For a table that plays on its own.
    own_questions: Option<Questions>,
}

impl<G: Encoding> BatchPlayer<G> {
    pub fn new(game: &G, shape: &Shape, chooser: Arc<dyn BatchChooser>) -> Self {
        Self {
            chooser,
            size: shape.size(),
            actions: shape.actions,
            fresh: game.memory(),
            memory: game.memory(),
            listener: Listener::default(),
            rng: Rng::new(0),
            is_new: true,
            receipt: None,
            own_questions: None,
        }
    }

    fn catch_up(&mut self, log: &[G::Event]) {
        self.listener.news::<G>(log).for_each(|event| G::remember(&mut self.memory, event));
    }

    fn ask(&mut self, play: &Match<G>, log: &[G::Event], questions: &mut Questions) -> Receipt {
        self.catch_up(log);
        let game = play.game();
        let seat = self.listener.seat;
        let slot = questions.game_number() * game.players() + seat.index();
        let (receipt, rows) = questions.add(&self.chooser);
        let known = Knowledge {
            view: &play.view(seat),
            memory: &self.memory,
            round: play.round(),
            standings: play.standings(),
        };
        game.encode(known, extend(&mut rows.observations, self.size));
        game.mask(play.legal(), seat, extend(&mut rows.masks, self.actions));
        rows.seeds.push(self.rng.bits());
        rows.slots.push(slot as u64);
        rows.is_new.push(std::mem::take(&mut self.is_new));
        receipt
    }

    fn answer(
        &self,
        play: &Match<G>,
        receipt: Receipt,
        questions: &Questions,
    ) -> Result<G::Action, BotError> {
        let action =
            play.game().legal_action(play.legal(), self.listener.seat, questions.answer(receipt));
        action.map_err(|error| BotError::new(format!("row {}: {error}", receipt.row)))
    }
}

/// Adds so many zeros, and returns them.
#[inline]
fn extend<T: Clone + Default>(column: &mut Vec<T>, count: usize) -> &mut [T] {
    let start = column.len();
    column.resize(start + count, T::default());
    &mut column[start..]
}

impl<G: Encoding> Player<G> for BatchPlayer<G> {
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError> {
        self.memory.clone_from(&self.fresh);
        self.listener = Listener::new(seat);
        self.rng = seed.rng();
        self.is_new = true;
        self.receipt = None;
        Ok(())
    }

    fn listens(&self) -> bool {
        true
    }

    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        let mut questions = self.own_questions.take().unwrap_or_else(Questions::in_own_room);
        let receipt = self.ask(play, log, &mut questions);
        questions.ask()?;
        let action = self.answer(play, receipt, &questions);
        self.own_questions = Some(questions);
        action
    }

    fn poll(
        &mut self,
        play: &Match<G>,
        log: &[G::Event],
        questions: &mut Questions,
    ) -> Result<Option<G::Action>, BotError> {
        if let Some(receipt) = self.receipt.take() {
            return self.answer(play, receipt, questions).map(Some);
        }
        self.receipt = Some(self.ask(play, log, questions));
        Ok(None)
    }

    fn end_round(&mut self, _play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        self.catch_up(log);
        self.listener.next_round();
        Ok(())
    }
}
