//! A person in a seat, who gets the game as text.

use cardlab_engine::{Actions, Game, Match, PerSeat, Seat, Seed};

use crate::api::BotError;
use crate::table::{Listener, Player};

/// Shows the game to someone, and asks for their moves.
pub trait Person: Send {
    /// Tells an event.
    fn hear(&mut self, sentence: &str);

    /// Returns an index into [`Prompt::legal`].
    fn decide(&mut self, prompt: &mut dyn Prompt) -> Result<usize, BotError>;

    /// Tells a round's scores.
    fn end_round(&mut self, scores: &PerSeat<i32>) -> Result<(), BotError>;
}

/// What a person may ask about a decision.
pub trait Prompt {
    /// The legal actions.
    fn legal(&self) -> Vec<String>;

    /// The seat's view, as [`Game::picture`] draws it.
    fn picture(&self, memory_aid: bool) -> String;

    /// The adviser's value for each action, from the seat's knowledge alone.
    fn hint(&mut self) -> Vec<(String, f64)>;
}

/// Makes a player of `person`. The `adviser` sits in the same seat, and never moves.
pub fn seat_person<G: Game>(
    person: Box<dyn Person>,
    adviser: Option<Box<dyn Player<G>>>,
) -> Box<dyn Player<G>> {
    Box::new(PersonPlayer { person, adviser, listener: Listener::default() })
}

struct PersonPlayer<G> {
    person: Box<dyn Person>,
    adviser: Option<Box<dyn Player<G>>>,
    listener: Listener,
}

impl<G: Game> PersonPlayer<G> {
    fn narrate(&mut self, log: &[G::Event]) {
        self.listener.news::<G>(log).for_each(|event| self.person.hear(&event.to_string()));
    }
}

impl<G: Game> Player<G> for PersonPlayer<G> {
    fn start(&mut self, seat: Seat, seed: Seed) -> Result<(), BotError> {
        self.listener = Listener::new(seat);
        self.adviser.as_mut().map_or(Ok(()), |adviser| adviser.start(seat, seed))
    }

    fn listens(&self) -> bool {
        true
    }

    fn act(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<G::Action, BotError> {
        self.narrate(log);
        let mut prompt =
            Decision { play, log, seat: self.listener.seat, adviser: &mut self.adviser };
        Ok(play.legal().get(self.person.decide(&mut prompt)?))
    }

    fn end_round(&mut self, play: &Match<G>, log: &[G::Event]) -> Result<(), BotError> {
        self.narrate(log);
        self.listener.next_round();
        self.adviser.as_mut().map_or(Ok(()), |adviser| adviser.end_round(play, log))?;
        self.person.end_round(&play.game().scores(play.state()))
    }
}

struct Decision<'a, G: Game> {
    play: &'a Match<G>,
    log: &'a [G::Event],
    seat: Seat,
    adviser: &'a mut Option<Box<dyn Player<G>>>,
}

impl<G: Game> Prompt for Decision<'_, G> {
    fn legal(&self) -> Vec<String> {
        self.play.legal().iter().map(|action| action.to_string()).collect()
    }

    fn picture(&self, memory_aid: bool) -> String {
        self.play.game().picture(&self.play.view(self.seat), memory_aid)
    }

    fn hint(&mut self) -> Vec<(String, f64)> {
        let values =
            self.adviser.iter_mut().flat_map(|adviser| adviser.values(self.play, self.log));
        values.map(|(action, value)| (action.to_string(), value)).collect()
    }
}
