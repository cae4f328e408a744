//! One game in which the caller moves for every seat.

use cardlab_engine::{Actions, InputError, PerSeat, Seat, fixed_rounds, round_title};

use super::progress::{Episode, Illegal, Reward, game_seed};
use crate::encoding::{Encoding, Shape};

/// One game in which the caller moves for every seat. A call that is refused changes nothing.
pub trait Single: Send + Sync {
    /// The sizes of observations and masks.
    fn shape(&self) -> &Shape;
    /// Starts the game `number` of `seed`. `deal` gives the first round's cards, as JSON with the
    /// keys of a record.
    fn reset(&mut self, seed: u64, number: u64, deal: Option<&str>) -> Result<(), InputError>;
    /// The seat that must decide, unless the game is over.
    fn to_act(&self) -> Option<usize>;
    /// The number and the notation of each legal action.
    fn legal(&self) -> Vec<(usize, String)>;
    /// Plays the action with this number, and returns each seat's reward.
    fn step(&mut self, number: i64) -> Result<Vec<f32>, InputError>;
    /// The seat that has forfeited the game with an illegal action.
    fn offender(&self) -> Option<usize>;

    /// A seat's observation and mask.
    fn observe(&mut self, seat: usize) -> Result<(Vec<f32>, Vec<i8>), InputError>;
    /// The totals of the rounds that are over.
    fn totals(&self) -> Vec<i32>;
    /// The table with all cards open.
    fn render(&self) -> String;
}

pub(crate) struct OneGame<G: Encoding> {
    episode: Episode<G>,
    shape: Shape,
    reward: Reward,
    illegal: Illegal,
}

impl<G: Encoding> OneGame<G> {
    pub fn new(game: &G, reward: Reward, illegal: Illegal) -> Self {
        let episode = Episode::new(game, game_seed(0, 0, 0), Seat::all(game.players()));
        Self { episode, shape: game.shape(), reward, illegal }
    }

    fn game(&self) -> &G {
        self.episode.play.game()
    }
}

impl<G: Encoding> Single for OneGame<G> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn reset(&mut self, seed: u64, number: u64, deal: Option<&str>) -> Result<(), InputError> {
        let game = self.game();
        let seed = game_seed(seed, 0, number);
        let deal = deal.map(serde_json::from_str).transpose();
        let deal =
            deal.map_err(|error| InputError::new(format!("the deal is not valid: {error}")))?;
        self.episode = match deal {
            Some(deal) => Episode::with_deal(game, seed, deal)?,
            None => Episode::new(game, seed, Seat::all(game.players())),
        };
        Ok(())
    }

    fn to_act(&self) -> Option<usize> {
        self.episode.to_act().map(Seat::index)
    }

    fn offender(&self) -> Option<usize> {
        self.episode.offender.map(Seat::index)
    }

    fn legal(&self) -> Vec<(usize, String)> {
        let Some(seat) = self.episode.to_act() else { return Vec::new() };
        let named = |action| (self.game().action_number(action, seat), action.to_string());
        self.episode.play.legal().iter().map(named).collect()
    }

    fn step(&mut self, number: i64) -> Result<Vec<f32>, InputError> {
        let mut rewards = PerSeat::new(self.game().players());
        let episode = &mut self.episode;
        match episode.action(number) {
            Ok(action) => episode.try_play(action).expect("the action was checked"),
            Err(_) if !episode.is_over && self.illegal.forfeits(number, self.shape.actions) => {
                episode.forfeit(self.reward, &mut rewards)
            }
            Err(error) => return Err(error),
        }
        if episode.play.to_act().is_none() {
            episode.end_round(self.reward, &mut rewards);
        }
        Ok(rewards.to_vec())
    }

    fn observe(&mut self, seat: usize) -> Result<(Vec<f32>, Vec<i8>), InputError> {
        if seat >= self.game().players() {
            return Err(InputError::new(format!("there is no seat {seat}")));
        }
        let mut observation = vec![0.0; self.shape.size()];
        let mut mask = vec![0; self.shape.actions];
        self.episode.observe(seat, &mut observation, &mut mask);
        Ok((observation, mask))
    }

    fn totals(&self) -> Vec<i32> {
        self.episode.play.totals().to_vec()
    }

    fn render(&self) -> String {
        let play = &self.episode.play;
        let game = self.game();
        let mut text = round_title(play.round() + 1, fixed_rounds(game)) + "\n";
        for seat in Seat::all(game.players()) {
            let cards = game.cards_of(play.state(), seat);
            text += &format!("seat {seat}: {cards} (total {})\n", play.totals()[seat]);
        }
        let Some(seat) = self.episode.to_act() else { return text + "The game is over.\n" };
        let picture = game.picture(&play.view(seat), true);
        format!("{text}Seat {seat} is to act, and knows:\n{picture}\n")
    }
}
