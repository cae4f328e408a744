//! The line to an outside player.

use cardlab_engine::IllegalAction;

use crate::api::BotError;

/// A line to one outside player. Each message is one line of JSON, with its newline.
pub trait Channel: Send {
    /// Sends a message that wants no answer. It may be held back, unless it ends a game.
    fn tell(&mut self, message: &[u8], ends_game: bool) -> Result<(), BotError>;

    /// Sends a message, and waits for the answer.
    fn ask(&mut self, message: &[u8]) -> Result<String, BotError>;

    /// Sends a message whose only legal answer is `action`. It may be held back and checked later,
    /// but before its game ends.
    fn confirm(&mut self, message: &[u8], action: &str) -> Result<(), BotError> {
        let answer = self.ask(message)?;
        pick(&answer, &[action]).map(drop).map_err(|cause| self.blame(cause))
    }

    /// The error for a `cause` that lies with the player, with whatever else is known of it.
    fn blame(&mut self, cause: String) -> BotError {
        BotError::new(cause)
    }
}

/// The place of `answer` among the `legal` actions.
pub(super) fn pick(answer: &str, legal: &[impl AsRef<str>]) -> Result<usize, String> {
    let answer = answer.trim();
    let legal = legal.iter().map(AsRef::as_ref);
    let place = legal.clone().position(|action| action == answer);
    place.ok_or_else(|| format!("its answer {}", IllegalAction::new(answer, legal)))
}
